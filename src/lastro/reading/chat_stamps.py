"""The date and time with which WhatsApp opens each message, in an export or in a copy from its screen."""

import re
from dataclasses import dataclass

_EDGE = r"^[\u200e\u200f ]*"
_HALF_DAY = r"(?:\s?[APap]\.?\s?[Mm]\.?|\sda\s\w+)?"
_SPACE = r"[ \xa0\u202f]"
_DATE = r"\d{1,4}[/.-] ?\d\d?(?:[/.-] ?\d{1,4})?\.?"
_CLOCK = rf"\d\d?[:.h]\d\d(?:[:.]\d\d)?{_HALF_DAY}"
_BETWEEN = rf"(?:,?{_SPACE}(?:(?:às|at|[-–]){_SPACE})?|[,T])"
_DATE_AND_CLOCK = rf"(?P<date>{_DATE}){_BETWEEN}(?P<clock>{_CLOCK})"
_CLOCK_AND_DATE = rf"(?P<clock_first>{_CLOCK}){_BETWEEN}(?P<date_last>{_DATE})"
# `[14:02, 25/03/2024] ` on the web, `[25/03 14:02] ` from a phone, `2024-03-25, 14.02 - ` in other locales.
ANY_STAMP = (
    rf"\[?(?:{_DATE_AND_CLOCK}|{_CLOCK_AND_DATE})"
    rf"(?:(?:\]|{_SPACE}[-–]){_SPACE}|[:\]]?{_SPACE}?(?=[^\W\d][^:\n\t]{{0,60}}: )|:?{_SPACE}(?=\+\d))"
)
_ANY = re.compile(_EDGE + ANY_STAMP, re.M)
# `25/03/2024 14:02 - ` in Android's export, `[25/03/2024, 14:02:10] ` in that of iOS.
_EXPORTED = re.compile(
    rf"{_EDGE}\[?(?P<date>\d{{1,4}}[/.-]\d\d?[/.-]\d{{1,4}}),?\s(?:às\s)?"
    rf"(?P<clock>\d\d?:\d\d(?::\d\d)?{_HALF_DAY})(?:\]|\s[-–])\s",
    re.M,
)


@dataclass(frozen=True)
class Stamp:
    start: int
    end: int
    # Its two or three numbers as they are written, whose order depends on the phone's language.
    date: tuple[str, ...]
    hour: int
    minute: int
    # With AM or PM.
    twelve_hour: bool
    bracketed: bool


def opens_with_stamp(text: str) -> bool:
    return bool(_EXPORTED.match(text := text.lstrip()) or _ANY.match(text))


def stamps_in(text: str) -> list[Stamp]:
    """Those of the file's own form. One of another form was pasted or typed within a message."""
    exported = list(map(_stamp, _EXPORTED.finditer(text)))
    first = _ANY.search(text)
    if not first or (exported and exported[0].start <= first.start()):
        return exported
    found = list(map(_stamp, _ANY.finditer(text)))
    found = [stamp for stamp in found if stamp.bracketed or len(stamp.date) == len(found[0].date)]
    return exported if 2 * len(exported) >= len(found) and not opens_with_stamp(text) else found


def _stamp(match: re.Match[str]) -> Stamp:
    clock = (match["clock"] or match["clock_first"]).lower()
    hour, minute = map(int, re.findall(r"\d+", clock)[:2])
    half = re.search(r"([ap])\.?\s?m\.?$|da\s(\w+)", clock)
    if half:
        hour = hour % 12 + 12 * ((half[1] or half[2]) in ("p", "tarde", "noite"))
    date = tuple(re.findall(r"\d+", match["date"] or match["date_last"]))
    return Stamp(match.start(), match.end(), date, hour, minute, bool(half and half[1]), "[" in match[0])
