"""A transpose through a padded local tile, whose columns are read with a stride."""

import numpy as np

N = 2000
OUTPUTS = ["out"]


def inputs(rng):
    return {"matrix": rng.random((N, N), np.float32), "out": np.zeros((N, N), np.float32)}


def launches():
    return [("transpose", (N, N), (16, 16), ("matrix", "out", np.int32(N)))]


def reference(matrix, out):
    return {"out": matrix.T}
