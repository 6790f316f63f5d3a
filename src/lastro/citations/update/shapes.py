"""What the readers of the sources share: checking a file's shape, and reading its dates and its text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, ValidationError

from lastro.citations.dates import today
from lastro.errors import InputError, why_refused
from lastro.messages import Message, about, message_of

# The share of what is known that a source must list, and that one older than the bundled tables must.
KEPT_SHARE, OLDER_SHARE = 0.9, 0.5

# Windows-1252's punctuation, where it was read as Latin-1.
_MISREAD = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_CONTROL = re.compile("[\x80-\x9f]")


def mended(text: str) -> str:
    """Restores what a court's database turned into `¿`: quotation marks, a dash, or a special space."""
    if _CONTROL.search(text):
        text = text.translate(_MISREAD)
    if "¿" in text:
        text = re.sub(r"(?<![^\s(])¿([^\s¿][^¿]{0,80}?)(?<!\s)¿(?![\w¿])", r"“\1”", text)
        text = re.sub(r"(?<=\s)¿(?=\s)|(?<=\d)¿(?=\s)", "–", text)
        text = re.sub(r"¿+ ?", " ", text)
    return text.strip()


def day_of(text: str) -> date | None:
    """Reads `31/12/2024` or an ISO date, with or without a time."""
    if not text.strip():
        return None
    if parts := re.match(r"\s*(\d\d?)/(\d\d?)/(\d{4})", text):
        return date(int(parts[3]), int(parts[2]), int(parts[1]))
    return date.fromisoformat(text.strip()[:10])


def _as_day(value: object) -> object:
    return day_of(value) if isinstance(value, str) else value


def in_the_past(day: date) -> date:
    """A copy dated in the future would pass for current, and hold off every later update."""
    if day > today() + timedelta(days=1):  # it may be tomorrow already where the source is
        raise ValueError(Message("reference.future_date", day=day))
    return min(day, today())


Words = Annotated[str, BeforeValidator(lambda value: "" if value is None else value), AfterValidator(mended)]
Day = Annotated[date | None, BeforeValidator(_as_day)]
CopyDay = Annotated[date, BeforeValidator(_as_day), AfterValidator(in_the_past)]


@contextmanager
def reading(name: str, cure: Message) -> Iterator[None]:
    """Reports a `ValueError` as this file's not having the shape that is expected."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        detail = about(place, why_refused(first)) if place else why_refused(first)
        raise InputError(name, Message("reference.malformed", detail=detail), cure) from error
    except ValueError as error:
        raise InputError(name, Message("reference.malformed", detail=message_of(error)), cure) from error


def refuse_shrunk(name: str, found: int, known: int, cure: Message, share: float = KEPT_SHARE) -> None:
    """What is cancelled or revoked stays listed, so a much shorter list is a broken one."""
    if found < int(known * share):
        raise InputError(name, Message("reference.shrank", found=found, known=known), cure)


def is_current(name: str, copied: date, bundled: date, found: int, known: int, cure: Message) -> bool:
    """Whether a copy is at least as new as the bundled rows. An older one may be shorter, within reason."""
    refuse_shrunk(name, found, known, cure, KEPT_SHARE if copied >= bundled else OLDER_SHARE)
    return copied >= bundled
