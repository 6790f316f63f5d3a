"""Tells a line that ends a paragraph from one that was wrapped, and joins the wrapped ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from lastro.reading.hyphens import Vocabulary
from lastro.reading.labels import is_bare_division, opens_item, opens_provision
from lastro.reading.markup import Piece

# No editor or page wraps text wider than this.
_WIDEST = 200
# A line this near the margin counts as full: in a proportional font, full lines differ in length.
_FULL = 0.75

_SENTENCE_END = re.compile(r"""[.!?…:;][)\]"”’'*_]*(?:\[\^[^\[\]]+\])?$""")
# No sentence ends in a preposition, an article, or an abbreviation that a name or number must follow.
_DANGLING = re.compile(
    r"""(?:^|[ (])(?:
        d[aeo]s? | n[ao]s? | aos? | às? | [ao]s? | pel[ao]s? | em | por | para | com | que | seus? | suas?
      | (?i:arts?|inc|fls?|n|min|rel|sra?s?|dra?s?|exm[oa]|prof|des|p[aá]gs?)\. | [ip]\.
      | n\.?[º°]s? | §§? | R\$
      | artigos? | incisos? | alíneas? | ite(?:m|ns) | cláusulas?
    )$""",
    re.VERBOSE,
)
_FIELD = re.compile(r"[*_]*[A-ZÀ-Ý][A-ZÀ-Ý.() ]{2,30}[*_]*:")
_BROKEN_WORD = re.compile(r"\w-$")


class Line(NamedTuple):
    """Normalised and single-spaced; empty for a blank line."""

    text: str
    page: int | None = None


class Wrapping:
    """How one document's lines are wrapped, judged from all of them."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._margin = _margin(lines)
        # Where blank lines part the paragraphs, a full stop at the margin ends none.
        self._spaced = self._margin is not None and lines.count("") * 15 > len(lines)

    def paragraphs(self, lines: Sequence[Line]) -> Iterator[list[Piece]]:
        """The paragraphs in a run of lines with no blank one, each as a piece for each line."""
        pieces: list[Piece] = []
        before = ""
        for text, page in lines:
            if pieces and (self._continues(before, text) or self._is_aside(pieces[0], before, text)):
                glue = " "
                if before.endswith(("-", "/")):
                    ending, glue = self._vocabulary.join(before, text)
                    pieces[-1] = replace(pieces[-1], markdown=ending)
                pieces.append(Piece(text, page, glue))
            else:
                if pieces:
                    yield pieces
                pieces = [Piece(text, page)]
            before = text
        if pieces:
            yield pieces

    def _continues(self, before: str, line: str) -> bool:
        tail = before[-40:]
        dangling = bool(_DANGLING.search(tail) or _BROKEN_WORD.search(tail))
        if opens_provision(line) or opens_item(line):
            return dangling and self._margin is not None and self._is_full(before, line)
        if is_bare_division(before) or (_FIELD.match(line) and not dangling):
            return False
        ended = not dangling and bool(_SENTENCE_END.search(tail))
        lower = line.lstrip("*_")[:1].islower()
        if self._margin is None:
            return not ended and (lower or dangling) and (len(before) > 30 or dangling or tail[-1] in ",-")
        if ended:
            return self._is_full(before, line) and (lower or self._spaced)
        if lower or dangling or tail[-1] == ",":
            return True
        return self._is_full(before, line) and not (before.isupper() and not line.isupper())

    def _is_aside(self, opening: Piece, before: str, line: str) -> bool:
        """A dash that falls at the start of a line in mid-sentence, and is no bullet."""
        if self._margin is None or line[:2] not in ("- ", "– ", "— ") or opening.markdown[:2] == line[:2]:
            return False
        return self._is_full(before, line) and before[-1].isalnum() and not before.endswith((" e", " ou"))

    def _is_full(self, before: str, line: str) -> bool:
        return len(before) + 1 + len(line.partition(" ")[0]) >= _FULL * (self._margin or _WIDEST)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._lines)


def _margin(lines: Sequence[str]) -> int | None:
    """The width at which the text is wrapped, or None where each line is a whole paragraph."""
    lengths = sorted(len(line) for line in lines if line and line[0] != "|")
    if not lengths or not 25 <= (width := lengths[len(lengths) * 9 // 10]) <= _WIDEST:
        return None
    full = [(line, following) for line, following in pairwise(lines) if len(line) >= _FULL * width]
    cut = sum(_is_cut_short(line, following) for line, following in full)
    return width if cut and cut * 5 >= len(full) else None


def _is_cut_short(line: str, following: str) -> bool:
    """Whether the line plainly stops in mid-sentence."""
    if not following or _SENTENCE_END.search(line[-40:]):
        return False
    if _DANGLING.search(line[-40:]) or (line.isupper() and following.isupper()):
        return True
    too_long_for_a_title = len(line) > 90 and line[-1].isalpha() and not line.endswith((" e", " ou"))
    return (following[0].islower() or too_long_for_a_title) and not (
        opens_item(following) or opens_provision(following)
    )
