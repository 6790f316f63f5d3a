"""How far each chat export has come."""

from collections import Counter

from pydantic import BaseModel

from lastro.pipeline.engine.stage import known_current, outdated_among
from lastro.pipeline.engine.state import Entry
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.summary import Summary
from lastro.pipeline.sources.exports import Exports
from lastro.pipeline.stages.conversations.extract import ExportWork
from lastro.pipeline.stages.conversations.identity import ExportIdentifier
from lastro.pipeline.stages.qdrant.load import LOAD
from lastro.pipeline.views.spending import spent
from lastro.vault.documents import Document


class ExportStatus(BaseModel):
    name: str
    source: str
    removed: bool
    done: int
    pending: int
    # Among the pending: those that keep failing, and that routine runs leave for later.
    deferred: int
    # Not extracted, as they are private.
    private: int = 0
    trivial: int
    # Among the done.
    stale: int
    not_indexed: int
    pairs: int
    held_back: int
    # In USD: its extraction, and what later stages spent on its pairs.
    cost: float


_PAIRS = Entry("pairs", dict[str, int])


def _pairs(document: Document) -> dict[str, int]:
    entries = document.manifest.chunks
    published = sum(not entry.held for entry in entries)
    files = document.files if published < len(entries) else ()
    return {"pairs": published, "held": sum(file.awaits_review for file in files)}


def export_statuses(workspace: Workspace) -> list[ExportStatus]:
    exports = Exports(workspace.vault)
    statuses = []
    files = exports.files()
    costs = spent(workspace)
    for path in files.values():
        export, _ = ExportIdentifier(workspace.vault).identify(path)
        summary = Summary() if export.removed else ExportWork(workspace, export, path).indexed_summary()
        counts = Counter(summary.outcomes | summary.shown)
        slugs = [head.slug for head in workspace.state.heads(exports.slugs_of(export)) if not head.removed]
        indexed = known_current(workspace, [LOAD], slugs)
        for batch in workspace.batches([slug for slug in slugs if slug not in indexed]):
            counts["not_indexed"] += len(
                outdated_among(workspace, LOAD, list(map(workspace.state.open, batch)))
            )
        for slug in slugs:
            counts.update(workspace.state.of_document(_PAIRS, slug, _pairs))
        statuses.append(
            ExportStatus(
                name=export.name,
                source=export.label,
                removed=export.removed,
                done=counts["skipped"] + counts["stale"],
                pending=counts["pending"],
                deferred=counts["deferred"],
                private=summary.private,
                trivial=counts["noise"],
                stale=counts["stale"],
                not_indexed=counts["not_indexed"],
                pairs=counts["pairs"],
                held_back=counts["held"],
                cost=costs.on_export(export),
            )
        )
    return statuses
