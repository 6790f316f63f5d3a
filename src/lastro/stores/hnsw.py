"""When a dense search may use a server's approximate index, the HNSW graph, and how widely it searches it."""

from collections import Counter
from collections.abc import Callable

from lastro.stores.contract import EXACT_UP_TO, Match

# HNSW's `m` and `ef_construct`. The passages of a unit share a vector, and so spend links on one another:
# Qdrant's usual 16 leave too few for other units.
LINKS = 32
BUILD_WIDTH = 128
# The graph is searched as if for at least so many matches, and keeps `WIDTH_A_MATCH` candidates for each.
LEAST_MATCHES = 200
WIDTH_A_MATCH = 2


def nearest_dense(search: Callable[[int | None], list[Match]], points: int, limit: int) -> list[Match]:
    """The `limit` best of a collection of so many points. `search` takes HNSW's `ef`, or None to scan."""
    wanted = max(limit, LEAST_MATCHES)
    if points > EXACT_UP_TO * wanted / LEAST_MATCHES:
        matches = search(WIDTH_A_MATCH * wanted)
        # Callers take a short list for all that there is, which only a scan can tell.
        if len(matches) == limit and not _has_many_copies(matches):
            return matches
    return search(None)


def _has_many_copies(matches: list[Match]) -> bool:
    """Copies of a vector link only to one another, so a search that meets many may have found no way out."""
    return any(count >= LINKS for count in Counter(match.score for match in matches).values())
