import re
import shutil

import numpy as np
import pytest

import lastro
from lastro.llm import embeddings
from lastro.pipeline.dag_runs import Run
from lastro.pipeline.dag_runs.embedding import plan_embedding
from lastro.pipeline.engine.report import Report
from lastro.pipeline.views.masked_hits import MaskedHits
from lastro.settings import load_settings
from tests.llm.embeddings_server import EmbeddingsServer
from tests.llm.server import Reply, error
from tests.user import done

NOTES = {
    "locacao": "A locatária, Sra. Joana Prado Lima, CPF 529.982.247-25, guarda bicicletas no galpão.",
    "penhor": "O penhor rural recai sobre colheitas pendentes.",
    "anticrese": "A anticrese entrega os frutos do imóvel ao credor.",
}
SETTINGS = """[embedding]
model = "compatible:bag"
base_url = "{url}/v1"
{more}
[llm]
retry_waits = [0]
[llm.models."compatible:bag"]
input_price = 1
"""


@pytest.fixture
def server(user, tmp_path):
    with EmbeddingsServer() as server:
        user.configure(SETTINGS.format(url=server.url, more=""))
        for name, text in NOTES.items():
            user.drop(f"{name}.txt", text)
        yield server


def best(user, query):
    return user.search(query, "--mode", "dense")[0]["document"]


def without_vectors(user):
    with user.store() as store:
        return store.count_without_dense()


def saved_rows(user):
    return sum(len(np.load(file)["texts"]) for file in user.vault.glob("records/vectors/*/*.npz"))


def test_texts_and_queries_go_masked_with_their_prompts_and_the_cost_is_told(user, server):
    prompts = 'dimensions = 64\nquery_prompt = "query: "\ndocument_prompt = "passage: "'
    user.configure(SETTINGS.format(url=server.url, more=prompts))

    estimate = user.ingest("--dry-run")["estimates"]["embed"]
    assert server.requests == []
    paid = user.ingest()["paid"]["embed"]

    assert paid["done"] == estimate["chunks"] == len(server.embedded)
    assert paid["cost"] == pytest.approx(paid["done"] / 1000) == user.run("status", "--json").json["spent"]
    assert all(text.startswith("passage: ") for text in server.embedded)
    assert best(user, "colheitas pendentes") == "penhor"
    assert best(user, "bicicletas do CPF 529.982.247-25") == "locacao"
    assert server.embedded[-1].startswith("query: bicicletas")
    assert not any(value in server.seen for value in ("Joana", "Prado", "529.982", "["))
    assert len(lastro.encode_query("penhor", user.vault).dense) == 64
    user.check()


def test_vectors_are_paid_for_once_whatever_is_rebuilt_and_an_erasure_takes_only_its_own(
    user, server, two_models
):
    user.ingest()
    sent = len(server.embedded)
    user.run("model", "switch", two_models[0])
    user.run("model", "switch", "compatible:bag")
    shutil.rmtree(user.vault / ".lastro")
    user.run("rebuild")
    (user.sources / "anticrese.txt").unlink()
    user.ingest()
    assert saved_rows(user) == sent

    user.run("erase", "locacao", "--yes")
    user.run("restore", "anticrese")
    user.run("rebuild")

    assert len(server.embedded) == sent
    assert saved_rows(user) == sent * 2 // 3
    assert without_vectors(user) == 0


def test_a_private_document_is_found_by_keywords_until_it_is_freed(user, server):
    user.ingest(user.sources / "penhor.txt", "--private")
    user.ingest()

    assert "penhor" not in server.seen.lower()
    assert user.search("colheitas")[0]["document"] == "penhor"
    assert user.status()["penhor"]["keywords_only"]
    assert done(user.ingest()) == {}
    assert user.check()["notes"] == []

    user.ingest(user.sources / "penhor.txt", "--no-private")
    assert without_vectors(user) == 0


def test_nothing_more_is_sent_of_a_document_made_private_later(user, server):
    user.ingest()
    user.ingest(user.sources / "penhor.txt", "--private")
    user.drop("penhor.txt", f"{NOTES['penhor']} A safra é sigilosa.")
    user.ingest()
    user.run("rebuild")
    assert "safra" not in server.seen


@pytest.mark.parametrize("is_elsewhere", [False, True])
def test_a_private_document_goes_only_to_the_address_declared_as_ones_own(
    user, server, monkeypatch, is_elsewhere
):
    user.configure(SETTINGS.format(url=server.url + "/own" * is_elsewhere, more="own_server = true"))
    monkeypatch.setenv("LASTRO_EMBEDDING_BASE_URL", f"{server.url}/v1")
    user.ingest(user.sources / "penhor.txt", "--private")
    assert ("colheitas" in server.seen) is not is_elsewhere


def test_a_key_goes_only_to_the_address_that_the_environment_gives_with_it(user, server, monkeypatch):
    monkeypatch.setenv("LASTRO_EMBEDDING_API_KEY", "the-embedding-key")
    assert "only the vault names" in user.ingest()["notes"][0]
    assert server.requests == []

    monkeypatch.setenv("LASTRO_EMBEDDING_BASE_URL", f"{server.url}/v1")
    user.ingest()
    monkeypatch.delenv("LASTRO_EMBEDDING_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", "the-openai-key")
    user.search("penhor")

    keys = [request.headers["authorization"] for request in server.requests]
    assert (set(keys[:-1]), keys[-1]) == ({"Bearer the-embedding-key"}, "Bearer none")
    assert best(user, "colheitas") == "penhor"  # in a collection made before the vectors' length was known


def test_with_the_endpoint_down_a_search_goes_on_by_keywords_and_says_so(user, server):
    user.ingest()
    server.reply = lambda texts: error(503)
    result = user.run("search", "colheitas", "--json")
    assert result.json["hits"][0]["document"] == "penhor"
    assert "keywords only" in result.err

    server.reply = lambda texts: None
    assert best(user, "colheitas") == "penhor"


def test_a_switch_stops_at_the_budget_keeps_the_old_model_and_resumes(user, server, two_models, monkeypatch):
    monkeypatch.setitem(embeddings.BATCH_SIZES, "compatible", 1)
    monkeypatch.setattr("lastro.pipeline.stages.qdrant.endpoint.REQUESTS_AT_ONCE", 1)
    user.run("model", "switch", two_models[0])
    user.ingest()

    stopped = user.run("model", "switch", "compatible:bag", "--budget", 0.001, "--json", code=1)
    assert (stopped.json["paid"]["embed"]["done"], "budget" in stopped.err) == (1, True)
    assert user.run("model", "--json").json["model"] == two_models[0]
    left = user.run("model", "switch", "compatible:bag", "--dry-run", "--json").json["estimates"]["embed"]
    user.run("model", "switch", "compatible:bag")

    assert len(server.embedded) == len(set(server.embedded)) == 1 + left["chunks"]


def test_limits_passing_faults_and_one_refused_text_stop_nothing_else(user, server):
    faults = [error(429, headers={"Retry-After": "0"}), Reply(body={"data": [{"embedding": [1.0]}] * 99})]

    def reply(texts):
        if faults:
            return faults.pop()
        if len(texts) > 2 or max(map(len, texts)) > 300 or any("anticrese" in text for text in texts):
            return error(413, "too much")
        return None

    server.reply = reply
    user.drop("longo.txt", "A servidão de passagem onera o prédio serviente. " * 8)
    result = user.run("ingest")

    assert "anticrese: compatible:bag refused" in result.err
    assert without_vectors(user) == 1
    assert best(user, "servidão de passagem " * 30) == "longo"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(400), "rejected"),
        (error(404), "LASTRO_EMBEDDING_BASE_URL"),
        (Reply(body=b"<html>"), "one vector for each text"),
        (Reply(body={"data": [{"embedding": [0, 0]}]}), "one vector for each text"),
    ],
)
def test_an_endpoint_that_gives_no_vectors_leaves_them_pending(user, server, reply, cause):
    server.reply = lambda texts: reply
    report = user.ingest()
    assert (report["stages"]["embed"]["pending"], saved_rows(user)) == (3, 0)
    assert cause in report["notes"][0]
    assert user.find("colheitas") == ["penhor"]


def test_vectors_of_another_length_are_not_saved(user, server):
    user.ingest()
    rows, server.width = saved_rows(user), 32
    user.drop("fianca.txt", "A fiança é dada por escrito.")
    assert "32 dimensions, not 48" in user.ingest()["notes"][0]
    assert saved_rows(user) == rows
    assert "keywords only" in user.run("search", "fiança").err


def test_in_airflow_one_task_asks_the_endpoint_within_the_runs_budget(user, server):
    slugs = user.ingest("--budget", 0)["documents"]
    for budget, pending in (("0", 3), ("1", 0)):
        run = Run(load_settings(user.vault), f"run-{budget}", {"budget": budget})
        run.save_report("read", Report(documents=slugs))
        tasks, result = plan_embedding(run)
        assert (tasks, result.pending) == (0, pending)
    assert run.so_far().paid["embed"].done == len(server.embedded) > 0


def test_a_question_about_a_private_document_is_not_sent_to_measure_retrieval(user, server):
    user.ingest(user.sources / "penhor.txt", "--private")
    user.ingest()
    rows = f"question,passage\nQue safra?,{NOTES['penhor']}\nQuem recebe os frutos?,{NOTES['anticrese']}\n"
    result = user.run("eval", "retrieval", user.write("questions.csv", rows))
    assert "1 question is about withheld" in result.out + result.err
    assert ("Quem recebe" in server.seen, "safra" in server.seen) == (True, False)


def test_a_value_that_an_assistants_token_stands_for_does_not_reach_the_endpoint(user, server):
    user.drop("deposito.txt", "O aluguel é depositado na agência 4321, conta corrente 98765-4.")
    user.ingest()
    masker = MaskedHits(load_settings(user.vault))
    with lastro.Index(user.vault) as index:
        (hit,) = masker.search(index.search, query="aluguel depositado", k=1)["hits"]
        token = re.findall(r"\[\w+\]", hit["text"])[-1]
        assert masker.search(index.search, query=f"quem usa {token}", k=1)["hits"][0]["text"] == hit["text"]
    assert "98765" not in server.seen
