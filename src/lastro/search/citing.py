"""Finds what cites an article, a súmula or a case, and where its own text is.

It asks the vector store, which answers during a run and has each unit's citations, and not the graph.
"""

from collections.abc import Collection

from lastro.decisions.case_keys import NO_CLASS, RANKS, case_key, class_and_number
from lastro.model import Hit
from lastro.search.cited import provision_of
from lastro.search.filters import selection_for
from lastro.search.units import excerpt
from lastro.stores import VectorStore
from lastro.stores.contract import HOLDING_OF

_ALL = 10**6


def citing_documents(store: VectorStore, id: str) -> list[str]:
    """Those that cite it or a part of it. The one in which the most passages do so comes first."""
    counts = store.count_by("document", selection_for({}).having("cites", [id]), _ALL)
    return [str(slug) for slug in sorted(counts, key=lambda slug: (-counts[slug], slug))]


def cited_among(store: VectorStore, ids: Collection[str]) -> set[str]:
    """Those of the ids that some document cites."""
    if not ids:
        return set()
    cited = store.count_by("cites", selection_for({}).having("cites", sorted(ids)), _ALL)
    return {id for id in ids if id in cited}


def own_text(store: VectorStore, id: str) -> Hit | None:
    """The provision's first unit, or the case's headnote. None if the library lacks it."""
    if not provision_of(id):
        case_class, number = class_and_number(id)
        keys = ([case_key(each, number) + rank for each in (case_class, NO_CLASS)] for rank in RANKS)
        points = (store.first_ids(selection_for({}).having(HOLDING_OF, each), 1) for each in keys)
        id = next((found[0] for found in points if found), "")
    return found.units[0] if id and (found := excerpt(store, id)) and found.units else None
