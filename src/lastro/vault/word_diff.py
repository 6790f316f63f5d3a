"""Finds where two versions of a text differ, word by word, and where a place in one is in the other."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

_PARAGRAPH = re.compile(r"[^\n]+\n*|\n+")
# A number is one word, with its separators.
_WORD = re.compile(r" ?(?:\w+(?:[.,/-]\d+)*|\S)|\s")
# Among more pieces than this the commonest are passed over, as they make the comparison quadratic.
_MOST_EXACT = 3_000


class Change(NamedTuple):
    """`old[old_start:old_end]` became `new[start:end]`. Either may be empty."""

    old_start: int
    old_end: int
    start: int
    end: int

    def undone(self) -> "Change":
        return Change(self.start, self.end, self.old_start, self.old_end)


def changes_between(old: str, new: str) -> list[Change]:
    """In order. Paragraphs are matched first, so that a new one borrows no words from its neighbour.

    >>> changes_between("Multa de três aluguéis.", "Multa de dois aluguéis.")
    [Change(old_start=8, old_end=13, start=8, end=13)]
    """
    paragraphs = _differing(_PARAGRAPH, old, new, Change(0, len(old), 0, len(new)))
    return [words for within in paragraphs for words in _differing(_WORD, old, new, within)]


def moved(offset: int, changes: Sequence[Change]) -> int:
    """Where the old text's character is in the new text. One that was replaced gives its replacement."""
    shift = 0
    for change in changes:
        if offset < change.old_start:
            break
        if offset < change.old_end:
            return change.start
        shift = change.end - change.old_end
    return offset + shift


def _differing(piece: re.Pattern[str], old: str, new: str, within: Change) -> Iterator[Change]:
    before, after = piece.findall(old, *within[:2]), piece.findall(new, *within[2:])
    old_at = list(accumulate(map(len, before), initial=within.old_start))
    new_at = list(accumulate(map(len, after), initial=within.start))
    matcher = SequenceMatcher(None, before, after, autojunk=max(len(before), len(after)) > _MOST_EXACT)
    for tag, old_first, old_stop, first, stop in matcher.get_opcodes():
        if tag != "equal":
            yield Change(old_at[old_first], old_at[old_stop], new_at[first], new_at[stop])
