"""Finds an article by the words of the books and decisions that cite it, as a web search does with links.

Nothing is stored for this. The citing units are found by the query itself, so what they lend comes and goes
with their documents, and a document that is out of the searcher's view lends nothing.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import prod, sqrt
from typing import NamedTuple

from lastro.citations.ids import UNKNOWN_LAW
from lastro.search.cited import provision_of
from lastro.search.filters import in_sight
from lastro.search.ranking import POOL, RankedUnit, Ranker, is_norm
from lastro.stores import Selection
from lastro.stores.contract import Payload

# Of the best units, this many may lend, if they score at least this share of the first.
LENDERS = 10
LEAST_SHARE = 0.5
LENT_WEIGHT = 0.7
# A citation this far from the passage that matched gets half as much as one within it.
HALVING_CHARS = 300
LEAST_LOAN = 0.15
# An article that is found only through a text stays below that text.
CEILING = 0.95

_MOST = 1_000  # passages of the cited articles
_FIELDS = ("document", "first_point", "text", "passage", "passage_start", "citations")


class _Loan(NamedTuple):
    amount: float
    lender_score: float
    document: str
    id: str


def with_loans(
    units: list[RankedUnit], ranker: Ranker, among: Selection, depth: int, is_shown: Callable[[str], bool]
) -> list[RankedUnit]:
    """The units, joined or overtaken by the articles and súmulas that the best of them cite."""
    if "provision" in among.any_of:
        return units
    # A filter that asks for statutes leaves out the books that tell which statute.
    wider = in_sight(among)
    best = units if wider == among else ranker.rank(wider, depth, POOL).units
    lenders = [unit for unit in best[:LENDERS] if unit.score >= LEAST_SHARE * best[0].score > 0]
    loans = _loans([unit for unit in lenders if _lends(ranker.place_of(unit), is_shown)], ranker)
    if not loans:
        return units
    by_point = {unit.point: unit for unit in units}
    for cited in ranker.members(among.having("provision", sorted(loans)), ranker.fusion(among, depth), _MOST):
        unit = by_point.get(cited.point, cited)
        raised = _raised(unit, [loan for id in ranker.place_of(unit)["provision"] for loan in loans[id]])
        by_point |= {unit.point: raised} if raised.score > unit.score else {}
    return ranker.in_order(by_point.values())


def _lends(place: Payload, is_shown: Callable[[str], bool]) -> bool:
    """A statute's references to other articles do not describe them."""
    cites = any(map(provision_of, place.get("cites", ())))
    return cites and not is_norm(place) and is_shown(place["document"])


def _loans(lenders: Sequence[RankedUnit], ranker: Ranker) -> defaultdict[str, list[_Loan]]:
    loans = defaultdict(list)
    payloads = ranker.store.payloads([unit.point for unit in lenders], _FIELDS) if lenders else {}
    for unit in lenders:
        if payload := payloads.get(unit.point):
            nearness = dict(sorted(_cited(payload), key=lambda cited: cited[1]))
            # A passage that lists many articles says little of each.
            share = LENT_WEIGHT * unit.score / sqrt(max(1, sum(nearness.values())))
            for id, near in nearness.items():
                if share * near >= LEAST_LOAN:
                    loans[id].append(
                        _Loan(share * near, unit.score, payload["document"], payload["first_point"])
                    )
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
