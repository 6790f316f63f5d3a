"""Reads `lastro.toml`, and explains the mistakes that an editor or a keyboard brings to it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from lastro.errors import UsageError, bad_syntax, system_cause
from lastro.messages import Message
from lastro.text_io import as_saved

# What the faulty line holds -> the cure. The line itself is never quoted: it might hold a key.
_CURES = {
    "[“”‘’]": "setup.straight_quotes",
    r'"[^"]*\\': "setup.slashes",
    r"=\s*\d+,\d": "setup.decimal_point",
    r"(?i)=\s*(?:true|false)\s*$": "setup.small_letters",
    r"=\s*[^\W\d]": "setup.quote_text",
}


def read_toml(file: Path) -> dict[str, Any]:
    """No tables if there is no file."""
    if not file.is_file():
        # Notepad adds the suffix and Explorer hides it. Passed over, the file's budget would not hold.
        if (misnamed := file.with_name(f"{file.name}.txt")).is_file():
            raise UsageError(Message("setup.misnamed", file=misnamed, name=file.name))
        return {}
    try:
        text = as_saved(file.read_bytes())
    except OSError as error:
        raise UsageError(Message("setup.unopened", file=file, cause=system_cause(error))) from error
    try:
        return _parsed(text)
    except (ValueError, RecursionError) as error:
        cause = Message("setup.too_deep") if isinstance(error, RecursionError) else bad_syntax(error)
        line = int(number[1]) if (number := re.search(r"at line (\d+)", cause)) else None
        raise UsageError(
            Message("setup.not_toml", file=file, cause=cause, cure=_cure(text, line), line=line)
        ) from error


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        # What is copied from a web page has no-break spaces, which nobody can see.
        return tomllib.loads(text.replace("\xa0", " "))


def _cure(text: str, number: int | None) -> str:
    line = text.rstrip().split("\n")[:number][-1][:1000]
    return Message(
        next((cure for sign, cure in _CURES.items() if re.search(sign, line)), "setup.correct_or_delete")
    )
