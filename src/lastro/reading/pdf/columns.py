"""Puts a page's lines in reading order: column after column, with full-width text where it stands."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from lastro.reading.pdf.bands import Band, bands_of
from lastro.reading.pdf.layout import (
    Column,
    Line,
    Page,
    Rule,
    Span,
    extent,
    line_of,
    rows_of,
    usual_size,
    whole_rules,
)
from lastro.reading.pdf.strips import Strips
from lastro.reading.pdf.wording import ITEM, ends_sentence, hangs, opens_unit

_WORD = re.compile(r"[^\W\d_]\S*")
_MOST_SPLITS = 12
_MOST_GUTTERS = 10
# In lines: more than a label or a cell has.
_TALL = 12


class _Split(NamedTuple):
    above: list[Span]
    head: list[Span]
    left: list[Span]
    right: list[Span]
    below: list[Span]


def columns_of(page: Page, strips: Strips | None = None) -> list[list[Line]]:
    """The page's lines, read in the way that `page.way` names, or else strip by strip."""
    spans = page.spans if page.way == "layout" else [replace(span, cell=None) for span in page.spans]
    regions: Iterator[Sequence[Span]]
    if strips:
        regions = (_with_lines_whole(part) for part in strips.parts(spans) if part)
    elif page.way == "drawn":
        regions = _as_drawn(spans)
    else:
        page = replace(page, rules=whole_rules(page.rules))
        regions = _regions(_with_lines_whole(spans), page, 0 if page.way == "across" else _MOST_SPLITS)
    columns = []
    for rank, region in enumerate(regions):
        column = Column(page.number, rank, *extent(region))
        columns.append([line_of(row, column) for row in rows_of(region)])
    return columns


def _with_lines_whole(spans: Sequence[Span]) -> list[Span]:
    """A narrow justified line falls apart into words, which stand at equal distances as no cells do."""
    runs: list[list[Span]] = []
    starts = Counter(round(span.left) for span in spans if " " in span.text)
    for span in spans:
        if starts[round(span.left)] > 5:
            # The next column's margin, though the gutter be as wide as the gaps.
            runs.append([span])
        elif runs and _is_next_word(runs[-1], span):
            runs[-1].append(span)
        elif runs and len(runs[-1]) == 2 and _is_next_word(runs[-1][1:], span):
            runs.append([runs[-1].pop(), span])
        else:
            runs.append([span])
    # In a typewriter's font every justified line falls apart, so only such runs show the margin.
    ends = Counter(round(run[-1].right) for run in runs if len(run) > 3)
    whole: list[Span] = []
    for run in runs:
        worded = len(run) > 2 and any(span.text.isalpha() and span.text.islower() for span in run[1:])
        worded |= len({span.text for span in run if span.text[:1].isupper()}) > 3
        end = run[-1].right
        if worded and (
            ends[round(end)] > 2 or any(" " in one.text and abs(one.right - end) < 1.5 for one in spans)
        ):
            text, bold = " ".join(span.text for span in run), all(span.bold for span in run)
            whole.append(replace(run[0], text=text, right=run[-1].right, bold=bold))
        else:
            whole += run
    return whole


def _is_next_word(run: list[Span], span: Span) -> bool:
    last = run[-1]
    if " " in span.text or " " in last.text or span.cell or abs(span.y - last.y) > 0.5:
        return False
    gap = span.left - last.right
    return 0 < gap < 6 * span.size and (len(run) == 1 or abs(gap - run[1].left + run[0].right) < 0.4)


def _as_drawn(spans: Sequence[Span]) -> Iterator[Sequence[Span]]:
    """A new column begins wherever the drawing goes back up the page."""
    drawn = sorted(spans, key=lambda span: span.order)
    cuts = [at for at in range(1, len(drawn)) if drawn[at].y < drawn[at - 1].y - drawn[at].size]
    return (drawn[start:end] for start, end in pairwise([0, *cuts, len(drawn)]) if drawn)


def _regions(spans: Sequence[Span], page: Page, splits: int) -> Iterator[Sequence[Span]]:
    if not spans:
        return
    best = _largest_split(spans, page) if splits else None
    if best is None:
        yield spans
    else:
        for part in best:
            yield from _regions(part, page, splits - 1)


def _largest_split(spans: Sequence[Span], page: Page) -> _Split | None:
    """The largest band of rows that a gutter runs through, with columns of text on both sides."""
    rows, size = rows_of(spans), usual_size(spans)
    candidates = []
    # Of two gutters that split as much, the first is the margin, and the second may be its indent.
    for gutter in sorted(_gutters(spans)):
        for band in bands_of(rows, gutter, size, page.rules):
            one = [span for row in rows[band.first : band.end] for span in row if span.left < gutter]
            second = [span for row in rows[band.first : band.last] for span in row if span.left >= gutter]
            # The last words of justified lines may begin in one place too, which the other lines cross.
            crossing = sum(span.right > gutter for span in one)
            candidates.append((crossing - len(one) - len(second), one, second, band))
    for _, one, second, band in sorted(candidates, key=lambda found: found[0]):
        if one and _are_columns(one, second, rows, band, page):
            above, head, below = (
                [span for row in part for span in row]
                for part in (rows[: band.head], rows[band.head : band.first], rows[band.end :])
            )
            return _Split(above, head, one, second, below)
    return None


def _gutters(spans: Sequence[Span]) -> list[int]:
    """Just before the places where most lines begin. A bordered table begins at its border."""
    left, right = extent(spans)
    edges = ((span.cell or span).left for span in spans)
    starts = Counter(int(edge) for edge in edges if edge > left + 0.17 * (right - left))
    found = {start for start, _ in starts.most_common(_MOST_GUTTERS)}
    # A last column may have too few lines to be among those, but nothing crosses the strip before it.
    by_left = sorted(spans, key=lambda span: span.left)
    reaches = accumulate((span.right for span in by_left), max)
    clear = (int(span.left) for reach, span in zip(reaches, by_left[1:], strict=False) if span.left > reach)
    return [start - 3 for start in found.union(islice(filter(starts.__contains__, clear), 1))]


def _are_columns(left: list[Span], right: list[Span], rows: list[list[Span]], band: Band, page: Page) -> bool:
    """Tells columns from the cells of a table, and from labels or numbers beside their text."""
    stacked = max(left[0].y, right[0].y) - 8 > min(left[-1].y, right[-1].y) + 8
    if not stacked and band.last - band.first == len(rows) and _goes_on_in_columns(left, right, page):
        return True
    if stacked or _is_one_loose_line(left, right, page):
        return False
    # A table that has borders of its own is no part of what stands beside it.
    texts = [side for side in (left, right) if not _is_mostly_table(side)]
    if len(texts) < 2 and all(map(_is_text, texts)):
        return True
    in_turn = max(span.order for span in left) < min(span.order for span in right)
    # Within a paragraph, a gutter is only the gaps of a few justified lines.
    apart = not band.first or rows[band.first][0].y - rows[band.first - 1][0].y > 1.6 * left[0].size
    if (in_turn and apart and _runs_on(left, right)) or _divide_page(left, right, page):
        return True
    if band.partial and not (_is_flush(left) and (len(left) >= _TALL or _is_text(left))):
        return False
    if _ruled_across(left, right, page.rules) and not (in_turn and _is_prose(left)):
        return False
    if in_turn:
        # One was drawn after the other, though the first rises beside the second.
        beside = left[-1].y > right[0].y + 4 and (len(right) > 1 or _is_prose(left))
        if beside and min(_words_a_row(left), _words_a_row(right)) >= (3 if page.scanned else 2):
            return True
        lone = len(right) == 1 and _WORD.search(right[0].text) and _is_at_top(left, right)
        if lone and extent(left)[1] < right[0].left and len(rows_of(left)) > 2 and _words_a_row(left) >= 3.5:
            return True
    return _read_as_columns(left, right, apart)


def _read_as_columns(left: list[Span], right: list[Span], apart: bool) -> bool:
    """Judges by the wording, where neither the drawing nor the page's geometry tells."""
    # The sentence at the foot of one goes on at the top of the other.
    is_cut = left[-1].text.endswith("-") or hangs(left[-1].text)
    goes_on = is_cut and right[0].text[:1].islower() and _is_at_top(left, right)
    if goes_on and extent(left)[1] < extent(right)[0] and _is_prose(left):
        return True
    widths = [end - start for start, end in (extent(left), extent(right))]
    if _is_prose(left) and _is_prose(right) and widths[0] > 0.28 * widths[1] and widths[1] > 0.6 * widths[0]:
        return True
    if not (apart or len(right) > 8) or not _is_flush(left) or not _is_text(left):
        return False
    if _is_text(right):
        return min(widths) > 0.25 * max(widths)
    return _is_remainder(left, right)


def gutters_of(columns: Sequence[Sequence[Line]]) -> list[float]:
    """Where each tall column begins that has another to its left."""
    tall = [column[0].column for column in columns if len(column) >= _TALL]
    return [one.left for before, one in pairwise(tall) if before.right < one.left]


def _goes_on_in_columns(left: list[Span], right: list[Span], page: Page) -> bool:
    """Whether the page has the gutter of the one before it, which tells when its own lines are too few."""
    if not page.gutters or any(span.cell for span in (*left, *right)) or not _is_at_top(left, right):
        return False
    (_, end), (start, _) = extent(left), extent(right)
    shared = any(end < gutter < start + 1 < gutter + 4 * right[0].size for gutter in page.gutters)
    opens_page = left[0].y < min(span.y for span in page.spans) + left[0].size
    worded = any(_WORD.search(span.text) for span in right)
    return shared and opens_page and worded and not _ruled_across(left, right, page.rules)


def _is_one_loose_line(left: list[Span], right: list[Span], page: Page) -> bool:
    """Within a column, the gap of a justified line stays open beside the short lines under it."""
    if len(rows_of(right)) > 1:
        return False
    beside = [span for span in left if abs(span.y - right[0].y) < 0.5]
    if beside and len(right) > 1 and _is_next_word([beside[-1], right[0]], right[1]):
        return True
    (first, last), (start, end) = extent(left), extent(page.spans)
    within = right[-1].right < last + 1
    widest = max(0.55 * (end - start), 22 * right[0].size)
    return within or (len(rows_of(left)) < 4 and right[-1].right - first < widest)


def _divide_page(left: list[Span], right: list[Span], page: Page) -> bool:
    """Whether a tall gutter cuts the page into equal parts, whose paragraphs begin each at its own height.

    That needs no running sentences, of which a list of parties or of acts has none.
    """
    least = 2 if _is_at_top(left, right) else _TALL  # The last column may be short.
    if len(left) < _TALL or len(right) < least:
        return False
    (start, end), (second, last) = extent(left), extent(right)
    gap, pitch = second - end, second - start
    parts = (last - start + gap) / pitch
    if not 0 < gap < 0.25 * pitch or round(parts) < 2 or abs(parts - round(parts)) > 0.2:
        return False
    sides = left, [span for span in right if span.left < second + pitch - gap]
    if any(span.cell for side in sides for span in side) or min(map(_words_a_row, sides)) < 2:
        return False
    heights = [{round(span.y) for span in side} for side in sides]
    level = len(heights[0] & heights[1])
    # A table may be as low, but its cells' lines are level with one another.
    if left[-1].y - left[0].y < 0.3 * page.height and level > 0.6 * min(map(len, heights)):
        return False
    paired = level > 0.9 * max(map(len, heights))
    wrapped = sum(end - span.right < 1 or span.text[:1].islower() for span in left)
    if paired and wrapped < 0.3 * len(heights[0]):
        # Row for row, with few lines that wrap: it may be a list of names and their posts.
        return False
    one, other = map(_paragraph_heights, sides)
    together = sum(any(abs(y - beside) < 1 for beside in other) for y in one)
    # The cells of a table's row begin together.
    return together <= 0.75 * min(len(one), len(other)) and not _ruled_across(left, right, page.rules)


def _paragraph_heights(spans: list[Span]) -> list[float]:
    """Those of the rows that have room above them, or that follow a short one."""
    start, end = extent(spans)
    return [
        row[0].y
        for above, row in pairwise(rows_of(spans))
        if row[0].y - above[0].y > 1.6 * row[0].size or above[-1].right < end - 0.3 * (end - start)
    ]


def _ruled_across(left: list[Span], right: list[Span], rules: Sequence[Rule]) -> bool:
    """Whether the two sides are ruled at the same heights, as the rows of a table are."""
    start, end = extent(left)[1], extent(right)[0]
    top, bottom = min(left[0].y, right[0].y), max(left[-1].y, right[-1].y)
    inner = [rule for rule in rules if top < rule.y < bottom]
    leaving = {round(rule.y) for rule in inner if rule.left < start <= rule.right}
    entering = {round(rule.y) for rule in inner if rule.left <= end < rule.right}
    if any(span.cell for span in left) and any(span.cell for span in right):
        return False
    return len(leaving & entering) >= max(2, 0.6 * min(len(leaving), len(entering)))


def _words_a_row(spans: list[Span]) -> float:
    return sum(len(_WORD.findall(span.text)) for span in spans) / len(rows_of(spans))


def _is_prose(spans: list[Span]) -> bool:
    """Rows of several words, of which many run on into the next or fill their column."""
    rows = rows_of(spans)
    if len(rows) < 3 or (words := _words_a_row(spans)) < 3.5:
        return False
    flowing = sum(row[0].text[:1].islower() for row in rows)
    return flowing >= 0.25 * len(rows) or (len(rows) >= 8 and words >= 5)


def _is_text(spans: list[Span]) -> bool:
    """Sentences and provisions, however narrow, and whatever tables stand among them."""
    free = [span for span in spans if not span.cell]
    rows = [" ".join(span.text for span in row) for row in rows_of(free)]
    if len(rows) < 3 or _words_a_row(free) < 2.2:
        return False
    running = sum(
        opens_unit(row) or bool(ITEM.match(row)) or (row[:1].islower() and not ends_sentence(above))
        for above, row in pairwise(["", *rows])
    )
    # The cells of a table wrap too, but seldom end in a stop.
    return running >= max(0.35 * len(rows), 2) and any(map(ends_sentence, rows))


def _runs_on(left: list[Span], right: list[Span]) -> bool:
    """Whether a band of two or three lines is one text, which goes on at the top of the second column."""
    if not 1 < len(rows_of(left)) < 4 or min(_words_a_row(left), _words_a_row(right)) < 3:
        return False
    first = right[0].text
    goes_on = first[:1].islower() and not ends_sentence(left[-1].text)
    clear = right[0].left - extent(left)[1] > 0.8 * left[0].size and right[0].y < left[0].y + 4
    return clear and (goes_on or opens_unit(first) or bool(ITEM.match(first)))


def _is_flush(spans: list[Span]) -> bool:
    """One column, whose lines begin at its margin or at its indent."""
    free = [span for span in spans if not span.cell]
    starts = Counter(round(span.left) for span in free)
    return sum(count for _, count in starts.most_common(2)) > 0.55 * len(free)


def _is_mostly_table(spans: list[Span]) -> bool:
    return sum(span.cell is not None for span in spans) > 0.7 * len(spans)


def _is_at_top(left: list[Span], right: list[Span]) -> bool:
    return abs(right[0].y - left[0].y) < 1.5 * left[0].size


def _is_remainder(left: list[Span], right: list[Span]) -> bool:
    """Whether this is the short last column of a text: its few lines stand beside the first of the other."""
    rows, beside = rows_of(right), rows_of(left)
    steps = [below[0].y - above[0].y for above, below in pairwise(rows)]
    size = left[0].size
    at_top = _is_at_top(left, right) and all(step < 4 * size for step in steps)
    short = len(beside) >= max(2 * len(rows), 8) or (len(rows) < 4 and _words_a_row(right) >= 3)
    clear = extent(right)[0] - extent(left)[1] > 0.8 * size
    worded = any(span.text[:1].isalpha() for span in right) or hangs(beside[-1][-1].text)
    return at_top and short and clear and worded
