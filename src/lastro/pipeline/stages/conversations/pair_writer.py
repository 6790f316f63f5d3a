"""Writes a conversation's pairs to its row's folder, and keeps the folders in line with the rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lastro.conversations import Pair, combine
from lastro.conversations.second_scan import RARE, held_for
from lastro.messages import Message
from lastro.pipeline.paid.options import least_current
from lastro.pipeline.sources.exports import Export
from lastro.pipeline.stages.conversations.plan import RowPlan, aligned
from lastro.vault.documents import ChunkFile, Document, despite_edits, text_hash
from lastro.vault.manifest import ChunkEntry, ConversationOrigin, Extraction, Manifest, UnitEntry
from lastro.vault.naming import chunk_ids, fingerprint
from lastro.vault.pair_files import HELD_BACK, body_of, file_name, is_held_back
from lastro.vault.revision import rendered, replace_files, revised
from lastro.vault.shelf import shelved_files
from lastro.vault.transaction import Transaction
from lastro.vault.vault import Vault


def write_pairs(vault: Vault, export: Export, plans: Sequence[RowPlan]) -> list[str]:
    """Writes the rows' pairs, all or none. Returns notes on edits kept aside and on pairs held back."""

    def stored(plan: RowPlan) -> Document:
        slug = plan.row.slug
        if vault.manifest_path(slug).exists():
            return Document(vault, vault.manifest(slug))
        shelved = vault.last_manifest(slug).shelved if vault.deleted_path(slug).exists() else ()
        return Document(vault, _manifest(export, plan).but(shelved=shelved))

    def write(documents: Sequence[Document]) -> list[str]:
        with vault.transaction() as transaction:
            rows = (row for row in zip(documents, plans, strict=True) if not row[0].manifest.removed)
            return [note for before, plan in rows for note in _write(before, export, plan, transaction)]

    with vault.locked():
        return despite_edits([stored(plan) for plan in plans], write)


def _write(before: Document, export: Export, plan: RowPlan, transaction: Transaction) -> list[str]:
    vault = before.vault
    after = Document(vault, _manifest(export, plan).but(switches=switches_for(before.manifest, export)))
    files = _files(before, after, _scanned(before, plan), plan.row.number)
    return replace_files(before, after.manifest, files, transaction) + [
        Message("paid.pair_held", path=file.path.relative_to(vault.root))
        for file in files
        if file.awaits_review
    ]


def _scanned(before: Document, plan: RowPlan) -> list[Pair]:
    """The row's pairs, held back if they repeat a rare term. One already published is not judged again."""
    pairs = combine(result.value for result in plan.results)
    ids = chunk_ids(before.slug, [body_of(pair.question, pair.answer, pair.links) for pair in pairs])
    passed = {entry.id for entry in before.manifest.chunks if RARE not in entry.fields.get(HELD_BACK, ())}
    return [
        pair if chunk_id in passed else held_for(pair, plan.suspects)
        for pair, chunk_id in zip(pairs, ids, strict=True)
    ]


def switches_for(manifest: Manifest, export: Export) -> dict[str, bool]:
    """What was chosen for an export holds for each of its conversations."""
    return manifest.switches | export.all_switches


def realign(vault: Vault, export: Export, slugs: Sequence[str], rows: Mapping[str, int]) -> None:
    """Renumbers the folders of moved conversations, takes in released pairs, and hands the switches down."""
    with vault.transaction() as transaction:
        for slug in slugs:
            before = Document(vault, vault.manifest(slug))
            after = aligned(before.manifest, export, rows[slug])
            moved = after.but(switches=before.manifest.switches) != before.manifest
            if moved or any(entry.held for entry in after.chunks):
                _move(before, Document(vault, after), rows[slug], transaction)
            elif after != before.manifest:
                vault.save(after, transaction)


def _move(before: Document, after: Document, row: int, transaction: Transaction) -> None:
    if after.folder != before.folder:
        transaction.move_folder(before.folder, after.folder)
    entries = {
        entry.id: entry.but(fields=entry.fields | {"source_row": row}) for entry in before.manifest.chunks
    }
    for file in before.files:
        entry = _as_reviewed(entries[file.entry.id], file)
        path = after.path_of(entry).with_name(file.path.name)
        new = _carried(file, entry, path)
        if entry.held != file.entry.held:
            transaction.delete(file.path)
        transaction.write(path, new.text)
        entries[entry.id] = new.entry
    after.vault.save(after.manifest.but(chunks=tuple(entries.values())), transaction)


def _carried(file: ChunkFile, entry: ChunkEntry, path: Path) -> ChunkFile:
    """Broken frontmatter cannot be revised, so the file goes as it is. Loading reports it."""
    if file.fault:
        return replace(file, entry=entry.but(fields=file.entry.fields, file_hash=None), path=path)
    return revised(file, entry, path)


def _as_reviewed(entry: ChunkEntry, file: ChunkFile) -> ChunkEntry:
    return entry.but(held=entry.held and is_held_back(file.readable_fields))


def _manifest(export: Export, plan: RowPlan) -> Manifest:
    result = least_current(plan.results)
    return Manifest(
        slug=plan.row.slug,
        title=" ".join(export.name.replace("_", "-").split("-")),
        kind="conversation",
        source=export.label,
        conversation=ConversationOrigin(
            export=export.name,
            row=plan.row.number,
            prompt_version=result.prompt_version,
            model=result.model,
            extracted_at=result.created_at,
            folders=export.subfolders,
        ),
        extraction=Extraction(source_hash=plan.row.key, reader_version=0, text_hash="", characters=0),
    )


def _files(before: Document, after: Document, pairs: Sequence[Pair], row: int) -> list[ChunkFile]:
    previous = shelved_files(before) | {file.entry.id: file for file in before.files}
    bodies = [body_of(pair.question, pair.answer, pair.links) for pair in pairs]
    files = []
    for number, (pair, body, chunk_id) in enumerate(
        zip(pairs, bodies, chunk_ids(after.slug, bodies), strict=True)
    ):
        fields = {
            "source_row": row,
            "qa_id": f"qa-{fingerprint(chunk_id)[:16]}",
            "category": pair.category,
            "tags": list(pair.tags),
            "links": list(pair.links),
            "type": pair.type,
        }
        entry = ChunkEntry(
            id=chunk_id,
            file=file_name(number, pair.type, pair.title),
            start=None,
            end=None,
            pages=(),
            path=(pair.title,),
            role="body",
            units=(UnitEntry(start=0, end=len(body), path=(pair.title,)),),
            fields=fields | ({HELD_BACK: list(pair.held_back)} if pair.held_back else {}),
            body_hash=text_hash(body),
            file_hash=None,
            held=bool(pair.held_back),
        )
        if old := previous.get(chunk_id):
            entry = _as_reviewed(entry, old)
            files.append(_carried(old, entry, after.path_of(entry)))
        else:
            files.append(rendered(entry, after.path_of(entry), body))
    return files
