import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from lastro.embedding.onnx_graph import quantise

MATRICES = arrays(np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.integers(-9999, 9999))


@given(MATRICES)
def test_no_pair_of_products_overflows_sixteen_bits(matrix):
    whole, _ = quantise(matrix / 1000)
    for row in range(0, len(whole), 2):
        assert np.abs(255 * whole[row : row + 2].astype(int).sum(axis=0)).max() <= np.iinfo(np.int16).max


@given(MATRICES)
def test_each_column_keeps_at_least_seven_bits(matrix):
    whole, scales = quantise(matrix)
    assert (np.abs(whole * scales - matrix) <= np.abs(matrix).max(axis=0) / 126).all()
