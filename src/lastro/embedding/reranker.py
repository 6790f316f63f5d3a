"""Judges how well a text answers a query, with a cross-encoder that reads both together."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock

import numpy as np

from lastro.embedding.files import ModelFaultError, damaged, require, unavailable
from lastro.embedding.model_config import describe_cross_encoder
from lastro.embedding.network import Network
from lastro.embedding.tokenizer import ModelTokenizer
from lastro.embedding.weights import Weights
from lastro.errors import ModelUnavailableError
from lastro.messages import Message

CURE = Message("stores.search_without_reranking")

_loading = Lock()


class Reranker:
    """A cross-encoder that scores how well texts answer a query. It is thread-safe."""

    def __init__(self, model: str) -> None:
        description = describe_cross_encoder(model)
        self._network = Network(description)
        self._tokenizer = ModelTokenizer(description)
        self._window = description.max_tokens
        file = require(model, "model.safetensors")
        try:
            weights = Weights(file)
            self._hidden, self._output = (
                (weights.floats(f"classifier.{layer}.weight"), weights.floats(f"classifier.{layer}.bias"))
                for layer in ("dense", "out_proj")
            )
        except (OSError, ValueError) as error:
            raise damaged(model, file, error) from error
        if (classes := len(self._output[1])) != 1:
            raise unavailable(model, Message("model_files.classifies", classes=classes))

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """The log-odds that each text answers the query. A text is read up to the model's window."""
        question = _cut(self._tokenizer.ids(query), self._window // 4)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(lambda text: self._score(question, text), texts))

    def _score(self, question: list[int], text: str) -> float:
        # A pair is <s> query </s></s> text </s>.
        pair = _cut([*question, question[-1], *self._tokenizer.ids(text)[1:]], self._window)
        hidden = np.tanh(self._hidden[0] @ self._network.states(pair)[0] + self._hidden[1])
        return float((self._output[0] @ hidden + self._output[1])[0])


def load_reranker(model: str) -> Reranker:
    """The model, loaded once a process and built once a machine. Raises `ModelUnavailableError`."""
    try:
        with _loading:
            return _reranker(model)
    except ModelFaultError as fault:
        raise ModelUnavailableError(
            Message("stores.reranker_fault", model=model, cause=fault.cause, cure=CURE)
        ) from fault


@cache
def _reranker(model: str) -> Reranker:
    return Reranker(model)


def _cut(ids: list[int], most: int) -> list[int]:
    """Truncates token ids, but keeps the closing special token."""
    return ids if len(ids) <= most else [*ids[: most - 1], ids[-1]]
