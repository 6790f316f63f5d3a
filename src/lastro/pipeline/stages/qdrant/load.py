"""The load stage: chunk files and their vectors → Qdrant points."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from lastro.embedding import model_dimensions
from lastro.embedding.dense import DENSE_VERSION, dense_vectors
from lastro.embedding.keywords import KEYWORDS_VERSION
from lastro.errors import ModelUnavailableError, StoreError
from lastro.messages import Message, message_of
from lastro.model import Point
from lastro.pipeline.engine.report import Outcome, Report
from lastro.pipeline.engine.stage import Stage, run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.qdrant.embed import EMBED, embed_documents, passages_input
from lastro.pipeline.stages.qdrant.endpoint import withheld_mark
from lastro.pipeline.views.points import PointBuilder, faults_of
from lastro.search.index_model import model_of_index
from lastro.settings import Settings
from lastro.stores.contract import MODEL_FIELD, Payload, WrongDimensionsError
from lastro.vault.documents import ChunkFile, Document
from lastro.vault.naming import fingerprint

# Keywords need a collection too, while the model is unavailable.
ASSUMED_DIMENSIONS = 384

log = logging.getLogger(__name__)


def _mark(settings: Settings, document: Document, embedded: str | None, points: int) -> str:
    """A fingerprint of the stage's input and of the point count, so that lost points are loaded again."""
    builder = PointBuilder(settings, document)
    return fingerprint(
        [builder.input_of(file) for file in document.files],
        (embedded == passages_input(settings, document), KEYWORDS_VERSION),
        (settings.qdrant.url, settings.qdrant.collection, settings.embedding.model),
        points,
        *withheld_mark(settings, document.manifest),
    )


def _output(workspace: Workspace, slugs: Sequence[str]) -> dict[str, tuple[str | None, str | None, int]]:
    """What each document was last loaded from and embedded from, and how many points it has."""
    loaded, embedded = workspace.ledger.marks(LOAD.name, slugs), workspace.ledger.marks(EMBED.name, slugs)
    counts = workspace.store.count_by_document(slugs)
    return {slug: (loaded.get(slug), embedded.get(slug), counts.get(slug, 0)) for slug in slugs}


def _outdated(workspace: Workspace, documents: Sequence[Document]) -> list[Document]:
    outputs = _output(workspace, [document.slug for document in documents])

    def is_current(document: Document) -> bool:
        loaded, embedded, points = outputs[document.slug]
        return not faults_of(document) and loaded == _mark(workspace.settings, document, embedded, points)

    return [document for document in documents if not is_current(document)]


def _run(workspace: Workspace, documents: Sequence[Document], force: bool) -> Iterator[Outcome]:
    """New points go in before the old go out, so that some version of a document is always searchable."""
    if workspace.follow_switch():
        embed_documents(workspace, documents)
    settings, store = workspace.settings, workspace.store
    what = documents[0].slug if len(documents) == 1 else Message("progress.documents", n=len(documents))
    log.info("%s", Message("progress.loading_index", what=what))
    if (indexed := model_of_index(store, settings)) not in (None, model := settings.embedding.model):
        raise StoreError(Message("models.index_of_another", indexed=indexed, model=model))
    _create(workspace, is_resizable=indexed is None)
    embedded = workspace.ledger.marks(EMBED.name, (document.slug for document in documents))
    if any(embedded.values()) and not workspace.model_error and workspace.vault.model is None:
        workspace.vault.record_model(model)
    # A run that dies from here on leaves a mixture of versions, which no mark may vouch for.
    workspace.ledger.mark(LOAD.name, dict.fromkeys(document.slug for document in documents))
    updates = [_Update(workspace, document, force) for document in documents]
    store.upsert(point for update in updates for point in update.changed_points())
    store.delete(point_id for update in updates for point_id in update.obsolete)
    store.flush()
    store.optimize()
    marks = {}
    outcomes = []
    for document, update in zip(documents, updates, strict=True):
        if not (faults := tuple(map(message_of, faults_of(document)))):
            marks[document.slug] = _mark(settings, document, embedded.get(document.slug), update.points)
        outcomes.append(Outcome(document.slug, "failed" if faults else "done", faults))
    workspace.ledger.mark(LOAD.name, marks)
    yield from outcomes


def _create(workspace: Workspace, is_resizable: bool) -> None:
    """A collection that was made for keywords, before the vectors' length was known, is made again."""
    if (dimensions := _known_dimensions(workspace)) is None and workspace.store.exists():
        return
    try:
        workspace.store.create(dimensions or ASSUMED_DIMENSIONS)
    except WrongDimensionsError:
        if not is_resizable:
            raise
        with workspace.rebuilding_store():
            run_stages(workspace, [LOAD], sorted(workspace.present_slugs()), Report(), force=True)


def _marks_of(file: ChunkFile, payloads: Iterable[Payload]) -> set[str]:
    return {str(each.get("fingerprint")) for each in payloads if each.get("chunk_id") == file.entry.id}


class _Update:
    """What the store needs for one document. A chunk whose points are all there is not even cut again.

    Each point's `fingerprint` tells its chunk's input, and how many points the chunk has.
    """

    def __init__(self, workspace: Workspace, document: Document, force: bool) -> None:
        self._workspace = workspace
        self._document = document
        self._builder = PointBuilder(workspace.settings, document)
        self._force = force
        self.points = 0
        self.obsolete: set[str] = set()

    def changed_points(self) -> Iterator[Point]:
        workspace = self._workspace
        payloads = workspace.store.points_of(self._document.slug, ["fingerprint", "chunk_id"])
        stored = {point_id: str(payload.get("fingerprint")) for point_id, payload in payloads.items()}
        present = Counter(stored.values())
        whole = {
            mark.partition("/")[0]: mark for mark, count in present.items() if mark.endswith(f"/{count}")
        }
        kept = set()
        encoders = (
            workspace.tokenizer.name,
            workspace.settings.embedding.model,
            KEYWORDS_VERSION,
            DENSE_VERSION,
        )
        for file in self._document.files:
            if file.in_conflict and (last := _marks_of(file, payloads.values())):
                kept |= last  # what was searchable before the merge stays so
                continue
            made_from = fingerprint(self._builder.input_of(file), encoders)
            if made_from in whole and not self._force:
                kept.add(whole[made_from])
                self.points += present[whole[made_from]]
                continue
            for point in self._points(file, made_from):
                stored.pop(point.id, None)
                self.points += 1
                yield point
        self.obsolete = {point_id for point_id, mark in stored.items() if mark not in kept}

    def _points(self, file: ChunkFile, made_from: str) -> Iterator[Point]:
        projections = list(self._builder.project(file, self._workspace.tokenizer, self._workspace.passages))
        vectors = dense_vectors([projection.passage for projection in projections], self._workspace.vectors)
        mark = f"{made_from}/{len(projections) if all(vectors) else 'keywords'}"
        added = {"fingerprint": mark, MODEL_FIELD: self._workspace.settings.embedding.model}
        for projection, dense in zip(projections, vectors, strict=True):
            keywords = projection.keywords(file.body)
            yield Point(projection.id, dense, keywords, projection.payload | added)


def dense_dimensions(workspace: Workspace) -> int:
    return _known_dimensions(workspace) or ASSUMED_DIMENSIONS


def _known_dimensions(workspace: Workspace) -> int | None:
    settings = workspace.settings
    try:
        if endpoint := settings.embedding.endpoint:
            return endpoint.dimensions or workspace.endpoint(settings)[1].width()
        return model_dimensions(settings.embedding)
    except ModelUnavailableError as error:
        workspace.model_error = error
        return None


def _update(workspace: Workspace, documents: Sequence[Document], force: bool) -> Iterator[Outcome]:
    """Embeds first, as a digest or a sentence of context needs new vectors, and then loads."""
    if unembedded := EMBED.outdated(workspace, documents):
        embed_documents(workspace, unembedded)
    yield from _run(workspace, documents, force)


LOAD = Stage("load_qdrant", _outdated, _run, _output)
# The same work, once the paid stages have added to the chunks.
UPDATE = Stage("update_qdrant", _outdated, _update, _output, same_as=LOAD.name)
# And for conversations, in a run that has loaded its documents already.
LOAD_PAIRS = Stage("load_pairs", _outdated, _update, _output, same_as=LOAD.name)
