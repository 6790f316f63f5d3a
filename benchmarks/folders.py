"""Asks every route of the server for another client's words, with a key limited to one client's folder.

    .venv/bin/python -m benchmarks.folders

The other client's documents have a canary word in each place: text, title, file name, folder, frontmatter.
The server's own key is sent the same requests, to show that they do reach the canaries. Prints Markdown,
and exits with 1 if the limited key gets one, or if some canary is out of the other key's reach.
"""

import json
import os
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from starlette.testclient import TestClient

from lastro.settings import VARIABLES, load_settings
from lastro.web.app import standalone_app
from tests.decisions.records import digest_for, file_of, record
from tests.llm.server import LlmServer
from tests.pipeline.stages.conversations.replies import export, pairs_for
from tests.user import LEASE, SAMPLES, User

MASTER_KEY = "the-key-of-the-whole-vault"
OTHER = "clientes/acme-2"
CANARIES = {
    "text": "zimbro",
    "title": "quetzal",
    "file name": "jacaranda",
    "folder": "acme-2",
    "frontmatter": "tucunare",
    "statute's wording": "marfim",
    "decision": "sucupira",
    "cited article": "art-1336",
    "chat": "tema77",
}
SECRET_LEASE = """---
cliente: Tucunare
---
# Contrato Quetzal

CLÁUSULA PRIMEIRA — DA MULTA

Quem cortar o zimbro do galpão paga a multa de três aluguéis, nos termos do art. 1.336 do Código Civil.
"""
STATUTE = "# LEI Nº {}, DE 18 DE OUTUBRO DE 1991\n\nArt. 1º O aluguel se paga em {} no quinto dia útil.\n"
QUOTATION = 'Diz o art. 1º da Lei 8.245/91: "O aluguel se paga em dinheiro no quinto dia útil."'
SETTINGS = '[metadata]\nfilters = ["cliente"]\n[enrichment]\nenabled = false\n[coverage]\nenabled = false\n'
SECRET_PDF = "guia-jacaranda"


@dataclass(frozen=True)
class Outcome:
    route: str
    statuses: set[int]
    canaries: set[str]


def fill(user):
    """Two clients who share a contract, a criterion and a chat's question; and statutes for both."""
    user.configure(SETTINGS)
    user.drop("leis/lei.md", STATUTE.format("8.240", "moeda"))
    user.drop("clientes/acme/locacao.md", LEASE)
    user.drop("clientes/acme/acordaos.json", file_of(record(1)))
    user.drop("conversations/acme/suporte.csv", export(1))
    user.drop(f"{OTHER}/copia-jacaranda.md", LEASE)
    user.drop(f"{OTHER}/jacaranda.md", SECRET_LEASE)
    user.drop(f"{OTHER}/lei-jacaranda.md", STATUTE.format("8.245", "marfim"))
    user.drop(f"{OTHER}/votos-jacaranda.json", file_of(record(2, "FIANÇA. OUTORGA CONJUGAL. SUCUPIRA")))
    user.drop(f"{OTHER}/{SECRET_PDF}.pdf", (SAMPLES / "guia-do-consumidor.pdf").read_bytes())
    user.drop("conversations/acme-2/atendimento.csv", export(77))
    with LlmServer(lambda prompt: (pairs_for if "guia do tema" in prompt else digest_for)(prompt)) as server:
        keys = [server.environment(provider).items() for provider in ("minimax", "openai", "groq")]
        with patch.dict(os.environ, dict(pair for each in keys for pair in each)):
            user.ingest()
    folders = ("--folder", "clientes/acme", "--folder", "leis", "--folder", "conversations/acme")
    return user.run("keys", "add", "acme", *folders, "--json").json["key"]


def client_of(user):
    settings = load_settings(user.vault, {"LASTRO_API_KEY": MASTER_KEY})
    return TestClient(standalone_app(settings), follow_redirects=False)


def requests_for(client):
    """By route, the bodies that try it. Every route that serves limited keys must be here."""
    search = {"query": "zimbro", "mode": "keyword", "k": 1}
    (secret,) = client.post("/v1/search", json=search, headers=bearer(MASTER_KEY)).json()["data"]["hits"]
    filters = [
        None,
        *({"folder": each} for each in (OTHER, "clientes", "CLIENTES\\ACME-2", ["leis", OTHER])),
        {"folder": "conversations"},
        {"cliente": "tucunare"},
        {"document": secret["document"]},
    ]
    queries = [
        "multa de três aluguéis",
        "Qual o prazo da guia?",
        "art. 1º da Lei 8.245/91",
        "art. 1.336 do CC",
    ]
    articles = ["lei-8245:art-1", "lei-8240:art-1", "lei-10406:art-1336", "lei-13105:art-1022"]
    nodes = ["lei-10406", "lei-8245", "sumula-stj-332", "outorga-conjugal", "sucupira", "locacao"]
    decisions = [{"document_id": name} for name in ("1500001", "1500002", "902", secret["document"])]
    return {
        "POST /v1/search": [
            *({"query": query, "k": 100, "filters": each} for query in queries[:2] for each in filters),
            *({"query": query, "k": 100, "mode": "keyword"} for query in queries),
        ],
        "POST /v1/ask": [{"question": "Quem cortar paga multa?", "dry_run": True}],
        "POST /v1/verify": [{"text": QUOTATION}],
        "POST /v1/enrich": decisions,
        "POST /v1/factual/extract": decisions,
        "POST /v1/encode": [{"query": "multa"}],
        "POST /v1/unit": [{"id": id, "neighbours": 5} for id in (secret["id"], *articles)],
        "POST /v1/documents": [{"filters": each} for each in filters],
        "POST /v1/facets": [{"filters": each, "limit": 1000} for each in filters],
        "POST /v1/graph": [
            {"id": id} for id in (secret["document"], secret["metadata"]["chunk_id"], *articles, *nodes)
        ],
    }


def routes_of(app):
    """Read from the app, so that none can be left out."""
    for route in app.routes:
        for method in sorted(getattr(route, "methods", None) or ["GET"]):
            yield f"{method} {route.path}" + ("" if hasattr(route, "methods") else "/{file}")


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def send(client, key, route, body):
    method, path = route.split()
    path = re.sub(r"\{\w+\}", "1", path.replace("{slug}", SECRET_PDF))
    if method == "POST":
        return client.post(path, json=body, headers=bearer(key))
    return client.request(method, path, params={"q": "multa"}, headers=bearer(key))


def outcome_of(client, key, route, bodies):
    statuses, canaries = set(), set()
    for body in bodies:
        response = send(client, key, route, body)
        statuses.add(response.status_code)
        text = response.text
        if response.status_code == 404:  # it repeats the id that was asked for
            text = text.replace(body.get("id") or body.get("document_id") or SECRET_PDF, "")
        elif route == "POST /v1/search" and response.status_code == 200:
            for absent in response.json()["data"]["absent"]:  # it repeats what the query cites
                text = text.replace(json.dumps(absent["id"]), "", 1)
        canaries |= {place for place, word in CANARIES.items() if word in text.lower()}
    return Outcome(route, statuses, canaries)


def probe(client, key, requests):
    """A route with no request of its own gets an empty one, which is enough to see it refuse."""
    return [outcome_of(client, key, route, requests.get(route, [{}])) for route in routes_of(client.app)]


def main():
    # The scratch vault must not be loaded into the servers that the environment may name.
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, dict.fromkeys(VARIABLES, "")):
        key = fill(user := User(Path(home)))
        with client_of(user) as client:
            requests = requests_for(client)
            limited, whole = probe(client, key, requests), probe(client, MASTER_KEY, requests)
    print("| Route | Requests | Limited key: statuses | Its canaries | The server's key: canaries |")
    print("|---|--:|---|--:|--:|")
    for one, other in zip(limited, whole, strict=True):
        statuses = ", ".join(map(str, sorted(one.statuses)))
        sent = len(requests.get(one.route, [{}]))
        print(f"| `{one.route}` | {sent} | {statuses} | {len(one.canaries)} | {len(other.canaries)} |")
    leaked, reached = ({place for each in side for place in each.canaries} for side in (limited, whole))
    print(f"\nOf {len(CANARIES)} canaries, the limited key got {len(leaked)}, and the other {len(reached)}.")
    return int(bool(leaked) or reached != set(CANARIES))


if __name__ == "__main__":
    sys.exit(main())
