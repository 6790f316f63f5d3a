"""Takes off a page what one page is enough to know: stamps, watermarks, and line numbers in the margin."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from lastro.captions import is_letterhead
from lastro.model import RemovalReason, Removed
from lastro.reading.markup import line
from lastro.reading.pdf.layout import Page, Span, rows_of, same_size
from lastro.reading.pdf.spans import settle_raised
from lastro.reading.pdf.stamps import BARCODE, FULL_TEXT, SHORT_CASE, is_side_stamp, opens_stamp
from lastro.reading.pdf.wording import ends_sentence

# The share of the page's height, at either end, in which a stamp may stand.
_MARGIN = 0.15
_LINE_NUMBER = re.compile(r"(\d{1,4})\.?")
_CODE = re.compile(r"https?://|www\.|\d{6}|\d\d[/:]\d\d|(?i:código|ICP-Brasil|2\.200-2|11\.419)")


def strip_overprints(pages: Sequence[Page], body_size: float) -> tuple[list[Page], list[Removed]]:
    kept: list[Page] = []
    removed: list[Removed] = []
    for page, numbered in zip(pages, _numbers_by_page(pages), strict=True):
        found: list[tuple[list[Span], RemovalReason]] = [(numbered, "line_number")] if numbered else []
        found += ((row, "running_header") for row in _stamps(page, body_size))
        found += (([span], "running_header") for span in _watermarks(page, body_size))
        found += (([span], "running_header") for span in page.spans if BARCODE.fullmatch(span.text))
        for spans, reason in found:
            removed.append(
                Removed(line(settle_raised(" ".join(span.text for span in spans))), reason, page.number)
            )
        sides = [text for text in page.asides if is_side_stamp(text)]
        removed += (Removed(line(text), "running_header", page.number) for text in sides)
        taken = {span.order for spans, _ in found for span in spans}
        spans = [span for span in page.spans if span.order not in taken]
        kept.append(replace(page, spans=spans, asides=[text for text in page.asides if text not in sides]))
    return kept, removed


def _stamps(page: Page, body_size: float) -> Iterator[list[Span]]:
    """The rows of the stamps in the margins, and of one that closes a document in small print."""
    last = max((span.y for span in page.spans if span.size > 0.95 * body_size), default=0)
    top, foot = _MARGIN * page.height, min((1 - _MARGIN) * page.height, last + 1)
    if not any(opens_stamp(span.text) for span in page.spans if not top < span.y < foot):
        return
    rows = rows_of(page.spans)
    stamped = [any(opens_stamp(span.text) for span in row) and not top < row[0].y < foot for row in rows]
    for index in range(1, len(rows)):
        stamped[index] |= stamped[index - 1] and _goes_on(rows[index - 1], rows[index], body_size)
    if full_text := next((span for span in page.spans if span.y < top and FULL_TEXT.match(span.text)), None):
        for index, row in enumerate(rows):
            # Under the stamp, the text itself may begin.
            apart = row[0].y < full_text.y + 3 or not same_size(row[0].size, body_size)
            stamped[index] |= row[0].y < 0.1 * page.height and apart and _is_label(row)
    unnamed = (at for at, found in enumerate(stamped) if not found and not is_letterhead(rows[at][0].text))
    if (top_row := next(unnamed, None)) is not None:
        span, *others = rows[top_row]
        stamped[top_row] = not others and span.y < 0.2 * page.height and bool(SHORT_CASE.fullmatch(span.text))
    first = 0
    for index, row in enumerate(rows):
        if not stamped[index]:
            first = index + 1
        elif index + 1 == len(rows) or not stamped[index + 1]:
            around = [rows[at][0] for at in (first - 1, index + 1) if 0 <= at < len(rows)]
            if not any(_runs_into(span, other[0]) for span in around for other in (rows[first], row)):
                yield from rows[first : index + 1]


def _is_label(row: list[Span]) -> bool:
    return all(len(span.text) < 50 and span.text[:1].isupper() and not span.text.isupper() for span in row)


def _goes_on(above: list[Span], row: list[Span], body_size: float) -> bool:
    """Whether the row is the rest of the stamp above it."""
    if not same_size(above[0].size, row[0].size) or row[0].y - above[0].y > 1.7 * row[0].size:
        return False
    wrapped = not ends_sentence(above[-1].text) and (row[0].text[:1].islower() or row[0].text[:1].isdigit())
    return bool(_CODE.search(row[0].text)) or (wrapped and row[0].size < max(0.95 * body_size, 8))


def _runs_into(text: Span, stamp: Span) -> bool:
    """A decision may quote a stamp, which is then a line of a paragraph like any other."""
    alike = (
        same_size(text.size, stamp.size)
        and text.bold == stamp.bold
        and abs(text.y - stamp.y) < 1.9 * text.size
    )
    return alike and len(text.text) > 45 and abs(text.left - stamp.left) < 8 * text.size


def _watermarks(page: Page, body_size: float) -> Iterator[Span]:
    """Huge upright words that lie over the text."""
    for mark in page.spans:
        if mark.size > 2.5 * body_size and len(mark.text) > 3:
            under = [
                span
                for span in page.spans
                if span.size < 0.5 * mark.size
                and mark.y - 0.6 * mark.size < span.y < mark.y + 0.3 * span.size
                and min(span.right, mark.right) - max(span.left, mark.left) > 2 * mark.size
            ]
            if len(under) > (1 if page.scanned else 0):
                yield mark


def _numbers_by_page(pages: Sequence[Page]) -> list[list[Span]]:
    """A page with too few lines to tell by goes by the page before it, or else by any that is numbered."""
    found: list[list[Span]] = []
    for page in pages:
        found.append(_line_numbers(page, found[-1] if found else []))
    if most := max(found, key=len, default=[]):
        return [numbers or _line_numbers(page, most) for page, numbers in zip(pages, found, strict=True)]
    return found


def _line_numbers(page: Page, before: list[Span]) -> list[Span]:
    """The numbers in either margin that count the lines. `before` has those of another page."""
    numbers = [span for span in page.spans if len(span.text) < 6 and _LINE_NUMBER.fullmatch(span.text)]
    if len(numbers) < (1 if before else 2):
        return []
    # Headers and stamps may reach further out than the text.
    top, bottom = min(span.y for span in numbers) - 5, max(span.y for span in numbers) + 5
    text = [span for span in page.spans if top < span.y < bottom and not _LINE_NUMBER.fullmatch(span.text)]
    if not text:
        return []
    lefts, rights = sorted(span.left for span in text), sorted(span.right for span in text)
    for margin in (
        [span for span in numbers if span.right < lefts[len(text) // 10] and not span.cell],
        [span for span in numbers if span.left > rights[-1 - len(text) // 10] and not span.cell],
    ):
        series = _series(sorted(margin, key=lambda span: span.y))
        if series and _counts_lines(series, page, before):
            # The count may begin again, under a header or at a new section.
            return [s for s in margin if abs(s.right - series[-1].right) < 1 or s in series]
    return []


def _value(span: Span) -> int:
    return int(span.text.rstrip("."))


def _series(numbers: list[Span]) -> list[Span]:
    """The longest run that rises by one step, of 1, 5 or 10. A page number may stand in the same margin."""
    runs: list[list[Span]] = []
    for number in numbers:
        run = runs[-1] if runs else []
        steps = (_value(run[1]) - _value(run[0]),) if len(run) > 1 else (1, 5, 10)
        if run and _value(number) - _value(run[-1]) in steps:
            run.append(number)
        else:
            runs.append([number])
    return max(runs, key=len, default=[])


def _counts_lines(series: list[Span], page: Page, before: list[Span]) -> bool:
    """Tells them from the numbers of paragraphs, and from the first column of a table."""
    first, last = series[0], series[-1]
    before = _series(sorted(before, key=lambda span: span.y))
    if len(before) > 1 and abs(before[-1].right - first.right) < first.size:
        step = _value(before[1]) - _value(before[0])
        if _value(first) in (step, _value(before[-1]) + step):
            return True
    if len(series) < 2:
        return False
    step = _value(series[1]) - _value(first)
    orders = {span.order for span in series}
    rows = rows_of(s for s in page.spans if s.order not in orders and first.y - 3 < s.y < last.y + 3)
    # A table's rows are not counted.
    rows = [row for row in rows if not row[0].cell and (len(row) == 1 or len(row) > 4)]
    lines = _value(last) - _value(first) + 1
    if len(rows) < 3 or not 0.5 * lines <= len(rows) <= 1.1 * lines or _value(first) % step:
        return False
    if step > 1 and len(series) > 2:
        return len(rows) > 0.8 * lines
    # A table's numbers are drawn with their rows, and in their type.
    in_turn = sum(abs(below.order - above.order) == 1 for above, below in pairwise(series))
    drawn_apart = in_turn >= 0.75 * len(series) and not same_size(first.size, rows[0][0].size)
    if drawn_apart and len(series) > 4:
        return True
    # A sentence runs on from one numbered line to the next, or a justified line wraps.
    margin = max(row[-1].right for row in rows)
    full = [row for row in rows if margin - row[-1].right < 1]
    flowing = sum(
        len(above) == 1 and len(above[0].text) > 40 and not ends_sentence(above[0].text)
        for above, row in pairwise(rows)
        if row[0].text[:1].islower() or (len(full) > 2 and above in full)
    )
    return flowing >= min(0.15 * len(rows), 3)
