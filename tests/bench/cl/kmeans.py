"""The nearest centre for each point, where points are structs of several floats."""

import numpy as np

N, CENTRES = 1 << 18, 40
OUTPUTS = ["labels"]
OUTLIERS = 1e-4  # Rounding decides between centres that are equally near.


def inputs(rng):
    points, centres = (rng.random((count, 6), np.float32) for count in (N, CENTRES))
    return {"points": points, "centres": centres, "labels": np.zeros(N, np.int32)}


def launches():
    return [("nearest", (N,), (64,), ("points", "centres", "labels", np.int32(CENTRES)))]


def reference(points, centres, labels):
    return {"labels": np.argmin([((points - centre)[:, :5] ** 2).sum(1) for centre in centres], 0)}
