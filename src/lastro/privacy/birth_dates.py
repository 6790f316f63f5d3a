"""Finds dates of birth. Every other date stays."""

import re
from collections.abc import Iterator, Sequence

from lastro.privacy.findings import Finding
from lastro.privacy.scan import Phrases, Scan

_MONTH = r"(?:jan|fev|mar|abr|mai|jun|jul|ago|set|out|nov|dez)[a-z]{0,6}\.?"
_DAY = (
    r"(?:primeiro|(?:(?:vinte|trinta) e )?(?:um|dois|tres|quatro|cinco|seis|sete|oito|nove)|dez[a-z]{0,7}"
    r"|[a-z]{2,6}ze|vinte|trinta)"
)
_SPELT_YEAR = (
    r"(?:mil,? (?:e )?novecentos e |dois mil(?: e )?)?"
    rf"(?:(?:[a-z]{{3,6}}enta|vinte|trinta)(?: e {_DAY})?|(?<=mil e ){_DAY}|(?<=mil))\b"
)
_DATE = (
    r"(?<![\d/.])(?:\d\d?[ ]?[/. -][ ]?\d\d?[ ]?[/. -][ ]?(?:19|20)?\d\d|(?:19|20)\d\d-\d\d-\d\d"
    r"|[0-3]\d[01]\d(?:19|20)\d\d"
    rf"|(?:\d\d?o?|\b{_DAY})(?:\s(?:dias\s)?(?:do\smes\s)?d[eo]\s|[ /-])(?:{_MONTH}|\d\d?(?=\sde))"
    rf"(?:(?:\s(?:de\s|do\sano\sde\s)?|[/-])(?:(?:19|20)?\d\d|{_SPELT_YEAR}))?|\d\d/\d\d)(?![/.]?\d)"
)
_BORN = Phrases(
    "nasci, nasceu, nascido, nascida, nascimento, nasc, nascto, dn, d.n, aniversario, niver, sou de",
    rf"(?P<between>[^\d;]{{0,60}}?)(?P<date>{_DATE})",
)
_BORN_IN = Phrases(
    "nasci em, nasceu em, sou de, ele e de, ela e de", rf" (?P<date>(?:{_MONTH} de |\d\d?/)?(?:19|20)\d\d)\b"
)
# What may stand between the word and the date, in one sentence: `nascida em Santos/SP, aos`.
_LINK = re.compile(
    r"(?:\(a\)|\.)?[\s:|\",-]{0,6}"
    r"(?:(?:em|d[aeo]|del[ae]|n[ao])\b[^.\n]{0,40}?)?(?:\b(?:em|aos?|a|n?o|dia|eh?|foi|de"
    r"|data)[\s:,]{1,3}){0,3}[\s:]{0,2}"
)
# In a chat: a few words later, or in the next turn.
_NEARBY = re.compile(r"[^\n.?!]{0,20}|[^\n]{0,50}\n[^\n]{0,40}")
_BESIDE = re.compile(rf"[\s,;/|(-]{{1,4}}(?:(?:cliente|pessoa ?\d?): )?(?:e )?(?P<date>{_DATE})")
_WITH_YEAR = re.compile(r"\d{4}$|^\d+\D+\d+\D+\d+$|[a-z] (?:de )?\d\d$")


def birth_dates(scan: Scan, *, casual: bool) -> Iterator[Finding]:
    if casual:
        yield from (Finding(*found.span("date"), "NASCIMENTO") for found in _BORN_IN.found_in(scan))
    for found in _BORN.found_in(scan):
        # Nascimento is a surname too: `Rel. Min. Carlos Nascimento, 12/05/2016`.
        index = scan.index_from(found.start())
        surname = (
            found["phrase"] == "nascimento" and scan.word(index - 1) != "de" and ":" not in found["between"]
        )
        if surname and scan.written(index)[0].isupper() and scan.gaps[index] == " ":
            continue
        if _LINK.fullmatch(found["between"]) or (casual and _NEARBY.fullmatch(found["between"])):
            yield Finding(*found.span("date"), "NASCIMENTO")


def dates_beside(plain: str, findings: Sequence[Finding]) -> Iterator[Finding]:
    """In a chat, a whole date that is typed right after a name or a document's number."""
    for finding in (each for each in findings if each.kind in ("PESSOA", "CPF", "RG", "DOCUMENTO")):
        if (found := _BESIDE.match(plain, finding.end)) and _WITH_YEAR.search(found["date"]):
            yield Finding(*found.span("date"), "NASCIMENTO")
