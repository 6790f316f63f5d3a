"""A second opinion on a page's order, from its blank paper alone: the strips between its open gutters.

It asks nothing of the wording, which says little where lines are short, as in a list of parties or signers.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from lastro.reading.pdf.bands import is_dateline
from lastro.reading.pdf.layout import Page, Rule, Span, extent, rows_of, usual_size, whole_rules

_Rows = list[list[Span]]
# In ems. Less than this is a list's labels.
_NARROWEST = 12
# The lines that a masthead and a footer may have.
_OUTER_LINES = 6
_FEWEST_LINES = 8


@dataclass(frozen=True)
class Strips:
    """The rows of a page's body, and where each of its later columns begins."""

    rows: _Rows
    gutters: list[float]

    def parts(self, spans: Sequence[Span]) -> list[list[Span]]:
        """What stands above the body, each strip, and what stands below."""
        parts: list[list[Span]] = [[] for _ in range(len(self.gutters) + 3)]
        top, bottom = self._heights()
        for span in spans:
            parts[0 if span.y < top else -1 if span.y > bottom else 1 + self._side(span)].append(span)
        return parts

    def sides(self, spans: Iterable[Span]) -> list[int]:
        """The strip of each of those that are in the body."""
        top, bottom = self._heights()
        return [self._side(span) for span in spans if top <= span.y <= bottom]

    def breadths(self) -> list[int]:
        """In how many strips each row has text."""
        return [len(set(map(self._side, row))) for row in self.rows]

    def _side(self, span: Span) -> int:
        return bisect_right(self.gutters, span.left)

    def _heights(self) -> tuple[float, float]:
        return min(span.y for span in self.rows[0]), max(span.y for span in self.rows[-1])


def returns(sides: Sequence[int]) -> int:
    """How often an order goes back to a strip that it had left."""
    return sum(later < side for side, later in pairwise(sides))


def strips_of(page: Page) -> Strips | None:
    """Those of a page that is all in columns, none of them much wider than the first."""
    size = usual_size(page.spans)
    starts = list(_open_starts(page.spans, size))
    if not starts:
        return None
    rows, rules = rows_of(page.spans), whole_rules(page.rules)
    runs = (_longest_run(rows, start, rules) for start in starts)
    bodies = {(id(run[0]), len(run)): run for run in runs if len(run) >= max(len(rows) - _OUTER_LINES, 2)}
    for run in sorted(bodies.values(), key=len, reverse=True):
        body = _without_margins(run, size)
        if gutters := _gutters(body, size):
            return Strips(body, gutters)
    return None


def has_welded_lines(page: Page) -> bool:
    """Whether a line runs over a gutter with the columns close around it, as when OCR joins two lines."""
    size = usual_size(page.spans)
    for start in _open_starts(page.spans, size):
        flush = [span.y for span in page.spans if start < span.left < start + 3]
        if min(len(flush), sum(span.right < start for span in page.spans)) >= _FEWEST_LINES and any(
            span.left < start - size and start + size < span.right and abs(span.y - y) < 1.6 * size
            for span in page.spans
            for y in flush
        ):
            return True
    return False


def _open_starts(spans: Sequence[Span], size: float) -> Iterator[float]:
    """Just before each place where a line begins, and few others cross."""
    lefts, rights = sorted(span.left for span in spans), sorted(span.right for span in spans)
    for start in sorted({int(left) - 1 for left in lefts if left > lefts[0] + _NARROWEST * size}):
        if bisect_left(lefts, start) - bisect_right(rights, start) <= _OUTER_LINES:
            yield start


def _longest_run(rows: _Rows, gutter: float, rules: Sequence[Rule]) -> _Rows:
    """The most rows on end in which no text, table or rule crosses the gutter."""
    heights = [rule.y for rule in rules if rule.left < gutter - 30 and gutter < rule.right]
    runs: list[_Rows] = [[]]
    for row in rows:
        if any(span.cell or span.left < gutter < span.right for span in row):
            runs.append([])
        elif runs[-1] and any(runs[-1][-1][0].y < y < row[0].y for y in heights):
            runs.append([row])
        else:
            runs[-1].append(row)
    return max(runs, key=len)


def _without_margins(rows: _Rows, size: float) -> _Rows:
    """A dateline, a footer or a note may leave a gutter open too, but has other type or stands far off."""
    start, end = 0, len(rows)
    gaps = [row[0].y - above[0].y for above, row in pairwise(rows)]
    for at, gap in enumerate(gaps, 1):
        if gap <= 1.6 * size:
            continue
        is_widest = len(rows) > _FEWEST_LINES and at <= 2 and gap > 1.4 * max(gaps[at : at + _FEWEST_LINES])
        if is_widest or (at <= 2 and (_is_odd(rows[:at], size) or is_dateline(rows, at - 1, size))):
            start = at
        elif _is_odd(rows[at:], size) or (len(rows) - at <= 2 and gap > 3.5 * size):
            end = at
            break
    return rows[start:end]


def _is_odd(rows: _Rows, size: float) -> bool:
    return all(abs(span.size - size) > 0.05 * size for row in rows for span in row)


def _is_column(spans: list[Span], size: float) -> bool:
    """Lines that follow one another at a margin, unlike the labels of a chart or the words of a cover."""
    firsts = [row[0] for row in rows_of(spans)]
    flush = sum(first.left < spans[0].left + 4 * size for first in firsts)
    close = sum(below.y - above.y < 3.5 * size for above, below in pairwise(firsts))
    return min(flush, close + 1) > 0.5 * len(firsts) and close > 0


def _line_starts(row: list[Span]) -> Iterator[float]:
    """The words of a loose justified line stand at equal distances, and begin no line of their own."""
    gaps = [math.inf, *(span.left - before.right for before, span in pairwise(row))]
    yield row[0].left
    for at in range(1, len(row)):
        if abs(gaps[at] - gaps[at - 1]) > 0.4:
            yield row[at].left


def _gutters(rows: _Rows, size: float) -> list[float]:
    spans = sorted((span for row in rows for span in row), key=lambda span: span.left)
    reaches = accumulate((span.right for span in spans), max)
    tops = [left for row in rows if row[0].y < rows[0][0].y + 1.5 * size for left in _line_starts(row)]
    starts = {left for row in rows for left in _line_starts(row)}
    edges = [spans[0].left]
    for reach, span in zip(reaches, spans[1:], strict=False):
        if span.left - reach <= 0.8 * size or span.left not in starts:
            continue
        least = 0.65 * (edges[1] - edges[0]) if edges[1:] else _NARROWEST * size
        if span.left - edges[-1] > least and any(span.left <= top < span.left + least for top in tops):
            edges.append(span.left)
    first, *others = (
        [s for s in spans if left <= s.left < end] for left, end in pairwise([*edges, math.inf])
    )
    if not others or not _is_column(first, size):
        return []
    for strip in others:
        left, right = extent(strip)
        worded = sum(len(span.text) > 14 or any(map(str.isalpha, span.text)) for span in strip)
        are_figures = len(strip) > 2 and worded < 0.3 * len(strip)
        if right - left > 1.15 * (edges[1] - edges[0]) or are_figures:
            return []
    return edges[1:]
