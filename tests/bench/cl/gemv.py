"""A matrix times a vector, with a row for each work-item, so that lanes lie far apart."""

import numpy as np

WIDTH, HEIGHT = 1100, 4000
OUTPUTS = ["y"]
RTOL = 2e-5


def inputs(rng):
    shapes = {"matrix": (HEIGHT, WIDTH), "x": WIDTH, "y": HEIGHT}
    return {name: rng.random(shape, np.float32) for name, shape in shapes.items()}


def launches():
    return [("gemv", (HEIGHT,), None, ("matrix", "x", "y", np.uint32(WIDTH)))]


def reference(matrix, x, y):
    return {"y": matrix.astype(np.float64) @ x}
