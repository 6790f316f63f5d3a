"""Finds the bands of a page: the runs of rows through which a gutter stays open, each read on its own.

A band ends at text that crosses the gutter, at a title for which all columns stop, at a rule across the page,
and where the order of drawing shows that the columns begin again.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from lastro.reading.pdf.layout import RAISE, Rule, Span, extent
from lastro.reading.pdf.wording import ends_sentence, opens_unit

_Rows = Sequence[list[Span]]
# In rows. No row of a table is expected to be so tall.
_TALL = 12
_NOTE = re.compile(rf"{RAISE}|[\[(]?\d{{1,3}}[.)\]]? ?[^\W\d]")


class Band(NamedTuple):
    """Indexes of rows. The first column stops at `end`; the rows from there to `last` follow both columns."""

    # Where the title or the table that stands right above it begins.
    head: int
    first: int
    end: int
    last: int
    # Whether it was cut from a longer run, which may be a table or a list of labels and values.
    partial: bool


def bands_of(rows: _Rows, gutter: float, size: float, rules: Sequence[Rule]) -> Iterator[Band]:
    """Those with text to the right of the gutter."""
    if not any(row[-1].left >= gutter and _reach(row, gutter) <= 1.5 * size for row in rows):
        return
    # How far each row reaches past the gutter.
    reach = [_reach(row, gutter) for row in rows]
    runs = {run for overrun in (0, 1.5 * size) for run in _open_runs(reach, overrun)}
    seen = set()
    for start, stop in sorted(runs):
        if not _has_both_sides(rows[start:stop], gutter):
            continue
        for head, first, last, partial in _pieces(rows, start, stop, gutter, size, rules):
            if (first, last) not in seen and _has_both_sides(rows[first:last], gutter):
                seen.add((first, last))
                first = _start_of_band(rows, first, last, gutter, size)
                yield Band(head, first, _end_of_band(rows, first, last, gutter), last, partial)


def _reach(row: list[Span], gutter: float) -> float:
    past = 0.0
    for span in row:
        box = span.cell or span
        if box.left < gutter < box.right:
            past = max(past, box.right - gutter)
        elif gutter <= span.left < gutter + 6 and not span.cell:
            # A line that overruns its column still has the next column's line beside it.
            return 0
    return past


def _open_runs(reach: Sequence[float], overrun: float) -> Iterator[tuple[int, int]]:
    for crossed, run in groupby(range(len(reach)), key=lambda index: reach[index] > overrun):
        indices = list(run)
        if not crossed and len(indices) > 1:
            yield indices[0], indices[-1] + 1


def _has_both_sides(rows: _Rows, gutter: float) -> bool:
    return any(row[0].left < gutter for row in rows) and any(row[-1].left >= gutter for row in rows)


def _pieces(
    rows: _Rows, start: int, stop: int, gutter: float, size: float, rules: Sequence[Rule]
) -> Iterator[tuple[int, int, int, bool]]:
    run = rows[start:stop]
    ruled = set(_ruled_cuts(run, gutter, rules))
    if _is_ruled_table(run, sorted(ruled), gutter, size):
        return
    # A few rows under a brief one are rather a table's header and its cells.
    headed = len(run) <= 6 and all(span.bold or len(span.text.split()) < 4 for span in run[0])
    headed &= run[0][0].size < 1.8 * size  # A masthead is none.
    marked = set() if headed else ruled | set(_drawn_cuts(run, gutter))
    inner = {start + cut for cut in (*marked, *_table_cuts(run, gutter, size))}
    cuts = sorted({start, stop, *inner, *_title_cuts(rows, start, stop, gutter, size)})
    for head, first, last in zip([start, *cuts], cuts, cuts[1:], strict=False):
        if last - first > 1:
            yield head, first, last, bool(marked)


def _is_ruled_table(run: _Rows, cuts: list[int], gutter: float, size: float) -> bool:
    """Three or more low rows, close under one another. Bands of columns are taller, or stand apart."""
    parts = [run[first:last] for first, last in pairwise([0, *cuts, len(run)])]
    parts = [part for part in parts if _has_both_sides(part, gutter)]
    if len(parts) < 3:
        return False
    gaps = [below[0][0].y - above[-1][0].y for above, below in pairwise(parts)]
    tallest = max(map(len, parts))
    apart = any(gap > 3 * size for gap in gaps) and min(gaps) < 0.7 * max(gaps)
    return not apart and tallest < min(_TALL, 0.6 * sum(map(len, parts)))


def _ruled_cuts(run: _Rows, gutter: float, rules: Sequence[Rule]) -> Iterator[int]:
    """The rows under a rule that runs across the columns, and through no text."""
    across = [rule for rule in rules if rule.left < gutter < rule.right and run[0][0].y < rule.y]
    if not across:
        return
    left, right = extent([span for row in run for span in row])
    slack = 0.15 * (right - left)
    heights = [rule.y for rule in across if rule.left < left + slack and rule.right > right - slack]
    for index, (above, row) in enumerate(pairwise(run), 1):
        if any(above[0].y < y < row[0].y - 0.6 * row[0].size for y in heights):
            yield index


def _drawn_cuts(run: _Rows, gutter: float) -> Iterator[int]:
    """The edges of a block of columns that was drawn whole, after all above it and before all below."""
    latest = list(accumulate((max(span.order for span in row) for row in run), max))
    earliest = list(accumulate((min(span.order for span in row) for row in reversed(run)), min))[::-1]
    clean = [index for index in range(1, len(run)) if latest[index - 1] < earliest[index]]
    for first, last in pairwise([0, *clean, len(run)]):
        block = run[first:last]
        if sum(row[0].left < gutter for row in block) > 2 and _is_drawn_in_turn(block, gutter):
            # Rows that are on the left alone belong to the first column that follows them.
            if before := [index for index in range(first) if run[index][-1].left >= gutter]:
                yield min(index for index in clean if index > before[-1])
            if _has_both_sides(run[last:], gutter):
                yield last


def _is_drawn_in_turn(block: _Rows, gutter: float) -> bool:
    """One side and then the other. Rows drawn across are no block, though an edit drew one of them last."""
    drawn = sorted((span for row in block for span in row), key=lambda span: span.order)
    crossings = sum((one.left < gutter) != (other.left < gutter) for one, other in pairwise(drawn))
    return 0 < crossings < max(4, len(block) / 4)


def _slabs(rows: _Rows, start: int, stop: int, size: float) -> Iterator[tuple[int, int]]:
    """The runs of rows with room above and below them in every column."""
    gaps = [at for at in range(start + 1, stop) if rows[at][0].y - rows[at - 1][0].y > 1.9 * size]
    return pairwise([start, *gaps, stop])


def _title_cuts(rows: _Rows, start: int, stop: int, gutter: float, size: float) -> Iterator[int]:
    """A title need not reach the gutter, but the columns stop for it."""
    for index in range(max(start, 1), min(stop, len(rows) - 1)):
        row = rows[index]
        if row[0].size > 1.15 * size and row[-1].left < gutter:
            above, below = row[0].y - rows[index - 1][0].y, rows[index + 1][0].y - row[0].y
            resumes = any(later[-1].left >= gutter for later in rows[index + 1 : index + 3])
            if above > 2 * size and below > 1.4 * size and resumes:
                yield from (index, index + 1)
    for first, last in _slabs(rows, start, stop, size):
        if last - first < 4 and last < stop and _is_centred(rows, first, last):
            after = rows[last : min(last + 3, stop)]
            if _has_both_sides(after, gutter):
                yield from (first, last)


def _is_centred(rows: _Rows, first: int, last: int) -> bool:
    """Whether these rows are a title in the middle of the page, rather than lines of its middle column."""
    title = rows[first:last]
    if not all(len(row) == 1 and (row[0].bold or row[0].text.isupper()) for row in title):
        return False
    left, right = extent([span for row in rows for span in row])
    return all(abs(row[0].left + row[0].right - left - right) < 0.05 * (right - left) for row in title)


def _table_cuts(run: _Rows, gutter: float, size: float) -> Iterator[int]:
    """A table with no borders, or a masthead, may leave the gutter open by chance."""
    if all(span.size > 1.8 * size for span in run[0]) and run[1][0].y - run[0][0].y > 1.9 * size:
        yield 1
    yield from (index + 1 for index in range(min(2, len(run) - 1)) if is_dateline(run, index, size))
    for tabular, group in groupby(range(len(run)), key=lambda index: _is_row_of_cells(run[index])):
        first, *others = group
        if not tabular or len(others) < 2:
            continue
        last = others[-1] + 1
        apart = all(run[at][0].y - run[at - 1][0].y > 1.9 * size for at in (first, last) if 0 < at < len(run))
        across = all(row[0].left < gutter <= row[-1].left for row in run[first:last])
        if apart and (across or _has_both_sides(run[last : last + 3], gutter)):
            # Short lines of the columns may be level too, but the rest of a column is drawn between them.
            orders = [span.order for row in run[first:last] for span in row]
            begun, ended = min(orders), max(orders)
            if not any(begun < span.order < ended for row in (*run[:first], *run[last:]) for span in row):
                yield from (first, last)


def is_dateline(rows: _Rows, index: int, size: float) -> bool:
    """Whether the row has a part at each margin, and room under it. The last begins where no line does."""
    row = rows[index]
    if (
        len(row) != 2
        or row[1].left - row[0].right < 10 * size
        or rows[index + 1][0].y - row[0].y < 1.6 * size
    ):
        return False
    below = [span for later in rows[index + 1 :] for span in later]
    left, right = extent(below)
    is_flush = row[0].left < left + 1.5 and -1.5 < row[1].right - right < 4 * size
    return is_flush and not any(abs(span.left - row[1].left) < 1.5 and " " in span.text for span in below)


def _is_row_of_cells(row: list[Span]) -> bool:
    return len(row) > 1 and not any(
        span.cell or span.text.count(" ") > 2 or span.text[:1].islower() or span.text.endswith((";", ","))
        for span in row
    )


def _start_of_band(rows: _Rows, first: int, stop: int, gutter: float, size: float) -> int:
    """A letterhead may stand over the second column alone. Both columns then begin together under it."""
    start = next(index for index in range(first, stop) if rows[index][0].left < gutter)
    if start == first or start > 4:
        return first
    top = rows[start][0].y
    level = any(row[-1].left >= gutter and row[0].y < top + size for row in rows[start:stop])
    return start if level and top - rows[start - 1][0].y > 1.7 * size else first


def _end_of_band(rows: _Rows, first: int, stop: int, gutter: float) -> int:
    """Short lines under both columns may belong to what follows, and not to the first column."""
    second = [span.order for row in rows[first:stop] for span in row if span.left >= gutter]
    last = max(index for index in range(first, stop) if rows[index][-1].left >= gutter)
    beside = [row[0].order for row in rows[first : last + 1] if row[0].left < gutter]
    in_turn = len(beside) > 1 and max(beside) < min(second)
    gaps = [below[0].y - above[0].y for above, below in pairwise(rows[first : stop + 1])]
    for index in range(last + 1, stop):
        span, gap = rows[index][0], gaps[index - first - 1]
        if _is_footer(rows, index, gaps[: index - first]):
            return index
        if gap <= 1.8 * span.size or span.order < max(second):
            continue
        nearer = stop < len(rows) and stop - index <= 2 and gaps[-1] < gap + 1
        far = gap > max(3.5 * span.size, 1.2 * max(gaps[: index - first - 1], default=0))
        if in_turn or nearer or (far and not span.cell and not rows[index - 1][0].cell):
            return index
    return stop


def _is_footer(rows: _Rows, index: int, gaps: Sequence[float]) -> bool:
    """Whether the last lines, which are no note, stand further off than any others. `gaps` end at them."""
    span = rows[index][0]
    small = span.size < 0.95 * rows[index - 1][0].size
    far = gaps[-1] > max((2.5 if small else 3.5) * span.size, 1.1 * max(gaps[:-1], default=0))
    worded = span.cell or _NOTE.match(span.text) or opens_unit(span.text) or ends_sentence(rows[-1][-1].text)
    return len(rows) - index <= 2 and len(gaps) > _TALL and far and not worded
