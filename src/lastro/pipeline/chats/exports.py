"""Keeps track of the chat exports, in `records/exports/`.

An export's path can name a customer, so a record holds only digests of paths, and a name safe to show.
"""

import errno
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pydantic import Field, ValidationError

from lastro.conversations import Conversation, Shape, mask, read_export
from lastro.conversations.exports import ONE_CHAT_SUFFIXES
from lastro.editors import as_saved
from lastro.errors import InputError, UsageError
from lastro.limits import require_within_limits
from lastro.pipeline.chats.likeness import Contents, contents_by_slug, contents_of
from lastro.pipeline.discovery import discover
from lastro.pipeline.identity import SAME_ITEMS
from lastro.privacy.words import fold
from lastro.vault.folder import Vault
from lastro.vault.manifest import Record
from lastro.vault.naming import digest, fingerprint, first_free, slugify
from lastro.vault.versions import Versions
from lastro.vault.writing import write_atomically

# Between an export's name and a conversation's hash. No other slug has two hyphens in a row.
SEPARATOR = "--"
# The name of the stage, of its role and of its switch, which keeps chats from every paid stage.
CONVERSATIONS = "conversations"
_NAMED_FOR_A_CONTACT = re.compile(r"whats ?app.*\b(?:com|with|con)\b|whats ?app chat - ", re.IGNORECASE)


class Export(Record):
    # Its folder in `knowledge_base_rag/`, and what hits and messages call its file.
    name: str
    label: str
    # Digests of its path within `sources/conversations/`, of the path that it came from, and of its bytes.
    place: str
    origin: str | None = None
    content: str
    # Of the bytes at that other path when they were last copied. A copy that differs was edited in the vault.
    origin_content: str | None = None
    # Of each folder above its file, to tell whether it is behind one that is unavailable.
    folders: tuple[str, ...] | None = None
    shape: Shape = Shape()
    # What a form or a flag chose. None follows the settings.
    enabled: bool | None = None
    # The same for the later paid stages, which its conversations inherit.
    switches: dict[str, bool] = Field(default_factory=dict)
    removed: bool = False

    @property
    def all_switches(self) -> dict[str, bool]:
        return self.switches | ({} if self.enabled is None else {CONVERSATIONS: self.enabled})

    def label_of(self, row: int) -> str:
        return f"{self.label}, row {row}"


class Exports:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._folder = vault.records / "exports"
        self._versions = Versions(vault, chats=True)

    def __iter__(self) -> Iterator[Export]:
        return _records(self._folder)

    def deleted(self) -> Iterator[Export]:
        """Those whose file is gone. Their records wait, with their choices, for it to come back."""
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
        return {self._place(each.path): each.path for each in found}

    def identify(
        self, path: Path, shape: Shape | None = None, replaces: str | None = None, copy_of: Path | None = None
    ) -> tuple[Export, Path]:
        """The export that the file is, or would become, and its place in the vault. Nothing is written.

        If its `content` is not the file's, the copy in the vault is newer, and is the one to read.
        With `copy_of`, the file stands in for that one.
        """
        content, files, known = _content(path), self.files(), list(self)
        place = copy_of or path
        inside = place.is_relative_to(self._vault.conversations)
        origin = None if inside else fingerprint(str(place))
        here = [e for e in known if (e.place == self._place(place) if inside else e.origin == origin)]
        export: Export | None
        if replaces:
            export = _named(known, replaces)
        elif not inside and (copy := _newer_copy(path, content, here, files)):
            return self.identify(copy, shape)
        else:
            export = self._at_path(path, content, here, shape) or self._moved(
                path, content, known, files, shape
            )
        copy = files.get(export.place) if export else None
        stays = copy and export and (export.origin == origin or copy.name == path.name)
        target = place if inside else copy if copy and stays else self.free_place(path, export)
        export = export or self._new(
            path, known, [*here, *self._deleted_at(target, origin), *self._untraceable(known, files)]
        )
        export = self.placed(export, target, _label(path), content)
        return export.but(origin=origin, origin_content=content) if origin else export, target

    def placed(self, export: Export, target: Path, label: str, content: str) -> Export:
        above = (each for each in target.parents if each.is_relative_to(self._vault.conversations))
        folders = tuple(map(self._place, above))
        return export.but(label=label, place=self._place(target), content=content, folders=folders)

    def is_behind(self, export: Export, place: Path) -> bool:
        """Whether its file is that place, or may be in that folder."""
        if not place.is_relative_to(self._vault.conversations) or export.folders is None:
            return True
        return self._place(place) in (export.place, *export.folders)

    def save(self, export: Export, copy: tuple[Path, Path] | None = None, chosen: bool = False) -> list[str]:
        """Records it, and copies its file to its place. Keeps the file that it replaces, and says so."""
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
            return [f"No version of {export.label} is kept, as sources/conversations/ is read-only."]
        if not replaced or replaced.content == export.content or replaced in outgrown:
            return []
        back = f"`lastro restore {name} {replaced.number}` goes back"
        return [f"{name}: {export.label} is a new version, and the one before is kept. {back}."]

    def _at_path(self, path: Path, content: str, here: list[Export], shape: Shape | None) -> Export | None:
        """Of the exports that were read from this path, the one that the file is a version of."""
        if export := self._with_version(content, here):
            return export
        for export in here:
            old, new = self._contents(export), contents_of(path, reshaped(export.shape, shape))
            # What cannot be read, or compared, is no proof of another export.
            if old.shared_with(new) >= SAME_ITEMS * min(len(old.keys), len(new.keys)):
                return export
        return None

    def _moved(
        self, path: Path, content: str, known: list[Export], files: dict[str, Path], shape: Shape | None
    ) -> Export | None:
        """The export, no longer where it was, that the file is or has grown from."""

        def has_left(export: Export) -> bool:
            if export.place not in files:
                return True
            original = path.with_name(files[export.place].name)
            return export.origin == fingerprint(str(original)) and not original.exists()

        absent = [*filter(has_left, known), *self.deleted()]
        if export := self._with_version(content, absent):
            return export
        if absent and (export := _grown_from(path, absent)):
            return export
        contents = cache(lambda shape: contents_of(path, shape))
        for export in absent:
            old = self._contents(export)
            shared = old.shared_with(contents(reshaped(export.shape, shape)))
            if shared and shared >= len(old.keys) / 2:
                return export
        return None

    def _with_version(self, content: str, exports: list[Export]) -> Export | None:
        same = (export for export in exports if export.content == content)
        kept = (export for export in exports if self._versions.history(export.name).version_with(content))
        return next(same, None) or next(kept, None)

    def _contents(self, export: Export) -> Contents:
        version = self._versions.history(export.name).version_with(export.content)
        for file in (version and self._versions.path_of(version), self.files().get(export.place)):
            if file and file.is_file() and _content(file) == export.content:
                return contents_of(file, export.shape)
        prefix = f"{export.name}{SEPARATOR}"
        return contents_by_slug(self._vault.slugs(prefix) or self._vault.deleted_slugs(prefix))

    def _untraceable(self, known: list[Export], files: dict[str, Path]) -> list[Export]:
        """Withheld exports that have just gone, and left nothing to know them by. A new file may be one."""
        gone = (each for each in known if each.place not in files and not all(each.all_switches.values()))
        return [each for each in gone if not self._contents(each).keys]

    def _deleted_at(self, target: Path, origin: str | None) -> list[Export]:
        place = self._place(target)
        return [each for each in self.deleted() if each.place == place or (origin and each.origin == origin)]

    def _new(self, path: Path, known: list[Export], earlier: list[Export]) -> Export:
        """It has the shape of the exports that were at its path, and is withheld as they were."""
        vault, names = self._vault, {export.name for export in (*known, *self.deleted())}

        def is_taken(name: str) -> bool:
            return name in names or vault.manifest_path(name).exists() or vault.deleted_path(name).exists()

        return Export(
            name=first_free(_folder_name(_label(path)), is_taken),
            label="",
            place="",
            content="",
            shape=earlier[0].shape if earlier else Shape(),
            enabled=False if any(each.enabled is False for each in earlier) else None,
            switches={stage: on for each in earlier for stage, on in each.switches.items() if not on},
        )

    def _place(self, path: Path) -> str:
        return fingerprint(path.relative_to(self._vault.conversations).as_posix())

    def free_place(self, path: Path, owner: Export | None) -> Path:
        """A copy that no record claims, as a crash leaves it, is taken again."""
        claimed = {export.place for export in self if not owner or export.name != owner.name}

        def is_free(target: Path) -> bool:
            return self._place(target) not in claimed and (not target.exists() or _same(target, path))

        folder = self._vault.conversations
        if is_free(folder / path.name):
            return folder / path.name
        return folder / first_free("outros", lambda name: not is_free(folder / name / path.name)) / path.name


def reshaped(shape: Shape, choices: Shape | None) -> Shape:
    return shape.model_copy(update=choices.model_dump(exclude_none=True)) if choices else shape


def file_to_read(export: Export, path: Path, target: Path) -> Path:
    """The file that was named, unless the vault's copy of it is newer."""
    return path if path == target or _content(path) == export.content else target


def _records(folder: Path) -> Iterator[Export]:
    for path in sorted(folder.glob("[!.]*.json")):
        try:
            yield Export.model_validate_json(as_saved(path.read_bytes()))
        except ValidationError as error:
            raise InputError(str(path), "the record is damaged", "Restore it from a backup") from error


def _json(export: Export) -> str:
    return export.model_dump_json(indent=1, exclude=None if export.switches else {"switches"}) + "\n"


def _named(known: list[Export], name: str) -> Export:
    for export in known:
        if export.name == name:
            return export
    raise UsageError(f"{name}: the vault has no such chat export to replace. `lastro status` lists them.")


def _grown_from(path: Path, exports: list[Export]) -> Export | None:
    """The export to whose very bytes the file only adds lines. That takes no kept version to tell."""
    by_content, running = {export.content: export for export in exports}, hashlib.sha256()
    for piece in re.split(rb"(\r?\n)", path.read_bytes()) if _fits(path) else ():
        running.update(piece)
        if export := by_content.get(running.hexdigest()[: len(exports[0].content)]):
            return export
    return None


def _newer_copy(original: Path, content: str, here: list[Export], files: dict[str, Path]) -> Path | None:
    """The vault's copy, if that is what changed since the original was copied."""
    for export in here:
        if (copy := files.get(export.place)) and _content(copy) != content:
            unchanged = content == (export.origin_content or export.content)
            if export.origin_content is None:  # it was copied before that was recorded
                unchanged |= original.stat().st_mtime < copy.stat().st_mtime - 2
            if unchanged:
                return copy
    return None


def _same(one: Path, other: Path) -> bool:
    return one.is_file() and other.is_file() and one.read_bytes() == other.read_bytes()


def _copy(path: Path, target: Path) -> None:
    """Not by a transaction, whose staging folder would hold the raw chats outside `sources/`."""
    if path != target and not _same(path, target):
        write_atomically(target, path.read_bytes())


def _content(path: Path) -> str:
    """A file that is too large is not read, and is like no other. Its reader reports it."""
    return digest(path.read_bytes()) if _fits(path) else fingerprint(str(path))


def _fits(path: Path) -> bool:
    try:
        require_within_limits(path, "")
    except InputError:
        return False
    return True


def _folder_name(label: str) -> str:
    """The file's own stem, where that is safe on every system."""
    stem = Path(label).stem
    plain = re.fullmatch(r"[a-z0-9]+(?:[_-][a-z0-9]+)*", stem) and slugify(stem, "x") == stem.replace(
        "_", "-"
    )
    return stem if plain else slugify(stem, "conversas")


def _label(path: Path) -> str:
    """The file's name, unless it gives a person away."""
    words = path.stem.replace("_", " ")
    if mask(words).values or _NAMED_FOR_A_CONTACT.search(words) or _names_a_speaker(path, words):
        return f"conversa-{fingerprint(path.name)[:8]}{path.suffix.lower()}"
    return path.name.encode(errors="replace").decode()


def _names_a_speaker(path: Path, words: str) -> bool:
    """Only a WhatsApp export is one person's, and so likely to be named for them."""
    if path.suffix.lower() not in ONE_CHAT_SUFFIXES:
        return False
    if not _fits(path):
        return True  # there is no telling
    first = next((each for each in read_export(path, Shape()) if isinstance(each, Conversation)), None)
    return bool(first and mask(first.text).names & set(re.findall(r"\w+", fold(words))))
