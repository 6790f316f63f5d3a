"""Parses a Messages or Chat Completions response: its text, the tokens billed, and any failure."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lastro.llm.costs import likely_tokens
from lastro.llm.failures import Cause, Failure, Remedy, failure_of
from lastro.llm.jobs import Json
from lastro.llm.models import Model, Usage
from lastro.messages import Message

_CUT_OFF = ("length", "max_tokens", "model_context_window_exceeded", "pause_turn", "abort", "error")
_REFUSED = ("refusal", "content_filter")
_CONTEXT_SIZES = [2**power for power in range(11, 18)]
# No tokenizer gets so many characters of prose into a token.
_IMPOSSIBLE_CHARS_PER_TOKEN = 6
# A shorter key is a placeholder for a local server, and may be an ordinary word.
_SHORTEST_KEY = 8


@dataclass(frozen=True)
class Response:
    text: str = field(default="", repr=False)
    failure: Failure | None = None
    usage: Usage = field(default_factory=Usage)
    # The model answered, but the server did not count the tokens.
    tokens_estimated: bool = False


class HttpReply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes


def body_of(content: bytes) -> Json:
    try:
        return _object(json.loads(content.decode("utf-8-sig", errors="replace")))
    except (ValueError, RecursionError):
        return {}  # a proxy's page: the status tells what it means


def read_response(
    model: Model, sent: str, status: int, headers: Mapping[str, str], content: bytes
) -> Response:
    body = body_of(content)
    usage = usage_of(body)
    if failure := failure_of(model, status, headers, body):
        return Response("", failure, usage)
    if not (message := _message(body)):
        failure = Failure(Remedy.RETRY, Message("llm.not_an_llm"), maybe_billed=True)
        return Response("", failure, usage)
    text, ending = message
    if model.key and len(key := model.key.get_secret_value()) >= _SHORTEST_KEY:
        text = text.replace(key, "[key]")
    if _was_truncated(model, body, sent, usage.input_tokens):
        failure = Failure(
            Remedy.FAIL_ITEM,
            Message("llm.text_truncated", input_tokens=usage.input_tokens),
            lasting=True,
        )
    elif ending in _REFUSED:
        failure = Failure(Remedy.FAIL_ITEM, Message("llm.model_refused"), lasting=True)
    elif ending in ("length", "max_tokens") and _only_thought(text):
        told = Message("llm.only_thought", place=model.settings_place)
        failure = Failure(Remedy.REPAIR, told, cause=Cause.THINKING)
    elif ending in _CUT_OFF:
        failure = Failure(Remedy.REPAIR, Message("llm.cut_off"), cause=Cause.CUT_OFF)
    estimated = not usage.input_tokens or (bool(text) and not usage.output_tokens)
    usage = replace(
        usage,
        input_tokens=usage.input_tokens or likely_tokens(sent),
        output_tokens=usage.output_tokens or likely_tokens(text),
    )
    return Response("" if failure else text, failure, usage, estimated)


def _message(body: Json) -> tuple[str, object] | None:
    """The text, and why it ended."""
    if isinstance(choices := body.get("choices"), list) and choices:
        choice = _object(choices[0])
        message = _object(choice.get("message"))
        ending = "refusal" if message.get("refusal") else choice.get("finish_reason")
        return _text(message.get("content")), ending
    if "content" in body:
        return _text(body["content"]), body.get("stop_reason")
    return None


def _text(content: object) -> str:
    """Thinking blocks are left out."""
    if isinstance(content, list):
        blocks = map(_object, content)
        return "".join(str(block.get("text") or "") for block in blocks if block.get("type") == "text")
    return content if isinstance(content, str) else ""


def _only_thought(text: str) -> bool:
    """Whether a reply that reached its output limit has no answer in it. Some servers hide the thinking."""
    return not text.strip() or (text.lstrip().startswith("<think>") and "</think>" not in text)


def usage_of(body: Json) -> Usage:
    """Chat Completions counts cached tokens within `prompt_tokens`; Messages, beside `input_tokens`."""
    usage = _object(body.get("usage"))
    counts = _object(usage.get("prompt_tokens_details")) | usage

    def count(*names: str) -> int:
        return next((value for value in map(counts.get, names) if isinstance(value, int) and value > 0), 0)

    read = count("cached_tokens", "cache_read_input_tokens")
    written = count("cache_write_tokens", "cache_creation_input_tokens")
    return Usage(
        input_tokens=max(count("prompt_tokens"), count("input_tokens") + read + written),
        output_tokens=count("completion_tokens", "output_tokens"),
        cache_read_tokens=read,
        cache_write_tokens=written,
        flex=body.get("service_tier") == "flex",
    )


def _was_truncated(model: Model, body: Json, sent: str, tokens: int) -> bool:
    """Ollama silently drops what exceeds its context, so its count stops at a context's size.

    Vendors refuse such a text instead. A proxy can hide that the server is Ollama.
    """
    near_a_size = any(size - 16 <= tokens <= size + 8 for size in _CONTEXT_SIZES)
    if body.get("system_fingerprint") != "fp_ollama":
        impossible = len(sent) > _IMPOSSIBLE_CHARS_PER_TOKEN * tokens
        return model.provider == "compatible" and near_a_size and impossible
    # If the count is exactly the default context or a larger one, a text of ordinary density is enough.
    if any(size - 1 <= tokens <= size for size in _CONTEXT_SIZES[1:]):
        return len(sent) > 3 * tokens
    return near_a_size and len(sent) > 4.5 * tokens


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
