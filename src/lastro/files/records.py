"""Reads JSON objects: one on each line, or one list of them."""

import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lastro.errors import InputError, bad_syntax
from lastro.files.opening import content_of, data_text
from lastro.messages import Message

Record = dict[str, Any]

# NaN and Infinity, which pandas writes, are not JSON values.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def read_records(path: Path) -> Iterator[tuple[str, Record | InputError]]:
    """Each record with its place, for messages. Raises `InputError` if the file cannot be read at all."""
    return records_in(data_text(content_of(path), str(path)), str(path))


def records_in(text: str, name: str) -> Iterator[tuple[str, Record | InputError]]:
    try:
        whole = storable(DECODER.decode(text))
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*\[\s*\{", text):  # Line by line, it would be one fault for each line.
            line = getattr(error, "lineno", 1)
            raise _invalid(
                error, Message("common.line", name=name, number=line), Message("files.correct_it")
            ) from error
        for number, written in numbered_lines(text):
            place = Message("common.line", name=name, number=number)
            yield place, parse_record(written, place)
        return
    for number, item in enumerate(whole if isinstance(whole, list) else [whole], 1):
        place = Message("common.item" if isinstance(whole, list) else "common.line", name=name, number=number)
        yield place, _as_record(item, place, Message("files.correct_it"))


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, numbered from 1. `splitlines` would cut a JSON string at U+2028."""
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]


def parse_record(line: str, place: str, cure: str = "") -> Record | InputError:
    cure = cure or Message("files.one_object_a_line")
    try:
        # Files that were joined leave their byte order marks inside.
        return _as_record(storable(DECODER.decode(line.lstrip("\ufeff"))), place, cure)
    except (ValueError, RecursionError) as error:
        return _invalid(error, place, cure)


def storable(value: Any) -> Any:
    """The JSON value with its lone surrogates and infinite numbers replaced, as no store can hold them."""
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return _LONE_SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


def _as_record(value: Any, place: str, cure: str) -> Record | InputError:
    return value if isinstance(value, dict) else InputError(place, Message("reading.not_an_object"), cure)


def _invalid(error: ValueError | RecursionError, place: str, cure: str) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        detail = Message("files.at_column", problem=bad_syntax(error.msg), column=error.colno)
    else:
        detail = (
            Message("files.json_too_deep")
            if isinstance(error, RecursionError)
            else Message("files.number_too_long")
        )
    return InputError(place, Message("files.invalid_json", detail=detail), cure)
