"""Dates of which only the year or the month may be known, written as `2016`, `2016-06` or `2016-06-09`."""

import re
from contextlib import suppress
from datetime import date

from lastro.citations.dates import DATE, MONTHS, read_date, today
from lastro.citations.folding import Folded
from lastro.citations.patterns import lazy

YEAR = r"(?:1[89]|20)\d\d"
# For folded text. The longest form comes first.
WHEN = rf"(?:{DATE}|(?:{'|'.join(MONTHS)})(?: de |/){YEAR}|\d\d?/{YEAR}|{YEAR})(?!\d)"
_WHEN = lazy(WHEN)
_ISO = lazy(rf"({YEAR})-?(\d\d)-?(\d\d)(?:[t ].*)?|({YEAR}-(?:0[1-9]|1[0-2]))")


def is_after(one: str, other: str) -> bool | None:
    """None where the less exact date holds the other, as 2015 holds 2015-07-06."""
    shared = min(len(one), len(other))
    if one[:shared] != other[:shared]:
        return one > other
    return False if len(one) == len(other) == len("2015-07-06") else None


def when_of(value: object) -> str | None:
    """A date as a person or a text writes it. None if it is no date."""
    written = Folded(str(value)).text.strip()
    if iso := _ISO.fullmatch(written):
        with suppress(ValueError):
            return iso[4] or date(int(iso[1]), int(iso[2]), int(iso[3])).isoformat()
        return None
    if not _WHEN.fullmatch(written):
        return None
    if re.fullmatch(DATE, written):
        day = read_date(written, today().year)
        return day.isoformat() if day else None
    name, year = written[:-4].removesuffix(" de ").removesuffix("/"), written[-4:]
    if not name:
        return year
    month = MONTHS.index(name) + 1 if name in MONTHS else int(name)
    return f"{year}-{month:02}" if 1 <= month <= 12 else None


def shown(when: str) -> date | str:
    """For a message, which writes a whole date in its reader's way."""
    return date.fromisoformat(when) if len(when) > len("2015-07") else "/".join(reversed(when.split("-")))
