"""Middleware: checks each request's origin, login, content type and size, and sets security headers."""

import logging
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from lastro.errors import LastroError
from lastro.messages import Message
from lastro.vault.keys import PREFIX
from lastro.web.access import Visitor, bearer_of, holder_of
from lastro.web.envelope import begin_trace
from lastro.web.site import Site, honours_views, path_of

# The routes whose body is a file.
UPLOADS, DRAFTS = "/actions/uploads", "/verify/file"
WITHOUT_DOCUMENTS = ("/health", "/openapi.json")
MEGABYTE = 1_000_000
HEADERS = {
    # Airflow shows the pages in a frame of its own origin.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}

log = logging.getLogger(__name__)


class Guards:
    def __init__(self, app: ASGIApp, site: Site, refuse: Callable[[Request, Exception], Response]) -> None:
        self._app = app
        self._site = site
        self._refuse = refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        trace_id, request, begun = begin_trace(scope), Request(scope), False

        async def send_with_headers(message: Event) -> None:
            nonlocal begun
            if message["type"] == "http.response.start":
                begun = True
                headers = MutableHeaders(scope=message)
                for name, value in (HEADERS | {"X-Trace-Id": trace_id}).items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._app(scope, await self._admitted(request, receive), send_with_headers)
        except Exception as error:
            if begun:
                raise
            if not isinstance(error, HTTPException | LastroError):
                log.exception("%s %s failed, with trace id %s", request.method, path_of(request), trace_id)
            await self._refuse(request, error)(scope, receive, send_with_headers)

    async def _admitted(self, request: Request, receive: Receive) -> Receive:
        path = path_of(request)
        request.scope["lastro.visitor"] = await self._visitor(request, path)
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return receive
        _require_own_origin(request)
        server = await run_in_threadpool(lambda: self._site.settings.server)
        is_file = path in (UPLOADS, DRAFTS)
        setting = "max_upload_mb" if is_file else "max_request_mb"
        limited = _limited(request, receive, getattr(server, setting), setting)
        _require_type(request, "application/octet-stream" if is_file else "application/json")
        return limited

    async def _visitor(self, request: Request, path: str) -> Visitor | None:
        site, secret = self._site, bearer_of(request) or ""
        if not secret.startswith(PREFIX):
            return await site.gate.admit(request, path)
        visitor = await run_in_threadpool(lambda: holder_of(secret, site.vault, site.gate))
        if path not in WITHOUT_DOCUMENTS:
            _require_route_with_view(request)
        return visitor


def _require_route_with_view(request: Request) -> None:
    """Denies by default, so that a route which is added with no thought of folders cannot leak one."""
    routes = (route for route in request.app.routes if route.matches(request.scope)[0] is Match.FULL)
    # With no route, the router answers 404 or 405.
    if (route := next(routes, None)) and not honours_views(route):
        raise HTTPException(403, Message("folders.not_for_limited_keys"))


def _require_own_origin(request: Request) -> None:
    """Refuses cross-site requests (CSRF). A client that sends no origin is no browser, and passes."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    # The browser's own word holds also behind a proxy that rewrites `Host`.
    if site in ("same-origin", "none"):
        return
    if site or (origin and _authority(origin) != request.headers.get("host", "").lower()):
        raise HTTPException(403, Message("web.other_site"))


def _authority(origin: str) -> str | None:
    try:
        return urlsplit(origin).netloc.lower() or None
    except ValueError:
        return None


def _require_type(request: Request, wanted: str) -> None:
    """Another site's form cannot send these content types, and its scripts would need CORS to."""
    headers = request.headers
    has_body = headers.get("content-length", "0") != "0" or "transfer-encoding" in headers
    given = headers.get("content-type", "").partition(";")[0].strip().lower()
    if given != wanted and (given or has_body):
        raise HTTPException(415, Message("web.send_content_type", wanted=wanted))


def _limited(request: Request, receive: Receive, megabytes: float, setting: str) -> Receive:
    """Refuses a declared length at once, and a chunked body as soon as it passes the limit."""
    too_large = HTTPException(413, Message("web.too_large", megabytes=megabytes, setting=setting))
    left = megabytes * MEGABYTE
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > left:
        raise too_large

    async def counting() -> Event:
        nonlocal left
        message = await receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise too_large
        return message

    return counting
