"""Lists a document's kept versions, and puts one of them, or an uploaded file, in the place of its source."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pydantic import BaseModel

from lastro.errors import InputError, UsageError
from lastro.messages import Message
from lastro.pipeline.commands.ingest import ingest
from lastro.pipeline.engine.report import Report, Request
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.sources.catalog import Catalog
from lastro.pipeline.sources.exports import SEPARATOR, Export, Exports
from lastro.pipeline.stages.conversations.identity import contents_by_slug, contents_of
from lastro.pipeline.stages.read.adopt import restore_adopted
from lastro.pipeline.stages.removal import suggestion_for
from lastro.settings import Settings
from lastro.vault.manifest import Manifest
from lastro.vault.naming import digest
from lastro.vault.vault import Vault
from lastro.vault.versions import Version, Versions


class KeptVersion(BaseModel):
    number: int
    kept_at: str
    name: str
    title: str | None
    size: int
    # Where it is kept, within the vault.
    path: str
    in_use: bool
    # The file was gone before it could be kept, and this is the text that was read from it.
    text_only: bool


@dataclass(frozen=True)
class _Subject:
    """The document or chat export whose versions are being listed or restored."""

    slug: str
    record: Manifest | Export
    is_live: bool
    versions: Versions

    @property
    def content(self) -> str:
        return self.record.content if isinstance(self.record, Export) else self.record.extraction.source_hash

    @property
    def kept(self) -> list[Version]:
        name = self.record.name if isinstance(self.record, Export) else self.record.history_name
        return [each for each in self.versions.history(name).versions if each.text_of in (None, self.slug)]


def versions_of(settings: Settings, slug: str) -> list[KeptVersion]:
    vault = Vault(settings)
    vault.require()
    subject = _subject(vault, slug)
    return [
        KeptVersion(
            **version.model_dump(include={"number", "kept_at", "name", "title", "size"}),
            path=subject.versions.path_of(version).relative_to(vault.root).as_posix(),
            in_use=subject.is_live and version.content == subject.content,
            text_only=bool(version.text_of),
        )
        for version in sorted(subject.kept, key=lambda version: version.number)
    ]


def restore(settings: Settings, slug: str, number: int | None) -> Report:
    """Restores a stored version and ingests it, with no LLM call.

    With no `number`, it undoes the last change: a deletion, a removal or a new version.
    """
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        vault.require_model(settings.embedding.model)
        workspace.claim_stores()
        with vault.locked():
            subject = _subject(vault, slug)
            version = _chosen(subject, number)
            kept = subject.versions.path_of(version)
            if not kept.is_file() or digest(data := kept.read_bytes()) != version.content:
                cure = Message("sources.restore_from_backup")
                raise InputError(str(kept), Message("library.version_damaged"), cure)
            record = subject.record
            notes: list[str] = []
            if isinstance(record, Export):
                path = replace_export(vault, record, version.name, data)
            elif record.adopted:
                path, notes = restore_adopted(workspace, record, data)
            else:
                path = replace_source(vault, record, version.name, data, text_only=bool(version.text_of))
    report = ingest(settings, Request(paths=(path,)), RunOptions(limit=0), command="restore")
    before = "" if not subject.is_live or version.content == subject.content else " The one before is kept."
    report.notes = [f"{slug}: version {version.number} is in use.{before}", *notes, *report.notes]
    return report


def replace_source(vault: Vault, manifest: Manifest, name: str, data: bytes, text_only: bool = False) -> Path:
    """Makes these bytes the document's source, whatever they say, for the next run to read.

    The file that was there is kept. The caller holds the vault's lock.
    """
    catalog, versions, history = Catalog(vault), Versions(vault), manifest.history_name
    if text_only and manifest.record_id is not None:  # one record's text cannot stand for its whole file
        path = vault.sources / catalog.place_for(Path(f"{manifest.slug}.md"))
        with vault.transaction() as transaction:
            transaction.write(path, data)
        return path
    live = next((g for g in map(catalog.of_source, catalog.sources()) if g[0].history == history), [])
    former = vault.sources / (live[0].source if live else manifest.source)
    path = former if PurePosixPath(name).suffix.lower() == former.suffix.lower() else former.with_name(name)
    is_its_own = bool(live) and path == former
    if not is_its_own and (path.exists() or catalog.at(path)):
        path = vault.sources / catalog.place_for(Path("restaurados") / path.name)
    with vault.transaction() as transaction:
        if live and path != former:
            versions.delete(history, former, transaction)
        versions.overwrite(history, path, data, transaction)
        versions.keep(history, path.name, data, transaction, chosen=True)
        source = path.relative_to(vault.sources).as_posix()
        for each in map(vault.last_manifest, [listing.slug for listing in live] or [manifest.slug]):
            vault.save(each.at(source), transaction)
    return path


def replace_export(vault: Vault, export: Export, name: str, data: bytes) -> Path:
    """Makes these bytes the chat export's file, and keeps the old one. The caller holds the vault's lock."""
    exports, versions = Exports(vault), Versions(vault, chats=True)
    with vault.transaction() as transaction:
        kept = versions.path_of(versions.keep(export.name, name, data, transaction))
    target = exports.files().get(export.place) if exports.path_of(export).exists() else None
    if not target or target.suffix.lower() != kept.suffix:
        target = exports.free_place(Path(name), export)
    label = export.label if target.suffix.lower() == Path(export.label).suffix.lower() else name
    exports.save(exports.placed(export, target, label, digest(data)), (kept, target), chosen=True)
    return target


def replace_with(vault: Vault, slug: str, path: Path) -> Path:
    """Makes the file the next version of that document or chat export, and gives its place in `sources/`."""
    with vault.locked():
        record = _subject(vault, slug).record
        if isinstance(record, Export):
            # The upload's own name may be a customer's.
            return replace_export(vault, record, Path(record.label).stem + path.suffix, path.read_bytes())
        return replace_source(vault, record, path.name, path.read_bytes())


def _subject(vault: Vault, slug: str) -> _Subject:
    exports = Exports(vault)
    slugs = {*vault.slugs(), *vault.deleted_slugs()}
    name = slug.partition(SEPARATOR)[0] if slug in slugs else slug
    if SEPARATOR in slug or slug not in slugs:
        for export in (each for each in (*exports, *exports.deleted()) if each.name == name):
            is_live = exports.path_of(export).exists() and not export.removed
            is_live &= slug == name or (
                vault.manifest_path(slug).exists() and not vault.manifest(slug).removed
            )
            return _Subject(slug, export, is_live, Versions(vault, chats=True))
    if slug not in slugs:
        cure = suggestion_for(slug, [*slugs, *(export.name for export in exports)])
        raise UsageError(Message("erasure.none_kept", slug=slug, more=cure))
    manifest = vault.last_manifest(slug)
    return _Subject(
        slug, manifest, vault.manifest_path(slug).exists() and not manifest.removed, Versions(vault)
    )


def _chosen(subject: _Subject, number: int | None) -> Version:
    kept, record = subject.kept[::-1], subject.record
    if number is not None:
        found = [version for version in kept if version.number == number]
    elif subject.is_live:
        found = [version for version in kept if version.content != subject.content]
    elif isinstance(record, Export) and subject.slug != record.name:
        key = contents_by_slug([subject.slug]).keys
        found = [v for v in kept if key <= contents_of(subject.versions.path_of(v), record.shape).keys]
    else:
        found = [version for version in kept if version.content == subject.content] or kept
    if not found:
        which = {"number": "" if number is None else str(number), "earlier": number is None}
        raise UsageError(Message("library.no_version", slug=subject.slug, **which))
    return found[0]
