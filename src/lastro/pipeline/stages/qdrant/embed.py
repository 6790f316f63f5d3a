"""The embed stage: passages → dense vectors, kept by content so that no text is embedded twice."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from lastro.chunking import CHUNKER_VERSION
from lastro.embedding import load_encoder
from lastro.embedding.cache import VectorCache
from lastro.embedding.dense import DENSE_VERSION, texts_to_embed
from lastro.errors import ModelUnavailableError
from lastro.messages import Message
from lastro.pipeline.engine.report import Outcome
from lastro.pipeline.engine.stage import Stage
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.qdrant.endpoint import PROGRESS_SECONDS, embedding_by_endpoint, withheld_mark
from lastro.pipeline.views.points import context_of, edit_marks, passages_in
from lastro.settings import Settings
from lastro.vault.documents import Document
from lastro.vault.naming import fingerprint

# Vectors are saved after so many texts or characters: all that a crash can cost, or Ctrl-C waits for.
SAVE_EVERY = 256
SAVE_CHARACTERS = 80_000

log = logging.getLogger(__name__)


def passages_input(settings: Settings, document: Document) -> str:
    """A fingerprint of all that decides which texts are embedded. Tags are not part of it."""
    chunks = [
        (
            file.body,
            file.entry.held,
            context_of(file),
            file.entry.path,
            [(unit.start, unit.end, unit.path) for unit in file.entry.units],
        )
        for file in document.files
    ]
    recipe = settings.chunking.passage_options, CHUNKER_VERSION, DENSE_VERSION, settings.embedding.model
    marks = *withheld_mark(settings, document.manifest), *edit_marks(document.files)
    return fingerprint(document.manifest.title, chunks, recipe, *marks)


def _outdated(workspace: Workspace, documents: Sequence[Document]) -> list[Document]:
    marks = workspace.ledger.marks(EMBED.name, (document.slug for document in documents))
    return [doc for doc in documents if marks.get(doc.slug) != passages_input(workspace.settings, doc)]


def run_embed(
    workspace: Workspace, documents: Sequence[Document], _force: bool, ready: Mapping[str, str] | None = None
) -> Iterator[Outcome]:
    embed_documents(workspace, documents, ready)
    if workspace.model_error:
        note = Message("runs.vectors_pending", error=workspace.model_error)
        yield from (Outcome(document.slug, "pending", (note,)) for document in documents)
    else:
        yield from (Outcome(document.slug, "done") for document in documents)


def embed_documents(
    workspace: Workspace, documents: Sequence[Document], ready: Mapping[str, str] | None = None
) -> None:
    """Caches the vectors that they lack. If the model is unavailable, sets `workspace.model_error`.

    `ready` has the `passages_input` of the documents whose vectors are known to be in the cache.
    """
    _ = workspace.tokenizer  # which finds out whether the model can be had
    marks = {document.slug: passages_input(workspace.settings, document) for document in documents}
    left = [doc for doc in documents if not ready or ready.get(doc.slug) != marks[doc.slug]]
    if not workspace.model_error or workspace.settings.embedding.endpoint:
        try:
            for _ in embedding(workspace, workspace.vectors, left):
                pass
        except ModelUnavailableError as error:
            workspace.model_error = error
    if not workspace.model_error:
        workspace.ledger.mark(EMBED.name, marks)


def embed_unlocked(workspace: Workspace, slugs: Sequence[str]) -> None:
    """Caches the vectors that a batch lacks, while other runs use the vault. Raises ModelUnavailableError."""
    with workspace.holding(slugs) as documents:
        for document in documents:
            _ = document.files  # read while nobody writes them
    for _ in embedding(workspace, workspace.vectors, documents):
        pass


def embedding(workspace: Workspace, vectors: VectorCache, documents: Sequence[Document]) -> Iterator[None]:
    """Saves the vectors that the documents lack. It yields after each save, where the caller may stop."""
    if (settings := workspace.settings).embedding.model != vectors.model:
        return  # another thread of the run has followed a switch
    if settings.embedding.endpoint:
        yield from embedding_by_endpoint(workspace, settings, vectors, documents)
        return
    texts = unembedded(workspace, vectors, documents)
    if not (batch := next_batch(texts)):
        return
    encoder = load_encoder(settings.embedding)
    what = documents[0].slug if len(documents) == 1 else Message("progress.documents", n=len(documents))
    log.info("%s", Message("progress.embedding", what=what))
    done, shown = 0, time.monotonic()
    with ThreadPoolExecutor(1, "lastro-model") as model:
        encoding = model.submit(encoder.encode, batch)
        while batch:
            if time.monotonic() - shown > PROGRESS_SECONDS:
                log.info("%s", Message("progress.embedded", n=done))
                shown = time.monotonic()
            # The model has the next batch in hand while this one is saved, and while the one after is cut.
            following = next_batch(texts)
            current, encoding = encoding, model.submit(encoder.encode, following) if following else encoding
            vectors.put(batch, current.result().tolist())
            done, batch = done + len(batch), following
            yield


def next_batch(texts: Iterator[str]) -> list[str]:
    batch, size = [], 0
    for text in islice(texts, SAVE_EVERY):
        batch.append(text)
        if (size := size + len(text)) >= SAVE_CHARACTERS:
            break
    return batch


def unembedded(workspace: Workspace, vectors: VectorCache, documents: Sequence[Document]) -> Iterator[str]:
    """The documents' passages and topics that have no vector, each once."""
    tokenizer, chunking = workspace.tokenizer, workspace.settings.chunking
    seen: set[str] = set()
    for document in documents:
        for file in document.files:
            passages = passages_in(file, document.manifest.title, tokenizer, chunking, workspace.passages)
            texts = vectors.missing(text for text in texts_to_embed(passages) if text not in seen)
            seen.update(texts)
            yield from texts


EMBED = Stage("embed", _outdated, run_embed, lambda workspace, slugs: workspace.ledger.marks("embed", slugs))
