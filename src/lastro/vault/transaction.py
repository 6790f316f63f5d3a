"""Changes several files as one: after a crash, either none has changed or the next run completes them all.

New files are written to a staging folder, with one subfolder for each target folder, and the rename that
creates `plan.json` commits them. A new folder appears with all its files at once. A change that the system
will not allow is refused before the commit, or else rolled back.
"""

import errno
import json
import os
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lastro.errors import InputError, is_lack_of_room
from lastro.messages import Message, message_of
from lastro.vault.naming import digest
from lastro.vault.plans import PLAN, NotUndoneError, complete, discard, place_on, reads_as, recover, set_aside
from lastro.vault.writing import WriteRefusedError, has_bytes, refusing, require_writable, write_durably

__all__ = ["EditedMeanwhileError", "Transaction", "place_on", "recover"]

WRITERS = 16


class EditedMeanwhileError(InputError):
    """A person saved a file between our reading it and our writing it. Nothing was changed."""


class Transaction:
    """Collects file changes, and applies them on `commit`: moves, then writes, then deletions.

    with vault.transaction() as transaction:  # commits at the end of the block
        transaction.write(new_path, text)
        transaction.delete(old_path)
    """

    def __init__(self, root: Path, staging: Path) -> None:
        self._root = root
        self._staging = staging
        self._moves: dict[Path, Path] = {}
        self._writes: dict[Path, bytes] = {}
        self._deletions: list[Path] = []
        self._expected: dict[Path, str] = {}
        self._shelves: dict[Path, Path] = {}

    def move_folder(self, folder: Path, target: Path) -> None:
        """Schedules the move of a folder or file. Two folders may swap places in one transaction."""
        self._moves[folder] = target

    def write(self, path: Path, content: str | bytes, over: str | None = None) -> None:
        """Schedules a write. With `over`, the commit fails unless the file still holds that text.

        The check is needed because text editors do not take the vault's lock.
        """
        self._writes[path] = content.encode() if isinstance(content, str) else content
        if over is not None:
            self._expected[path] = digest(over.encode())

    def displace(self, path: Path, text: str, shelf: Path) -> None:
        """Makes the deletion or replacement of a file depend on its still holding `text`.

        An edit that comes too late to stop the commit, as after a crash, is moved to the folder `shelf`.
        """
        self._expected[path] = digest(text.encode())
        self._shelves[path] = shelf

    def delete(self, path: Path) -> None:
        """Deletes the file, unless this transaction writes it, and the folders that this leaves empty."""
        self._deletions.append(path)

    def commit(self) -> None:
        """Applies the changes, or raises WriteRefusedError. The caller holds the vault's lock."""
        with refusing():
            changed = {
                path: data for path, data in self._writes.items() if self._moves or not has_bytes(path, data)
            }
            deletions = [path for path in self._deletions if path not in self._writes]
            if changed or deletions or self._moves:
                self._require_possible(changed, deletions)
                self._stage(changed, deletions)
                self._apply()

    def _require_possible(self, changed: Collection[Path], deletions: Collection[Path]) -> None:
        leaving = filter(os.path.lexists, (*deletions, *self._moves))
        for folder in dict.fromkeys(path.parent for path in (*changed, *self._moves.values(), *leaving)):
            require_writable(folder)
        for path in filter(Path.is_dir, changed):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))

    def _stage(self, changed: Mapping[Path, bytes], deletions: Collection[Path]) -> None:
        folders = {folder: str(n) for n, folder in enumerate(dict.fromkeys(path.parent for path in changed))}
        at_stake = {*changed, *deletions}
        expected = {path: text for path, text in self._expected.items() if path in at_stake}
        plan = {
            "over": [
                [folders[path.parent], self._name(path), text]
                for path, text in expected.items()
                if path not in self._shelves
            ],
            "displace": [
                [folders[path.parent] if path in changed else None, *map(self._name, (path, shelf)), text]
                for path, text in expected.items()
                if (shelf := self._shelves.get(path))
            ],
            "move": [[self._name(folder), self._name(target)] for folder, target in self._moves.items()],
            "write": list(map(self._name, folders)),
            "delete": list(map(self._name, deletions)),
        }
        staged = {self._staging / folders[path.parent] / path.name: data for path, data in changed.items()}
        draft = self._staging / "draft"
        staged[draft] = json.dumps(plan).encode()
        self._staging.mkdir(parents=True)
        try:
            for name in folders.values():
                (self._staging / name).mkdir()
            # Write in parallel: a disk syncs many files at once about as fast as one.
            with ThreadPoolExecutor(WRITERS) as writers:
                list(writers.map(write_durably, staged, staged.values(), [*changed, draft]))
            for path, text in expected.items():
                if not reads_as(path, text):
                    cause = Message("vault.edited_meanwhile")
                    raise EditedMeanwhileError(str(path), cause, Message("vault.run_again"))
            draft.replace(self._staging / PLAN)
        except BaseException:
            recover(self._root, self._staging)
            raise

    def _apply(self) -> None:
        try:
            complete(self._root, self._staging)
        except NotUndoneError as error:
            set_aside(self._root, self._staging, message_of(error))
            cause = Message("vault.partly_changed", error=error)
            raise WriteRefusedError(str(self._root), cause, Message("vault.mend_and_run_again")) from error
        except OSError as error:
            if not is_lack_of_room(error):  # else the next run completes it
                discard(self._staging)
            raise
        discard(self._staging)

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()
