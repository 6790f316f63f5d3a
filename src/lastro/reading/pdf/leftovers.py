"""Doubts a page at whose edge a header or a footer seems to have stayed, because OCR changed its wording."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from lastro.captions import case_of
from lastro.messages import Message
from lastro.model import Doubt, Removed
from lastro.reading.pdf.layout import Page, rows_of
from lastro.reading.pdf.wording import ITEM, LABEL, ends_sentence, is_part_title, opens_unit

# In percent. Far less than it takes to remove a row.
_ALIKE = 75
_SHORTEST = 12


def kept_furniture(pages: Sequence[Page], removed: Sequence[Removed]) -> Iterator[Doubt]:
    """Compares the outermost rows that were kept with those of the pages around, and with what these lost."""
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


def _outermost(page: Page) -> dict[bool, str]:
    """The top row and the bottom one, by whether it is the top, unless its wording shows it to be text."""
    rows = rows_of(page.spans)
    ends = {True: rows[0], False: rows[-1]} if rows else {}
    texts = {top: " ".join(span.text for span in row) for top, row in ends.items()}
    return {top: text for top, text in texts.items() if len(text) >= _SHORTEST and not _is_text(text)}


def _is_text(text: str) -> bool:
    titled = is_part_title(text) or opens_unit(text) or case_of(text)
    return bool(titled or ITEM.match(text) or LABEL.match(text)) or ends_sentence(text)
