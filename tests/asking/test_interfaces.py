import asyncio
import json
import re

from fastapi.testclient import TestClient
from mcp.client import Client

from lastro.mcp_server import _IndexForModels, _server
from lastro.settings import load_settings
from lastro.web.access import LoopbackGate, Visitor
from lastro.web.app import create_app
from lastro.web.site import Site
from tests.asking.conftest import WITHDRAWAL, says
from tests.asking.test_asking import HONEST, INVENTED, QUESTION


class Viewers(LoopbackGate):
    async def admit(self, request, path):
        return Visitor(None, may_change="editor" in request.headers)


def test_only_those_who_may_spend_ask_over_http_and_within_the_days_budget(library, model):
    site = Site(lambda: load_settings(library.vault), Viewers(), None)
    client, body = TestClient(create_app(site), "http://localhost"), {"question": QUESTION}
    assert client.post("/v1/ask", json=body).status_code == 403
    assert client.post("/v1/ask", json=body | {"dry_run": True}).json()["data"]["status"] == "dry_run"
    answer = client.post("/v1/ask", json=body, headers={"editor": "1"}).json()["data"]
    assert answer["statements"][0]["quotations"][0]["reference"] == "CDC, art. 49"
    library.configure(f'[embedding]\nmodel = "{library.home}"\n[llm]\nbudget = {answer["cost"]:.9f}')
    another = client.post("/v1/ask", json={"question": "desistir do contrato"}, headers={"editor": "1"})
    site.close()
    assert (another.status_code, len(model.requests)) == (402, 1)


def test_an_assistant_gets_a_masked_answer_and_no_word_of_private_documents(library, model):
    library.ingest(library.sources / "leis", "--private", "--no-enrich", "--no-coverage")
    model.reply = says(("[PESSOA_1] paga o aluguel do galpão.", "pagará pelo galpão o aluguel"))

    async def talk(index):
        async with Client(_server(index, library.vault)) as client:
            questions = "quem pagará o aluguel pelo galpão?", "repetição do indébito, engano justificável"
            return [(await client.call_tool("ask", {"question": q})).structured_content for q in questions]

    with _IndexForModels(library.vault) as index:
        rent, refund = asyncio.run(talk(index))
    assert re.fullmatch(r"\[PESSOA_\d\] paga o aluguel do galpão. \[1\]", rent["text"])
    assert (
        rent["statements"][0]["quotations"][0]["reference"]
        == "Contrato de Locação ([PESSOA_1]), cláusula primeira"
    )
    assert "anselmo" not in json.dumps(rent).lower()
    assert (refund["status"], refund["withheld"]) == ("not_found", [])


def test_an_evaluation_is_estimated_measured_and_paid_for_once(library, model):
    stretched = ("O consumidor pode desistir do contrato, e ainda fica com o produto.", WITHDRAWAL)
    scores = [
        {"claim": claim, "coverage_score": 1, "entailed_score": score, "decontextualization_score": 1}
        for claim, score in ((1, 1), (2, 0.5))
    ]
    writer = says(HONEST, stretched, INVENTED)
    model.reply = lambda prompt: json.dumps({"scores": scores}) if "entailed" in prompt else writer(prompt)
    rows = [{"question": QUESTION, "passage": WITHDRAWAL}, {"question": "bolo de cenoura", "document": "cdc"}]
    file = library.write("questions.jsonl", "\n".join(map(json.dumps, rows)))

    def measured(*arguments):
        return library.run("eval", "answers", file, *arguments, "--json").json

    assert (measured("--dry-run")["calls"], model.requests) == (2, [])
    assert "budget" in measured("--budget", "0")["notes"][0]
    result = measured()
    assert {name: figure["mean"] for name, figure in result["metrics"].items()} == {
        "faithfulness": 0.5,
        "citation_accuracy": 0.6667,
        "expected_quoted": 0.5,
        "context_recall": 0.5,
    }
    assert (result["calls"], result["statuses"]) == (3, {"answered": 1, "not_found": 1})
    assert measured("--dry-run")["calls"] == 0
    assert f"Not entailed, in 1: {stretched[0]}" in library.run("eval", "answers", file).out
    assert len(model.requests) == 3
    library.run("erase", "cdc", "--yes")
    assert not list(library.vault.glob("records/results/*/*/*"))
