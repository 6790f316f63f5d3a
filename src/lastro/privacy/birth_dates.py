"""Finds dates of birth. Every other date stays."""

import re
from collections.abc import Iterator, Sequence

from lastro.privacy.findings import Finding
from lastro.privacy.scan import Phrases, Scan

_MONTH = r"(?:jan|fev|mar|abr|mai|jun|jul|ago|set|out|nov|dez)[a-z]{0,6}\.?"
_DATE = (
    r"(?<![\d/.])(?:\d\d?[ ]?[/. -][ ]?\d\d?[ ]?[/. -][ ]?(?:19|20)?\d\d|(?:19|20)\d\d-\d\d-\d\d"
    r"|[0-3]\d[01]\d(?:19|20)\d\d"
    rf"|\d\d?o?(?:\s(?:dias\s)?(?:do\smes\s)?d[eo]\s|[ /-])(?:{_MONTH}|\d\d?(?=\sde))"
    r"(?:(?:\s(?:de\s|do\sano\sde\s)?|[/-])(?:19|20)?\d\d)?|\d\d/\d\d)(?![/.]?\d)"
)
_BORN = Phrases(
    "nasci, nasceu, nascido, nascida, nascimento, nasc, nascto, dn, d.n, aniversario, niver, sou de",
    rf"(?P<between>[^\d;]{{0,60}}?)(?P<date>{_DATE})",
)
# What may stand between the word and the date, in one sentence: `nascida em Santos/SP, aos`.
_LINK = re.compile(
    r"(?:\(a\)|\.)?[\s:|\",-]{0,6}"
    r"(?:(?:em|d[aeo]|del[ae]|n[ao])\b[^.\n]{0,40}?)?(?:\b(?:em|aos?|a|n?o|dia|eh?|foi|de"
    r"|data)[\s:,]{1,3}){0,3}[\s:]{0,2}"
)
_ANSWER = re.compile(r"[^\n]{0,50}\n[^\n]{0,40}")
_BESIDE = re.compile(rf"[\s,;/|-]{{1,4}}(?:(?:cliente|pessoa ?\d?): )?(?:e )?(?P<date>{_DATE})")
_LONG_AGO = re.compile(r"(?:19\d\d|200\d|\D[3-9]\d)$")


def birth_dates(scan: Scan, *, casual: bool) -> Iterator[Finding]:
    for found in _BORN.found_in(scan):
        # Nascimento is a surname too: `Rel. Min. Carlos Nascimento, 12/05/2016`.
        index = scan.index_from(found.start())
        surname = (
            found["phrase"] == "nascimento" and scan.word(index - 1) != "de" and ":" not in found["between"]
        )
        if surname and scan.written(index)[0].isupper() and scan.gaps[index] == " ":
            continue
        if _LINK.fullmatch(found["between"]) or (casual and _ANSWER.fullmatch(found["between"])):
            yield Finding(*found.span("date"), "NASCIMENTO")


def dates_beside(plain: str, findings: Sequence[Finding]) -> Iterator[Finding]:
    """In a chat, a date long ago that is typed right after a name or a document's number."""
    for finding in findings:
        if (found := _BESIDE.match(plain, finding.end)) and _LONG_AGO.search(found["date"]):
            yield Finding(*found.span("date"), "NASCIMENTO")
