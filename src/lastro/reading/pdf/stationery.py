"""Finds the header and the footer of a file of one page, which no other page can show by repeating them."""

import re
from collections.abc import Sequence
from itertools import takewhile

from lastro.captions import GAZETTE, is_letterhead
from lastro.reading.pdf.edges import Row
from lastro.reading.pdf.layout import RAISE
from lastro.reading.pdf.wording import CAPTION, ITEM, LABEL, ends_sentence, opens_unit

_CONTACT = re.compile(
    r"(?i)\bCEP\b|\b\d\d\.?\d{3}-\d{3}\b|\(\d\d\) ?\d{4,5}[- .]\d{4}|\bwww\.|\w@\w+\.|\bCNPJ\b"
    r"|^(?:rua|r\.|avenida|av\.|praça|alameda|travessa|rodovia) .{3,60}\d"
)
_NOTE = re.compile(rf"{RAISE}|[*†]|[\[(]?\d{{1,2}}[.)\]]? ?[^\W\d]|(?i:obs|nota)\b")
# The shares of the page's height that are margin on any sheet, and that a letterhead may fill.
_MARGIN, _LETTERHEAD = 0.075, 0.15
_FOOT = 0.1


def stationery_rows(edge: Sequence[Row], body_size: float) -> list[Row]:
    """Those of an edge's rows that stand in the margin, apart from the text, and are not worded as text."""
    if not edge:
        return []
    rows = _letterhead(edge) if edge[0].top else _footer(edge, body_size)
    while rows and not rows[-1].detached:
        rows.pop()
    # A page that has nothing else is a card or a cover.
    return rows if sum(len(row.spans) for row in rows) < len(edge[0].page.spans) / 2 else []


def _letterhead(edge: Sequence[Row]) -> list[Row]:
    # A gazette's masthead names the file, and the letterheads under it the issuer of each act.
    if edge[0].depth > _MARGIN * edge[0].page.height or not is_letterhead(edge[0].text):
        return []
    if any(GAZETTE.search(row.text) for row in edge):
        return []
    return list(takewhile(_is_of_letterhead, _first_block(edge) or edge))


def _is_of_letterhead(row: Row) -> bool:
    named = is_letterhead(row.text) and not ends_sentence(row.text)
    addressed = _CONTACT.search(row.text) and not row.caption and not LABEL.match(row.text)
    return row.depth < _LETTERHEAD * row.page.height and bool(named or addressed)


def _footer(edge: Sequence[Row], body_size: float) -> list[Row]:
    low = list(takewhile(lambda row: row.depth < _FOOT * row.page.height, edge))
    # Small print goes on from a line above, or opens with its mark, if it is a note or a clause.
    block = _first_block(low)
    if any(_is_text(row.text) for row in block):
        return []
    if any(_CONTACT.search(row.text) for row in block):
        return block
    is_small = all(row.size < 0.95 * body_size and not ends_sentence(row.text) for row in block)
    return block if is_small and any(char.isdigit() for row in block for char in row.text) else []


def _first_block(rows: Sequence[Row]) -> list[Row]:
    """The rows up to the first wide gap. With no such gap, none."""
    return next(([*rows[: at + 1]] for at, row in enumerate(rows) if row.clearance > 1.8), [])


def _is_text(text: str) -> bool:
    return opens_unit(text) or any(label.match(text) for label in (_NOTE, ITEM, CAPTION))
