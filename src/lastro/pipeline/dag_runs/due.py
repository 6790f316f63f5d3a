"""Tells a DAG's first task whether any later task has work, so that an idle run can end at once."""

import logging
from collections.abc import Mapping, Sequence

from lastro.errors import LastroError
from lastro.pipeline.dag_runs.batches import exports_asked
from lastro.pipeline.dag_runs.billing import has_run_out
from lastro.pipeline.dag_runs.run import Run
from lastro.pipeline.engine.report import PaidResult, Report
from lastro.pipeline.engine.stage import Stage, known_current, outdated_among
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.paid.runner import PaidRun
from lastro.pipeline.paid.stage import PaidStage
from lastro.pipeline.sources.exports import CONVERSATIONS, Exports
from lastro.pipeline.stages.conversations.extract import LABELS, ExportWork
from lastro.pipeline.stages.conversations.stage import identified, missing_exports
from lastro.pipeline.stages.qdrant.embed import EMBED
from lastro.pipeline.views.withholding import Withholding, name_of
from lastro.stages import ALL_PAID, LOAD_PAIRS, row
from lastro.vault.versions import Versions

log = logging.getLogger(__name__)


def anything_due(run: Run, workspace: Workspace, read: Report, reports: Mapping[str, Report]) -> bool:
    """Whether a stage would write, send or fail. It changes nothing in the vault.

    Items that cannot be sent now are not due: those with no key or budget, the deferred and the withheld.
    `reports` has an empty report for each later stage, in order. If nothing is due, each ends up with the
    counts and notes that the stage's own task would have given.
    """
    if run.form.get("force") or read.deleted:  # the tasks that follow a deletion update the assets
        return True
    slugs, pairs = list(read.documents), list[str]()
    try:
        for name, report in reports.items():
            if name == CONVERSATIONS:
                due = _exports_are_due(run, workspace, report)
                slugs += (pairs := report.documents)
            elif name in ALL_PAID:
                due = _paid_is_due(run, workspace, row(name).load(), slugs, report)
            elif name == LOAD_PAIRS.name:
                due = _is_due(workspace, EMBED, pairs, Report())
                due = due or _is_due(workspace, LOAD_PAIRS.load(), pairs, report)
            else:
                due = _is_due(workspace, row(name).load(), slugs, report)
            if due:
                return True
    except (LastroError, OSError) as error:
        log.debug("Left to the task that meets it: %s", error)
        return True
    return False


def _is_due(workspace: Workspace, stage: Stage, slugs: Sequence[str], report: Report) -> bool:
    current = known_current(workspace, [stage], slugs)
    for batch in workspace.batches([slug for slug in slugs if slug not in current]):
        with workspace.holding(batch) as documents:
            if outdated_among(workspace, stage, documents):
                return True
            current.update(document.slug for document in documents)
    report.result(stage.name).current = len(current)
    return False


def _paid_is_due(
    run: Run, workspace: Workspace, stage: PaidStage, slugs: Sequence[str], report: Report
) -> bool:
    withholding = Withholding(run.settings, state=workspace.state)
    heads = [
        head for head in workspace.state.heads(slugs) if not head.removed and stage.is_due(withholding, head)
    ]
    if not heads:
        return False
    summarise = stage.indexed_summariser(workspace)
    counted = stage.begin(workspace, slugs, _options(run, stage.name), report)
    for head in heads:
        summary = summarise(head.slug)
        reason = withholding.reason(head) if summary.outcomes.get("unpaid") else None
        if not counted.take_summary(name_of(head), summary, reason):
            return True
    counted.finish()
    return False


def _exports_are_due(run: Run, workspace: Workspace, report: Report) -> bool:
    """Whether a chat export has work. If none has, the report lists their conversations."""
    vault, options = workspace.vault, _options(run, CONVERSATIONS)
    found, choices = exports_asked(run, vault)
    if choices.switches or any(missing_exports(vault, choices.allow_deletions)):
        return True
    total = report.paid.setdefault(CONVERSATIONS, PaidResult())
    for export, path, target in identified(workspace, found, choices, report):
        if path != target or not Versions(vault, chats=True).holds(export.name, export.content):
            return True
        work = ExportWork(workspace, export, path)
        is_on = export.all_switches.get(CONVERSATIONS, run.settings.enables(CONVERSATIONS))
        counted = PaidRun(LABELS, work, [export.name], options, report, is_on)
        if not counted.take_summary(export.name, work.indexed_summary()):
            return True
        counted.finish(notes=False)
        report.documents += Exports(vault).slugs_of(export)
    for note in LABELS.notes_on(total):
        report.note(note)
    return bool(report.failures)


def _options(run: Run, stage: str) -> RunOptions:
    """The run's options, with a limit of 0 items if the stage has no budget left."""
    has_money = run.options.spending.cap(run.settings) > 0 and not has_run_out(run, stage)
    return run.options.as_routine().model_copy(update={"limit": None if has_money else 0})
