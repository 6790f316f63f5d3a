"""Writes a new folder of data and switches to it, so that a reader sees all of the old or all of the new."""

import json
import logging
import os
import shutil
import sqlite3
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lastro.citations.downloaded import Downloaded, pointer_file
from lastro.citations.official import SCHEMA, Collection, Entry
from lastro.citations.update.pins import Files
from lastro.disk_space import MEGABYTE, delete_tree, raise_if_full, require_room
from lastro.errors import DiskFullError, InputError, is_lack_of_room, system_cause
from lastro.messages import Message, message_of
from lastro.user_cache import reference_folder

SOURCES = "inputs.zip"
# A run that began before an update goes on reading the folder that it began with.
KEPT_SECONDS = 2 * 24 * 3600
_ROOM = 100 * MEGABYTE
_BUILDING, _BUILT = "building-", "data-"

log = logging.getLogger(__name__)


@contextmanager
def updating() -> Iterator[None]:
    """Lets one update run at a time, and explains what the disk refuses."""
    root = reference_folder()
    try:
        root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(root / "update.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.info("%s", Message("reference.waiting"))
            lock.acquire()
        try:
            for left in root.glob(f"{_BUILDING}*"):  # by an update that was killed
                shutil.rmtree(left)
            yield
        finally:
            lock.release()
    except OSError as error:
        cure = Message("reference.make_room" if is_lack_of_room(error) else "reference.writable_cache")
        raise InputError(str(error.filename or root), system_cause(error), cure) from error
    except DiskFullError as error:
        raise InputError(str(root), error.args[1], Message("reference.make_room")) from error


@contextmanager
def new_folder() -> Iterator[Path]:
    require_room(reference_folder(), _ROOM)
    folder = Path(tempfile.mkdtemp(prefix=_BUILDING, dir=reference_folder()))
    try:
        # A temporary folder is private, but other users may share the cache, as in containers.
        shutil.copymode(reference_folder(), folder)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def final_name(building: Path) -> Path:
    return building.with_name(building.name.replace(_BUILDING, _BUILT, 1))


def switch(building: Path, new: Downloaded, old: Downloaded | None) -> None:
    (pointer := building / pointer_file().name).write_bytes(new.to_bytes())
    for path in (*building.iterdir(), building):
        _sync(path)
    building.rename(new.folder)
    _sync(reference_folder())
    if old and old.folder.exists():
        os.utime(old.folder)  # it is kept from now
    (new.folder / pointer.name).replace(pointer_file())
    _sync(reference_folder())


def downloads_of(source: str) -> Path:
    """Where a source's files wait for the update to succeed, so that another try need not fetch them."""
    return reference_folder() / "downloads" / source


def tidy(current: Downloaded, sources: Sequence[str]) -> None:
    """Deletes these sources' downloads, and the data that was replaced long enough ago."""
    try:
        for source in sources:
            delete_tree(downloads_of(source))
        for folder in reference_folder().glob(f"{_BUILT}*"):
            if folder != current.folder and folder.stat().st_mtime < time.time() - KEPT_SECONDS:
                delete_tree(folder)
    except OSError as error:
        log.warning("%s", Message("reference.not_tidied", error=error))


def write_wording(file: Path, collections: Sequence[tuple[Collection, list[Entry]]]) -> None:
    try:
        with closing(sqlite3.connect(file)) as database:
            database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; {SCHEMA}")
            for collection, entries in collections:
                row = (*collection[:-1], collection.copied.isoformat())
                rows = [(*entry[:-2], json.dumps(entry.headings), entry.url, row[0]) for entry in entries]
                database.execute("INSERT INTO collections VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
                database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            database.commit()
    except sqlite3.Error as error:
        raise_if_full(file, error)
        raise InputError(str(file), message_of(error), Message("reference.writable_cache")) from error


def write_sources(folder: Path, files: Files) -> None:
    """Keeps what the data was built from, so that the next update fetches only what has changed."""
    with zipfile.ZipFile(folder / SOURCES, "w") as archive:
        for name in sorted(files):
            # With no time of its own, the same files make the same archive.
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED, compresslevel=1)


def read_sources(folder: Path) -> Files:
    with zipfile.ZipFile(folder / SOURCES) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
