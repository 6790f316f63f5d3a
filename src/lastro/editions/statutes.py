"""Tells which law a text is a copy of, and up to when that copy was kept up."""

import re
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from itertools import pairwise
from typing import Any

from lastro.chunking.labels import has_label
from lastro.citations import Reference, document_date
from lastro.citations.acts import Acts
from lastro.citations.article_parts import parts_of
from lastro.citations.dates import today
from lastro.citations.folding import Folded, slug
from lastro.citations.ids import CONSTITUTION, SEPARATOR, TRANSITIONAL_ACT
from lastro.citations.patterns import lazy
from lastro.citations.reference import split_key
from lastro.citations.statutes import is_commentary
from lastro.editions.articles import Article
from lastro.editions.dates import WHEN, when_of
from lastro.editions.notes import Note, notes_in, without_notes

# How much of a text's two ends is its front matter and its closing.
_ENDS = 6_000
_LONGEST_TITLE = 160
# In a commented code, at least this share of the articles is followed by prose of the author's.
_COMMENTED = 0.3
_SHORTEST_COMMENT = 60
# A shorter line above the articles is an editor's: `Texto compilado.`
_SHORTEST_EMENTA = 20
_DRAFT = lazy(r"\W*(?:(?:ante)?projeto d[eo]|proposta de|minuta|substitutivo|autografo|plp? n?\W*\d)")
_UPDATED = lazy(
    r"\b(?:atualizad[oa]s?|consolidad[oa]|compilad[oa]|(?:ultima |data d[ae] )atualizacao|atualizacao(?=:)"
    r"|texto (?:vigente|em vigor))(?: ate| em| de|:)+ (?:o dia )?"
    rf"(?:[ao] (?:lei|emenda|decreto|medida|ec\b)[^\d]{{1,30}}[\d.]{{1,7}}(?:,? de |/))?(?P<when>{WHEN})"
)
_ISSUER = lazy(
    r"\b(?:(?P<town>municipio|prefeit(?:[oa]|ura)(?: municipal)?|camara (?:municipal|de vereadores))"
    r"(?: d[oa] (?:municipio|cidade))?|(?<!de )estado|governador(?= do distrito)) d[aeo] "
    r"(?!vereadores)(?P<name>[a-z' -]{2,60})"
)
_FEDERAL = lazy(r"congresso nacional decreta|president[ea] da republica,? (?:fa[cz]|no uso)")
_AFTER_A_NAME = lazy(
    r" (?:-|e eu|estado|faz|faco|aprov|decret|sancion|promulg|no uso|usando"
    r"|lei|gabinete|em\b|que\b|o\b|a\b|e da\b)"
)


def is_copy(title: str, opening: str, articles: Sequence[Article]) -> bool:
    """False for a bill and for a commented code, which have the articles and are not the law."""
    titles = [title, *(line for line in opening[:_ENDS].split("\n") if 0 < len(line) <= _LONGEST_TITLE)]
    # Further down, a line may name the bill that the law came from.
    if any(_DRAFT.match(Folded(line).text) for line in titles[:3]) or is_commentary(title):
        return False
    return sum(map(_is_commented, articles)) <= _COMMENTED * len(articles)


def _is_commented(article: Article) -> bool:
    lines = article.text.split("\n")
    return any(
        len(words := without_notes(line)) >= _SHORTEST_COMMENT
        and before.rstrip().endswith((".", ")"))
        and words[0].isupper()
        and not (has_label(line) or re.match(r"Pena|Multa|Infração|Medida adm|Brasília", words))
        for before, line in pairwise(lines)
    )


def federal_law(law: str | None, facts: Mapping[str, Any], text: str, reference: Reference) -> str | None:
    """The law's id with its year, if it is a federal law that the reference lists."""
    if not law or law in (CONSTITUTION, TRANSITIONAL_ACT):
        return law and CONSTITUTION
    id, year = split_key(law)
    signed = when_of(facts.get("data_norma"))
    stated = signed or when_of(facts.get("ano"))
    act = reference.table(Acts).find(id, year or (int(stated[:4]) if stated else None))
    act = act or (None if signed else reference.laws.get(id))
    if not act or (
        signed and act.signed and signed != act.signed.isoformat() and act.id not in reference.laws
    ):
        return None
    # A code that goes by its name alone may be the one that bore the name before.
    days = [note.signed for note in notes_in(text, None) if note.change != "mentioned"]
    closing = document_date(text[-_ENDS:])
    earlier = sum(day < str(act.year) for day in days)
    if earlier > len(days) / 2 or (closing and closing.year < act.year):
        return None
    return f"{act.id}-{act.year}"


def other_law(facts: Mapping[str, Any], title: str, opening: str, text: str) -> str | None:
    """Any town may have a Lei 100, so the number goes with the date, and with who enacted it."""
    kind, number = facts.get("tipo_norma"), facts.get("numero_norma")
    issuer = _issuer(f"{title}\n{opening[:_ENDS]}") or _issuer(text[-_ENDS // 10 :])
    if kind in ("constituicao", "lei_organica") and not number:
        return issuer and f"{slug(kind)}-{issuer}"
    when = when_of(facts.get("data_norma")) or when_of(facts.get("ano"))
    if not (kind and number and when) or kind.startswith(("projeto", "proposta")):
        return None
    is_local_law = kind.startswith(("lei", "decreto")) and issuer
    # A town's bodies each number their own acts, and what names no issuer is known by its summary alone.
    who = issuer if is_local_law else _summary(opening, issuer or "")
    is_told_apart = who or facts.get("data_norma")
    return (
        "-".join([slug(kind), slug(str(number)), when, who or issuer or "sem-ementa"])
        if is_told_apart
        else None
    )


def _issuer(text: str) -> str | None:
    """The Union if it enacts the text. Else the town, or else the state, that the text names first."""
    if _FEDERAL.search(Folded(text).text):
        return "uniao"
    found = [one for line in text.split("\n") for one in _ISSUER.finditer(Folded(line.strip("# ")).text)]
    first = next((one for one in found if one["town"]), found[0] if found else None)
    if not first:
        return None
    name = _AFTER_A_NAME.split(first["name"])[0]
    return slug(f"{'municipio' if first['town'] else 'estado'} {re.sub(r'-[a-z]{2} *$', '', name)}")


def _summary(opening: str, issuer: str) -> str | None:
    """A hash of the ementa and of the preamble: the sentences above the first article."""
    lines = (without_notes(line) for line in opening[-_ENDS:].split("\n") if not line.startswith("#"))
    sentences = (
        line for line in lines if line.endswith((".", ":", ",")) and not _UPDATED.search(Folded(line).text)
    )
    words = "".join(
        slug(line) for line in sentences if len(line) >= _SHORTEST_EMENTA and not line.isupper()
    ).replace("-", "")
    return blake2b(f"{issuer} {words}".encode(), digest_size=6).hexdigest() if words else None


def lettered_since(id: str, reference: Reference) -> str | None:
    """When an article such as 54-A was added, by the reference: a copy with no notes does not say."""
    note = _addition(id, reference) if re.search(r"\d-[a-z]+$", id) else None
    return note.signed if note else None


def known_additions(id: str, text: str, date: str, reference: Reference) -> tuple[Note, ...]:
    """For a copy of that date with no notes, those that the reference has on the parts of this article."""
    notes = (_addition(SEPARATOR.join(filter(None, [id, part.id])), reference) for part in parts_of(text))
    return tuple(dict.fromkeys(note for note in notes if note and note.signed <= date))


def _addition(id: str, reference: Reference) -> Note | None:
    provision = reference.provisions.get(id)
    act = reference.table(Acts).by_key(provision.added_by) if provision and provision.added_by else None
    # A note names the last edition of a provisional measure, and the first may be years older.
    if not act or act.id.startswith("mp-"):
        return None
    signed = act.signed.isoformat() if act.signed else str(act.year)
    return Note("added", act.label, signed, act.first_day.isoformat() if act.first_day else signed)


def updated_to(title: str, opening: str, text: str, reference: Reference | None) -> str | None:
    """The latest of the date that the copy states and those of its notes. None if it has neither."""
    closing = (line for line in text[-_ENDS // 10 :].split("\n") if not has_label(line))
    # An ementa may speak of amounts that are `atualizados até` some day.
    lines = [line for line in (title, *opening.split("\n"), *closing) if len(line) <= _LONGEST_TITLE]
    stated = (when_of(found["when"]) for line in lines for found in _UPDATED.finditer(Folded(line).text))
    days = [*filter(None, stated), *(note.signed for note in notes_in(text, reference))]
    return max((day for day in days if day <= today().isoformat()), default=None)
