"""Doubts a page at whose edge furniture seems to have stayed, or text to have gone as furniture."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz import fuzz

from lastro.captions import case_of, is_letterhead
from lastro.messages import Message
from lastro.model import Doubt, Removed
from lastro.reading.pdf.layout import Page, Span, rows_of, same_size, usual_size
from lastro.reading.pdf.wording import ITEM, LABEL, ends_sentence, is_part_title, opens_unit

# In percent. Far less than it takes to remove a row.
_ALIKE = 75
_SHORTEST = 12
# The share of the page's height, at either end, that is margin on any sheet.
_MARGIN = 0.08
_FEW_PAGES = 4


def kept_furniture(pages: Sequence[Page], removed: Sequence[Removed]) -> Iterator[Doubt]:
    """OCR may change a header's wording: compares the outermost rows with what is kept and lost nearby."""
    scanned = {page.number for page in pages if page.scanned}
    near = [page for page in pages if not scanned.isdisjoint(range(page.number - 2, page.number + 3))]
    kept = {page.number: _outermost(page) for page in near}
    furniture: dict[int, list[str]] = defaultdict(list)
    for part in removed:
        furniture[part.page or 0].append(part.text)
    for number, rows in kept.items():
        others = [n for n in range(number - 2, number + 3) if n != number and {n, number} & scanned]
        if any(
            fuzz.ratio(text, other) >= _ALIKE
            for top, text in rows.items()
            for n in others
            for other in (*furniture[n], kept.get(n, {}).get(top, ""))
        ):
            yield Doubt(number, Message("reading.doubt_furniture"))


def kept_headers(pages: Sequence[Page]) -> Iterator[Doubt]:
    """Finds the line that still tops every page, in the same place."""
    written = [page for page in pages if page.spans]
    tops = [min(page.spans, key=lambda span: span.y) for page in written]
    if len(tops) < 2 or len({(top.text, round(top.y)) for top in tops}) > 1:
        return
    # A row of several parts is rather a table's header.
    if not tops[0].cell and _outermost(written[0]).get(True) == tops[0].text:
        yield from (Doubt(page.number, Message("reading.doubt_furniture")) for page in written)


def lost_text(whole: Sequence[Page], kept: Sequence[Page], removed: Sequence[Removed]) -> Iterator[Doubt]:
    """Finds a line that is set like the text, and went only because a few other pages have it there too."""
    headers = [part for part in removed if part.reason == "running_header"]
    counts = Counter(part.text for part in headers)
    rare: dict[int | None, list[str]] = defaultdict(list)
    for part in headers:
        if counts[part.text] <= _FEW_PAGES and not is_letterhead(part.text):
            rare[part.page].append(part.text)
    for before, page in zip(whole, kept, strict=True):
        orders = {span.order for span in page.spans}
        gone = (span for span in before.spans if span.order not in orders)
        suspects = (span for span in gone if any(text.startswith(span.text) for text in rare[page.number]))
        if any(_is_set_like_text(span, page) for span in suspects):
            yield Doubt(page.number, Message("reading.doubt_lost_line"))


def _is_set_like_text(span: Span, page: Page) -> bool:
    """In its type and at its margin, and no further from it than its paragraphs are from one another."""
    if not page.spans or not _MARGIN < span.y / page.height < 1 - _MARGIN:
        return False
    heights = [row[0].y for row in rows_of(page.spans)]
    steps = sorted(below - above for above, below in pairwise(heights))
    gap = min(abs(span.y - heights[0]), abs(span.y - heights[-1]))
    # The widest step may be that under a title.
    is_near = any(abs(gap - step) < 0.7 for step in steps[:-1])
    is_flush = any(abs(span.left - other.left) < 1.5 for other in page.spans)
    return is_near and is_flush and same_size(span.size, usual_size(page.spans))


def _outermost(page: Page) -> dict[bool, str]:
    """The top row and the bottom one, by whether it is the top, unless its wording shows it to be text."""
    rows = rows_of(page.spans)
    ends = {True: rows[0], False: rows[-1]} if rows else {}
    texts = {top: " ".join(span.text for span in row) for top, row in ends.items()}
    return {top: text for top, text in texts.items() if len(text) >= _SHORTEST and not _is_text(text)}


def _is_text(text: str) -> bool:
    titled = is_part_title(text) or opens_unit(text) or case_of(text)
    return bool(titled or ITEM.match(text) or LABEL.match(text)) or ends_sentence(text)
