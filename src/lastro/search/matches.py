"""Finds the words of a hit that the query's keywords matched, for a reader to see."""

import re
from collections.abc import Set
from functools import lru_cache
from itertools import accumulate

from lastro.embedding.keywords import fold, terms

WORD = re.compile(r"([^\W\d_]+|\d+(?:[.,]\d+)*(?:\.?[ºª°])?(?:-?[A-Za-z]\b)?)")


def matched_spans(text: str, wanted: Set[str]) -> list[list[int]]:
    """The start and end of each word of the text that has one of these terms."""
    pieces = WORD.split(text)  # every second one is a word
    words, ends = pieces[1::2], list(accumulate(map(len, pieces)))[1::2]
    # A stem keeps its word's first two letters, which spares most words the stemmer.
    initials = {_initials(term) for term in wanted}
    matching = {word for word in set(words) if _initials(word) in initials and _term(word) in wanted}
    return [[end - len(word), end] for word, end in zip(words, ends, strict=True) if word in matching]


@lru_cache(maxsize=100_000)
def _initials(word: str) -> str:
    return "0" if word[0].isdigit() else fold(word[:2])


@lru_cache(maxsize=100_000)
def _term(word: str) -> str | None:
    return next(iter(terms(word)), None)
