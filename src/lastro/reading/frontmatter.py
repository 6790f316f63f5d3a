"""Parts a Markdown file's YAML frontmatter from its text."""

import datetime
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from lastro.errors import InputError, bad_syntax
from lastro.messages import Message
from lastro.reading import markup
from lastro.vault.frontmatter import without_edge_tabs

_FENCED = re.compile(r"\s*+---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
# Frontmatter keys are identifiers; a text between two rules may open with `Nota do autor: ...`.
_KEY = re.compile(r"(?>(?:#.*\n|[ \t]*\n)*)([^\W\d][\w.-]*):(?:\s|$)")
# Aliases let a few lines of YAML stand for billions of values.
_MOST_VALUES = 10_000


def split_frontmatter(source: str, name: str) -> tuple[dict[str, Any], str, tuple[str, ...]]:
    """The fields, the text after them, and any warning. What is not frontmatter stays text."""
    fenced = _FENCED.match(source)
    if fenced is None:
        return {}, source, ()
    key = _KEY.match(fenced[1])
    try:
        fields = YAML(typ="safe", pure=True).load(without_edge_tabs(fenced[1]))
    except (YAMLError, ValueError, TypeError, LookupError, AssertionError, RecursionError) as error:
        problem = bad_syntax(getattr(error, "problem", None) or error)
        warnings = (Message("reading.frontmatter_read_as_text", problem=problem),) if key else ()
        return {}, _as_text(source, fenced), warnings
    if not isinstance(fields, dict) or not (key or any(str(k).islower() for k in fields)):
        return {}, _as_text(source, fenced), ()
    try:
        return _as_json(fields, iter(range(_MOST_VALUES))), source[fenced.end() :], ()
    except (OverflowError, RecursionError):
        raise InputError(
            name, Message("reading.frontmatter_too_large"), Message("reading.remove_aliases")
        ) from None


def named(fields: Mapping[str, Any], *keys: str) -> str | None:
    """The first of the keys that has a value, in any letter case, as one line."""
    folded = {key.lower(): value for key, value in fields.items()}
    return next(filter(None, (_wording(folded.get(key)) for key in keys)), None)


def _as_text(source: str, fenced: re.Match[str]) -> str:
    """With a blank line before the second rule, which would else make a heading of what is above it."""
    return f"{source[: fenced.end(1)]}\n{source[fenced.end(1) :]}"


def _wording(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(filter(None, map(_wording, value)))
    if isinstance(value, dict):
        return _wording(value.get("name") or value.get("nome"))
    return "" if value is None else markup.line(str(value))


def _as_json(value: Any, allowance: Iterator[int]) -> Any:
    if next(allowance, None) is None:
        raise OverflowError
    if isinstance(value, dict):
        return {markup.normalise(str(key)): _as_json(item, allowance) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        items = sorted(value, key=str) if isinstance(value, set) else value
        return [_as_json(item, allowance) for item in items]
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else markup.normalise(str(value))
