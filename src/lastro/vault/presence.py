"""Shows which runs are at work on a vault, also while they wait for an LLM and hold no lock.

Each holds a lock file of its own, which the system frees if it dies.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import BaseFileLock, FileLock, Timeout

FOLDER = "at-work"


def entry_lock(derived: Path) -> BaseFileLock:
    """While it is held with the vault's lock, no work starts. Unlike that one, no ingest holds it."""
    derived.mkdir(parents=True, exist_ok=True)
    return FileLock(derived / f"{FOLDER}.lock")


@contextmanager
def at_work(derived: Path) -> Iterator[None]:
    """Marks this run as active. Enter it with the vault's lock or with `entry_lock`."""
    path = derived / FOLDER / uuid4().hex
    path.parent.mkdir(exist_ok=True)
    try:
        with FileLock(path, thread_local=False):
            yield
    finally:
        with suppress(PermissionError):  # Windows deletes no file that another is looking at
            path.unlink(missing_ok=True)


def others_at_work(derived: Path) -> bool:
    """Whether any run is active. It deletes dead runs' lock files. The caller holds both locks."""
    for path in (derived / FOLDER).glob("*"):
        try:
            with FileLock(path, timeout=0):
                pass
        except Timeout:
            return True
        path.unlink(missing_ok=True)
    return False
