"""Embeds a query through an endpoint: masked, under the day's budget, and logged."""

import os
from collections.abc import Callable
from functools import lru_cache
from threading import Lock

from lastro.llm import Spending
from lastro.llm.embeddings import Endpoint, RefusedTextError
from lastro.llm.paid_vectors import PaidVectors
from lastro.messages import Message
from lastro.privacy.gate import Gate, Outgoing
from lastro.settings import Settings
from lastro.user_cache import cache_folder

# A search may be repeated with other filters, and a page of hits asked for again.
QUERIES_KEPT = 256
ENDPOINTS_KEPT = 8
# In characters. Of a longer query the end is sent, where the question is.
LONGEST_QUERY = 8000

# With their connections: what each was opened for, and how to ask it.
_open: list[tuple[object, Callable[[Outgoing], list[float]]]] = []
_opening = Lock()


def query_vector(text: str, settings: Settings) -> list[float]:
    """Raises `ModelUnavailableError`."""
    if not any(map(str.isalnum, masked := Gate().redact(text))):
        raise RefusedTextError(Message("models.nothing_to_send"))
    return list(_asker(settings)(Outgoing(masked[-LONGEST_QUERY:])))


def _asker(settings: Settings) -> Callable[[Outgoing], list[float]]:
    spending, paid = Spending.of_requests(), PaidVectors(settings)
    # A program that only searches may have no vault, or one that it cannot write.
    if not os.access(settings.vault / "records", os.W_OK):
        settings = settings.model_copy(update={"vault": cache_folder() / "queries"})
    wanted = settings.vault, settings.embedding, settings.llm, spending.run_id
    with _opening:
        if not (ask := next((ask for opened_for, ask in _open if opened_for == wanted), None)):
            endpoint = Endpoint(settings, spending)
            endpoint.width = endpoint.width or paid.width()
            ask = lru_cache(QUERIES_KEPT)(endpoint.embed_query)
            _open[:] = [(wanted, ask), *_open[: ENDPOINTS_KEPT - 1]]
        return ask
