"""Finds what the names given to `erase` stand for: documents, exports, files, and parts of files."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from lastro.conversations import Shape
from lastro.errors import UsageError
from lastro.pipeline.erasure.places.logs import logged_owners
from lastro.pipeline.erasure.unread import present_places
from lastro.pipeline.sources.cutting import Item, items_in
from lastro.pipeline.sources.discovery import located
from lastro.pipeline.sources.exports import SEPARATOR, Export, Exports
from lastro.pipeline.stages.removal import suggestion_for
from lastro.vault.documents import Document
from lastro.vault.manifest import Manifest
from lastro.vault.naming import digest, slugify
from lastro.vault.vault import Vault
from lastro.vault.versions import Versions


@dataclass(frozen=True)
class Entry:
    """The part of a manifest that says where a document is: whole manifests would fill the memory."""

    history: str
    # Its file or adopted folder. None for a conversation.
    path: Path | None
    record_id: str | None
    # A conversation's fingerprint, and the folder of its pairs.
    key: str | None
    folder: Path
    deleted: bool
    # Where its file was when it was last read, if that is not where it is.
    former: Path | None = None
    # The document was deleted, but a file that no run has read yet would bring it back.
    is_back: bool = False


@dataclass
class SharedFile:
    """A file from which some conversations or records go, while the others stay."""

    history: str
    # None if only its versions are left.
    path: Path | None
    # None for a file of records.
    shape: Shape | None
    keys: set[str] = field(default_factory=set)
    # The items to erase, as they appear in each version of the file.
    items: list[Item] = field(default_factory=list)


class Scope:
    """Resolves the names given to `erase` to documents, exports, paths and items of shared files.

    Raises UsageError for a name that matches nothing. The caller holds the vault's lock.
    """

    def __init__(self, vault: Vault, names: Sequence[str]) -> None:
        self.vault = vault
        live = set(vault.slugs())
        self.entries = {
            slug: _entry(vault, vault.last_manifest(slug), slug not in live)
            for slug in sorted({*live, *vault.deleted_slugs()})
        }
        places = present_places(vault)
        for slug, path in places.documents.items():
            entry = self.entries[slug]
            self.entries[slug] = replace(
                entry, path=path, former=entry.path, is_back=entry.deleted and bool(path)
            )
        for slug, path in places.folders_of_deleted.items():
            self.entries[slug] = replace(self.entries[slug], path=path, former=self.entries[slug].path)
        exports = Exports(vault)
        files = exports.files()
        self.all_exports = {export.name: export for export in (*exports.deleted(), *exports)}
        self.export_files = {each.name: files[each.place] for each in exports if each.place in files}
        now = self.export_files | {
            name: path for name, path in places.exports.items() if name in self.all_exports
        }
        self.export_files = {name: path for name, path in now.items() if path}
        # The logs also name the documents of which only paid replies and log lines are left.
        self.logged_slugs, self.logged_labels = logged_owners(vault)
        self.slugs: set[str] = set()
        self.exports: set[str] = set()
        # The files and folders of `sources/` that were named.
        self.paths: set[Path] = set()
        self.shared: dict[str, SharedFile] = {}
        for name in names:
            self._add(name)
        self._settle()

    def export_with(self, label: str) -> set[str]:
        """The names of the exports that a label in the logs may stand for."""
        known = {name for name, export in self.all_exports.items() if export.label == label}
        return known or {Path(label).stem, slugify(Path(label).stem, "conversas")}

    def contents(self, file: SharedFile) -> Iterator[tuple[bytes, str]]:
        """The bytes and suffix of the file as it is, and then of each version."""
        versions = Versions(self.vault, chats=file.shape is not None)
        kept = (
            versions.path_of(each) for each in versions.history(file.history).versions if not each.text_of
        )
        for path in (file.path, *kept):
            if path and path.is_file():
                yield path.read_bytes(), path.suffix.lower()

    def _add(self, name: str) -> None:
        path = None if "\0" in name else self._path(name)
        if name in self.entries or name in self.all_exports:
            own = self.entries[name].path if name in self.entries else self.export_files.get(name)
            if path and path not in (own, name in self.entries and self.entries[name].former):
                raise UsageError(
                    f"{name}: it is both a slug and {path}. Write `sources/{name}` for the folder, "
                    "or give the path of the document's own file."
                )
            (self.slugs if name in self.entries else self.exports).add(name)
        elif (row := re.fullmatch(r"(.+):(\d{1,9})", name)) and row[1] in self.all_exports:
            self._add_row(row[1], int(row[2]))
        elif path:
            self._add_path(path)
        elif pairs := [slug for slug, entry in self.entries.items() if self._is_folder_of(name, entry)]:
            self.slugs.update(pairs)
        elif name in self.logged_slugs:
            self.slugs.add(name)
        elif any(name in self.export_with(label) for label in self.logged_labels):
            self.exports.add(name)
        else:
            cure = suggestion_for(name, [*self.entries, *self.all_exports])
            raise UsageError(f"{name}: the vault has no such document, export or source. {cure}")

    def _path(self, name: str) -> Path | None:
        """The place in `sources/` that the name gives, if anything is there or was."""
        vault = self.vault
        for base in (vault.sources, vault.root, Path.cwd()):
            path = located(vault, base / name)
            if path == vault.sources:
                raise UsageError(f"{name}: it is all of sources/. To erase everything, delete the vault.")
            if path.is_relative_to(vault.sources) and (os.path.lexists(path) or self._slugs_at(path)):
                if any(part.startswith(".") for part in path.relative_to(vault.sources).parts):
                    raise UsageError(f"{name}: it is hidden, and so no source. Name a document or an export.")
                return path
        return None

    def _is_folder_of(self, name: str, entry: Entry) -> bool:
        named = (Path(os.path.normpath(base / name)) for base in (self.vault.root, Path.cwd()))
        # A deleted conversation's folder passes to the one that takes its row.
        return not (entry.deleted and entry.key) and entry.folder in named

    def _slugs_at(self, path: Path) -> list[str]:
        return [
            slug
            for slug, entry in self.entries.items()
            if any(place and place.is_relative_to(path) for place in (entry.path, entry.former))
        ]

    def _add_path(self, path: Path) -> None:
        self.paths.add(path)
        self.slugs.update(self._slugs_at(path))
        self.exports.update(name for name, file in self.export_files.items() if file.is_relative_to(path))
        if path.is_relative_to(self.vault.conversations):
            exports = Exports(self.vault)
            recorded = (each for each in self.all_exports.values() if each.folders is not None)
            self.exports.update(each.name for each in recorded if exports.is_behind(each, path))
        if path == self.vault.conversations:
            self.exports.update(self.all_exports)

    def _add_row(self, name: str, row: int) -> None:
        file = self._shared(name, None)
        # The rows are those that were last read, whatever has been saved over the file since.
        read = (each for each in self.contents(file) if digest(each[0]) == self.all_exports[name].content)
        if not (content := next(read, None)) and file.path:
            raise UsageError(
                f"{file.path}: it has changed, so its rows are unsure. Run `lastro ingest` first."
            )
        held = items_in(*content, file.shape) if content else []
        if not (keys := [item.key for item in held if item.number == row]):
            raise UsageError(f"{name}:{row}: no conversation of that export begins on row {row}.")
        file.keys.update(keys)

    def _shared(self, history: str, entry: Entry | None) -> SharedFile:
        if entry and entry.record_id is not None:
            live = (
                each.path for each in self.entries.values() if each.history == history and not each.deleted
            )
            return self.shared.setdefault(history, SharedFile(history, next(live, entry.path), None))
        export: Export | None = self.all_exports.get(history)
        file = SharedFile(history, self.export_files.get(history), export.shape if export else Shape())
        return self.shared.setdefault(history, file)

    def _settle(self) -> None:
        """Decides which files go whole, and adds the documents that are the same as one that was named."""
        members: dict[str, set[str]] = defaultdict(set)
        for slug, entry in self.entries.items():
            members[entry.history].add(slug)
        for entry in (self.entries[slug] for slug in sorted(self.slugs) if slug in self.entries):
            named = entry.path and any(map(entry.path.is_relative_to, self.paths))
            if (key := entry.key or entry.record_id) is not None and not named:
                (self.shared.get(entry.history) or self._shared(entry.history, entry)).keys.add(key.strip())
        for history, file in list(self.shared.items()):
            others = history not in self.exports and self._find_items(file)
            same = {slug for slug in members[history] if _key(self.entries[slug]) in file.keys}
            self.slugs |= same
            if file.shape:
                self.slugs |= {f"{history}{SEPARATOR}{key[:12]}" for key in file.keys}
            if history in self.exports or (not others and same == members[history]):
                del self.shared[history]
                self.exports |= {history} if file.shape else set()
        self.slugs |= {slug for name in self.exports for slug in members[name]}

    def _find_items(self, file: SharedFile) -> bool:
        """Collects the items to erase from every version. Returns whether any others may remain."""
        readings = [items_in(data, suffix, file.shape) for data, suffix in self.contents(file)]
        every = {item.marks: item for items in readings for item in items}.values()
        named = [item for item in every if item.key in file.keys]
        marks = {mark for item in named for mark in item.marks}
        present = {item.key for item in readings[0]} if readings and file.path else set()
        for item in every:
            earlier = file.shape and item.key not in present and any(_has_grown(item, each) for each in named)
            if earlier or not marks.isdisjoint(item.marks):
                file.items.append(item)
        file.keys |= {item.key for item in file.items}
        return len(file.items) < len(every) or not all(readings)


def _has_grown(one: Item, other: Item) -> bool:
    """Whether they are one conversation, to which messages were added."""
    shorter, longer = sorted((one.text, other.text), key=len)
    return "\n" in shorter and longer.startswith(shorter)


def _key(entry: Entry) -> str:
    return (entry.key or entry.record_id or "").strip()


def _entry(vault: Vault, manifest: Manifest, deleted: bool) -> Entry:
    path: Path | None = None if manifest.conversation else vault.sources / manifest.source
    if manifest.adopted:
        path = Path(manifest.origin or "")
        path = path if path.is_relative_to(vault.sources) else None
    key = manifest.extraction.source_hash if manifest.conversation else None
    folder = Document(vault, manifest).folder
    return Entry(manifest.history_name, path, manifest.record_id, key, folder, deleted)
