"""Reads the notes of a compiled statute, such as `(Redação dada pela Lei nº 13.146, de 2015)`."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple, cast

from lastro.accents import fold
from lastro.citations import Reference
from lastro.citations.acts import Acts
from lastro.citations.dates import full_year, today
from lastro.citations.find.laws import find_laws
from lastro.citations.folding import Folded
from lastro.citations.patterns import lazy
from lastro.editions.dates import WHEN, when_of

Change = Literal["added", "reworded", "revoked", "mentioned"]

_VERB = lazy(
    r"\b(?:(?P<added>incluid[oa]s?|acrescid[oa]s?|acrescentad[oa]s?|inserid[oa]s?)"
    r"|(?P<reworded>redacao|alterad[oa]s?|renumerad[oa]s?|modificad[oa]s?|revigorad[oa]s?)"
    r"|(?P<revoked>revogad[oa]s?|suprimid[oa]s?)|(?P<mentioned>vide|ver))\b"
)
_ASIDE = lazy(r"\([^()\n]{1,400}\)|\[[^\[\]\n]{1,400}\]")
# A note with no brackets, which closes its line: `- Incisos IX e X incluídos pela Lei nº 14.181 de 2021`.
_BARE = lazy(
    r"(?m)(?:^|(?<=[.;:] )|(?<= [-–•] ))[-–•*\\ ]{0,4}(?P<note>"
    r"(?:(?:Artigo|Caput|Inciso|Parágrafo|§|Alínea|Capítulo|Seção|Título)s?"
    r"(?: (?:[\dIVXLC]{1,8}[º°]?(?:-[A-Z])?|[a-z]|único),?){0,5} )?"
    r"(?i:(?:com )?(?:nova )?redação(?: dada| determinada)?"
    r"|(?:incluíd|acrescid|acrescentad|revogad|alterad)[oa]s?) pel[ao] [^\n()]{3,45}\d{4})\.?$"
)
# What only an editor writes. `(incluídos os juros)` is the law's own wording, as it names no act.
_EDITORIAL = lazy(
    r"\W*(?:vide |vigencia|regulamento\W*$|producao de efeito|promulgacao|mensagem de veto"
    r"|partes? (?:mantid|vetad)|(?:\w+ (?:proposto e )?)?vetad"
    r"|nr\W*$|revogad|suprimid|(?:nova )?redacao)"
)
_AN_ACT = lazy(r"\b(?:lei|decreto|emenda|medida|resolucao|portaria|ato|adin?|del|ec|lcp?|mpv?)\b")
# The Planalto's links, which follow a paragraph with no brackets.
_LINKS = lazy(
    r"(?:^|(?<=[.;:] )|(?<= )(?=Vigência))"
    r"(?:(?:Vigência(?: encerrada)?|Produção de efeitos?|Regulamento|Mensagem de veto) ?)+$"
)
_LINKS_REACH = 200
_ACT_DATE = lazy(rf"\d[^\d]{{0,3}}(?:\b(?:de|em) (?P<when>{WHEN})|(?<=/)(?P<year>\d{{4}}|\d\d)\b)")


class Note(NamedTuple):
    change: Change
    # As it is written, without its brackets.
    text: str
    # When the act was signed, and when it took effect if that is known to be later.
    signed: str
    effective: str


def notes_in(text: str, reference: Reference | None) -> list[Note]:
    """The dated notes of some paragraphs, in order. The `reference` gives a federal act's very day."""
    written = [aside[0][1:-1] for aside in _ASIDE.finditer(text) if _is_note(aside[0])]
    written += [bare["note"] for bare in _BARE.finditer(text)] if " pel" in text else []
    written += re.findall(r"(?m)^\[\^[^\]\n]{1,20}\]: (.{1,400})$", text)
    return list(dict.fromkeys(note for one in written for note in _read(one, reference)))


def without_notes(line: str) -> str:
    bare = " ".join(_ASIDE.sub(lambda aside: "" if _is_note(aside[0]) else aside[0], line).split())
    bare = _BARE.sub("", bare).rstrip(" -–•") if " pel" in bare else bare
    return bare[:-_LINKS_REACH] + _LINKS.sub("", bare[-_LINKS_REACH:])


def _is_note(aside: str) -> bool:
    words = fold(aside[1:-1])
    return bool(_EDITORIAL.match(words) or (_VERB.search(words) and _AN_ACT.search(words)))


def _read(written: str, reference: Reference | None) -> Iterator[Note]:
    """One note may tell of two acts: `acrescido pela Lei A, e com nova redação dada pela Lei B`."""
    verbs = list(_VERB.finditer(fold(written)))
    for verb, following in pairwise([*verbs, None]):
        assert verb
        piece = Folded(written[verb.start() : following.start() if following else None])
        if dates := _dates(piece, reference):
            yield Note(cast("Change", verb.lastgroup), " ".join(written.split()).rstrip("."), *dates)


def _dates(piece: Folded, reference: Reference | None) -> tuple[str, str] | None:
    stated = _ACT_DATE.search(piece.text)
    when = stated and when_of(stated["when"] or full_year(stated["year"], today().year))
    if when and int(when[:4]) > today().year:
        return None
    mention = next(find_laws(piece, reference.law_names), None) if reference else None
    if reference and mention and mention.kind:
        act = reference.table(Acts).find(f"{mention.kind}-{mention.number}", int(when[:4]) if when else None)
        if act and act.signed and act.is_sourced("data"):
            return act.signed.isoformat(), (act.first_day or act.signed).isoformat()
        when = when or (str(act.year) if act else None)
    return (when, when) if when else None
