"""The chunk stage: `_RAW_FULL.md` → chunk files."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from lastro.chunking import CHUNKER_VERSION, Cutting, cut_text, document_kind
from lastro.chunking.strategies import Starts, require_strategy, strategy_options
from lastro.embedding import load_encoder
from lastro.errors import DiskFullError, InputError, LastroError, ModelUnavailableError
from lastro.messages import Message
from lastro.model import Chunk
from lastro.pipeline.engine.report import Outcome, failure
from lastro.pipeline.engine.stage import Stage
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.sources.discovery import matches_glob
from lastro.settings import SETTINGS_FILE, ChunkingSettings, Settings
from lastro.vault.chunk_writer import write_chunks
from lastro.vault.documents import Document, despite_edits, text_hash
from lastro.vault.manifest import Manifest
from lastro.vault.naming import fingerprint
from lastro.vault.vault import FULL_TEXT, INDEX

# Vectors are cached after this many sentences, so a crash loses at most that much work.
SAVE_EVERY = 1024

log = logging.getLogger(__name__)


def chunking_for(settings: Settings, strategy: str | None, paths: Sequence[str] = ()) -> ChunkingSettings:
    """Returns the chunking settings with `strategy`, else the first matching glob's, else the default."""
    chunking = settings.chunking
    for glob, name in chunking.sources.items():
        require_strategy(name, f'{settings.vault / SETTINGS_FILE}: chunking.sources."{glob}": ')
    matching = (name for glob, name in chunking.sources.items() if any(matches_glob(p, glob) for p in paths))
    strategy = strategy or next(matching, chunking.strategy)
    require_strategy(strategy)
    return chunking.model_copy(update={"strategy": strategy})


def chunking_of(settings: Settings, manifest: Manifest) -> ChunkingSettings:
    paths = [f"sources/{manifest.source}", *filter(None, [manifest.origin])]
    paths += [f"{path}/{manifest.member}" for path in paths if manifest.member]
    return chunking_for(settings, manifest.chosen_strategy, paths)


def cut(
    workspace: Workspace, body: str, chunking: ChunkingSettings, starts: Starts = (), *, store: bool = False
) -> Cutting:
    """Splits a text into chunks. With `store`, `semantic` caches its sentence vectors in the vault."""
    return cut_text(body, chunking, partial(_vectors, workspace, store), starts)


def _vectors(workspace: Workspace, store: bool, texts: Sequence[str]) -> Sequence[Any]:
    import numpy as np

    if not store or workspace.settings.embedding.endpoint:  # whose cache is not for a local model's vectors
        return list(_encoded(workspace, texts))
    vectors: list[Any] = []
    for start in range(0, len(texts), SAVE_EVERY):
        batch = texts[start : start + SAVE_EVERY]
        if missing := workspace.vectors.missing(batch):
            log.info("%s", Message("progress.finding_cuts", done=start + len(batch), total=len(texts)))
            workspace.vectors.put(missing, _encoded(workspace, missing).tolist())
        vectors += list(np.array(workspace.vectors.get(batch), dtype=np.float32))
    return vectors


def _encoded(workspace: Workspace, texts: Sequence[str]) -> Any:
    if workspace.settings.embedding.endpoint:
        return load_encoder(workspace.settings.embedding.local).encode(texts)
    if workspace.model_error:
        raise workspace.model_error
    try:
        return load_encoder(workspace.settings.embedding).encode(texts)
    except ModelUnavailableError as error:
        workspace.model_error = error
        raise


def _input(settings: Settings, manifest: Manifest) -> str:
    extraction = manifest.extraction
    return fingerprint(
        (extraction.text_hash, extraction.page_starts, extraction.metadata, *extraction.document_starts),
        (manifest.title, manifest.author, manifest.file_name),
        strategy_options(chunking_of(settings, manifest)),
    )


def _outdated(workspace: Workspace, documents: Sequence[Document]) -> list[Document]:
    def is_current(document: Document) -> bool:
        whole = not document.missing and (document.folder / INDEX).is_file()
        return whole and document.manifest.chunked == _input(workspace.settings, document.manifest)

    return [document for document in documents if document.manifest.is_cut_here and not is_current(document)]


def _run(workspace: Workspace, documents: Sequence[Document], force: bool) -> Iterator[Outcome]:
    for document in documents:
        if not document.manifest.is_cut_here:
            yield Outcome(document.slug, "current")
            continue
        try:
            yield Outcome(document.slug, "done", tuple(_chunk(workspace, document, force)))
        except DiskFullError:
            raise
        except LastroError as error:
            yield failure(document.slug, error)


def _chunk(workspace: Workspace, document: Document, force: bool) -> list[str]:
    manifest = document.manifest
    text = workspace.vault.full_text(document.slug) or ""
    if text_hash(text) != manifest.extraction.text_hash:
        raise InputError(
            str(document.folder / FULL_TEXT), Message("runs.text_missing"), Message("runs.ingest_again")
        )
    manifest, chunks = with_cuts(workspace, manifest, text, force, store=True)
    notes = despite_edits([document], lambda before: write_chunks(before[0], manifest, chunks))
    if manifest.cut_by and manifest.strategy not in ("auto", *manifest.cut_by):
        # The fallback is not redone automatically: an LLM may have been paid for these chunks by then.
        notes.append(Message("runs.cut_otherwise", by=manifest.cut_by[0], because=manifest.cut_because))
    return notes


def with_cuts(
    workspace: Workspace, manifest: Manifest, text: str, force: bool, *, store: bool = False
) -> tuple[Manifest, Sequence[Chunk]]:
    """Returns the document's chunks, and its manifest with how they were made.

    The same text and settings keep their boundaries, unless `force`. A newer chunker, or a day on which the
    embedding model is unavailable, might give others, and those would be paid for again.
    """
    chunking, starts = chunking_of(workspace.settings, manifest), manifest.extraction.document_starts
    cut_from = fingerprint(manifest.extraction.text_hash, strategy_options(chunking))
    chunked = _input(workspace.settings, manifest)
    if manifest.chunks and not force and (manifest.cut_from == cut_from or manifest.chunked == chunked):
        return manifest.but(cut_from=cut_from, chunked=chunked), list(_as_before(manifest, text))
    cutting = cut(workspace, text, chunking, starts, store=store)
    manifest = manifest.but(
        kind=document_kind(text, starts),
        strategy=chunking.strategy,
        cut_by=cutting.by,
        cut_because=cutting.because,
        cut_from=cut_from,
        chunker_version=CHUNKER_VERSION,
        chunked=chunked,
    )
    return manifest, cutting.chunks


def _as_before(manifest: Manifest, text: str) -> Iterator[Chunk]:
    for entry in manifest.chunks:
        if entry.start is not None and entry.end is not None:  # a digest is no part of the text
            units = tuple(unit.unit for unit in entry.units)
            yield Chunk(text[entry.start : entry.end], entry.start, entry.end, entry.path, units, entry.role)


CHUNK = Stage("chunk", _outdated, _run)
