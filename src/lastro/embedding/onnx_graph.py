"""The parts that the ONNX graphs of all networks are made of: nodes, constants and int8 products.

A graph reads one text. At a hundred tokens the matrix products already run at full speed, so a batch
would add only padding and masks, and make the quantisation of a text depend on its neighbours.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from lastro.embedding.weights import Weights

FUSED = "com.microsoft"
ABSENT = ""


def quantise(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and a scale for each column, that stand for an (inputs, outputs) matrix.

    x86 CPUs without VNNI add the products of each two neighbouring inputs in 16 bits, and saturate.
    Activations reach 255, so two neighbouring weights may sum to at most 128. Bounding the pairs keeps
    more precision than the usual cure, which is to give up one bit of every weight.
    """
    pairs = matrix[:-1:2] + matrix[1::2]
    # Rounding moves a pair's sum by at most 1.
    reach = np.maximum(np.abs(matrix).max(axis=0), np.abs(pairs).max(axis=0, initial=0))
    scales = np.where(reach > 0, reach / 127, 1).astype(np.float32)
    return np.rint(matrix / scales).astype(np.int8), scales


class Graph:
    """Builds an ONNX graph. Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self.words = self.input("words", TensorProto.FLOAT, 1, "tokens", "width")
        self.positions = self.input("positions", TensorProto.INT64, 1, "tokens")

    def input(self, name: str, kind: int, *shape: int | str) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def finish(self, states: str) -> ModelProto:
        """The graph whose result is `states`, with a row a token."""
        outputs = [helper.make_tensor_value_info(states, TensorProto.FLOAT, [1, "rows", "width"])]
        return helper.make_model(
            helper.make_graph(self._nodes, "network", self._inputs, outputs, self._constants),
            opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid(FUSED, 1)],
            ir_version=11,
        )

    def products(
        self, states: str, *matrices: NDArray[np.float32], biases: tuple[str, ...] = ()
    ) -> list[str]:
        """The states, quantised once, times each (outputs, inputs) matrix."""
        whole, scale, zero = self.outputs("DynamicQuantizeLinear", 3, states)
        results = []
        for matrix, bias in zip(matrices, biases or [ABSENT] * len(matrices), strict=True):
            weights, scales = quantise(matrix.T)
            inputs = whole, self.constant(weights), scale, self.constant(scales), zero, ABSENT, bias
            results.append(self.node("MatMulIntegerToFloat", *inputs, domain=FUSED))
        return results

    def attention(self, heads: int, query: str, key: str, value: str, mask: str = ABSENT) -> str:
        return self.node("Attention", query, key, value, mask, q_num_heads=heads, kv_num_heads=heads)

    def first_rows(self, states: str, count: int | None) -> str:
        """At most so many rows. None is all of them."""
        if count is None:
            return states
        return self.node("Slice", states, self.integers(0), self.integers(count), self.integers(1))

    def weight(self, name: str) -> str:
        return self.constant(self.weights.floats(name))

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, dtype=np.int64))

    def constant(self, value: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        return self.outputs(operator, 1, *inputs, **attributes)[0]

    def outputs(self, operator: str, count: int, *inputs: str, **attributes: Any) -> list[str]:
        name = f"{operator}{len(self._nodes)}"
        results = [f"{name}.{number}" for number in range(count)]
        self._nodes.append(helper.make_node(operator, inputs, results, name=name, **attributes))
        return results
