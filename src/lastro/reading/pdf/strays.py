"""Finds the short lines of a scan that Tesseract passes over: a number, or the dots of omitted wording."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from lastro.reading.pdf.graphics import Box
from lastro.reading.pdf.layout import Word, usual_size
from lastro.reading.pdf.textlines import Grey, Mask, ink_of


class Stray(NamedTuple):
    """A row of ink that has no word. The box is in points."""

    box: Box
    # How many dots it has, if it has nothing else.
    dots: int


def strays_of(picture: Grey, dpi: int, words: Sequence[Word]) -> Iterator[Stray]:
    """Those that begin where the lines near them begin, as a stain or a signature seldom does."""
    scale, size = dpi / 72, usual_size(words)
    em = size * scale
    for firsts in _margins(words, size):
        x = firsts[0].left
        left = max(round(x * scale - em / 2), 0)
        inked = np.asarray(ink_of(picture[:, left : left + round(3 * em)]).any(axis=1))
        for word in words:
            if x - size < word.right and word.left < x + 3 * size:
                top, bottom = word.y - 0.95 * word.size, word.y + 0.35 * word.size
                inked[max(round(top * scale), 0) : max(round(bottom * scale), 0)] = False
        for top, bottom in _runs(inked):
            if bottom - top > 1.3 * em or not any(abs(w.y - bottom / scale) < 6 * size for w in firsts):
                continue
            room = min(top, round(em))
            row = ink_of(picture[top - room : bottom + room, left:])[room : room + bottom - top]
            marks = _marks(row, em)
            if len(marks) > 2 and ((dotted := _are_dots(marks, bottom - top, em)) or bottom - top > 0.4 * em):
                start, end = left + marks[0][0], left + marks[-1][1]
                yield Stray((start / scale, top / scale, end / scale, bottom / scale), dotted * len(marks))


def _margins(words: Sequence[Word], size: float) -> Iterator[list[Word]]:
    """The first words of three or more lines that begin in one place."""
    lines = (next(line) for _, line in groupby(words, key=lambda word: word.y))
    groups: list[list[Word]] = []
    for first in sorted(lines, key=lambda word: word.left):
        if not groups or first.left - groups[-1][0].left > size:
            groups.append([])
        groups[-1].append(first)
    return (group for group in groups if len(group) > 2 and group[0].left >= 0)


def _runs(inked: Mask) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _marks(row: Mask, em: float) -> list[tuple[int, int]]:
    """From where to where each glyph runs, up to the first wide gap. Dust is too small to be one."""
    marks: list[tuple[int, int]] = []
    for start, end in _runs(np.asarray(row.any(axis=0))):
        if start > (marks[-1][1] if marks else em / 2) + em:
            break
        if end - start > 0.07 * em:
            marks.append((start, end))
    return marks


def _are_dots(marks: Sequence[tuple[int, int]], height: int, em: float) -> bool:
    steps = [after[0] - mark[0] for mark, after in pairwise(marks)]
    is_round = all(end - start < min(2 * height, 0.3 * em) for start, end in marks)
    return height < 0.3 * em and is_round and max(steps) < 1.5 * min(steps)
