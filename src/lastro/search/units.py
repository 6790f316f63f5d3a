"""Looks a unit or an article up by its id, with the units around it."""

import uuid
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple, get_args

from lastro.errors import UsageError
from lastro.messages import Message
from lastro.model import Excerpt, Hit, Role
from lastro.search.cited import provision_of
from lastro.search.current import Current
from lastro.search.distinct import hit_of
from lastro.search.filters import selection_for
from lastro.search.warnings import judge_by_day
from lastro.settings import Settings
from lastro.stores import Selection, VectorStore
from lastro.stores.contract import Payload

# An id that has more passages than this in a document is that of a whole law.
MOST_PASSAGES = 2_000
MOST_DOCUMENTS = 100


class AsOf(NamedTuple):
    day: date
    # For the reference data that tells what was in force then.
    settings: Settings


def excerpt(
    store: VectorStore,
    id: str,
    *,
    neighbours: int = 0,
    among: Selection | None = None,
    as_of: AsOf | None = None,
) -> Excerpt | None:
    """What has this id, or None. `among` chooses between the documents that hold an article.

    The id is a hit's, or a citation's, such as `lei-8078:art-49`. That of a paragraph or an inciso
    gives its whole article. With `as_of`, each unit comes as a search of that day serves it.
    """
    if isinstance(neighbours, bool) or not isinstance(neighbours, int) or neighbours < 0:
        raise UsageError(Message("folders.bad_neighbours", value=repr(neighbours)))
    current = Current(store, among or selection_for({}), as_of.day if as_of else None)

    def hits(units: Sequence[str]) -> list[Hit]:
        units = list(current.units_served(units)) if as_of else units
        payloads: Mapping[str, Payload] = store.payloads(units) if units else {}
        found = [hit_of(payloads[unit], 1.0, {}) for unit in units if unit in payloads]
        if as_of:
            judge_by_day(found, as_of.day, as_of.settings)
        current.explain(found)
        return found

    points, others = _points_with(store, str(id).strip(), current)
    places = store.payloads(points, ["document", "first_point"])
    if not places:
        return None
    wanted = {place["first_point"] for place in places.values()}
    is_placed = neighbours or len(wanted) > 1
    order = _units_in_order(store, places[min(places)]["document"]) if is_placed else []
    # An earlier wording has no place in the document, which an ingest may also have just replaced.
    own = [number for number, unit in enumerate(order) if unit in wanted]
    if not (units := hits([order[number] for number in own] or sorted(wanted))):
        return None
    before = hits(order[max(own[0] - neighbours, 0) : own[0]]) if own else []
    after = hits(order[own[-1] + 1 : own[-1] + 1 + neighbours]) if own else []
    return Excerpt(units, before, after, others)


def _points_with(store: VectorStore, id: str, current: Current) -> tuple[list[str], list[str]]:
    """The points that have the id in one document, and the other documents that have it."""
    try:
        return [str(uuid.UUID(id))], []
    except ValueError:
        provision = provision_of(id)
    if not provision:
        return [], []
    among = current.among.having("provision", [provision])
    if not (documents := sorted(map(str, store.count_by("document", among, MOST_DOCUMENTS)))):
        return [], []
    if len(documents) > 1:
        latest = set(current.units_served(store.first_ids(among, MOST_PASSAGES)).values())
        documents.sort(key=lambda slug: slug not in latest)
    return store.first_ids(among.having("document", documents[:1]), MOST_PASSAGES), documents[1:]


def _units_in_order(store: VectorStore, slug: str) -> list[str]:
    """The ids of a document's units, in the order in which they are read."""
    places = store.points_of(slug, ["chunk_id", "unit", "start", "first_point", "role"]).values()
    units = {place["first_point"]: place for place in places if place["role"] in get_args(Role)}
    if all(place.get("start") is not None for place in units.values()):
        return sorted(units, key=lambda unit: units[unit]["start"])
    # An edited chunk has no offsets. Its number is slower to read.
    samples = {place["chunk_id"]: unit for unit, place in units.items()}
    chunks = store.payloads(list(samples.values()), ["chunk_id", "chunk_numero"]).values()
    numbers = {chunk["chunk_id"]: _number(chunk) for chunk in chunks}

    def order(unit: str) -> tuple[float, str, int]:
        chunk = units[unit]["chunk_id"]
        return numbers.get(chunk, 0), chunk, units[unit]["unit"]

    return sorted(units, key=order)


def _number(chunk: Payload) -> float:
    """A chunk with no number, such as a digest, comes last."""
    number = chunk.get("chunk_numero")
    return number if isinstance(number, int) else float("inf")
