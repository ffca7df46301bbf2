"""An edge filter on bytes, over a flat range that the kernel divides into rows."""

import numpy as np

WIDTH, HEIGHT = 1920, 1080
OUTPUTS = ["out"]
ATOL = 1


def inputs(rng):
    return {name: rng.integers(0, 100, (HEIGHT, WIDTH), np.uint8) for name in ("plane", "out")}


def launches():
    return [("sobel", (WIDTH * HEIGHT,), (128,), ("plane", "out", *np.int32([WIDTH, HEIGHT])))]


def reference(plane, out):
    def slope(plane):
        difference = plane[:, 2:] - plane[:, :-2]
        return difference[:-2] + 2 * difference[1:-1] + difference[2:]

    plane, out = plane.astype(np.float64), out.astype(np.float64)
    out[1:-1, 1:-1] = np.hypot(slope(plane), slope(plane.T).T).clip(0, 255).astype(np.uint8)
    return {"out": out}
