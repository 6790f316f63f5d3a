"""The JSON envelope of every API reply, and the HTTP status and body for each exception."""

import json
import time
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import Scope

from lastro.errors import InputError, LastroError, ModelUnavailableError, StoreError, UsageError, why_refused
from lastro.llm import ProviderError
from lastro.llm.failures import NoKeyError
from lastro.messages import Message, about, foreign, message_of, translated
from lastro.pipeline.review.corrections import ConflictError, NotFoundError
from lastro.pipeline.stages.decisions import (
    BudgetReachedError,
    DigestFailedError,
    DocumentNotFoundError,
    WithheldError,
)
from lastro.web.language import language_of

Data = TypeVar("Data")

CODES = {
    400: "bad_request",
    401: "unauthorized",
    402: "budget_reached",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    422: "invalid_request",
    429: "too_many_requests",
    500: "internal_error",
    502: "provider_error",
    503: "unavailable",
}
# The first that fits. What is left of `LastroError` is a vault in no state to answer, such as an empty one.
STATUSES: Mapping[type[LastroError], int] = {
    NotFoundError: 404,
    DocumentNotFoundError: 404,
    WithheldError: 403,
    NoKeyError: 503,
    BudgetReachedError: 402,
    DigestFailedError: 502,
    ConflictError: 409,
    UsageError: 400,
    InputError: 422,
    ProviderError: 502,
    ModelUnavailableError: 503,
    StoreError: 503,
    LastroError: 409,
}


class Meta(BaseModel):
    trace_id: str = Field(description="Also in the header `X-Trace-Id`, and in the log of a crash.")
    latency_ms: float


class Reply(BaseModel, Generic[Data]):
    data: Data
    meta: Meta


class Problem(BaseModel):
    field: str
    message: str


class Error(BaseModel):
    code: str
    message: str
    translation: str = Field(description="The message in the language of `Accept-Language`: `en` or `pt`.")
    details: list[Problem] = Field(description="What is wrong with each field of an invalid request.")


class ErrorReply(BaseModel):
    error: Error
    meta: Meta


ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": ErrorReply, "description": "The request is wrong, or is refused."},
    "5XX": {"model": ErrorReply, "description": "A store, a model or a provider is unavailable."},
}


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # A request can hold half a surrogate pair, which goes back as the escape that it came as.
        return json.dumps(content, ensure_ascii=False, default=to_jsonable_python).encode(
            errors="backslashreplace"
        )


def begin_trace(scope: Scope) -> str:
    scope["lastro.trace"] = (trace_id := uuid.uuid4().hex, time.perf_counter())
    return trace_id


def reply(request: Request, data: object) -> Json:
    return Json({"data": data, "meta": _meta(request)})


def error_reply(request: Request, error: Exception) -> Json:
    status, message, details = explain(error)
    code, translation = CODES.get(status, "error"), translated(message, language_of(request).code)
    body = Error(code=code, message=message, translation=translation, details=list(details))
    headers = error.headers if isinstance(error, HTTPException) else None
    return Json({"error": body.model_dump(), "meta": _meta(request)}, status, headers)


def explain(error: Exception) -> tuple[int, str, Sequence[Problem]]:
    """The status, the message and the details."""
    if isinstance(error, HTTPException) and isinstance(error.__cause__, UnicodeDecodeError):
        return 400, Message("web.body_not_utf8"), ()
    if isinstance(error, HTTPException):
        if isinstance(error.detail, Message):
            return error.status_code, error.detail, ()
        # The router's own refusal has only the status's name.
        refused = foreign(error.detail, Message("causes.request_refused"))
        return error.status_code, Message("web.not_found") if error.status_code == 404 else refused, ()
    if isinstance(error, RequestValidationError):
        problems = [_problem(each) for each in error.errors()]
        message = Message("web.invalid_request", problems=[about(*each) for each in problems])
        return 422, message, [Problem(field=field, message=cause) for field, cause in problems]
    if isinstance(error, LastroError):
        return (
            next(status for kind, status in STATUSES.items() if isinstance(error, kind)),
            message_of(error),
            (),
        )
    return 500, Message("web.crashed"), ()


def _problem(error: Mapping[str, Any]) -> tuple[str, str]:
    """The field, and what is wrong with it."""
    place = () if error["type"] == "json_invalid" else error["loc"][1:]
    field, context = ".".join(map(str, place)) or "body", error.get("ctx", {})
    match error["type"]:
        case "missing":
            return field, Message("web.field_missing")
        case "string_too_long":
            return field, Message("web.field_too_long", most=context["max_length"])
    return field, why_refused(error)


def _meta(request: Request) -> Meta:
    trace_id, started = request.scope["lastro.trace"]
    return Meta(trace_id=trace_id, latency_ms=round(1000 * (time.perf_counter() - started), 1))
