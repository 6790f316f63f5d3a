"""Runs a search, from its arguments to distinct hits."""

from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import date
from typing import Literal, get_args

from lastro.errors import LastroError, UsageError
from lastro.messages import Message
from lastro.model import Hits, KeywordVector
from lastro.search.absent import asks_for_what_is_absent, lacking
from lastro.search.budget import Found, within_budget
from lastro.search.cited import Tier, cited_in, tiers_for
from lastro.search.current import Current
from lastro.search.distinct import count_alike, distinct
from lastro.search.explaining import explain
from lastro.search.filters import check_positive, in_sight, selection_for
from lastro.search.found import READ_HITS, verdict_by_citations, verdict_by_match
from lastro.search.index_model import following_the_index
from lastro.search.lending import with_loans
from lastro.search.query import clean_query, dense_vector, dense_vector_if_possible, warn_of_keywords_only
from lastro.search.ranking import POOL, RankedUnit, Ranker, Ranking, dense_weight
from lastro.search.reranking import reranked
from lastro.search.warnings import judge_by_day
from lastro.search.weighing import weigh
from lastro.settings import Settings
from lastro.stores import VectorStore

Mode = Literal["hybrid", "dense", "keyword"]
MODES: tuple[Mode, ...] = get_args(Mode)

# Passages taken from each vector. A constant, so that asking for more hits does not reorder the first ones.
DEPTH = 200
# More than any store holds, and within Qdrant's integers.
DEEPEST = 10**9
# As a rule, this many passages hold a further unit.
PASSAGES_A_HIT = 3
# The embedded store keeps the interpreter's lock while it works, and the model needs that lock to begin.
HEAD_START_SECONDS = 0.0005
NO_DENSE_VECTORS = "No passage has a dense vector yet. Run `lastro ingest` when the model can be downloaded."


@following_the_index
def search(
    store: VectorStore,
    settings: Settings,
    query: str,
    *,
    k: int = 10,
    filters: Mapping[str, object] | None = None,
    mode: Mode = "hybrid",
    max_chars: int | None = None,
    rerank: bool = False,
    as_of: date | None = None,
    without: Collection[str] = (),
    is_shown: Callable[[str], bool] = lambda _: True,
) -> Hits:
    """The `k` best distinct units. With `max_chars`, as much of them as fits in that many characters.

    `without` holds the slugs of documents to leave out. A copy for which `is_shown` is false supersedes none.
    """
    query = clean_query(query)
    check_positive("k", k)
    if max_chars is not None:
        check_positive("max_chars", max_chars)
    if mode not in MODES:
        raise UsageError(Message("setup.no_such_mode", mode=mode, modes=list(MODES)))
    among = selection_for(filters or {}, settings.metadata.names)
    among = replace(among, none_of={"document": sorted(without)}) if without else among
    current = Current(store, among, as_of, is_shown)
    among = current.among
    if store.is_empty():
        raise LastroError(Message("search.nothing_indexed", vault=settings.vault))

    weighed = weigh(query, settings)
    keywords = KeywordVector([], []) if mode == "dense" else weighed.keywords
    # The model works on one core while the keywords are looked up on another.
    with ThreadPoolExecutor(1) as thread:
        dense = thread.submit(_embedder(store, settings, mode), weighed.to_embed, settings)
        wait([dense], HEAD_START_SECONDS)
        ranker = Ranker(store, settings, keywords, dense.result, dense_weight(weighed, settings))
        cited = cited_in(query, settings)
        lacks = lacking(store, cited, in_sight(among), settings)
        tiers = [] if mode == "dense" else [_tier(ranker, current, one, k) for one in tiers_for(cited, among)]
        is_lost = asks_for_what_is_absent(cited, lacks)

        def ranked(reach: int) -> Ranking:
            units, is_complete = ranker.rank(among, depth := max(DEPTH, reach), reach)
            units = with_loans(units, ranker, among, depth, is_shown)
            # Whoever asks for an article that is not there is not helped by its namesakes in other laws.
            units = [unit for unit in units if not (is_lost and ranker.place_of(unit).get("provision"))]
            return Ranking(_stacked([*filter(None, tiers), current.served(units)]), is_complete or is_lost)

        wanted = max(k, READ_HITS, settings.search.rerank_depth if rerank else 0)
        found = _best(ranked, wanted, store, settings)
    best = [one.hit for one in found]
    verdict = verdict_by_citations(
        verdict_by_match(weighed, best, ranker, among, DEPTH), best, lacks, is_lost
    )
    found = (reranked(query, found, settings.search) if rerank else found)[:k]
    count_alike(store, found, among)
    if as_of:
        judge_by_day([one.hit for one in found], as_of, settings)
    current.explain([one.hit for one in found])
    hits = [one.hit for one in found] if max_chars is None else within_budget(found, max_chars)
    explain(hits, weighed, settings)
    note = Message("search.keywords_only") if mode == "hybrid" and dense.result() is None else None
    return Hits(hits, verdict.found, verdict.reason.then(note), [one.absent for one in lacks])


def _tier(ranker: Ranker, current: Current, tier: Tier, k: int) -> list[RankedUnit]:
    units = current.served(ranker.rank_all(tier.among, min(max(DEPTH, 4 * k), DEEPEST)))
    return [unit._replace(why={"citation": tier.field}) for unit in units[: tier.most]]


def _embedder(
    store: VectorStore, settings: Settings, mode: Mode
) -> Callable[[str, Settings], list[float] | None]:
    if mode != "keyword" and store.has_dense():
        return dense_vector if mode == "dense" else dense_vector_if_possible
    if mode == "dense":
        raise LastroError(Message("search.no_dense_vectors"))
    if mode == "hybrid":
        warn_of_keywords_only(settings.vault, NO_DENSE_VECTORS)
    return lambda *_: None


def _best(ranked: Callable[[int], Ranking], k: int, store: VectorStore, settings: Settings) -> list[Found]:
    """Reads further down the passages until they hold `k` distinct units."""
    reach = min(DEPTH, max(POOL, PASSAGES_A_HIT * k))
    while True:
        ranking = ranked(reach)
        found = distinct(store, ranking.units, k, settings)
        if len(found) == k or ranking.is_complete:
            return found
        reach = min(4 * reach, DEPTH) if reach < DEPTH else 4 * reach


def _stacked(tiers: list[list[RankedUnit]]) -> list[RankedUnit]:
    """Joins the tiers in order, and scales the scores of each into its own band between 1 and 0."""
    return [
        unit._replace(score=round((unit.score + len(tiers) - rank) / len(tiers), 6))
        for rank, units in enumerate(tiers, 1)
        for unit in units
    ]
