"""Takes running headers, footers, stamps and page numbers off the pages, and records them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from lastro.captions import GAZETTE, case_of, is_letterhead, is_upper
from lastro.model import Removed
from lastro.reading.markup import line
from lastro.reading.pdf.edges import NEARBY, PAGE_WORD, Row, edge_rows, peers_of
from lastro.reading.pdf.layout import RAISE, Page, same_size
from lastro.reading.pdf.overprints import strip_overprints
from lastro.reading.pdf.spans import settle_raised
from lastro.reading.pdf.stamps import first_pages
from lastro.reading.pdf.stationery import stationery_rows
from lastro.reading.pdf.wording import (
    CLAUSE,
    DIVISION,
    ITEM,
    PROVISION,
    ends_sentence,
    is_part_title,
    letters,
    opens,
)

_PAGE_NUMBER = re.compile(
    r"""[-–—\[(|\s]{0,3}
    (?P<word>(?:p[áa]g(?:ina)?|page|fls?|folha|lauda|p)\.?:?\ ?)?
    (?:(?P<value>\d{1,4})|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))
    (?P<total>\ ?(?:/|de|of)\ ?\d{1,4})?
    [-–—\])|\s]{0,3}""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMED_NUMBER = re.compile(r"(?i)\b(?:p[áa]g(?:ina)?|lauda)[.:]? ?(\d{1,4})(?: ?(?:de|/) ?\d{1,4})?$")
_CODE = re.compile(r"\d\.?\d{3}")
_WEEKDAY = re.compile(r"(?i)(?:-feira|s[áa]bado|domingo), \d\d?º? de ")
_LIKE_A_NOTE = re.compile(r"[\[(]?\d{1,3}[.)\]]? ?[^\W\d].*\.$")
_REPEALED = re.compile(r"\(?(?:revogad|vetad|redação dada|incluíd)", re.IGNORECASE)


def strip_furniture(pages: Sequence[Page], body_size: float) -> tuple[list[Page], list[Removed]]:
    pages, removed = strip_overprints(pages, body_size)
    firsts = first_pages(removed)
    edges = [
        list(edge_rows(page, top, body_size, max((n for n in firsts if n <= page.number), default=1)))
        for page in pages
        for top in (True, False)
    ]
    by_page = {(edge[0].page.number, edge[0].top): edge for edge in edges if edge}
    # Each row's peers stand at the same height on the pages around.
    peers = dict(pair for edge in by_page.values() for pair in peers_of(edge, by_page))
    repeating = {row for row in peers if _repeats(row, peers[row], body_size, len(pages))}
    found: dict[int, list[Row]] = defaultdict(list)
    edges = [_without_form(edge, peers, repeating, body_size) for edge in edges]
    peeled = [_peel(edge, peers, repeating, body_size) for edge in edges]
    furniture = {row for rows in peeled for row in rows}
    for edge, count in zip(edges, map(len, peeled), strict=True):
        # The text may come so close under a letterhead that only another page shows where that ends.
        while 0 < count < len(edge):
            row = edge[count]
            is_known = any(peer in furniture and peer.text == row.text for peer in peers[row])
            if not is_known or is_part_title(row.text) or case_of(row.text):
                break
            count += 1
        if len(pages) == 1:
            count += len(stationery_rows(edge[count:], body_size))
        for row in _peel_scan(edge, count, by_page, furniture, removed):
            found[row.page.number].append(row)
    stamps = _running_asides(pages)
    kept: list[Page] = []
    for page in pages:
        rows = _without_caption(found[page.number], kept[-1] if kept else None, body_size)
        rest = [row for row in by_page.get((page.number, True), ()) if row not in rows]
        if kept and _cuts_sentence(rest, kept[-1], body_size):
            rows.append(rest[0])
        taken = {span.order for row in rows for span in row.spans}
        stamped = [text for text in page.asides if letters(text) in stamps]
        removed += (record for row in rows for record in _records(row))
        removed += (Removed(line(text), "running_header", page.number) for text in stamped)
        spans = [span for span in page.spans if span.order not in taken]
        kept.append(replace(page, spans=spans, asides=[text for text in page.asides if text not in stamped]))
    return kept, sorted(removed, key=lambda record: record.page or 0)


def _without_caption(rows: list[Row], before: Page | None, body_size: float) -> list[Row]:
    """In a short decision the case's name tops most pages, as each opens a part. It is then no header."""
    if before and any(span.y > 0.7 * before.height for span in before.spans):
        return rows
    names = (row for row in rows if row.top and row.size > 0.95 * body_size and case_of(row.text))
    if (name := next(names, None)) is None or name.depth < 0.07 * name.page.height:
        return rows
    # The STF sets the date and the panel right above it.
    return [row for row in rows if not row.top or row.depth < name.depth - 1.7 * name.size]


def _running_asides(pages: Sequence[Page]) -> set[str]:
    """Those on many pages; or on three running, if in capitals or too long for the label of a chart."""
    keys = [set(map(letters, page.asides)) for page in pages]
    counts = Counter(key for found in keys for key in found)
    running = {
        letters(text)
        for at in range(2, len(pages))
        for text in pages[at].asides
        if (text.isupper() or len(text) > 50) and letters(text) in keys[at - 1] & keys[at - 2]
    }
    return running | {key for key, count in counts.items() if count >= max(2, min(len(pages) / 2, 8))}


def _is_steady(row: Row, peers: list[Row], body_size: float) -> bool:
    """Whether it stands unchanged on pages that follow one another, whatever other documents have there."""
    copies = [peer for peer in peers if row.is_copy_of(peer) and peer.document == row.document]
    steps = {peer.page.number - row.page.number for peer in copies}
    if not steps & {-1, 1} or not row.wording:
        return False
    if len(copies) == 1 and row.detached and row.text.isupper() and len(row.text.split()) == 1:
        # As likely the title of two certificates or powers of attorney.
        return False
    if not same_size(row.size, body_size):
        return len(row.spans) < 3 or len(copies) > 1
    # In the type of the text, it may be a table's header, or a formula that closes one act after another.
    apart = any(other.detached for other in (row, *copies)) or row.spans[0].bold
    counts = any(peer.text != row.text for peer in copies)
    return len(row.spans) == 1 and not ends_sentence(row.text) and (apart or counts or len(copies) > 1)


def _names_its_page(row: Row) -> bool:
    """A header that is on one page only, as that of a gazette of two, still has that page's number."""
    named = [match[1] for span in row.spans if (match := _NAMED_NUMBER.search(span.text))]
    ends = [row.spans[:2], row.spans[:-3:-1]] if row.top and row.page.number > 1 else []
    # Close to the words, it is rather the number of a section.
    bare = [pair[0].text for pair in ends if pair[1:] and abs(pair[0].left - pair[1].left) > 6 * row.size]
    outermost = row.depth < 0.075 * row.page.height and row.detached
    return outermost and str(row.page.number) in (*named, *bare) and not _LIKE_A_NOTE.match(row.text)


def _names_its_issue(row: Row) -> bool:
    """A gazette's name and day, in an order that changes from odd pages to even ones."""
    name = GAZETTE.search(row.text)
    # One that opens the first page is the masthead.
    running = name and (name.start() or row.page.number > 1) and _WEEKDAY.search(row.text)
    outermost = row.depth < 0.075 * row.page.height and row.detached
    return bool(running) and outermost and not ends_sentence(row.text)


def _is_content(row: Row) -> bool:
    """A provision or a note is never furniture, however often it falls in the same place."""
    return bool(opens(PROVISION, row.text) or _REPEALED.match(row.text) or row.text.startswith(RAISE))


def _repeats(row: Row, peers: list[Row], body_size: float, page_count: int) -> bool:
    if number := _PAGE_NUMBER.fullmatch(row.text):
        return bool(
            number["word"]
            or number["total"]
            or any(_PAGE_NUMBER.fullmatch(peer.text) or row.offsets & peer.offsets for peer in peers)
            or 0 <= row.page.number - int(number["value"] or -1) <= 2
            # One page taken from a gazette or a book has no other to count by.
            or (page_count == 1 and row.detached and not row.top and row.depth < 0.075 * row.page.height)
        )
    if _is_content(row):
        return False
    if _names_its_page(row) or _names_its_issue(row):
        return True
    peers = [peer for peer in peers if same_size(peer.size, row.size) or row.page.scanned]
    alike = [peer for peer in peers if peer.wording == row.wording]
    copies = [peer for peer in alike if peer.text.replace(" ", "") == row.text.replace(" ", "")]
    small = row.size < 0.95 * body_size
    # Boilerplate may be cut by two pages at the same word.
    midsentence = row.text[:1].islower() and row.text.count(" ") > 5 and not row.detached
    if row.caption or (not small and (is_part_title(row.text) or midsentence)):
        around = min(row.page.number + NEARBY, page_count) - max(row.page.number - NEARBY, 1)
        return len(copies) >= max(0.8 * around, 2)
    if DIVISION.match(row.text) or CLAUSE.match(row.text) or ITEM.match(row.text):
        # As a header, a chapter's name is small, or stands unchanged on page after page.
        named = [peer for peer in alike if peer.text.split()[:2] == row.text.split()[:2]]
        titled = len(row.text.split()) > 2 and not row.text.endswith((".", ";"))
        return bool(named) and (small or (titled and len(named) >= min(page_count - 1, 2)))
    if row.size > 1.15 * body_size:
        letterhead = row.depth < 0.05 * row.page.height and len(copies) == len(peers)
        enough = 1 if letterhead else max(min(page_count, 9) // 2, 1)
        return len(copies) >= enough or _is_steady(row, peers, body_size)
    if not row.top and _LIKE_A_NOTE.match(row.text):
        return bool(copies) and len(copies) == len(peers)
    outermost = small or row.depth < 0.075 * row.page.height
    if not outermost and len(copies) == 1 and row.text.count(" ") > 4 and ends_sentence(row.text):
        # Two pages may open or close with the same sentence, such as a penalty.
        return False
    numbered = any(row.offsets & peer.offsets for peer in peers)
    paged = bool(alike) and bool(PAGE_WORD.search(row.text))
    # At the head of a page, it may be one numbered title after another.
    outermost |= not row.top and row.detached and bool(alike) and numbered
    return bool(copies) or (outermost and (bool(alike) or numbered)) or (paged and len(row.text) < 90)


def _without_form(
    edge: list[Row], peers: dict[Row, list[Row]], repeating: set[Row], body_size: float
) -> list[Row]:
    """Certificates on one form are alike far past the margin. There, what is in the text's type is text."""
    if len(edge) < 4 or not repeating.issuperset(edge):
        return edge
    if not (inner := edge[-1].inner) or not any(peer.inner == inner for peer in peers[edge[-1]]):
        return edge
    return list(takewhile(lambda row: not same_size(row.size, body_size) or _is_margin(row.text), edge))


def _is_margin(text: str) -> bool:
    return is_letterhead(text) or bool(_PAGE_NUMBER.fullmatch(text) or _NAMED_NUMBER.search(text))


def _peel(edge: list[Row], peers: dict[Row, list[Row]], repeating: set[Row], body_size: float) -> list[Row]:
    """The rows of one edge that are furniture: a run from the outside that stands clear of the text."""
    count = 0
    for index, row in enumerate(edge):
        others = peers[row]
        agreeing = [peer for peer in others if peer in repeating]
        steady = row in repeating and _is_steady(row, others, body_size)
        if row in repeating:
            # Where other pages have their text, a line that repeats is text too.
            shared = len(agreeing) < 0.4 * len(others) and any(peer.clearance < 1.8 for peer in others)
            named = _names_its_page(row) or _names_its_issue(row)
            if shared and not (steady or _PAGE_NUMBER.fullmatch(row.text) or named):
                break
        elif _is_outside_furniture(edge[index:], peers, body_size):
            continue
        elif not _fills_slot(row, others, agreeing, body_size):
            break
        everywhere = len(agreeing) == len(others) > 0 and row.depth < 0.09 * row.page.height
        # With one other page to go by, it may be a table's header, unless it is whole and in the margin.
        sure = len(agreeing) > 1 or (len(row.spans) == 1 and row.depth < 0.07 * row.page.height)
        unlike_text = not same_size(row.size, body_size) or (sure and not ends_sentence(row.text))
        number = _PAGE_NUMBER.fullmatch(row.text)
        cornered = number and number["word"] and row.depth < 0.05 * row.page.height
        counts = cornered or (number and any(row.offsets & peer.offsets for peer in agreeing))
        if row.detached or steady or counts or (everywhere and unlike_text):
            count = index + 1
    return edge[:count]


def _peel_scan(
    edge: list[Row],
    count: int,
    by_page: dict[tuple[int, bool], list[Row]],
    furniture: set[Row],
    stamps: Sequence[Removed],
) -> list[Row]:
    """The first `count` rows and those next that a scan repeats, though in another place and size."""
    for index, row in enumerate(edge[count : count + 4], count):
        if _PAGE_NUMBER.fullmatch(row.text):
            continue
        around = (by_page.get((row.page.number + step, row.top), ()) for step in (-2, -1, 1, 2))
        likes = [peer for other in around for peer in other[: index + 2] if row.is_scan_of(peer)]
        # The other pages may have lost theirs already, with a stamp.
        near = (part.text for part in stamps if abs((part.page or 0) - row.page.number) <= 2)
        stamped = row.page.scanned and any(map(row.reads_as, near))
        if not (likes or stamped):
            break
        titled = is_part_title(row.text) or any(label.match(row.text) for label in (DIVISION, CLAUSE, ITEM))
        if titled or row.caption or _is_content(row) or ends_sentence(row.text):
            break
        if stamped or any(one.detached or one in furniture for one in (row, *likes)):
            count = index + 1
    return edge[:count]


def _is_outside_furniture(edge: list[Row], peers: dict[Row, list[Row]], body_size: float) -> bool:
    """Small print with a code, between the edge and a running header, is a stamp that changes by the page."""
    if edge[0].top and edge[0].page.number > 1 and is_letterhead(edge[0].text):
        # A gazette's name is in other type on its first page, which may be the only other.
        return any(row.is_copy_of(peer) and row.offsets for row in edge[1:2] for peer in peers[row]) or any(
            _is_steady(row, peers[row], body_size) for row in edge[1:3]
        )
    coded = edge[0].size < 0.95 * body_size and _CODE.search(edge[0].text) and not _is_content(edge[0])
    return bool(coded) and any(_is_steady(row, peers[row], body_size) for row in edge[1:3])


def _cuts_sentence(edge: list[Row], before: Page, body_size: float) -> bool:
    """A case's number atop one page only, as in a short vote, stands between the halves of a sentence."""
    text = [span for span in before.spans if same_size(span.size, body_size)]
    if len(edge) < 2 or not text or not edge[1].text[:1].islower() or ITEM.match(edge[1].text):
        return False
    row = edge[0]
    named = row.detached and len(row.text) < 70 and is_upper(row.text) and _CODE.search(row.text)
    return bool(named) and not ends_sentence(max(text, key=lambda span: (span.y, span.left)).text)


def _fills_slot(row: Row, peers: list[Row], agreeing: list[Row], body_size: float) -> bool:
    """The header of a chapter too short for it to repeat stands where the other headers do."""
    if _is_content(row) or (not row.top and _LIKE_A_NOTE.match(row.text)) or not row.detached:
        return False
    if row.caption or is_part_title(row.text):
        return False
    if row.size >= 0.95 * body_size and (DIVISION.match(row.text) or CLAUSE.match(row.text)):
        return False
    alike = [peer for peer in agreeing if same_size(peer.size, row.size) and peer.wording]
    reserved = all(peer.clearance > 1.8 for peer in (row, *peers))
    return len(alike) >= max(2, 0 if reserved else 0.5 * len(peers))


def _records(row: Row) -> Iterator[Removed]:
    numbers = [span for span in row.spans if _PAGE_NUMBER.fullmatch(span.text)]
    if header := " ".join(span.text for span in row.spans if span not in numbers):
        yield Removed(line(settle_raised(header)), "running_header", row.page.number)
    yield from (Removed(line(span.text), "page_number", row.page.number) for span in numbers)
