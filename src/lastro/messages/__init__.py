"""What Lastro tells people, as a code with parameters that can be written in English or in Portuguese.

The code `laws.law_in_force` is the table `[law_in_force]` of `laws.toml`, in this folder. Its `en`
and `pt` are templates:

| Field | Writes |
|---|---|
| `{name}` | The value: a text as it is, a date or a message in the language, a list with commas |
| `{n:,}`, `{cost:.2f}` | A number in Python's format, with the language's separators |
| `{name!r}`, `{name!c}`, `{name!u}` | Its `repr`; it as a clause, with no full stop; it with a capital |
| `{names: or }` | A list, with that between its items |
| `{n:page\\|pages}` | The singular or the plural, by a number or by a list's length |
| `{law:revogado\\|revogada}` | The masculine or the feminine, by the name of a norm |
| `{number:article}` | An article's number as statutes write it: `5º`, `54-A`, `1.102` |
| `{successor:? by {successor}}` | What follows the `?`, unless the value is empty |
| `{name:?}` | Nothing: only the other language writes that value |
"""

import errno
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import cache
from string import Formatter
from typing import Any, Self

LANGUAGES = ("en", "pt")

Json = dict[str, Any]

# Any other norm is feminine: a lei, a medida provisória, an emenda, a constituição.
_MASCULINE = ("decreto", "ato", "adct", "código", "regimento", "provimento")
_PLAIN = (str, int, float, date)
_BRAZILIAN = str.maketrans(",.", ".,")
_SYSTEM_CAUSES = {
    errno.EACCES: "common.eacces",
    errno.EPERM: "common.eperm",
    errno.ENOENT: "common.enoent",
    errno.ENOSPC: "common.enospc",
    errno.EROFS: "common.erofs",
    errno.ENAMETOOLONG: "common.enametoolong",
    errno.ENOTDIR: "common.enotdir",
    errno.EISDIR: "common.eisdir",
    errno.EEXIST: "common.eexist",
    errno.EIO: "common.eio",
    errno.ECONNREFUSED: "causes.refused",
    errno.ECONNRESET: "causes.reset",
    errno.ENETUNREACH: "causes.unreachable",
    errno.EHOSTUNREACH: "causes.unreachable",
}


class Message(str):
    """A string in English that remembers its code and parameters, so that it can be translated.

    >>> reason = Message("laws.law_not_yet", law="Lei 8.078/1990", day=date(1989, 5, 1))
    >>> reason
    'Lei 8.078/1990 did not exist yet on 1989-05-01.'
    >>> translated(reason, "pt")
    'A Lei 8.078/1990 ainda não existia em 01/05/1989.'

    A parameter is a text, a number, a date, a message or a list of those. A path is taken as its text, and an
    exception by `message_of`. An f-string, `+` and `str()` give plain English, so pass a message on as a
    parameter.
    """

    code: str
    params: Mapping[str, Any]
    # Further sentences, which `then` added.
    notes: tuple["Message", ...]

    def __new__(cls, code: str, notes: Iterable["Message"] = (), /, **params: object) -> Self:
        notes, values = tuple(notes), {name: _parameter(value) for name, value in params.items()}
        self = super().__new__(cls, _written(code, values, notes, "en"))
        self.code, self.params, self.notes = code, values, notes
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[object, ...], Mapping[str, Any]]:
        return (self.code, self.notes), self.params

    def then(self, *notes: "Message | None") -> "Message":
        """With more sentences after it. The code stays this one's."""
        added = [note for note in notes if note]
        return Message(self.code, (*self.notes, *added), **self.params) if added else self

    def to_json(self) -> Json:
        """`code`, `params` and, if it has any, `notes`. `restored` reads it back."""
        notes = {"notes": [note.to_json() for note in self.notes]} if self.notes else {}
        return {"code": self.code, "params": {k: _to_json(v) for k, v in self.params.items()}, **notes}


def translated(text: str, language: str) -> str:
    """A message in `en` or `pt`. A plain string comes back as it is."""
    return _written(text.code, text.params, text.notes, language) if isinstance(text, Message) else text


def message_of(error: BaseException) -> str:
    """As `str(error)`, but a message keeps its code, and a library's words are `foreign`."""
    if isinstance(message := getattr(error, "message", None), Message):
        return message
    plain = str(error)
    if error.args and isinstance(error.args[0], Message) and error.args[0] == plain:
        return error.args[0]
    if type(error).__module__.startswith("lastro."):
        return plain
    cause = cause_of(error)
    if isinstance(error, OSError) and error.filename:
        cause = Message("causes.in_file", cause=cause, file=error.filename)
    return foreign(plain, cause)


def foreign(said: str, cause: Message | None = None) -> Message:
    """What a library, a server or the system said in English. In Portuguese, `cause` stands for it."""
    cause = cause or Message("causes.technical")
    return Message("causes.foreign", said=said or cause, cause=cause)


def cause_of(error: BaseException | None) -> Message:
    """What the system met, at the bottom of a library's exceptions, as far as we have words for it."""
    if error is None:
        return Message("causes.technical")
    if isinstance(error, TimeoutError | MemoryError):
        return Message("causes.timed_out" if isinstance(error, TimeoutError) else "causes.out_of_memory")
    # These two number their errors in their own way.
    if type(error).__module__ in ("ssl", "socket"):
        return Message("causes.insecure" if type(error).__module__ == "ssl" else "causes.unknown_host")
    if isinstance(error, OSError) and error.errno in _SYSTEM_CAUSES:
        return Message(_SYSTEM_CAUSES[error.errno])
    return cause_of(error.__cause__ or error.__context__)


def in_both(text: str) -> list[str]:
    """The English, and the Portuguese if there is one: for a log whose reader is not known."""
    return list(dict.fromkeys(translated(text, language) for language in LANGUAGES))


def code_of(text: str) -> str | None:
    return text.code if isinstance(text, Message) else None


def about(name: object, message: object) -> Message:
    """`name: message`, for a message or an exception that does not say which file it concerns."""
    return Message("common.about", name=name, message=message)


def sentences(*parts: object) -> Message:
    """Texts, messages or exceptions, one after the other."""
    return Message("common.sentences", parts=parts)


def rewritten(text: str, old: str, new: str) -> str:
    """As `text.replace`, but of a message only the parameters change, and it keeps its code."""

    def changed(value: Any) -> Any:
        if isinstance(value, Message):
            params = {name: changed(each) for name, each in value.params.items()}
            return Message(value.code, map(changed, value.notes), **params)
        if isinstance(value, list):
            return list(map(changed, value))
        return value.replace(old, new) if isinstance(value, str) else value

    result: str = changed(text)
    return result


def codes_of(texts: Iterable[str]) -> list[Json]:
    """What to store beside a list of texts, for `all_restored`: each message's text, code and params."""
    return [{"text": str(text), **text.to_json()} for text in texts if isinstance(text, Message)]


def restored(text: str, stored: Mapping[str, Any] | None) -> str:
    """The message that `to_json` gave, or else `text`: another version may have stored no code, or others."""
    try:
        return _message(stored) if stored else text
    except (LookupError, TypeError, ValueError, AttributeError):
        return text


def all_restored(texts: Iterable[str], codes: Iterable[Mapping[str, Any]] | None) -> list[str]:
    by_text = {stored.get("text"): stored for stored in codes or ()}
    return [restored(text, by_text.get(text)) for text in texts]


def number_in(language: str, value: float, spec: str) -> str:
    written = format(value, spec)
    return written.translate(_BRAZILIAN) if language == "pt" else written


@cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    """By name and language, the templates of an area. Empty if there is no such area."""
    import tomllib
    from pathlib import Path

    path = Path(__file__).parent / f"{area}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8")) if area.isidentifier() and path.exists() else {}


def _parameter(value: object) -> object:
    if value is None or isinstance(value, _PLAIN):
        return value
    if isinstance(value, list | tuple):
        return [_parameter(item) for item in value]
    return message_of(value) if isinstance(value, BaseException) else str(value)


def _to_json(value: object) -> object:
    if isinstance(value, Message):
        return value.to_json()
    if isinstance(value, date):
        return {"date": f"{value.year:04}-{value.month:02}-{value.day:02}"}
    return [_to_json(item) for item in value] if isinstance(value, list) else value


def _from_json(value: object) -> object:
    if isinstance(value, Mapping):
        return _message(value) if "code" in value else date.fromisoformat(value["date"])
    return [_from_json(item) for item in value] if isinstance(value, list) else value


def _message(stored: Mapping[str, Any]) -> Message:
    params = {name: _from_json(value) for name, value in stored["params"].items()}
    return Message(stored["code"], map(_message, stored.get("notes", ())), **params)


def _written(code: str, params: Mapping[str, Any], notes: Sequence[Message], language: str) -> str:
    area, _, name = code.partition(".")
    first = _filled(catalogue(area)[name][language], params, language)
    return " ".join([first, *(translated(note, language) for note in notes)])


def _filled(template: str, params: Mapping[str, Any], language: str) -> str:
    """Only the catalogue's text is parsed, never a value, so braces in a user's text stay as they are."""
    written = ""
    for literal, name, spec, conversion in _parsed(template):
        written += literal
        if name is None:
            continue
        value, spec = params[name], spec or ""
        if spec.startswith("?"):
            written += _filled(spec[1:], params, language) if value else ""
        elif spec == "article":
            written += _article(str(value))
        elif "|" in spec:
            written += _filled(spec.split("|")[not _takes_first_form(value)], params, language)
        else:
            text = repr(value) if conversion == "r" else _value(value, spec, language)
            text = text.rstrip(".") if conversion == "c" else text
            written += text[:1].upper() + text[1:] if conversion == "u" else text
    return written


@cache
def _parsed(template: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(template))


def _takes_first_form(value: object) -> bool:
    if isinstance(value, str):
        return value.lower().startswith(_MASCULINE)
    return (len(value) if isinstance(value, list) else value) == 1


def _article(number: str) -> str:
    digits, dash, letters = number.partition("-")
    if not digits.isdecimal() or len(digits) > 9:
        return number
    return f"{number_in('pt', int(digits), ',')}{'º' if 0 < int(digits) < 10 else ''}{dash}{letters}"


def _value(value: object, spec: str, language: str) -> str:
    if isinstance(value, str):
        return value if language == "en" else translated(value, language)
    if isinstance(value, list):
        return (spec or ", ").join(_value(item, "", language) for item in value)
    if isinstance(value, date) and language == "pt":
        return f"{value.day:02}/{value.month:02}/{value.year}"
    return number_in(language, value, spec) if isinstance(value, int | float) else str(value)
