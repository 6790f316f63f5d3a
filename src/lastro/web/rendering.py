"""Fills the templates, and serves their styles and scripts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.staticfiles import StaticFiles

from lastro.web.access import COOKIE
from lastro.web.language import language_of
from lastro.web.site import path_of, visitor_of
from lastro.web.templating import HERE, environment_for

Item = TypeVar("Item")


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=HERE / "static")

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        # Kept, but asked after each time, so that an upgrade shows at once.
        response.headers["Cache-Control"] = "no-cache"
        return response


@dataclass(frozen=True)
class Paged(Generic[Item]):
    """One page of a long list."""

    items: Sequence[Item]
    number: int
    last: int
    total: int


def paginate(items: Sequence[Item], number: int, size: int) -> Paged[Item]:
    """A number past the end gives the last page, as the list may have shrunk."""
    last = max(math.ceil(len(items) / size), 1)
    number = min(max(number, 1), last)
    return Paged(items[(number - 1) * size : number * size], number, last, len(items))


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    root, visitor = request.scope.get("root_path", ""), visitor_of(request)

    def url(path: str, **query: object) -> str:
        given = {name: value for name, value in query.items() if value not in (None, "", False)}
        return f"{root}{path}{'?' if given else ''}{urlencode(given, doseq=True)}"

    def here(**changes: object) -> str:
        kept = {name: request.query_params.getlist(name) for name in request.query_params}
        given = {name: value for name, value in (kept | changes).items() if value is not None}
        return f"{root}{path_of(request)}?{urlencode(given, doseq=True)}"

    language = language_of(request)
    html = (
        environment_for(language)
        .get_template(template)
        .render(
            url=url,
            here=here,
            in_airflow=request.app.state.site.in_airflow,
            visitor=visitor,
            may_change=bool(visitor and visitor.may_change),
            has_session=bool(visitor and COOKIE in request.cookies),
            **values,
        )
    )
    return HTMLResponse(html.encode(errors="replace"), status)
