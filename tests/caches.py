"""Does once a process what most tests would repeat, each time with the same result.

Nothing here is a double: every value comes from the real code. The tests of that code run with no cache.
"""

import hashlib
import inspect
import ssl
import zlib
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest

TESTS = Path(__file__).parent
UNCACHED = ("embedding/", "citations/")
ABOUT_THE_GRAPH = (
    "stores/",
    "crashes/",
    "promises/",
    "graph",
    "purge",
    "rebuild",
    "ownership",
    "doctor",
    "eras",
)
NO_FOLDER = TESTS / "no-reference-rows"


@cache
def _cached_functions():
    from lastro import cli
    from lastro.citations import reference
    from lastro.embedding import encoder, network

    vector_of, load_reference = encoder.Encoder._vector, reference._load
    vectors, bundled_only = {}, cache(lambda: reference.Reference(NO_FOLDER))

    def vector(self, ids):
        key = self._network._session, self._pooling, tuple(ids)
        if key not in vectors:
            vectors[key] = vector_of(self, ids)
        return vectors[key].copy()

    def reference_of(own, states):
        return load_reference(own, states) if own.exists() or reference.pointer() else bundled_only()

    return [
        (encoder.Encoder, "_vector", vector),
        (network, "_open", cache(network._open)),
        (reference, "_load", reference_of),
        (cli, "build_parser", cache(cli.build_parser)),
        # Each LLM client would read all the system's certificates.
        (ssl, "create_default_context", cache(ssl.create_default_context)),
    ]


@cache
def _cached_graph():
    """Many tests load one document into an empty graph. The same file and arguments give the same outcome."""
    from lastro.stores.graph.embedded import EmbeddedGraph

    outcomes = {}

    def key_of(graph, *call):
        path = graph._file.path
        content = path.read_bytes() if path.is_file() else None
        return content and hashlib.sha256(content).digest(), hashlib.sha256(ascii(call).encode()).digest()

    def reading(read):
        def cached(graph, *arguments, **keywords):
            key = key_of(graph, read.__name__, arguments, keywords)
            if key in outcomes:
                return deepcopy(outcomes[key])
            rows = read(graph, *arguments, **keywords)
            if key == key_of(graph, read.__name__, arguments, keywords):  # else a writer came between
                outcomes[key] = deepcopy(rows)
            return rows

        return cached

    def replace(graph, subgraphs, write=EmbeddedGraph.replace):
        file = graph._file
        with file._locked():
            if (key := key_of(graph, subgraphs)) in outcomes:
                with file._drafting():
                    file._draft.write_bytes(zlib.decompress(outcomes[key]))
                    file._publish(file._draft)
                return
        write(graph, subgraphs)
        if subgraphs:
            outcomes[key] = zlib.compress(file.path.read_bytes(), 1)

    return [
        (EmbeddedGraph, "marks", reading(EmbeddedGraph.marks)),
        (EmbeddedGraph, "read", reading(EmbeddedGraph.read)),
        (EmbeddedGraph, "replace", replace),
    ]


def _caches_for(item):
    name = item.path.relative_to(TESTS).as_posix() if item.path.is_relative_to(TESTS) else None
    if name is None or name.startswith(UNCACHED):
        return []
    may_inject_a_fault = "monkeypatch" in inspect.signature(item.function).parameters
    needs_the_engine = may_inject_a_fault or any(word in name for word in ABOUT_THE_GRAPH)
    return _cached_functions() + ([] if needs_the_engine else _cached_graph())


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Not a fixture, as those of a wider scope would run before it."""
    with pytest.MonkeyPatch.context() as patch:
        for owner, name, cached in _caches_for(item):
            patch.setattr(owner, name, cached)
        return (yield)
