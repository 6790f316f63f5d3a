"""Puts the app together: the guards, the API and the pages."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lastro.errors import LastroError
from lastro.settings import Settings, load_settings
from lastro.web import api, lookups
from lastro.web.access import KeyGate, LoopbackGate
from lastro.web.envelope import error_reply, explain
from lastro.web.guards import Guards
from lastro.web.local_runs import LocalRunner
from lastro.web.pages import (
    document,
    library,
    links,
    login,
    manage,
    reference,
    review,
    runs,
    search,
    uploads,
    verify,
)
from lastro.web.rendering import Assets, page
from lastro.web.site import Site, path_of


def standalone_app(settings: Settings) -> FastAPI:
    key = settings.server.api_key
    gate = KeyGate(key.get_secret_value()) if key else LoopbackGate()
    load = partial(load_settings, settings.vault)
    return create_app(Site(load, gate, LocalRunner(load)))


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        yield
        site.runner.stop()
        site.close()

    def refuse(request: Request, error: Exception) -> Response:
        """A person who opens a page gets a page. All else gets the API's error."""
        is_page = request.method == "GET" and not path_of(request).startswith(("/v1/", "/health"))
        if not (is_page and "text/html" in request.headers.get("accept", "")):
            return error_reply(request, error)
        status, message, _ = explain(error)
        if status == 401:
            return login.way_in(request, site)
        return page(request, "error.html", status, code=status, message=message)

    app = FastAPI(
        title="Lastro",
        version=version("lastro"),
        summary="Search Brazilian legal documents, and check the citations in a text.",
        # FastAPI's own documentation pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    for kind in (HTTPException, RequestValidationError, LastroError):
        app.add_exception_handler(kind, refuse)
    app.add_middleware(Guards, site=site, refuse=refuse)
    app.include_router(api.router)
    app.include_router(lookups.router)
    for module in (library, uploads, runs, manage, document, links, search, verify, review, reference):
        app.include_router(module.router, include_in_schema=False)
    if isinstance(site.gate, KeyGate):
        app.include_router(login.router_for(site.gate), include_in_schema=False)
    app.mount("/static", Assets())
    return app
