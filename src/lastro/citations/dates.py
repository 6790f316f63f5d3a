"""Reads dates as Brazilian documents write them, and tells a document's own from those that it mentions."""

import re
from datetime import date, datetime

from lastro.citations.folding import Folded, words_of
from lastro.citations.patterns import lazy
from lastro.citations.quoted import LONGEST_QUOTATION, QuotedSpans
from lastro.messages import Message

MONTHS = words_of("janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro")
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]}|\\.)?" for month in MONTHS)
# For folded text: `1º de maio de 1943`, `11/09/1990`, `11.9.90`.
DATE = rf"\d\d?\.?[ºo]?(?: (?:de )?(?:{_MONTH}) (?:de )?[12]\.?\d{{3}}|[./-]\d\d?[./-](?:\d\d){{1,2}})(?!\d)"
EPIGRAPH_REACH = 3000

_CAPITALS = (
    "brasilia|aracaju|belem|belo horizonte|boa vista|campo grande|cuiaba|curitiba|florianopolis|fortaleza"
    "|goiania|joao pessoa|macapa|maceio|manaus|natal|palmas|porto alegre|porto velho|recife|rio branco"
    "|rio de janeiro|salvador|sao luis|sao paulo|teresina|vitoria|sala d[ae]s? sessoes"
)
_DATED = lazy(rf"(?:[,:] ?(?:em |aos |de )?|(?<=^julgado) em )(?P<date>{DATE})")
_STATE = r"(?: ?[(/-] ?[a-z]{2}\)?)?"
_CAPITAL = lazy(rf"(?:^|\. )(?:{_CAPITALS}){_STATE}$")
_TOWN = lazy(rf"[A-Z][a-z]+(?: (?:d[aeo]s? )?[A-Z][a-z]+){{0,3}}(?i:{_STATE})")
_LABEL = lazy(r"(?:data(?: d[aeo] (?:julgamento|sessao|decisao))?|julgado|julgamento|sessao) ?")
_EPIGRAPH = lazy(
    r"(?:lei|decreto|medida provisoria|emenda constitucional|resolucao)[a-z .º-]{1,25}[\d.-]{1,12}"
    rf",? de (?P<date>{DATE})[. ]*"
)
_ANOTHER_DOCUMENT = lazy(r"\b(?:relatora?|ac[oó]rd[aã]o|parecer|cl[aá]usula)\b|.{200}", re.IGNORECASE)
_YEAR_OF_LAW = lazy(r"L(?:ei|EI)\b[^\n\d]{1,20}([\d.]{1,7})(?:/|, de \d[^\n,]{1,20}? de )(20\d\d)\b")
_DATE_LINE = lazy(r"[0-9](?:\W?\D?\s[dD][eE]\s[a-zA-Z]|[./-]\d\d?[./-]\d\d)")
_CLOSING = ' \t\r\n."”»*_'
_CERTIFIED_WITHIN = 366
_SIGNATURES = 400
_ADDRESS = lazy(
    r"^\W*(?:excelentissim|exm[oa]|meritissim|mm\.|ao? (?:douto |mm\. )?jui[zx]|ao (?:egregio|colendo))"
)
_COLON = lazy(r":[*_ \t\r]{0,8}\n")
_ANNOUNCES_A_COPY = lazy(
    r"\b(?:decid|julg(?:ad|ou)|precedente|jurisprud|verbis|transcre|confira|veja|teor\b|sentido|contrato|instrumento)",
    re.IGNORECASE,
)
_DECISION_OR_CONTRACT = lazy(
    r"\b(?:relatora?\b|vistos|acordam|poder judiciario|e o relatorio|clausula (?:primeira|1\b))"
    r"|^\W*(?:a ?c ?o ?r ?d ?a ?o|s ?e ?n ?t ?e ?n ?c ?a|d ?e ?c ?i ?s ?a ?o|despacho|voto|ementa|contrato"
    r"|instrumento|termo|(?:superior |supremo )?tribunal)\b"
)
_OF_A_JUDGMENT = lazy(
    r"julgamento|julgado|sess[aãoõ]|relator|ministr[oa]|desembargador|ju[ií]za? d", re.IGNORECASE
)
# A sentence, where only names and titles would follow a closing date.
_GOES_ON = lazy(r"(?:\b[a-zà-ú]+,? ){4}|\b(?:[Rr]equer|deferimento)")
_UNDATED_CLOSING = lazy(r"(?m), (?:[_\\.\[\]xX]{2,12}|\[dia\]) de \S{2,20} de (20\d\d)\W*$")


def read_date(written: str, latest_year: int) -> date | None:
    """The date that `DATE` matched, or None if the calendar has no such day."""
    day, *middle, year = re.findall(r"\d+", re.sub(r"(?<= [12])\.(?=\d{3}$)", "", written))
    names = (number for number, name in enumerate(MONTHS, 1) if f" {name[:3]}" in written)
    try:
        return date(full_year(year, latest_year), int(middle[0]) if middle else next(names), int(day))
    except ValueError:
        return None


def full_year(digits: str, latest_year: int) -> int:
    year = int(digits.replace(".", ""))
    return year if len(digits) > 2 else year + (2000 if 2000 + year <= latest_year else 1900)


def today() -> date:
    return date.today()  # noqa: DTZ011 - the law in force where the user is


def day_given(value: object) -> date:
    """Parses a date, a datetime, an ISO string or `31/12/2015`. Raises ValueError, for the user."""
    if re.fullmatch(r"\d\d?[./-]\d\d?[./-]\d{4}", typed := str(value).strip()) and (
        day := read_date(typed, today().year)
    ):
        return day
    try:
        return datetime.fromisoformat(str(value)).date()
    except ValueError:
        raise ValueError(Message("web.not_a_date", value=repr(value))) from None


def document_date(text: str) -> date | None:
    """The date in a statute's epigraph, else that beside a place of signing or a judgment's label.

    A date in a decision or a contract that the text quotes is not its own.
    """
    offset, previous = 0, ""
    found: list[tuple[int, date]] = []
    for line in text.splitlines(keepends=True):
        if _DATE_LINE.search(line):
            folded = Folded(line.strip("#|> \t\r\n"))
            if offset < EPIGRAPH_REACH and (epigraph := _EPIGRAPH.fullmatch(folded.text)):
                if not found and _is_own_epigraph(text, offset, previous):
                    return read_date(epigraph["date"], today().year)
            elif signed := _signed(folded, _stands_apart(previous)):
                found.append((offset + len(line.rstrip(_CLOSING)) - 1, signed))
        offset += len(line)
        previous = line.strip() or previous
    own = _not_quoted(text, found) if found else []
    # A book may quote a whole decision, but no document cites laws later than itself.
    if not own or max(own).year < _earliest_year(text):
        return None
    # A decision's certificates follow it by days. What is years older than the rest was copied in.
    return next(day for day in own if (max(own) - day).days <= _CERTIFIED_WITHIN)


def _is_filing(opening: str) -> bool:
    """Whether a folded text opens as a party's filing does, by addressing the court."""
    return bool(_ADDRESS.search(opening, 0, 200))


def _is_own_epigraph(text: str, offset: int, previous: str) -> bool:
    is_announced = previous.rstrip("*_").endswith(":") or text[offset : offset + 4].lstrip().startswith(">")
    is_first = not _ANOTHER_DOCUMENT.search(text, 0, offset) and not _is_filing(Folded(text[:300]).text)
    return _stands_apart(previous) and is_first and not is_announced


def _not_quoted(text: str, found: list[tuple[int, date]]) -> list[date]:
    reach = LONGEST_QUOTATION
    quoted = QuotedSpans(text, max(found[0][0] - reach, 0), found[-1][0] + reach)
    found = [(offset, day) for offset, day in found if not quoted.around(offset)]
    # What a draft copies in with no marks is announced by a colon, and the draft's own date closes it.
    copy = _first_copy(text, found[-1][0]) if found else None
    opening = Folded(text[: min(copy, EPIGRAPH_REACH)]).text if copy else ""
    if copy is None or (_DECISION_OR_CONTRACT.search(opening) and not _is_filing(opening)):
        return [day for _, day in found]
    return [day for offset, day in found if offset < copy or _closes_a_draft(text, offset)]


def _first_copy(text: str, end: int) -> int | None:
    for colon in _COLON.finditer(text, 0, end):
        start = max(text.rfind("\n", max(colon.start() - 100, 0), colon.start()), colon.start() - 100, 0)
        if announced := _ANNOUNCES_A_COPY.search(text, start, colon.start()):
            return announced.start()
    return None


def _closes_a_draft(text: str, offset: int) -> bool:
    signatures = text[max(offset - 40, 0) : offset + _SIGNATURES]
    return not _OF_A_JUDGMENT.search(signatures) and not _GOES_ON.search(
        text, offset + 2, offset + _SIGNATURES
    )


def _stands_apart(previous_line: str) -> bool:
    """A line that goes on from the one before is part of a sentence, or of a precedent's reference."""
    return not re.search(r"(?:[,;(]|\b[a-z]{1,4}|\bD[AEO])$", previous_line[-9:])


def _signed(line: Folded, apart: bool) -> date | None:
    for dated in _DATED.finditer(line.text):
        before, after = line.before(dated.start(), 60), line.text[dated.end() : dated.end() + 30]
        alone, in_words = apart and not after.strip(". "), " de " in dated["date"]
        if (
            (apart and _CAPITAL.search(before) and not after.startswith(","))
            or (alone and _LABEL.fullmatch(before))
            or (alone and in_words and _TOWN.fullmatch(line.cased, 0, dated.start()))
            or (in_words and after.lstrip(". ").startswith("(data do julgamento"))
        ):
            return read_date(dated["date"], today().year)
    return None


def _earliest_year(text: str) -> int:
    """By a closing line whose day is blank, or the second latest law cited: the latest may be a misprint."""
    years = sorted(int(year) for _, year in set(_YEAR_OF_LAW.findall(text)))
    blanks = map(int, _UNDATED_CLOSING.findall(text, max(len(text) - EPIGRAPH_REACH, 0)))
    return max([years[-2] if len(years) > 1 else 1, *blanks])
