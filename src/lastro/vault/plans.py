"""Applies a committed transaction's plan, or rolls the attempt back, so that no plan can block a vault.

Applying is idempotent: whatever is no longer in the staging folder has already been moved. Each step of the
rollback leaves a state from which the plan can still be applied, so a crash during it is safe too.
"""

import errno
import json
import logging
import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import AfterValidator, BaseModel

from lastro.errors import is_lack_of_room
from lastro.messages import Message, message_of
from lastro.text_io import as_saved
from lastro.vault.naming import digest, first_free
from lastro.vault.writing import write_atomically

PLAN = "plan.json"
# Written once every folder that moves has left its old place, which another may then take.
LIFTED = "lifted"
# Beside the staging folder: the transactions that could be neither completed nor undone.
UNFINISHED = "unfinished"

log = logging.getLogger(__name__)


def _within(name: str) -> str:
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts or "\0" in name:
        raise ValueError(f"{name!r} is outside the vault")
    return name


Name = Annotated[str, AfterValidator(_within)]


class Plan(BaseModel):
    """Paths are relative to the vault. The files for the folder `write[n]` are staged in the folder `n`."""

    # Conditional writes: the staged folder, the file, and the hash of the text that it must still hold.
    over: list[tuple[Name, Name, str]] = []
    # Conditional replacements: the staged folder (None for a deletion), the file, the folder that it is moved
    # to if it was edited, and the hash of its expected text.
    displace: list[tuple[Name | None, Name, Name, str]] = []
    move: list[tuple[Name, Name]]
    write: list[Name]
    delete: list[Name]


def _plan_in(staging: Path) -> Plan:
    """Reads the staging folder's plan. Raises ValueError if it is damaged."""
    return Plan.model_validate(json.loads((staging / PLAN).read_bytes()))


class NotUndoneError(Exception):
    """A step failed, and so did undoing those before it. The staging folder is still needed."""


def complete(root: Path, staging: Path) -> None:
    """Applies the plan. On an OSError it rolls back and raises the error again.

    A full disk is not rolled back: the plan waits for the next run. Raises NotUndoneError if the rollback
    fails too.
    """
    plan, steps = _plan_in(staging), _Steps(root, staging)
    try:
        steps.take(plan)
    except OSError as error:
        if not is_lack_of_room(error):
            try:
                steps.undo()
            except OSError as second:
                raise NotUndoneError(Message("vault.not_undone", error=error, second=second)) from error
        raise


def recover(root: Path, staging: Path) -> None:
    """Completes a committed transaction, discards one that was not, and sets aside one that cannot be."""
    if not os.path.lexists(staging):
        return
    try:
        if (staging / PLAN).exists():
            complete(root, staging)
        discard(staging)
    except ValueError:
        set_aside(root, staging, f"its {PLAN} is damaged")
    except (OSError, NotUndoneError) as error:
        if isinstance(error, OSError) and is_lack_of_room(error):
            raise
        set_aside(root, staging, message_of(error))


def discard(staging: Path) -> None:
    (staging / PLAN).unlink(missing_ok=True)
    shutil.rmtree(staging)


def set_aside(root: Path, staging: Path, cause: str) -> None:
    """Moves a transaction that cannot be completed to `unfinished/`, and logs a warning.

    If that fails too, the staging folder stays, which blocks other transactions but nothing else.
    """
    shelf = staging.with_name(UNFINISHED)
    try:
        _return_lifted(root, staging)
        shelf.mkdir(exist_ok=True)
        place = staging.rename(shelf / first_free("change", lambda name: os.path.lexists(shelf / name)))
    except OSError as error:
        log.warning("%s: a change cannot be completed (%s), nor set aside (%s).", staging, cause, error)
    else:
        log.warning("A change cannot be completed: %s. %s", cause, unfinished_note(place))


def unfinished_note(place: Path) -> str:
    return Message("vault.unfinished_change", place=place)


def _return_lifted(root: Path, staging: Path) -> None:
    """Puts back the folders that were staged for a move, as they hold the only copy of their files."""
    try:
        for old, lifted, _ in _moves(root, staging, _plan_in(staging)):
            if lifted.exists() and not old.exists():
                _Steps(root, staging).land(lifted, old)
    except (OSError, ValueError) as error:
        log.debug("What was being moved is set aside with the rest: %s", error)


def _moves(root: Path, staging: Path, plan: Plan) -> list[tuple[Path, Path, Path]]:
    return [(root / old, staging / f"moved-{n}", root / new) for n, (old, new) in enumerate(plan.move)]


def reads_as(path: Path, text_digest: str) -> bool:
    return path.is_file() and digest(as_saved(path.read_bytes()).encode()) == text_digest


def place_on(shelf: Path, path: Path, *due: Path) -> Path:
    """Returns a free path in `shelf` for the file, avoiding also the names staged in the folders `due`."""
    stem = first_free(path.stem, lambda stem: any((each / f"{stem}.md").exists() for each in (shelf, *due)))
    return shelf / f"{stem}.md"


class _Steps:
    """Changes files, and remembers how to change each back."""

    def __init__(self, root: Path, staging: Path) -> None:
        self._root, self._staging = root, staging
        self._undoing: list[Callable[[], object]] = []

    def take(self, plan: Plan) -> None:
        root, staging = self._root, self._staging
        moves = _moves(root, staging, plan)
        if not (staging / LIFTED).exists():
            for folder, name, shelf, text in plan.displace:
                path = root / name
                is_due = folder is None or (staging / folder / path.name).exists()
                if is_due and path.is_file() and not reads_as(path, text):
                    due = [staging / str(n) for n, target in enumerate(plan.write) if target == shelf]
                    self.land(path, place_on(root / shelf, path, *due))
            for old, lifted, _ in moves:
                self.land(old, lifted)
            if moves:
                (staging / LIFTED).touch()
                self._undoing.append((staging / LIFTED).unlink)
        for _, lifted, target in moves:
            self.land(lifted, target)
        for folder, name, text in plan.over:
            # Days can pass between a crash and its recovery, and what a person wrote in them wins.
            item = staging / folder / Path(name).name
            if reads_as(root / name, text):
                self.land(item, root / name)
            else:
                item.unlink(missing_ok=True)
        for number, name in enumerate(plan.write):
            self.land(staging / str(number), root / name)
        for name in plan.delete:
            self._delete(root / name)

    def undo(self) -> None:
        while self._undoing:
            self._undoing.pop()()

    def land(self, item: Path, target: Path) -> None:
        """Moves a file or a folder, if it is still there. A folder merges into one that exists."""
        if not item.exists():
            return
        self._make_folder(target.parent)
        if not item.is_dir():
            restore = _restorer(target)
            _move_file(item, target)
            if restore:
                # By a copy, so that the target is never absent.
                self._undoing += [restore, lambda: write_atomically(item, target.read_bytes())]
            else:
                self._undoing.append(partial(_move_file, target, item))
        elif not target.exists() and _renamed(item, target):
            self._undoing.append(partial(_renamed, target, item))
        else:
            for child in sorted(item.iterdir()):
                self.land(child, target / child.name)
            item.rmdir()
            self._undoing.append(item.mkdir)

    def _make_folder(self, folder: Path) -> None:
        if not folder.is_dir():
            self._make_folder(folder.parent)
            folder.mkdir()
            self._undoing.append(partial(_remove_if_empty, folder))

    def _delete(self, path: Path) -> None:
        if restore := _restorer(path):
            path.unlink()
            self._undoing.append(restore)
        for folder in path.parents:
            if self._root in (folder, folder.parent) or folder.is_symlink():
                return
            if folder.exists():
                if not _remove_if_empty(folder):
                    return
                self._undoing.append(folder.mkdir)


def _restorer(path: Path) -> Callable[[], object] | None:
    """Returns a function that restores the file or symlink as it is now, or None if there is none."""
    if not path.is_symlink():
        return partial(write_atomically, path, path.read_bytes()) if path.is_file() else None
    pointed = path.readlink()

    def link() -> None:
        path.unlink(missing_ok=True)
        path.symlink_to(pointed)

    return link


def _renamed(item: Path, target: Path) -> bool:
    """Renames `item`. Returns False across file systems, as a vault's folder may be a separate volume."""
    try:
        item.replace(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        return False
    return True


def _move_file(item: Path, target: Path) -> None:
    if not _renamed(item, target):
        write_atomically(target, item.read_bytes())
        item.unlink()


def _remove_if_empty(folder: Path) -> bool:
    try:
        folder.rmdir()
    except OSError:
        return False
    return True
