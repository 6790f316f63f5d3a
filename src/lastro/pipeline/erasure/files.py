"""Finds the sources, versions, uploads and folders that an erasure deletes or cuts."""

import os
from collections.abc import Iterable
from pathlib import Path

from lastro.errors import InputError
from lastro.messages import Message
from lastro.pipeline.erasure.plan import Cut
from lastro.pipeline.erasure.targets import Scope, SharedFile
from lastro.pipeline.erasure.traces import Traces, plain
from lastro.pipeline.sources.cutting import cut, items_in
from lastro.pipeline.sources.exports import Exports
from lastro.vault.naming import digest
from lastro.vault.plans import UNFINISHED
from lastro.vault.vault import FULL_TEXT, INDEX, Vault
from lastro.vault.versions import Versions


class Files:
    """Finds the files that go, apart from those of `records/` that are named for their content."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._vault = scope, scope.vault
        self._entries = {slug: scope.entries[slug] for slug in sorted(scope.slugs) if slug in scope.entries}
        documents = {entry.history for entry in self._entries.values() if not entry.key} - scope.shared.keys()
        # The version histories to delete whole: those of chat exports under True, of documents under False.
        self._whole = {False: documents | (scope.slugs - scope.entries.keys()), True: scope.exports}
        # The hashes of every version of the sources that are deleted whole.
        self._contents = {each.content for name, each in scope.all_exports.items() if name in scope.exports}
        for slug, entry in self._entries.items():
            if entry.history in documents:
                self._contents.add(self._vault.last_manifest(slug).extraction.source_hash)
        self._others_have: set[Path] = set()
        self.versions: list[Path] = []
        # The documents and exports that stay, and have one of those versions too.
        self.holders: list[str] = []
        for chats in (False, True):
            self._find_versions(Versions(self._vault, chats), chats)

    def _find_versions(self, versions: Versions, chats: bool) -> None:
        going: set[Path] = set()
        listed: set[Path] = set()
        for history in versions:
            paths = versions.files_of(history)
            listed |= paths
            if history.name in self._whole[chats]:
                going |= paths
                self._contents |= {version.content for version in history.versions}
            elif history.name in self._scope.shared:
                going |= {
                    versions.path_of(each) for each in history.versions if each.text_of in self._scope.slugs
                }
            else:
                self._others_have |= paths
        # A kill can leave a chat's file stored and not yet listed.
        unlisted = (path for path in versions.folder.glob("*") if path not in listed)
        going.update(path for path in unlisted if chats or path.stem in self._contents)
        if shared := going & self._others_have:
            names = {each.history: slug for slug, each in self._scope.entries.items() if not each.key}
            others = (each for each in versions if each.name not in self._whole[chats])
            self.holders += [names.get(h.name, h.name) for h in others if shared & versions.files_of(h)]
        self.versions += sorted(going - self._others_have)

    def cut_of(self, file: SharedFile) -> Cut:
        """Plans the removal of items from a shared file and from its copies and versions.

        Raises InputError if the file's other conversations would then parse differently.
        """
        vault, marks = self._vault, frozenset(mark for item in file.items for mark in item.marks)
        versions = Versions(vault, chats=file.shape is not None)
        stored = [
            versions.path_of(each) for each in versions.history(file.history).versions if not each.text_of
        ]
        copies = [*(vault.uploads).glob("*/*"), *(vault.kept / file.history).glob("*")]
        files, digests = {}, {}
        for path in filter(Path.is_file, [*filter(None, [file.path]), *copies, *stored]):
            data, suffix = path.read_bytes(), path.suffix.lower()
            if path in copies and file.path:  # one that was set aside may have been renamed `.md`
                suffix = file.path.suffix.lower() if path.is_relative_to(vault.kept) else suffix
            after, is_sound = cut(data, suffix, file.shape, marks, str(path))
            if path == file.path and not is_sound:
                cause = Message("erasure.others_would_differ")
                cure = Message("erasure.give_shape")
                raise InputError(str(path), cause, cure)
            if after == data:
                continue
            lost = len(items_in(data, suffix, file.shape)) - len(items_in(after, suffix, file.shape))
            digests[digest(data)] = digest(after), lost
            if path not in stored:
                files[path.relative_to(vault.root).as_posix()] = suffix
            elif path not in self._others_have:
                self.versions.append(path)
        return Cut(history=file.history, shape=file.shape, marks=marks, files=files, digests=digests)

    def sources(self) -> list[Path]:
        """Lists the source files and folders to delete, including identical copies that no run has seen.

        A path that now belongs to a document or export which stays is left out.
        """
        scope = self._scope
        staying = [entry for slug, entry in scope.entries.items() if slug not in scope.slugs]
        taken = {entry.path for entry in staying if not entry.deleted}
        taken |= {path for name, path in scope.export_files.items() if name not in scope.exports}
        taken |= {file.path for file in scope.shared.values()}
        entries = self._entries.values()
        paths = {each.path for each in entries if each.path and (not each.deleted or each.is_back)}
        paths |= {path for name, path in scope.export_files.items() if name in scope.exports}
        for path in self._vault.sources.rglob("*") if self._contents else ():
            hidden = any(part.startswith(".") for part in path.relative_to(self._vault.sources).parts)
            if not (hidden or path in taken or path in paths) and self._is_copy(path):
                paths.add(path)
        # A folder comes after its files, which a link to it would not take along.
        return [
            path for path in [*sorted(paths - taken), *sorted(scope.paths - paths)] if os.path.lexists(path)
        ]

    def uploads(self, traces: Traces) -> list[Path]:
        waiting = (self._vault.uploads).glob("*/*")
        return [path.parent for path in waiting if plain(path.name) in traces.phrases or self._is_copy(path)]

    def own(self) -> list[Path]:
        """The folders and records that bear an erased document's name."""
        scope, vault = self._scope, self._vault
        paths = [entry.folder for entry in self._entries.values() if not entry.deleted]
        for slug in sorted(scope.slugs):
            paths += [vault.chunks / slug, vault.held_back / slug, vault.kept / slug]
            paths += [vault.manifest_path(slug), vault.deleted_path(slug)]
        for chats, names in self._whole.items():
            for name in sorted(names):
                paths += [Versions(vault, chats).record_path(name), vault.kept / name]
        for name in sorted(scope.exports):
            paths += [vault.pairs / name, *vault.kept.glob(f"{name}--*"), *vault.held_back.glob(f"{name}--*")]
            if export := scope.all_exports.get(name):
                paths += [Exports(vault).path_of(export), Exports(vault).deleted_path_of(export)]
        return [path for path in dict.fromkeys(paths) if os.path.lexists(path)]

    def copies(self, traces: Traces) -> list[Path]:
        """Lists the stray copies of the erased files: made by people or sync tools, or by a failed commit."""
        vault, paths = self._vault, []
        folders = {entry.folder for entry in self._scope.entries.values() if not entry.deleted}
        for slug in self._entries:
            found = [
                path for entry in vault.last_manifest(slug).chunks for path in vault.strays.copies_of(entry)
            ]
            paths += found
            paths += [
                top / name for top in {path.parent for path in found} - folders for name in (FULL_TEXT, INDEX)
            ]
        records = [*vault.records.glob("documents/*.json"), *vault.records.glob("deleted/*.json")]
        for path in filter(vault.is_copy_of_a_manifest, records):
            paths += (
                [path]
                if any(path.name.startswith(slug) and f'"{slug}"' in _text(path) for slug in self._entries)
                else []
            )
        staged = filter(Path.is_file, (vault.records / UNFINISHED).rglob("*"))
        paths += [
            path for path in staged if self._is_copy(path) or traces.is_in(f"{path.name} {_text(path)}")
        ]
        return list(filter(Path.exists, paths))

    def _is_copy(self, path: Path) -> bool:
        return path.is_file() and os.access(path, os.R_OK) and digest(path.read_bytes()) in self._contents


def _text(path: Path) -> str:
    return path.read_text(errors="replace")


def within(vault: Vault, paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(path.relative_to(vault.root).as_posix() for path in paths)
