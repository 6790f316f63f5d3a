"""Finds the answer's JSON object in a model's reply. It never completes or guesses at a broken one."""

import json
import math
import re
from collections.abc import Callable, Iterator

from lastro.errors import bad_syntax
from lastro.llm.jobs import Json
from lastro.messages import Message

_THINKING_OPENS = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_THINKING_CLOSES = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_STRING = r'"(?>(?:[^"\\]|\\.)*)"?'
_STRING_OR_BRACE = re.compile(rf"{_STRING}|[{{}}]", re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[}}\]])", re.DOTALL)
# A brace before a key, however it is quoted. `{autor}` in prose opens no object.
_OBJECT_OPENS = re.compile(r"""\{\s*+(?:["'}]|\w++\s*+:|/[/*]|\Z)""")
_FENCE_BEFORE = re.compile(r"```\w*\s*\Z")
_MOST_TAGS = 8
_DEEPEST = 32


class UnreadableError(ValueError):
    """The reply holds no single JSON object. The message quotes none of it."""


def value_of(reply: str, validate: Callable[[Json], Json]) -> Json:
    """What `validate` makes of the reply's object. Among several, exactly one must be valid."""
    values: list[Json] = []
    problem: ValueError = UnreadableError(Message("llm.no_json"))
    # From the shortest, so that the problem told is that of the likeliest answer.
    for candidate in sorted(_candidates(_without_thinking(reply)), key=len):
        try:
            if (value := validate(_parsed(candidate))) not in values:
                values.append(value)
        except ValueError as error:
            problem = error
        if len(values) > 1:
            raise UnreadableError(Message("llm.several_json"))
    if not values:
        raise problem
    return values[0]


def _without_thinking(reply: str) -> str:
    for _ in range(_MOST_TAGS):
        if not (closes := _tag_outside_answer(_THINKING_CLOSES, reply)):
            break
        # Some servers put the opening tag in the prompt, so that the reply has only the closing one.
        opens = _tag_outside_answer(_THINKING_OPENS, reply[: closes.start()])
        reply = reply[: opens.start() if opens else 0] + reply[closes.end() :]
    opens = _tag_outside_answer(_THINKING_OPENS, reply)
    return reply[: opens.start()] if opens else reply


def _tag_outside_answer(tag: re.Pattern[str], reply: str) -> re.Match[str] | None:
    """A tag inside a valid object is text that the answer quotes."""
    position = 0
    if tag.search(reply):
        for start, end in _objects(reply):
            if end and _is_json(reply[start:end]):
                if match := tag.search(reply, position, start):
                    return match
                position = end
    return tag.search(reply, position)


def _candidates(reply: str) -> list[str]:
    """The outermost objects; only those in a fence, if any is."""
    fenced, bare = [], []
    for start, end in _objects(reply):
        if end is None:
            raise UnreadableError(Message("llm.json_not_closed"))
        if _FENCE_BEFORE.search(reply[max(0, start - 40) : start]):
            fenced.append(reply[start:end])
        else:
            bare.append(reply[start:end])
    return fenced or bare


def _objects(reply: str) -> Iterator[tuple[int, int | None]]:
    end: int | None = 0
    while end is not None and (opens := _OBJECT_OPENS.search(reply, end)):
        depth, end = 0, None
        for token in _STRING_OR_BRACE.finditer(reply, opens.start()):
            depth += (token[0] == "{") - (token[0] == "}")
            if depth > _DEEPEST:
                break
            if depth == 0:
                end = token.end()
                break
        yield opens.start(), end


def _is_json(text: str) -> bool:
    try:
        _parsed(text)
    except UnreadableError:
        return False
    return True


def _parsed(text: str) -> Json:
    """Forgives what has one plain meaning: a comma before a closing bracket, a line break in a string."""
    text = _STRING_OR_LAST_COMMA.sub(lambda match: match[1] or "", text)
    try:
        value = json.loads(text, strict=False, parse_float=_finite, parse_constant=_finite)
        # Half of a surrogate pair is valid JSON, but no file can hold it.
        return dict(json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace")))
    except json.JSONDecodeError as error:
        raise UnreadableError(
            Message("llm.json_invalid", problem=bad_syntax(error.msg), line=error.lineno)
        ) from None
    except (ValueError, RecursionError):
        raise UnreadableError(Message("llm.json_impossible")) from None


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(number)
    return value
