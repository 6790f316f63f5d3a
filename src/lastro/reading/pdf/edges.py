"""Gathers the rows near the top and the foot of each page, and finds their likes on the pages around."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from rapidfuzz import fuzz

from lastro.reading.pdf.layout import Cell, Page, Span, rows_of, same_size, usual_size
from lastro.reading.pdf.wording import (
    LABEL,
    ends_sentence,
    letters,
)

_MOST_ROWS = 8
# In points: how far a footer that follows the text may be from its place on another page.
_DRIFT = 45
# And how far a scanner may shift a page.
_ASKEW = 14
# In pages.
NEARBY = 14
# The share of the page's height, at either end, in which furniture may stand.
_MARGIN, _SCAN_MARGIN = 0.2, 0.35
_NUMBER = re.compile(r"\d+")
_ORDINAL = re.compile(r"(?<!\d)\d{1,4}(?=[ªº°])")
_NUMBER_AT_EDGE = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
PAGE_WORD = re.compile(r"(?i)\b(?:p[áa]g(?:ina)?|fls?|folha|lauda)\b")
_FOLIO = re.compile(rf"{PAGE_WORD.pattern}[.:]? ?\d{{1,4}}")


@dataclass(frozen=True, eq=False)
class Row:
    """A row near the top or the bottom of a page."""

    page: Page
    spans: list[Span]
    text: str
    top: bool
    # From that edge to the baseline.
    depth: float
    size: float
    # From the baseline to the next one inwards, in lines of the page's text.
    clearance: float
    # The wording of that next row.
    inner: str
    # Whether it is of a decision's caption, which opens each of its parts in the same place.
    caption: bool
    # The first page of its document, in a case file.
    document: int

    @property
    def detached(self) -> bool:
        return self.clearance > 1.35

    @cached_property
    def wording(self) -> str:
        """The first page often lacks the `fls. 2` that the others have beside their header."""
        others = " ".join(span.text for span in self.spans if not _FOLIO.fullmatch(span.text))
        return letters(others) or letters(self.text)

    @cached_property
    def offsets(self) -> set[int]:
        """How far a number at either end is from the physical page number."""
        return {int(number) - self.page.number for number in _NUMBER_AT_EDGE.findall(self.text)}

    def level_with(self, other: "Row") -> bool:
        return abs(self.depth - other.depth) <= (_ASKEW if self.page.scanned or other.page.scanned else 3)

    def is_copy_of(self, other: "Row") -> bool:
        """The same words in the same type, but for the page's number. `SÚMULA 7` is no copy of `SÚMULA 6`."""
        if self.wording != other.wording or not (self.page.scanned or same_size(self.size, other.size)):
            return False
        paged = not self.wording or bool(PAGE_WORD.search(self.text))
        return self.text == other.text or (paged and bool(self.offsets & other.offsets))

    def is_scan_of(self, other: "Row") -> bool:
        """As `is_copy_of`, where OCR has read one of the two: a letter may differ, and so may the size."""
        if not (self.page.scanned or other.page.scanned) or len(self.text) < 12 or len(self.wording) < 5:
            return False
        own, others = (_NUMBER.findall(row.text) for row in (self, other))
        ordinals = {*_ORDINAL.findall(self.text), *_ORDINAL.findall(other.text)}
        # OCR takes an ordinal's sign for one more digit: `172 Câmara`.
        own, others = ([n[:-1] if n[:-1] in ordinals else n for n in found] for found in (own, others))
        paged = bool(self.offsets & other.offsets) and (not self.top or bool(PAGE_WORD.search(self.text)))
        numbered_alike = own == others or (paged and own[:-1] == others[:-1])
        return numbered_alike and fuzz.ratio(self.wording, other.wording) >= 90

    def reads_as(self, stamp: str) -> bool:
        return len(self.text) >= 12 and fuzz.ratio(self.text, stamp) >= 90


def edge_rows(page: Page, top: bool, body_size: float, document: int) -> Iterator[Row]:
    """The outermost rows, from the edge inwards."""
    rows = rows_of(page.spans)
    steps = sorted(below[0].y - above[0].y for above, below in pairwise(rows))
    if page.scanned:
        body_size = min(body_size, usual_size(page.spans))
    leading = min(max(steps[len(steps) // 3] if len(steps) > 4 else 0, 1.2 * body_size), 2 * body_size)
    rows = rows if top else rows[::-1]
    # A scan may be smaller than the page that it is pasted on.
    margin = (_SCAN_MARGIN if page.scanned else _MARGIN) * page.height
    in_letterhead = False
    for index, row in enumerate(rows[:_MOST_ROWS]):
        depth = row[0].y if top else page.height - row[0].y
        # A table's header repeats from page to page, and is no furniture. A letterhead in a grid is.
        if depth > margin or (row[0].cell and _runs_past_margin(row[0].cell, page)):
            return
        clearance = abs(rows[index + 1][0].y - row[0].y) if index + 1 < len(rows) else page.height
        text = " ".join(span.text for span in row)
        size = usual_size(row)
        labelled = any(LABEL.match(" ".join(s.text for s in near)) for near in rows[index : index + 3])
        in_letterhead |= depth <= 0.07 * page.height
        caption = top and labelled and size > 0.95 * body_size and depth > 0.07 * page.height
        caption &= not in_letterhead or bool(LABEL.match(text))
        inner = " ".join(span.text for near in rows[index + 1 : index + 2] for span in near)
        found = Row(page, row, text, top, depth, size, clearance / leading, inner, caption, document)
        in_letterhead &= not found.detached
        yield found


def _runs_past_margin(table: Cell, page: Page) -> bool:
    heights = (span.y / page.height for span in page.spans if span.cell and span.cell.top == table.top)
    return any(_MARGIN < height < 1 - _MARGIN for height in heights)


def _is_last_line(row: Row) -> bool:
    """In the text's type and right under it, a row at the foot is text, though other pages end alike."""
    return not row.top and not row.detached and same_size(row.size, usual_size(row.page.spans))


def peers_of(edge: list[Row], by_page: dict[tuple[int, bool], list[Row]]) -> Iterator[tuple[Row, list[Row]]]:
    """For each row, those at the same height on the pages around; or, for one that drifts, its copies."""
    number, top = edge[0].page.number, edge[0].top
    pages = [n for n in range(number - NEARBY, number + NEARBY + 1) if n != number and (n, top) in by_page]
    around = sorted((peer for n in pages for peer in by_page[n, top]), key=attrgetter("depth"))
    depths = [peer.depth for peer in around]
    for row in edge:
        near = around[bisect_left(depths, row.depth - _DRIFT) : bisect_right(depths, row.depth + _DRIFT)]
        wording = row.wording
        copies = [peer for peer in near if peer.wording == wording and row.is_copy_of(peer)]
        counts = any(peer.text != row.text for peer in copies)
        # Two pages may each end in the same signature.
        usual = len(copies) >= max(0.6 * len(pages), 1 if top else 2) and not ends_sentence(row.text)
        if (counts or usual) and not all(map(row.level_with, copies)) and (counts or not _is_last_line(row)):
            yield row, copies
        else:
            near = around[bisect_left(depths, row.depth - _ASKEW) : bisect_right(depths, row.depth + _ASKEW)]
            yield row, list(filter(row.level_with, near))
