"""Turns a query into vectors, and gets by on keywords while the embedding model is unavailable."""

import logging
import threading
import time
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lastro.embedding import load_encoder
from lastro.errors import ModelUnavailableError, UsageError
from lastro.messages import Message, message_of
from lastro.model import KeywordVector
from lastro.search.weighing import weigh
from lastro.settings import Settings

logger = logging.getLogger(__name__)

# A failed download may take many seconds, which no query after the first should pay.
RETRY_SECONDS = 600

_failures: dict[str, tuple[float, str]] = {}  # model -> when to try again, and why it failed
_loading = threading.Lock()


class QueryVectors(NamedTuple):
    """A query as Qdrant takes it. `dense` is None while the embedding model is unavailable."""

    dense: list[float] | None
    keywords: KeywordVector


def encode_query(text: str, settings: Settings) -> QueryVectors:
    """Both vectors of a query, by the encoders that indexed the passages."""
    query = weigh(clean_query(text), settings)
    return QueryVectors(dense_vector_if_possible(query.to_embed, settings), query.keywords)


def clean_query(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise UsageError(Message("search.empty_query"))
    return as_indexed(text).strip()


def as_indexed(text: str) -> str:
    """The text with composed accents, and without the stray bytes that a terminal may pass on."""
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def dense_vector_if_possible(text: str, settings: Settings) -> list[float] | None:
    try:
        return dense_vector(text, settings)
    except ModelUnavailableError as error:
        warn_of_keywords_only(settings.vault, message_of(error))
        return None


def dense_vector(text: str, settings: Settings) -> list[float]:
    """The query's embedding. Raises `ModelUnavailableError`, at once if loading failed a short while ago."""
    if settings.embedding.endpoint:
        from lastro.search.endpoint_query import query_vector

        vector = query_vector(text, settings)
        warn_of_keywords_only.cache_clear()  # so that its next outage is told of too
        return vector
    model = settings.embedding.model
    with _loading:
        retry_at, cause = _failures.get(model, (0.0, ""))
        if cause and time.monotonic() < retry_at:
            raise ModelUnavailableError(cause)
        try:
            encoder = load_encoder(settings.embedding)
        except ModelUnavailableError as error:
            _failures[model] = (time.monotonic() + RETRY_SECONDS, message_of(error))
            raise
    return [float(value) for value in encoder.encode_query(text)]


@cache
def warn_of_keywords_only(vault: Path, cause: str) -> None:
    """Warn once for each vault and cause."""
    logger.warning("Searching by keywords only. %s", cause)
