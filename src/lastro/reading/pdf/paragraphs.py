"""Gathers lines into paragraphs, across columns and pages."""

import re
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from lastro.captions import NOTICE, OFFICE, SITTING, case_of, epigraph_of, is_letterhead, is_upper
from lastro.reading.pdf.contents import is_entry
from lastro.reading.pdf.layout import Block, Line, same_size
from lastro.reading.pdf.wording import (
    BULLET,
    CAPTION,
    CLAUSE,
    DIVISION,
    ITEM,
    LABEL,
    PROVISION,
    REFERENCE,
    REFERENCES_TITLE,
    SECTION_NUMBER,
    ends_sentence,
    hangs,
    is_part_title,
    letters,
    opens,
    opens_unit,
)

_BROKEN_WORD = re.compile(r"\w[-\xad]$")
_ITEM_IN_A_SENTENCE = re.compile(r" \((?:[a-z]|[ivx]{2,4})\) ")
_REST_OF_A_TITLE = re.compile(r"[a-zà-ú]|(?:(?:D[AEO]S?|E) [A-ZÀ-Ú ]{3,40}|[A-ZÀ-Ú]+)$")
# `REDATOR DO ACÓRDÃO` wraps in its narrow column, so that the name stands between its halves.
_HALF_A_LABEL = re.compile(r"RE[DL]ATORA? (?:DO|P/|PARA O?)(?= ?:)")
# The first and the last line of the box that gov.br sets over a signer's name.
_BOX_START, _BOX_END = "Documento assinado digitalmente", "Verifique em http"
_BARE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){0,4}\.?")


@dataclass(frozen=True)
class _Habits:
    """How this document sets its lines."""

    # For each size, the usual distance between two lines of one sentence.
    leadings: dict[float, float]
    # The share of the width that a line may leave unused without ending its paragraph.
    slack: float
    # The lowest baseline of any page.
    foot: float


def paragraphs_of(items: Sequence[Line | Block], body_size: float, first_pages: set[int]) -> list[Block]:
    """`first_pages` are those on which a new document begins."""
    habits = _habits([item for item in items if isinstance(item, Line)])
    blocks: list[Block] = []
    hanging = _hanging_references(items, body_size)
    for index, item in enumerate(items):
        last = blocks[-1] if blocks else None
        if isinstance(item, Block):
            blocks.append(item)
        elif last and item.text == "ACÓRDÃO" and (label := _HALF_A_LABEL.match(last.lines[-1].text)):
            above = last.lines[-1]
            above.text = f"{label[0]} {item.text}{above.text[label.end() :]}"
        elif (
            last
            and last.kind != "table"
            and not (item.page in first_pages and last.lines[-1].page != item.page)
            and (
                item.indent > 0.6 * item.size
                if index in hanging
                else _continues(last.lines, item, habits, body_size)
            )
        ):
            last.lines.append(item)
        else:
            blocks.append(Block([item], "contents" if item.contents else "paragraph"))
    return blocks


def _hanging_references(items: Sequence[Line | Block], body_size: float) -> set[int]:
    """The lines of a bibliography in which only an entry's first line touches the margin."""
    found: set[int] = set()
    for start, title in enumerate(items):
        if isinstance(title, Line) and REFERENCES_TITLE.fullmatch(title.text) and not title.contents:
            lines: list[Line] = []
            for item in islice(items, start + 1, None):
                if isinstance(item, Block) or item.bold or item.size > 1.12 * body_size:
                    break
                lines.append(item)
            indents = [line.indent / line.size for line in lines]
            if indents and indents[0] < 0.6 and 0.6 < max(indents) < 5:
                found.update(range(start + 1, start + 1 + len(lines)))
    return found


def _habits(lines: Sequence[Line]) -> _Habits:
    steps, rooms, ends = defaultdict(list), [], []
    for above, line in pairwise(lines):
        if above.column != line.column or above.size != line.size:
            continue
        if not ends_sentence(above.text):
            if line.text[:1].islower():
                steps[line.size].append(line.y - above.y)
                rooms.append(_room([above], line))
        elif _room([above], line) > 0.3:
            ends.append((above, line))
    leadings = {size: min(statistics.median(found), 2.4 * size) for size, found in steps.items()}
    # Text wrapped by a count of characters is much more ragged than text that was measured.
    ragged = sorted(rooms)[int(0.95 * len(rooms))] if rooms else 0
    habits = _Habits(leadings, min(max(ragged, 0.04), 0.12), max((line.y for line in lines), default=0))
    marked = sum(
        _is_spaced([above], line, habits) or line.left > above.left + line.size for above, line in ends
    )
    # Where room or an indent marks the paragraphs, a line that is somewhat short means nothing.
    return replace(habits, slack=0.25) if marked > 0.9 * len(ends) > 1 and ragged > 0.02 else habits


def _continues(lines: list[Line], line: Line, habits: _Habits, body_size: float) -> bool:
    above = lines[-1]
    if above.contents or line.contents:
        return _continues_entry(above, line)
    if (boxed := _continues_signature_box(lines, line)) is not None:
        return boxed
    flows = line.text[:1].islower() and not ends_sentence(above.text) and not _is_item(line, above)
    if _is_parted_by_title(lines, line) or _is_under_issuer(lines, line):
        return False
    is_alike = same_size(above.size, line.size)
    # A page may have been scanned at another scale than the one before it.
    if _BROKEN_WORD.search(above.text[-2:]) and flows and (is_alike or above.page != line.page):
        return True
    if not is_alike:
        return (
            flows and _room(lines, line) < 0 and 0.8 < above.size / line.size < 1.25 and _is_near(above, line)
        )
    if _is_spaced(lines, line, habits):
        return _is_near(above, line) and (flows or hangs(above.text)) and _room(lines, line) < 0.1
    if flows:
        return not _is_title(lines, body_size) or line.bold == above.bold or _room(lines, line) < 0
    if _is_after_page_break(lines, line, habits):
        return False
    if (opening := _opens_paragraph(lines, line)) is not None:
        return not opening
    if _is_title(lines, body_size):
        return _continues_title(lines, line, habits, body_size)
    return _continues_prose(lines, line, habits.slack)


def _continues_signature_box(lines: list[Line], line: Line) -> bool | None:
    """Each box is one paragraph. None where there is no box."""
    above = lines[-1]
    if line.text == _BOX_START and not hangs(above.text):
        return False
    if lines[0].text != _BOX_START:
        return None
    if above.text.startswith(_BOX_END):
        return False
    return True if len(lines) < 4 and 0 < line.y - above.y < 1.6 * line.size else None


def _is_after_page_break(lines: list[Line], line: Line, habits: _Habits) -> bool:
    """A page that is left half empty ends its text, unless notes or a figure take up the rest."""
    above = lines[-1]
    if above.page == line.page or above.y > 0.7 * habits.foot or hangs(above.text):
        return False
    return _room(lines, line) > 0.11 or (is_upper(line.text) and not is_upper(above.text))


def _is_parted_by_title(lines: list[Line], line: Line) -> bool:
    """A part's title stands alone, unless it is only the last or the first word of a longer one."""
    above = lines[-1]
    if SITTING.fullmatch(line.text) and line.text[0].isdigit() and " " in line.text:
        return not hangs(above.text)
    if is_part_title(line.text):
        return not hangs(above.text) or line.bold != above.bold
    return len(lines) == 1 and is_part_title(above.text) and not _REST_OF_A_TITLE.match(line.text)


def _is_under_issuer(lines: list[Line], line: Line) -> bool:
    """A gazette stacks an act's title under the name of its issuer, in the same type."""
    if len(lines) > 4 or not all(is_upper(one.text) for one in lines) or hangs(lines[-1].text):
        return False
    is_title = epigraph_of(line.text) or NOTICE.match(line.text)
    return bool(is_title and (is_letterhead(lines[0].text) or OFFICE.match(lines[0].text)))


def _continues_entry(above: Line, line: Line) -> bool:
    """A title too long for one line has its page number on the last."""
    if not (above.contents and line.contents) or is_entry(above) or above.bold != line.bold:
        return False
    numbered = opens_unit(line.text) or SECTION_NUMBER.match(line.text)
    return not numbered and (line.text[:1].islower() or _room([above], line) < 0.3)


def _is_near(above: Line, line: Line) -> bool:
    return above.column != line.column or line.y - above.y < 2.6 * line.size


def _is_spaced(lines: list[Line], line: Line, habits: _Habits) -> bool:
    """Whether there is more room above the line than between the lines of a paragraph."""
    above = lines[-1]
    if above.column != line.column:
        return above.page == line.page and line.y - above.y > 1.9 * line.size
    if len(lines) > 1 and lines[-2].column == above.column:
        leading = max(above.y - lines[-2].y, line.size)
    elif above.bold and line.bold:
        # Titles seldom wrap, so the document says little of their leading.
        leading = max(habits.leadings.get(line.size, 0), 1.35 * line.size)
    else:
        leading = habits.leadings.get(line.size, 1.35 * line.size)
    return line.y - above.y > 1.18 * leading + 0.5


def _room(lines: list[Line], line: Line) -> float:
    """The share of the width that would be left if the line's first word were on the line above."""
    above = lines[-1]
    word = line.text.partition(" ")[0]
    needed = (len(word) + 1) * (line.right - line.left) / len(line.text)
    right = above.column.right
    if len(lines) > 1 and lines[-2].column == above.column and above.indent > 2 * above.size:
        # A block that is set in may have a right margin of its own.
        right = max(other.right for other in (*lines[-4:], line) if other.column == above.column)
    # A column's longest line is no measure on a page of short lines.
    width = max(above.column.right - above.column.left, 15 * above.size)
    right = max(right, above.column.left + 15 * above.size)
    return (right - above.right - needed) / width


def _is_item(line: Line, above: Line) -> bool:
    """Whether a line in small letters is an item, such as `b) ...`, and not the rest of a sentence."""
    return bool(ITEM.match(line.text)) and not hangs(above.text)


def _opens_paragraph(lines: list[Line], line: Line) -> bool | None:
    """What the line's first words decide, if they decide anything."""
    above, text = lines[-1], line.text
    finished = ends_sentence(above.text)
    if opens_unit(text):
        return finished or not hangs(above.text) or _room(lines, line) > 0.15
    if BULLET.match(text) and not text.startswith("o "):
        return text[0] not in "-–—" or finished or _room(lines, line) > 0.1 or text[0] == lines[0].text[0]
    if item := ITEM.match(text):
        first = ITEM.match(lines[0].text)
        if (
            text[0] == "("
            and _room(lines, line) < 0.15
            and any(_ITEM_IN_A_SENTENCE.search(other.text) for other in lines[-4:])
        ):
            return False
        sibling = first is not None and first.lastgroup == item.lastgroup and not hangs(above.text)
        return finished or sibling or _room(lines, line) > 0.1 or line.bold != above.bold
    if (
        LABEL.match(text)
        and not hangs(above.text)
        and (finished or LABEL.match(lines[0].text) or " :" in text[:32] or case_of(lines[0].text))
    ):
        return True
    if REFERENCE.match(lines[0].text) and not is_upper(lines[0].text):
        return True if finished and REFERENCE.match(text) and not above.text.endswith(";") else None
    if LABEL.match(lines[0].text) and line.left > lines[0].left + 4 * line.size and not finished:
        return False
    return True if CAPTION.match(text) and not hangs(above.text) else None


def _is_title(lines: list[Line], body_size: float) -> bool:
    first = lines[0]
    if len(lines) > 5 or opens(PROVISION, first.text):
        return False
    named = opens(DIVISION, first.text) or (opens(CLAUSE, first.text) and is_upper(first.text))
    return named or all(line.bold for line in lines) or first.size > 1.12 * body_size


def _continues_title(lines: list[Line], line: Line, habits: _Habits, body_size: float) -> bool:
    above = lines[-1]
    if _BARE_NUMBER.fullmatch(above.text) or hangs(above.text):
        return True
    if above.bold != line.bold or above.column != line.column or SECTION_NUMBER.match(line.text):
        return _room(lines, line) < 0 and not ends_sentence(above.text) and above.right - above.left > 300
    if ends_sentence(above.text):
        return _continues_prose(lines, line, habits.slack)
    if is_upper(above.text) != is_upper(line.text):
        return _room(lines, line) < 0 or not letters(line.text)
    if above.bold and is_upper(line.text) and SECTION_NUMBER.match(lines[0].text):
        return True
    # A notice stacks its kind, its number and its object, one under the other.
    if above.bold and is_upper(line.text) and abs(line.left - above.left) < 1 and not LABEL.match(line.text):
        return (
            line.y - above.y < 1.35 * line.size or _room(lines, line) < 0.1 or above.size > 1.12 * body_size
        )
    centred = abs(above.left + above.right - line.left - line.right) < 6 and above.indent > 2
    return above.size > 1.12 * body_size or _room(lines, line) < 0.1 or (centred and above.bold)


def _continues_prose(lines: list[Line], line: Line, slack: float) -> bool:
    above = lines[-1]
    room = _room(lines, line)
    shift = (
        line.left - above.left if above.column == line.column else line.indent - above.indent
    ) / line.size
    if not ends_sentence(above.text):
        if hangs(above.text) or _BROKEN_WORD.search(above.text[-2:]):
            return room < 0.6 or not above.text.endswith(",")
        if line.bold and not above.bold and above.column != line.column:
            return False
        return room < 0.11 + slack and not (
            len(lines) > 1 and abs(shift) > 0.8 and above.column == line.column
        )
    # A caption may reach both margins, with a gap between.
    short = line.right < line.column.right - 2 * line.size or (len(line.spans) == 2 and is_upper(line.text))
    if room > slack or (line.bold and not above.bold and short):
        return False
    if len(lines) > 1:
        return abs(shift) < 0.8
    hanging = BULLET.match(above.text) or ITEM.match(above.text) or REFERENCE.match(above.text)
    # Two lines that are both set in are two first lines, unless the whole block is set in.
    return (
        shift < -0.8
        or (shift > 0.8 and bool(hanging))
        or (abs(shift) <= 0.8 and not 0.8 < line.indent / line.size < 5)
    )
