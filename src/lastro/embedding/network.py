"""Runs a BERT or ModernBERT network on onnxruntime."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from lastro.embedding.files import damaged, require
from lastro.embedding.model_cache import load_build
from lastro.embedding.model_config import Description, ModernShape
from lastro.embedding.weights import Weights, as_floats

# Raise it with any change to what the onnx_*.py modules build.
GRAPH_VERSION = 4
BLOCK_TOKENS = 64


class Network:
    """A network in ONNX Runtime. It is thread-safe: a call uses one core, and releases the GIL."""

    def __init__(self, description: Description) -> None:
        model, shape = description.model, description.shape
        file = require(model, "model.safetensors")
        try:
            # Most of the model, of which a corpus uses few rows: it stays on disk, out of the graph.
            weights = Weights(file)
            self._words = weights.stored(weights.word_table)
        except (OSError, ValueError) as error:
            raise damaged(model, file, error) from error
        recipe = f"graph {GRAPH_VERSION} {description.pooling} {shape.model_dump_json()}"
        self._session = load_build(model, file, recipe, lambda: _build(file, description), _open)
        self.width = shape.hidden_size
        self._reach = shape.reach if isinstance(shape, ModernShape) else None

    def states(self, ids: Sequence[int]) -> NDArray[np.float32]:
        """The last layer's state of each token of one text. With CLS pooling, of the first alone."""
        inputs: dict[str, NDArray[Any]] = {
            "words": as_floats(self._words[ids])[np.newaxis],
            "positions": np.arange(len(ids), dtype=np.int64)[np.newaxis],
        }
        if self._reach is not None:
            inputs |= local_blocks(len(ids), self._reach)
        states: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return states


def local_blocks(tokens: int, reach: int) -> dict[str, NDArray[Any]]:
    """Lays a text out for the layers in which a token attends only to those within `reach` of it.

    Each block of rows is scored against the keys near it, so the work grows with the length, not its square.
    """
    blocks = 1 if tokens <= 2 * (reach + BLOCK_TOKENS) else -(-tokens // BLOCK_TOKENS)
    size = -(-tokens // blocks)
    width = min(size + 2 * reach, tokens)
    starts = np.arange(blocks, dtype=np.int64)[:, np.newaxis] * size
    rows = np.minimum(starts + np.arange(size), tokens - 1)
    keys = np.clip(starts - reach, 0, tokens - width) + np.arange(width)
    near = np.abs(rows[:, np.newaxis, :, np.newaxis] - keys[:, np.newaxis, np.newaxis]) <= reach
    mask = np.where(near, np.float32(0), np.float32(-np.inf))
    return {"block_rows": rows, "block_keys": keys, "block_mask": mask}


def _build(file: Path, description: Description) -> bytes:
    from lastro.embedding.onnx_bert import build_bert
    from lastro.embedding.onnx_modernbert import build_modernbert

    # A mapping of its own, so that the pages read here leave memory when the build ends.
    shape, weights, first_only = description.shape, Weights(file), description.pooling == "cls"
    if isinstance(shape, ModernShape):
        return bytes(build_modernbert(shape, weights, first_only).SerializeToString())
    return bytes(build_bert(shape, weights, first_only).SerializeToString())


def _open(built: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Cores are shared out by text, so that no thread waits for another.
    options.intra_op_num_threads = 1
    # The graph's operators are already chosen: onnxruntime would fuse some into slower ones.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        # Its fallback would print to stdout.
        return onnxruntime.InferenceSession(built, options, ["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ValueError(str(error)) from error
