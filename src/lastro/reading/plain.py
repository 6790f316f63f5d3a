"""Reads plain text, in which Markdown's headings and pipe tables count as such."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from lastro.files.encoding import decode
from lastro.model import Text
from lastro.reading import markup
from lastro.reading.draft import Draft
from lastro.reading.markup import Piece
from lastro.reading.pagination import page_lines
from lastro.reading.recurring import without_recurring
from lastro.reading.wrapping import Line, Wrapping

_HEADING = re.compile(r"(#{1,6}) (.+)")
_TABLE_RULE = re.compile(r"\|? ?:?-+:? ?(?:\| ?:?-+:? ?)*\|?")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[-=*_]{3,}")


def read_plain(data: bytes, name: str) -> Text:
    return from_plain(decode(data, name))


def from_plain(source: str) -> Text:
    draft = Draft()
    lines = without_recurring(page_lines(source, draft), draft)
    for first, *rest in blocks(lines, Wrapping([line.text for line in lines])):
        if first.markdown.startswith(("```", "~~~")):
            first = replace(first, markdown=f"\\{first.markdown}")
        draft.add(first, *rest)
    return draft.finish()


def blocks(lines: Sequence[Line], wrapping: Wrapping) -> Iterator[list[Piece]]:
    """The headings, tables, quotations and paragraphs in the lines."""
    for (kind, _), group in groupby(zip(_kinds(lines), lines, strict=True), key=lambda pair: pair[0]):
        run = [line for _, line in group]
        if kind == "prose":
            yield from wrapping.paragraphs(run)
        elif kind == "quotation":
            for first, *rest in wrapping.paragraphs([Line(t.lstrip("> "), page) for t, page in run]):
                yield [replace(first, markdown=f"> {first.markdown}"), *rest]
        elif kind == "table":
            rows = [_cells(text) for text, _ in run if not _TABLE_RULE.fullmatch(text)]
            yield [Piece(markup.table(rows), run[0].page)]
        elif kind == "alone":
            yield [Piece(*run[0])]


def _kinds(lines: Sequence[Line]) -> Iterator[tuple[str, int]]:
    """Each line's kind, and a number that is the same for the lines of one block."""
    table_start = None
    for index, (text, _) in enumerate(lines):
        following = lines[index + 1].text if index + 1 < len(lines) else ""
        if "|" not in text:
            table_start = None
        elif ("|" in following and _TABLE_RULE.fullmatch(following)) or (
            table_start is None and text[0] == text[-1] == "|"
        ):
            table_start = index
        if table_start is not None:
            yield "table", table_start
        elif not text.strip("> "):
            yield "blank", 0
        elif _HEADING.match(text) or _RULE.fullmatch(text):
            yield "alone", index
        else:
            yield "quotation" if text.startswith("> ") else "prose", 0


def _cells(row: str) -> list[str]:
    cells = _CELL_BORDER.split(row)
    cells = cells[row.startswith("|") : None if cells[-1] else -1]
    return [cell.replace("\\|", "|") for cell in cells]
