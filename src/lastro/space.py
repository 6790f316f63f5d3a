"""Looks for room on the disk before a step that must not meet a full one half way."""

import shutil
from pathlib import Path

from lastro.errors import DiskFullError

MEGABYTE = 1 << 20
# Many times what the replies in flight take, with their lines in the logs.
FOR_REPLIES = 16 * MEGABYTE


def require_room(path: Path, needed: int) -> None:
    """Raises DiskFullError unless so many bytes are free where the path is, or will be."""
    disk = shutil.disk_usage(next(place for place in (path, *path.parents) if place.exists()))
    # Some network file systems report no size at all.
    if disk.total and disk.free < needed:
        room = f"{disk.free // MEGABYTE} MB are free, and the next step needs {-(-needed // MEGABYTE)} MB"
        raise DiskFullError(path, f"the disk is full ({room})")
