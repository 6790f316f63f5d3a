"""The read stage for one file: source → `_RAW_FULL.md` and a manifest, for each document in it."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lastro.errors import InputError
from lastro.limits import require_within_limits
from lastro.model import Text
from lastro.pipeline.catalog import Catalog, Listing
from lastro.pipeline.discovery import Found
from lastro.pipeline.removal import delete_documents
from lastro.pipeline.report import Outcome, Report, Request, failure
from lastro.pipeline.workspace import Workspace
from lastro.reading import READER_VERSION, read_file
from lastro.reading.pdf import OCR_FAILED, OCR_WARNING, READ_BY_OCR, ocr_available
from lastro.vault.documents import Document, text_hash
from lastro.vault.folder import FULL_TEXT, Vault
from lastro.vault.manifest import Extraction, Manifest
from lastro.vault.naming import digest
from lastro.vault.transaction import Transaction

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """A file, and its place in the vault."""

    found: Found
    data: bytes
    hash: str
    name: str
    origin: str | None


def read_source(
    workspace: Workspace, catalog: Catalog, found: Found, request: Request, report: Report
) -> Iterator[Outcome]:
    vault = workspace.vault
    try:
        source, known = source_of(catalog, found)
    except InputError as error:
        yield failure(None, error)
        return
    changed = _update_manifests(vault, catalog, source, known, request)
    known = catalog.of_source(source.name)
    if known and all(listing.removed for listing in known):
        report.notes.append(
            f"{found.path.name} was removed, and stays out. Ingest it by name to bring it back."
        )
    elif known and not request.force and is_current(vault, source, known):
        _store_copy(vault, source)
        for slug in (listing.slug for listing in known if not listing.removed):
            yield Outcome(slug, "done" if slug in changed else "current")
    else:
        yield from _read(workspace, catalog, source, request, report)


def source_of(catalog: Catalog, found: Found) -> tuple[Source, list[Listing]]:
    """The file, and the documents that it already is."""
    data = _content(found.path)
    source_hash = digest(data)
    known = catalog.at(found.path) or catalog.moved_to(found.path, source_hash)
    return Source(found, data, source_hash, *_place(catalog, found.path, known)), known


def with_choices(manifest: Manifest, request: Request) -> Manifest:
    """A choice made in a form or by a flag holds until another is made."""
    if request.title and request.title != manifest.title and manifest.record_id is None:
        manifest = manifest.but(title=request.title, first_title=manifest.first_title or manifest.title)
    return manifest.but(
        switches=manifest.switches | request.switches,
        author=request.author or manifest.author,
        chosen_strategy=request.strategy or manifest.chosen_strategy,
    )


def title_of(text: Text, path: Path) -> str:
    return text.title or text.record_id or title_from_name(path.stem)


def title_from_name(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", name)).strip() or name


def _content(path: Path) -> bytes:
    try:
        str(path).encode()
        if not path.is_file():
            raise InputError(str(path), "it is not a regular file, or it is a broken link", "Replace it")
        require_within_limits(path, str(path))
        return path.read_bytes()
    except UnicodeEncodeError as error:
        raise InputError(ascii(str(path)), "its name is not valid UTF-8", "Rename it") from error
    except OSError as error:
        raise InputError(
            str(path), f"it cannot be opened ({error.strerror})", "Check its permissions"
        ) from error


def _place(catalog: Catalog, path: Path, known: list[Listing]) -> tuple[str, str | None]:
    """The file's path within `sources/`, and its origin."""
    if inside := catalog.within_sources(path):
        return inside, known[0].origin if known else None
    # A copy keeps its place, also if the user has renamed it, until the original itself gets a new name.
    if known and Path(known[0].origin or "").name == path.name:
        return known[0].source, str(path)
    return catalog.place_for(path), str(path)


def _update_manifests(
    vault: Vault, catalog: Catalog, source: Source, known: list[Listing], request: Request
) -> set[str]:
    """Follows a rename, takes the request's choices, and brings back a removed file that it names."""
    changed = set()
    with vault.transaction() as transaction:
        for listing in known:
            before = vault.manifest(listing.slug)
            after = with_choices(before, request).but(
                source=source.name, origin=source.origin, removed=before.removed and not source.found.named
            )
            if after != before:
                vault.save(after, transaction)
                catalog.forget(listing)
                catalog.add(after)
                changed.add(after.slug)
        if known and known[0].source != source.name:
            _copy(vault, source, transaction)
            former = vault.sources / known[0].source
            if former.is_file() and digest(former.read_bytes()) == source.hash:
                transaction.delete(former)
    return changed


def is_current(vault: Vault, source: Source, known: list[Listing]) -> bool:
    def is_whole(manifest: Manifest) -> bool:
        extraction = manifest.extraction
        return (
            (extraction.source_hash, extraction.documents) == (source.hash, len(known))
            # Another Tesseract reads other words, whose chunks would be paid for again.
            and (extraction.reader_version == READER_VERSION or _says(extraction.warnings, READ_BY_OCR))
            and (manifest.removed or text_hash(vault.full_text(manifest.slug) or "") == extraction.text_hash)
            and not (_says(extraction.warnings, OCR_WARNING) and ocr_available())
        )

    return all(is_whole(vault.manifest(listing.slug)) for listing in known)


def _says(warnings: Sequence[str], *phrases: str) -> bool:
    return any(phrase in warning for warning in warnings for phrase in phrases)


def _would_lose_scans(before: Extraction, source: Source, text: Text) -> bool:
    """Whether OCR read this very file whole before, and could not now."""
    unread = OCR_WARNING, OCR_FAILED
    was_read = _says(before.warnings, READ_BY_OCR) and not _says(before.warnings, *unread)
    return was_read and before.source_hash == source.hash and _says(text.warnings, *unread)


def _read(
    workspace: Workspace, catalog: Catalog, source: Source, request: Request, report: Report
) -> Iterator[Outcome]:
    log.info("Reading %s", source.found.path.name)
    vault = workspace.vault
    results = list(read_file(source.found.path))
    known = {listing.record_id: listing for listing in catalog.of_source(source.name)}
    copied = False
    for text in results:
        if isinstance(text, InputError):
            yield failure(None, text)
            continue
        listing = known.pop(text.record_id, None)
        before = vault.manifest(listing.slug) if listing else None
        if before and _would_lose_scans(before.extraction, source, text):
            cause = "its scans cannot be read now, so the earlier reading stays"
            yield failure(before.slug, InputError(str(source.found.path), cause, "Run `lastro doctor`"))
            continue
        manifest = with_choices(manifest_for(text, source, len(results), before, catalog), request)
        notes = [f"{source.found.path.name}: {warning}" for warning in text.warnings]
        with vault.transaction() as transaction:
            if not copied:
                _copy(vault, source, transaction)
            if not manifest.removed:
                notes += _write_text(Document(vault, before or manifest), text.body, transaction)
            vault.save(manifest, transaction)
        copied = True
        catalog.add(manifest)
        if not manifest.removed:
            yield Outcome(manifest.slug, "done", tuple(notes))
    # A record on a line that could not be read is not a deleted one.
    if not any(isinstance(result, InputError) for result in results):
        delete_documents(workspace, catalog, list(known.values()), report)


def manifest_for(
    text: Text, source: Source, documents: int, before: Manifest | None, catalog: Catalog
) -> Manifest:
    """The manifest of one of the source's `documents`, just read."""
    extraction = Extraction(
        source_hash=source.hash,
        reader_version=READER_VERSION,
        documents=documents,
        text_hash=text_hash(text.body),
        characters=len(text.body),
        page_starts=text.page_starts,
        removed=text.removed,
        warnings=text.warnings,
        metadata=dict(text.metadata),
    )
    if before:
        # A record's title is content, which no other field holds, so it follows the record.
        title = text.title if text.record_id is not None and text.title else before.title
        return before.but(extraction=extraction, title=title, author=before.author or text.author)
    stem = source.found.path.stem
    return Manifest(
        slug=catalog.new_slug(stem) if text.record_id is None else catalog.new_slug(stem, text.record_id),
        title=title_of(text, source.found.path),
        author=text.author,
        source=source.name,
        origin=source.origin,
        record_id=text.record_id,
        extraction=extraction,
    )


def _write_text(before: Document, body: str, transaction: Transaction) -> list[str]:
    path = before.folder / FULL_TEXT
    transaction.write(path, f"{body}\n")
    stored = before.vault.full_text(before.slug)
    edited = stored and text_hash(stored) != before.manifest.extraction.text_hash
    return [before.keep_aside(path, transaction)] if edited else []


def _copy(vault: Vault, source: Source, transaction: Transaction) -> None:
    if source.found.path != vault.sources / source.name:
        transaction.write(vault.sources / source.name, source.data)


def _store_copy(vault: Vault, source: Source) -> None:
    with vault.transaction() as transaction:
        _copy(vault, source, transaction)
