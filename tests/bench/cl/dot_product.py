"""A dot product: a grid-stride loop, then a tree in local memory, with size_t throughout."""

import numpy as np

GROUPS, GROUP, TRIPS = 60, 256, 64
OUTPUTS = ["sums"]
RTOL = 1e-12


def inputs(rng):
    return {"sums": np.zeros(GROUPS)} | {name: rng.random((TRIPS, GROUPS, GROUP)) for name in "ab"}


def launches():
    arguments = ("a", "b", "sums", 8 * GROUP, np.uint64(GROUPS * GROUP * TRIPS))
    return [("dot_product", (GROUPS * GROUP,), (GROUP,), arguments)]


def reference(a, b, sums):
    return {"sums": (a * b).sum((0, 2))}
