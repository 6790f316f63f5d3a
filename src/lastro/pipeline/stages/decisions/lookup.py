"""Finds a decision in the vault by what a person calls it, and gives its text as it now stands."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from lastro.errors import UsageError
from lastro.messages import Message
from lastro.pipeline.engine.workspace import Workspace
from lastro.vault.documents import ChunkFile, Document, text_hash
from lastro.vault.manifest import Manifest
from lastro.vault.naming import slugify
from lastro.vault.vault import Vault

PARAGRAPH = "\n\n"
_MOST_LISTED = 10


class DocumentNotFoundError(UsageError):
    """No decision goes by that name, or several do."""


def find_decision(workspace: Workspace, name: str, among: Collection[str] | None = None) -> Document:
    """A plain text passes too: it may be a decision with none of the usual marks.

    With `among`, any document with another slug is as if it did not exist.
    """
    document = _find_document(workspace, name, among)
    if (kind := document.manifest.kind) not in ("decision", "text"):
        raise DocumentNotFoundError(Message("paid.not_a_decision", name=name, kind=kind))
    return document


def _find_document(workspace: Workspace, name: str, among: Collection[str] | None) -> Document:
    """By slug, else by a record's id, else by a decision's case number, title or file name."""
    vault, name = workspace.vault, name.strip()
    # The name is only ever compared, so it cannot lead out of the vault.
    slugs = [slug for slug in vault.slugs() if among is None or slug in among]
    ending = f"-{slugify(name, 'documento')}"
    tiers: tuple[tuple[Iterator[Manifest], Callable[[Manifest], bool]], ...] = (
        (map(vault.manifest, [name] if name in slugs else []), lambda _: True),
        (map(vault.manifest, (slug for slug in slugs if ending in slug)), lambda m: m.record_id == name),
        (map(vault.manifest, slugs), lambda m: m.kind == "decision" and _goes_by(m, name)),
    )
    for manifests, matches in tiers:
        found = [m for m in manifests if not (m.removed or m.conversation) and matches(m)]
        # `REsp 1` is also in `AgInt no REsp 1`.
        found = [m for m in found if _key(name) == _key(_case(m))] or found
        if len(found) == 1:
            return Document(vault, found[0])
        if found:
            listed = ", ".join(manifest.slug for manifest in found[:_MOST_LISTED])
            raise DocumentNotFoundError(
                Message("paid.several_documents", name=name, n=len(found), listed=listed)
            )
    raise DocumentNotFoundError(Message("paid.no_such_decision", name=name))


def whole_text(vault: Vault, manifest: Manifest, files: Sequence[ChunkFile]) -> str:
    """The text as it was read. Where the vault does not hold it, as in a dry run, its chunks tell it."""
    stored = vault.full_text(manifest.slug)
    if stored and text_hash(stored) == manifest.extraction.text_hash:
        return stored
    return _joined(files)


def text_of(document: Document) -> str:
    """The decision's own text, with what people have corrected in its chunks."""
    if document.manifest.adopted or any(file.edited and not file.entry.digest for file in document.files):
        return _joined(document.files)
    return whole_text(document.vault, document.manifest, document.files)


def _joined(files: Sequence[ChunkFile]) -> str:
    """Chunks may overlap, and two characters of white space between them are a paragraph's end."""
    parts, position = [], 0
    for file in (file for file in files if not file.entry.digest):
        gap = 2 if file.entry.start is None or file.edited else file.entry.start - position
        parts.append(file.body[-gap:] if gap <= 0 else f"{' ' if gap == 1 else PARAGRAPH}{file.body}")
        position = file.entry.end or position
    return "".join(parts).strip()


def _goes_by(manifest: Manifest, name: str) -> bool:
    wanted = _key(name)
    metadata = manifest.extraction.metadata
    names = (manifest.title, manifest.file_name, metadata.get("numeroRegistro") or "")
    if wanted and wanted in (_key(str(each)) for each in names):
        return True
    # `3127000`, `AREsp 3.127.000/SP` and `EDcl no AgInt no AREsp 3127000` all name one record.
    case = re.sub(r" [a-z]{2}$", "", _key(_case(manifest)))
    wanted = re.sub(r"(?<=\d) [a-z]{2}$", "", wanted)
    return wanted[-1:].isdigit() and f" {case}".endswith(f" {wanted}")


def _case(manifest: Manifest) -> str:
    return str(manifest.extraction.metadata.get("processo") or manifest.title.partition("(")[0])


def _key(name: str) -> str:
    name = re.sub(r"(?<=\d)[./-](?=\d)|\bn[º°o]?\.? ?(?=\d)", "", name.lower())
    for spelled, short in (("agravo em recurso especial", "aresp"), ("recurso especial", "resp")):
        name = name.replace(spelled, short)
    return " ".join(re.findall(r"\w+", name.replace("habeas corpus", "hc").replace("reclamação", "rcl")))
