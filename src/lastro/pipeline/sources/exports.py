"""Keeps track of the chat exports, in `records/exports/`.

An export's path can name a customer, so a record holds only digests of paths, and a name safe to show.
"""

import errno
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field, ValidationError

from lastro.conversations import Shape
from lastro.errors import InputError
from lastro.messages import Message
from lastro.pipeline.sources.discovery import discover
from lastro.text_io import as_saved
from lastro.vault.manifest import Record
from lastro.vault.naming import fingerprint, first_free
from lastro.vault.vault import Vault
from lastro.vault.versions import Versions
from lastro.vault.writing import write_atomically

# Between an export's name and a conversation's hash. No other slug has two hyphens in a row.
SEPARATOR = "--"
# The name of the stage, of its role and of its switch, which keeps chats from every paid stage.
CONVERSATIONS = "conversations"


class Export(Record):
    # Its folder in `knowledge_base_rag/`, and what hits and messages call its file.
    name: str
    label: str
    # Digests of its path within `sources/conversations/`, of the path that it came from, and of its bytes.
    place: str
    origin: str | None = None
    content: str
    # The hash of the outside original when last copied. A copy that differs was edited in the vault.
    origin_content: str | None = None
    # The hash of each parent folder's path, to tell whether the file is in one that is unavailable.
    folders: tuple[str, ...] | None = None
    shape: Shape = Shape()
    # Whether a form or a flag turned the conversations stage on or off. None follows the settings.
    enabled: bool | None = None
    # The choices for the later paid stages, which its conversations inherit.
    switches: dict[str, bool] = Field(default_factory=dict)
    removed: bool = False

    @property
    def all_switches(self) -> dict[str, bool]:
        return self.switches | ({} if self.enabled is None else {CONVERSATIONS: self.enabled})

    @property
    def subfolders(self) -> tuple[str, ...]:
        """Those of `folders` that lie below `conversations/`, outermost first."""
        return tuple(reversed(self.folders or ()))[1:]

    def label_of(self, row: int) -> str:
        return Message("common.row", name=self.label, number=row)


class Exports:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._folder = vault.records / "exports"
        self._versions = Versions(vault, chats=True)

    def __iter__(self) -> Iterator[Export]:
        return _records(self._folder)

    def deleted(self) -> Iterator[Export]:
        """Yields the exports whose file is gone. Their records keep their choices, in case it comes back."""
        return _records(self._folder / "deleted")

    def path_of(self, export: Export) -> Path:
        return self._folder / f"{export.name}.json"

    def deleted_path_of(self, export: Export) -> Path:
        return self._folder / "deleted" / f"{export.name}.json"

    def slugs_of(self, export: Export) -> list[str]:
        return self._vault.slugs(f"{export.name}{SEPARATOR}")

    def files(self) -> dict[str, Path]:
        """The files in `sources/conversations/`, by place."""
        folder = self._vault.conversations
        found = discover(self._vault, [folder]).exports if folder.is_dir() else []
        return {self.place_of(each.path): each.path for each in found}

    def placed(self, export: Export, target: Path, label: str, content: str) -> Export:
        folders = tuple(map(self.place_of, self.folders_above(target)))
        return export.but(label=label, place=self.place_of(target), content=content, folders=folders)

    def folders_above(self, path: Path) -> list[Path]:
        return [folder for folder in path.parents if folder.is_relative_to(self._vault.conversations)]

    def is_behind(self, export: Export, place: Path) -> bool:
        """Whether the export's file is at `place`, or may be under it. True if that cannot be told."""
        if not place.is_relative_to(self._vault.conversations) or export.folders is None:
            return True
        return self.place_of(place) in (export.place, *export.folders)

    def save(self, export: Export, copy: tuple[Path, Path] | None = None, chosen: bool = False) -> list[str]:
        """Saves the export's record and, with `copy` (from, to), copies its file into the vault.

        A file that this replaces is kept as a version. Returns the notes for the user.
        """
        before = next((each for each in self if each.name == export.name), None)
        former = self.files().get(before.place) if before and copy and copy[0] != copy[1] else None
        notes = self._keep(export, before, *copy, former, chosen) if copy else []
        # A crash must leave no new file without its choices, and no old one with its successor's record.
        if copy and copy[1].exists():
            _copy(*copy)
        with self._vault.transaction() as transaction:
            transaction.write(self.path_of(export), _json(export))
            if self.deleted_path_of(export).exists():
                transaction.delete(self.deleted_path_of(export))
            if copy and former and former != copy[1]:
                transaction.delete(former)
        if copy:
            _copy(*copy)
        return notes

    def save_deleted(self, export: Export) -> None:
        with self._vault.transaction() as transaction:
            transaction.write(self.deleted_path_of(export), _json(export))
            transaction.delete(self.path_of(export))

    def _keep(
        self,
        export: Export,
        before: Export | None,
        path: Path,
        target: Path,
        former: Path | None,
        chosen: bool,
    ) -> list[str]:
        versions, name = self._versions, export.name
        unchanged = before and before.content == export.content and not chosen
        if unchanged and versions.holds(name, export.content) and (not former or _same(former, path)):
            return []
        data, replaced = path.read_bytes(), before and versions.history(name).version_with(before.content)
        try:
            with self._vault.transaction() as transaction:
                if former and before:
                    replaced = versions.keep(name, before.label, former.read_bytes(), transaction)
                versions.keep(name, export.label, data, transaction, chosen=chosen)
                outgrown = versions.drop_outgrown(name, data, transaction)
        except OSError as error:
            if path != target or error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            return [Message("sources.no_version_kept", label=export.label)]
        if not replaced or replaced.content == export.content or replaced in outgrown:
            return []
        return [Message("runs.new_version", slug=name, file=export.label, number=replaced.number)]

    def place_of(self, path: Path) -> str:
        return fingerprint(path.relative_to(self._vault.conversations).as_posix())

    def free_place(self, path: Path, owner: Export | None) -> Path:
        """Picks a path for the export's copy. An identical copy that a crash left unrecorded is reused."""
        claimed = {export.place for export in self if not owner or export.name != owner.name}

        def is_free(target: Path) -> bool:
            return self.place_of(target) not in claimed and (not target.exists() or _same(target, path))

        folder = self._vault.conversations
        if is_free(folder / path.name):
            return folder / path.name
        return folder / first_free("outros", lambda name: not is_free(folder / name / path.name)) / path.name


def _records(folder: Path) -> Iterator[Export]:
    for path in sorted(folder.glob("[!.]*.json")):
        try:
            yield Export.model_validate_json(as_saved(path.read_bytes()))
        except ValidationError as error:
            raise InputError(
                str(path), Message("sources.record_damaged"), Message("sources.restore_from_backup")
            ) from error


def _json(export: Export) -> str:
    return export.model_dump_json(indent=1, exclude=None if export.switches else {"switches"}) + "\n"


def _same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()


def _copy(path: Path, target: Path) -> None:
    """Copies a file. A transaction is not used, as it would stage the raw chats outside `sources/`."""
    if path != target and not _same(path, target):
        write_atomically(target, path.read_bytes())
