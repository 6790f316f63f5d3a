"""Carries out the Library's runs as DAG runs."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lastro.amounts import amount
from lastro.deployment import api_server
from lastro.messages import Message, code_of
from lastro.pipeline import dag_runs
from lastro.pipeline.dag_runs.run import MORE_SOURCES
from lastro.pipeline.engine.report import Report
from lastro.settings import load_settings
from lastro.stages import BOOKS, CHATS
from lastro.vault.vault import Vault
from lastro.web.runs import RUNS_KEPT, Job, Order, Run, RunState, ending_of

SYNC, CHECK = "lastro_sync", "lastro_check"
ENDED = ("success", "skipped", "failed", "upstream_failed", "removed")
# The run's note in Airflow, which has no state for this.
CANCELLED = "Cancelled in Lastro's Library."
# What the Library adds to a form, for itself to read back.
JOB, RESUMES = "job", "resumes"
# The fields that an `Order` has itself, and those that are for one run alone.
NOT_CARRIED_OVER = {
    "source",
    MORE_SOURCES,
    "budget",
    "title",
    "author",
    "allow_sealed",
    "force",
    JOB,
    RESUMES,
}


class DagRunner:
    def __init__(self) -> None:
        self._vault = Vault(load_settings())

    def start(self, order: Order) -> None:
        form = order.form | ({RESUMES: order.resumes} if order.resumes else {})
        if order.job == "reference":
            api_server.trigger(CHECK, form | {"update_reference": True}, order.by)
            return
        paths = [str(self._vault.sources / source) for source in order.sources]
        chosen = {
            "source": paths[0] if paths else None,
            MORE_SOURCES: paths[1:],
            "title": order.title,
            "author": order.author,
            "allow_sealed": order.allow_sealed,
            JOB: order.job == "index" and order.job,
        }
        form |= {field: value for field, value in chosen.items() if value} | {"budget": order.budget}
        api_server.trigger(CHATS if order.job == "conversations" else BOOKS, form, order.by)

    def recent(self) -> list[Run]:
        records = api_server.recent_runs([BOOKS, CHATS, CHECK], SYNC, RUNS_KEPT)
        ours = (each for each in records if each.dag_id != CHECK or each.form.get("update_reference"))
        return list(filter(None, map(self._described, ours)))

    def cancel(self, run: Run) -> None:
        dag_id, _, run_id = run.id.partition("/")
        api_server.cancel(dag_id, run_id, CANCELLED)

    def stop(self) -> None:
        """Airflow's runs do not depend on this server."""

    def _described(self, record: api_server.RunRecord) -> Run | None:
        """None for a run so old that its report is gone: nothing would tell if the budget had stopped it."""
        run_id, order = f"{record.dag_id}/{record.run_id}", self._order(record.dag_id, record.form)
        known: dict[str, Any] = {"id": run_id, "order": order, "started": record.started}
        if record.state in api_server.UNFINISHED:
            paused = Message("web.dag_paused", dag_id=record.dag_id)
            running = (task for task, outcome in record.tasks if outcome == "running")
            return Run(
                **known,
                state="queued" if record.state == "queued" else "running",
                step=next(running, "").removeprefix("plan_"),
                share=sum(outcome in ENDED for _, outcome in record.tasks) / max(len(record.tasks), 1),
                report=Report(notes=[paused] if api_server.paused(record.dag_id) else []),
            )
        if record.note == CANCELLED:
            return Run(**known, state="cancelled")
        outcome = dag_runs.Run(self._vault.settings, run_id, {}).outcome()
        state: RunState
        if record.state == "success":
            if not outcome:
                return None
        elif not outcome or all(code_of(each) == "runs.task_unfinished" for each in outcome.failures):
            failed = ", ".join(sorted({task for task, result in record.tasks if result == "failed"}))
            code = "web.see_task_log" if failed else "web.see_run_log"
            note = Message(code, dag_id=record.dag_id, run_id=record.run_id, tasks=failed)
            return Run(**known, state="interrupted", report=Report(notes=[note]))
        state, report = ending_of(order, outcome)
        return Run(**known, state=state, report=report)

    def _order(self, dag_id: str, form: Mapping[str, Any]) -> Order:
        """The order that a form amounts to, whoever filled it in."""
        jobs: dict[str, Job] = {CHATS: "conversations", CHECK: "reference"}
        budget = self._vault.settings.llm.budget
        with suppress(ValueError):  # the run reports it
            budget = budget if form.get("budget") is None else amount(form["budget"])
        # To make a source public is a choice of its day, which a person may have undone since.
        others = {k: v for k, v in form.items() if k not in NOT_CARRIED_OVER and (k, v) != ("private", "off")}
        named = filter(None, [str(form.get("source") or "").strip(), *(form.get(MORE_SOURCES) or ())])
        return Order(
            job=jobs.get(dag_id, "index" if form.get(JOB) == "index" else "documents"),
            sources=tuple(self._within_sources(name, dag_id) for name in named),
            budget=budget,
            title=form.get("title"),
            author=form.get("author"),
            allow_sealed=bool(form.get("allow_sealed")),
            resumes=form.get(RESUMES),
            form=others,
        )

    def _within_sources(self, name: str, dag_id: str) -> str:
        vault = self._vault
        if name.startswith(prefix := f"{vault.sources}/"):
            return name.removeprefix(prefix)
        bases = [vault.conversations] * (dag_id == CHATS) + [vault.sources, vault.root]
        path = next((base / name for base in bases if (base / name).exists()), Path(name))
        return (path.relative_to(vault.sources) if path.is_relative_to(vault.sources) else path).as_posix()
