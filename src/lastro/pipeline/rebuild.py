"""Makes the stores anew from the chunk files."""

from lastro.embedding import load_encoder
from lastro.pipeline.embed import EMBED
from lastro.pipeline.graph import drop_graph
from lastro.pipeline.ingest import conclude
from lastro.pipeline.load import LOAD
from lastro.pipeline.order import LAST
from lastro.pipeline.report import Report
from lastro.pipeline.stage import run_stages
from lastro.pipeline.verify import VERIFY
from lastro.pipeline.workspace import Workspace
from lastro.settings import Settings
from lastro.space import FOR_A_STORE, require_room


def rebuild(settings: Settings) -> Report:
    """The old index answers until the vectors are ready."""
    report = Report()
    with Workspace(settings) as workspace:
        vault = workspace.vault
        vault.require()
        with vault.locked():
            if vault.model not in (None, settings.embedding.model):
                load_encoder(settings.embedding)  # a mistyped name must not cost the index that works
            report.documents = [manifest.slug for manifest in vault.manifests() if not manifest.removed]
            run_stages(workspace, [VERIFY], report.documents, report)
            run_stages(workspace, [EMBED], report.documents, report, force=True)
            require_room(settings.derived, 2 * FOR_A_STORE)  # or a full disk would cost the index that works
            workspace.store.drop()
            drop_graph(workspace, report)
            if vault.model != settings.embedding.model:
                vault.record_model(None)
            run_stages(workspace, (LOAD, *LAST), report.documents, report, force=True)
            conclude(workspace, "rebuild", report)
    return report
