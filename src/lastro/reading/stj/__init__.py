"""Reads the STJ's open-data JSON ("espelhos de acórdãos"): a document for each record."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lastro.errors import InputError, bad_syntax
from lastro.files.opening import data_text
from lastro.files.records import DECODER, storable
from lastro.messages import Message
from lastro.model import Text
from lastro.reading.stj.record import decision_of

_KEYS = ("siglaClasse", "numeroRegistro", "numeroProcesso", "ministroRelator", "nomeOrgaoJulgador")
_SAMPLE_BYTES = 200_000
_SEPARATORS = re.compile(r"[\s,]*")
# Inside a string, this quotation mark would be escaped.
_RECORD_OPENS = re.compile(r'\{\s*"id"\s*:')


def looks_like_decisions(path: Path) -> bool:
    """Whether a JSON file opens like the STJ's. One that cannot be opened may, and reading reports it."""
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return _has_its_keys(file.read(_SAMPLE_BYTES))
    except OSError:
        return True


def read_decisions(data: bytes, name: str) -> Iterator[Text | InputError]:
    if not _has_its_keys(data[:_SAMPLE_BYTES]):
        cause = Message("reading.not_stj_json")
        raise InputError(name, cause, Message("reading.write_as_json_lines"))
    first_seen: dict[str | None, int] = {}
    for number, record in enumerate(_records(data_text(data, name), name), 1):
        place = Message("common.record", name=name, number=number)
        text = record if isinstance(record, InputError) else decision_of(record, place)
        if isinstance(text, Text) and (first := first_seen.setdefault(text.record_id, number)) != number:
            cause = Message("reading.id_of_another_record", record_id=text.record_id, first=first)
            text = InputError(place, cause, Message("reading.delete_copy_or_give_id"))
        yield text


def _has_its_keys(opening: bytes) -> bool:
    opening = opening.replace(b"\0", b"")  # as UTF-16 has between its letters
    keys = [key for key in ("ementa", *_KEYS) if re.search(rf'"{key}"\s*:'.encode(), opening)]
    return len(keys) >= 2


def _records(source: str, name: str) -> Iterator[Any]:
    """One at a time, so that a damaged record, or a download cut short, costs no other record."""
    position = _past_separators(source, 0)
    listed = source.startswith("[", position)
    position += listed
    line, counted = 1, 0
    while (position := _past_separators(source, position)) < len(source):
        if listed and source[position] == "]":
            # Two files that were joined are two lists.
            position = _past_separators(source, position + 1)
            listed = source.startswith("[", position)
            position += listed
            continue
        try:
            record, position = DECODER.raw_decode(source, position)
            yield storable(record)
        except (ValueError, RecursionError) as error:
            detail = (
                bad_syntax(error.msg)
                if isinstance(error, json.JSONDecodeError)
                else Message("reading.impossible_value")
            )
            line, counted = line + source.count("\n", counted, position), position
            cause = Message("reading.record_invalid_json", detail=detail)
            yield InputError(
                Message("common.line", name=name, number=line), cause, Message("reading.download_again")
            )
            if not (following := _RECORD_OPENS.search(source, position + 1)):
                return
            position = following.start()
    if listed:
        yield InputError(name, Message("reading.records_cut_short"), Message("reading.download_again"))


def _past_separators(source: str, position: int) -> int:
    separators = _SEPARATORS.match(source, position)
    return separators.end() if separators else position
