"""Cuts a text into pieces for a template: by its Markdown paragraphs, and by the spans laid over it.

Pieces are plain strings, which the templates escape. No HTML is made from a document's text.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from lastro.citations import Citation
from lastro.filings.explaining import Item, misquotations

_PARAGRAPH = re.compile(r"(?:^\|.*(?:\n|$))+|^#{1,6} .*|^.*\S.*(?:\n(?!\||#{1,6} ).*\S.*)*", re.MULTILINE)
_OPENING = re.compile(r"(?P<heading>#{1,6} +)|(?P<quote>(?=>))|(?P<note>(?=\[\^\w+\]:))|(?P<table>(?=\|))")
_CELL = re.compile(r"\|((?:\\.|[^|\n\\])*)(?=\|)")
_RULE = re.compile(r"[|: ]*-[-|: ]*")
# The first group of each is shown as its kind, and the rest of the match is hidden.
_INLINE = {
    "note": re.compile(r"\[\^(\w+)\]:?"),
    "plain": re.compile(r"(?:\\(?=[!-/:-@\[-`{-~])|^> ?)()", re.MULTILINE),
    "code": re.compile(r"`([^`\n]+)`"),
    "link": re.compile(r'\[([^\[\]\n]+)\]\((?:https?:|[#/.])[^\s()]*(?: "[^"\n]*")?\)'),
    "bullet": re.compile(r"(?:^|(?<=^> ))([ \t]*\*)(?= +[^\s*])", re.MULTILINE),
}
_DELIMITER = re.compile(r"\\.|\*+|_+")
# What emphasis may begin with, besides a letter or a digit.
_OPENS_WORDS = "\"'“‘«([§*_`"
# The most delimiters that are open at once, so that hostile nesting takes linear time.
_DEEPEST = 6


class Span(NamedTuple):
    start: int
    end: int
    kind: str
    value: Any = True


@dataclass(frozen=True)
class Piece:
    start: int
    text: str
    # By kind, the value of the last span that covers it.
    marks: dict[str, Any]


@dataclass(frozen=True)
class Paragraph:
    kind: str
    # Rows of cells. What is no table has one of each.
    rows: list[list[list[Piece]]]


def citation_spans(citations: Sequence[Citation]) -> list[Span]:
    return _worst_last(enumerate(citations))


def item_spans(items: Sequence[Item]) -> list[Span]:
    """Each repeat and each misquotation leads to its item, which leads back to each `place`."""
    numbered = [(number, citation) for number, item in enumerate(items) for citation in item.citations]
    quoted = (Span(q.start, q.end, "citation", each) for each in numbered for q in misquotations(each[1]))
    places = (Span(citation.start, citation.end, "place", citation.start) for _, citation in numbered)
    return [*quoted, *_worst_last(numbered), *sorted(places)]


def _worst_last(numbered: Iterable[tuple[int, Citation]]) -> list[Span]:
    """Where several share their words, as in a range of articles, the worst verdict shows."""
    ordered = sorted(numbered, key=lambda each: each[1].severity)
    return [Span(each[1].start, each[1].end, "citation", each) for each in ordered]


def pieces(text: str, start: int, end: int, spans: Sequence[Span]) -> list[Piece]:
    edges: dict[int, list[int]] = defaultdict(list, {start: [], end: []})
    for number, span in enumerate(spans):
        if max(span.start, start) < min(span.end, end):
            edges[max(span.start, start)].append(number)
            edges[min(span.end, end)].append(number)
    covering: set[int] = set()
    result = []
    for left, right in pairwise(sorted(edges)):
        covering ^= set(edges[left])
        marks = {spans[number].kind: spans[number].value for number in sorted(covering)}
        if "hidden" not in marks:
            shown = text[left:right]
            result.append(Piece(left, shown.replace("*", "•") if "bullet" in marks else shown, marks))
    return result


def paragraphs(text: str, start: int, end: int, spans: Sequence[Span]) -> list[Paragraph]:
    part = text[start:end]
    spans = [span._replace(start=span.start - start, end=span.end - start) for span in spans]
    result = []
    for match in _PARAGRAPH.finditer(part):
        opening = _OPENING.match(part, match.start())
        kind, first = (opening.lastgroup or "", opening.end()) if opening else ("text", match.start())
        rows = list(_rows(part, first, match.end())) if kind == "table" else []
        if not rows:
            kind, rows = "text" if kind == "table" else kind, [[(first, match.end())]]
        within = [span for span in spans if span.start < match.end() and span.end > first]
        within += _inline(part, first, match.end())
        result.append(Paragraph(kind, [[pieces(part, *cell, within) for cell in row] for row in rows]))
    return result


def excerpt(text: str, start: int, end: int, spans: Sequence[Span]) -> list[Paragraph]:
    """As `paragraphs`, for a stretch that may begin or end in the middle of an emphasis or of a table."""
    outside = Span(0, start, "hidden"), Span(end, len(text), "hidden")
    whole = paragraphs(text, 0, len(text), [*spans, *outside])
    kept = (Paragraph(each.kind, [row for row in each.rows if any(row)]) for each in whole)
    return [each for each in kept if each.rows]


def plain(line: str) -> str:
    """A heading or a reference, without its Markdown."""
    return "".join(piece.text for piece in pieces(line, 0, len(line), list(_inline(line, 0, len(line)))))


def plain_parts(*parts: str) -> list[str]:
    """The parts of one line, without its Markdown, which may open in one and close in another."""
    line = "".join(parts)
    spans = list(_inline(line, 0, len(line)))
    if opening := _OPENING.match(line):
        spans.append(Span(0, opening.end(), "hidden"))
    edges = pairwise(accumulate(map(len, parts), initial=0))
    return ["".join(piece.text for piece in pieces(line, *edge, spans)) for edge in edges]


def _rows(text: str, start: int, end: int) -> Iterator[list[tuple[int, int]]]:
    """A row that is not closed keeps its last cell."""
    for line in re.compile(r".+").finditer(text, start, end):
        if not _RULE.fullmatch(line[0]):
            cells = [cell.span(1) for cell in _CELL.finditer(text, *line.span())]
            rest = cells[-1][1] + 1 if cells else line.start() + 1
            yield cells + [(rest, line.end())] * bool(text[rest : line.end()].strip())


def _inline(text: str, start: int, end: int) -> Iterator[Span]:
    for kind, pattern in _INLINE.items():
        for match in pattern.finditer(text, start, end):
            yield Span(match.start(), match.start(1), "hidden")
            yield Span(*match.span(1), kind)
            yield Span(match.end(1), match.end(), "hidden")
    yield from _emphasis(text, start, end)


def _emphasis(text: str, start: int, end: int) -> Iterator[Span]:
    """Stricter than CommonMark, which would eat the asterisks of `***.456.789-**` and of `2*3*4`."""
    # For each character, where each of its delimiters that are still open is.
    opened: dict[str, list[int]] = defaultdict(list)
    for run in _DELIMITER.finditer(text, start, end):
        (left, right), stack = run.span(), opened[run[0][0]]
        if run[0][0] == "\\" or right - left > 3:
            continue
        before, after = text[left - 1] if left > start else " ", text[right] if right < end else " "
        # People also type `**Prazo: **dez` and `**Prazo:**dez`.
        is_bold = run[0] == "**" and _ends_in_pair(stack)
        closes = is_bold or not (before.isspace() or after.isalnum())
        while closes and stack and left < right:
            width = 2 if right - left > 1 and _ends_in_pair(stack) else 1
            first = stack[-width]
            del stack[-width:]
            yield Span(first, first + width, "hidden")
            yield Span(first + width, left, "strong" if width == 2 else "em")
            yield Span(left, left := left + width, "hidden")
        if left == run.start() and not before.isalnum() and (after.isalnum() or after in _OPENS_WORDS):
            stack[:] = [*stack, *range(left, right)][-_DEEPEST:]


def _ends_in_pair(places: Sequence[int]) -> bool:
    return len(places) > 1 and places[-2] + 1 == places[-1]
