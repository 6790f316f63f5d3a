"""Tells which of a query's citations the library lacks the text of."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from lastro.citations import Citation, broader_ids, load_reference
from lastro.editions.dates import shown
from lastro.messages import Message
from lastro.model import Absent
from lastro.search.cited import Cited, holding_keys, provision_of
from lastro.settings import Settings
from lastro.stores import Selection, VectorStore
from lastro.stores.contract import HOLDING_OF, SINCE, SINCE_YEAR

# Of a pasted petition, the first ones.
MOST_CITATIONS = 20
_DATES_READ = 50
_WITH_A_TEXT = ("legislacao", "sumulas", "temas", "orientacoes", "processos")


class Lack(NamedTuple):
    absent: Absent
    # Some document cites it.
    is_mentioned: bool
    is_a_whole_law: bool


def lacking(store: VectorStore, cited: Cited, among: Selection, settings: Settings) -> list[Lack]:
    def has(field: str, values: Sequence[str]) -> bool:
        return bool(values and store.first_ids(among.having(field, values), 1))

    lacks: dict[str, Lack] = {}
    for readings in islice(_readings(cited.citations), MOST_CITATIONS):
        first = readings[0]
        ids = [provision_of(one.id) or broader_ids(one.id)[-1] for one in readings]
        held = (
            (HOLDING_OF, holding_keys(cited.query, first))
            if first.kind == "processos"
            else ("provision", ids)
        )
        if has(*held):
            if first.grade not in ("invalid", "suspect") or provision_of(first.id) in (None, first.id):
                continue
            # The article is there, and has no such paragraph.
            absent = Absent(first.id, first.text, warning=first.reason)
        elif since := held[1] and _later_date(store, among.having(*held)):
            absent = Absent(ids[0], first.text, warning=Message("current.not_yet", since=shown(since)))
        elif len(ids) == 1:
            absent = _absent(ids[0], first, settings, is_of_a_day=SINCE_YEAR in among.none_of)
        else:
            absent = Absent(ids[0], first.text)
        is_a_law = first.kind == "legislacao" and not provision_of(first.id)
        lacks.setdefault(absent.id, Lack(absent, has("cites", ids), is_a_law))
    return list(lacks.values())


def _later_date(store: VectorStore, among: Selection) -> str | None:
    """Since when these exist, if they are left out only for being later than the search's day."""
    if SINCE_YEAR not in among.none_of:
        return None
    at_any_time = replace(among, none_of={name: v for name, v in among.none_of.items() if name != SINCE_YEAR})
    payloads = store.payloads(store.first_ids(at_any_time, _DATES_READ), [SINCE]).values()
    return min((payload[SINCE] for payload in payloads if SINCE in payload), default=None)


def asks_for_what_is_absent(cited: Cited, lacks: Sequence[Lack]) -> bool:
    """Beside a subject, the name of a whole law is only a hint, and another law may treat that subject."""
    return cited.is_bare and not all(one.is_a_whole_law for one in lacks)


def _readings(citations: Sequence[Citation]) -> Iterator[list[Citation]]:
    """Each citation; or, of a súmula with no court, all that it may be."""
    texts = (one for one in citations if one.kind in _WITH_A_TEXT)
    for _, alike in groupby(texts, lambda one: (one.start, one.end, one.id.rpartition("-")[2])):
        yield list(alike)


def _absent(id: str, citation: Citation, settings: Settings, is_of_a_day: bool) -> Absent:
    wordings = load_reference(settings).official.wordings(id)
    text, origin = (wordings[0].text, wordings[0].origin) if wordings else (None, None)
    warning = citation.reason if citation.grade not in ("valid", "unverified") else None
    if text and is_of_a_day:
        warning = Message("current.wording_of_today").then(warning)
    return Absent(id, citation.text, text, origin, warning)
