"""Finds articles with their parts, alone and in lists and ranges."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from lastro.citations.find.nesting import NO_SUBDIVISIONS, Path, Subdivisions, subdivisions
from lastro.citations.find.parts import NUMBER_SIGN, OF, QUANTITY, ROMAN, leading_number, whole
from lastro.citations.find.subdivisions import ORDINAL, ORDINAL_MARK, Part, ordinal, parts_after, parts_before
from lastro.citations.folding import Folded
from lastro.citations.patterns import lazy

# A longer range is cited by its two ends.
LONGEST_RANGE = 50

_ARTICLE_WORD = r"art(?:igo)?(?P<plural>s)?(?![a-z])(?: ?\.)?"
# `5º`, `1.048`, `54-A`, `54a`, `359-M-A`, `primeiro`
_ARTICLE = lazy(
    rf"(?:(?P<number>\d{{1,2}}\.\d{{3}}|\d{{1,5}})(?!\d|%\d|\.\d{{3}}){ORDINAL_MARK}?|(?P<word>{ORDINAL}))"
    r"(?P<letters>(?:\.?-[a-z](?![a-z])){0,2}(?:(?: - ?|- |(?<=\d))[a-z](?=,| d[ao] )"
    r"|(?<=\d)[a-df-h](?=$| [a-z]))?)"
    r"(?:(?<=º)\.(?=,| d[ao] ))?"
)
# For the cased text: the A of `217 A do CP`. I, V, X and L are incisos, and amid capitals E and O are words.
_SPACED_LETTER = lazy(r" (?![IVXL]|[EO] [A-Z])[A-Z](?=[,;)]|\.?$| (?:§|(?i:d[ao]|e|c/c) ))")

_OPENING = lazy(r"§|a(?<![a-z]a)(?:rt|linea)|i(?<![a-z]i)(?:nc(?:iso|s?\b)|te[mn])|paragrafo|caput")
_HEAD = lazy(rf"{_ARTICLE_WORD} ?{NUMBER_SIGN}?")
_NEXT = lazy(
    r"(?:(?P<range> (?:a|ao|ate|usque) |(?P<dash>[-/])(?=\d))"
    r"|,? (?:e|ou|e/ou|c/c|c\.c\.?|combinados? com|bem como) |[,;] ?)"
    r"(?:(?:[dn]?[oa]s?|aos?|pelos?|com os?) )?"
)
_ENDS_AN_ITEM = lazy(rf"$|[,;.)]| ?§| (?:e|a|ou|c/c|{OF}|dest[ae]|todos|ambos|caput|inc\w*|{ROMAN})\b")
# What makes the number before it that of a law.
_YEAR = lazy(r"/\d")


@dataclass(frozen=True)
class ArticleMention:
    start: int
    end: int
    # `5`, `54-a`
    number: str
    cited: Subdivisions = NO_SUBDIVISIONS
    # It is not written, but lies inside a range.
    implied: bool = False

    @property
    def paths(self) -> tuple[Path, ...]:
        return self.cited.paths

    @property
    def parts(self) -> Path:
        return self.cited.shared


def next_run(folded: Folded, position: int = 0) -> list[ArticleMention]:
    """The next run of articles that would share one law. Empty when the text has no more."""
    while opening := _OPENING.search(folded.text, position):
        if run := run_at(folded, opening.start()):
            return run
        position = opening.end()
    return []


def run_at(folded: Folded, position: int) -> list[ArticleMention]:
    return list(_run(folded, position))


def resumed_run(folded: Folded, position: int) -> list[ArticleMention]:
    """The numbers with which a list goes on after a law: the 14 of `arts. 186 do CC e 14 do CDC`."""
    text = folded.text
    following = _NEXT.match(text, position)
    if not following or following["range"] or not text[following.end() : following.end() + 1].isdigit():
        return []
    return list(_run(folded, following.end(), resumed=True))


def article_at(folded: Folded, position: int) -> ArticleMention | None:
    """A number with no `art.` before it, as people type in a query."""
    text = folded.text
    article = _article(folded, position, position, [], plural=False)
    is_something_else = article and (QUANTITY.match(text, article.end) or _YEAR.match(text, article.end))
    return None if is_something_else else article


def _run(folded: Folded, start: int, *, resumed: bool = False) -> Iterator[ArticleMention]:
    text = folded.text
    previous: ArticleMention | None = None
    plural, is_range = resumed, False
    while True:
        parts, position = parts_before(folded, start)
        if head := _HEAD.match(text, position):
            plural, position = bool(head["plural"]), head.end()
        elif parts or not (previous or resumed):
            return
        if not (article := _article(folded, start, position, parts, plural)):
            return
        if _YEAR.match(text, article.end) and not (head and plural):
            return
        # `art. 5º, 10 dias` has one article, and `arts. 5º e 10 dispõem` two.
        is_last = previous and plural and text[previous.end : start].strip(",; ")
        if not (head or is_last or _ENDS_AN_ITEM.match(text, article.end)):
            return
        if previous and is_range:
            yield from _between(previous, article)
        yield article
        if not (following := _NEXT.match(text, article.end)) or (following["dash"] and not plural):
            return
        previous, start, is_range = article, following.end(), bool(following["range"])


def _article(
    folded: Folded, start: int, position: int, before: list[Part], plural: bool
) -> ArticleMention | None:
    text = folded.text
    if not (article := _ARTICLE.match(text, position)):
        return None
    number = whole(article["number"]) if article["number"] else ordinal(article["word"])
    end, letters = article.end(), article["letters"]
    if not letters and (spaced := _SPACED_LETTER.match(folded.cased, end)):
        end, letters = spaced.end(), spaced[0].lower()
    after, end = parts_after(folded, end, number, plural=plural)
    label = "-".join((str(number), *re.findall("[a-z]", letters)))
    return ArticleMention(start, end, label, subdivisions(folded, after, before, number))


def _between(first: ArticleMention, last: ArticleMention) -> Iterator[ArticleMention]:
    low, high = leading_number(first.number), leading_number(last.number)
    inside = ArticleMention(first.start, last.end, "", implied=True)
    if low == high and re.fullmatch(r"\d+-[a-z]", last.number):
        after = ord(first.number[-1]) + 1 if "-" in first.number else ord("a")
        yield from (
            replace(inside, number=f"{low}-{chr(code)}") for code in range(after, ord(last.number[-1]))
        )
    elif high - low <= LONGEST_RANGE:
        yield from (replace(inside, number=str(n)) for n in range(low + 1, high + ("-" in last.number)))
