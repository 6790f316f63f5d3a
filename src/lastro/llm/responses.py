"""Reads an HTTP response of either protocol: its text, its bill, and whether it is whole."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lastro.llm.costs import likely_tokens
from lastro.llm.failures import Failure, Remedy, failure_of
from lastro.llm.jobs import Json
from lastro.llm.models import Model

_CUT_OFF = ("length", "max_tokens", "model_context_window_exceeded", "pause_turn", "abort", "error")
_REFUSED = ("refusal", "content_filter")
_CONTEXT_SIZES = [2**power for power in range(11, 18)]
# A shorter key is a stand-in for a local server, and may be an ordinary word.
_SHORTEST_KEY = 8


@dataclass(frozen=True)
class Response:
    text: str = field(default="", repr=False)
    failure: Failure | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    # The model answered, but the server did not count the tokens.
    tokens_estimated: bool = False


def read_response(
    model: Model, sent: str, status: int, headers: Mapping[str, str], content: bytes
) -> Response:
    try:
        body = _object(json.loads(content.decode("utf-8-sig", errors="replace")))
    except (ValueError, RecursionError):
        body = {}  # a proxy's page: the status tells what it means
    input_tokens, output_tokens = _usage(_object(body.get("usage")))
    if failure := failure_of(model, status, headers, body):
        return Response("", failure, input_tokens, output_tokens)
    if not (message := _message(body)):
        failure = Failure(Remedy.RETRY, "the response is not an LLM's. Check the base URL", maybe_billed=True)
        return Response("", failure, input_tokens, output_tokens)
    text, ending = message
    if model.key and len(key := model.key.get_secret_value()) >= _SHORTEST_KEY:
        text = text.replace(key, "[key]")
    if "choices" in body and _was_truncated(sent, input_tokens):
        failure = Failure(
            Remedy.FAIL_ITEM,
            f"the server read only {input_tokens} tokens of the text. "
            "Raise its context size (for Ollama, OLLAMA_CONTEXT_LENGTH)",
            lasting=True,
        )
    elif ending in _REFUSED:
        failure = Failure(
            Remedy.FAIL_ITEM, "the model refused to answer. Use another model for this text", lasting=True
        )
    elif ending in _CUT_OFF:
        failure = Failure(Remedy.REPAIR, "the reply was cut off before its end")
    return Response(
        "" if failure else text,
        failure,
        input_tokens or likely_tokens(sent),
        output_tokens or likely_tokens(text),
        tokens_estimated=not input_tokens or (bool(text) and not output_tokens),
    )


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


def _usage(usage: Json) -> tuple[int, int]:
    def count(*names: str) -> int:
        return sum(value for value in map(usage.get, names) if isinstance(value, int) and value > 0)

    return (
        count("prompt_tokens")
        or count("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"),
        count("completion_tokens") or count("output_tokens"),
    )


def _was_truncated(sent: str, tokens: int) -> bool:
    """Ollama drops what exceeds its context, and says nothing. Its count then stops at a context's size."""
    # With the default context or a larger one full to the brim, a text of ordinary density is sign enough.
    if any(size - 1 <= tokens <= size for size in _CONTEXT_SIZES[1:]):
        return len(sent) > 3 * tokens
    return any(size - 16 <= tokens <= size + 8 for size in _CONTEXT_SIZES) and len(sent) > 4.5 * tokens


def _object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}
