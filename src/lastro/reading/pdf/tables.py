"""Gathers tables: runs of lines within one set of borders, or whose spans stand in the same columns."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, takewhile

from lastro.reading.pdf.layout import Block, Cell, Line, Rule, Span, extent, rows_of
from lastro.reading.pdf.wording import BULLET, CAPTION, ITEM, PROVISION, SECTION_NUMBER, hangs, is_part_title

_Track = tuple[float, float]
# In lines. What is drawn back and forth over more is a table drawn column by column.
_TALLEST_ROW = 10
_FIGURE = re.compile(r"(?:R\$ ?)?[-(]?\d[\d.,]*\)? ?%?")


def with_tables(lines: list[Line], rules: Sequence[Rule]) -> Iterator[Line | Block]:
    """A column's lines, those of a table gathered into one block."""
    index = 0
    while index < len(lines):
        if cell := lines[index].cell:
            run = list(takewhile(partial(_is_within, cell), lines[index:]))
            yield _bordered(run)
            index += len(run)
            continue
        may_open = len(lines[index].spans) > 1 or _opens_tall_row(lines[index : index + _TALLEST_ROW])
        run, tracks = _grow(lines, index, rules) if may_open else ([], [])
        if run and _is_table(run, tracks, rules):
            yield _table(run, [_cells(row, tracks) for row in _rows(run, tracks, rules)])
            index += len(run)
        else:
            yield lines[index]
            index += 1


def _opens_tall_row(lines: list[Line]) -> bool:
    """Whether a lone span is the top of a cell, beside which a shorter one is centred or set low."""
    if len(lines) < 2 or not 0 < lines[1].y - lines[0].y < 1.5 * lines[0].size:
        return False
    top, spans = lines[0].spans[0], lines[1].spans
    if len(spans) > 1 and abs(spans[0].left - top.left) < 1 and top.right < spans[1].left:
        return spans[0].text[:1].islower() and hangs(top.text)
    is_beside = all(span.left > top.right or span.right < top.left for span in spans)
    return is_beside and lines[1].y - top.y < 0.8 * top.size and len(_drawn_rows(lines)[0]) > 2


def _drawn_rows(run: list[Line]) -> list[list[Line]]:
    """A row is drawn cell by cell, so the drawing goes back up within it, and never into the row above."""
    rows: list[list[Line]] = []
    for line in run:
        first, row = min(span.order for span in line.spans), [line]
        # Two rows cannot be half a line apart.
        while rows and (
            row[0].y - rows[-1][-1].y < 0.8 * line.size
            or any(span.order > first for above in rows[-1] for span in above.spans)
        ):
            row = rows.pop() + row
        rows.append(row)
    return rows


def _wrapped_rows(run: list[Line]) -> list[list[Line]]:
    """The rows that the drawing shows to have several lines."""
    rows = _drawn_rows(run)
    return [
        row
        for row in rows
        if len(rows) > 1 and 1 < len(row) <= _TALLEST_ROW
        if all(line.y - above.y < 1.5 * line.size for above, line in pairwise(row))
        if any(span.text[:1].islower() for line in row[1:] for span in line.spans)
    ]


def _is_within(table: Cell, line: Line) -> bool:
    return line.cell is not None and line.cell.top == table.top


def _bordered(run: list[Line]) -> Block:
    placed = [(cell, span) for line in run for span in line.spans if (cell := span.cell or line.cell)]
    height, width = (max(cell[axis] for cell, _ in placed) + 1 for axis in (0, 1))
    rows: list[list[list[Span]]] = [[[] for _ in range(int(width))] for _ in range(int(height))]
    for cell, span in placed:
        rows[cell.row][cell.column].append(span)
    return _table(run, [part for row in rows for part in _unpacked(row)])


def _unpacked(row: list[list[Span]]) -> list[list[list[Span]]]:
    """Lines that each run from a name to a figure are rows of their own, though no rule parts them."""
    filled = [index for index, cell in enumerate(row) if cell]
    lines = rows_of(span for cell in row for span in cell)
    if len(filled) < 2 or not all(len(line) == len(filled) and _is_entry(line) for line in lines):
        return [row]
    # By their order, as an upright border may be missing beside one of them.
    return [[[line[filled.index(at)]] if cell else [] for at, cell in enumerate(row)] for line in lines]


def _is_entry(line: list[Span]) -> bool:
    name = line[0].text
    return not name[:1].islower() and not hangs(name) and bool(_FIGURE.fullmatch(line[-1].text))


def _table(run: list[Line], rows: list[list[list[Span]]]) -> Block:
    """Without its empty rows and columns."""
    columns = [[span for cell in column for span in cell] for column in zip(*rows, strict=True)]
    texts = [
        [[span.text for span in cell] for cell, column in zip(row, columns, strict=True) if column]
        for row in rows
        if any(row)
    ]
    tracks = [extent(column) for column in columns if column]
    return Block(run, "table", rows=texts, row_pages=[run[0].page] * len(texts), tracks=tracks)


def _touched(span: Span, tracks: Sequence[_Track]) -> list[int]:
    return [index for index, (left, right) in enumerate(tracks) if span.left < right and left < span.right]


def _widened(tracks: Sequence[_Track], spans: Sequence[Span]) -> list[_Track]:
    merged: list[_Track] = []
    for left, right in sorted([*tracks, *((span.left, max(span.right, span.left + 1)) for span in spans)]):
        if merged and left < merged[-1][1]:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _grow(lines: list[Line], start: int, rules: Sequence[Rule]) -> tuple[list[Line], list[_Track]]:
    """The lines from `start` on that leave the gaps between columns open, and those columns."""
    run: list[Line] = []
    tracks: list[_Track] = []
    for line in lines[start:]:
        fitting = [span for span in line.spans if len(_touched(span, tracks)) < 2]
        # In a wide table, a cell may span two columns.
        spanning = len(tracks) > 3 and all(len(_touched(span, tracks)) < 3 for span in line.spans)
        if (
            line.contents
            or line.cell
            or CAPTION.match(line.text)
            or (len(fitting) < len(line.spans) and not spanning)
        ):
            break
        if run and (line.y - run[-1].y > 4 * line.size or line.size > 1.25 * run[0].size):
            break
        run.append(line)
        tracks = _widened(tracks, fitting)
    # A lone span at the end is the table's only if it is the rest of a cell.
    tied = {id(line) for row in _wrapped_rows(run) for line in row}
    within = (index for index, line in enumerate(run) if len(line.spans) > 1 or id(line) in tied)
    last = max(within, default=len(run))
    for index in range(last + 1, len(run)):
        above, line = run[index - 1 : index + 1]
        wrapped = line.text[:1].islower() or _touched(line.spans[0], tracks) != [0]
        wrapped = wrapped and not is_part_title(line.text)
        if line.y - above.y > 1.5 * line.size or _ruled(above, line, rules) or not wrapped:
            return run[:index], tracks
    return run, tracks


def _ruled(above: Line, line: Line, rules: Sequence[Rule]) -> bool:
    top, bottom = above.y + 0.15 * above.size, line.y - 0.5 * line.size
    return any(top < rule.y < bottom and rule.left <= line.left + 1 < rule.right for rule in rules)


def _is_table(run: list[Line], tracks: list[_Track], rules: Sequence[Rule]) -> bool:
    split = [line for line in run if len(line.spans) > 1]
    ruled = any(_ruled(above, line, rules) for above, line in pairwise(run))
    is_sparse = len(split) < (2 if ruled else 3) or (not ruled and len(split) < 0.3 * len(run))
    if len(tracks) < 2 or (is_sparse and len(_wrapped_rows(run)) < 2):
        return False
    # `RELATOR : MINISTRO` is a label and its value, and `a)   text` a list.
    if sum(line.spans[1].text.startswith(":") for line in split) > len(split) / 2:
        return False
    labelled = [line for line in split if len(line.spans) == 2 or len(tracks) == 2]
    if sum(_is_label(line.spans[0].text) for line in labelled) > 0.7 * len(split):
        return False
    if not ruled and split and _is_justified(split):
        return False
    # The gaps of justified text may line up by chance, but its words do not.
    columns = [
        [span for line in run for span in line.spans if _touched(span, tracks) == [index]]
        for index in range(len(tracks))
    ]
    aligned = sum(map(_is_aligned, columns))
    return aligned >= 2 and (ruled or aligned > 0.7 * len(tracks))


def _is_justified(lines: list[Line]) -> bool:
    """In a narrow column, the two or three words of a line are pushed apart to both margins."""
    words = [span.text for line in lines for span in line.spans]
    flush = sum(line.indent < 1 and line.column.right - line.right < 1.5 for line in lines)
    narrow = lines[0].column.right - lines[0].column.left < 25 * lines[0].size
    gaps = [[after.left - span.right for span, after in pairwise(line.spans)] for line in lines]
    even = sum(len(row) > 1 and max(row) - min(row) < 0.5 for row in gaps) > 0.6 * len(lines)
    worded = sum(word.islower() or (even and word[0].isalpha()) for word in words) > 0.6 * len(words)
    return narrow and flush > 0.6 * len(lines) and worded


def _is_label(text: str) -> bool:
    labels = (BULLET, ITEM, PROVISION, SECTION_NUMBER)
    return len(text) < 16 and any(
        (match := label.match(f"{text} A")) and match.end() >= len(text) for label in labels
    )


def _is_aligned(spans: list[Span]) -> bool:
    lefts, rights = [span.left for span in spans], [span.right for span in spans]
    centres = [(span.left + span.right) / 2 for span in spans]
    return len(spans) > 1 and any(
        sum(abs(edge - sorted(edges)[len(edges) // 2]) < 2.5 for edge in edges) >= max(0.6 * len(edges), 2)
        for edges in (lefts, rights, centres)
    )


def _rows(run: list[Line], tracks: list[_Track], rules: Sequence[Rule]) -> list[list[Line]]:
    """Rules part the rows if there is one for most rows; else a new first cell or extra room does."""
    ruled = [_ruled(above, line, rules) for above, line in pairwise(run)]
    wrapped = _wrapped_rows(run)
    # Where the label is centred, its row begins with the value.
    tops = {id(row[0]) for row in wrapped if row[0].spans[0].order > row[1].spans[0].order}
    opening = [
        line.y - above.y > 1.6 * line.size
        or id(line) in tops
        or (
            _touched(line.spans[0], tracks)[:1] == [0]
            and (len(line.spans) == len(tracks) or not line.text[:1].islower())
            and not all(span.text[:1].islower() for span in line.spans)
            # `Capitania dos`, and under it `Portos`, with the short cells beside it empty.
            and not (len(line.spans) < len(tracks) and hangs(above.spans[0].text))
            and not (len(above.spans) == 1 and _opens_tall_row([above, line]))
        )
        for above, line in pairwise(run)
    ]
    rows = [[run[0]]]
    tied = {id(line) for row in wrapped for line in row[1:]}
    by_rules = sum(ruled) >= max(0.5 * sum(opening), 1) and (sum(ruled) > 1 or sum(opening) < 2)
    for line, opens, cut in zip(run[1:], opening, ruled, strict=True):
        # Shading may skip rows, but two lines that each run from a name to a figure are two rows.
        figures = all(len(one.spans) > 1 and one.text[-1].isdigit() for one in (rows[-1][0], line))
        if cut or (opens and (figures or not (by_rules or id(line) in tied))):
            rows.append([])
        rows[-1].append(line)
    return rows


def _cells(row: list[Line], tracks: list[_Track]) -> list[list[Span]]:
    cells: list[list[Span]] = [[] for _ in tracks]
    for line in row:
        for span in line.spans:
            cells[(_touched(span, tracks) or [0])[0]].append(span)
    return cells
