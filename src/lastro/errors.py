"""The errors that users see. Each message names the thing, the cause and the cure."""

import errno
from collections.abc import Mapping
from typing import Any

from lastro.messages import Message, cause_of, foreign, message_of

# By pydantic's name for a kind of problem.
_BOUNDS = {
    "greater_than": "causes.over",
    "greater_than_equal": "causes.at_least",
    "less_than_equal": "causes.at_most",
}
_KINDS = {
    "missing": "causes.missing",
    "int_parsing": "causes.whole_number",
    "int_from_float": "causes.whole_number",
    "float_parsing": "causes.number",
    "json_invalid": "causes.bad_syntax",
}


class LastroError(Exception):
    """Any error that the user can act on. The command line exits with 1.

    >>> with lastro.Index("empty") as index:
    ...     index.search("multa")
    Traceback (most recent call last):
    lastro.errors.LastroError: ...nothing is indexed. Add a document with `lastro ingest FILE`...
    """


class UsageError(LastroError):
    """Wrong arguments or settings. The command line exits with 2.

    >>> lastro.verify("art. 476 do CC", as_of="ontem")
    Traceback (most recent call last):
    lastro.errors.UsageError: as_of: 'ontem' is not a date. Write it as 2015-12-31.
    """


class InputError(LastroError):
    """One file or record cannot be used. The rest of the batch goes on."""

    def __init__(self, name: str, cause: str, cure: str) -> None:
        super().__init__(name, cause, cure)
        self.name = name
        self.cause = cause
        self.cure = cure

    @property
    def message(self) -> Message:
        return Message("common.input_error", name=self.name, cause=self.cause, cure=self.cure)

    def __str__(self) -> str:
        return str(self.message)


class ModelUnavailableError(LastroError):
    """The embedding model cannot be had. Keyword search works, and the vectors stay pending."""


class StoreError(LastroError):
    """A store cannot be reached, or refused a request."""


class DiskFullError(LastroError):
    """There is too little room to go on. The whole run stops, and the next goes on from there."""

    def __init__(self, place: object, cause: str) -> None:
        super().__init__(place, cause)

    @property
    def message(self) -> Message:
        place, cause = self.args
        return Message("common.disk_full", place=place, cause=cause)

    def __str__(self) -> str:
        return str(self.message)


def is_lack_of_room(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def system_cause(error: OSError) -> str:
    """The system's own words, such as `Permission denied`, without the file's name."""
    said, known = error.strerror or str(error), cause_of(error)
    return known if known == said else foreign(said, known)


def bad_syntax(said: object) -> Message:
    """What a parser of JSON, YAML or TOML said."""
    return foreign(str(said), Message("causes.bad_syntax"))


def why_refused(problem: Mapping[str, Any]) -> str:
    """One of the `errors()` of pydantic's `ValidationError`, without its place or the value."""
    kind, context = problem["type"], problem.get("ctx", {})
    if kind == "value_error":
        return message_of(context["error"])
    if kind in _BOUNDS:
        cause = Message(_BOUNDS[kind], bound=next(iter(context.values())))
    elif kind == "literal_error":
        cause = Message("causes.one_of", expected=context["expected"].replace(" or ", " / "))
    else:
        cause = Message(_KINDS.get(kind, "causes.wrong_value"))
    return foreign(problem["msg"][:1].lower() + problem["msg"][1:], cause)


def explained(error: OSError) -> LastroError:
    """What the system refused, for the user."""
    if is_lack_of_room(error):
        return DiskFullError(error.filename or Message("common.a_write_failed"), system_cause(error))
    return LastroError(Message("common.system_refused", error=error))
