"""Finds an article by the words of the books and decisions that cite it, as a web search does with links.

Nothing is stored for this. The citing units are found by the query itself, so what they lend comes and goes
with their documents, and a document that is out of the searcher's view lends nothing.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from math import prod, sqrt
from typing import NamedTuple

from lastro.chunking.labels import article_of
from lastro.citations.ids import UNKNOWN_LAW
from lastro.model import PATH_SEPARATOR
from lastro.search.cited import provision_of
from lastro.search.filters import in_sight
from lastro.search.ranking import POOL, RankedUnit, Ranker, is_norm
from lastro.stores import Selection
from lastro.stores.contract import Payload

# Of the best units, this many may lend, if they score at least this share of the first.
LENDERS = 10
LEAST_SHARE = 0.5
LENT_WEIGHT = 0.7
# A law that refers to an article describes it less well than a book does.
LENT_BY_A_NORM = 0.5
# The later paragraphs of a long article mean little without its caput.
LENT_TO_THE_CAPUT = 0.8
# A citation this far from the passage that matched gets half as much as one within it.
HALVING_CHARS = 300
LEAST_LOAN = 0.12
# An article that is found only through a text stays below that text.
CEILING = 0.95

_MOST = 1_000  # passages of the cited articles
_FIELDS = ("document", "title", "first_point", "text", "passage", "passage_start", "citations")


class _Loan(NamedTuple):
    amount: float
    lender_score: float
    document: str
    id: str


def with_loans(
    units: list[RankedUnit], ranker: Ranker, among: Selection, depth: int, is_shown: Callable[[str], bool]
) -> list[RankedUnit]:
    """The units, joined or overtaken by the articles and súmulas that the best of them cite or continue."""
    if "provision" in among.any_of:
        return units
    # A filter that asks for statutes leaves out the books that tell which statute.
    wider = in_sight(among)
    best = units if wider == among else ranker.rank(wider, depth, POOL).units
    lenders = [unit for unit in best[:LENDERS] if unit.score >= LEAST_SHARE * best[0].score > 0]
    lenders = [unit for unit in lenders if _may_lend(ranker.place_of(unit), is_shown)]
    payloads = ranker.store.payloads([unit.point for unit in lenders], _FIELDS) if lenders else {}
    read = [
        (unit, ranker.place_of(unit) | payloads[unit.point]) for unit in lenders if unit.point in payloads
    ]
    loans = _loans(read)
    later_parts = [(unit, payload) for unit, payload in read if _is_a_later_part(payload)]
    if not (ids := {*loans, *(payload["provision"][0] for _, payload in later_parts)}):
        return units
    members = ranker.members(among.having("provision", sorted(ids)), ranker.fusion(among, depth), _MOST)
    to_caputs = _loans_to_caputs(later_parts, members, ranker)
    by_point = {unit.point: unit for unit in units}
    for member in members:
        unit = by_point.get(member.point, member)
        own = [loan for id in ranker.place_of(unit)["provision"] for loan in loans[id]]
        if (own := own + to_caputs[unit.point]) and (raised := _raised(unit, own)).score > unit.score:
            by_point[unit.point] = raised
    return ranker.in_order(by_point.values())


def _may_lend(place: Payload, is_shown: Callable[[str], bool]) -> bool:
    ids = (*place.get("cites", ()), *place.get("provision", ()))
    return any(map(provision_of, ids)) and is_shown(place["document"])


def _is_a_later_part(payload: Payload) -> bool:
    """Of an article that was cut into units, such as `Art. 9º > §§ 5º a 7º`."""
    *above, name = payload["title"].split(PATH_SEPARATOR)
    is_a_part = payload.get("provision") and above and article_of(above[-1])
    return bool(is_a_part) and not name.startswith("caput")


def _loans_to_caputs(
    parts: Sequence[tuple[RankedUnit, Payload]], members: Sequence[RankedUnit], ranker: Ranker
) -> defaultdict[str, list[_Loan]]:
    """By the point of the nearest unit before each part that opens its article."""
    loans = defaultdict(list)
    titles = ranker.store.payloads([unit.point for unit in members], ["title"]) if parts else {}
    for unit, part in parts:
        openings = [
            (place["start"], member.point)
            for member in members
            if (place := ranker.place_of(member) | titles.get(member.point, {"title": ""}))
            and (place["document"], place["provision"]) == (part["document"], part["provision"])
            and place.get("start") is not None
            and place["start"] < (part.get("start") or 0)
            and not _is_a_later_part(place)
        ]
        if openings:
            loans[max(openings)[1]].append(_loan(LENT_TO_THE_CAPUT * unit.score, unit, part))
    return loans


def _loan(amount: float, lender: RankedUnit, payload: Payload) -> _Loan:
    return _Loan(amount, lender.score, payload["document"], payload["first_point"])


def _loans(lenders: Iterable[tuple[RankedUnit, Payload]]) -> defaultdict[str, list[_Loan]]:
    """By the id of what is cited."""
    loans = defaultdict(list)
    for unit, payload in lenders:
        nearness = dict(sorted(_cited(payload), key=lambda cited: cited[1]))
        weight = LENT_BY_A_NORM if is_norm(payload) else LENT_WEIGHT
        # A passage that lists many articles says little of each.
        share = weight * unit.score / sqrt(max(1, sum(nearness.values())))
        for id, near in nearness.items():
            if share * near >= LEAST_LOAN and id not in payload.get("provision", ()):
                loans[id].append(_loan(share * near, unit, payload))
    return loans


def _cited(payload: Payload) -> Iterator[tuple[str, float]]:
    """Each provision that the unit cites, and how near to its passage, from 0 to 1."""
    start = payload["passage_start"]
    end = start + len(payload["passage"])
    for citation in payload.get("citations", ()):
        id = provision_of(citation["id"])
        if id and not id.startswith(UNKNOWN_LAW) and citation["verdict"] != "invalid":
            # The citation's text has lost the unit's line breaks and emphasis.
            words = r"[\W_]{1,9}".join(re.findall(r"[^\W_]+", citation["text"]))
            places = (match.span() for match in re.finditer(words, payload["text"]))
            gap = min((max(0, first - end, start - last) for first, last in places), default=None)
            yield id, HALVING_CHARS / (HALVING_CHARS + (len(payload["text"]) / 2 if gap is None else gap))


def _raised(unit: RankedUnit, loans: Sequence[_Loan]) -> RankedUnit:
    """Each document lends once, and each closes a part of what is left between the score and 1."""
    best = {loan.document: loan for loan in sorted(loans)}.values()
    score = 1 - (1 - unit.score) * prod(1 - loan.amount for loan in best)
    score = round(min(score, CEILING * max(loan.lender_score for loan in loans)), 6)
    lent_by = [{"document": loan.document, "id": loan.id} for loan in sorted(best, reverse=True)]
    return unit._replace(score=score, why={**unit.why, "lent_by": lent_by})
