"""Does once a process what most tests would repeat, each time with the same result.

Nothing here is a double: every value comes from the real code. The tests of that code run with no cache.
"""

import ssl
from functools import cache
from pathlib import Path

import pytest

UNCACHED = [Path(__file__).parent / folder for folder in ("embedding", "citations")]
NO_FOLDER = Path(__file__).parent / "no-reference-rows"


@cache
def _cached_functions():
    from lastro.citations import reference
    from lastro.embedding import encoder, network

    vector_of, load_reference = encoder.Encoder._vector, reference._load
    vectors, bundled_only = {}, cache(lambda: reference.Reference(NO_FOLDER))

    def vector(self, text):
        key = self._network._session, self._pooling, tuple(self._tokenizer.ids(text))
        if key not in vectors:
            vectors[key] = vector_of(self, text)
        return vectors[key].copy()

    def reference_of(own, states):
        return load_reference(own, states) if own.exists() else bundled_only()

    return [
        (encoder.Encoder, "_vector", vector),
        (network, "_open", cache(network._open)),
        (reference, "_load", reference_of),
        # Each LLM client would read all the system's certificates.
        (ssl, "create_default_context", cache(ssl.create_default_context)),
    ]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Not a fixture, as those of a wider scope would run before it."""
    with pytest.MonkeyPatch.context() as patch:
        if not any(map(item.path.is_relative_to, UNCACHED)):
            for owner, name, cached in _cached_functions():
                patch.setattr(owner, name, cached)
        return (yield)
