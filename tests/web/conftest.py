import os
import shutil
from pathlib import Path

import pytest
from starlette.testclient import TestClient

from lastro.settings import load_settings
from lastro.web.app import standalone_app
from tests.decisions.records import file_of, record
from tests.llm.server import LlmServer
from tests.pipeline.stages.conversations.replies import export
from tests.user import LEASE, SAMPLES, User
from tests.web.desk import answering, firm  # noqa: F401
from tests.web.librarian import start_quickly
from tests.web.visitors import OPINION, any_model


@pytest.fixture(scope="session")
def _office(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("office"))
    user.drop("parecer.md", OPINION)
    user.drop("locacao.md", LEASE)
    user.drop("guia.pdf", (SAMPLES / "guia-do-consumidor.pdf").read_bytes())
    user.drop("acordaos.json", file_of(record(1)))
    user.drop("conversations/suporte.csv", export(1))
    with LlmServer(any_model) as server, pytest.MonkeyPatch.context() as patch:
        for variable, value in (server.environment("minimax") | server.environment("openai")).items():
            patch.setenv(variable, value)
        user.ingest()
    return user


@pytest.fixture
def office(_office, user):
    """A user whose vault has been through every paid stage but the digests. No key is set."""
    shutil.copytree(_office.vault, user.vault, copy_function=_copy_with_holes)
    yield user
    shutil.rmtree(user.vault)


def _copy_with_holes(source, target):
    """Qdrant's files are mostly holes, which a plain copy would fill with zeros."""
    hole = bytes(2**16)
    with Path(source).open("rb") as old, Path(target).open("wb") as new:
        while block := old.read(len(hole)):
            if block == hole:
                new.seek(len(hole), os.SEEK_CUR)
            else:
                new.write(block)
        new.truncate()


@pytest.fixture
def client_for():
    clients = []

    def opened(user, host="localhost:8000"):
        clients.append(TestClient(standalone_app(load_settings(user.vault)), f"http://{host}").__enter__())
        return clients[-1]

    yield opened
    for client in clients:
        client.__exit__(None, None, None)


@pytest.fixture
def client(office, client_for):
    return client_for(office)


@pytest.fixture
def librarian(user, client_for, monkeypatch):
    """A client of an empty vault's server, whose runs start at once."""
    start_quickly(monkeypatch)
    return client_for(user)


@pytest.fixture
def model(monkeypatch):
    """MiniMax, as a local server. Enrichment is the only stage that pays."""
    monkeypatch.setenv("LASTRO_COVERAGE", "false")
    with LlmServer(any_model) as server:
        for variable, value in server.environment("minimax").items():
            monkeypatch.setenv(variable, value)
        yield server
