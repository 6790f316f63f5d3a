"""All that a vault and its stores hold, but for timestamps, version counters, costs and hashes of those."""

import json
import random
import re

from lastro.embedding import model_dimensions
from lastro.settings import load_settings
from lastro.stores.contract import FILTER_FIELDS, STORED_AS, Selection
from lastro.stores.graph import open_graph
from tests.search.typed import query_keywords

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:\+00:00|Z)")
_VERSION = re.compile(r"\bver=\d+")
_COUNTERS_AND_THEIR_HASHES = {"ver", "version", "fingerprint", "file_hash", "markers", "sheet"}
# A repair request makes a reply dearer, and either of two like chunks may pay for it.
_VARYING = {*_COUNTERS_AND_THEIR_HASHES, "cost", "input_tokens", "output_tokens", "label"}
# A passage's vector moves a little with the others in its batch.
SCORE_TOLERANCE = 0.02


def state_of(user):
    settings = load_settings(user.vault)
    state = _files(user)
    with user.store() as store:
        state |= _qdrant(store, model_dimensions(settings.embedding))
    with open_graph(settings) as graph:
        for part in graph.read(list(graph.marks())).values():
            state |= {str(key): _plain(properties) for key, properties in (part.nodes | part.edges).items()}
        state["nodes"] = graph.query("MATCH (n) RETURN count(n) AS nodes")
    return state


def differences(expected, found):
    def agree(one, other):
        if isinstance(one, float) and isinstance(other, float):
            return abs(one - other) <= SCORE_TOLERANCE
        return one == other

    pairs = {key: (expected.get(key), found.get(key)) for key in sorted(expected | found)}
    return {key: pair for key, pair in pairs.items() if not agree(*pair)}


def _files(user):
    state = {
        name: _plain(json.loads(data) if name.endswith(".json") else data.decode())
        for name, data in user.files().items()
        if not name.startswith("records/failures/")  # like the logs, it tells of the faults
    }
    # An erasure has a random id, and counts log lines and failure records too.
    erasures = [state.pop(name) for name in sorted(state) if name.startswith("records/erasures/")]
    state["erasures"] = sorted((each["counts"].get("documents", 0), each["marks"]) for each in erasures)
    # A score sheet is named for its content, version counters included.
    sheets = [state.pop(name) for name in sorted(state) if name.startswith("records/claims/")]
    state |= {f"sheet {json.dumps(sheet)}": "is there" for sheet in sheets}
    return state


def _qdrant(store, dimensions):
    """The payloads, what each filter finds, and the vectors as the scores that they give."""
    points = {key: each for slug in store.count_by_document() for key, each in store.points_of(slug).items()}
    state = {f"point {key}": _plain(payload) for key, payload in points.items()}
    state |= {
        f"filter {name}": store.count_by(STORED_AS.get(name, name), Selection(), 10_000)
        for name in FILTER_FIELDS
    }
    chance = random.Random(0)
    queries = [[chance.gauss(0, 1) for _ in range(dimensions)] for _ in range(8)]
    queries.append(query_keywords(" ".join(sorted(payload["passage"] for payload in points.values()))))
    for number, query in enumerate(queries if points else ()):
        matches = store.nearest(query, Selection(), 10_000)
        state |= {f"score {number} of {match.id}": match.score for match in matches}
    return state


def _plain(value):
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items() if key not in _VARYING}
    if isinstance(value, list):
        return [_plain(each) for each in value]
    return _VERSION.sub("ver", _TIME.sub("time", value)) if isinstance(value, str) else value
