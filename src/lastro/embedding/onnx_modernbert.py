"""Builds the int8 ONNX graph of a ModernBERT network: rotary positions, local attention and a gated MLP."""

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto

from lastro.embedding.model_config import QUERY_TOKENS, ModernShape
from lastro.embedding.onnx_graph import FUSED, Graph
from lastro.embedding.weights import Weights


def build_modernbert(shape: ModernShape, weights: Weights, first_only: bool) -> ModelProto:
    """With `first_only`, it computes only what the state of the first token depends on."""
    graph = _ModernBert(shape, weights)
    states = graph.normalise(graph.words, "embeddings.norm")
    for layer, rows in enumerate(_rows_needed(shape, first_only)):
        states = graph.attend(states, layer, rows)
        states = graph.feed_forward(states, f"layers.{layer}")
    return graph.finish(graph.normalise(states, "final_norm"))


def _rows_needed(shape: ModernShape, first_only: bool) -> list[int | None]:
    """How many of each layer's first rows matter, where not all do. A local layer reads only a few more."""
    needed = [1 if first_only else None]
    for layer in range(shape.num_hidden_layers - 1, 0, -1):
        needed.append(needed[-1] + shape.reach if needed[-1] and shape.is_local(layer) else None)
    return needed[::-1]


class _ModernBert(Graph):
    def __init__(self, shape: ModernShape, weights: Weights) -> None:
        super().__init__(weights)
        self.shape = shape
        self.global_turns = self.turns(shape.global_rope_theta)
        self.local_turns = self.turns(shape.local_rope_theta)
        # See `local_blocks`, in network.py.
        self.block_rows = self.input("block_rows", TensorProto.INT64, "blocks", "size")
        self.block_keys = self.input("block_keys", TensorProto.INT64, "blocks", "keys")
        self.block_mask = self.input("block_mask", TensorProto.FLOAT, "blocks", 1, "size", "keys")

    def turns(self, theta: float) -> tuple[str, str]:
        """The cosine and sine of the angle by which each position turns each pair of a head's numbers."""
        size = self.shape.hidden_size // self.shape.num_attention_heads
        angles = np.outer(np.arange(QUERY_TOKENS), theta ** -(np.arange(0, size, 2) / size))
        return self.constant(np.cos(angles, dtype=np.float32)), self.constant(
            np.sin(angles, dtype=np.float32)
        )

    def attend(self, states: str, layer: int, rows: int | None) -> str:
        name, heads, local = f"layers.{layer}", self.shape.num_attention_heads, self.shape.is_local(layer)
        normal = self.normalise(states, f"{name}.attn_norm") if layer else states
        matrices = np.split(self.weights.floats(f"{name}.attn.Wqkv.weight"), 3)
        query, key, value = self.products(normal, *matrices)
        query = self.rotate(self.first_rows(query, rows), rows, local)
        key = self.rotate(key, rows + self.shape.reach if rows and local else None, local)
        if not local:
            mixed = self.attention(heads, query, key, value)
        elif rows:
            mixed = self.attention(heads, query, key, value, self.band(rows))
        else:
            mixed = self.attend_in_blocks(query, key, value)
        (output,) = self.products(mixed, self.weights.floats(f"{name}.attn.Wo.weight"))
        return self.node("Add", self.first_rows(states, rows), output)

    def rotate(self, states: str, rows: int | None, local: bool) -> str:
        inputs = self.first_rows(self.positions, rows), *(self.local_turns if local else self.global_turns)
        heads = self.shape.num_attention_heads
        return self.node("RotaryEmbedding", states, *inputs, domain=FUSED, num_heads=heads)

    def band(self, rows: int) -> str:
        """The mask of a local layer's first rows, cut to the text's length."""
        distance = np.abs(np.subtract.outer(np.arange(rows), np.arange(rows + self.shape.reach)))
        mask = self.constant(np.where(distance <= self.shape.reach, 0, -np.inf).astype(np.float32))
        tokens = self.node("Shape", self.positions, start=1)
        return self.node("Slice", mask, self.integers(0, 0), self.node("Concat", tokens, tokens, axis=0))

    def attend_in_blocks(self, query: str, key: str, value: str) -> str:
        def pick(states: str, rows: str) -> str:
            return self.node("Gather", self.node("Reshape", states, table), rows)

        table = self.integers(-1, self.shape.hidden_size)
        blocks = pick(query, self.block_rows), pick(key, self.block_keys), pick(value, self.block_keys)
        return pick(self.attention(self.shape.num_attention_heads, *blocks, self.block_mask), self.positions)

    def feed_forward(self, states: str, name: str) -> str:
        normal = self.normalise(states, f"{name}.mlp_norm")
        opening, content = self.products(normal, *np.split(self.weights.floats(f"{name}.mlp.Wi.weight"), 2))
        wide = self.node("Mul", self.activate(opening), content)
        return self.node("Add", states, self.narrow(wide, self.weights.floats(f"{name}.mlp.Wo.weight")))

    def narrow(self, wide: str, matrix: NDArray[np.float32]) -> str:
        """The MLP's output. A few tokens' numbers dwarf the others', so each row is scaled on its own."""
        reach = self.node("ReduceMax", self.node("Abs", wide), self.integers(2))
        reach = self.node("Max", reach, self.constant(np.array(1e-12, np.float32)))
        return self.node("Mul", *self.products(self.node("Div", wide, reach), matrix), reach)

    def activate(self, states: str) -> str:
        if self.shape.hidden_activation == "silu":
            return self.node("QuickGelu", states, domain=FUSED, alpha=1.0)  # x * sigmoid(alpha * x)
        return self.node("Gelu", states)

    def normalise(self, states: str, name: str) -> str:
        scale = self.weight(f"{name}.weight")
        return self.node("LayerNormalization", states, scale, epsilon=self.shape.norm_eps)
