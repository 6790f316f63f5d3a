"""Tells whether the library answers a query, with no LLM.

A hit's score is relative, so the best of any search is near 1, and what counts as a high cosine differs by
model and by collection. So the rule weighs signs that mean the same everywhere, as log-odds.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import log, sqrt
from typing import NamedTuple

from lastro.embedding.keywords import terms
from lastro.messages import Message
from lastro.model import Answered, Hit
from lastro.search.absent import Lack
from lastro.search.explaining import wordings_in
from lastro.search.ranking import Fusion, Ranker
from lastro.search.weighing import WeighedQuery
from lastro.stores import Selection

# The hits that are read for the query's words, and how much of each around its passage.
READ_HITS = 3
READ_CHARS = 2_500
YES_FROM, NO_BELOW = 1.1, -2.4
# So few words are a search for those words, and a text that has them all is what was sought.
FEW_TERMS = 3
_MOST_WORDS_NAMED = 5
_WORDS_NOT_FOUND = "search.words_not_found"


class Signs(NamedTuple):
    # The log of the best BM25 score, over what a query of this length could get in a library of this size.
    keywords: float
    # The share of the query's words, and of its pairs of words, that one of the best hits has.
    words: float
    pairs: float
    # The log of the number of its words: of a long query, no passage has most.
    length: float
    # How far the best cosine is from that of the last candidate, as a share of the way to 1.
    meaning: float
    constant: float = 1


# From logistic regressions on the questions that docs/benchmarks.md names.
WEIGHTS = Signs(2.6, 2.84, 3.71, 1.04, 8.11, -6.25)
WEIGHTS_WITHOUT_DENSE = Signs(2.56, 3.23, 5.48, 1.02, 0, -4.29)


class Verdict(NamedTuple):
    found: Answered
    reason: Message


def verdict_by_match(
    query: WeighedQuery, hits: Sequence[Hit], ranker: Ranker, among: Selection, depth: int
) -> Verdict:
    if not hits:
        return Verdict("no", Message("search.no_hits"))
    fusion = ranker.fusion(among, depth)
    if query.keywords != ranker.keywords and query.keywords.indices:  # the search was by meaning alone
        best = ranker.store.nearest(query.keywords, among, 1)
        fusion = fusion._replace(best_keywords=best[0].score if best else 0)
    passages = ranker.store.count_points(Selection())
    weights = WEIGHTS if fusion.cosines else WEIGHTS_WITHOUT_DENSE
    signs = signs_of(query, hits, fusion, passages)
    odds = sum(weight * sign for weight, sign in zip(weights, signs, strict=True))
    has_every_word = signs.words == 1
    if odds >= YES_FROM or (has_every_word and len(query.weights) <= FEW_TERMS):
        return Verdict("yes", Message("search.answered"))
    unmatched = [] if query.is_long else _unmatched_words(query, hits)
    words = Message(_WORDS_NOT_FOUND, words=unmatched) if unmatched else None
    if odds < NO_BELOW and not has_every_word:
        return Verdict("no", Message("search.not_answered").then(words))
    return Verdict("doubtful", Message("search.partly_answered").then(words))


def verdict_by_citations(
    by_match: Verdict, hits: Sequence[Hit], lacks: Sequence[Lack], is_lost: bool
) -> Verdict:
    """What a query cites outweighs how its words match. `is_lost`: it asks only for what is absent."""
    tiers = {hit.metadata["why"].get("citation") for hit in hits} - {None}
    if not lacks:
        return Verdict("yes", Message("search.cited_found")) if tiers else by_match
    lack = Message("search.cited_absent", citations=[one.absent.text for one in lacks])
    if tiers:
        note = "search.only_mentioned" if tiers == {"cites"} else "search.others_found"
        return Verdict("doubtful", lack.then(Message(note)))
    if is_lost:
        # A statute that does not say which it is may be that law.
        is_unknown = any(hit.metadata.get("kind") == "statute" for hit in hits[:READ_HITS])
        if is_unknown:
            return Verdict("doubtful", lack.then(Message("search.unnamed_statute")))
        return Verdict("no", lack)
    if by_match.found == "yes" and not all(one.is_mentioned for one in lacks):
        return Verdict("doubtful", lack.then(Message("search.rest_matches")))
    return Verdict(by_match.found, by_match.reason.then(lack))


def without_query_words(reason: str) -> str:
    """The reason, less the single words that it quotes. Those of a name would get past the masker."""
    if not isinstance(reason, Message):
        return reason
    return Message(reason.code, [n for n in reason.notes if n.code != _WORDS_NOT_FOUND], **reason.params)


def signs_of(query: WeighedQuery, hits: Sequence[Hit], fusion: Fusion, passages: int) -> Signs:
    total, typed_pairs = sum(query.weights.values()) or 1, set(pairwise(terms(query.text)))
    words = pairs = 0.0
    for hit in hits[:READ_HITS]:
        read = _terms_of(hit)
        present = _with_lay_terms(set(read), query)
        words = max(words, sum(weight for term, weight in query.weights.items() if term in present) / total)
        pairs = max(pairs, len(typed_pairs.intersection(pairwise(read))) / max(len(typed_pairs), 1))
    rarest = log(2 * passages + 2)  # BM25's weight of a word that no passage has
    best, last = fusion.cosines or (0, 0)
    return Signs(
        keywords=log(0.1 + fusion.best_keywords / (rarest * sqrt(total))),
        words=words,
        pairs=pairs,
        length=log(max(len(query.weights), 1)),
        meaning=(best - last) / (1 - last) if last < 1 else 0,
    )


def _terms_of(hit: Hit) -> list[str]:
    start = max(hit.text.find(hit.passage) - READ_CHARS // 2, 0)
    return terms(f"{hit.metadata.get('prefix') or hit.title}\n{hit.text[start : start + READ_CHARS]}")


def _with_lay_terms(present: set[str], query: WeighedQuery) -> set[str]:
    """A text that has the legal wording of a term has that term."""
    return present.union(*(terms(one.term) for one in wordings_in(present, query)))


def _unmatched_words(query: WeighedQuery, hits: Sequence[Hit]) -> list[str]:
    present = _with_lay_terms({term for hit in hits[:READ_HITS] for term in _terms_of(hit)}, query)
    typed = dict.fromkeys(word.strip("""?!.,;:()"'“”""") for word in query.text.split())
    return [word for word in typed if not present.issuperset(terms(word))][:_MOST_WORDS_NAMED]
