"""What the pages ask of the Airflow API server that they run in. Only that process may import this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from airflow.api.common.mark_tasks import set_dag_run_state_to_failed
from airflow.api.common.trigger_dag import trigger_dag
from airflow.api_fastapi.app import get_auth_manager
from airflow.api_fastapi.auth.managers.models.base_user import BaseUser
from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity, DagDetails
from airflow.api_fastapi.core_api.security import bearer_scheme, get_user
from airflow.exceptions import DagNotFound
from airflow.models import DagModel, DagRun
from airflow.models.dagbag import DBDagBag
from airflow.utils.session import create_session
from airflow.utils.types import DagRunTriggeredByType
from sqlalchemy import select
from sqlalchemy.orm import selectinload
from starlette.requests import Request

from lastro.errors import LastroError
from lastro.messages import Message

UNFINISHED = ("queued", "running")


@dataclass(frozen=True)
class RunRecord:
    dag_id: str
    run_id: str
    form: Mapping[str, Any]
    state: str
    started: datetime
    note: str | None
    # The id and the state of each task instance. Empty for a run that succeeded.
    tasks: Sequence[tuple[str, str | None]]


async def logged_in(request: Request) -> BaseUser:
    """By Airflow's own token, in the header or the cookie. Raises Airflow's 401 or 403."""
    return await get_user(request, None, await bearer_scheme(request))


def rights_of(user: BaseUser, dag_id: str) -> tuple[bool, bool]:
    """Whether they may see the DAG, and whether they may trigger it."""
    manager = get_auth_manager()
    details = DagDetails(id=dag_id, team_name=DagModel.get_team_name(dag_id))
    return (
        manager.is_authorized_dag(method="GET", details=details, user=user),
        manager.is_authorized_dag(
            method="POST", access_entity=DagAccessEntity.RUN, details=details, user=user
        ),
    )


def login_url() -> str:
    return get_auth_manager().get_url_login()


def trigger(dag_id: str, form: dict[str, Any], by: str | None) -> None:
    try:
        trigger_dag(
            dag_id,
            conf=form,
            triggered_by=DagRunTriggeredByType.UI,
            triggering_user_name=by,
            replace_microseconds=False,
        )
    except DagNotFound as error:
        raise LastroError(Message("web.dag_missing", dag_id=dag_id)) from error


def cancel(dag_id: str, run_id: str, note: str) -> None:
    """Fails the run if it is unfinished, as Airflow's own button does, and notes why."""
    with create_session() as session:
        run = session.scalars(select(DagRun).filter_by(dag_id=dag_id, run_id=run_id)).one()
        if run.state in UNFINISHED and (dag := DBDagBag().get_dag_for_run(run, session=session)):
            set_dag_run_state_to_failed(dag=dag, run_id=run_id, commit=True, session=session)
        run.note = note


def paused(dag_id: str) -> bool:
    model = DagModel.get_current(dag_id)
    return bool(model and model.is_paused)


def recent_runs(dag_ids: Sequence[str], scheduled: str, finished: int) -> list[RunRecord]:
    """The unfinished runs, and the last few but for the scheduled DAG's; the newest first."""
    query = select(DagRun).where(DagRun.dag_id.in_([*dag_ids, scheduled])).order_by(DagRun.id.desc())
    query = query.options(selectinload(DagRun.dag_run_note))
    with create_session() as session:
        runs = {
            *session.scalars(query.where(DagRun.dag_id != scheduled).limit(finished)),
            *session.scalars(query.where(DagRun.state.in_(UNFINISHED)).limit(10 * finished)),
        }
        return [
            RunRecord(
                run.dag_id,
                run.run_id,
                run.conf or {},
                run.state,
                run.run_after,
                run.note,
                [
                    (task.task_id, task.state)
                    for task in (() if run.state == "success" else run.get_task_instances(session=session))
                ],
            )
            for run in sorted(runs, key=lambda run: -run.id)
        ]
