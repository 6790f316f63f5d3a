"""Finds the words of a hit that the query's keywords matched, for a reader to see."""

import re
from collections.abc import Iterator, Set
from functools import lru_cache

from lastro.embedding.keywords import plain_spelling, terms

WORD = re.compile(r"[^\W\d_]+")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*(?:\.?[ºª°])?(?:-?[A-Za-z]\b)?")
# Latin-1 without case or accents. With a byte for each character, offsets hold, and a scan is quick.
FOLDED = bytes(ord(plain_spelling(chr(byte))[:1].encode("latin-1", "replace") or b" ") for byte in range(256))


def matched_spans(text: str, wanted: Set[str]) -> dict[tuple[int, int], str]:
    """The start and end of each word of the text that has one of these terms, in order, with that term."""
    found = {match.span(): term for match in _candidates(text, wanted) if (term := _term(match[0])) in wanted}
    return dict(sorted(found.items()))


def _candidates(text: str, wanted: Set[str]) -> Iterator[re.Match[str]]:
    """The numbers, and the words that begin like a wanted stem. Only those need the stemmer."""
    if any(term[0].isdigit() for term in wanted):
        yield from NUMBER.finditer(text)
    folded = text.encode("latin-1", "replace").translate(FOLDED)
    for term in (term for term in wanted if not term[0].isdigit()):
        beginning, at = term[: max(2, len(term) - 3)].encode("latin-1", "replace"), -1
        while (at := folded.find(beginning, at + 1)) >= 0:
            if not text[at - 1 : at].isalpha() and (word := WORD.match(text, at)):
                yield word


@lru_cache(maxsize=100_000)
def _term(word: str) -> str:
    return next(iter(terms(word)), "")
