"""All that is known of one decision, with no call: its IRAC, its place in the graph, its saved digests."""

from collections.abc import Callable, Collection
from dataclasses import asdict
from typing import Any, TypeVar

from lastro.decisions.irac import irac_of
from lastro.errors import LastroError
from lastro.messages import message_of
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.decisions.features import features_of
from lastro.pipeline.stages.decisions.graph_context import LISTS, context_of
from lastro.pipeline.stages.decisions.lookup import find_decision, text_of
from lastro.pipeline.stages.decisions.on_demand import saved_digests
from lastro.settings import Settings
from lastro.stores.graph import Row, open_graph

Found = TypeVar("Found")


def analyse(settings: Settings, document_id: str, among: Collection[str] | None = None) -> dict[str, Any]:
    """The `data` of `POST /v1/enrich`. Whatever else fails, IRAC answers, and `notes` says what did.

    `among` holds the slugs of the only documents that the caller may learn of.
    """
    with Workspace(settings) as workspace:
        document = find_decision(workspace, document_id, among)
    notes = []

    def tried(find: Callable[[], Found]) -> Found | None:
        try:
            return find()
        except LastroError as error:
            notes.append(message_of(error))
            return None

    def from_graph() -> dict[str, list[Row]]:
        with open_graph(settings) as graph:
            return context_of(graph, document.slug, among)

    context = tried(from_graph)
    available = bool(context and any(context.values()))
    if document.manifest.kind != "decision":
        notes.append("It was not recognised as a court's decision, so it has no links in the graph.")
    elif context and not available:
        notes.append("The graph has nothing on this decision. If it cites anything, run `lastro ingest`.")
    digests = tried(lambda: saved_digests(settings, document))
    if digests and (edited := [file.path.name for file in document.files if file.edited]):
        notes.append(f"{', '.join(edited)}: edited by a person. The digests here are the model's own.")
    return {
        "document_id": document.slug,
        "title": document.manifest.title,
        "kind": document.manifest.kind,
        "irac": asdict(irac_of(text_of(document))),
        "features": tried(lambda: features_of(document)),
        **(context or {name: [] for name in LISTS}),
        "kg_available": available,
        "digests": digests,
        "notes": notes,
    }
