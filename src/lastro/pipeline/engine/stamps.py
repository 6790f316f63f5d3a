"""Tells whether files have changed from their metadata alone, without reading them."""

import hashlib
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

SECOND = 1_000_000_000
# FAT keeps times in steps of two seconds, and some network shares in steps of one.
COARSEST_TICK = 2 * SECOND

# Name, size, time of modification, time of change, inode.
_Row = tuple[str, int, int, int, int]


class Stamp(NamedTuple):
    """A digest of the names, sizes, times and inodes of some files.

    An edit that keeps a file's size and puts its modification time back still moves its change time.
    """

    digest: str
    # When the last of them changed, in nanoseconds.
    changed_at: int

    def is_older_than(self, clock: int) -> bool:
        """Whether the files last changed before `clock`, so that the stamp is safe to cache.

        Otherwise a file could be edited again within the same tick of the clock, and keep its stamp.
        """
        is_coarse = self.changed_at % SECOND == 0
        return self.changed_at + (COARSEST_TICK if is_coarse else 0) < clock


def stamp_of(files: Iterable[str | Path] = (), folders: Iterable[str | Path] = ()) -> Stamp:
    """Stamps these files and the direct entries of these folders. A missing path is stamped as missing."""
    rows = [_row(os.fspath(file)) for file in files]
    for folder in folders:
        rows += _rows_in(os.fspath(folder))
    # A modification time in the future was set by hand, as by unpacking a zip, and no edit can repeat it.
    horizon = time.time_ns() + COARSEST_TICK
    times = (changed if modified > horizon else max(modified, changed) for _, _, modified, changed, _ in rows)
    return Stamp(hashlib.sha256(ascii(rows).encode()).hexdigest()[:32], max(times, default=0))


def states_of(files: Iterable[str]) -> list[_Row]:
    """What a stamp digests. It is quicker to take, for a caller that compares thousands in memory."""
    return list(map(_row, files))


def clock_of(marker: Path) -> int:
    """Touches `marker` and returns its modification time: the file system's current time, in nanoseconds.

    That clock is coarser than the process's and, on a network share, is another machine's.
    """
    marker.touch()
    return marker.stat().st_mtime_ns


def _rows_in(folder: str) -> list[_Row]:
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        return [_failed(folder, error)]
    try:
        names = sorted(os.listdir(descriptor))  # noqa: PTH208 - by descriptor, for speed
        # File managers rewrite their hidden files whenever a folder is looked at.
        return [_row(name, descriptor) for name in names if name[0] != "." or name.endswith(".md")]
    finally:
        os.close(descriptor)


def _row(path: str, folder: int | None = None) -> _Row:
    try:
        status = os.stat(path, dir_fd=folder)
    except OSError as error:
        return _failed(path, error)
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def _failed(path: str, error: OSError) -> _Row:
    """The row for a path that cannot be examined. The code that later reads the file reports the error."""
    return path, -(error.errno or 1), 0, 0, 0
