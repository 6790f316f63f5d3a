"""The values that describe a page. Lengths are in points, and `y` is a baseline, from the top down."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# Raised text stands between these two noncharacters until it is known whether it is a note's mark.
RAISE, LOWER = "\ufdd0", "\ufdd1"
RAISED = re.compile(f"{RAISE}([^{RAISE}{LOWER}]*){LOWER}")

# How a page's lines are ordered: by its columns and tables; by its columns, with nothing taken for a table;
# as they were drawn; or straight across, row by row.
Way = Literal["layout", "no_tables", "drawn", "across"]


class Word(NamedTuple):
    """Glyphs of one style with no space between them. `spaced` tells that a space comes before."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool = False
    font: str = ""
    spaced: bool = True


class Rule(NamedTuple):
    """A horizontal stroke, or the edge of a box."""

    left: float
    right: float
    y: float


class Border(NamedTuple):
    """An upright stroke."""

    x: float
    top: float
    bottom: float


class Cell(NamedTuple):
    """A place in a table that has borders. The lengths are those of the whole table."""

    row: int
    column: int
    top: float
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Span:
    """Words on one baseline with no wide gap: a column's line or a table's cell."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    # Its rank in the order of drawing.
    order: int
    cell: Cell | None = None


@dataclass(frozen=True, slots=True)
class Page:
    """`asides` is text at an angle to the rest: a stamp in the margin, a watermark, an axis label."""

    number: int
    height: float
    spans: Sequence[Span]
    rules: Sequence[Rule] = ()
    asides: Sequence[str] = ()
    scanned: bool = False
    # The wording that was struck through, which is in no span.
    struck: Sequence[str] = ()
    # The wording that a person cannot see, which is in no span either.
    hidden: Sequence[str] = ()
    way: Way = "layout"
    # What OCR made of signatures and stains, which is in no span.
    scrawl: Sequence[str] = ()
    # Where the later columns of the page before begin.
    gutters: Sequence[float] = ()


class Column(NamedTuple):
    """The part of a page in which lines follow one another downwards."""

    page: int
    rank: int
    left: float
    right: float


@dataclass(slots=True)
class Line:
    """The spans of one column that share a baseline, and the notes that they refer to."""

    spans: list[Span]
    column: Column
    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    contents: bool = False
    notes: list["Note"] = field(default_factory=list)

    @property
    def page(self) -> int:
        return self.column.page

    @property
    def cell(self) -> Cell | None:
        return next((span.cell for span in self.spans if span.cell), None)

    @property
    def indent(self) -> float:
        return self.left - self.column.left


@dataclass(slots=True)
class Note:
    """Text that waits for the end of a paragraph: a footnote, or an aside if it has no mark."""

    mark: str | None
    # Each line's wording and page.
    lines: list[tuple[str, int]]


@dataclass(slots=True)
class Block:
    """A paragraph of the output. A table has `rows`: the lines of each cell of each row."""

    lines: list[Line]
    kind: Literal["paragraph", "heading", "quotation", "contents", "table"] = "paragraph"
    level: int = 0
    rows: Sequence[Sequence[Sequence[str]]] = ()
    row_pages: Sequence[int] = ()
    # The wording and the page of each header row that a later page repeats, which is not among the rows.
    repeats: list[tuple[str, int]] = field(default_factory=list)
    # From where to where the text of each of a table's columns runs, in the table's last part.
    tracks: Sequence[tuple[float, float]] = ()

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def page(self) -> int:
        return self.lines[0].page

    @property
    def size(self) -> float:
        return usual_size(self.lines)

    @property
    def bold(self) -> bool:
        return all(line.bold for line in self.lines)


def usual_size(items: Iterable[Word | Span | Line]) -> float:
    """The size in which most of the characters are set."""
    characters: dict[float, int] = Counter()
    for item in items:
        characters[item.size] += len(item.text)
    return max(characters, key=characters.__getitem__, default=0.0)


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.06 * max(one, other)


def extent(spans: Sequence[Span]) -> tuple[float, float]:
    return min(span.left for span in spans), max(span.right for span in spans)


def whole_rules(rules: Iterable[Rule]) -> list[Rule]:
    """The rules, with those that were drawn in pieces, cell by cell, put together."""
    return [Rule(start, end, y) for y, start, end in _joined((y, left, right) for left, right, y in rules)]


def whole_borders(borders: Iterable[Border]) -> list[Border]:
    return [Border(*stroke) for stroke in _joined(borders)]


def _joined(strokes: Iterable[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
    """Each stroke is its place across its own direction, its start and its end."""
    joined: list[tuple[float, float, float]] = []
    for place, start, end in sorted(strokes, key=lambda stroke: (round(stroke[0]), stroke[1])):
        if joined and round(joined[-1][0]) == round(place) and start <= joined[-1][2] + 3:
            joined[-1] = *joined[-1][:2], max(end, joined[-1][2])
        else:
            joined.append((place, start, end))
    return joined


def rows_of(spans: Iterable[Span]) -> list[list[Span]]:
    """The spans by baseline, from the top down and from left to right."""
    rows: list[list[Span]] = []
    for span in sorted(spans, key=lambda span: span.y):
        if rows and span.y - rows[-1][0].y <= 0.45 * max(min(span.size, rows[-1][0].size), 4):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda span: span.left) for row in rows]


def line_of(row: list[Span], column: Column) -> Line:
    longest = row[0] if len(row) == 1 else max(row, key=lambda span: len(span.text))
    return Line(
        spans=row,
        column=column,
        text=" ".join(span.text for span in row),
        left=row[0].left,
        right=max(span.right for span in row),
        y=longest.y,
        size=longest.size,
        bold=longest.bold and all(span.bold for span in row[1:]),
    )
