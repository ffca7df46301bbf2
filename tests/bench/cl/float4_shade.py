"""Vertex lighting written in float4: geometric built-ins, swizzles and a saturating pack."""

import numpy as np

N, LIGHTS = 1 << 20, 4
OUTPUTS = ["colours"]
ATOL = 1


def inputs(rng):
    scene = rng.random((4 + 2 * LIGHTS, 4), np.float32)
    scene[4::2] = rng.normal(0, 10, (LIGHTS, 4))
    return {
        "positions": rng.standard_normal((N, 4), np.float32),
        "normals": rng.standard_normal((N, 4), np.float32),
        "colours": np.zeros((N, 4), np.uint8),
        "scene": scene,
    }


def launches():
    return [("shade", (N,), (64,), ("positions", "normals", "colours", "scene", np.int32(LIGHTS)))]


def normalize(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def reference(positions, normals, colours, scene):
    position, normal = positions.astype(np.float64) @ scene[:4].T, normalize(normals)
    colour = np.full((N, 4), 0.05)
    for place, tint in zip(scene[4::2], scene[5::2], strict=True):
        colour += tint * (normal * normalize(place - position)).sum(1, keepdims=True).clip(0)
    return {"colours": np.rint((0.75 * colour + 0.25 * colour[:, [2, 1, 0, 3]]).clip(0, 1) * 255)}
