"""Proves that no text is lost, and that the stores hold what the vault says."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from lastro.embedding import ESTIMATING_TOKENIZER
from lastro.errors import InputError
from lastro.model import Tokenizer
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.sources.housekeeping import (
    misplaced,
    unfinished_changes,
    unindexed_edits,
    unsound_records,
)
from lastro.pipeline.stages.conversations.vertex import stale_exports
from lastro.pipeline.stages.graph import GraphCheck
from lastro.pipeline.stages.qdrant.endpoint import awaiting_vectors
from lastro.pipeline.views.points import PointBuilder, faults_of
from lastro.settings import Settings
from lastro.stores.contract import MODEL_FIELD
from lastro.vault.documents import Document, text_hash
from lastro.vault.naming import digest
from lastro.vault.vault import FULL_TEXT

EXCERPT_CHARS = 60

# The fields that the load stage adds to a chunk's own.
_OF_THE_LOAD = dict.fromkeys(("fingerprint", MODEL_FIELD))


class Findings(BaseModel):
    documents: int = 0
    chunks: int = 0
    points: int = 0
    problems: list[str] = []
    edited: list[str] = []
    kept_aside: list[str] = []
    notes: list[str] = []


def check(settings: Settings) -> Findings:
    with Workspace(settings) as workspace:
        return check_workspace(workspace)


def check_workspace(workspace: Workspace, prepare: Callable[[Sequence[str]], None] | None = None) -> Findings:
    """Checks every document against its text and the stores, reading every file despite the state index.

    The lock is released between batches, so that other runs can go on. `prepare` is called with each batch's
    slugs just before their check, with the lock held across both.
    """
    findings, vault = Findings(), workspace.vault
    vault.require()
    vault.require_model(workspace.settings.embedding.model)
    workspace.state.ignore()
    graph, sources = GraphCheck(workspace), dict[str, str]()
    for batch in workspace.batches(vault.slugs()):
        with vault.locked(upgrade=False):
            documents = _readable(workspace, batch, findings)
            if prepare:
                prepare([document.slug for document in documents])
                documents = _readable(workspace, [document.slug for document in documents], findings)
            for document in documents:
                _check_document(workspace, document, findings)
                if document.manifest.is_cut_here:
                    sources[document.manifest.source] = document.manifest.extraction.source_hash
            findings.problems += graph.problems_of(documents)
    with vault.locked(upgrade=False):
        _check_the_rest(workspace, graph, findings)
    findings.problems += unsound_records(vault)
    findings.notes += _changed_sources(workspace, sources)
    findings.problems = list(dict.fromkeys(findings.problems))
    if findings.problems:  # so that the run that is to cure them trusts nothing
        workspace.state.clear()
    return findings


def _readable(workspace: Workspace, slugs: Sequence[str], findings: Findings) -> list[Document]:
    documents = []
    for slug in (slug for slug in slugs if workspace.vault.manifest_path(slug).exists()):
        try:
            documents.append(workspace.document(slug))
        except InputError as error:
            findings.problems.append(str(error))
    return [document for document in documents if not document.manifest.removed]


def _check_the_rest(workspace: Workspace, graph: GraphCheck, findings: Findings) -> None:
    """Checks the vault as a whole: strays in the stores, unfinished work and stale exports."""
    vault, present = workspace.vault, workspace.present_slugs()
    findings.problems += [
        f"{slug}: Qdrant has {count} points of a document that the vault lacks. Run `lastro rebuild`."
        for slug, count in workspace.store.count_by_document().items()
        if slug not in present
    ]
    findings.problems += graph.strays(present)
    findings.notes += unfinished_changes(vault)
    if pending := awaiting_vectors(workspace):
        findings.notes.append(f"{pending} points await their dense vector. Run `lastro ingest`.")
    if vault.erasing.exists():
        findings.problems.append("An erasure is not complete. Run `lastro ingest`, which says why.")
    findings.notes += stale_exports(workspace)
    findings.kept_aside = vault.kept_files()


def _check_document(workspace: Workspace, document: Document, findings: Findings) -> None:
    findings.documents += 1
    findings.chunks += len(document.files)
    stored = workspace.store.points_of(document.slug)
    findings.points += len(stored)
    findings.edited += [f"{document.slug}/{file.path.name}" for file in document.files if file.edited]
    findings.problems += map(str, faults_of(document))
    findings.problems += [*misplaced(document), *unindexed_edits(document)]
    if document.manifest.is_cut_here and not document.moved:
        findings.problems += _lost_text(document)
    if any(file.in_conflict for file in document.files):
        return  # its points are rightly those of before the merge
    # Points loaded while the model was unavailable were cut by the estimate, and are right for that.
    differences = _differences(workspace, document, stored, workspace.tokenizer)
    if differences and _differences(workspace, document, stored, ESTIMATING_TOKENIZER):
        findings.problems.append(
            f"{document.slug}: Qdrant disagrees with the vault ({differences}). "
            "Run `lastro ingest`, or `lastro rebuild` if that finds nothing to do."
        )


def _lost_text(document: Document) -> Iterator[str]:
    """Yields a problem if the full text has changed, or if any of it but white space is in no chunk."""
    text = document.vault.full_text(document.slug) or ""
    if text_hash(text) != document.manifest.extraction.text_hash:
        yield f"{document.slug}: {FULL_TEXT} is missing or was changed. Run `lastro ingest`."
        return
    gaps = []
    position = 0
    for entry in document.manifest.chunks:
        if (
            entry.start is None
            or entry.end is None
            or text_hash(text[entry.start : entry.end]) != entry.body_hash
        ):
            continue
        for unit in entry.units:
            gaps.append(text[position : entry.start + unit.start])
            position = entry.start + unit.end
    if lost := [gap.strip() for gap in [*gaps, text[position:]] if gap.strip()]:
        yield (
            f"{document.slug}: {sum(map(len, lost))} characters of the text are in no chunk, "
            f"from {lost[0][:EXCERPT_CHARS]!r}. Run `lastro ingest`."
        )


def _differences(
    workspace: Workspace, document: Document, stored: Mapping[str, Mapping[str, Any]], tokenizer: Tokenizer
) -> str:
    builder = PointBuilder(workspace.settings, document)
    missing = different = 0
    unexpected = set(stored)
    for file in document.files:
        for projection in builder.project(file, tokenizer):
            unexpected.discard(projection.id)
            if (payload := stored.get(projection.id)) is None:
                missing += 1
            elif {**payload, **_OF_THE_LOAD} != {**projection.payload, **_OF_THE_LOAD}:
                different += 1
    counts = {"missing": missing, "different": different, "left over": len(unexpected)}
    return ", ".join(f"{count} points {word}" for word, count in counts.items() if count)


def _changed_sources(workspace: Workspace, sources: Mapping[str, str]) -> Iterator[str]:
    for source, source_hash in sources.items():
        path = workspace.vault.sources / source
        if not path.is_file():
            yield f"sources/{source} is gone. The next `lastro ingest` deletes its documents."
        elif digest(path.read_bytes()) != source_hash:
            yield f"sources/{source} has changed. The next `lastro ingest` reads it again."
