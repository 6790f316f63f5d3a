"""Finds a document's personal data again in a text that quotes it, however it was cut or reworded.

A detector that sees only a prompt misses half a name at the end of a chunk, and an account whose label is in
the chunk before, or that a model has reworded in a claim. So the whole document is scanned, once.
"""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from lastro.accents import fold
from lastro.privacy.documents import find_personal
from lastro.privacy.findings import Finding, merged
from lastro.privacy.tokens import lookalikes_in

# So many characters beside a value tell its place in a text that quotes the document.
ANCHOR_CHARS = 16
# A shorter value, such as a house's number, is too common to look for elsewhere.
SHORTEST_VALUE = 3
# The most punctuation and spacing between two words of a value.
WIDEST_GAP = 5
# The most that is looked for of a value that was cut.
LONGEST_PART = 200
DOCUMENTS_CACHED = 32

_WORD = re.compile(r"[^\W_]+")
# Where a quotation stops: at a line's end, a prompt's tag or an ellipsis.
_CUT_AFTER = re.compile(r"(?<=\S)[ \t]*+(?:[\n<…]|\Z)")
# Where it starts, in the text read backwards. A prompt may put a label before it, such as `Obra: `.
_CUT_BEFORE_BACKWARDS = re.compile(r"(?<=\S)[ \t]*+(?:[\n>…]|(?<= ):|\Z)")
# `476` is not in `1.476`, nor in `476,50`.
_INSIDE_A_NUMBER = re.compile(r"(?<=\d[.,])\d|(?<=\d)[.,]\d")

_scanning = threading.Lock()


@dataclass(frozen=True)
class Source:
    """A document that a request quotes or speaks of."""

    text: str = field(repr=False)
    # A book's author, who is not masked unless the text itself treats them as a private person.
    author: str = ""
    # Values that are known to be personal, though the text may not show it.
    personal: tuple[str, ...] = field(default=(), repr=False)


class Values:
    """Personal values that are known, to be found again wherever they stand."""

    def __init__(self, values: Iterable[tuple[str, str]]) -> None:
        """`values` are (kind, value) pairs."""
        self._by_words: dict[tuple[str, ...], tuple[str, str]] = {}
        # By a value's first word, how many words it may have.
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self._spellings: set[str] = set()
        for kind, value in values:
            words = tuple(_WORD.findall(fold(value)))
            if len("".join(words)) >= SHORTEST_VALUE:
                self._by_words.setdefault(words, (kind, value))
                self._lengths[words[0]].add(len(words))
                self._spellings.update(_WORD.findall(value) if len(words) == 1 else ())

    def find(self, text: str) -> Iterator[Finding]:
        """In any case and punctuation. But `Rosa` is not in `a pasta rosa`: one word must keep its case."""
        words = list(_WORD.finditer(fold(text))) if self._by_words else []
        for at, first in enumerate(words):
            for length in self._lengths.get(first[0], ()):
                run = words[at : at + length]
                if not ((known := self._by_words.get(tuple(word[0] for word in run))) and _is_whole(run)):
                    continue
                (kind, value), start, end = known, first.start(), run[-1].end()
                # With the bracket of `(11) 97654-3210`, so that it has the same token everywhere.
                if (exact := text.find(value, max(start - WIDEST_GAP, 0), end + WIDEST_GAP)) >= 0:
                    yield Finding(min(exact, start), max(exact + len(value), end), kind)
                elif len(run) > 1 or text[start:end] in self._spellings:
                    yield Finding(start, end, kind)


class Scan:
    """What is personal in one document."""

    def __init__(self, document: str) -> None:
        found = find_personal(document)
        self.values = list(dict.fromkeys((each.kind, document[each.start : each.end]) for each in found))
        self.lookalikes = lookalikes_in(document)
        self._known = Values(self.values)
        found = merged([*found, *self._known.find(document)])
        plain = _unescaped(document)
        self._openings = _Openings(plain, found)
        # A value's ending is its opening in the text read backwards.
        self._endings = _Openings(plain[::-1], [_mirrored(each, plain) for each in found])

    def find(self, text: str) -> Iterator[Finding]:
        """The document's values in the text, and what a cut has left of those at the edges of a quotation."""
        yield from self._known.find(text)
        plain = _unescaped(text)
        yield from self._openings.find(plain, _CUT_AFTER.finditer(text))
        endings = self._endings.find(plain[::-1], _CUT_BEFORE_BACKWARDS.finditer(text[::-1]))
        yield from (_mirrored(each, plain) for each in endings)


class _Openings:
    """Tells the first part of a value by the words that come before it in its document."""

    def __init__(self, document: str, findings: Sequence[Finding]) -> None:
        self._longest = min(max((each.end - each.start for each in findings), default=0), LONGEST_PART)
        # By the text before them, the values and their kinds.
        self._values: dict[str, dict[str, str]] = defaultdict(dict)
        for each in findings:
            self._values[_anchor(document, each.start)][document[each.start : each.end]] = each.kind

    def find(self, text: str, cuts: Iterable[re.Match[str]]) -> Iterator[Finding]:
        for end in (cut.start() for cut in cuts):
            for start in range(max(end - self._longest, 0), end):
                for value, kind in self._values.get(_anchor(text, start), {}).items():
                    if value.startswith(text[start:end]):
                        yield Finding(start, end, kind)
                        break


def scan_of(source: Source) -> Scan:
    """Workers that ask about one book wait for a single scan of it."""
    with _scanning:
        return _scan(source.text)


@lru_cache(maxsize=DOCUMENTS_CACHED)
def _scan(document: str) -> Scan:
    return Scan(document)


def _is_whole(run: Sequence[re.Match[str]]) -> bool:
    """Whether the words stand together, and are no part of a longer number."""
    inside = any(_INSIDE_A_NUMBER.match(run[0].string, at) for at in (run[0].start(), run[-1].end()))
    return not inside and all(word.start() - last.end() <= WIDEST_GAP for last, word in pairwise(run))


def _anchor(text: str, at: int) -> str:
    return text[max(at - ANCHOR_CHARS, 0) : at]


def _mirrored(finding: Finding, text: str) -> Finding:
    return Finding(len(text) - finding.end, len(text) - finding.start, finding.kind)


def _unescaped(text: str) -> str:
    """Prompts turn a document's `<` into `‹`. Offsets stay valid."""
    return text.replace("‹", "<").replace("＜", "<")
