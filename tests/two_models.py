"""Two tiny models whose vectors have the same length, so that a query by the wrong one raises nothing."""

import json
from dataclasses import replace

import pytest

from lastro.settings import load_settings
from lastro.stores import embedded, server
from tests.embedding.models import write_model

NOTES = {"multa": "multa de juros", "fiador": "fiador de aluguel", "prazo": "prazo de rescisão"}


@pytest.fixture(scope="session")
def two_models(tmp_path_factory):
    return [str(write_model(tmp_path_factory.mktemp("model"), seed)) for seed in (1, 2)]


def header_of(user):
    return json.loads((user.vault / "records/vault.json").read_text())


def ingest_notes(user):
    for name, text in NOTES.items():
        user.drop(f"{name}.txt", text)
    return user.ingest()


def ingest_as_an_earlier_version(user, monkeypatch, model):
    """Its points named no model, and its vault only that of the vectors which it had."""
    with monkeypatch.context() as patch:
        patch.setenv("LASTRO_EMBEDDING_MODEL", model)
        for store in (embedded.EmbeddedStore, server.ServerStore):
            patch.setattr(
                store, "upsert", lambda self, points, upsert=store.upsert: upsert(self, map(_unnamed, points))
            )
        ingest_notes(user)
    header = {"format": 1, "embedding_model": header_of(user)["embedding_model"]}
    user.write("vault/records/vault.json", json.dumps(header))


def _unnamed(point):
    return replace(point, payload={k: v for k, v in point.payload.items() if k != "embedding_model"})


def model_of(user):
    return load_settings(user.vault).embedding.model


def dense_scores(index):
    return [(hit.document, round(hit.score, 2)) for hit in index.search("multa de juros", mode="dense")]
