"""Checks the order in which each page's lines were put, and tries the other orders where it looks wrong."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from lastro.messages import Message
from lastro.model import Doubt
from lastro.reading.pdf.columns import columns_of
from lastro.reading.pdf.layout import Line, Page, Rule, Span, Way, whole_rules
from lastro.reading.pdf.strips import Strips, has_welded_lines, returns, strips_of
from lastro.reading.pdf.wording import PROVISION, ends_sentence, hangs, opens

_OTHER_WAYS: tuple[Way, ...] = ("no_tables", "drawn", "across")
_ARTICLE = re.compile(r"(?:Art\.?|ART\.?|Artigo|ARTIGO) ?(\d{1,4}(?:\.\d{3})?)(?!\d)(?![º°o.]{0,2}-[A-Z])")
_BROKEN_WORD = re.compile(r"[a-zà-ÿ]{2}-$")

Columns = list[list[Line]]


def checked_columns(page: Page) -> tuple[Page, Columns, list[Doubt]]:
    """The page in the way that reads best, its lines in that way, and the signs that remain."""
    columns, strips = columns_of(page), strips_of(page)
    if strips and _is_disputed(columns, strips, page) and not returns(_drawn_sides(strips, page)):
        # The blank paper and the order of drawing agree with each other.
        columns = columns_of(page, strips)
    signs = _signs(columns, strips, page)
    if signs:
        breaks = _breaks(columns)
        for way in _OTHER_WAYS:
            other = columns_of(replace(page, way=way))
            if _climbs(other):
                continue
            # Losing a sign is not enough: the sentences must also run on better.
            if not _signs(other, strips, page) and _breaks(other) < max(
                breaks, "reading.doubt_article_order" in signs
            ):
                return replace(page, way=way), other, []
    return page, columns, [Doubt(page.number, Message(code)) for code in signs]


def _drawn_sides(strips: Strips, page: Page) -> list[int]:
    return strips.sides(sorted(page.spans, key=lambda span: span.order))


def _is_disputed(columns: Columns, strips: Strips, page: Page) -> bool:
    """Whether the order goes back over an open gutter, where neither a table nor the drawing calls for it."""
    count = returns(strips.sides(span for column in columns for line in column for span in line.spans))
    if not count:
        return False
    if count != returns(_drawn_sides(strips, page)):
        return True
    breadths = strips.breadths()
    # Some programs draw any page straight across, so that only a few returns are evidence of bands.
    is_banded = count < sum(breadth > 1 for breadth in breadths) / 2
    is_table = min(breadths) > len(strips.gutters)
    return not (is_banded or is_table)


def _climbs(columns: Columns) -> bool:
    """Whether a column is followed by the text right above it, as on a page drawn from the bottom up."""
    return any(
        later[-1].spans[0].y < earlier[0].spans[0].y and later[0].column.left < earlier[0].column.left + 30
        for earlier, later in pairwise(columns)
    )


def repeats_lines(spans: Sequence[Span]) -> bool:
    """Whether most of the text is there twice, as when a page is drawn over itself."""
    counts = Counter(span.text for span in spans if len(span.text) > 30)
    # A form repeats some of its lines, any number of times.
    twice = sum(count % 2 == 0 or _is_doubled(text) for text, count in counts.items())
    return twice >= max(3, 0.75 * len(counts)) or (twice >= 3 and _overprinted(spans) >= 3)


def _overprinted(spans: Sequence[Span]) -> int:
    """How many long lines lie over the next, as where two copies of a page drift apart."""
    long = sorted((span for span in spans if len(span.text) > 30), key=lambda span: span.y)
    return sum(
        below.y - above.y < 0.6 * above.size
        and min(above.right, below.right) - max(above.left, below.left) > 5 * above.size
        for above, below in pairwise(long)
    )


def _is_doubled(text: str) -> bool:
    words = text.split()
    half = len(words) // 2
    return half > 1 and (words[:half] == words[half:] or words[::2] == words[1::2]) and words[0] != words[-1]


def _signs(columns: Columns, strips: Strips | None, page: Page) -> list[str]:
    lines = [line for column in columns for line in column]
    is_crossed = (strips and _is_disputed(columns, strips, page)) or (page.scanned and has_welded_lines(page))
    found = {
        "reading.doubt_article_order": _articles_out_of_order(lines),
        "reading.doubt_columns": is_crossed
        or any(
            sign(column, page.rules)
            for column in columns
            for sign in (_is_read_across, _has_equal_parts, _parts_a_word, _is_interleaved)
        ),
        "reading.doubt_broken_sentences": _cut_sentences(columns) >= max(3, len(lines) / 25),
    }
    return [code for code, is_found in found.items() if is_found]


def _articles_out_of_order(lines: Sequence[Line]) -> bool:
    """Whether successive articles are shuffled. Those that a text quotes, in any order, are not its own."""
    acts: list[list[int]] = [[]]
    quoting = False
    for above, line in zip([None, *lines], lines, strict=False):
        match = _ARTICLE.match(line.text)
        if not match or not opens(PROVISION, line.text):
            continue
        number, act = int(match[1].replace(".", "")), acts[-1]
        announced = above is not None and above.text.endswith(":")
        quoting = announced or (quoting and not (act and number == act[-1] + 1))
        if number == 1:
            acts.append([1])
            quoting = False
        elif not quoting:
            act.append(number)
    return any(map(_is_shuffled, acts))


def _is_shuffled(numbers: Sequence[int]) -> bool:
    # Successive wordings repeat a number.
    places = {number: place for place, number in enumerate(dict.fromkeys(numbers))}
    steps = [places[number + 1] - place for number, place in places.items() if number + 1 in places]
    resumed = sum(step > 1 for step in steps)
    return (len(steps) >= 3 and min(steps) < 0) or (resumed >= 2 and len(steps) >= len(places) - 2)


def _is_read_across(column: Sequence[Line], rules: Sequence[Rule]) -> bool:
    """Whether many lines join two runs of prose at one gap, each of which goes on in the line below it."""
    gaps: dict[int, list[tuple[Span, Span]]] = {}
    for line in column:
        for left, right in pairwise(line.spans):
            if min(left.text.count(" "), right.text.count(" ")) >= 3 and not (left.cell and right.cell):
                gaps.setdefault(round(right.left / 40), []).append((left, right))
    for place, pairs in gaps.items():
        near = pairs + gaps.get(place + 1, [])
        flowing = min(sum(pair[side].text[0].islower() for pair in near) for side in (0, 1))
        if len(near) >= 5 and flowing >= max(3, 0.35 * len(near)) and not _is_ruled(near, rules):
            return True
    return False


def _has_equal_parts(column: Sequence[Line], rules: Sequence[Rule]) -> bool:
    """Whether line after line has a phrase in each half or third, unruled: a table, or as likely columns."""
    _, _, start, end = column[0].column
    pairs = [
        (left, right)
        for line in column
        for left, right in pairwise(line.spans[:2])
        if len(line.spans) <= 3
        and not line.cell
        and 0.94 < len(line.spans) * (right.left - start) / (end - start + 1) < 1.24
    ]
    phrases = sum(min(left.text.count(" "), right.text.count(" ")) >= 2 for left, right in pairs)
    return phrases >= 12 and not _is_ruled(pairs[3:-3], rules)


def _is_interleaved(column: Sequence[Line], rules: Sequence[Rule]) -> bool:
    """Whether phrases that stand side by side, part of a line apart, were taken in turns."""
    phrases = (span for line in column for span in line.spans if not span.cell and span.text.count(" ") >= 2)
    pairs = [
        (above, below) if above.left < below.left else (below, above)
        for above, below in pairwise(sorted(phrases, key=lambda span: span.y))
        if 0.25 * below.size < below.y - above.y < 0.85 * below.size
        and (above.right < below.left or below.right < above.left)
    ]
    return len(pairs) >= 3 and not _is_ruled(pairs, rules)


def _parts_a_word(column: Sequence[Line], rules: Sequence[Rule]) -> bool:
    """Whether text from further right comes between the halves of broken words."""
    places = [
        place
        for place, (line, below) in enumerate(pairwise(column))
        if len(line.spans) > 1
        and not line.cell
        and line.spans[0].text.count(" ") >= 4
        and _BROKEN_WORD.search(line.spans[0].text)
        and below.text[0].islower()
        and not _is_ruled([(line.spans[0], line.spans[1])], rules)
    ]
    # In a table that may happen in a row, but a table has a header above it.
    return len(places) > 1 or any(place < 2 for place in places)


def _is_ruled(pairs: Sequence[tuple[Span, Span]], rules: Sequence[Rule]) -> bool:
    """Whether rules cross the gap around or among those lines, as in a table."""
    (left, right), heights = pairs[0], [left.y for left, _ in pairs]
    top, bottom = min(heights) - 3 * left.size, max(heights) + 3 * left.size
    crossing = (rule for rule in whole_rules(rules) if rule.left < left.right and right.left < rule.right)
    return len({round(rule.y / 4) for rule in crossing if top < rule.y < bottom}) >= 2


def _cut_sentences(columns: Columns) -> int:
    """The lines that stop in mid-word or mid-sentence, with a new provision next."""
    return sum(
        opens(PROVISION, below.text) and (hangs(above.text) or bool(_BROKEN_WORD.search(above.text)))
        for column in columns
        for above, below in pairwise(column)
        if below.text[0] in "AP"
    )


def _breaks(columns: Columns) -> int:
    """How often a run of text does not follow from the one before it."""
    texts = [span.text for column in columns for line in column for span in line.spans]
    return sum(
        ends_sentence(before) and before[-1] not in ";:"
        if after[0].islower()
        else bool(_BROKEN_WORD.search(before)) or (opens(PROVISION, after) and not ends_sentence(before))
        for before, after in pairwise(texts)
    )
