import uuid
import warnings

import pytest
from qdrant_client import QdrantClient

from lastro.embedding.keywords import passage_keywords, terms
from lastro.model import Passage, Point, Unit
from lastro.search import query
from lastro.settings import Settings
from lastro.settings.embedding import DEFAULT_MODEL
from lastro.stores.server import ServerStore
from lastro.stores.server_client import Connection

TOPICS = [
    terms(words) for words in ("multa penalidade sanção", "aluguel locação inquilino", "fiador garantia")
]


class TopicEncoder:
    """A model that knows three topics, so that a test can tell what it will find near."""

    def encode_query(self, text):
        return self.encode([text])[0]

    def encode(self, texts):
        return [[0.5, *(sum(term in topic for term in terms(text)) for topic in TOPICS)] for text in texts]


def unit_points(document, text, unit=0, dense=True, start=100, **fields):
    """The points of one unit, each paragraph a passage."""

    def point_id(offset):
        return str(uuid.uuid5(uuid.NAMESPACE_URL, f"{document}/{unit}/{offset}"))

    offset = 0
    for paragraph in text.split("\n\n"):
        passage = Passage(paragraph, offset, offset + len(paragraph), "", Unit(0, len(text), ()))
        payload = {
            "document": document,
            "source": f"{document}.md",
            "kind": "contract",
            "role": "body",
            "chunk_id": f"{document}-1",
            "title": f"Cláusula {unit}",
            "prefix": "",
            "passage": paragraph,
            "text": text,
            "pages": [1],
            "start": start,
            "end": None if start is None else start + len(text),
            "unit": unit,
            "passage_start": offset,
            "first_point": point_id(0),
            "edited": start is None,
            "fingerprint": "f",
            "embedding_model": DEFAULT_MODEL,
        }
        yield Point(
            point_id(offset),
            TopicEncoder().encode([paragraph])[0] if dense else None,
            passage_keywords(passage, text),
            payload | fields,
        )
        offset += len(paragraph) + 2


@pytest.fixture(autouse=True)
def topic_model(monkeypatch):
    monkeypatch.setattr(query, "load_encoder", lambda settings: TopicEncoder())
    monkeypatch.setattr(query, "_failures", {})


@pytest.fixture
def settings(tmp_path):
    return Settings(vault=tmp_path, search={"glossary": False})


@pytest.fixture
def client():
    return QdrantClient(":memory:")


@pytest.fixture
def store(client):
    with ServerStore(Connection(client, "memory"), "lastro") as store:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Payload indexes have no effect")
            store.create(len(TOPICS) + 1)
        yield store


@pytest.fixture
def add(store):
    return lambda *arguments, **fields: store.upsert(unit_points(*arguments, **fields))
