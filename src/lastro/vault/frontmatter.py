"""Markdown files with YAML frontmatter. A rewrite keeps a person's keys, their order and their comments."""

import io
import json
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from lastro.errors import InputError, bad_syntax
from lastro.messages import Message

if TYPE_CHECKING:
    from ruamel.yaml import YAML

_FRONTMATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_PLAIN_KEY = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z_][a-z0-9_]*", re.IGNORECASE)
_NULL_FIELD = re.compile(r"^([\w\"'][^:\n]*:) (?:null|~)$", re.MULTILINE)
# JSON allows these as they are; YAML refuses them, or takes them for line ends.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")
# Aliases let a few lines of YAML stand for billions of values.
_MOST_VALUES = 100_000


def split(text: str) -> tuple[str, str]:
    """The YAML and the body."""
    match = _FRONTMATTER.match(text)
    return (match[1], text[match.end() :].strip()) if match else ("", text.strip())


def render(fields: Mapping[str, Any], body: str) -> str:
    """A new file. Values are written as JSON, which every version of YAML reads the same way."""
    lines = (
        f"{key if _PLAIN_KEY.fullmatch(key) else _quoted(key)}: {_quoted(value)}\n"
        for key, value in fields.items()
    )
    return f"---\n{''.join(lines)}---\n\n{body}\n"


def fields_of(text: str, name: str) -> dict[str, Any]:
    """The frontmatter, as JSON values."""
    budget = iter(range(_MOST_VALUES))

    def plain(value: Any) -> Any:
        if next(budget, None) is None:
            raise InputError(name, Message("vault.frontmatter_too_large"), Message("vault.remove_aliases"))
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items()}
        if isinstance(value, list | tuple | set):
            return [plain(item) for item in value]
        return _scalar(value)

    try:
        return dict(plain(_load(_yaml("safe"), text, name)))
    except RecursionError as error:
        raise InputError(name, Message("vault.frontmatter_too_deep"), Message("vault.simplify")) from error


def rewrite(
    text: str, name: str, changes: Mapping[str, Any], dropped: Iterable[str] = (), order: Sequence[str] = ()
) -> str:
    """The file with these fields set or dropped, and all else as it was.

    A new field follows the nearest before it in `order`, so the file is the same whichever came first.
    """
    yaml = _yaml("rt")
    header, body = split(text)
    if not re.search(r"^- ", header, re.MULTILINE):  # lists keep the file's own indentation
        yaml.indent(mapping=2, sequence=4, offset=2)
    fields = _load(yaml, text, name) or yaml.map()
    gone = [key for key in dropped if key in fields]
    if gone and not fields.fa.flow_style():
        # A comment would leave with the field that it hangs on, so the field's lines are cut instead.
        header = _without_fields(header, [fields.lc.key(key)[0] for key in gone if key in fields.lc.data])
        fields = _load(yaml, f"---\n{header}---\n", name) or yaml.map()
    for key in gone:
        fields.pop(key, None)
    # With no key to hang on, comments would be lost in the round trip.
    kept = "" if fields else "".join(re.findall(r"^#.*\n", header, re.MULTILINE))
    inserted = []
    for key, value in changes.items():
        earlier = [other for other in order[: order.index(key)] if other in fields] if key in order else []
        if earlier and key not in fields:
            fields.insert(list(fields).index(earlier[-1]) + 1, key, None)
            inserted.append(key)
        fields[key] = yaml.load(_quoted(value))
    output = io.StringIO()
    if fields:
        yaml.dump(fields, output)
    # The round trip writes every null as nothing.
    nulls = {null[1]: null[0] for null in _NULL_FIELD.finditer(header)}
    written = "\n".join(
        nulls[line] if line in nulls and fields.get(line[:-1].strip("\"'")) is None else line
        for line in output.getvalue().split("\n")
    )
    return f"---\n{kept}{_above_comments(written, inserted)}---\n\n{body}\n"


def _without_fields(header: str, first_lines: Collection[int]) -> str:
    """The header without the fields that start on these lines. A comment on a line of its own stays."""
    kept, margin = [], None
    for number, line in enumerate(without_edge_tabs(header).split("\n")):
        content = line.lstrip()
        indent = len(line) - len(content)
        if number in first_lines:
            margin = indent
        elif margin is None or not content or (content[0] == "#" and indent <= margin):
            kept.append(line)
        elif indent <= margin and not re.match(r"-(?: |$)|[]}]", content):
            kept.append(line)
            margin = None
    return "\n".join(kept)


def _above_comments(header: str, keys: Iterable[str]) -> str:
    """Moves newly inserted keys above the comments before them, which are about the next field.

    ruamel attaches a comment to the preceding field, so an insertion would come between the two.
    """
    lines = header.split("\n")
    starts = tuple(f"{key}:" for key in keys)
    for number in [number for number, line in enumerate(lines) if line.startswith(starts)]:
        place = number
        while place and lines[place - 1].startswith("#"):
            place -= 1
        lines.insert(place, lines.pop(number))
    return "\n".join(lines)


def without_edge_tabs(header: str) -> str:
    """Editors indent with tabs and leave them at a line's end, and the YAML parser refuses both."""
    if "\t" not in header:
        return header
    lines = (line.rstrip() if "\t" in line else line for line in header.split("\n"))
    return "\n".join(re.sub(r"^[ \t]+", lambda indent: indent[0].expandtabs(4), line) for line in lines)


def _yaml(kind: str) -> "YAML":
    from ruamel.yaml import YAML

    yaml = YAML(typ=kind)
    yaml.preserve_quotes = True
    yaml.width = 1_000_000
    return yaml


def _load(yaml: "YAML", text: str, name: str) -> Any:
    from ruamel.yaml.error import YAMLError

    try:
        fields = yaml.load(without_edge_tabs(split(text)[0]))
    except RecursionError as error:
        raise InputError(name, Message("vault.frontmatter_too_deep"), Message("vault.simplify")) from error
    except (YAMLError, ValueError, TypeError, LookupError, AssertionError) as error:  # As ruamel raises them.
        mark = getattr(error, "problem_mark", None)
        problem = bad_syntax(getattr(error, "problem", None) or error)
        cause = Message("vault.invalid_yaml", line=mark.line + 2 if mark else None, problem=problem)
        raise InputError(name, cause, Message("vault.correct_yaml")) from error
    if fields is not None and not isinstance(fields, Mapping):
        raise InputError(name, Message("vault.frontmatter_not_fields"), Message("vault.write_as_fields"))
    return {} if fields is None else fields


def _quoted(value: Any) -> str:
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def _scalar(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    # Keep these as strings: Qdrant refuses a float that is not finite, and rounds an integer this large.
    if (isinstance(value, float) and not math.isfinite(value)) or (
        isinstance(value, int) and abs(value) >= 2**63
    ):
        return str(value)
    return value if value is None or isinstance(value, str | int | float) else str(value)
