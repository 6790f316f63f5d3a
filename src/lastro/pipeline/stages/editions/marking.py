"""Records since when each unit exists, and which copy of a statute or edition of a book a document is.

All of it follows from the one document. Which copy is served is decided at each query, among those in view.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from lastro.citations import Reference, document_date
from lastro.editions import EDITIONS_VERSION
from lastro.editions.dates import when_of
from lastro.facts import DATES
from lastro.messages import Message
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.editions.books import mark_book
from lastro.pipeline.stages.editions.holdings import case_keys, holding_records
from lastro.pipeline.stages.editions.kept import kept_versions
from lastro.pipeline.stages.editions.parts import KEPT_UP_TO, NAMING, MarkedChunk, Part, given_in
from lastro.pipeline.stages.editions.statutes import mark_statute, struck_in
from lastro.pipeline.views.fact_fields import laws_by_chunk
from lastro.vault.documents import ChunkFile
from lastro.vault.manifest import Edition, Manifest
from lastro.vault.vault import Vault

_DAYS = (*DATES, "dataDecisao", "data")
_READ = (*KEPT_UP_TO, *_DAYS, "ano", "obra", "edicao", "volume", "autor", "livro_titulo", "local", "editora")


def editions_input(vault: Vault, manifest: Manifest, files: Sequence[ChunkFile]) -> tuple[Any, ...]:
    """What decides the records, beside the chunks' text and the title."""
    fields = [[str(file.readable_fields.get(name)) for name in (*_READ, *NAMING)] for file in files]
    return (
        EDITIONS_VERSION,
        fields,
        [one.content for one in kept_versions(vault, manifest)],
        struck_in(manifest),
    )


def faults_in_dates(manifest: Manifest, files: Sequence[ChunkFile]) -> list[str]:
    given = ((name, given_in(files, name)) for name in KEPT_UP_TO)
    return [
        Message("current.bad_date", slug=manifest.slug, field=name, value=str(value))
        for name, value in given
        if value is not None and not when_of(value)
    ]


def with_editions(
    workspace: Workspace, manifest: Manifest, files: Sequence[ChunkFile], reference: Reference
) -> tuple[Manifest, list[ChunkFile]]:
    """The files must have their facts, and the manifest its `legal_ids`."""
    laws = laws_by_chunk(files)
    # Each act or judgment of a file of several. A chunk that holds more than one is of none.
    parts: dict[str, list[MarkedChunk]] = defaultdict(list)
    chunks = [MarkedChunk(file, _since(file)) for file in files]
    for chunk in chunks:
        names = [chunk.file.readable_fields.get(name) for name in (*NAMING, "ano")]
        if not laws or any(names[:-1]):
            parts[str(names) if laws else ""].append(chunk)
    editions: dict[str, Edition] = {}
    for part in parts.values():
        law = laws[part[0].file.entry.id] if laws else next(iter(manifest.legal_ids or ()), None)
        edition = _marked(Part(workspace, manifest, reference, part, is_alone=not laws), law)
        if edition and editions.setdefault(edition.work, edition) is edition:
            for chunk in part:
                chunk.work = edition.work
    return manifest.but(editions=tuple(editions.values())), [chunk.annotated() for chunk in chunks]


def _marked(part: Part, law: str | None) -> Edition | None:
    kind, edition = part.manifest.kind, None
    if not part.pieces:
        return None
    if kind == "statute" or (kind != "decision" and part.given("tipo_norma")):
        edition = mark_statute(part, law)
    elif part.given("numero_processo") or kind == "decision":
        _mark_holdings(part)
    if kind in ("book", "text") and not edition and not part.given("tipo_norma"):
        edition = mark_book(part)
    if kind != "book" and not part.chunks[0].since and (day := document_date(part.text)):
        part.date(day.isoformat())
    body = (n for n, (chunk, _) in enumerate(part.places) if chunk.file.entry.role == "body")
    if edition:
        part.records[next(body, 0)]["opens"] = True
    return edition


def _mark_holdings(part: Part) -> None:
    keys = case_keys({name: part.given(name) for name in NAMING}, part.manifest.legal_ids or ())
    for record, told in zip(part.records, holding_records(part.files, keys), strict=True):
        record |= told


def _since(file: ChunkFile) -> str | None:
    fields = file.readable_fields
    day = next(filter(None, (when_of(fields[name]) for name in _DAYS if name in fields)), None)
    year = when_of(fields.get("ano"))
    return day if day and (not year or day.startswith(year)) else year
