"""Reorders the best hits with a cross-encoder."""

from dataclasses import replace
from math import tanh

from lastro.search.budget import Found, narrowed
from lastro.search.ranking import is_norm
from lastro.settings import SearchSettings

# Of a longer unit, the model reads this much round the passage that matched.
READ_CHARS = 1_100
# The model's log-odds are added to the search's own score, which ranks better than either alone.
ODDS_WEIGHT = 0.1


def reranked(query: str, found: list[Found], settings: SearchSettings) -> list[Found]:
    """The first `rerank_depth` hits in a new order, but for those that keep their places.

    Those are what the query cites, and the law's own text: the model was trained to recognise answers,
    and puts articles in a worse order than the search did.
    """
    from lastro.embedding.reranker import load_reranker

    model = load_reranker(settings.reranker)
    others = [place for place, one in enumerate(found) if "citation" not in one.hit.metadata["why"]]
    places = [place for place in others[: settings.rerank_depth] if not is_norm(found[place].hit.metadata)]
    judged = [found[place] for place in places]
    odds = model.scores(query, [narrowed(one, READ_CHARS).text for one in judged]) if judged else []
    by_merit = sorted(
        zip(judged, odds, strict=True), key=lambda row: -row[0].hit.score - ODDS_WEIGHT * row[1]
    )
    reordered = list(found)
    for place, (one, odd) in zip(places, by_merit, strict=True):
        one.hit.metadata["why"]["rerank"] = round((1 + tanh(odd / 2)) / 2, 3)
        # It takes the score of its new place, so that the whole list still descends.
        reordered[place] = one._replace(hit=replace(one.hit, score=found[place].hit.score))
    return reordered
