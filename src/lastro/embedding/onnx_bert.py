"""Builds the int8 ONNX graph of a BERT or XLM-RoBERTa network."""

import numpy as np
from onnx import ModelProto

from lastro.embedding.model_config import Shape
from lastro.embedding.onnx_graph import Graph
from lastro.embedding.weights import Weights


def build_bert(shape: Shape, weights: Weights, first_only: bool) -> ModelProto:
    """With `first_only`, the last layer computes the state of the first token alone."""
    graph = _Bert(shape, weights)
    states = graph.embed()
    for layer in range(shape.num_hidden_layers):
        last = layer == shape.num_hidden_layers - 1
        states = graph.attend(states, f"encoder.layer.{layer}.attention", first_only and last)
        states = graph.feed_forward(states, f"encoder.layer.{layer}")
    return graph.finish(states)


class _Bert(Graph):
    def __init__(self, shape: Shape, weights: Weights) -> None:
        super().__init__(weights)
        self.shape = shape

    def embed(self) -> str:
        places = self.weights.floats("embeddings.position_embeddings.weight")[self.shape.first_position :]
        first_segment = self.weights.floats("embeddings.token_type_embeddings.weight")[0]
        added = self.node("Gather", self.constant(places + first_segment), self.positions)
        return self.add_and_normalise(self.words, added, "embeddings.LayerNorm")

    def attend(self, states: str, name: str, first_only: bool) -> str:
        query, key, value = self.linear(
            states, *(f"{name}.self.{part}" for part in ("query", "key", "value"))
        )
        if first_only:
            states, query = self.first_rows(states, 1), self.first_rows(query, 1)
        mixed = self.attention(self.shape.num_attention_heads, query, key, value)
        (output,) = self.linear(mixed, f"{name}.output.dense")
        return self.add_and_normalise(states, output, f"{name}.output.LayerNorm")

    def feed_forward(self, states: str, name: str) -> str:
        # The normalisation just before magnifies a few channels, which would leave the rest few of the 256
        # levels. That gain moves from the states to the weights.
        gain = np.abs(self.weights.floats(f"{name}.attention.output.LayerNorm.weight"))
        gain = np.maximum(gain / np.median(gain), 1)
        level = self.node("Mul", states, self.constant(1 / gain))
        matrix = self.weights.floats(f"{name}.intermediate.dense.weight") * gain
        bias = self.weight(f"{name}.intermediate.dense.bias")
        wide = self.node("Gelu", *self.products(level, matrix, biases=(bias,)))
        (output,) = self.linear(wide, f"{name}.output.dense")
        return self.add_and_normalise(states, output, f"{name}.output.LayerNorm")

    def linear(self, states: str, *names: str) -> list[str]:
        matrices = (self.weights.floats(f"{name}.weight") for name in names)
        return self.products(states, *matrices, biases=tuple(self.weight(f"{name}.bias") for name in names))

    def add_and_normalise(self, states: str, update: str, name: str) -> str:
        # On a CPU these two nodes take a fifth of the time of the fused SkipLayerNormalization.
        total = self.node("Add", states, update)
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.node("LayerNormalization", total, scale, bias, epsilon=self.shape.layer_norm_eps)
