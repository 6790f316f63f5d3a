"""Makes a passage's dense vector: that of its unit, or a blend of its own text's and its topic's.

A model that reads whole units gives one vector to all the passages of a span. For the others, reading the
prefix again with every passage would be over a quarter of the work, and finds no more. Apart, a topic is
embedded once for all its passages, and a text that moves under another heading not at all.
"""

from collections.abc import Iterable, Iterator, Sequence

from lastro.embedding.cache import VectorCache
from lastro.model import Passage

# Raise it with any change to the vectors, so that indexed documents are embedded and loaded again.
DENSE_VERSION = 2
TOPIC_WEIGHT = 0.25


def texts_to_embed(passages: Iterable[Passage]) -> Iterator[str]:
    for passage in passages:
        yield from [passage.span] if passage.span else filter(None, (passage.text, passage.topic))


def dense_vectors(passages: Sequence[Passage], cache: VectorCache) -> list[list[float] | None]:
    """Each passage's vector, or None if it is not embedded yet. Qdrant normalises the vectors."""
    texts = list(dict.fromkeys(texts_to_embed(passages)))
    known = dict(zip(texts, cache.get(texts), strict=True))

    def blended(passage: Passage) -> list[float] | None:
        if passage.span:
            return known[passage.span]
        own = known[passage.text]
        if not (own and passage.topic):
            return own
        topic = known[passage.topic]
        return topic and [one + TOPIC_WEIGHT * other for one, other in zip(own, topic, strict=True)]

    return [blended(passage) for passage in passages]
