"""A radix-2 Stockham transform of complex numbers, with sincos for its factors."""

import numpy as np

BITS = 18
OUTPUTS = ["even"]
ATOL = 0.02


def inputs(rng):
    return {name: rng.standard_normal((1 << BITS, 2), np.float32) for name in ("even", "odd")}


def launches():
    pairs = [("even", "odd"), ("odd", "even")]
    return [("butterfly", (1 << BITS - 1,), (128,), (*pairs[bit % 2], np.int32(1 << bit))) for bit in range(BITS)]


def reference(even, odd):
    return {"even": np.fft.fft(even[:, 0] + 1j * even[:, 1]).view(np.float64).reshape(-1, 2)}
