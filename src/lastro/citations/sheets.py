"""Reads a reference table, and names the line of each mistake."""

import unicodedata
from collections.abc import Callable, Collection, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

from lastro.citations.folding import words_of
from lastro.citations.tables import Row
from lastro.errors import InputError
from lastro.files.tables import ANY_COLUMN, table_at
from lastro.messages import Message, message_of

Entry = TypeVar("Entry")


def read_sheet(
    file: Path, read_row: Callable[[Row], Entry], columns: Collection[str] | None = None
) -> Iterator[Entry]:
    """`read_row` raises `ValueError` for a bad row. Given `columns`, the header may have no others."""

    def lacking(cells: list[str]) -> list[str]:
        """A title above the header fills one cell, and names no column."""
        if columns is None:
            return [] if sum(map(bool, cells)) > 1 else [ANY_COLUMN]
        return [] if sum(_name(cell) in columns for cell in cells) > 1 else list(columns)[:3]

    table = table_at(file, lacking)
    header = list(map(_name, table.header))
    # A misspelt column would else be passed over, and its corrections with it.
    if unknown := [name for name in header if name and columns is not None and name not in columns]:
        cure = Message("files.correct_column")
        raise InputError(
            Message("common.line", name=file, number=table.header_number),
            Message("files.unknown_column", column=unknown[0]),
            cure,
        )
    for number, cells in table.rows:
        if len(cells) > len(header):
            raise InputError(
                Message("common.line", name=file, number=number),
                Message("files.more_cells_than_header"),
                Message("files.correct_row"),
            )
        try:
            yield read_row(dict(zip_longest(header, _plain(cells), fillvalue="")))
        except ValueError as error:
            raise InputError(
                Message("common.line", name=file, number=number),
                message_of(error),
                Message("files.correct_row"),
            ) from error


def header_of(file: Path) -> list[str]:
    with file.open(encoding="utf-8") as lines:
        return lines.readline().strip().split(",")


def _name(heading: str) -> str:
    return "_".join(words_of(heading[:100].replace("_", " ")))


def _plain(cells: list[str]) -> list[str]:
    if "".join(cells).isascii():
        return cells
    return [unicodedata.normalize("NFC", cell).replace("\xa0", " ") for cell in cells]
