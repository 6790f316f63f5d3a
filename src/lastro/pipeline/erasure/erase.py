"""Erases documents for good: `preview` says what would go, and `erase` destroys it."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lastro.errors import LastroError
from lastro.messages import Message
from lastro.pipeline.engine.report import Report
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.erasure.applying import finish
from lastro.pipeline.erasure.plan import Preview, save_plan, saved_plan
from lastro.pipeline.erasure.planning import plan_for
from lastro.pipeline.sources.erasure_record import save_record
from lastro.pipeline.sources.housekeeping import put_back
from lastro.settings import Settings
from lastro.vault.documents import Document
from lastro.vault.presence import entry_lock, others_at_work

POLL_SECONDS = 0.5

log = logging.getLogger(__name__)


def preview(settings: Settings, names: Sequence[str]) -> Preview:
    """Lists what erasing `names` would remove, and changes nothing.

    A name is a slug, an export, `EXPORT:ROW`, or a file or folder of `sources/`. Raises UsageError for a name
    that matches nothing, and InputError for a source that could not be erased.
    """
    with Workspace(settings) as workspace:
        workspace.vault.require()
        with workspace.vault.locked(upgrade=False):
            return plan_for(workspace, names)[1]


def erase(
    settings: Settings, names: Sequence[str], agreed: Preview | None = None, by: str | None = None
) -> tuple[Preview, Report]:
    """Erases `names`, and returns what was erased with a report of any failures.

    With `agreed`, it refuses to erase anything that this earlier preview did not list.
    """
    report = Report()
    with Workspace(settings, joins=False) as workspace:  # or two erasures would wait for each other
        vault = workspace.vault
        vault.require()
        with _alone(workspace):
            finish(workspace, before := Report())
            if (earlier := saved_plan(vault)) and earlier.has_files_left:
                raise LastroError(Message("erasure.earlier_first", failures=before.failures))
            # Put moved files back first, so that none escapes erasure or is erased with another's folder.
            for manifest in vault.manifests():
                put_back(Document(vault, manifest), Report())
            plan, shown = plan_for(workspace, names, by)
            if agreed and not _taken(shown) <= _taken(agreed):
                raise LastroError(Message("erasure.changed_since"))
            workspace.claim_stores()  # while the vault still has what they are recognised by
            if earlier:  # only the stores are left of it, which this one purges too
                save_record(vault, earlier.record)
                plan = plan.but(reload=tuple(sorted({*plan.reload, *earlier.reload} - plan.traces.slugs)))
            save_plan(vault, plan)
            finish(workspace, report)
    report.deleted = shown.documents
    return shown, report


def _taken(shown: Preview) -> set[str]:
    return {*shown.documents, *shown.exports, *shown.deleted, *shown.rewritten}


@contextmanager
def _alone(workspace: Workspace) -> Iterator[None]:
    """Waits until no other run is active, and then holds the vault's lock.

    The lock alone is not enough: a run waiting for an LLM reply would save it after the erasure.
    """
    vault, told = workspace.vault, False
    while True:
        with vault.locked(), entry_lock(vault.derived):
            if not others_at_work(vault.derived):
                yield
                return
        if not told:
            log.info("%s", Message("progress.waiting_for_runs", root=vault.root))
        told = True
        time.sleep(POLL_SECONDS)
