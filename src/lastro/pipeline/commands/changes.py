"""`lastro changes`: the articles that a statute's last update changed, and the documents that cite them."""

from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.editions.updates import Shelf, StatuteUpdate
from lastro.pipeline.stages.removal import require_slugs
from lastro.settings import Settings


def changes_of(settings: Settings, slug: str) -> list[StatuteUpdate]:
    """A superseded copy gives the update of the copy that took its place."""
    with Workspace(settings) as workspace:
        workspace.vault.require()
        require_slugs(workspace.vault, [slug])
        shelf = Shelf(workspace)
        later = shelf.standing(slug).superseded_by
        return shelf.updates(slug) or (shelf.updates(later) if later else [])
