"""Searches the web, through Tavily or SearXNG."""

import json
from collections.abc import Callable
from functools import partial
from http.client import HTTPException
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from lastro.errors import LastroError, UsageError
from lastro.messages import Message
from lastro.privacy.gate import Outgoing
from lastro.settings import CoverageSettings

MOST_RESULTS = 3
SNIPPET_CHARS = 700
TIMEOUT_SECONDS = 10
MOST_BYTES = 2_000_000
NO_SERVICE = Message("paid.no_search_service")


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would carry the key to an address that the user did not name."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def web_search(settings: CoverageSettings) -> Callable[[Outgoing], str] | None:
    """The search that the vault turns on, if any: SearXNG first. It raises LastroError if it fails."""
    if not settings.web_search:
        return None
    if settings.searxng_url:
        return partial(_searxng, _checked(settings.searxng_url, "SEARXNG_URL"))
    if key := settings.tavily_api_key:
        return partial(_tavily, _checked(settings.tavily_url, "TAVILY_BASE_URL"), key.get_secret_value())
    return None


def _searxng(url: str, query: Outgoing) -> str:
    parameters = urlencode({"q": query, "format": "json", "language": "pt-BR"})
    request = Request(f"{url}/search?{parameters}")
    return _results(request, "SearXNG", Message("paid.check_searxng"))


def _tavily(url: str, key: str, query: Outgoing) -> str:
    body = json.dumps({"query": query, "max_results": MOST_RESULTS}).encode()
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    return _results(Request(f"{url}/search", body, headers), "Tavily", Message("paid.check_tavily"))


def _results(request: Request, service: str, cure: str) -> str:
    try:
        with build_opener(_NoRedirects).open(request, timeout=TIMEOUT_SECONDS) as response:
            results = json.loads(response.read(MOST_BYTES))["results"][:MOST_RESULTS]
        return "\n\n".join(
            f"{each.get('title')} ({each.get('url')})\n{str(each.get('content') or '')[:SNIPPET_CHARS]}"
            for each in results
        )
    except OSError as error:
        raise LastroError(
            Message("paid.search_service_silent", service=service, error=error, cure=cure)
        ) from None
    except (HTTPException, ValueError, LookupError, TypeError, AttributeError):
        # Their messages can quote the request's headers.
        raise LastroError(Message("paid.search_service_odd", service=service, cure=cure)) from None


def _checked(url: str, variable: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname:
            return url.rstrip("/").removesuffix("/search")
    except ValueError as error:
        raise UsageError(
            Message("setup.not_an_address", origin=variable, example="http://localhost:8888")
        ) from error
    raise UsageError(Message("setup.not_an_address", origin=variable, example="http://localhost:8888"))
