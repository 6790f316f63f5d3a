"""Makes the embedded stores of this process fail, stall and talk nonsense."""

import threading
import time
import uuid

FATES = {"works": 40, "stalls": 3, "refuses": 1, "nonsense": 6}
# A write that goes wrong stops the run, and one that seldom gets far would test little.
FATES_OF_A_WRITE = {"works": 24, "stalls": 3, "refuses": 1, "half is done": 1, "answer is lost": 1}


def trouble_the_stores(chance):
    from lastro.errors import StoreError
    from lastro.stores.embedded import EmbeddedStore
    from lastro.stores.graph import GraphUnavailableError
    from lastro.stores.graph.embedded import EmbeddedGraph

    inside = threading.local()

    def troubled(method, error, fates):
        def call(store, *arguments, **keywords):
            if getattr(inside, "a_store", False):  # one method that uses another is still one request
                return method(store, *arguments, **keywords)
            (fate,) = chance.choices(list(fates), list(fates.values()))
            time.sleep(0.2 * (fate == "stalls"))
            if fate == "half is done" and arguments and not isinstance(arguments[0], str | int):
                arguments = (list(arguments[0])[::2],)
            inside.a_store = True
            try:
                answer = None if fate == "refuses" else method(store, *arguments, **keywords)
            finally:
                inside.a_store = False
            if fate in ("refuses", "half is done", "answer is lost"):
                raise error("The store is down.")
            return _nonsense(answer, chance) if fate == "nonsense" else answer

        return call

    for store, error, fates, names in (
        (EmbeddedStore, StoreError, FATES, "points_of count_by_document"),
        (EmbeddedStore, StoreError, FATES_OF_A_WRITE, "create upsert delete delete_document flush optimize"),
        (EmbeddedGraph, GraphUnavailableError, FATES, "marks"),
        (EmbeddedGraph, GraphUnavailableError, FATES_OF_A_WRITE, "replace delete"),
    ):
        for name in names.split():
            setattr(store, name, troubled(getattr(store, name), error, fates))


def _nonsense(answer, chance):
    """Nothing, or an answer with some entries lost, some garbled and one made up."""
    if not answer or chance.random() < 0.3:
        return {}
    kept = {key: value for key, value in answer.items() if chance.random() < 0.7}
    kept[str(uuid.UUID(int=chance.getrandbits(128)))] = next(iter(answer.values()))
    return {key: _garbled(value) if chance.random() < 0.5 else value for key, value in kept.items()}


def _garbled(value):
    if isinstance(value, dict):
        return {key: _garbled(each) for key, each in value.items()}
    return value + 1 if isinstance(value, int) else str(value)[::-1]
