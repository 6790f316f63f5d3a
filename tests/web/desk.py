"""A vault with two clients, a law, an opinion and many notes, for the tests of the Search page."""

import json

import pytest

from tests.asking.conftest import CDC, WITHDRAWAL, says
from tests.llm.server import LlmServer
from tests.user import SAMPLES, User

CLAUSE = """# Contrato {name}

CLÁUSULA PRIMEIRA — DAS PARTES

Contrata a {name}.

CLÁUSULA SEGUNDA — DO **SIGILO**

As partes guardam *segredo* do alambique.
"""
QUESTION = "O consumidor pode desistir do contrato?"
HONEST = ("O consumidor tem sete dias para desistir do contrato.", WITHDRAWAL)
INVENTED = ("O consumidor pode desistir em um ano.", "pode desistir quando bem entender")


@pytest.fixture(scope="session")
def firm(tmp_path_factory):
    """Indexed by keywords alone, which spares loading the embedding model. Tests share it."""
    user = User(tmp_path_factory.mktemp("firm"))
    clients = '"clientes/acme" = { nome_do_cliente = "ACME" }\n"clientes/beta" = { nome_do_cliente = "Beta" }'
    user.configure(f'[embedding]\nmodel = "{user.home}"\n[metadata.sources]\n{clients}\n')
    user.drop("leis/cdc.md", CDC)
    user.drop("clientes/acme/locacao.md", (SAMPLES / "contrato-de-locacao.md").read_bytes())
    user.drop("clientes/acme/sigilo.md", CLAUSE.format(name="Acme"))
    user.drop("clientes/beta/reserva.md", CLAUSE.format(name="Beta"))
    user.drop("parecer.md", "# Parecer\n\nO recuo do freguês está no art. 49 do CDC.")
    notes = ({"_id": f"n{n}", "title": f"Nota {n}", "text": f"A enfiteuse do lote {n}."} for n in range(14))
    user.drop("notas.jsonl", "\n".join(map(json.dumps, notes)))
    user.ingest("--no-enrich", "--no-coverage")
    return user


@pytest.fixture
def answering(monkeypatch):
    """A model that makes one honest statement, and insists on an invented one."""
    with LlmServer(says(HONEST, INVENTED)) as server:
        for name, value in server.environment("minimax").items():
            monkeypatch.setenv(name, value)
        yield server
