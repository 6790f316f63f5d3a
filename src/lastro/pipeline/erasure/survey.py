"""Reads the whole vault once, to tell what is the erased documents' alone from what others share."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from lastro.errors import InputError
from lastro.messages import Message
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.erasure.holdings import Holdings, keys_of_parts
from lastro.pipeline.erasure.places.sheets import SheetRow, rows_in, sheet_files, wording
from lastro.pipeline.erasure.targets import Scope
from lastro.pipeline.erasure.traces import Traces, export_in, names_in, plain, words_in
from lastro.pipeline.sources.cutting import Item, items_in
from lastro.vault.manifest import Manifest
from lastro.vault.versions import Versions


class Survey:
    def __init__(self, workspace: Workspace, scope: Scope) -> None:
        self._vault, self._scope, self._holdings = workspace.vault, scope, Holdings(workspace)
        self.notes: list[str] = []
        # `going` has the erased documents' result keys. `staying` maps the others' keys to a document's
        # label.
        self.going: set[str] = set()
        self.staying: dict[str, str] = {}
        # For each key that is in both, all the documents that stay and use it.
        self.sharers: dict[str, set[str]] = defaultdict(set)
        # The marks of the items to cut out, except for a conversation or record that another file has too.
        self.marks = {mark for file in scope.shared.values() for item in file.items for mark in item.marks}
        self._phrases: set[str] = set()
        self._words: set[str] = set()
        self._titles: set[str] = set()
        self._records: set[tuple[str | None, str]] = set()
        self._rows = self._read_sheets()
        # The quotes in the evaluation rows. `_quoted` has under True those found in an erased document, and
        # under False those found in another.
        self._quotes = {quote for rows in self._rows.values() for row in rows for quote in row.quotes}
        self._quoted: dict[bool, set[str]] = {True: set(), False: set()}
        self._other_names: set[str] = set()
        self._read_erased()
        self._read_others()
        self.traces = self._traces()

    def is_known(self, label: str) -> bool:
        """Whether a call's label is that of a document or an export which stays."""
        scope = self._scope
        if (export := export_in(label)) is not None:
            return bool(scope.export_with(export) & (scope.all_exports.keys() - scope.exports))
        slug = [*label.split("/"), ""][1]
        return slug in scope.entries and slug not in scope.slugs

    def sheet_rows(self) -> dict[Path, frozenset[str]]:
        """Maps each evaluation file to the ids of the rows to delete.

        A row goes if it names an erased document or quotes only erased ones. Containing an erased name is
        enough too, unless the row names or quotes a document that stays.
        """
        traces, theirs = self.traces, self._quoted[False]

        def goes(row: SheetRow) -> bool:
            cells = [plain(cell).strip() for cell in row.cells]
            others = not row.is_report and (row.quotes & theirs or self._other_names.intersection(cells))
            named = any(
                traces.has_slug(cell) or traces.owns(cell) or cell in traces.phrases for cell in cells
            )
            if named or row.quotes & (self._quoted[True] - theirs):
                return True
            return not others and any(map(traces.is_quoted_in, row.cells))

        found = {path: frozenset(row.id for row in rows if goes(row)) for path, rows in self._rows.items()}
        return {path: ids for path, ids in found.items() if ids}

    def _read_sheets(self) -> dict[Path, list[SheetRow]]:
        rows = {}
        for path in sheet_files(self._vault):
            try:
                rows[path] = rows_in(path)
            except InputError as error:
                self.notes.append(Message("erasure.not_searched", path=path, cause=error.cause))
        return rows

    def _read_erased(self) -> None:
        scope, vault = self._scope, self._vault
        entries = sorted((scope.entries[slug].history, slug) for slug in scope.slugs if slug in scope.entries)
        for history, slug in entries:
            manifest = vault.last_manifest(slug)
            holding = self._holdings.of(manifest, scope.entries[slug].deleted, with_past=True)
            self.going |= holding.keys
            self._add_texts([*holding.texts, str(manifest.extraction.metadata), manifest.author or ""])
            if not manifest.conversation:
                self._titles.add(manifest.first_title or manifest.title)
                self._records.add((manifest.record_id, manifest.extraction.text_hash))
                self._add_names(_names_of(manifest, with_file=history not in scope.shared))
            if not manifest.conversation and history not in scope.shared:
                versions = Versions(vault).history(history).versions
                self._add_names(name for each in versions for name in (each.name, each.title))
        for name in scope.exports:
            paths = set(Versions(vault, chats=True).files_of(Versions(vault, chats=True).history(name)))
            if path := scope.export_files.get(name):
                paths.add(path)
                self._add_names([path.name])
            for path in paths:
                self._add_items(self._conversations(name, path))
        self._add_items(item for file in scope.shared.values() for item in file.items)
        for path in scope.paths:
            names = [each.name for each in path.rglob("*") if each.is_file()]
            self._add_names([path.relative_to(vault.sources).as_posix(), *names])
        self._words |= {word for slug in scope.slugs if slug not in scope.entries for word in words_in(slug)}

    def _read_others(self) -> None:
        scope = self._scope
        for slug, entry in sorted(scope.entries.items(), key=lambda pair: pair[1].history):
            if slug in scope.slugs:
                continue
            manifest = self._vault.last_manifest(slug)
            # A result's key includes the title, so old versions can share one only if the title is the same.
            namesake = (manifest.first_title or manifest.title) in self._titles
            holding = self._holdings.of(manifest, entry.deleted, with_past=namesake)
            self.staying |= dict.fromkeys(holding.keys, f"chunks/{slug}")
            for key in holding.keys & self.going:
                self.sharers[key].add(slug)
            names = [slug, *_names_of(manifest, with_file=True)]
            self._other_names.update(map(plain, names))
            self._spare([*holding.texts, *names, str(manifest.extraction.metadata), manifest.author or ""])
            if manifest.record_id and (manifest.record_id, manifest.extraction.text_hash) in self._records:
                same = (item for file in scope.shared.values() for item in file.items)
                self._spare_marks(next((i for i in same if i.key == manifest.record_id), None), slug)
        for name, path in scope.export_files.items():
            if name in scope.exports:
                continue
            export, cut = scope.all_exports[name], scope.shared.get(name)
            self._other_names.update(map(plain, (name, export.label, path.name)))
            self._spare([name, path.relative_to(self._vault.sources).as_posix()])
            for item in self._conversations(name, path):
                if not (cut and item.key in cut.keys):
                    label = export.label_of(item.number)
                    self.staying |= dict.fromkeys(keys_of_parts(item.key, len(item.text)), label)
                    self._spare([item.text])
                    self._spare_marks(item, f"{name}:{item.number}")

    def _conversations(self, name: str, path: Path) -> list[Item]:
        export = self._scope.all_exports.get(name)
        return (
            items_in(path.read_bytes(), path.suffix.lower(), export.shape)
            if export and path.is_file()
            else []
        )

    def _add_items(self, items: Iterable[Item]) -> None:
        for item in items:
            self.going.update(keys_of_parts(item.key, len(item.text)))
            self._add_texts([item.text])

    def _add_texts(self, texts: list[str]) -> None:
        self._words |= names_in(texts)
        self._note_quotes(texts, erased=True)

    def _add_names(self, names: Iterable[str | None]) -> None:
        for name in filter(None, names):
            self._phrases.add(plain(name))
            if "/" not in name:
                self._words |= words_in(name.rpartition(".")[0] or name)

    def _spare(self, texts: list[str]) -> None:
        self._words -= words_in("\n".join(texts))
        self._note_quotes(texts, erased=False)

    def _spare_marks(self, item: Item | None, name: str) -> None:
        if item and not self.marks.isdisjoint(item.marks):
            self.marks -= item.marks
            self.notes.append(Message("erasure.twin_stays", name=name))

    def _note_quotes(self, texts: list[str], erased: bool) -> None:
        if left := self._quotes - self._quoted[erased]:
            whole = wording("\n".join(texts))
            self._quoted[erased].update(quote for quote in left if quote in whole)

    def _traces(self) -> Traces:
        scope, vault = self._scope, self._vault
        labels = {label for label in scope.logged_labels if scope.export_with(label) & scope.exports}
        for name in scope.exports:
            labels |= {version.name for version in Versions(vault, chats=True).history(name).versions}
        labels |= {export.label for name, export in scope.all_exports.items() if name in scope.exports}
        labels -= {export.label for name, export in scope.all_exports.items() if name not in scope.exports}
        cut = (scope.entries[slug] for slug in scope.slugs if slug in scope.entries)
        folders = {entry.folder for entry in cut if entry.history in scope.shared and not entry.deleted}
        folders |= {vault.pairs / name for name in scope.exports}
        return Traces(
            slugs=frozenset(scope.slugs),
            forgotten=frozenset(scope.logged_slugs - scope.entries.keys() - scope.slugs),
            exports=frozenset(scope.exports),
            labels=frozenset(labels),
            folders=frozenset(folder.relative_to(vault.root).as_posix() for folder in folders),
            phrases=frozenset((self._phrases | set(map(plain, labels))) - self._other_names),
            words=frozenset(self._words),
        )


def _names_of(manifest: Manifest, with_file: bool) -> list[str]:
    """Lists the titles and, `with_file`, the file names and paths that identify a document.

    When a whole file of records goes, their many titles are left out, and are matched only word by word.
    """
    names = [manifest.title, manifest.first_title] if not (manifest.is_record and with_file) else []
    if manifest.member and not manifest.is_record:
        names += [manifest.member, Path(manifest.member).name]
    if with_file:
        names += [manifest.source, manifest.file_name, manifest.origin, Path(manifest.origin or "").name]
    return list(filter(None, names))
