"""Writes how a lawyer cites a hit, from its payload alone. What is not known is left out, never guessed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from itertools import groupby
from typing import Any

from lastro.accents import fold
from lastro.bundled import bundled
from lastro.captions import is_person
from lastro.chunking.labels import annex_of, article_of, clause_of, numbered_of, ordinal_clause_of
from lastro.citations import tables
from lastro.citations.books import KINSHIP
from lastro.citations.find.parts import STATE
from lastro.citations.reference import FOLDER, LAWS, MINISTERS
from lastro.citations.roster import Roster, name_of
from lastro.citations.series import SERIES
from lastro.citations.series import name_of as name_in_series
from lastro.citations.sheets import read_sheet
from lastro.model import PATH_SEPARATOR, Hit
from lastro.stores.contract import CARD

Fields = Mapping[str, Any]

_ORDINALS = "Primeira Segunda Terceira Quarta Quinta Sexta Sétima Oitava".split()  # noqa: SIM905
_MOST_PARTIES = 3
_HIGHER_COURTS = ("STF", "STJ", "TST", "TSE", "STM")
_NUMBERED_LAW = re.compile(r"(?:lei|lc|decreto|mp|ec)(?:-[a-z]+)*-\d{1,9}(?:-\w{1,2})?")
_ITEMS = re.compile(r"ite(?:m|ns) \d.*")
# A body is not cited by its last word, as a person is.
_BODY = re.compile(
    r"\b(?:tribunal|conselho|associacao|instituto|ministerio|secretaria|escola|universidade|fundacao|ordem"
    r"|camara|senado|editora|advogados|comissao|agencia|banco|procuradoria|defensoria|ltda)\b"
)
_ARTICLE_AND_WORD = re.compile(r"(?i)(?:(?:[ao]s?|uma?) )?\S+")


def reference_of(hit: Hit, pages: Sequence[int] | None = None) -> str:
    """`CDC, art. 49`, a case with its rapporteur and date, a contract's clause, or a book in ABNT form.

    `pages` narrows it to some of the hit's pages.
    """
    fields, path = hit.metadata, hit.title.split(PATH_SEPARATOR)
    provision = next(iter(fields.get("provision") or ()), "")
    title = _text(fields, "livro_titulo") or ("" if article_of(path[0]) else path[0])
    path = [heading for heading in path if fold(heading) != fold(title).replace("–", "—")]
    page = _pages(hit.pages if pages is None else pages, hit)
    if provision.startswith(SERIES) and provision.count("-") == 2:
        return name_in_series(provision)
    if provision or fields.get("kind") == "statute" or "numero_norma" in fields:
        law = provision.partition(":")[0]
        return _joined(_statute(law, title, fields), *_places(path, is_statute=True))
    if fields.get("kind") == "decision" and ("processo" in fields or "numero_processo" in fields):
        return _decision(title, fields)
    if is_a_book(fields):
        return _book(
            title, {**fields, **fields.get(CARD, {})}, page or (f"Seção “{path[-1]}”" if path else "")
        )
    if fields.get("kind") == "contract":
        return _joined(title + _parties(fields), *(_places(path) or [*path[-1:], page]))
    return _joined(title, *path[-1:], page)


def is_a_book(fields: Fields) -> bool:
    return fields.get("kind") == "book" or CARD in fields


def parties_of(fields: Fields) -> list[str]:
    return [name for name in _text(fields, "partes").split("; ") if name]


def _parties(fields: Fields) -> str:
    """A firm has many contracts of one title, with the same clauses."""
    names = parties_of(fields)
    others = " e outros" if len(names) > _MOST_PARTIES else ""
    return f" ({'; '.join(names[:_MOST_PARTIES])}{others})" if names else ""


@cache
def known_laws() -> dict[str, tables.Law]:
    return {law.id: law for law in read_sheet(bundled("include") / FOLDER / LAWS, tables.read_law)}


def _statute(id: str, title: str, fields: Fields) -> str:
    if law := known_laws().get(id):
        has_acronym = law.label.endswith(")") or not _NUMBERED_LAW.fullmatch(id)
        return law.names[0] if has_acronym else law.label
    year, number = _text(fields, "data_norma")[:4] or _text(fields, "ano"), _text(fields, "numero_norma")
    if _NUMBERED_LAW.fullmatch(id) and year.isdecimal():
        return tables.label_of(id, int(year))
    # Its title tells who issued it. That of a gazette names none of its acts.
    if not (number and "tipo_norma" in fields) or number in title.replace(".", ""):
        return title
    act = f"{_text(fields, 'tipo_norma').replace('_', ' ').title()} {number}"
    return f"{act}/{year} ({title})" if year else f"{act} ({title})"


def _places(path: Iterable[str], is_statute: bool = False) -> list[str]:
    """The annex, the article or the clause, and the items, that the headings name."""
    places = []
    for heading in path:
        if label := annex_of(heading):
            places += [label.text] if fold(label.text).startswith(("anexo", "apendice")) else []
        elif label := article_of(heading):
            places.append(f"art. {label.text.partition(' ')[2]}")
        elif label := clause_of(heading) or ordinal_clause_of(heading):
            number = re.sub(r"(?i)^cl\w*\.? ?| cl\w+$", "", label.text)
            places.append(f"cláusula {number if re.fullmatch('[IVXLC]+', number) else number.lower()}")
        elif _ITEMS.fullmatch(heading) or heading.startswith("Arts. "):
            places.append(heading[0].lower() + heading[1:])
        elif not is_statute and (label := numbered_of(heading)):
            places = [place for place in places if not place.startswith("item")] + [f"item {label.text}"]
    return places


def _decision(title: str, fields: Fields) -> str:
    court, number = _text(fields, "tribunal"), _text(fields, "numero_processo")
    case = _text(fields, "processo") or f"{_text(fields, 'classe') or 'Processo'} {number}"
    state = re.search(rf"{re.escape(number)} ?[-–/] ?({STATE.upper()})\b", title.replace(".", ""))
    body = _text(fields, "orgao_julgador")
    if numbered := re.fullmatch(r"([1-8])ª (Turma|Seção)", body):
        body = f"{_ORDINALS[int(numbered[1]) - 1]} {numbered[2]}"
    judge = _text(fields, "juiz")
    if rapporteur := _text(fields, "relator"):
        judge = f"Rel. Min. {rapporteur}" if _is_minister(rapporteur, court) else f"Rel. {rapporteur}"
    day = _text(fields, "data_julgamento")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", day):
        day = "/".join(reversed(day.split("-")))
    case += f"/{state[1]}" if state and number and not case.endswith(state[1]) else ""
    return _joined(court, case, judge, body, day and f"j. {day}")


def _is_minister(name: str, court: str) -> bool:
    """A convened judge sits at a higher court too."""
    minister = court in _HIGHER_COURTS and name_of(name) and _roster().find(name_of(name), court.lower())
    return bool(minister and court.lower() in minister.courts)


@cache
def _roster() -> Roster:
    files = (bundled("include") / FOLDER / name for name in ("ministros_tst_stm.csv", MINISTERS))
    return Roster([term for file in files for term in read_sheet(file, tables.read_term)])


def _book(title: str, fields: Fields, place: str) -> str:
    """By ABNT's NBR 6023. A work with no author is entered by the first word of its title."""
    authors = "; ".join(_authors(_text(fields, "autor")))
    title = title if authors else _ARTICLE_AND_WORD.sub(lambda word: word[0].upper(), title, count=1)
    edition = _text(fields, "edicao")
    if numbered := re.fullmatch(r"(?i)(\d+)[ªa.]? ?(?:ed\w*\.?)?", edition):
        edition = f"{numbered[1]}. ed"
    city = _text(fields, "local") or _text(fields, "cidade") or "[S. l.]"
    imprint = f"{city}: {_text(fields, 'editora') or '[s. n.]'}, {_text(fields, 'ano') or '[s. d.]'}"
    return " ".join(f"{part.rstrip('.')}." for part in (authors, title, edition, imprint, place) if part)


def _authors(written: str) -> Iterable[str]:
    for author in filter(None, map(str.strip, written.split(";"))):
        # `Ana Prado e Rui Lima` are two, and `Ana Costa e Silva` is one.
        names = re.split(r", | e | & ", author)
        are_several = all(map(is_person, names)) and not names[0].isupper()
        yield from map(_surname_first, names if are_several and not _BODY.search(fold(author)) else [author])


def _surname_first(name: str) -> str:
    if not is_person(name) or _BODY.search(fold(name)):
        return name
    words = name.split()
    cut = -2 if len(words) > 2 and fold(words[-1]) in KINSHIP else -1
    return f"{' '.join(words[cut:]).upper()}, {' '.join(words[:cut])}"


def _pages(pages: Sequence[int], hit: Hit) -> str:
    """The numbers printed on the pages where they are known, and else their places in the file."""
    printed = hit.metadata.get("printed_pages")
    labels = dict(zip(hit.pages, printed, strict=False)) if isinstance(printed, list) else {}
    is_printed = all(labels.get(page) for page in pages)
    spans = []
    for _, run in groupby(enumerate(pages), key=lambda pair: pair[1] - pair[0]):
        names = [str(labels[page] if is_printed else page) for _, page in run]
        spans.append(f"{names[0]}-{names[-1]}" if len(names) > 1 else names[0])
    return f"p. {', '.join(spans)}{'' if is_printed else ' do arquivo'}" if spans else ""


def _text(fields: Fields, name: str) -> str:
    """A person may have written any YAML value in the frontmatter."""
    value = fields.get(name)
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return " ".join(str(value).split()) if isinstance(value, str | int | date) else ""


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))
