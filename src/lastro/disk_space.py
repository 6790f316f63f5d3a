"""Detects a full disk: before a step that must not run out of space, and after one that has failed."""

import re
import shutil
from pathlib import Path

from lastro.errors import DiskFullError
from lastro.messages import Message, foreign

MEGABYTE = 1 << 20
# Free space required for LLM calls: many times the size of the replies in flight and their log lines.
FOR_REPLIES = 16 * MEGABYTE
# Free space required to write to an embedded store, with a wide margin: not all survive a full disk.
FOR_A_STORE = 64 * MEGABYTE

# The stores' errors carry no errno, only the system's or SQLite's message.
_FULL = re.compile("No space left on device|Disk quota exceeded|File too large|database or disk is full")


def require_room(path: Path, needed: int) -> None:
    """Raises DiskFullError unless so many bytes are free where the path is, or will be."""
    if not has_room(path, needed):
        raise DiskFullError(path, Message("common.room_needed", mb=-(-needed // MEGABYTE)))


def has_room(path: Path, needed: int) -> bool:
    disk = shutil.disk_usage(next(place for place in (path, *path.parents) if place.exists()))
    return disk.free >= needed or not disk.total  # some network file systems report no size at all


def delete_tree(path: Path) -> None:
    """Deletes the folder or the file, if there is one."""
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def raise_if_full(path: Path, error: BaseException) -> None:
    """Raises DiskFullError if a full disk caused a store's error, so that it is not mistaken for damage."""
    if said := _FULL.search(str(error)):
        raise DiskFullError(path, foreign(said[0], Message("common.enospc"))) from error
    try:
        full = not has_room(path, MEGABYTE)
    except OSError:  # then the store's own error is the one to tell
        return
    if full:
        raise DiskFullError(path, foreign(str(error).partition("\n")[0], Message("common.enospc"))) from error
