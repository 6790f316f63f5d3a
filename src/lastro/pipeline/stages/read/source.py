"""The read stage for one file: source → `_RAW_FULL.md` and a manifest, for each document in it."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lastro.errors import InputError
from lastro.messages import Message, about, code_of
from lastro.model import Text
from lastro.pipeline.engine.report import Outcome, Report, Request, failure
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.sources.catalog import Catalog, Listing
from lastro.pipeline.sources.discovery import Found
from lastro.pipeline.sources.erased_items import cut_in_place, left_out
from lastro.pipeline.sources.housekeeping import folder_state
from lastro.pipeline.sources.identity import Identifier, Identity
from lastro.pipeline.sources.source_file import SourceFile, digest_of
from lastro.pipeline.stages.read.manifests import (
    followed,
    manifests_for,
    with_choices,
)
from lastro.pipeline.stages.read.refusals import OUTDATED, mark_unread
from lastro.pipeline.stages.removal import delete_listed, keep_text_if_alone, refusal_to_shrink
from lastro.pipeline.views.page_flags import warnings_of
from lastro.reading import OCR_READER_VERSION, READER_VERSION
from lastro.reading.archives import MemberError
from lastro.reading.pdf import ocr_available
from lastro.vault.documents import Document, text_hash
from lastro.vault.manifest import Extraction, Manifest
from lastro.vault.transaction import Transaction
from lastro.vault.vault import FULL_TEXT, Vault
from lastro.vault.versions import Versions

# The codes of the warnings that say how OCR went.
READ_BY_OCR = {"reading.read_by_ocr"}
OCR_MISSING = {"reading.scans_unread", "reading.font_illegible"}
LEFT_UNREAD = {*OCR_MISSING, "reading.ocr_failed"}

log = logging.getLogger(__name__)


def read_source(
    workspace: Workspace,
    identifier: Identifier,
    found: Found,
    request: Request,
    report: Report,
    passed_over: list[Path],
) -> Iterator[Outcome]:
    """Adds to `passed_over` the file, or those of its members, that turn out to be no documents."""
    vault, catalog = workspace.vault, identifier.catalog
    try:
        identity = identifier.identify(found, request.replaced_by(found.path))
        if identity.source.is_cut:
            report.note(left_out(found.path.name))
            if identity.source.found.path.is_relative_to(vault.sources):
                cut_in_place(identity.source.found.path, identity.source.data)
        dropped = dropped_by(catalog, identity, request)
    except InputError as error:
        _save_choices(vault, [listing for group in catalog.at(found.path) for listing in group], request)
        yield failure(None, error)
        return
    source = identity.source
    if not identity.known and source.is_no_document:
        passed_over.append(found.path)
        return
    if identity.is_changed and not source.texts:
        _save_choices(vault, identity.known, request)
        yield from (failure(None, error) for error in source.results if isinstance(error, InputError))
        mark_unread(catalog, source, identity.known, report)
        return
    for note in notes_on(identity):
        report.note(note)
    if identity.displaced:
        delete_listed(workspace, catalog, identity.displaced, report)
        identifier.forget_absent()
    changed = _update_known(workspace, catalog, identity, request, report)
    known = catalog.of_source(identity.name)
    if known and all(listing.removed for listing in known):
        report.notes.append(Message("runs.stays_removed", file=found.path.name))
    elif known and not request.force and is_current(workspace, source, known):
        for slug in (listing.slug for listing in known if not listing.removed):
            yield Outcome(slug, "done" if slug in changed else "current")
        yield from (failure(None, error) for error in errors_that_stand(workspace, source, known))
    else:
        yield from _read(workspace, catalog, identity, request)
        delete_listed(workspace, catalog, dropped, report)
        mark_unread(catalog, source, catalog.of_source(identity.name), report)
    passed_over += (found.path / member for member in source.passed_over)


def dropped_by(catalog: Catalog, identity: Identity, request: Request) -> list[Listing]:
    """Returns the records that the file no longer has. Raises InputError if suspiciously many are gone."""
    source, known = identity.source, [listing for listing in identity.known if not listing.deleted]
    dropped = []
    if identity.is_changed or request.force:
        # A record on a line that could not be read is not a deleted one, nor is a member that could not be.
        errors = [each for each in source.results if isinstance(each, InputError)]
        unread = tuple(f"{each.member}/" if isinstance(each, MemberError) else "" for each in errors)
        unread += tuple(f"{member}/" for member in source.passed_over)
        ids = {text.record_id for text in source.texts}
        gone = (listing for record_id, listing in identity.by_record_id().items() if record_id not in ids)
        dropped = [each for each in gone if not (each.deleted or f"{each.member}/".startswith(unread))]
    if lost := len(dropped) + len(identity.displaced):
        version = known and Versions(catalog.vault).history(known[0].history).version_with(source.hash)
        held = len(known) + len(identity.displaced)
        agreed = request.allow_deletions or (version and version.chosen)
        if not agreed and (
            refusal := refusal_to_shrink(str(source.found.path), lost, held, Message("common.records"))
        ):
            raise refusal
    return dropped


def notes_on(identity: Identity) -> list[str]:
    notes, path = list(identity.notes), identity.source.found.path
    first = identity.known[0] if identity.known else None
    name = first and (first.slug if first.record_id is None else Message("runs.file_of", slug=first.slug))
    if first and first.deleted:
        notes.append(Message("runs.comes_back", document=name, source=identity.name))
    elif first and first.source != identity.name and identity.is_copied:
        notes.append(
            Message("runs.source_replaced", document=name, source=identity.name, former=first.source)
        )
    elif first and first.source != identity.name and identity.is_changed:
        notes.append(Message("runs.source_moved", document=name, former=first.source, source=identity.name))
    for listing in identity.copied_from[:1]:
        notes.append(Message("runs.choices_inherited", file=path.name, slug=listing.slug))
    if identity.others and not identity.known:
        other = identity.others[-1].slug
        note = Message("runs.another_document", path=path, other=other)
        notes.append(note.then(None if identity.displaced else Message("runs.both_stay", other=other)))
    return notes


def _save_choices(vault: Vault, known: Sequence[Listing], request: Request) -> None:
    """Saves the request's choices in these manifests, so that they apply though the file was refused."""
    with vault.transaction() as transaction:
        for before in vault.manifests(listing.slug for listing in known):
            vault.save(with_choices(before, request), transaction)


def _update_known(
    workspace: Workspace, catalog: Catalog, identity: Identity, request: Request, report: Report
) -> set[str]:
    """Points the known documents at this file and saves its version. Returns the slugs that changed."""
    vault, known = catalog.vault, identity.known
    if known and known[0].deleted and known[0].record_id is not None:
        ids = {text.record_id for text in identity.source.texts}
        known = [listing for listing in known if listing.record_id in ids]
    if not known:
        return set()
    changed = []
    with vault.transaction() as transaction:
        for listing in known:
            before = (
                vault.last_manifest(listing.slug) if listing.deleted else workspace.state.head(listing.slug)
            )
            if listing.deleted or followed(before, identity, request) != before:
                changed.append(followed(vault.last_manifest(listing.slug), identity, request))
                vault.save(changed[-1], transaction)
        notes = _store_source(workspace, identity, before, transaction)
    for manifest in changed:
        catalog.add(manifest)
    back = {listing.slug for listing in known if listing.deleted}
    report.deleted = [slug for slug in report.deleted if slug not in back]
    for note in notes:
        report.note(note)
    return {manifest.slug for manifest in changed}


def _store_source(
    workspace: Workspace, identity: Identity, before: Manifest, transaction: Transaction
) -> list[str]:
    """Copies an outside file into `sources/`, and saves it and any file that it replaces as versions."""
    vault = workspace.vault
    source, name, versions = identity.source, before.history_name, Versions(vault)
    path, former = vault.sources / identity.name, vault.sources / before.source
    in_place = not identity.is_copied or (former == path and digest_of(path, workspace.state) == source.hash)
    if in_place and not identity.is_changed and versions.holds(name, source.hash):
        return []
    history = versions.history(name)
    is_news = not history.versions or history.versions[-1].content != source.hash
    replaced = history.version_with(before.extraction.source_hash) if is_news else None
    if identity.is_copied:
        if former != path and identity.known and not identity.known[0].deleted:
            replaced = versions.delete(name, former, transaction) or replaced
        replaced = versions.overwrite(name, path, source.data, transaction) or replaced
    title = source.texts[0].title if identity.is_changed and before.record_id is None else None
    own_title = None if before.record_id is not None or identity.is_changed else before.title
    versions.keep(name, path.name, source.data, transaction, title=title or own_title)
    outgrown = [] if before.record_id is None else versions.drop_outgrown(name, source.data, transaction)
    if not replaced or replaced.content == source.hash or replaced in outgrown:
        return []
    unread = replaced.content not in (before.extraction.source_hash, before.origin_hash)
    edited = before.origin_hash is not None and replaced.content != before.origin_hash and identity.is_copied
    names = {"slug": before.slug, "file": path.name, "number": replaced.number}
    if unread or edited:
        return [Message("runs.new_version_over_changes", **names, source=before.source)]
    return [Message("runs.new_version", **names)]


def is_current(workspace: Workspace, source: SourceFile, known: list[Listing]) -> bool:
    def is_whole(manifest: Manifest) -> bool:
        extraction = manifest.extraction
        return (
            extraction.source_hash == source.hash
            and (
                extraction.documents == len(known)
                or extraction.documents == len(known) + len(source.lasting_errors)
            )
            and (extraction.reader_version == READER_VERSION or _keeps_its_ocr(extraction))
            and (manifest.removed or folder_state(workspace, manifest.slug).has_its_text)
            and not (_warns(extraction.messages, OCR_MISSING) and ocr_available())
            and not _warns(extraction.messages, {OUTDATED})
        )

    return all(is_whole(workspace.state.head(listing.slug)) for listing in known)


def _keeps_its_ocr(extraction: Extraction) -> bool:
    """A new reader seldom redoes OCR: another Tesseract gives other words, which would be paid for again."""
    is_recent = extraction.reader_version >= OCR_READER_VERSION
    return _warns(extraction.messages, READ_BY_OCR) and (is_recent or not ocr_available())


def errors_that_stand(workspace: Workspace, source: SourceFile, known: list[Listing]) -> list[InputError]:
    """Of a current source: those of an archive's bad members, which each run tells again."""
    is_whole = workspace.state.head(known[0].slug).extraction.documents == len(known)
    return [] if is_whole else source.lasting_errors


def _warns(warnings: Sequence[str], codes: set[str]) -> bool:
    return not codes.isdisjoint(map(code_of, warnings))


def _would_lose_scans(before: Extraction, source: SourceFile, text: Text) -> bool:
    """Whether OCR read this very file whole before, and could not now."""
    was_read = _warns(before.messages, READ_BY_OCR) and not _warns(before.messages, LEFT_UNREAD)
    # An archive changes with any of its members.
    is_same = before.source_hash == source.hash or text.member is not None
    return was_read and is_same and _warns(text.warnings, LEFT_UNREAD)


def _read(workspace: Workspace, catalog: Catalog, identity: Identity, request: Request) -> Iterator[Outcome]:
    vault, source = catalog.vault, identity.source
    log.info("%s", Message("progress.reading", file=source.found.path.name))
    # Those that were known have their file kept already.
    is_kept = bool(catalog.of_source(identity.name))
    yield from (failure(None, error) for error in source.results if isinstance(error, InputError))
    for text, before, manifest in manifests_for(catalog, identity, request):
        if before and _would_lose_scans(before.extraction, source, text):
            cause = Message("runs.scans_unreadable_now")
            yield failure(before.slug, InputError(str(source.found.path), cause, Message("runs.run_doctor")))
            continue
        notes: list[str] = [about(source.found.path.name, warning) for warning in warnings_of(manifest)]
        with vault.transaction() as transaction:
            if not is_kept:
                notes += _store_source(workspace, replace(identity, known=[]), manifest, transaction)
            if not manifest.removed:
                notes += _write_text(Document(vault, before or manifest), text.body, transaction)
            vault.save(manifest, transaction)
        is_kept = True
        catalog.add(manifest)
        if not manifest.removed:
            yield Outcome(manifest.slug, "done", tuple(notes))


def _write_text(before: Document, body: str, transaction: Transaction) -> list[str]:
    path = before.folder / FULL_TEXT
    transaction.write(path, f"{body}\n")
    stored = before.vault.full_text(before.slug)
    if stored and text_hash(stored) != before.manifest.extraction.text_hash:
        return [before.keep_aside(path, transaction)]
    if stored and stored != body:
        keep_text_if_alone(before, Versions(before.vault), transaction)
    return []
