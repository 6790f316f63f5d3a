"""The Airflow tasks that the DAGs are wired from. Only DAG files import this.

The pipeline is imported inside each task, as it is too heavy for parse time.
"""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, timedelta
from typing import TYPE_CHECKING, Any

from airflow.sdk import Asset, TriggerRule, chain, get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException, DownstreamTasksSkipped

from lastro.deployment.database import POOL
from lastro.errors import LastroError
from lastro.messages import Message, in_both, message_of
from lastro.settings import load_settings
from lastro.stages import ALL_PAID, GRAPH, INDEX, READ, in_order, row

if TYPE_CHECKING:
    from lastro.pipeline.dag_runs import Run
    from lastro.pipeline.engine.report import Report, StageResult

log = logging.getLogger("lastro.dags")

# A task that crashed or died goes on from where it stopped. An error of ours is final: see `_plain_errors`.
DEFAULTS = {"owner": "lastro", "retries": 2, "retry_delay": timedelta(seconds=10)}


def stages_then_report(*names: str) -> None:
    """A task for each stage, in the stage table's order, and one that sums them up."""
    tasks: list[Any] = []
    for name in (ordered := in_order(names)):
        if name == READ.name:
            tasks.append(read(ordered))
        elif row(name).batched:
            numbers = plan.override(task_id=row(name).first_task)(name)
            pool: dict[str, Any] = {"pool": POOL} if name in ALL_PAID else {}
            tasks += [numbers, batch.override(task_id=name, **pool).partial(name=name).expand(number=numbers)]
        else:
            outlets = [Asset(asset)] if (asset := row(name).asset) else []
            tasks.append(stage.override(task_id=name, outlets=outlets)(name))
    chain(*tasks, report(ordered, "ingest"))


def checks_then_report(*names: str) -> None:
    checks = (
        check.override(task_id=name, outlets=[Asset(INDEX), Asset(GRAPH)] if name == "citations" else [])(
            name
        )
        for name in names
    )
    chain(*checks, report(list(names), "check"))


def _run(*stages: str) -> "Run":
    """The current DAG run, with the keys that these stages need."""
    from lastro.deployment.connections import connected_settings
    from lastro.pipeline.dag_runs import Run

    for client in ("httpx", "httpx2"):  # a line for each call would bury ours
        logging.getLogger(client).setLevel(logging.WARNING)
    context = get_current_context()
    dag_id, dag_run = context["dag"].dag_id, context["dag_run"]
    # Else a schedule would spend a whole budget at every turn, and the cap would stop nothing.
    # By the day for which it is due, so that a run that passes midnight does not get two.
    day = dag_run.run_after.astimezone(UTC).date()
    daily = f"{dag_id}/{day}" if dag_run.run_type == "scheduled" else None
    settings = connected_settings(
        {role for name in stages if name in ALL_PAID for role in ALL_PAID[name].roles}
    )
    return Run(settings, _run_id(), dict(context["params"]), daily)


def _run_id() -> str:
    context = get_current_context()
    return f"{context['dag'].dag_id}/{context['run_id']}"


def _save_cause(cause: str) -> None:
    """For the `report` task. It needs no form and no connection, either of which may be what failed."""
    from lastro.pipeline.dag_runs import Run

    instance = get_current_context()["ti"]
    is_batch = instance.map_index is not None and instance.map_index >= 0
    name = f"{instance.task_id}.{instance.map_index}" if is_batch else instance.task_id
    try:
        Run(load_settings(), _run_id(), {}).save_cause(name, cause)
    except (LastroError, OSError) as error:  # the task's own failure, which this must not hide, tells more
        log.debug("No cause can be left for the report: %s", error)


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Leaves the cause of a failure for `report`, and logs one that the user can act on with no traceback."""
    _save_cause(Message("runs.task_killed"))  # first, as a task that is killed writes nothing more
    try:
        yield
    except (AirflowFailException, AirflowSkipException, DownstreamTasksSkipped):
        raise  # these come after the task's report
    except LastroError as error:
        _save_cause(message_of(error))
        _log_error(message_of(error))
        raise AirflowFailException(str(error)) from None
    except Exception as error:
        _save_cause(Message("runs.task_crashed", error=error))
        raise


def _log_error(message: str) -> None:
    for text in in_both(message):
        log.error("%s", text)


def _shown(name: str, result: "StageResult", may_skip: bool = True) -> dict[str, int]:
    """Prints the result. The task fails if everything failed in it, and skips if it did nothing."""
    summary = f"{name}: {result.summary()}"
    print(summary)  # The UI folds an exception's reason away, but shows this.
    if result.failed and not (result.done or result.current or result.pending):
        raise AirflowFailException(f"{summary}. The report task has the list.")
    if may_skip and not (result.done or result.failed):
        raise AirflowSkipException(summary)
    return result.model_dump()


def _log_lines(outcome: "Report") -> None:
    for line in outcome.lines():
        for text in in_both(line):
            log.info("%s", text)


@task(multiple_outputs=False, trigger_rule=TriggerRule.ALL_DONE)
@_plain_errors()
def read(stages: Sequence[str]) -> dict[str, int]:
    """The first task. If no other has work, it ends the run, and Airflow starts no process for them."""
    from lastro.pipeline.dag_runs import finish_run, start_run

    run = _run(*stages)
    own, due = start_run(run, stages)
    counts = _shown(READ.name, own.result(READ.name), may_skip=due)
    if due:
        return counts
    later = {task for name in stages if name != READ.name for task in (row(name).first_task, name)}
    # Whoever triggers a run for a source may be waiting for the counts in its report's XCom.
    is_sync = "source" not in run.form
    if is_sync and not own.failures and not (outcome := finish_run(run, stages)).failures:
        _log_lines(outcome)
        later.add("report")
    print("Nothing is due, so the later stages are skipped.")
    # What a short-circuit operator raises. That would also record the skip, and so skip a cleared task again.
    raise DownstreamTasksSkipped(tasks=sorted(later))  # type: ignore[no-untyped-call]


# Not the default rule, under which a task that skips or fails would stop all that follow it.
@task(trigger_rule=TriggerRule.ALL_DONE, multiple_outputs=False)
@_plain_errors()
def stage(name: str) -> dict[str, int]:
    from lastro.pipeline.dag_runs import run_stage

    return _shown(name, run_stage(_run(), name))


@task(trigger_rule=TriggerRule.ALL_DONE)
@_plain_errors()
def plan(name: str) -> list[int]:
    from lastro.pipeline.dag_runs import plan_batches

    batches, result = plan_batches(_run(name), name)
    if not batches:
        _shown(name, result)
    print(f"{name}: {batches} batches")
    return list(range(batches))


@task(multiple_outputs=False)
@_plain_errors()
def batch(name: str, number: int) -> dict[str, int]:
    from lastro.pipeline.dag_runs import run_batch

    return _shown(name, run_batch(_run(name), name, number))


@task(trigger_rule=TriggerRule.ALL_DONE, multiple_outputs=False)
@_plain_errors()
def check(name: str) -> dict[str, int]:
    from lastro.evaluation.scheduled_checks import run_check

    return _shown(name, run_check(_run(), name))


@task(trigger_rule=TriggerRule.ALL_DONE, multiple_outputs=False)
@_plain_errors()
def report(stages: Sequence[str], command: str) -> dict[str, float]:
    from lastro.pipeline.dag_runs import finish_run

    outcome = finish_run(_run(), stages, command)
    _log_lines(outcome)
    for failure in outcome.failures:
        _log_error(failure)
    if outcome.failures:
        raise AirflowFailException("\n".join(["The run is incomplete:", *outcome.failures]))
    return outcome.counts()
