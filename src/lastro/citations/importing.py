"""Adds the STJ's open-data records ("espelhos de acórdãos") to a case list."""

import codecs
import hashlib
import json
import logging
import re
import shutil
import sqlite3
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import IO

import ijson
from filelock import FileLock

from lastro.citations.case_list import CASE_LIST, create_tables, damaged
from lastro.citations.find.classes import read_class
from lastro.citations.folding import words_of
from lastro.citations.ids import case_id
from lastro.citations.reference import FOLDER
from lastro.errors import InputError, bad_syntax
from lastro.files.opening import unopened
from lastro.messages import Message
from lastro.settings import Settings

RECORD_FILES = (".json", ".jsonl", ".ndjson")
PROGRESS_EVERY = 100_000

_CURE = "cells.name_espelhos"
# A decision that is already listed gains the fields that it lacks.
_ADD = """
    INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (case_id, id, decided, rapporteur) DO UPDATE
    SET panel = coalesce(nullif(panel, ''), excluded.panel),
        published = coalesce(nullif(published, ''), excluded.published)
    WHERE (panel = '' AND excluded.panel != '') OR (published = '' AND excluded.published != '')
"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Imported:
    records: int
    # Records with no `siglaClasse` or `numeroProcesso`.
    skipped: int
    added: int
    # Decisions in the list now.
    total: int


def import_cases(settings: Settings, paths: Sequence[Path]) -> Imported:
    """Adds to the vault's list."""
    files = [file for path in paths for file in _files(path)]
    target = settings.vault / FOLDER / CASE_LIST
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(settings.derived / "reference.lock"):
        return add_records(target, files)


def add_records(target: Path, files: Sequence[Path]) -> Imported:
    """Adds to the list at `target` atomically: a reader sees the old list until all files are in.

    The caller keeps other writers out.
    """
    draft = target.with_name(f".{target.name}.tmp")
    try:
        draft.unlink(missing_ok=True)
        if target.exists():
            shutil.copyfile(target, draft)
        imported, has_changed = _fill(draft, files)
        if has_changed:
            draft.replace(target)
        return imported
    except sqlite3.Error as error:
        raise damaged(target, error) from error
    finally:
        draft.unlink(missing_ok=True)


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    suffixes = (*RECORD_FILES, ".zip")
    found = sorted(f for f in path.rglob("[!.]*") if f.suffix.lower() in suffixes and f.is_file())
    if not found:
        raise InputError(
            str(path), Message("cells.no_json") if path.is_dir() else Message("cells.no_file"), Message(_CURE)
        )
    return found


def _fill(draft: Path, files: Sequence[Path]) -> tuple[Imported, bool]:
    counts: Counter[str] = Counter()
    with closing(sqlite3.connect(draft)) as database:
        # The draft is thrown away on any failure, so it needs no journal.
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000")
        create_tables(database)
        (before,) = database.execute("SELECT count(*) FROM decisions").fetchone()
        for file in files:
            database.executemany(_ADD, _rows(file, counts))
        has_changed, total, digest = database.total_changes > 0, 0, hashlib.sha256()
        for row in database.execute("SELECT * FROM decisions ORDER BY 1, 2, 3, 4"):
            digest.update(repr(row).encode())
            total += 1
        database.execute("DELETE FROM summary")
        database.execute("INSERT INTO summary VALUES (?)", (digest.hexdigest(),))
        database.commit()
    return Imported(counts["records"], counts["skipped"], total - before, total), has_changed


def _rows(file: Path, counts: Counter[str]) -> Iterator[tuple[str, ...]]:
    before = counts.copy()
    try:
        for record in _records(file):
            # The court's file for a month with no decisions holds only a remark.
            if isinstance(record, dict) and record.get("Obs") and not record.get("siglaClasse"):
                continue
            counts["records"] += 1
            if row := _row(record):
                yield row
            else:
                counts["skipped"] += 1
            if counts["records"] % PROGRESS_EVERY == 0:
                log.info("%s", Message("progress.records_read", n=counts["records"]))
    except OSError as error:
        raise unopened(str(file), error) from error
    except (ijson.JSONError, UnicodeDecodeError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        read = counts["records"] - before["records"]
        said = str(error).strip().splitlines()[0].rstrip(".")
        # The parser's message is bytes where it quotes some that are not UTF-8.
        detail = Message("cells.not_utf8") if said.startswith(("b'", 'b"')) else bad_syntax(said)
        cause = Message("cells.unreadable_after", read=read, detail=detail)
        raise InputError(str(file), cause, Message(_CURE)) from error
    new = counts - before
    if new["records"] and new["records"] == new["skipped"]:
        raise InputError(str(file), Message("cells.no_cases"), Message(_CURE))


def _records(file: Path) -> Iterator[object]:
    if file.suffix.lower() != ".zip":
        with file.open("rb") as stream:
            yield from _parse(stream)
        return
    with zipfile.ZipFile(file) as archive:
        names = [n for n in archive.namelist() if n.lower().endswith(RECORD_FILES) and "__MACOSX" not in n]
        if not names:
            raise InputError(str(file), Message("cells.no_json"), Message(_CURE))
        for name in names:
            with archive.open(name) as member:
                yield from _parse(member)


def _parse(stream: IO[bytes]) -> Iterator[object]:
    """An array of records, or one a line."""
    opening = stream.read(4096)
    encoding = json.detect_encoding(opening)
    is_array = opening.decode(encoding, "ignore").lstrip().startswith("[")
    stream.seek(len(codecs.BOM_UTF8) if encoding == "utf-8-sig" else 0)
    # PowerShell saves what it downloads as UTF-16. Given more than `read`, ijson would go round the recoder.
    recoded = SimpleNamespace(read=codecs.EncodedFile(stream, "utf-8", encoding).read)
    narrow = stream if encoding.startswith("utf-8") else recoded
    yield from ijson.items(narrow, "item" if is_array else "", multiple_values=True)


def _row(record: object) -> tuple[str, ...] | None:
    if not isinstance(record, dict) or not isinstance(written := record.get("siglaClasse"), str):
        return None
    number = str(record.get("numeroProcesso")).strip().removesuffix(".0").replace(".", "").lstrip("0")
    case_class, appeals = _class_of(written)
    if not (case_class and number.isdecimal()):
        return None
    day = re.fullmatch(r"(\d{4})-?(\d\d)-?(\d\d)(?:\.0|[T ].*)?", str(record.get("dataDecisao")))
    decided = "-".join(day.groups()) if day else ""
    rapporteur = " ".join(str(record.get("ministroRelator") or "").partition("(")[0].split())
    panel = " ".join(str(record.get("nomeOrgaoJulgador") or "").split())
    # `DJEN DATA:28/08/2026`
    day = re.search(r"(\d\d)/(\d\d)/(\d{4})", str(record.get("dataPublicacao")))
    published = "-".join(reversed(day.groups())) if day else ""
    ids = case_id(case_class, number), case_id(case_class, number, appeals)
    return *ids, decided, rapporteur, panel, published


@lru_cache(maxsize=4096)
def _class_of(written: str) -> tuple[str, tuple[str, ...]]:
    return read_class(" ".join(words_of(written)))
