"""A bitonic sort, with a launch for each step. Indices come from bit operations."""

import numpy as np

BITS = 18
OUTPUTS = ["keys"]


def inputs(rng):
    return {"keys": rng.integers(0, 1 << 32, 1 << BITS, np.uint32)}


def launches():
    steps = [(2 << stage, 1 << step) for stage in range(BITS) for step in range(stage, -1, -1)]
    return [("sort_step", (1 << BITS - 1,), (256,), ("keys", *np.uint32(step))) for step in steps]


def reference(keys):
    return {"keys": np.sort(keys)}
