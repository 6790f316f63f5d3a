"""Leads a browser to the login and back, and lets it in to a server that has a key."""

import re
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Body, Query, Request, Response
from starlette.responses import RedirectResponse

from lastro.web.access import COOKIE, SESSION_SECONDS, KeyGate
from lastro.web.envelope import reply
from lastro.web.rendering import page
from lastro.web.site import Site, path_of

# A browser takes `//host` for another site, reads a backslash as a slash, and drops tabs and line breaks.
_OWN_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")


def way_in(request: Request, site: Site) -> Response:
    """What a browser gets for a page when it has no session."""
    # Airflow's own session has expired too, and its login belongs in the whole window.
    if site.in_airflow and request.headers.get("sec-fetch-dest") == "iframe":
        return page(request, "expired.html", 401)
    back = f"{quote(path_of(request))}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
    return RedirectResponse(site.gate.login_url(request.scope.get("root_path", ""), back), 303)


def router_for(gate: KeyGate) -> APIRouter:
    router = APIRouter()

    @router.get("/login")
    def form(request: Request, back: Annotated[str, Query(alias="next")] = "/") -> Response:
        return page(request, "login.html", back=back if _OWN_ADDRESS.fullmatch(back) else "/")

    @router.post("/login")
    async def log_in(request: Request, key: Annotated[str, Body(embed=True)]) -> Response:
        response = reply(request, {})
        secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        session = gate.session_for(request, key)
        response.set_cookie(COOKIE, session, SESSION_SECONDS, httponly=True, secure=secure)
        return response

    @router.post("/logout")
    def log_out(request: Request) -> Response:
        response = reply(request, {})
        response.delete_cookie(COOKIE)
        return response

    return router
