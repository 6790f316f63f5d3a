"""Reads what a hit's text refers to: an article, a súmula, the article before it, or a clause."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lastro.accents import fold
from lastro.chunking.labels import article_of, clause_of, numbered_of, ordinal_clause_of, ordinal_value
from lastro.citations import broader_ids
from lastro.citations.ids import UNKNOWN_LAW
from lastro.citations.series import SERIES
from lastro.model import PATH_SEPARATOR, Hit
from lastro.roman import roman_value

Path = tuple[str, ...]

_NEIGHBOUR = re.compile(r"\b(artigo|clausula) (?:(anterior|antecedente|precedente)|seguinte|subsequente)\b")
_ORDINAL = r"(?:primeir|segund|terceir|quart|quint|sext|setim|oitav|non|decim|[a-z]{2,7}gesim)a"
_NUMBER = rf"\d{{1,2}}(?:\.\d{{1,2}}){{0,4}}(?![\d/])[ªaº]?|{_ORDINAL}(?:[ -]{_ORDINAL})?|[ivxl]{{1,6}}"
_CLAUSES = re.compile(
    rf"(?<=[\w,(] |.\()(?:(?:sub)?clausulas?|(?:sub)?ite(?:m|ns)(?= \d+\.\d)) "
    rf"((?:(?:{_NUMBER})(?!\w)(?:, | e )?){{1,6}})"
)
_ONE_NUMBER = re.compile(rf"(?<!\w)(?:{_NUMBER})(?!\w)")


class Provision(NamedTuple):
    """An article, a súmula or a tema, by its id."""

    id: str


class Place(NamedTuple):
    """An article or a clause of the hit's own document, and the item within it, if one is named."""

    path: Path
    item: str = ""


def cross_references(hit: Hit, outline: Sequence[Path]) -> list[Provision | Place]:
    """Those in the passage that matched come first. `outline` has the paths of the document's units."""
    found = [*_cited(hit, outline), *_neighbours(hit, outline), *_clauses(hit, outline)]
    found.sort(key=lambda each: fold(each[0]) not in fold(hit.passage))
    return list(dict.fromkeys(target for _, target in found))


def _cited(hit: Hit, outline: Sequence[Path]) -> Iterator[tuple[str, Provision | Place]]:
    for cited in hit.metadata.get("citations", ()):
        id, written = cited["id"], cited["text"]
        article = next((each for each in broader_ids(id) if re.search(r":art-[^:]+$", each)), None)
        if written not in hit.text or (article or id) in hit.metadata.get("provision", ()):
            continue
        if article and article.startswith(UNKNOWN_LAW):
            paths = (path for path in outline if _article_in(path) == article.partition(":art-")[2])
            yield from ((written, Place(path)) for path in paths if hit.metadata.get("kind") == "statute")
        elif article or id.startswith(SERIES):
            yield written, Provision(article or broader_ids(id)[-1])


def _neighbours(hit: Hit, outline: Sequence[Path]) -> Iterator[tuple[str, Place]]:
    for written in _NEIGHBOUR.finditer(fold(hit.text)):
        number_in = _article_in if written[1] == "artigo" else _clause_in
        paths = [path for path in outline if number_in(path)]
        own = [index for index, path in enumerate(paths) if PATH_SEPARATOR.join(path) == hit.title]
        if own:
            onward = paths[own[0] :: -1] if written[2] else paths[own[0] :]
            others = [path for path in onward if number_in(path) != number_in(onward[0])]
            whole = (path for path in paths if others and _same_place(path, others[0]))
            yield from ((written[0], Place(path)) for path in whole)


def _clauses(hit: Hit, outline: Sequence[Path]) -> Iterator[tuple[str, Place]]:
    for written in _CLAUSES.finditer(fold(hit.text)) if hit.metadata.get("kind") == "contract" else ():
        for number in _ONE_NUMBER.findall(written[1]):
            item = number if "." in number else ""
            paths = (path for path in outline if _clause_in(path) == _value(number.partition(".")[0]))
            yield from ((written[0], Place(path, item)) for path in paths)


def _same_place(path: Path, other: Path) -> bool:
    """A long article is several units."""
    return (_article_in(path), _clause_in(path)) == (_article_in(other), _clause_in(other))


def _article_in(path: Path) -> str | None:
    """As an id spells it: `54-a`."""
    label = next(filter(None, map(article_of, path)), None)
    return re.sub(r"[.º]", "", label.text.partition(" ")[2]).lower() if label else None


def _clause_in(path: Path) -> str | None:
    for heading in path:
        if (label := clause_of(heading)) and (number := _ONE_NUMBER.search(fold(label.text))):
            return _value(number[0])
        if label := ordinal_clause_of(heading) or numbered_of(heading):
            return str(label.number[0])
    return None


def _value(number: str) -> str:
    if digits := re.match(r"\d+", number):
        return str(int(digits[0]))
    return str(ordinal_value(number) if number.endswith("a") else roman_value(number.upper()))
