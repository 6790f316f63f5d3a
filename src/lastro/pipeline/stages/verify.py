"""The verify stage: chunks → the document's own facts, and its citations and risk. It is free."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

from lastro.citations import (
    CITATIONS_VERSION,
    Checks,
    Citation,
    Reference,
    document_date,
    load_reference,
    statute_of,
    verify_text,
)
from lastro.citations.norms import NOT_CITED, flag_norms, is_same_precedent
from lastro.citations.series import series_of
from lastro.messages import Message
from lastro.pipeline.engine.report import Outcome
from lastro.pipeline.engine.stage import Stage
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.editions.marking import editions_input, faults_in_dates, with_editions
from lastro.pipeline.views.citation_fields import DISMISSED, NO_CITATIONS, VERIFIED, chunk_fields, unit_record
from lastro.pipeline.views.edits import with_edits
from lastro.pipeline.views.fact_fields import facts_input, laws_by_chunk, with_facts, written_on
from lastro.pipeline.views.legal_texts import legal_ids
from lastro.pipeline.views.points import units_in
from lastro.pipeline.views.provisions import Provisions
from lastro.vault.documents import ChunkFile, Document, despite_edits, text_hash
from lastro.vault.manifest import Annotation, Manifest
from lastro.vault.naming import fingerprint
from lastro.vault.revision import annotated, save_revisions

BETWEEN_CHUNKS = "\n\n"
NORMS = "fontes_normativas"


class _Reading(NamedTuple):
    by_chunk: list[list[Citation]]
    written: date | None
    # By chunk id.
    provisions: dict[str, Provisions]


def _input(workspace: Workspace, manifest: Manifest, files: Sequence[ChunkFile]) -> str:
    settings = workspace.settings
    chunks = [
        (file.body, file.entry.path, _listed(file, NORMS), _listed(file, DISMISSED), bool(file.fault))
        for file in files
    ]
    checker = (CITATIONS_VERSION, load_reference(settings).fingerprint, settings.citations.model_dump())
    units = [[(unit.start, unit.end, unit.path) for unit in file.entry.units] for file in files]
    told = facts_input(manifest), editions_input(workspace.vault, manifest, files)
    pages = [[unit.pages for unit in file.entry.units] for file in files if file.edited]
    return fingerprint(chunks, units, manifest.title, str(written_on(files)), checker, told, *pages)


def _outdated(workspace: Workspace, documents: Sequence[Document]) -> list[Document]:
    def is_current(document: Document) -> bool:
        whole = all(VERIFIED in file.entry.annotations or file.fault for file in document.files)
        whole = whole and document.manifest.legal_ids is not None
        return whole and document.manifest.verified == _input(workspace, document.manifest, document.files)

    return [doc for doc in documents if not (doc.manifest.conversation or is_current(doc))]


def _run(workspace: Workspace, documents: Sequence[Document], _force: bool) -> Iterator[Outcome]:
    despite_edits([doc for doc in documents if not doc.manifest.conversation], partial(_write, workspace))
    for doc in documents:
        notes = tuple(faults_in_dates(doc.manifest, doc.files))
        yield Outcome(doc.slug, "current" if doc.manifest.conversation else "done", notes)


def _write(workspace: Workspace, documents: Sequence[Document]) -> None:
    settings = workspace.settings
    reference, checks = load_reference(settings), Checks(**settings.citations.model_dump())
    with workspace.vault.transaction() as transaction:
        for document in documents:
            text = BETWEEN_CHUNKS.join(file.body for file in document.files if not file.entry.digest)
            # The facts come first, as the document's date decides some verdicts.
            files = with_edits(document, with_facts(document, reference))
            ids = () if laws_by_chunk(files) else legal_ids(document.manifest, text, reference)
            manifest = document.manifest.but(
                verified=_input(workspace, document.manifest, files), legal_ids=ids
            )
            manifest, files = with_editions(workspace, manifest, files, reference)
            save_revisions(
                document.vault, manifest, _verified(manifest, files, reference, checks), transaction
            )


def citations_by_chunk(document: Document, reference: Reference, checks: Checks) -> list[list[Citation]]:
    """Returns the verified citations of each chunk file, with offsets into that file's body."""
    return _read(document.manifest, document.files, reference, checks).by_chunk


def _read(manifest: Manifest, files: Sequence[ChunkFile], reference: Reference, checks: Checks) -> _Reading:
    """Verifies the citations of the whole document, and splits them by chunk.

    The chunks are joined first, as `desta Corte` and `do mesmo diploma` can refer to an earlier chunk.
    """
    bodies = [file.body for file in files]
    text = BETWEEN_CHUNKS.join(bodies)
    starts = [0, *accumulate(len(body) + len(BETWEEN_CHUNKS) for body in bodies)]
    written = written_on(files) or document_date(text)
    laws = laws_by_chunk(files)
    law = statute_of(text, manifest.title, reference) if checks.check_legislacao and not laws else None
    by_chunk: list[list[Citation]] = [[] for _ in bodies]
    for citation in verify_text(text, reference, written=written, checks=checks, own_law=law).citations:
        number = bisect_right(starts, citation.start) - 1
        end = min(citation.end - starts[number], len(bodies[number]))
        by_chunk[number].append(replace(citation, start=citation.start - starts[number], end=end))
    series = series_of(text, manifest.title)
    of_law = cache(
        lambda one: Provisions(manifest, one if checks.check_legislacao else None, series, reference)
    )
    provisions = {file.entry.id: of_law(laws.get(file.entry.id, law)) for file in files}
    return _Reading(by_chunk, written, provisions)


def _verified(
    manifest: Manifest, files: Sequence[ChunkFile], reference: Reference, checks: Checks
) -> Iterator[ChunkFile]:
    by_chunk, written, provisions = _read(manifest, files, reference, checks)
    whole = checks == Checks()
    read = zip(files, by_chunk, strict=True)
    in_source = [citation.id for file, citations in read if not file.entry.digest for citation in citations]
    for file, citations in zip(files, by_chunk, strict=True):
        if file.fault:  # loading reports it
            continue
        if file.entry.digest:
            absent = flag_norms([citation.text for citation in citations], in_source, "", reference, written)
            citations = [_doubted(c) if absent.get(c.text) == NOT_CITED else c for c in citations]
        dismissed = _listed(file, DISMISSED)
        units = []
        for unit in units_in(file):
            provision = provisions[file.entry.id].of(unit.path, file.body[unit.start : unit.end])
            within = [citation for citation in citations if unit.start <= citation.start < unit.end]
            # A súmula's heading is no citation of it.
            own = [citation for citation in within if is_same_precedent(provision.id or "", citation.id)]
            citations = [citation for citation in citations if citation not in own]
            units.append(unit_record([each for each in within if each not in own], provision, dismissed))
        cited = [citation.id for citation in citations] + [unit["is"] for unit in units if "is" in unit]
        flags = flag_norms(_listed(file, NORMS), cited, file.body, reference, written) if whole else {}
        fields = chunk_fields(citations, units, flags, dismissed)
        # An adopted file with no citations gets no fields, so that it stays unchanged.
        silent = manifest.adopted and fields == NO_CITATIONS
        basis: dict[str, Any] = {"body": text_hash(file.body), "units": units, "whole": whole}
        yield annotated(file, VERIFIED, Annotation(fields={} if silent else fields, basis=basis))


def _doubted(citation: Citation) -> Citation:
    """Downgrades a valid citation to unverified: it is in an LLM's digest, but not in the decision."""
    if citation.verdict != "valid":
        return citation
    return replace(citation, verdict="unverified", reason=Message("citations.not_in_decision"))


def _listed(file: ChunkFile, field: str) -> list[str]:
    values = file.readable_fields.get(field) or []
    return [str(value) for value in values] if isinstance(values, list) else [str(values)]


VERIFY = Stage("verify", _outdated, _run)
# The same work, once an LLM has said which norms each chunk rests on.
VERIFY_TAGS = Stage("verify_tags", _outdated, _run, same_as=VERIFY.name)
