"""Shows an edit that a new version of the source displaced to `kept/`, and applies or discards it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lastro.errors import InputError
from lastro.messages import Message, message_of
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.review.corrections import (
    CORRECTIONS_LOG,
    TEXT,
    ConflictError,
    Edit,
    NotFoundError,
    edited,
    indexed,
)
from lastro.pipeline.review.originals import FieldChange, corrected_fields
from lastro.pipeline.views.edits import recorded_changes
from lastro.settings import Settings
from lastro.text_io import as_saved
from lastro.vault import frontmatter
from lastro.vault.documents import ChunkFile, Document
from lastro.vault.manifest import ChunkEntry, Manifest
from lastro.vault.markers import without_markers
from lastro.vault.naming import fingerprint
from lastro.vault.revision import save_revisions
from lastro.vault.transaction import Transaction
from lastro.vault.vault import Vault
from lastro.vault.word_diff import Change, changes_between

# A difference may run this far past a person's change, as when the new version reworded the next word too.
SLACK_CHARS = 20


@dataclass(frozen=True)
class Proposal:
    """What applying the edit would make of one of today's chunks."""

    file: ChunkFile
    body: str
    fields: Sequence[FieldChange]


@dataclass(frozen=True)
class KeptEdit:
    # Its path in the vault.
    name: str
    slug: str
    text: str
    # Of the document, if the vault knows it, and whether that is still in the library.
    title: str | None = None
    is_present: bool = False
    # The chunk that was edited. None for a file that was no chunk, such as a full text in conflict.
    entry: ChunkEntry | None = None
    # Where a person changed `text`. None if that is not known, and the whole of it is then proposed.
    changes: Sequence[Change] | None = None
    fields: Sequence[FieldChange] = ()
    successors: Sequence[ChunkEntry] = ()
    proposals: Sequence[Proposal] = ()
    # How many of the changes are to words that the new version no longer has.
    homeless: int = 0
    fault: str | None = None

    @property
    def version(self) -> str:
        """Changes with all that a person is shown before deciding."""
        proposals = [(each.file.body, each.body, each.fields) for each in self.proposals]
        return fingerprint(self.text, self.fields, proposals)


def kept_edits(vault: Vault, names: Sequence[str]) -> list[KeptEdit]:
    """`names` are among `vault.kept_files()`. One that has gone meanwhile is left out."""
    edits, manifests = [], dict[str, Manifest | None]()
    for name in names:
        slug = Path(name).parent.name
        try:
            if slug not in manifests:
                manifests[slug] = _last_manifest(vault, slug)
            edits.append(_kept_edit(vault, name, manifests[slug]))
        except FileNotFoundError:
            continue
        except InputError as error:
            edits.append(KeptEdit(name, slug, "", fault=message_of(error)))
    return edits


def apply(settings: Settings, name: str, seen: str, by: str | None) -> Report:
    """Makes the proposed changes. The kept file stays while it holds a change that found no place."""
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        vault.require_model(settings.embedding.model)
        with vault.transaction() as transaction:
            kept = _as_seen(vault, name, seen)
            if not kept.proposals:
                raise ConflictError(Message("review.kept_changed"))
            manifest = vault.manifest(kept.slug)
            manifest = manifest if kept.homeless else _without(vault, manifest, name, transaction)
            revisions = [
                edited(each.file, Edit({TEXT: each.body} | {field.name: field.new for field in each.fields}))
                for each in kept.proposals
            ]
            save_revisions(vault, manifest, revisions, transaction)
        chunks = [each.file.entry.id for each in kept.proposals]
        vault.append_log(CORRECTIONS_LOG, {"document": kept.slug, "applied_to": chunks, "by": by})
        return indexed(workspace, kept.slug)


def discard(settings: Settings, name: str, seen: str, by: str | None) -> None:
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        with vault.transaction() as transaction:
            kept = _as_seen(vault, name, seen)
            transaction.delete(vault.root / name)
            if kept.is_present and kept.entry:
                vault.save(_without(vault, vault.manifest(kept.slug), name, transaction), transaction)
        chunk = kept.entry and kept.entry.id
        vault.append_log(CORRECTIONS_LOG, {"document": kept.slug, "discarded": chunk, "by": by})


def _as_seen(vault: Vault, name: str, seen: str) -> KeptEdit:
    """The name is untrusted, so it is looked up among those that are there."""
    if name not in vault.kept_files():
        raise NotFoundError(Message("review.kept_gone"))
    kept = _kept_edit(vault, name, _last_manifest(vault, Path(name).parent.name))
    if kept.version != seen:
        raise ConflictError(Message("review.kept_changed"))
    return kept


def _without(vault: Vault, manifest: Manifest, name: str, transaction: Transaction) -> Manifest:
    transaction.delete(vault.root / name)
    return manifest.but(shelved=tuple(each for each in manifest.shelved if each.file != Path(name).name))


def _last_manifest(vault: Vault, slug: str) -> Manifest | None:
    is_known = vault.manifest_path(slug).is_file() or vault.deleted_path(slug).is_file()
    return vault.last_manifest(slug) if is_known else None


def _kept_edit(vault: Vault, name: str, manifest: Manifest | None) -> KeptEdit:
    path = vault.root / name
    slug, text = path.parent.name, as_saved(path.read_bytes())
    body = without_markers(frontmatter.split(text)[1])
    if manifest is None:
        return KeptEdit(name, slug, body)
    is_present = not manifest.removed and vault.manifest_path(slug).is_file()
    entry = next((each.entry for each in reversed(manifest.shelved) if each.file == path.name), None)
    if entry is None:
        return KeptEdit(name, slug, body, manifest.title, is_present)
    old = ChunkFile(entry, path, text, text)
    changes, fields = recorded_changes(old) if old.edited else [], corrected_fields(old)
    successors = _successors(manifest, entry) if is_present else ()
    files = [file for file in Document(vault, manifest.but(chunks=successors)).files if not file.fault]
    bodies, homeless = _bodies(old.body, changes, files)
    proposals = [
        Proposal(file, new, lacking)
        for file, new in zip(files, bodies, strict=True)
        if (lacking := _lacking(file, fields)) or new != file.body
    ]
    return KeptEdit(
        name, slug, body, manifest.title, is_present, entry, changes, fields, successors, proposals, homeless
    )


def _successors(manifest: Manifest, old: ChunkEntry) -> tuple[ChunkEntry, ...]:
    """Those that chunking recorded, or else those that have a section of the same name."""
    chunks = [entry for entry in manifest.chunks if not entry.held]
    names = {unit.path[-2:] for unit in old.units if unit.path}
    recorded = tuple(entry for entry in chunks if old.id in (entry.id, *entry.formerly))
    return recorded or tuple(entry for entry in chunks if any(u.path[-2:] in names for u in entry.units))


def _lacking(file: ChunkFile, fields: Sequence[FieldChange]) -> list[FieldChange]:
    present = file.readable_fields
    return [one._replace(old=present.get(one.name)) for one in fields if present.get(one.name) != one.new]


def _bodies(kept: str, changes: Sequence[Change] | None, files: Sequence[ChunkFile]) -> tuple[list[str], int]:
    """Each file's text with the person's changes, and how many of those have a place in none."""
    if changes is None:
        # With no telling the person's words from the old version's, only one chunk can be replaced safely.
        return ([kept], 0) if len(files) == 1 else ([file.body for file in files], 1)
    bodies, waiting = [], list(changes)
    for file in files:
        body, waiting = _merged(kept, waiting, file.body)
        bodies.append(body)
    return bodies, len(waiting)


def _merged(kept: str, changes: Sequence[Change], present: str) -> tuple[str, list[Change]]:
    """The present text with the kept wording where a person changed that, and the changes left over.

    Any other difference between the two is the new version's, and stays.
    """
    left = []
    for difference in reversed(changes_between(present, kept)):
        own = [one for one in changes if one.start <= difference.end and difference.start <= one.end]
        if not own:
            continue
        written = sum(one.end - one.start for one in own) + SLACK_CHARS
        replaced = sum(one.old_end - one.old_start for one in own) + SLACK_CHARS
        old_start, old_end, start, end = difference
        if end - start <= written and old_end - old_start <= replaced:
            present = present[:old_start] + kept[start:end] + present[old_end:]
        else:
            left += own
    return present, sorted(set(left))
