"""Builds the int8 ONNX graph of a ModernBERT network: rotary positions, local attention and a gated MLP."""

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto

from lastro.embedding.model_config import QUERY_TOKENS, ModernShape
from lastro.embedding.onnx_graph import FUSED, Graph
from lastro.embedding.weights import Weights


def build_modernbert(shape: ModernShape, weights: Weights, first_only: bool) -> ModelProto:
    """With `first_only`, the last layer computes the state of the first token alone."""
    graph = _ModernBert(shape, weights)
    states = graph.normalise(graph.words, "embeddings.norm")
    for layer in range(shape.num_hidden_layers):
        states = graph.attend(states, layer, first_only and layer == shape.num_hidden_layers - 1)
        states = graph.feed_forward(states, f"layers.{layer}")
    return graph.finish(graph.normalise(states, "final_norm"))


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

    def attend(self, states: str, layer: int, first_only: bool) -> str:
        name, heads = f"layers.{layer}", self.shape.num_attention_heads
        local = layer % self.shape.global_attn_every_n_layers != 0
        normal = self.normalise(states, f"{name}.attn_norm") if layer else states
        query, key, value = self.products(
            normal, *np.split(self.weights.floats(f"{name}.attn.Wqkv.weight"), 3)
        )
        turns = self.local_turns if local else self.global_turns
        query, key = (
            self.node("RotaryEmbedding", part, self.positions, *turns, domain=FUSED, num_heads=heads)
            for part in (query, key)
        )
        if local:
            mixed = self.attend_locally(query, key, value)
            mixed = self.first_row(mixed) if first_only else mixed
        else:
            mixed = self.attention(heads, self.first_row(query) if first_only else query, key, value)
        (output,) = self.products(mixed, self.weights.floats(f"{name}.attn.Wo.weight"))
        return self.node("Add", self.first_row(states) if first_only else states, output)

    def attend_locally(self, query: str, key: str, value: str) -> str:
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
        reach = self.node("Max", reach, self.constant(np.float32([1e-12])))
        return self.node("Mul", *self.products(self.node("Div", wide, reach), matrix), reach)

    def activate(self, states: str) -> str:
        if self.shape.hidden_activation == "silu":
            return self.node("QuickGelu", states, domain=FUSED, alpha=1.0)  # x * sigmoid(alpha * x)
        return self.node("Gelu", states)

    def normalise(self, states: str, name: str) -> str:
        scale = self.weight(f"{name}.weight")
        return self.node("LayerNormalization", states, scale, epsilon=self.shape.norm_eps)
