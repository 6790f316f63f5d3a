"""Classifies a provider's error: retry it, fail the item, or stop the run.

A server's message can quote the key, the prompt or the reply, so it is matched but never shown or logged.
A failure has Lastro's own message, with the server's status and codes.
"""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto
from typing import Any

from lastro.errors import LastroError
from lastro.llm.models import Model
from lastro.messages import Message

# A longer Retry-After is a daily quota, which nobody wants to sit through.
LONGEST_WAIT = 600


class ProviderError(LastroError):
    """No call can succeed until the user acts, so the run stops."""


class NoKeyError(LastroError):
    """What was asked for needs a call, and its provider has no key."""


class Remedy(Enum):
    """What to do about a failed call."""

    RETRY = auto()
    # At once, with the other options that the `Tuner` has chosen.
    RESEND = auto()
    SLOW_DOWN = auto()
    DROP_SCHEMA = auto()
    REPAIR = auto()
    FAIL_ITEM = auto()
    STOP_RUN = auto()


class Cause(Enum):
    """The failures that other request options may cure."""

    # A 429 that names no rate limit, as the Flex tier sends when it has no capacity.
    BUSY = auto()
    TIMEOUT = auto()
    NO_TIER = auto()
    NO_THINKING_SWITCH = auto()
    CUT_OFF = auto()
    # Cut off before the answer began.
    THINKING = auto()


@dataclass(frozen=True)
class Failure:
    remedy: Remedy
    message: str
    retry_after: float | None = None
    # The model may have done the work, though we got no bill.
    maybe_billed: bool = False
    # The same text would probably fail, and be billed, again: routine runs back off from it.
    lasting: bool = False
    cause: Cause | None = None
    # The account's tokens a minute, and the larger number that this one request asked for.
    too_large: tuple[int, int] | None = None


@dataclass(frozen=True)
class _Kind:
    remedy: Remedy
    # The codes of two messages. The cure's is given the provider's variables, `key` and `base_url`.
    cause: str
    cure: str = ""
    statuses: tuple[int, ...] = ()
    minimax_codes: tuple[int, ...] = ()
    words: str | None = None
    maybe_billed: bool = False
    lasting: bool = False


_UNAVAILABLE = _Kind(Remedy.RETRY, "llm.server_failed", "", (408, 409), (1000, 1001, 1013, 1024, 1033))
_REJECTED = _Kind(Remedy.FAIL_ITEM, "llm.rejected", "llm.check_parameters", (), (2013,))
_KINDS = (
    _Kind(
        Remedy.STOP_RUN,
        "llm.key_refused",
        "llm.check_key",
        statuses=(401, 403),
        minimax_codes=(1004, 2049),
        words=r"invalid_api_key",
    ),
    _Kind(
        Remedy.STOP_RUN,
        "llm.spending_limit",
        "llm.raise_spending_limit",
        words=r"api usage limit|usage_limit_|spend(?:ing)?[ _](?:limit|cap|alert)|blocked_api_access"
        r"|billing_hard_limit|budget_exceeded",
    ),
    _Kind(
        Remedy.STOP_RUN,
        "llm.suspended",
        "llm.see_console",
        words=r"organization has been disabled|organization_restricted|account_deactivated",
    ),
    _Kind(
        Remedy.STOP_RUN,
        "llm.no_balance",
        "llm.add_credit",
        statuses=(402,),
        minimax_codes=(1008, 2056),
        words=r"insufficient_quota|credit.balance|billing_error|billing_not_active",
    ),
    _Kind(
        Remedy.STOP_RUN,
        "llm.no_such_model",
        "llm.check_model_name",
        statuses=(301, 302, 303, 307, 308, 404, 405, 410),
        words=r"model_not_found|model_decommissioned|unknown model",
    ),
    _Kind(
        Remedy.FAIL_ITEM,
        "llm.filtered",
        "llm.use_another_model",
        minimax_codes=(1026, 1027),
        words=r"content_filter|content_policy",
        lasting=True,
    ),
    _Kind(
        Remedy.FAIL_ITEM,
        "llm.over_context",
        "llm.raise_limit_or_cut",
        statuses=(413,),
        words=r"context_length_exceeded|exceed_context_size|prompt is too long|request too large",
    ),
    _Kind(
        Remedy.RETRY,
        "llm.wrote_invalid_json",
        words=r"json_validate_failed",
        maybe_billed=True,
        lasting=True,
    ),
    _Kind(Remedy.SLOW_DOWN, "llm.rate_limited", statuses=(429,), minimax_codes=(1002,)),
    _Kind(Remedy.DROP_SCHEMA, "llm.no_schema", words=r"response_format|json_schema"),
    _UNAVAILABLE,
    _REJECTED,
)
_TRAILING_CODE = re.compile(r"\b([12]\d{3})[)\]]?\.?$")
_TOO_LARGE = re.compile(r"tokens per min.*?limit (\d{1,12}), requested (\d{1,12})")
_CODE = re.compile(r"[a-z]+(?:_[a-z]+){1,5}")


def failure_of(
    model: Model, status: int, headers: Mapping[str, str], body: Mapping[str, Any]
) -> Failure | None:
    """What went wrong, if anything did: an error can come with HTTP 200."""
    error = _error(body)
    if status == 200 and not error:
        return None
    names = [str(error.get(field) or "") for field in ("code", "type", "param")]
    message = str(error.get("message") or "").strip()
    code = _minimax_code(model, names[0], message)
    # Gateways answer 200, and give the real status as the code.
    meant = int(names[0]) if status == 200 and re.fullmatch(r"[45]\d\d", names[0]) else status
    words = " ".join([*names, message, str(error.get("details") or "")]).lower()
    kind = _kind(meant, code, words)
    key = model.key.get_secret_value() if model.key else None
    codes = [name for name in names if _CODE.fullmatch(name) and not (key and len(key) > 3 and key in name)]
    details = ", ".join(dict.fromkeys([f"HTTP {status}", *([f"code {code}"] if code else []), *codes]))
    wait = _retry_after(headers)
    if wait and wait > LONGEST_WAIT and kind.remedy in (Remedy.RETRY, Remedy.SLOW_DOWN):
        cure = Message("llm.wait", minutes=wait / 60)
        return Failure(
            Remedy.STOP_RUN, Message("llm.failed", cause=Message(kind.cause), details=details, cure=cure)
        )
    if kind.remedy is Remedy.FAIL_ITEM and (sizes := _TOO_LARGE.search(words)):
        told = Message("llm.over_token_limit", needed=sizes[2], allowed=sizes[1], details=details)
        return Failure(kind.remedy, told, too_large=(int(sizes[1]), int(sizes[2])))
    variables = model.variables
    advice = kind.cure and Message(kind.cure, key=variables.key, base_url=variables.base_url)
    told = Message("llm.failed", cause=Message(kind.cause), details=details, cure=advice)
    return Failure(kind.remedy, told, wait, kind.maybe_billed, kind.lasting, _cause(kind, meant, words))


def _cause(kind: _Kind, status: int, words: str) -> Cause | None:
    if kind.remedy is Remedy.SLOW_DOWN:
        return None if "rate limit" in words else Cause.BUSY
    if kind is _REJECTED and re.search(r"service.tier|\bflex\b", words):
        return Cause.NO_TIER
    if kind in (_REJECTED, _UNAVAILABLE) and re.search(r"reasoning|\bthink", words):
        return Cause.NO_THINKING_SWITCH
    return Cause.TIMEOUT if status == 408 else None


def _error(body: Mapping[str, Any]) -> Mapping[str, Any]:
    if isinstance(base := body.get("base_resp"), dict) and base.get("status_code") not in (None, 0, "0"):
        return {"code": base["status_code"], "message": base.get("status_msg")}
    if error := body.get("error"):
        return error if isinstance(error, dict) else {"message": error}
    return body if "message" in body and not body.keys() & {"choices", "content", "data"} else {}


def _minimax_code(model: Model, code: str, message: str) -> int | None:
    """MiniMax ends its messages with its own error code. A number that ends another's is no code."""
    if model.provider != "minimax":
        return None
    match = _TRAILING_CODE.fullmatch(code) or _TRAILING_CODE.search(message)
    return int(match[1]) if match else None


def _kind(status: int, code: int | None, words: str) -> _Kind:
    """Matches by the error's words, then by MiniMax's code, and last by the status, which can mislead."""
    return next(
        iter(
            [kind for kind in _KINDS if kind.words and re.search(kind.words, words)]
            + [kind for kind in _KINDS if code in kind.minimax_codes]
            + [kind for kind in _KINDS if status in kind.statuses]
        ),
        _REJECTED if 400 <= status < 500 else _UNAVAILABLE,
    )


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    try:
        seconds = float(value)
    except ValueError:
        if not (date := parsedate_tz(value)):
            return None
        # By the server's own clock, which need not agree with ours.
        now = parsedate_tz(headers.get("date", ""))
        seconds = mktime_tz(date) - (mktime_tz(now) if now else time.time())
    return max(seconds, 0) if math.isfinite(seconds) else None
