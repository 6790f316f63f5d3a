"""Tells which work a book is an edition of, which edition, and of what year."""

import re
from collections.abc import Iterable

from lastro.citations.dates import today
from lastro.citations.folding import Folded, slug
from lastro.citations.patterns import lazy
from lastro.editions.dates import YEAR
from lastro.roman import roman_value

# The title page and the catalogue card lie within this, in short lines.
_FRONT, _LONGEST_LINE = 4_000, 200
_ORDINALS = (
    "primeira",
    "segunda",
    "terceira",
    "quarta",
    "quinta",
    "sexta",
    "setima",
    "oitava",
    "nona",
    "decima",
)
_EDITION = lazy(rf"\b(?:(\d{{1,3}}) ?\.?[ªºao]?\.? ?|({'|'.join(_ORDINALS)}) )ed(?:icao\b|\b\.?)")
_REVISED = lazy(rf"\b(?:rev(?:ista|isada)?|atual(?:izada)?|ampl(?:iada)?|e|{YEAR})\b")
_VOLUME = lazy(r"\b(v(?=\.)|vol|volume|tomo|t(?=\.))\.? ?(\d{1,2}|[ivx]{1,5})\b")
_PUBLISHED = lazy(
    rf"(?:©|\(c\)|copyright|edicao|\bed\.).{{0,80}}?\b({YEAR})\b"
    rf"|^(?:[a-z -]{{3,40}}[,|:] ?){{0,2}}({YEAR})\.?$"
)


def front_matter(text: str) -> list[str]:
    """The folded lines above the book's first long paragraph but for a few, which may be a notice."""
    lines = (line.strip("#>*_ ") for line in text[:_FRONT].split("\n") if not line.startswith("[^"))
    return [Folded(line).text for line in lines if 0 < len(line) <= _LONGEST_LINE and not _is_sentence(line)]


def _is_sentence(line: str) -> bool:
    """Prose, or a reference to another book, either of which may name an edition that is not this one."""
    is_reference = re.match(r"[A-ZÀ-Ú]{3,}[A-ZÀ-Ú ]*, [A-ZÀ-Ú][a-zà-ú.]", line)
    return bool(is_reference or re.search(r"(?:\b[a-zà-ú]+,? ){6}", line))


def work_of(title: str, author: str, front: Iterable[str], volume: object = None) -> str:
    """The same for every edition of a volume, whichever way round its author's name is written."""
    name = Folded(title).text
    if edition := _EDITION.search(name):
        name = f"{name[: edition.start()]} {_REVISED.sub('', name[edition.end() :])}"
    given = [] if volume is None else [f"vol {volume}".lower()]
    volumes: dict[str, int] = {}
    for line in (*given, name, *front):
        for word, number in _VOLUME.findall(line):
            volumes.setdefault(word[0], int(number) if number.isdigit() else roman_value(number.upper()))
    parts = [slug(_VOLUME.sub("", name)), *sorted(slug(author).split("-"))]
    return "-".join([*parts, *(f"{word}{number}" for word, number in sorted(volumes.items()))])


def edition_in(lines: Iterable[str]) -> int | None:
    """The highest, as a book may list its earlier editions."""
    found = (one for line in lines for one in _EDITION.findall(line))
    return max((int(digits) if digits else _ORDINALS.index(word) + 1 for digits, word in found), default=None)


def year_in(lines: Iterable[str]) -> str | None:
    years = (one[1] or one[2] for line in lines for one in _PUBLISHED.finditer(line))
    return max((year for year in years if int(year) <= today().year + 1), default=None)
