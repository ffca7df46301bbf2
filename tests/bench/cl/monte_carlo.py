"""Counts random points in a circle, with a 64-bit generator in a struct and a global atomic."""

import numpy as np

N, POINTS = 1 << 16, 200
OUTPUTS = ["hits"]
ATOL = 20  # Rounding decides points on the edge.


def inputs(rng):
    return {"seeds": rng.integers(0, 1 << 63, N, np.uint64), "hits": np.zeros(1, np.uint32)}


def launches():
    return [("count_hits", (N,), (64,), ("seeds", "hits", np.int32(POINTS)))]


def reference(seeds, hits):
    def draws(state):
        while True:
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            yield (state >> np.uint64(40)) / 16777216.0

    random = draws(seeds)
    return {"hits": np.array([sum((next(random) ** 2 + next(random) ** 2 < 1).sum() for _ in range(POINTS))])}
