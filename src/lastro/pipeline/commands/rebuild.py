"""Makes the stores anew from the chunk files, while the old ones go on answering."""

from lastro.disk_space import FOR_A_STORE, require_room
from lastro.embedding import load_encoder
from lastro.errors import ModelUnavailableError, StoreError
from lastro.messages import Message
from lastro.pipeline.commands.ingest import conclude
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.graph import rebuild_graph
from lastro.pipeline.stages.qdrant.embed import EMBED
from lastro.pipeline.stages.qdrant.load import LOAD, dense_dimensions
from lastro.pipeline.stages.verify import VERIFY
from lastro.settings import Settings
from lastro.stores import VectorStore


def rebuild(settings: Settings) -> Report:
    """Rebuilds Qdrant's collection and the graph. If it fails or is killed, the old index stays."""
    report = Report()
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        with vault.locked():
            workspace.state.clear()
            workspace.claim_stores()
            if vault.model not in (None, settings.embedding.model):
                require_usable_model(workspace)
                vault.record_next_model(settings.embedding.model)
            report.documents = [manifest.slug for manifest in vault.manifests() if not manifest.removed]
            run_stages(workspace, [VERIFY], report.documents, report)
            rebuild_index(workspace, report)
            if vault.next_model == settings.embedding.model:
                vault.record_model(settings.embedding.model)
            workspace.close_store()
            rebuild_graph(workspace, report.documents, report)
            conclude(workspace, "rebuild", report)
    return report


def require_usable_model(workspace: Workspace) -> None:
    """A mistyped name must not cost the index that works. Raises ModelUnavailableError."""
    if not (settings := workspace.settings).embedding.endpoint:
        load_encoder(settings.embedding)
    elif not (found := workspace.endpoint(settings))[1].width():  # else it has answered before
        found[0].require_means()


def rebuild_index(workspace: Workspace, report: Report) -> None:
    """Loads the report's documents into a new collection, which then takes the old one's place."""
    run_stages(workspace, [EMBED], report.documents, report, force=True)
    require_room(workspace.settings.derived, 2 * FOR_A_STORE)
    old = workspace.store
    with workspace.rebuilding_store():
        workspace.store.create(dense_dimensions(workspace))
        run_stages(workspace, [LOAD], report.documents, report, force=True)
        if workspace.model_error and _loses_vectors(old, workspace.store):
            raise ModelUnavailableError(Message("model_files.old_index_stays", error=workspace.model_error))


def _loses_vectors(old: VectorStore, new: VectorStore) -> bool:
    pending = new.count_without_dense()
    try:
        return old.has_dense() and pending > old.count_without_dense()
    except StoreError:  # a damaged store has nothing to lose
        return False
