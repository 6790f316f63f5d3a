"""Splits a stage's work into batches for parallel tasks. Paid ones share a budget and a rate limit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from lastro.conversations.shape import Shape, shape_from
from lastro.errors import UsageError
from lastro.llm import model_for
from lastro.messages import Message
from lastro.pipeline.commands.run_stage import exports_at
from lastro.pipeline.dag_runs.billing import has_run_out, mark_run_out, mark_start
from lastro.pipeline.dag_runs.embedding import embed_batch, plan_embedding
from lastro.pipeline.dag_runs.run import Batch, Run
from lastro.pipeline.engine.report import PaidResult, Report, StageResult
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.paid.options import RunOptions
from lastro.pipeline.paid.stage import PaidStage, pay_configured
from lastro.pipeline.sources.discovery import Found
from lastro.pipeline.sources.exports import CONVERSATIONS
from lastro.pipeline.stages.conversations.stage import Choices, delete_missing_exports, extract_exports
from lastro.pipeline.stages.qdrant.embed import EMBED
from lastro.pipeline.stages.read.choices import record_choices
from lastro.pipeline.stages.read.scope import require_no_exceptions
from lastro.pipeline.views.withholding import Withholding
from lastro.stages import row
from lastro.vault.vault import Vault

# Well under the 1,024 at which Airflow stops mapping: each task costs seconds to start.
MOST_BATCHES = 64


def plan_batches(run: Run, stage: str) -> tuple[int, StageResult]:
    """A stage's `plan_` task: does the work that needs no batch, and returns the number of batches."""
    run.forget_batches(stage)
    if stage == EMBED.name:
        return plan_embedding(run)
    mark_start(run)
    with run.task(row(stage).first_task) as (workspace, report):
        if stage == CONVERSATIONS:
            batches = _plan_exports(run, workspace, report)
        else:
            batches = _plan_documents(run, workspace, row(stage).load(), report)
        run.save_batches(stage, batches)
    return len(batches), _result(report, stage)


def run_batch(run: Run, stage: str, number: int) -> StageResult:
    if stage == EMBED.name:
        return embed_batch(run, number)
    batch = run.batches_of(stage)[number]
    # A batch that has run before was cleared by a person, who may have mended the key.
    refused = not run.report_of(f"{stage}.{number}") and _was_refused(run, stage)
    options = run.options.model_copy(update={"share": batch.share, "limit": 0 if refused else None})
    with run.task(f"{stage}.{number}") as (workspace, report):
        if stage == CONVERSATIONS:
            _extract(run, workspace, options, report)
        else:
            pay_configured(workspace, [row(stage).load()], batch.slugs, options, report)
    if (paid := report.paid.get(stage)) and paid.out_of_budget:
        mark_run_out(run, stage)
    return _result(report, stage)


def _was_refused(run: Run, stage: str) -> bool:
    """Whether the provider told another batch that the key is bad, or that there is no balance."""
    reports = (run.report_of(file.stem) for file in run.folder.glob(f"{stage}.*.report"))
    return any(paid.stopped for report in reports if report for paid in report.paid.values())


def _plan_documents(run: Run, workspace: Workspace, stage: PaidStage, report: Report) -> list[Batch]:
    withholding, slugs = Withholding(run.settings, state=workspace.state), run.so_far().documents
    can_call = {role: _can_call(run, role) for role in (stage.roles[0], CONVERSATIONS)}
    pending: dict[str, int] = {}
    summarise = stage.indexed_summariser(workspace)
    for head in workspace.state.heads(slugs if any(can_call.values()) else []):
        role = CONVERSATIONS if head.conversation else stage.roles[0]
        due = can_call[role] and not head.removed and stage.is_due(withholding, head)
        with suppress(FileNotFoundError):  # another run has deleted it meanwhile
            if due and not withholding.reason(head) and (count := summarise(head.slug).due):
                pending[head.slug] = count
    pay_configured(workspace, [stage], [s for s in slugs if s not in pending], run.options, report)
    return list(_grouped(pending, _batch_size(run, stage.name, sum(pending.values()))))


def _grouped(pending: Mapping[str, int], size: int) -> Iterator[Batch]:
    small: list[str] = []
    items = 0
    for slug, count in pending.items():
        if count > size:
            yield from _shares((slug,), count, size)
            continue
        small.append(slug)
        if (items := items + count) >= size:
            yield Batch(slugs=tuple(small))
            small, items = [], 0
    if small:
        yield Batch(slugs=tuple(small))


def _shares(slugs: Sequence[str], items: int, size: int) -> list[Batch]:
    shares = math.ceil(items / size)
    return [Batch(slugs=tuple(slugs), share=(share, shares)) for share in range(shares)]


def _plan_exports(run: Run, workspace: Workspace, report: Report) -> list[Batch]:
    vault = workspace.vault
    _, choices = exports_asked(run, vault)
    record_choices(vault, run.sources(vault.conversations) or [vault.conversations], choices.switches)
    can_call = _can_call(run, CONVERSATIONS)
    _extract(run, workspace, run.options.model_copy(update={"limit": 0}) if can_call else run.options, report)
    if not run.form.get("source"):  # only now is it known which were merely renamed
        delete_missing_exports(workspace, bool(run.form.get("allow_deletions")), report)
    if not can_call:
        return []
    if pending := report.paid[CONVERSATIONS].pending - report.paid[CONVERSATIONS].deferred:
        del report.paid[CONVERSATIONS]  # the batches count every row again
    return _shares((), pending, _batch_size(run, CONVERSATIONS, pending))


def _extract(run: Run, workspace: Workspace, options: RunOptions, report: Report) -> None:
    report.documents = extract_exports(workspace, *exports_asked(run, workspace.vault), options, report)


def exports_asked(run: Run, vault: Vault) -> tuple[list[Found], Choices]:
    """The chat exports that the form names, and what it chooses for them."""
    own = {} if (extract := run.form.get("extract")) is None else {CONVERSATIONS: extract}
    named = run.sources(vault.conversations)
    paths = named or [vault.conversations] * vault.conversations.is_dir()
    exports = [export for path in paths for export in exports_at(vault, path)]
    choices = Choices(
        shape_from(run.form), run.switches | own, allow_deletions=bool(run.form.get("allow_deletions"))
    )
    if not named:
        if len(exports) > 1 and choices.shape != Shape():
            raise UsageError(Message("setup.shape_needs_export"))
        if choices.switches:
            require_no_exceptions((each for each in vault.manifests() if each.conversation), choices.switches)
    return exports, choices


def _can_call(run: Run, role: str) -> bool:
    return model_for(run.settings, role).ready and run.options.spending.cap(run.settings) > 0


def _batch_size(run: Run, stage: str, items: int) -> int:
    # Else every later run of the day would start all the batches, for each to find no money.
    most = 1 if has_run_out(run, stage) else MOST_BATCHES
    return max(run.settings.schedule.batch_size, math.ceil(items / most))


def _result(report: Report, stage: str) -> StageResult:
    """The task's counts. A refused key or an unreadable export counts as a failure, though no item failed."""
    paid = report.paid.get(stage, PaidResult())
    result = paid.as_stage()
    if paid.stopped and not paid.done:
        return StageResult(failed=max(paid.failed + paid.pending, 1))
    return result.model_copy(update={"failed": max(result.failed, len(report.failures))})
