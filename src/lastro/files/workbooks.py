"""Reads the sheets of an .xlsx workbook, a row at a time and all as text."""

import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any
from zipfile import BadZipFile

from lastro.errors import InputError
from lastro.messages import Message

_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (BadZipFile, zlib.error, LookupError, ValueError, TypeError, SyntaxError, OSError, EOFError)


@dataclass(frozen=True)
class Sheet:
    title: str
    visible: bool
    file: str
    _cells: Any

    def rows(self) -> Iterator[list[str]]:
        """Every row, blank ones included. Each ends at its last value, so a stray far cell costs nothing."""
        with _reporting_damage(self.file):
            self._cells.reset_dimensions()  # Some programs declare a size that is wrong.
            for row in self._cells.iter_rows():
                cells = ["" if cell.data_type == "e" else _as_text(cell.value) for cell in row]
                while cells and not cells[-1]:
                    cells.pop()
                yield cells


def is_workbook(data: bytes) -> bool:
    return data.startswith((_XLSX, _XLS))


def sheets_of(data: bytes, name: str) -> list[Sheet]:
    from openpyxl import load_workbook

    if data.startswith(_XLS):
        cause = Message("files.old_excel")
        raise InputError(name, cause, Message("files.save_as_open_xlsx"))
    with _reporting_damage(name):
        sheets = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    return [Sheet(sheet.title, sheet.sheet_state == "visible", name, sheet) for sheet in sheets]


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        # The parser's own words may quote a cell.
        cause = Message("files.workbook_damaged")
        raise InputError(name, cause, Message("files.save_as_xlsx")) from None


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
