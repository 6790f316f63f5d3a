"""Reads the cells of a reference table's row, as people type them. A bad one raises `ValueError`."""

import re
from calendar import monthrange
from collections.abc import Mapping
from datetime import date
from functools import cache

from lastro.citations.folding import slug
from lastro.messages import Message

_YES = "true verdadeiro sim 1"
# `8.078` is eight thousand and some; `7.0` is seven, as a program writes a column that has blanks.
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[. ]\d{3}){1,3}|\d{1,12})(?:[.,]00?)?")


def required(row: Mapping[str, str], column: str) -> str:
    if not (value := row.get(column)):
        raise ValueError(Message("cells.missing", column=column))
    return value


def values(row: Mapping[str, str], column: str) -> tuple[str, ...]:
    return tuple(value.strip() for value in row.get(column, "").split("|") if value.strip())


def choice(row: Mapping[str, str], column: str, choices: str) -> str:
    value, allowed = required(row, column), choices.split()
    if value in allowed:
        return value
    for one in allowed:
        if slug(one) == slug(value):
            return one
    raise ValueError(Message("cells.not_a_choice", column=column, value=value, allowed=allowed))


def is_yes(row: Mapping[str, str], column: str) -> bool:
    return bool(row.get(column)) and choice(row, column, f"false falso nao 0 {_YES}") in _YES.split()


def whole_number(row: Mapping[str, str], column: str) -> int:
    if not (number := _WHOLE_NUMBER.fullmatch(required(row, column))):
        raise ValueError(Message("cells.not_a_number", column=column, value=row[column]))
    return int(re.sub("[. ]", "", number[1]))


def day(row: Mapping[str, str], column: str) -> date | None:
    if not (value := row.get(column)):
        return None
    try:
        if parts := re.fullmatch(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})(?: 0?0:00(?::00)?)?", value):
            return date(int(parts[3]), int(parts[2]), int(parts[1]))
        return date.fromisoformat(value.removesuffix(" 00:00:00"))
    except ValueError:
        raise ValueError(Message("cells.not_a_date", column=column, value=value)) from None


def period(row: Mapping[str, str], column: str) -> tuple[date | None, date | None]:
    """The first and the last day of a year, a month or a day."""
    if not (given := re.fullmatch(r"([12]\d{3})(?:-(0[1-9]|1[0-2])|\.0)?", row.get(column, ""))):
        return (exact := day(row, column)), exact
    year, last_month = int(given[1]), int(given[2] or 12)
    return date(year, int(given[2] or 1), 1), date(year, last_month, monthrange(year, last_month)[1])


def court(row: Mapping[str, str]) -> str:
    """`TJ-SP`, `TJ/SP` and `T.J.S.P.` are one."""
    if not (name := _spelled_as_one(required(row, "tribunal"))):
        raise ValueError(Message("cells.not_a_court", value=row["tribunal"]))
    return name


@cache
def _spelled_as_one(name: str) -> str:
    return slug(name).replace("-", "")
