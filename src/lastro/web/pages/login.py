"""Lets a browser in to a server that has a key."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response

from lastro.web.access import COOKIE, SESSION_SECONDS, KeyGate
from lastro.web.envelope import reply
from lastro.web.rendering import page


def router_for(gate: KeyGate) -> APIRouter:
    router = APIRouter()

    @router.get("/login")
    def form(request: Request) -> Response:
        return page(request, "login.html")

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
