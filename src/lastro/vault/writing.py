"""Writes one file, or one line of a log, so that neither a crash nor a full disk leaves half of it."""

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """The file's drafts have a folder of their own, so that a killed writer's is found with no search."""
    path.parent.mkdir(parents=True, exist_ok=True)
    drafts = path.with_name(f".{path.name}.drafts")
    try:
        while not _replaced(path, data, drafts):
            continue
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def _replaced(path: Path, data: bytes, drafts: Path) -> bool:
    """False if another writer of the file has finished, and cleared the drafts."""
    with suppress(FileExistsError):
        drafts.mkdir()
    # Not by process id, which threads share, and so do containers.
    draft = drafts / os.urandom(4).hex()
    with suppress(FileNotFoundError):
        write_durably(draft, data, path)
        draft.replace(path)
        return True
    return False


def append_whole(path: Path, line: bytes) -> None:
    """One unbuffered write in append mode, so that the lines of two processes never mix."""
    try:
        with path.open("ab", buffering=0) as file:
            if (written := file.write(line)) < len(line):
                file.truncate(file.tell() - written)  # half a line would spoil the next one too
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    except OSError as error:
        error.filename = str(path)
        raise


def write_durably(draft: Path, data: bytes, target: Path) -> None:
    """An error names the target, which is the file that the user knows."""
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        error.filename = str(target)
        raise
