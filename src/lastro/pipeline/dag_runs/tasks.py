"""The DAG tasks that call no LLM and have no batches: reading, the other free stages, and the report."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from lastro.messages import Message
from lastro.pipeline.commands import ingest
from lastro.pipeline.commands.survey import contents_of
from lastro.pipeline.dag_runs.batches import plan_batches
from lastro.pipeline.dag_runs.billing import add_earlier_tries, has_run_out
from lastro.pipeline.dag_runs.due import anything_due
from lastro.pipeline.dag_runs.run import Run
from lastro.pipeline.engine.report import Report, Request, StageResult, a_few
from lastro.pipeline.engine.stage import run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.qdrant.embed import EMBED
from lastro.pipeline.stages.qdrant.load import LOAD
from lastro.pipeline.stages.read.stage import READ
from lastro.stages import AFTER_CHUNKING, AFTER_PAYING, ALL_PAID, LAST, LOAD_PAIRS, STAGES, row


def start_run(run: Run, stages: Sequence[str]) -> tuple[Report, bool]:
    """Reads the sources, and tells whether any of the later stages has work.

    If none has, it leaves each one's report, so that the run is complete without their tasks.
    """
    reports = {name: Report() for name in stages if name != READ}
    with run.task(READ) as (workspace, report):
        _read(run, workspace, report)
        due = anything_due(run, workspace, report, reports)
    for name, unstarted in () if due else reports.items():
        if name in ALL_PAID and run.options.budget == 0:  # the form asks for the cost, which the plan logs
            plan_batches(run, name)
        else:
            run.forget_batches(name)
            run.save_report(row(name).first_task, unstarted)
    return report, due


def run_stage(run: Run, name: str) -> StageResult:
    if name == READ:
        with run.task(READ) as (workspace, report):
            _read(run, workspace, report)
        return report.result(READ)
    stage, earlier = row(name), run.so_far()
    slugs = earlier.documents
    if stage is LOAD_PAIRS:
        books = set((run.report_of(READ) or Report()).documents)
        slugs = [slug for slug in slugs if slug not in books]
    with run.task(name) as (workspace, report):
        force = bool(run.form.get("force")) and stage not in AFTER_PAYING
        stages = [stage.load()]
        if stages[0] is LOAD and run.batches_of(EMBED.name):
            stages.insert(0, EMBED)  # checks what the batches did, and does whatever they left
        if stage is LOAD_PAIRS:  # no `embed` task has seen the pairs, whose vectors may be pending
            run_stages(workspace, [EMBED], slugs, embedding := Report())
            report.notes += embedding.notes
        run_stages(workspace, stages, slugs, report, force)
    result = report.result(name)
    # `read` has taken deleted documents out of the stores, but it is this task that updates the asset.
    deleted = len(earlier.deleted) if stage.asset and stage in (*AFTER_CHUNKING, *LAST) else 0
    return result.model_copy(update={"done": result.done + deleted})


def finish_run(run: Run, stages: Sequence[str], command: str = "ingest") -> Report:
    """Adds up the tasks' reports, and logs the run. A task that left none is a failure, with its cause."""
    whole, first_tasks = Report(), {stage.name: stage.first_task for stage in STAGES}
    failed = defaultdict(list)
    for stage in stages:
        batches = [f"{stage}.{number}" for number in range(len(run.batches_of(stage)))]
        for task in (first_tasks.get(stage, stage), *batches):
            if report := run.report_of(task):
                whole.absorb(report)
            elif cause := run.cause_of(task):
                failed[cause].append(task)
            else:
                whole.fail(Message("runs.task_unfinished", task=task))
    for cause, tasks in failed.items():
        whole.fail(Message("runs.tasks_failed", tasks=a_few(tasks), cause=cause))
    add_earlier_tries(run, whole)
    if run.budget_folder != run.folder and any(has_run_out(run, stage) for stage in stages):
        whole.note(Message("runs.shared_budget"))
    with Workspace(run.settings) as workspace:
        whole.flagged = _flagged(workspace, whole.documents)
        ingest.conclude(workspace, command, whole)
    run.save_outcome(whole)
    run.forget_old_runs()
    return whole


def _read(run: Run, workspace: Workspace, report: Report) -> None:
    form = run.form
    request = Request(
        paths=tuple(run.sources(workspace.vault.sources)),
        title=form.get("title"),
        author=form.get("author"),
        strategy=form.get("strategy"),
        force=bool(form.get("force")),
        allow_deletions=bool(form.get("allow_deletions")),
        switches=run.switches,
        allow_sealed=bool(form.get("allow_sealed")),
    )
    if ingest.begin(workspace, request, report) and "source" in form:
        report.note(Message("runs.chats_left_to_dags"))


def _flagged(workspace: Workspace, slugs: Sequence[str]) -> dict[str, int]:
    """The run's chunks that wait for a person, by reason."""
    counts: Counter[str] = Counter()
    for slug in (slug for slug in slugs if workspace.vault.manifest_path(slug).exists()):
        contents = contents_of(workspace, slug)
        counts.update(contents.flagged | {"held back": contents.held_back})
    return dict(+counts)
