"""Plants personal data in each kind of source, runs every paid stage and tool, and reads what was sent."""

import asyncio
import json
import re
import shutil

import pytest
from mcp.client import Client

from lastro import api
from lastro.accents import fold
from lastro.mcp_server import _server
from lastro.privacy.tokens import NUMBERED
from tests.coverage.examiner import examine, is_extraction, is_scoring, scored
from tests.coverage.searching import search_server
from tests.decisions.records import file_of, record
from tests.llm.server import LlmServer
from tests.pipeline.stages.conversations.replies import as_csv, pair, reply
from tests.pipeline.tags import TAGS
from tests.reading.documents import para, run, word_file
from tests.reading.pdf.files import pdf, prose
from tests.user import User, fields, sentence

NAMES = {
    "book": "Iracema Kowalczuk",
    "statute": "Benedito Wojciechowski",
    "contract": "Gilvanete Szymanski",
    "decision": "Emanuelly Brandalise",
    "record": "Ubirajara Zanchetta",
    "lines": "Marlene Tomazoni",
    "pdf": "Valdemar Piekarski",
    "word": "Rosângela Dallagnol",
    "adopted": "Sebastião Hartwig",
    "chat": "Josefa Grzybowski",
}
CLERK = "Cleonice Bortoluzzi"
DATA = ["529.982.247-25", "97654-3210", "inquilina77@example.com", "Ipês, 771", "12/05/1981", "45678-2"]
SETTINGS = """
[llm]
retry_waits = [0]
[context]
enabled = true
[coverage]
web_search = true
[digests]
max_chars = 500
"""


def about(kind):
    """The name has its cue once, and then stands bare."""
    name = NAMES[kind]
    return [
        f"Deve a caução {name}, inscrita no CPF {DATA[0]}, nascida em {DATA[4]}, "
        f"residente na Rua dos {DATA[3]}.",
        f"O telefone é (11) {DATA[1]}, o e-mail é {DATA[2]}, e a caução vai à conta corrente {DATA[5]}.",
        f"Pelo art. 476 do CC, {name.split()[1]} paga a caução, salvo se {name} quitar R$ 1.500,00 antes.",
    ]


def plant(user):
    text = {kind: "\n\n".join(about(kind)) for kind in NAMES}
    filler = " ".join(map(sentence, range(20)))
    chapters = "".join(f"## Capítulo {n} — Tema\n\n{filler}\n\n" for n in (1, 2, 3))
    user.drop("livro.md", f"# Manual\n\n{chapters}## Capítulo 4 — O caso {NAMES['book']}\n\n{text['book']}")
    articles = "\n\n".join(f"Art. {n}º {each}" for n, each in enumerate(about("statute"), 1))
    user.drop("portaria.txt", f"PORTARIA Nº 7, DE 3 DE MARÇO DE 2021\n\n{articles}")
    clauses = "\n\n".join(f"CLÁUSULA {n}ª — DA CAUÇÃO\n\n{c}" for n, c in enumerate(about("contract"), 1))
    user.drop("clientes/caucao_gilvanete_szymanski.txt", clauses)
    vote = f"{text['decision']}\n\n{filler[:600]}.\n\nAnte o exposto, nego provimento."
    user.drop(
        "acordao.txt", f"EMENTA\n\nLOCAÇÃO. CAUÇÃO.\n\nRELATÓRIO\n\n{text['decision']}\n\nVOTO\n\n{vote}"
    )
    user.drop("stj.json", file_of(record(1, ementa=f"CIVIL. CAUÇÃO.\n 1. {' '.join(about('record'))}")))
    user.drop("linhas.jsonl", json.dumps({"_id": "1", "title": NAMES["lines"], "text": text["lines"]}))
    user.drop("aviso.pdf", pdf(prose(100, *about("pdf"), width=60), author=CLERK))
    user.drop("carta.docx", word_file("".join(para(run(each)) for each in about("word"))))
    for n, body in enumerate((" ".join(about("adopted")[:2]), f"{about('adopted')[2]} {filler[:300]}."), 1):
        header = (
            f"---\nknowledge_id: curso-{n}\ntitulo: Parte {n}\nlivro_titulo: Caso {NAMES['adopted']}\n---\n"
        )
        user.drop(f"curso/{n:03d}-parte.md", f"{header}{body}\n")
    chat = (
        f"Cliente: Meu nome é {NAMES['chat']}. {' '.join(about('chat'))}\nAtendente: A caução vence dia 20."
    )
    user.drop("conversations/suporte.csv", as_csv([chat]))


def model(prompt):
    """Repeats what it is shown, as a real one does, and fails each first request so that it is repaired."""
    said = " ".join(dict.fromkeys(NUMBERED.findall(prompt)))
    if "# Correção" not in prompt:
        return json.dumps({"pairs": "?", "eco": said})
    if is_extraction(prompt):
        return examine(prompt)
    if is_scoring(prompt):
        lookups = [
            {"tool": tool, "query": f"caução art. 476 do CC {said}"} for tool in ("indice", "grafo", "web")
        ]
        return json.dumps(scored(prompt) | {"lookups": lookups})
    quote = "".join(re.findall(r"Pelo art\. 476 do CC, \S+ paga a caução, salvo se \S+ quitar", prompt)[-1:])
    return json.dumps(
        TAGS
        | {
            "instituto": ["caucao", "divida_de_pessoa_1"],
            "justificativa": said,
            "contexto": f"De {said}"[:90],
        }
        | {"pergunta": "Quem paga a caução?" if quote else None, "resposta": quote}
        | {
            "bullets": [{"text": f"Consta: {quote}.", "source_excerpt": quote}],
            "criteria": ["mora de [PESSOA_1]"],
        }
        | {"digest_text": f"Constam {said}. " * 3, "thesis_text": "A caução é devida."}
        | json.loads(reply(pair("MACRO", "Caução", "Quando vence a caução?", "A caução vence dia 20.")))
    )


def leaks(texts):
    secrets = [*" ".join([*NAMES.values(), CLERK]).split(), *DATA]
    whole = fold("\n".join(texts))
    return [secret for secret in secrets if fold(secret) in whole]


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("planted"))
    user.configure(SETTINGS)
    plant(user)
    with LlmServer(model) as vendor, search_server() as web, pytest.MonkeyPatch.context() as patch:
        for provider in ("minimax", "openai", "groq"):
            for variable, value in vendor.environment(provider).items():
                patch.setenv(variable, value)
        patch.setenv("SEARXNG_URL", web.url)
        user.ingest()
        # Again, now that the graph has the claims, with their values put back.
        user.run("coverage", "caucao-gilvanete-szymanski", "--force")
        user.run("eval", "retrieval", "--draft", 20)
        claims = [{"text": about("contract")[2], "coverage_score": 1}]
        labelled = json.dumps({"source": " ".join(about("contract")), "claims": claims})
        user.run("eval", "coverage", user.write("labelled.jsonl", labelled))
        user.prompts, user.searches = vendor.prompts, web.requests
        yield user
    shutil.rmtree(user.vault)


def test_no_server_receives_any_of_it_from_any_stage_or_tool(office):
    calls = map(json.loads, (office.vault / "Logs/llm_calls.jsonl").read_text().splitlines())
    results = "".join(
        re.findall(r"<resultado>(?:indice|grafo|web):.*?</resultado>", "".join(office.prompts), re.S)
    )

    assert {call["task"] for call in calls if call["success"]} == {
        *("enrichment", "context", "digests", "digest_summaries", "claims", "coverage", "questions"),
        *("conversations", "pair-claims", "pair-coverage"),
    }
    for found in ("\n\nPelo art. 476 do CC, [PESSOA_", "\n- Deve a caução [PESSOA_", "achado"):
        assert found in results
    assert leaks([*office.prompts, *(path + body for path, _, body in office.searches)]) == []
    assert not any("PESSOA" in path + body for path, _, body in office.searches)
    assert any("R$ 1.500,00" in prompt and "NANCY ANDRIGHI" in prompt for prompt in office.prompts)


def test_what_is_saved_reads_with_the_values_and_passes_its_checks(office):
    blocks = office.run("claims", "caucao-gilvanete-szymanski", "--json").lines
    claims = [claim for block in blocks for claim in block["claims"] if "CLÁUSULA" not in claim["text"]]
    digest = office.run("decision", "acordao", "--json").out
    tags = [fields(path) for slug in office.status() for path in office.chunk_files(slug)]

    assert [claim["quote"] for claim in claims] == about("contract")
    assert claims[0]["text"] == about("contract")[0]
    assert f"Consta: Pelo art. 476 do CC, Brandalise paga a caução, salvo se {NAMES['decision']}" in digest
    assert f"salvo se {NAMES['pdf']} quitar" in (office.vault / "evaluation/questions.csv").read_text()
    assert {tuple(each["instituto"]) for each in tags if "instituto" in each} == {("caucao", "divida")}


def test_no_log_and_nothing_made_from_a_chat_gets_a_value(office):
    folders = ("Logs", "knowledge_base_rag", "records/results/pair-claims", "records/results/web")
    texts = [path.read_text() for name in folders for path in (office.vault / name).rglob("*.*")]

    assert "salvo se [PESSOA_1] quitar" in (office.vault / "Logs/coverage_log.jsonl").read_text()
    assert leaks(re.sub(r'"(?:file|label)": ".*?"', "", text) for text in texts) == []


def test_an_assistant_gets_tokens_and_can_search_and_filter_by_them(office):
    async def talk(index):
        async with Client(_server(index, office.vault)) as client:

            async def search(**arguments):
                return (await client.call_tool("search", arguments)).structured_content["hits"]

            hits = await search(query="caução", k=100, max_chars=10**6)
            (hit, *_) = (hit for hit in hits if "CLÁUSULA 1ª" in hit["text"])
            token = NUMBERED.search(hit["text"])[0]
            return hits, await search(query=token, mode="keyword", filters={"document": hit["document"]})

    with api.Index(office.vault) as index:
        hits, again = asyncio.run(talk(index))

    assert len({hit["document"] for hit in hits}) == len(NAMES)
    assert leaks([json.dumps(hits + again, ensure_ascii=False)]) == []
    assert {hit["metadata"]["kind"] for hit in again} == {"contract"}


def test_mask_shows_each_source_as_it_was_sent_and_needs_no_vault(office, user):
    sent = " ".join("".join(office.prompts).split())
    files = [
        path for path in office.sources.rglob("[!.]*.*") if path.parent.name not in ("curso", ".versions")
    ]

    for path in (*files, office.sources / "curso"):
        (preview,) = user.run("mask", path, "--json").lines
        (line, *_) = re.findall(r"Deve a caução .*? residente na \S+", " ".join(preview["text"].split()))
        assert line in sent
        assert preview["masked"]["CPF"] >= 1
        assert leaks([json.dumps(preview, ensure_ascii=False), user.run("mask", path).out]) == []
    assert "no such file" in user.run("mask", user.home / "nada.pdf", code=1).err.lower()
    assert not user.vault.exists()


def test_with_no_key_or_nothing_to_send_the_masker_does_not_run(office, monkeypatch):
    monkeypatch.setattr("lastro.privacy.gate.Gate.use", lambda *_: pytest.fail("the masker ran"))
    assert {paid["calls"] for paid in office.ingest()["paid"].values()} == {0}

    for provider in ("MINIMAX", "OPENAI", "GROQ"):
        monkeypatch.delenv(f"{provider}_API_KEY")
    novel = office.write("novo.md", f"# Novo\n\n{' '.join(about('book'))}")
    assert office.ingest(novel)["paid"]["enrich"]["pending"] == 1
