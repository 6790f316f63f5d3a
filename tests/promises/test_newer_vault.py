"""A vault of a newer format is refused by every way in, and not a byte of it changes."""

import shutil
from pathlib import Path

import pytest
from starlette.testclient import TestClient

import lastro
from lastro.cli.parser import build_parser
from lastro.deployment import run_dag
from lastro.evaluation.scheduled_checks import run_check
from lastro.pipeline.dag_runs import Run, finish_run, plan_batches, run_stage
from lastro.settings import load_settings
from lastro.web.app import standalone_app
from tests.cli.manual import commands
from tests.crashes.providers import Providers
from tests.user import LEASE

REFUSAL = "Upgrade Lastro"
# What a command needs, or what makes it write, beyond its name.
ARGUMENTS = {
    "allow": "locacao",
    "ask": "prazo",
    "changes": "locacao",
    "chunk": "a.md",
    "claims": "all",
    "context": "all",
    "conversations": "a.csv",
    "coverage": "all",
    "decision": "acordaos-901",
    "digests": "all",
    "doctor": "--call",
    "enrich": "all",
    "erase": "locacao --yes",
    "eval answers": "a.csv",
    "eval enrichment": "--sample 1",
    "eval retrieval": "--draft 1",
    "graph": "RETURN(1)",
    "ingest": "a.md",
    "keys add": "acme --folder acme",
    "keys revoke": "acme",
    "mask": "a.csv",
    "model switch": "fast",
    "reference import": "a.csv",
    "remove": "locacao",
    "restore": "locacao",
    "search": "prazo",
    # No such port: a server that is not refused then fails the test, and does not hold it up.
    "serve": "--port 65536",
    "text": "a.md",
    "up": "--port 65536",
    "verify": "a.md",
    "versions": "locacao",
}


def tree(user):
    return {path: path.is_file() and path.read_bytes() for path in user.vault.rglob("*")}


def upgrade(user):
    user.write("vault/records/vault.json", '{"format": 999}')
    return tree(user)


@pytest.fixture
def user(user, monkeypatch):
    shutil.copytree(Path(__file__).with_name("format-1"), user.vault)
    user.write("a.md", LEASE)
    user.write("a.csv", "conversa\nCliente: qual o prazo?\n")
    monkeypatch.chdir(user.home)
    with Providers(seed=0) as providers:
        for name, value in providers.variables.items():
            monkeypatch.setenv(name, value)
        yield user
    assert not providers.answered


def test_by_every_command(user):
    before, heedless = upgrade(user), {}
    for parser, _ in commands(build_parser()):
        name = parser.prog.removeprefix("lastro ")
        result = user.run(*f"{name} {ARGUMENTS.get(name, '')}".split(), code=None)
        if not (result.code and REFUSAL in result.out + result.err and tree(user) == before):
            heedless[name], before = (result.code, result.err[-200:]), tree(user)
    assert heedless == {}
    assert user.run("doctor", "--json", code=1).json["ok"] is False


def test_by_the_python_api_and_the_dags(user):
    before, settings = upgrade(user), load_settings(user.vault)
    run = Run(settings, "run", {})
    for attempt in (
        lambda: lastro.Index(user.vault),
        lambda: lastro.encode_query("prazo", user.vault),
        lambda: run_dag(settings, "lastro_sync"),
        # The tasks, as an Airflow that is already running calls them.
        lambda: run_stage(run, "read"),
        lambda: run_stage(run, "load_graph"),
        lambda: plan_batches(run, "enrich"),
        lambda: plan_batches(run, "conversations"),
        lambda: run_check(run, "citations"),
        lambda: finish_run(run, ["read"]),
    ):
        with pytest.raises(lastro.UsageError, match=REFUSAL):
            attempt()
    assert tree(user) == before


def test_by_a_server_that_was_running_when_another_lastro_upgraded_it(user):
    app = standalone_app(load_settings(user.vault))
    with TestClient(app, "http://127.0.0.1", client=("127.0.0.1", 1)) as server:
        before = upgrade(user)
        replies = [
            *(server.get(page) for page in ("/", "/review", "/documents/locacao", "/search?q=prazo")),
            server.post("/v1/search", json={"query": "prazo"}),
            server.post("/v1/enrich", json={"document_id": "acordaos-901"}),
            server.post("/v1/factual/extract", json={"text": LEASE}),
            server.post(
                "/actions/uploads",
                content=LEASE,
                headers={"X-File-Name": "a.md", "Content-Type": "application/octet-stream"},
            ),
        ]
    assert [reply.url.path for reply in replies if REFUSAL not in reply.text] == []
    assert tree(user) == before
