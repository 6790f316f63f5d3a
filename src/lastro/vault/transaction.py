"""Changes several files as one: after a crash, either none has changed or the next run completes them all.

New files are staged, in a folder for each of their own, and `plan.json` commits them. Applying the plan can
be repeated, as what is no longer in the staging folder has already been moved. A new folder appears whole.
"""

import errno
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lastro.editors import as_saved
from lastro.errors import InputError
from lastro.vault.naming import digest, first_free
from lastro.vault.writing import write_atomically, write_durably

PLAN = "plan.json"
# Written once every folder that moves has left its old place, which another may then take.
LIFTED = "lifted"
WRITERS = 16


class EditedMeanwhileError(InputError):
    """A person saved a file between our reading it and our writing it. Nothing was changed."""


class Transaction:
    """Collects changes, and applies them on `commit`: moves, then writes, then deletions."""

    def __init__(self, root: Path, staging: Path) -> None:
        self._root = root
        self._staging = staging
        self._moves: dict[Path, Path] = {}
        self._writes: dict[Path, bytes] = {}
        self._deletions: list[Path] = []
        self._expected: dict[Path, str] = {}
        self._shelves: dict[Path, Path] = {}

    def move_folder(self, folder: Path, target: Path) -> None:
        """Folders may swap places."""
        self._moves[folder] = target

    def write(self, path: Path, content: str | bytes, over: str | None = None) -> None:
        """With `over`, only if the file still holds that text: editors do not take the vault's lock."""
        self._writes[path] = content.encode() if isinstance(content, str) else content
        if over is not None:
            self._expected[path] = digest(over.encode())

    def displace(self, path: Path, text: str, shelf: Path) -> None:
        """The file is to be deleted, or to hold something else, only if it still holds that text.

        An edit that comes too late to stop that, as after a crash, is moved to the folder `shelf`.
        """
        self._expected[path] = digest(text.encode())
        self._shelves[path] = shelf

    def delete(self, path: Path) -> None:
        """Deletes the file, unless this transaction writes it, and the folders that this leaves empty."""
        self._deletions.append(path)

    def commit(self) -> None:
        """The caller holds the vault's lock."""
        changed = {path: data for path, data in self._writes.items() if self._moves or not _holds(path, data)}
        deletions = [path for path in self._deletions if path not in self._writes]
        if not (changed or deletions or self._moves):
            return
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
            # A disk confirms many writes at once about as fast as one.
            with ThreadPoolExecutor(WRITERS) as writers:
                list(writers.map(write_durably, staged, staged.values(), [*changed, draft]))
            for path, text in expected.items():
                if not _reads_as(path, text):
                    cause = "it was edited while Lastro was writing to it, and your edit stands"
                    raise EditedMeanwhileError(str(path), cause, "Run the command again")
            draft.replace(self._staging / PLAN)
        finally:
            recover(self._root, self._staging)

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()


def recover(root: Path, staging: Path) -> None:
    """Completes a committed transaction, or discards one that was not."""
    if not staging.exists():
        return
    if (staging / PLAN).exists():
        plan = json.loads((staging / PLAN).read_bytes())
        moves = [
            (root / old, staging / f"moved-{n}", root / new) for n, (old, new) in enumerate(plan["move"])
        ]
        if not (staging / LIFTED).exists():
            for folder, name, shelf, text in plan.get("displace", ()):
                if folder is None or (staging / folder / Path(name).name).exists():
                    due = [staging / str(n) for n, target in enumerate(plan["write"]) if target == shelf]
                    _shelve_if_edited(root / name, text, root / shelf, *due)
            for folder, lifted, _ in moves:
                _land(folder, lifted)
            if moves:
                (staging / LIFTED).touch()
        for _, lifted, target in moves:
            _land(lifted, target)
        for folder, name, text in plan.get("over", ()):
            _land_over(staging / folder / Path(name).name, root / name, text)
        for number, name in enumerate(plan["write"]):
            _land(staging / str(number), root / name)
        for name in plan["delete"]:
            _delete(root, root / name)
        (staging / PLAN).unlink()
    shutil.rmtree(staging)


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _reads_as(path: Path, text_digest: str) -> bool:
    return path.is_file() and digest(as_saved(path.read_bytes()).encode()) == text_digest


def _land_over(item: Path, target: Path, text_digest: str) -> None:
    """Days can pass between a crash and its recovery, and what a person wrote in them wins."""
    if _reads_as(target, text_digest):
        _land(item, target)
    else:
        item.unlink(missing_ok=True)


def _shelve_if_edited(path: Path, text_digest: str, shelf: Path, *due: Path) -> None:
    if path.is_file() and not _reads_as(path, text_digest):
        _land(path, place_on(shelf, path, *due))


def place_on(shelf: Path, path: Path, *due: Path) -> Path:
    """Where in that folder the file can go, under a name like its own. The files in `due` go there too."""
    stem = first_free(path.stem, lambda stem: any((each / f"{stem}.md").exists() for each in (shelf, *due)))
    return shelf / f"{stem}.md"


def _land(item: Path, target: Path) -> None:
    """Moves a file or a folder, if it is still there. A folder merges into one that exists."""
    if not item.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    if not (item.is_dir() and target.exists()):
        try:
            item.replace(target)
            return
        except OSError as error:
            if error.errno != errno.EXDEV:  # a folder of the vault can be a volume of its own
                raise
    if item.is_dir():
        for child in sorted(item.iterdir()):
            _land(child, target / child.name)
        item.rmdir()
    else:
        write_atomically(target, item.read_bytes())
        item.unlink()


def _delete(root: Path, path: Path) -> None:
    path.unlink(missing_ok=True)
    for folder in path.parents:
        if folder == root or folder.parent == root or folder.is_symlink():
            return
        try:
            folder.rmdir()
        except FileNotFoundError:
            continue
        except OSError:  # it is not empty
            return
