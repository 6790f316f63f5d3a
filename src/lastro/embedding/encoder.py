"""Turns texts into dense vectors, on every core."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from lastro.embedding.cores import usable_cores
from lastro.embedding.model_config import Pooling
from lastro.embedding.network import Network
from lastro.embedding.tokenizer import ModelTokenizer


class Encoder:
    """Embeds texts. It is thread-safe, and a text's vector does not depend on the rest of its batch."""

    def __init__(self, network: Network, tokenizer: ModelTokenizer, pooling: Pooling) -> None:
        self.dimensions = network.width
        self._network = network
        self._tokenizer = tokenizer
        self._pooling = pooling

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row of unit length for each text. A text is read up to the model's window."""
        vectors = np.empty((len(texts), self.dimensions), dtype=np.float32)
        with ThreadPoolExecutor(len(usable_cores())) as pool:
            for row, vector in enumerate(
                pool.map(lambda text: self._vector(self._tokenizer.ids(text)), texts)
            ):
                vectors[row] = vector
        return vectors

    def encode_query(self, text: str) -> NDArray[np.float32]:
        return self._vector(self._tokenizer.query_ids(text))

    def _vector(self, ids: Sequence[int]) -> NDArray[np.float32]:
        vector = _pool(self._network.states(ids), self._pooling)
        return vector / np.linalg.norm(vector)


def _pool(states: NDArray[np.float32], pooling: Pooling) -> NDArray[np.float32]:
    match pooling:
        case "mean":
            return np.asarray(states.mean(axis=0))
        case "max":
            return np.asarray(states.max(axis=0))
        case "cls":
            return np.asarray(states[0])
