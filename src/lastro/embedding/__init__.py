"""Turns text into vectors. The heavy libraries load with the model, not with this package."""

import gc
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from lastro.embedding.estimate import ENDPOINT_TOKENIZER, ESTIMATING_TOKENIZER
from lastro.embedding.heap import trim_heap
from lastro.embedding.model_config import describe
from lastro.model import Tokenizer
from lastro.settings import EmbeddingSettings

if TYPE_CHECKING:
    from lastro.embedding.encoder import Encoder
    from lastro.embedding.tokenizer import ModelTokenizer

__all__ = [
    "ENDPOINT_TOKENIZER",
    "ESTIMATING_TOKENIZER",
    "load_encoder",
    "load_tokenizer",
    "model_dimensions",
    "unload_encoder",
    "unload_tokenizer",
]

# So that a collection can be created before the model has ever been downloaded.
KNOWN_DIMENSIONS = {
    "ibm-granite/granite-embedding-97m-multilingual-r2": 384,
    "ibm-granite/granite-embedding-107m-multilingual": 384,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": 384,
}

# Threads that ask at once must not each load a copy.
_loading = Lock()


def model_dimensions(settings: EmbeddingSettings) -> int:
    """The length of the model's vectors. Never needs its weights. Raises `ModelUnavailableError`."""
    return KNOWN_DIMENSIONS.get(settings.model) or describe(settings.model).shape.hidden_size


def load_tokenizer(settings: EmbeddingSettings) -> Tokenizer:
    """The model's own tokenizer, loaded once a process. Raises `ModelUnavailableError`."""
    if settings.endpoint:
        return ENDPOINT_TOKENIZER
    with _loading:
        return _tokenizer(settings.model)


def load_encoder(settings: EmbeddingSettings) -> "Encoder":
    """The model, loaded once a process and built once a machine. Raises `ModelUnavailableError`."""
    with _loading:
        return _encoder(settings.model)


def unload_encoder() -> None:
    """Frees the model's memory. It is loaded again when next needed."""
    with _loading:
        _encoder.cache_clear()
    trim_heap()


def unload_tokenizer() -> None:
    """Frees the tokenizer's memory, unless the encoder or a caller still holds it."""
    with _loading:
        _tokenizer.cache_clear()
    gc.collect()  # it and its cache of words refer to each other
    trim_heap()


@cache
def _tokenizer(model: str) -> "ModelTokenizer":
    from lastro.embedding.tokenizer import ModelTokenizer

    tokenizer = ModelTokenizer(describe(model))
    trim_heap()  # a third of what it took was scaffolding
    return tokenizer


@cache
def _encoder(model: str) -> "Encoder":
    from lastro.embedding.encoder import Encoder
    from lastro.embedding.network import Network

    description = describe(model)
    return Encoder(Network(description), _tokenizer(model), description.pooling)
