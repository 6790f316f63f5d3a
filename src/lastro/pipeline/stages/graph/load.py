"""Loads the documents whose part of the graph is missing or out of date.

Each document's fingerprint is stored in the graph itself, so a lost graph never looks up to date.
"""

import logging
from collections.abc import Iterator, Sequence

from lastro.errors import InputError
from lastro.messages import Message, message_of
from lastro.pipeline.engine.report import Outcome, Report, failure
from lastro.pipeline.engine.stage import Stage
from lastro.pipeline.engine.state import Entry
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.graph.projection import SubgraphBuilder
from lastro.stores.graph import GraphStore, GraphUnavailableError, embedded_folder
from lastro.vault.documents import Document

_MARKS = Entry("graph marks", dict[str, str | None])

log = logging.getLogger(__name__)


def _marks(workspace: Workspace, slugs: Sequence[str]) -> dict[str, str | None]:
    """Returns the fingerprints stored in the graph, by slug.

    It is empty if the graph is down, so that loading runs and repairs a damaged file or reports the fault.
    """
    try:
        if workspace.settings.graph.uri:
            return workspace.graph.marks(slugs)
        # The embedded graph scans all its nodes, however few documents it is asked about.
        return workspace.state.of_file(_MARKS, embedded_folder(workspace.settings), workspace.graph.marks)
    except GraphUnavailableError:
        return {}


def _outdated(workspace: Workspace, documents: Sequence[Document]) -> list[Document]:
    if not (marks := _marks(workspace, [document.slug for document in documents])):
        return list(documents)
    builder = SubgraphBuilder(workspace.settings)
    return [doc for doc in documents if not marks.get(doc.slug) or marks[doc.slug] != builder.input_of(doc)]


def _run(workspace: Workspace, documents: Sequence[Document], _force: bool) -> Iterator[Outcome]:
    left: dict[str | None, None] = dict.fromkeys(document.slug for document in documents)
    try:
        for outcome in _load(workspace.graph, workspace, documents):
            del left[outcome.slug]
            yield outcome
    except GraphUnavailableError as error:
        message = Message("runs.graph_not_loaded", error=error)
        yield from (Outcome(slug, "failed", (message,)) for slug in left)


def rebuild_graph(workspace: Workspace, slugs: Sequence[str], report: Report) -> None:
    """Makes the graph anew from these documents. Call it with the vault locked."""
    outcomes: list[Outcome] = []
    try:
        with workspace.graph.rebuilding() as graph:
            for batch in workspace.batches(slugs):
                with workspace.holding(batch) as documents:
                    outcomes += _load(graph, workspace, documents)
    except GraphUnavailableError as error:
        outcomes = [
            Outcome(slug, "failed", (Message("setup.graph_not_rebuilt", error=error),)) for slug in slugs
        ]
        if not slugs:
            report.fail(message_of(error))
    for outcome in outcomes:
        report.add(LOAD_GRAPH.name, outcome)


def _load(graph: GraphStore, workspace: Workspace, documents: Sequence[Document]) -> Iterator[Outcome]:
    what = documents[0].slug if len(documents) == 1 else Message("progress.documents", n=len(documents))
    log.info("%s", Message("progress.loading_graph", what=what))
    builder = SubgraphBuilder(workspace.settings)
    subgraphs = []
    for document in documents:
        try:
            subgraphs.append(builder.project(document))
        except InputError as error:
            yield failure(document.slug, error)
    graph.replace(subgraphs)
    yield from (Outcome(subgraph.document, "done") for subgraph in subgraphs)


LOAD_GRAPH = Stage("load_graph", _outdated, _run, _marks)
