"""Writes one file, or one line of a log, so that neither a crash nor a full disk leaves half of it."""

import errno
import glob
import os
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    while not _replaced(path, data):
        continue
    for litter in path.parent.glob(f".{glob.escape(path.name)}.????????.tmp"):  # of a writer that was killed
        litter.unlink(missing_ok=True)


def _replaced(path: Path, data: bytes) -> bool:
    """False if another writer of the file took our draft for litter."""
    # Not by process id, which threads share, and so do containers.
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        write_durably(draft, data, path)
        with suppress(FileNotFoundError):
            draft.replace(path)
            return True
        return False
    finally:
        draft.unlink(missing_ok=True)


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
