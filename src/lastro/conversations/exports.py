"""Opens an export of chats and hands it to the reader of its form."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from lastro.conversations.grids import csv_rows, sheet_rows
from lastro.conversations.records import record_messages
from lastro.conversations.shape import Conversation, Shape
from lastro.conversations.tables import table_messages
from lastro.conversations.threads import conversations_of
from lastro.conversations.whatsapp import is_whatsapp, whatsapp_conversations
from lastro.errors import InputError
from lastro.saved.opening import content_of, data_text
from lastro.saved.workbooks import is_workbook

Form = Literal["workbook", "records", "whatsapp", "table"]
EXPORT_SUFFIXES: frozenset[str] = frozenset({".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson", ".txt"})


def read_export(path: Path, shape: Shape, name: str | None = None) -> Iterator[Conversation | InputError]:
    """The export's conversations. Errors are yielded, never raised, and quote nothing from the file.

    A blank row between conversations is one with no text. `name` is what messages call the file.
    """
    name = name or str(path)
    try:
        yield from _read(path, shape, name)
    except InputError as error:
        yield error


def _read(path: Path, shape: Shape, name: str) -> Iterator[Conversation | InputError]:
    suffix = path.suffix.lower()
    if suffix not in EXPORT_SUFFIXES:
        cure = f"Save or unpack it as one of {', '.join(sorted(EXPORT_SUFFIXES))}"
        raise InputError(name, "it is in no format of chat export that can be read", cure)
    return conversations_in(content_of(path, name), suffix, shape, name)


def conversations_in(
    data: bytes, suffix: str, shape: Shape, name: str
) -> Iterator[Conversation | InputError]:
    """Those in an export's bytes. Raises InputError if it cannot be read at all."""
    form = form_of(data, suffix, shape, name)
    if form == "workbook":
        return conversations_of(table_messages(sheet_rows(data, name, shape), name, shape))
    text = data_text(data, name)
    if not text.strip():
        raise InputError(name, "the file is empty", "Export the conversations again")
    if form == "records":
        return conversations_of(record_messages(text, name, shape))
    if form == "whatsapp":
        return whatsapp_conversations(text, name, shape)
    rows, delimiter = csv_rows(text, name, shape)
    return conversations_of(table_messages(rows, name, shape, delimiter))


def form_of(data: bytes, suffix: str, shape: Shape, name: str) -> Form:
    if is_workbook(data) or suffix == ".xlsx":
        return "workbook"
    if suffix != ".txt":
        return "records" if suffix in (".jsonl", ".ndjson") else "table"
    text = data_text(data, name)
    # Excel's "Unicode text" is a table with the suffix of a WhatsApp export.
    a_table = shape.delimiter or text.lstrip().startswith('"') or "\t" in text.lstrip().partition("\n")[0]
    return "whatsapp" if is_whatsapp(text) or not a_table else "table"
