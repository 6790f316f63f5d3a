"""Parses an embeddings response: its vectors in the texts' order, the tokens billed, and any failure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lastro.llm.costs import likely_tokens
from lastro.llm.failures import Failure, Remedy, failure_of
from lastro.llm.models import Model, Usage
from lastro.llm.responses import HttpReply, body_of, usage_of
from lastro.messages import Message

# A row of unit length for each text.
Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class VectorReply:
    failure: Failure | None
    usage: Usage = field(default_factory=Usage)
    vectors: Vectors = field(default_factory=lambda: np.empty((0, 0), np.float32))
    # The server answered, but did not count the tokens.
    tokens_estimated: bool = False


def read_vectors(
    model: Model, texts: Sequence[str], reply: HttpReply | Failure, width: int | None
) -> VectorReply:
    """`width` is the length that the vectors must have, if it is known."""
    if isinstance(reply, Failure):
        return VectorReply(reply)
    body = body_of(reply.content)
    usage = usage_of(body)
    if failure := failure_of(model, reply.status, reply.headers, body):
        return VectorReply(failure, usage)
    try:
        vectors = _in_order(body["data"], len(texts))
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return VectorReply(Failure(Remedy.RETRY, Message("models.not_vectors"), maybe_billed=True), usage)
    if width not in (None, given := vectors.shape[1]):
        told = Message("models.other_width", given=given, wanted=width)
        return VectorReply(Failure(Remedy.STOP_RUN, told, maybe_billed=True), usage)
    counted = usage if usage.input_tokens else Usage(sum(map(likely_tokens, texts)))
    return VectorReply(None, counted, vectors, tokens_estimated=not usage.input_tokens)


def _in_order(data: Any, count: int) -> Vectors:
    """Raises unless there is exactly one usable vector for each text."""
    by_index = {item.get("index", place): item["embedding"] for place, item in enumerate(data)}
    rows = np.array([by_index[index] for index in range(count)], dtype=np.float64)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    if len(data) != count or rows.ndim != 2 or not (np.isfinite(lengths).all() and lengths.all()):
        raise ValueError("not a vector for each text")
    return np.asarray(rows / lengths, dtype=np.float32)
