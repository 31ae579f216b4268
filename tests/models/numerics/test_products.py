"""The padded products against numpy's."""

import numpy as np
import pytest
from scipy import sparse

from topiclens.models.numerics.products import Columns, product, transposed_product


@pytest.mark.parametrize("width", [1, 15, 16, 17, 40])
def test_products_are_numpys_followed_by_zeros(width):
    rng = np.random.default_rng(width)
    table = rng.random((9, 12), np.float32) * (rng.random((9, 12)) < 0.3)
    table[2] = table[:, 5] = 0
    for multiply, left in ((product, table), (transposed_product, table.T)):
        dense = rng.normal(size=(left.shape[1], width))
        found = multiply(sparse.csc_matrix(table), dense)
        np.testing.assert_allclose(found[:, :width], left @ dense, atol=1e-5)
        assert not found[:, width:].any()


@pytest.mark.parametrize("rows", [2**16, 2**16 + 1])
def test_packed_columns_reach_their_last_row(rows):
    matrix = Columns.of(sparse.csc_matrix(([2], ([rows - 1], [0])), (rows, 1), np.float32))
    assert product(matrix, np.array([[3]]))[[0, -1], 0].tolist() == [0, 6]
