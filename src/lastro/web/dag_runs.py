"""Carries out the Library's runs as DAG runs."""

from pathlib import Path

from lastro.deployment import api_server
from lastro.messages import Message
from lastro.stages import BOOKS, CHATS
from lastro.web.runs import RUNS_SHOWN, Order, Run, RunState

SYNC = "lastro_sync"
STATES: dict[str, RunState] = {"queued": "queued", "running": "running", "success": "done"}
ENDED = ("success", "skipped", "failed", "upstream_failed", "removed")


class DagRunner:
    def start(self, order: Order) -> None:
        form = {"source": str(order.path), "budget": order.budget}
        if order.conversations:
            api_server.trigger(CHATS, form, order.by)
        else:
            form |= {"allow_sealed": True} if order.allow_sealed else {}
            api_server.trigger(BOOKS, form | {"title": order.title, "author": order.author}, order.by)

    def recent(self) -> list[Run]:
        return [_described(run) for run in api_server.recent_runs([BOOKS, CHATS], SYNC, RUNS_SHOWN)]

    def stop(self) -> None:
        """Airflow's runs do not depend on this server."""


def _described(run: api_server.RunRecord) -> Run:
    state = STATES.get(run.state, "failed")
    messages = []
    if state == "failed":
        failed = ", ".join(sorted({task for task, outcome in run.tasks if outcome == "failed"}))
        code = "web.see_task_log" if failed else "web.see_run_log"
        messages.append(Message(code, dag_id=run.dag_id, run_id=run.run_id, tasks=failed))
    elif state != "done" and api_server.paused(run.dag_id):
        messages.append(Message("web.dag_paused", dag_id=run.dag_id))
    return Run(
        source=Path(str(run.form.get("source") or "")).name,
        state=state,
        started=run.started,
        step=next((task for task, outcome in run.tasks if outcome == "running"), "").removeprefix("plan_"),
        share=sum(outcome in ENDED for _, outcome in run.tasks) / max(len(run.tasks), 1),
        messages=tuple(messages),
    )
