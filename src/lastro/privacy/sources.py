"""Finds a document's personal data again in a text that quotes it, however it was cut or reworded.

A detector that sees only a prompt misses half a name at the end of a chunk, and an account whose label is in
the chunk before, or that a model has reworded in a claim. So the whole document is scanned, once.
"""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise, takewhile

from lastro.privacy.documents import find_personal
from lastro.privacy.findings import Finding, merged
from lastro.privacy.tokens import lookalikes_in
from lastro.privacy.words import fold

# So many characters beside a value tell its place in a text that quotes the document.
ANCHOR_CHARS = 16
# A shorter value, such as a house's number, is masked only in its own place.
SHORTEST_VALUE = 3
# The most punctuation and spacing between two words of a value.
WIDEST_GAP = 5
DOCUMENTS_CACHED = 32

_WORD = re.compile(r"[^\W_]+")
# Where a quotation stops: at a line's end, a prompt's tag or an ellipsis.
_CUT_AFTER = re.compile(r"[ \t]*(?:[\n<…]|\Z)")
_CUT_BEFORE = re.compile(r"(?:[\n>…]|\A|: )[ \t]*\Z")
# `476` is not in `1.476`, nor in `476,50`.
_INSIDE_A_NUMBER = re.compile(r"(?<=\d[.,])\d|(?<=\d)[.,]\d")

_scanning = threading.Lock()


@dataclass(frozen=True)
class Source:
    """A document that a request quotes or speaks of."""

    text: str = field(repr=False)
    # A book's author, who is not masked unless the text itself treats them as a private person.
    author: str = ""


class Values:
    """Personal values that are known, to be found again wherever they stand."""

    def __init__(self, values: Iterable[tuple[str, str]]) -> None:
        """`values` are (kind, value) pairs."""
        self._by_first_word: dict[str, dict[tuple[str, ...], tuple[str, str]]] = defaultdict(dict)
        self._spellings: set[str] = set()
        for kind, value in values:
            words = tuple(_WORD.findall(fold(value)))
            if len("".join(words)) >= SHORTEST_VALUE:
                self._by_first_word[words[0]].setdefault(words, (kind, value))
                self._spellings.update(_WORD.findall(value) if len(words) == 1 else ())

    def find(self, text: str) -> Iterator[Finding]:
        """In any case and punctuation. But `Rosa` is not in `a pasta rosa`: one word must keep its case."""
        words = list(_WORD.finditer(fold(text))) if self._by_first_word else []
        for at, first in enumerate(words):
            for wanted, (kind, value) in self._by_first_word.get(first[0], {}).items():
                run = words[at : at + len(wanted)]
                start, end = first.start(), run[-1].end()
                if not _spells(run, wanted) or any(_INSIDE_A_NUMBER.match(text, n) for n in (start, end)):
                    continue
                # With the bracket of `(11) 97654-3210`, so that it has the same token everywhere.
                if (exact := text.find(value, max(start - WIDEST_GAP, 0), end + WIDEST_GAP)) >= 0:
                    yield Finding(min(exact, start), max(exact + len(value), end), kind)
                elif len(wanted) > 1 or text[start:end] in self._spellings:
                    yield Finding(start, end, kind)


class Scan:
    """What is personal in one document."""

    def __init__(self, document: str) -> None:
        found = find_personal(document)
        self.values = [(each.kind, document[each.start : each.end]) for each in found]
        self.lookalikes = lookalikes_in(document)
        self._known = Values(self.values)
        plain = _unescaped(document)
        self._places = {
            (
                each.kind,
                plain[max(each.start - ANCHOR_CHARS, 0) : each.start],
                plain[each.start : each.end],
                plain[each.end : each.end + ANCHOR_CHARS],
            ): None
            for each in merged([*found, *self._known.find(document)])
        }

    def find(self, text: str) -> Iterator[Finding]:
        """The document's values in the text, and the parts of those that a cut has halved."""
        yield from self._known.find(text)
        plain = _unescaped(text)
        for kind, before, value, after in self._places:
            for at in _occurrences(before, plain):
                start = at + len(before)
                part = _shared_start(plain[start : start + len(value)], value)
                end = start + len(part)
                if part and (_CUT_AFTER.match(text, end) or plain.startswith(value + after[:1], start)):
                    yield Finding(start, end, kind)
            for end in _occurrences(after, plain):
                part = _shared_start(plain[max(end - len(value), 0) : end][::-1], value[::-1])
                start = end - len(part)
                if part and _CUT_BEFORE.search(text, max(start - WIDEST_GAP, 0), start):
                    yield Finding(start, end, kind)


def scan_of(source: Source) -> Scan:
    """Workers that ask about one book wait for a single scan of it."""
    with _scanning:
        return _scan(source.text)


@lru_cache(maxsize=DOCUMENTS_CACHED)
def _scan(document: str) -> Scan:
    return Scan(document)


def _spells(run: list[re.Match[str]], wanted: tuple[str, ...]) -> bool:
    close = all(word.start() - last.end() <= WIDEST_GAP for last, word in pairwise(run))
    return close and tuple(word[0] for word in run) == wanted


def _shared_start(one: str, other: str) -> str:
    same = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return "".join(character for character, _ in same).rstrip()


def _occurrences(anchor: str, text: str) -> Iterator[int]:
    at = text.find(anchor) if len(anchor) == ANCHOR_CHARS else -1
    while at >= 0:
        yield at
        at = text.find(anchor, at + 1)


def _unescaped(text: str) -> str:
    """Prompts turn a document's `<` into `‹`. Offsets stay valid."""
    return text.replace("‹", "<").replace("＜", "<")
