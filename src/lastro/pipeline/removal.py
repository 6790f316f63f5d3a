"""Takes documents out of the stores and the vault: on request, or because their source is gone."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from lastro.errors import InputError, UsageError
from lastro.pipeline.catalog import Catalog, Listing
from lastro.pipeline.chats.exports import SEPARATOR, Exports
from lastro.pipeline.chats.vertex import clear_exports
from lastro.pipeline.graph import unload_graph
from lastro.pipeline.report import Outcome, Report, failure
from lastro.pipeline.workspace import Workspace
from lastro.settings import Settings
from lastro.vault.documents import Document, despite_edits
from lastro.vault.folder import FULL_TEXT, INDEX, Vault
from lastro.vault.transaction import Transaction

# So many missing files, if they are also most of them, look like a disk that is not mounted.
SUSPICIOUS_DELETIONS = 5
REMOVE_KEEPS = (
    "The source, its versions, your edits, the paid replies and the claims are kept, so that bringing it "
    "back costs nothing, and so are the log lines. `lastro erase` destroys them too."
)


def remove(settings: Settings, slugs: Sequence[str]) -> Report:
    """The manifests stay, marked as removed, so that no scheduled run brings the documents back."""
    report = Report()
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        with vault.locked():
            exports = Exports(vault)
            named = [export for export in exports if export.name in slugs]
            slugs = [slug for slug in dict.fromkeys(slugs) if slug not in {export.name for export in named}]
            require_slugs(vault, slugs)
            for export in named:
                exports.save(export.but(removed=True))
                erase_documents(workspace, exports.slugs_of(export), report)
            erase_documents(workspace, slugs, report, keep_manifests=True)
            report.note(REMOVE_KEEPS)
            vault.append_log("ingest_log.jsonl", {"command": "remove", **report.model_dump()})
    return report


def require_slugs(vault: Vault, slugs: Sequence[str]) -> None:
    known = vault.slugs()
    for slug in slugs:
        if slug not in known:
            close = get_close_matches(slug, known, n=3)
            cure = f"Did you mean {' or '.join(close)}?" if close else "`lastro status` lists them."
            raise UsageError(f"{slug}: the vault has no such document. {cure}")


def delete_missing(
    workspace: Workspace, catalog: Catalog, allowed: bool, report: Report
) -> Iterator[Outcome]:
    """Deletes the documents whose file has left `sources/`, unless that looks like an accident."""
    folder = workspace.vault.sources
    sources = catalog.sources()
    gone = [source for source in sources if not (folder / source).exists()]
    if not allowed and (refusal := refusal_to_delete(folder, len(gone), len(sources))):
        yield failure(None, refusal)
        return
    delete_documents(
        workspace, catalog, [doc for source in gone for doc in catalog.of_source(source)], report
    )


def refusal_to_delete(folder: Path, gone: int, known: int) -> InputError | None:
    if gone and not folder.is_dir():
        cause = "the folder is missing"
    elif gone >= SUSPICIOUS_DELETIONS and 2 * gone > known:
        cause = f"{gone} of its {known} files are gone"
    else:
        return None
    cure = "Put the files back, or run `lastro ingest --allow-deletions` to delete their documents"
    return InputError(str(folder), f"{cause}, so nothing was deleted", cure)


def delete_documents(
    workspace: Workspace, catalog: Catalog, listings: Sequence[Listing], report: Report
) -> None:
    erase_documents(workspace, [listing.slug for listing in listings], report)
    for listing in listings:
        catalog.forget(listing)


def erase_documents(
    workspace: Workspace, slugs: Sequence[str], report: Report, keep_manifests: bool = False
) -> None:
    if any(SEPARATOR in slug for slug in slugs):
        clear_exports(workspace.vault, slugs, report)
    for batch in workspace.batches(slugs):
        _unload(workspace, batch)
        unload_graph(workspace, batch, report)
        documents = [workspace.document(slug) for slug in batch]
        report.notes += despite_edits(documents, partial(_erase_all, workspace.vault, keep_manifests))
        report.deleted += batch


def _erase_all(vault: Vault, keep_manifests: bool, documents: Sequence[Document]) -> list[str]:
    notes = []
    with vault.transaction() as transaction:
        for document in documents:
            notes += _erase(document, transaction)
            if keep_manifests:
                vault.save(document.manifest.but(removed=True, chunks=(), chunked=None), transaction)
            else:
                transaction.delete(vault.manifest_path(document.slug))
    return notes


def _unload(workspace: Workspace, slugs: Sequence[str]) -> None:
    """The stores go first: if the run dies here, the vault still says what is left to do."""
    if slugs and workspace.store.exists():
        for slug in slugs:
            workspace.store.delete_document(slug)
        workspace.store.flush()


def _erase(document: Document, transaction: Transaction) -> list[str]:
    if document.manifest.adopted:
        return _keep_adopted(document, transaction)
    transaction.delete(document.folder / FULL_TEXT)
    transaction.delete(document.folder / INDEX)
    return document.discard(document.files, transaction)


def _keep_adopted(document: Document, transaction: Transaction) -> list[str]:
    """An adopted book has no source to be made from again, and may hold tags that were paid for."""
    paths = [file.path for file in document.files] + [document.folder / FULL_TEXT, document.folder / INDEX]
    for path in filter(lambda path: path.is_file(), paths):
        document.keep_aside(path, transaction)
        transaction.delete(path)
    return [f"{document.slug} was adopted, so its files are kept aside in kept/{document.slug}/."]
