"""Every kind of document, with all stages on, ends the same through `lastro ingest` and through the DAGs."""

import json
import re
from contextlib import ExitStack

import pytest

from lastro.deployment import run_dag
from lastro.pipeline.dag_runs import finish_run
from lastro.settings import load_settings
from lastro.stages import ALL_PAID, BOOKS, CHATS, names_in
from lastro.stores.graph import open_graph
from tests.airflow_home import with_airflow
from tests.coverage.examiner import examine, is_extraction, is_scoring
from tests.decisions.records import digest_for, file_of, record
from tests.llm.server import LlmServer
from tests.pipeline.dag_runs.tasks import do, run_of
from tests.pipeline.stages.conversations.replies import as_csv, chat, pairs_for
from tests.pipeline.stages.graph.office import STATUTE
from tests.pipeline.stages.read.test_adopt import BODIES, chunk_text
from tests.pipeline.tags import TAGS
from tests.user import LEASE, User, book

SOURCES = {
    "manual.md": book(16) + "\nAplica-se a Súmula 9999 do STJ.\n",
    "cpc.txt": STATUTE,
    "locacao.md": LEASE,
    "stj.json": file_of(record(1)),
    "faq.jsonl": "".join(json.dumps({"_id": n, "text": f"O prazo {n} corre em dobro."}) + "\n" for n in "ab"),
    **{f"curso/{n:03d}-parte.md": chunk_text(n, body) for n, body in enumerate(BODIES, 1)},
    "curso/_RAW_FULL.md": "\n\n".join(BODIES),
    "conversations/suporte.csv": as_csv([chat(1), chat(2)]),
}
# What differs between any two runs: times, the digests of what holds a time, and which of two like chunks
# was the first to pay.
VARYING = re.compile(
    r"""\d{4}-\d\d-\d\dT[\d:.]+|(?<="file_hash": ")\w+|(?<="fingerprint": ")\w+|(?<="label": ")[^"]+\.md"""
)


def minimax(prompt):
    if is_extraction(prompt) or is_scoring(prompt):
        return examine(prompt)
    return '{"contexto": "Trata de fiança."}' if "<abertura>" in prompt else json.dumps(TAGS)


def openai(prompt):
    return examine(prompt) if is_extraction(prompt) or is_scoring(prompt) else pairs_for(prompt)


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    """Makes a user with the sources, and with a key for every provider."""

    def furnish():
        user = User(tmp_path_factory.mktemp("user"))
        user.configure("[context]\nenabled = true\n")
        for name, content in SOURCES.items():
            user.drop(name, content)
        return user

    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        for provider, reply in {"minimax": minimax, "openai": openai, "groq": digest_for}.items():
            for name, value in stack.enter_context(LlmServer(reply)).environment(provider).items():
                patch.setenv(name, value)
        yield furnish


def outcome(user):
    def steady(value):
        text = json.dumps(value, sort_keys=True, default=str) if isinstance(value, dict) else value.decode()
        return VARYING.sub("", text).replace(str(user.home), "")

    with open_graph(load_settings(user.vault)) as graph:
        subgraphs = graph.read(list(graph.marks())).values()
    parts = {
        "files": user.files(),
        "points": user.points(),
        "graph": {
            (each.document, key): row for each in subgraphs for key, row in (each.nodes | each.edges).items()
        },
    }
    return {part: {name: steady(value) for name, value in items.items()} for part, items in parts.items()}


@pytest.fixture(scope="module")
def expected(furnished):
    user = furnished()
    paid = user.ingest()["paid"]
    assert all(paid[stage]["done"] and not paid[stage]["pending"] for stage in ALL_PAID)
    documents = user.status().values()
    assert {each["kind"] for each in documents} >= {"book", "statute", "contract", "decision"}
    assert any(each["adopted"] for each in documents)
    return outcome(user)


def assert_same(user, expected):
    for part, found in outcome(user).items():
        assert found.keys() == expected[part].keys(), part
        for name, value in found.items():
            assert value == expected[part][name], name


def test_a_sync_in_airflow_does_as_the_command_line_and_the_next_ends_after_its_first_task(
    furnished, expected
):
    user = furnished()
    assert run_dag(with_airflow(user.vault), "lastro_sync").succeeded

    assert_same(user, expected)
    digests = [point for point in user.points().values() if "Um garante casado" in point["text"]]
    assert digests
    assert all("risco" in point and "cites" in point for point in digests)

    idle = run_dag(load_settings(user.vault), "lastro_sync")
    assert idle.succeeded
    assert idle.tasks == dict.fromkeys(idle.tasks, "skipped") | {"read": "success"}
    assert set(re.findall(r"\[DAG TEST\] starting task_id=(\w+)", idle.log.read_text())) == {"read"}
    assert re.search(r"coverage +0 done, \d+ skipped", idle.log.read_text())

    user.drop("danificado.pdf", b"%PDF-1.7 and nothing more")
    failed = run_dag(load_settings(user.vault), "lastro_sync")
    assert not failed.succeeded
    assert failed.tasks == idle.tasks | {"report": "failed"}
    assert set(re.findall(r"\[DAG TEST\] starting task_id=(\w+)", failed.log.read_text())) == {
        "read",
        "report",
    }


def test_the_tasks_of_the_two_ingest_dags_do_as_the_command_line(furnished, expected):
    user = furnished()
    for pipeline in (BOOKS, CHATS):
        run = run_of(user, pipeline, source=None)
        for name in names_in(pipeline):
            do(run, name)
        assert finish_run(run, names_in(pipeline)).failures == []

    assert_same(user, expected)
