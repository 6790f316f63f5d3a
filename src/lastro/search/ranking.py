"""Ranks units by the scores of their passages."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lastro.model import KeywordVector
from lastro.search.weighing import WeighedQuery
from lastro.settings import Settings
from lastro.settings.embedding import FIRST_MODEL
from lastro.stores import Selection, VectorStore
from lastro.stores.contract import Payload

PLACE_FIELDS = (
    *("document", "kind", "_id", "chunk_id", "unit", "start", "end", "passage_start", "first_point"),
    *("voice", "provision", "cites"),
)
# The best passages, which are weighed closely. Most of a query's time would go on reading more of them.
POOL = 30
# A unit's opening states its subject: the caput of an article, the thesis of a headnote.
OPENING_WEIGHT = 0.6
# Who searches case law, or records, wants several of them. A further unit of one counts for this much.
REPEAT_WEIGHT = 0.7
# Who asks of a decision wants what the court held, sooner than what it reports, quotes or certifies.
VOICE_WEIGHTS = {"separate_opinion": 0.85, "report": 0.75, "quotation": 0.7, "dissent": 0.7, "formal": 0.4}
DENSE_WEIGHT = 0.53
# That model was trained on paraphrases, and not for search.
DENSE_WEIGHTS = {FIRST_MODEL: 0.25}
# Models are trained on short questions. They read a row of search terms less well, and a whole case too.
OTHER_FORM_DISCOUNT = 0.5
# And on answers. Where the keywords find only articles, the dense score counts for this much less.
NORMS_DISCOUNT = 0.35
QUESTION = re.compile(
    r"\?|^\W*(?:como|qual|quais|quando|quant[oa]s?|quem|onde|(?:o|por|em|de) que)\b", re.IGNORECASE
)

Scores = dict[str, float]  # by point id


class RankedUnit(NamedTuple):
    """An article, clause or section, at its best passage."""

    point: str
    score: float
    length: int | None  # of its text; unknown if it was edited
    why: Mapping[str, object]


class Ranking(NamedTuple):
    units: list[RankedUnit]
    is_complete: bool  # a deeper look would find no more


class Fusion(NamedTuple):
    """The best passages by each vector."""

    scores: Scores
    # Each vector's part of them, from 0 to 1.
    parts: Mapping[str, Scores]
    is_complete: bool
    # As the store gave them: the best BM25 score, and the best and the last cosine.
    best_keywords: float
    cosines: tuple[float, float] | None


def is_norm(payload: Mapping[str, object]) -> bool:
    """Whether the unit is the text of a law, a súmula or a tema."""
    return bool(payload.get("provision")) or payload.get("kind") == "statute"


def dense_weight(query: WeighedQuery, settings: Settings) -> float:
    """The dense vector's share of a passage's score."""
    if (full := settings.search.dense_weight) is None:
        full = DENSE_WEIGHTS.get(settings.embedding.model, DENSE_WEIGHT)
    return _discounted(full, 1 if QUESTION.search(query.text) and not query.is_long else OTHER_FORM_DISCOUNT)


def _discounted(share: float, factor: float) -> float:
    """The share of one of two parts, after it is multiplied by the factor."""
    return share * factor / (share * factor + 1 - share)


@dataclass(frozen=True)
class Ranker:
    """Ranks for one query. It asks for the dense vector late, so that another thread can be making it."""

    store: VectorStore
    settings: Settings
    keywords: KeywordVector
    dense: Callable[[], Sequence[float] | None]
    dense_weight: float
    _places: dict[str, Payload] = field(default_factory=dict)
    _fusions: dict[tuple[str, int], Fusion] = field(default_factory=dict)

    def fusion(self, among: Selection, depth: int) -> Fusion:
        """Fuses the `depth` best passages by each vector."""
        if (key := (repr(among), depth)) not in self._fusions:
            self._fusions[key] = self._fuse(among, depth)
        return self._fusions[key]

    def rank(self, among: Selection, depth: int, reach: int) -> Ranking:
        """The units of the `reach` best passages of the fusion."""
        fusion = self.fusion(among, depth)
        best = _first(fusion.scores, reach)
        return Ranking(
            self._by_unit(best, fusion, among), fusion.is_complete and len(best) == len(fusion.scores)
        )

    def rank_all(self, among: Selection, depth: int) -> list[RankedUnit]:
        """As `rank`, followed by those units of the selection that share no word with the query."""
        if not (members := self.store.first_ids(among, depth)):
            return []
        fusion = self.fusion(among, depth)
        return self._by_unit([*fusion.scores, *members], fusion, among)

    def members(self, part: Selection, fusion: Fusion, limit: int) -> list[RankedUnit]:
        """The units of a part of what was fused, with their scores in the whole, which may be 0."""
        return self._by_unit(self.store.first_ids(part, limit), fusion, part)

    def place_of(self, unit: RankedUnit) -> Payload:
        return self._places[unit.point]

    def in_order(self, units: Iterable[RankedUnit]) -> list[RankedUnit]:
        return sorted(units, key=lambda unit: self._order(unit.point, unit.score))

    def _fuse(self, among: Selection, depth: int) -> Fusion:
        matches, all_keywords = self._best(self.keywords if self.keywords.indices else None, among, depth)
        keywords = _scaled(matches, 0 if all_keywords else min(matches.values()))
        self._locate(pool := _first(keywords, POOL))
        norms = sum(is_norm(self._places.get(point, {})) for point in pool) / max(len(pool), 1)
        vector = self.dense()
        cosines, all_dense = self._best(vector, among, depth)
        floor = min(cosines.values(), default=0)
        pending: set[str] = set()
        if vector is not None and (unmeasured := keywords.keys() - cosines.keys()):
            # Either far from the query, or still waiting for a dense vector, which is not their fault.
            pending = self.store.without_dense(sorted(unmeasured))
        dense = _scaled(cosines, floor)
        weight = _discounted(self.dense_weight, 1 - NORMS_DISCOUNT * norms) if keywords else 1
        weight = weight if dense else 0
        scores = {
            point: weight * dense.get(point, 0) + (1 - weight) * keywords.get(point, 0)
            for point in dense.keys() | keywords.keys()
        } | {point: keywords[point] for point in pending}
        is_measured = cosines and pending.isdisjoint(_first(scores, 1))
        return Fusion(
            scores,
            {name: part for name, part in (("dense", dense), ("keywords", keywords)) if part},
            all_keywords and all_dense,
            max(matches.values(), default=0),
            (max(cosines.values()), floor) if is_measured else None,
        )

    def _best(
        self, vector: Sequence[float] | KeywordVector | None, among: Selection, depth: int
    ) -> tuple[Scores, bool]:
        """The scores of the best passages, and whether they are all that match."""
        limit = depth
        while True:
            matches = [] if vector is None else self.store.nearest(vector, among, limit)
            if len(matches) < limit:
                return dict(matches), True
            # Which of the passages tied for the last place a store returns is a matter of chance. They are
            # left out, unless the tie reaches far up, as hundreds of copies of one clause make it.
            last = matches[-1].score
            untied = {point: score for point, score in matches if score > last}
            if len(untied) >= depth / 2:
                return untied, False
            limit *= 4

    def _locate(self, points: Iterable[str]) -> None:
        if unknown := [point for point in points if point not in self._places]:
            self._places.update(self.store.payloads(unknown, PLACE_FIELDS))

    def _unit_of(self, point: str) -> object:
        if not self.settings.chunking.parent_child:
            return point
        place = self._places[point]
        return place["document"], place.get("chunk_id"), place.get("unit")

    def _order(self, point: str, score: float) -> tuple[float, str, int, int, str]:
        place = self._places[point]
        return -score, place["document"], place.get("start") or 0, place.get("passage_start") or 0, point

    def _by_unit(self, best: Sequence[str], fusion: Fusion, among: Selection) -> list[RankedUnit]:
        self._locate(best)
        places, whole, scores = self._places, self.settings.chunking.parent_child, fusion.scores
        voices = {} if {"voice", "unit_voice"} & among.any_of.keys() else VOICE_WEIGHTS
        units: dict[object, RankedUnit] = {}
        # A point that an ingest has deleted since it was scored has no place, and drops out.
        for point in sorted(places.keys() & best, key=lambda point: self._order(point, scores.get(point, 0))):
            if (key := self._unit_of(point)) not in units:
                place = places[point]
                opening = scores.get(place["first_point"] if whole else point, 0.0)
                length = place["end"] - place["start"] if whole and place.get("start") is not None else None
                why = {name: round(part.get(point, 0.0), 3) for name, part in fusion.parts.items()}
                score = (scores.get(point, 0) + OPENING_WEIGHT * opening) / (1 + OPENING_WEIGHT)
                score = round(score * voices.get(str(place.get("voice")), 1), 6)
                units[key] = RankedUnit(point, score, length, why | {"opening": round(opening, 3)})
        return self.in_order(self._varied(self.in_order(units.values())))

    def _varied(self, ranked: Iterable[RankedUnit]) -> Iterator[RankedUnit]:
        seen = set()
        for unit in ranked:
            place = self._places[unit.point]
            repeats = place["document"] in seen and (place.get("kind") == "decision" or "_id" in place)
            yield unit._replace(score=round(unit.score * REPEAT_WEIGHT, 6)) if repeats else unit
            seen.add(place["document"])


def _scaled(scores: Scores, floor: float) -> Scores:
    """From 0 at the floor, which is also what a passage that is not listed gets, to 1 for the best."""
    span = max(scores.values(), default=0) - floor
    return {point: (score - floor) / span if span else 1.0 for point, score in scores.items()}


def _first(scores: Scores, count: int) -> list[str]:
    """The best points, and any that tie with the last of them."""
    least = min(sorted(scores.values(), reverse=True)[:count], default=0)
    return [point for point, score in scores.items() if score >= least]
