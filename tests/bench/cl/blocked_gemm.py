"""A product with 8x8 groups, a 4x4 block in registers, and pointers that advance across barriers."""

import numpy as np

N = 640
OUTPUTS = ["c"]
RTOL = 2e-5


def inputs(rng):
    return {name: rng.random((N, N), np.float32) for name in "abc"}


def launches():
    return [("gemm", (N // 4, N // 4), (8, 8), (np.int32(N), "a", "b", "c"))]


def reference(a, b, c):
    return {"c": a.astype(np.float64) @ b}
