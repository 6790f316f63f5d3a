"""Serves one copy of each law and one edition of each book: the latest in view, or that of a given day."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from typing import NamedTuple

from lastro.editions.choice import Copy, is_later, served, supersedes
from lastro.editions.dates import is_after, shown
from lastro.messages import Message
from lastro.model import Hit
from lastro.search.ranking import RankedUnit
from lastro.search.warnings import warn, warn_of_voices
from lastro.stores import Selection, VectorStore
from lastro.stores.contract import COPY, COPY_OF, EARLIER_WORDING, HOLDING_OF, SINCE, SINCE_YEAR, Payload

# The filters that only pick documents or places in them. A hit is told that it is superseded by a copy that
# these leave out. Any other may part one client from another, and what it leaves out does not exist.
PICKING = frozenset(
    {"document", "source", "chunk_id", "pages", "role", "tipo", "livro_titulo", "autor", "editora", "ano"}
    | {"provision", "cites", "revoked_law", "risco"}
)
_FIELDS = ("document", "first_point", "start", "end", COPY, COPY_OF, SINCE)
_MOST_POINTS = 20_000
_LAST_YEAR = 2100


class _Place(NamedTuple):
    """A unit of a copy, at its first passage."""

    copy: Copy
    point: str
    start: int
    since: str | None


class Current:
    """Decides for one query, by looking up the other copies of the few articles that it has ranked.

    Args:
        among: The query's filters. Search with the attribute of that name instead.
        as_of: The day whose law is wanted. By default, the latest.
        is_shown: Whether the searcher may know of a document.
    """

    def __init__(
        self,
        store: VectorStore,
        among: Selection,
        as_of: date | None = None,
        is_shown: Callable[[str], bool] = lambda _: True,
    ) -> None:
        self._store, self._is_shown = store, cache(is_shown)
        self._day = as_of.isoformat() if as_of else None
        if as_of and among.any_of.get("role") == ["body"]:
            among = among.having("role", ["body", EARLIER_WORDING])
        self.among = self._in_view = among
        if as_of and as_of.year < _LAST_YEAR:
            later = list(range(max(as_of.year, 1799) + 1, _LAST_YEAR + 1))
            self.among = replace(among, none_of={**among.none_of, SINCE_YEAR: later})
        unpicked = {name: values for name, values in among.any_of.items() if name not in PICKING}
        self._allowed = replace(among, any_of=unpicked, within=())
        self._payloads: dict[str, Payload] = {}
        self._places: dict[str, _Place] = {}
        self._chosen = cache(self._choose)
        # By work or article, its places in view; and those that the searcher could have asked for.
        self._near: dict[str, list[_Place]] = {}
        is_narrowed = among.within or (among.any_of.keys() & PICKING) - {"role"}
        self._far = {} if is_narrowed else self._near

    def served(self, units: Sequence[RankedUnit]) -> list[RankedUnit]:
        """The units in order, less what is superseded. An article's rank goes to the copy that is served."""
        self._read(unit.point for unit in units)
        places = {unit.point: self._place(unit.point) for unit in units}
        self._look_up([place.copy for place in places.values() if place])
        ranked: dict[Copy, RankedUnit] = {}
        for unit in reversed(units):
            ranked |= {place.copy: unit} if (place := places[unit.point]) else {}
        kept: dict[str, RankedUnit] = {}
        given: set[Copy] = set()
        for unit in units:
            # The caller leaves out what may not be shown, whose words must not lend their rank either.
            if not (place := places[unit.point]) or not self._is_shown(place.copy.document):
                if self._existed(self._payloads.get(unit.point, {}).get(SINCE)):
                    kept[unit.point] = unit
                continue
            chosen = self._chosen(place.copy) if self._existed(place.since) else []
            if place.copy in chosen:
                kept.setdefault(unit.point, unit)
            for copy in chosen if place.copy not in chosen else ():
                if copy not in given:
                    instead = ranked.get(copy) or self._unranked(copy, place.copy, unit)
                    kept.setdefault(instead.point, instead._replace(score=unit.score))
                    given.add(copy)
            given |= {place.copy}
        return list(kept.values())

    def units_served(self, points: Sequence[str]) -> dict[str, str]:
        """The ids of the units that would be served for these points, each with its document."""
        served = [unit.point for unit in self.served([RankedUnit(point, 0, None, {}) for point in points])]
        payloads = (self._payloads[point] for point in served if point in self._payloads)
        return {payload["first_point"]: payload["document"] for payload in payloads}

    def explain(self, hits: Sequence[Hit]) -> None:
        """Warns of each hit that is superseded, in doubt, later than the day, or not the court's words."""
        warn_of_voices(hits)
        copies = [Copy.of(hit.document, hit.metadata[COPY]) if COPY in hit.metadata else None for hit in hits]
        self._look_up([copy for copy in copies if copy])
        for hit, copy in zip(hits, copies, strict=True):
            for internal in (COPY, COPY_OF, HOLDING_OF, SINCE_YEAR):
                hit.metadata.pop(internal, None)
            warn(
                hit, *self._on_existence(hit.metadata.get(SINCE)), *(self._on_copy(hit, copy) if copy else ())
            )

    def _read(self, points: Iterable[str]) -> None:
        if unknown := [point for point in points if point not in self._payloads]:
            self._payloads |= self._store.payloads(unknown, _FIELDS)

    def _place(self, point: str) -> _Place | None:
        if point not in self._places and COPY in (payload := self._payloads.get(point, {})):
            copy, start = Copy.of(payload["document"], payload[COPY]), payload.get("start") or 0
            self._places[point] = _Place(copy, payload["first_point"], start, payload.get(SINCE))
        return self._places.get(point)

    def _look_up(self, copies: Sequence[Copy]) -> None:
        """The works come first: most have a single copy, whose articles need not be looked up."""
        works = {copy.work for copy in copies}
        self._fetch(self._far, self._allowed, works)
        contested = set()
        for copy in copies:
            others = (place for place in self._far[copy.work] if place.copy.document != copy.document)
            if self._day or any(others):
                contested |= {copy.work, _key(copy)}
        self._fetch(self._near, self._in_view, contested)
        self._fetch(self._far, self._allowed, contested)

    def _fetch(self, known: dict[str, list[_Place]], among: Selection, keys: set[str]) -> None:
        if not (keys := keys - known.keys()):
            return
        points = self._store.first_ids(among.having(COPY_OF, sorted(keys)), _MOST_POINTS)
        self._read(points)
        found: dict[str, list[_Place]] = defaultdict(list)
        for point in points:
            for key in self._payloads.get(point, {}).get(COPY_OF, ()):
                found[key] += filter(None, [self._place(point)])
        known |= {key: sorted(found[key], key=lambda place: place.start) for key in keys}

    def _rivals(self, known: Mapping[str, list[_Place]], key: str, own: Copy) -> list[Copy]:
        """The other copies that existed on the day, and that the searcher may know of."""
        places = (place for place in known.get(key, ()) if self._existed(place.since) and place.copy != own)
        copies = dict.fromkeys(place.copy for place in places)
        return [copy for copy in copies if copy.document == own.document or self._is_shown(copy.document)]

    def _existed(self, since: str | None) -> bool:
        return not (self._day and since and is_after(since, self._day))

    def _choose(self, own: Copy) -> list[Copy]:
        if own.is_book:
            return [] if any(supersedes(c, own) for c in self._rivals(self._near, own.work, own)) else [own]
        rivals = self._rivals(self._near, _key(own), own) if own.article else []
        if self._is_added_later(own):
            return []
        if own.until and all(copy.until for copy in rivals) and self._has_ended(own):
            return []  # the article has since left the text
        return served([own, *rivals], self._day) if rivals else [own]

    def _is_added_later(self, own: Copy) -> bool:
        """Another copy notes that the article was added after the day, and this one is no older than that."""
        first = (
            {place.copy: place.since for place in reversed(self._near.get(_key(own), ()))}
            if own.article
            else {}
        )
        return any(
            own.date and since and not is_after(since, own.date) and self._is_shown(copy.document)
            for copy, since in first.items()
            if not self._existed(since)
        )

    def _has_ended(self, copy: Copy) -> bool:
        return self._day is not None and is_after(copy.until, self._day) is False

    def _unranked(self, copy: Copy, instead_of: Copy, unit: RankedUnit) -> RankedUnit:
        point = next(place.point for place in self._near[_key(instead_of)] if place.copy == copy)
        return unit._replace(point=point, length=None, why={**unit.why, "matched": "another_copy"})

    def _on_existence(self, since: str | None) -> Iterator[Message]:
        if self._day and not since:
            yield Message("current.undated", day=shown(self._day))
        elif self._day and since and is_after(since, self._day) is None:
            yield Message("current.perhaps_not_yet", since=shown(since), day=shown(self._day))

    def _on_copy(self, hit: Hit, own: Copy) -> Iterator[Message]:
        rivals = self._rivals(self._far, _key(own), own) if own.article else []
        near = self._rivals(self._near, _key(own), own) if own.article else []
        if same := {copy.document for copy in near if copy.wording == own.wording} - {own.document}:
            hit.metadata["also_in"] = sorted(same.union(hit.metadata.get("also_in", ())))
        wholly = [copy for copy in self._rivals(self._far, own.work, own) if supersedes(copy, own)]
        later = [copy for copy in rivals if _is_newer(copy, own)]
        in_view = {*near, *self._rivals(self._near, own.work, own)}
        if newest := max(
            later or wholly, key=lambda copy: (copy in in_view, copy.edition, copy.date), default=None
        ):
            hit.metadata["superseded"] = True
            if newest in in_view and newest.document != own.document:
                hit.metadata["superseded_by"] = newest.document
            yield from self._on_superseded(own, newest, bool(later))
        elif own.until:
            hit.metadata["superseded"] = True
            yield Message("current.left_the_text", until=shown(own.until))
        if any(_is_in_doubt(own, copy) for copy in served([own, *near], self._day)):
            yield Message("current.copies_differ")
        if self._day:
            yield from _on_wording(own, self._day)

    def _on_superseded(self, own: Copy, newest: Copy, has_the_article: bool) -> Iterator[Message]:
        when = newest.date and shown(newest.date)
        if own.is_book:
            yield Message("current.earlier_edition", edition=newest.edition or "", date=when)
        elif not has_the_article:
            yield Message("current.later_copy_lacks_it" if own.article else "current.earlier_copy", date=when)
        elif newest.wording == own.wording:
            yield Message("current.earlier_copy", date=when).then(Message("current.same_wording"))
        elif not self._day:
            yield Message("current.earlier_copy", date=when).then(Message("current.other_wording"))
        else:
            coming = dict(newest.notes_after(self._day))
            yield Message("current.wording_then", day=shown(self._day), notes=list(coming))
            # The later copy tells of a change that had come by the day, and that this one is too old for.
            known = max(own.date, own.worded)
            missed = [
                text for text, since in newest.notes if text not in coming and is_after(since, known or "0")
            ]
            yield from [Message("current.lacks_amendments", notes=missed)] if missed else ()


def _key(copy: Copy) -> str:
    return f"{copy.work}:{copy.article}" if copy.article else copy.work


def _is_newer(one: Copy, other: Copy) -> bool:
    if one.document == other.document:
        return bool(other.until) and not one.until
    return not one.until and is_later(one, other)


def _is_in_doubt(one: Copy, other: Copy) -> bool:
    """Of two copies that are both served. An excerpt's shorter article is no other wording."""
    is_shorter = any(a.partial and a.parts < b.parts for a, b in ((one, other), (other, one)))
    is_ordered = any(is_later(a, b) and not b.lacks_notes for a, b in ((one, other), (other, one)))
    is_rival = one.document != other.document and one.wording != other.wording
    return is_rival and not (is_shorter or is_ordered)


def _on_wording(copy: Copy, day: str) -> Iterator[Message]:
    later = copy.notes_after(day)
    if surely := [text for text, is_sure in later if is_sure]:
        yield Message("current.worded_later", day=shown(day), notes=surely)
    if perhaps := [text for text, is_sure in later if not is_sure]:
        yield Message("current.perhaps_worded_later", day=shown(day), notes=perhaps)
