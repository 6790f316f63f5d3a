"""Measures how much wording two texts share, by their runs of a few words (shingles)."""

import heapq
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)

_WORD = re.compile(r"[^\W_]+")
# By the words of the shorter text, the words in a run. Unrelated legal texts share many runs of three.
_RUN_WORDS = ((60, 4), (8, 3), (0, 1))
SKETCH_SIZE = 32


class Overlap(NamedTuple):
    """The share of each text's wording that the other has too, from 0 to 1."""

    of_old: float
    of_new: float


def overlap(old: str, new: str) -> Overlap:
    words = _words(old), _words(new)
    size = next(size for least, size in _RUN_WORDS if min(map(len, words)) >= least)
    before, after = (_shingles(each, size) for each in words)
    shared = len(before & after)
    return Overlap(shared / max(len(before), 1), shared / max(len(after), 1))


class SimilarTexts(Generic[Key]):
    """Finds, among many texts, those worth comparing with a new one. It holds a MinHash sketch of each."""

    def __init__(self) -> None:
        self._keys: dict[int, list[Key]] = defaultdict(list)

    def add(self, key: Key, text: str) -> None:
        for shingle in _sketch(text):
            self._keys[shingle].append(key)

    def like(self, text: str) -> list[Key]:
        """The likeliest first."""
        if not self._keys:
            return []
        votes = Counter(key for shingle in _sketch(text) for key in self._keys.get(shingle, ()))
        return [key for key, _ in votes.most_common()]


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _shingles(words: list[str], size: int) -> set[int]:
    runs = zip(*(words[start:] for start in range(size)), strict=False)
    return {zlib.crc32(" ".join(run).encode(errors="replace")) for run in runs}


def _sketch(text: str) -> list[int]:
    words = _words(text)
    return heapq.nsmallest(SKETCH_SIZE, _shingles(words, 3) or _shingles(words, 1))
