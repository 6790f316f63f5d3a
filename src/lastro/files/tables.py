"""Reads a table with named columns from CSV or a workbook, and finds its header row and delimiter."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lastro.accents import to_ascii
from lastro.bundled import bundled
from lastro.errors import InputError
from lastro.files.csv import Csv
from lastro.files.opening import content_of, data_text
from lastro.files.workbooks import is_workbook, sheets_of
from lastro.messages import Message
from lastro.user_cache import reference_folder

# Given a row, the columns that it would lack as the header.
Lacking = Callable[[list[str]], Sequence[str]]
# What a `Lacking` gives for a table whose columns may have any names.
ANY_COLUMN = ""

# Excel separates with `;` where the decimal mark is a comma, and with tabs in "Unicode text".
_DELIMITERS = ";,\t|"
# How far down the header may be, under a title and notes.
_HEADER_ROWS = 50
_HEAD_CHARS = 100_000


@dataclass(frozen=True)
class Table:
    header: list[str]
    header_number: int
    # Those that are not blank, each with the number that a spreadsheet shows. That is its line too, unless a
    # cell above holds line breaks.
    rows: Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]
    # What stands to the right of the header's last name.
    beyond: tuple[str, ...]


class NoHeaderError(InputError):
    """No row near the top names the columns."""


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Iterator[Row]:
    """The rows, each with the cells of these columns, however the header spells them. Raises `InputError`."""
    names = {_key(name): name for name in (*required, *optional)}

    def lacking(cells: list[str]) -> list[str]:
        keys = set(map(_key, cells))
        return [name for name in required if _key(name) not in keys]

    table = table_at(path, lacking)
    header = [names.get(_key(cell)) for cell in table.header]
    if twice := [name for name in names.values() if header.count(name) > 1]:
        raise InputError(
            str(path), Message("files.column_twice", column=twice[0]), Message("files.delete_or_rename_one")
        )
    for number, cells in table.rows:
        named = {name: cell for name, cell in zip(header, cells, strict=False) if name}
        beyond = tuple(filter(None, cells[len(header) :]))
        yield Row(number, dict.fromkeys(names.values(), "") | named, beyond)


def table_at(path: Path, lacking: Lacking) -> Table:
    """Lastro's own tables are UTF-8. Nearly every command reads some, so no detector is loaded."""
    if path.is_relative_to(bundled("include")) or path.parent.parent == reference_folder():
        text, name = path.read_text(encoding="utf-8-sig"), str(path)
        return _first_table([iter(Csv(text, _delimiter(text, lacking), name))], name, lacking)
    return table_in(content_of(path), str(path), lacking)


def table_in(data: bytes, name: str, lacking: Lacking) -> Table:
    """The first table whose header has every required column. An empty file has no columns and no rows."""
    if is_workbook(data):
        readings = [sheet.rows() for sheet in sheets_of(data, name) if sheet.visible]
    elif (text := data_text(data, name).replace("\0", "").replace("\ufeff", "")).strip():
        readings = [iter(Csv(text, _delimiter(text, lacking), name))]
    else:
        return Table([], 0, iter(()))
    return _first_table(readings, name, lacking)


def _first_table(readings: Sequence[Iterator[list[str]]], name: str, lacking: Lacking) -> Table:
    fewest = lacking([])
    for reading in readings:
        rows = enumerate(map(_trimmed, reading), 1)
        for number, header in islice(rows, _HEADER_ROWS):
            if not (missing := lacking(header)):
                return Table(header, number, _under(header, rows))
            fewest = min(fewest, missing, key=len)
    cause = Message("files.column_missing", columns=[each or Message("cells.each_field") for each in fewest])
    raise NoHeaderError(Message("common.line", name=name, number=1), cause, Message("files.name_columns"))


def _under(header: list[str], rows: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header, less blank ones and the repeated headers of tables pasted together."""
    first, names = header[0].casefold(), list(map(_key, header))
    return (
        (number, cells)
        for number, cells in rows
        if cells and not (cells[0].casefold() == first and list(map(_key, cells)) == names)
    )


def _delimiter(text: str, lacking: Lacking) -> str:
    """The delimiter whose header lacks fewest columns. Ties go to the higher header, then the wider."""

    def faults(mark: str) -> tuple[int, int, int]:
        reader = csv.reader(io.StringIO(text[:_HEAD_CHARS]), delimiter=mark, skipinitialspace=True)
        rows = enumerate(map(_trimmed, islice(reader, _HEADER_ROWS)))
        return min((len(lacking(row)), number, -len(row)) for number, row in rows)

    return min(_DELIMITERS, key=faults)


def _trimmed(row: list[str]) -> list[str]:
    cells = list(map(str.strip, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _key(heading: str) -> str:
    """What `Tipo de Conteúdo`, `tipoConteudo` and `tipo_conteudo` have in common."""
    plain = to_ascii(heading[:100]).lower()
    return "".join(word for word in re.findall("[a-z0-9]+", plain) if not re.fullmatch("d[aeo]s?|e", word))
