"""Clears the stores and the vector cache of every trace of the documents that have left the vault.

Each store is rewritten aside and then switched, so searches go on, and a killed purge is simply run again.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lastro.chunking import topic_of
from lastro.chunking.passages import span_of
from lastro.disk_space import delete_tree
from lastro.embedding import load_tokenizer
from lastro.embedding.cache import VectorCache
from lastro.embedding.dense import texts_to_embed
from lastro.errors import InputError, ModelUnavailableError, StoreError
from lastro.messages import message_of
from lastro.model import PATH_SEPARATOR
from lastro.pipeline.engine.workspace import EVALUATION_FOLDER, Workspace
from lastro.pipeline.stages.graph import unload_later
from lastro.pipeline.stages.qdrant.embed import EMBED, passages_input
from lastro.pipeline.stages.qdrant.embed_queue import QUEUE_FOLDER
from lastro.pipeline.stages.qdrant.endpoint import readable, texts_of
from lastro.pipeline.views.points import faults_of, passages_in
from lastro.stores import drop_unused_stores
from lastro.stores.graph import GraphUnavailableError, embedded_graph


def purge(workspace: Workspace) -> list[str]:
    """Deletes from the stores and vector cache all but the vault's present documents. It embeds nothing.

    Returns a message for each store that could not be purged: one that is down does not stop the others.
    """
    failures = []
    with workspace.vault.locked():
        keep = workspace.present_slugs()
        delete_tree(workspace.settings.derived / EVALUATION_FOLDER)
        delete_tree(workspace.settings.derived / QUEUE_FOLDER)
        workspace.state.clear()
        for step in (_purge_qdrant, _purge_graph, _purge_vectors, _purge_paid_vectors):
            try:
                step(workspace, keep)
            except (StoreError, ModelUnavailableError) as error:
                failures.append(message_of(error))
    return list(dict.fromkeys(failures))


def _purge_qdrant(workspace: Workspace, keep: set[str]) -> None:
    drop_unused_stores(workspace.settings)
    workspace.store.purge(keep)


def _purge_graph(workspace: Workspace, keep: set[str]) -> None:
    if workspace.settings.graph.uri:
        embedded_graph(workspace.settings).drop()
    try:
        workspace.graph.purge(keep)
    except GraphUnavailableError:
        unload_later(workspace)
        raise


def _purge_vectors(workspace: Workspace, keep: set[str]) -> None:
    if not workspace.vectors_file.exists():
        return
    workspace.ledger.keep_only(keep)
    model = workspace.vault.model or workspace.settings.embedding.model
    with VectorCache(workspace.vectors_file, model) as vectors:
        vectors.keep_only(_embedded_texts(workspace, sorted(keep), model), _of_the_switch(workspace, keep))


def _of_the_switch(workspace: Workspace, keep: set[str]) -> Iterator[tuple[str, str]]:
    """The texts that a switch may have embedded so far, each with its model."""
    if not (model := workspace.vault.next_model):
        return
    try:
        tokenizer = load_tokenizer(workspace.settings.embedding.following(model))
    except ModelUnavailableError:  # the switch says so, and embeds them again
        return
    for document in readable(workspace, keep):
        for file in document.files:
            passages = passages_in(file, document.manifest.title, tokenizer, workspace.settings.chunking)
            yield from ((text, model) for text in texts_to_embed(passages))


def _purge_paid_vectors(workspace: Workspace, keep: set[str]) -> None:
    """A document that can be restored, or cannot be read now, keeps all that was paid for it."""
    from lastro.llm import paid_vectors

    if not paid_vectors.has_paid_vectors(workspace.settings):
        return
    holders: dict[str, str] = {}
    spared = {*workspace.vault.slugs(), *workspace.vault.deleted_slugs()}
    for document in readable(workspace, keep):
        holders |= dict.fromkeys(texts_of(workspace, document.manifest, document.files), document.slug)
        if not faults_of(document):
            spared.discard(document.slug)
    paid_vectors.keep_only(workspace.settings, holders.items(), spared)


def _embedded_texts(workspace: Workspace, slugs: Sequence[str], model: str) -> Iterator[str]:
    """Yields the texts whose cached vectors are to be kept.

    A document that may lose a vector has its ledger mark cleared, so that the next run embeds it again.
    """
    settings = workspace.settings
    marks = workspace.ledger.marks(EMBED.name)
    same_model = model == settings.embedding.model
    for slug in slugs:
        try:
            document = workspace.document(slug)
        except InputError:  # `check` reports it
            document = None
        current = document and marks.get(slug) == passages_input(settings, document)
        can_cut = same_model and workspace.tokenizer and not workspace.model_error
        if document and can_cut:
            for file in document.files:
                title = document.manifest.title
                yield from texts_to_embed(passages_in(file, title, workspace.tokenizer, settings.chunking))
            if current:
                continue
        indexed = _indexed_texts(workspace, slug)
        yield from indexed
        if not (current and indexed):
            workspace.ledger.mark(EMBED.name, {slug: None})


def _indexed_texts(workspace: Workspace, slug: str) -> list[str]:
    """Reads the embedded texts from the stored points, for when the passages cannot be recomputed."""
    fields = ["passage", "prefix", "title", "text", "passage_start"]
    try:
        payloads = workspace.store.points_of(slug, fields).values()
    except StoreError:  # already reported; vectors cost nothing to make again, and must not outlive a text
        return []
    ends = defaultdict(list)
    for each in payloads:
        ends[each["text"]].append(each["passage_start"] + len(each["passage"]))
    texts = []
    for each in payloads:
        topic, start = topic_of(each["prefix"], each["title"].split(PATH_SEPARATOR)), each["passage_start"]
        # Only the tokenizer knows where a span ends, so every run of a unit's passages counts as one.
        spans = (span_of(topic, each["text"][start:end]) for end in ends[each["text"]] if end > start)
        texts += [each["passage"], topic, *spans]
    return texts
