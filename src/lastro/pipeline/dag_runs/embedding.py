"""Shares a run's embedding among tasks: `plan_embed` queues the texts, and each `embed` takes from them."""

from lastro.errors import ModelUnavailableError
from lastro.pipeline.dag_runs.run import Batch, Run
from lastro.pipeline.engine.report import StageResult
from lastro.pipeline.engine.stage import known_current, outdated_among, run_stages
from lastro.pipeline.engine.workspace import Workspace
from lastro.pipeline.stages.qdrant.embed import EMBED, embed_unlocked
from lastro.pipeline.stages.qdrant.embed_queue import EmbeddingQueue
from lastro.stages import row

# A task takes about as long to start as so many of the queue's files take to embed.
FILES_WORTH_A_TASK = 2


def plan_embedding(run: Run) -> tuple[int, StageResult]:
    """Tells how many tasks should empty the queue. If that is none, it has done the whole stage itself."""
    slugs, force = run.so_far().documents, bool(run.form.get("force"))
    with run.task(row(EMBED.name).first_task) as (workspace, report):
        queue = EmbeddingQueue(workspace)
        if run.settings.embedding.endpoint:
            _ask_endpoint(workspace, slugs)
            queued = 0
        else:
            queued = len(queue.files()) if _fill(workspace, queue, slugs, force) else 0
        tasks = _tasks_for(queued, run.settings.schedule.workers)
        if not tasks:
            if queued:
                _drain(workspace, queue)
            run_stages(workspace, [EMBED], slugs, report, force)
        run.save_batches(EMBED.name, [Batch()] * tasks)
    return tasks, report.result(EMBED.name)


def embed_batch(run: Run, number: int) -> StageResult:
    """One `embed` task. Its result counts texts: `load_qdrant` finds out which documents are complete."""
    with run.task(f"{EMBED.name}.{number}") as (workspace, _):
        return StageResult(done=_drain(workspace, EmbeddingQueue(workspace)))


def _ask_endpoint(workspace: Workspace, slugs: list[str]) -> None:
    """The server does the work, so one task is enough. Only a text's document tells what to mask in it."""
    current = known_current(workspace, [EMBED], slugs)
    try:
        for batch in workspace.batches([slug for slug in slugs if slug not in current]):
            embed_unlocked(workspace, batch)
    except ModelUnavailableError as error:  # the embed stage reports the vectors as pending
        workspace.model_error = error


def _fill(workspace: Workspace, queue: EmbeddingQueue, slugs: list[str], force: bool) -> bool:
    """Queues the texts to embed. False if every document is up to date, or the model is unavailable."""
    current, needed = set() if force else known_current(workspace, [EMBED], slugs), False
    for batch in workspace.batches([slug for slug in slugs if slug not in current]):
        with workspace.holding(batch) as documents:
            if outdated := documents if force else outdated_among(workspace, EMBED, documents):
                _ = workspace.tokenizer  # which finds out whether the model can be had
                if workspace.model_error:
                    return False
                queue.add(outdated)
                needed = True
    return needed


def _tasks_for(files: int, workers: int) -> int:
    """At most two tasks a worker: with one each, Airflow might leave a worker with none."""
    return min((files - 1) // FILES_WORTH_A_TASK, 2 * workers if workers > 1 else 1) if files else 0


def _drain(workspace: Workspace, queue: EmbeddingQueue) -> int:
    try:
        return queue.drain()
    except ModelUnavailableError as error:  # the embed stage reports the vectors as pending
        workspace.model_error = error
        return 0
