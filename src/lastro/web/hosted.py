"""The app inside Airflow: its users are Airflow's, and its runs are DAG runs."""

from urllib.parse import urlencode

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from lastro.deployment import api_server
from lastro.deployment.connections import connected_settings
from lastro.messages import Message
from lastro.stages import BOOKS, ROLES
from lastro.web.access import STATIC, Visitor, unauthorized
from lastro.web.app import create_app
from lastro.web.dag_runs import DagRunner
from lastro.web.site import Site


def hosted_app() -> FastAPI:
    site = Site(lambda: connected_settings(ROLES), AirflowGate(), DagRunner(), in_airflow=True)
    # The first request is for the icon in Airflow's menu, so this starts before anyone opens a page.
    site.read_ahead()
    return create_app(site)


class AirflowGate:
    """Whoever may see the ingest DAG may read, and whoever may trigger it may spend and correct."""

    async def admit(self, request: Request, path: str) -> Visitor | None:
        if path.startswith(STATIC):  # the page that says that the session expired needs them
            return None
        try:
            user = await api_server.logged_in(request)
        except HTTPException as error:
            raise unauthorized(Message("web.log_in_to_airflow")) from error
        may_read, may_change = await run_in_threadpool(api_server.rights_of, user, BOOKS)
        if not may_read:
            raise HTTPException(403, Message("web.may_not_read", dag_id=BOOKS))
        return Visitor(user.get_name(), may_change)

    def login_url(self, root: str, back: str) -> str:
        return f"{api_server.login_url()}?{urlencode({'next': root + back})}"
