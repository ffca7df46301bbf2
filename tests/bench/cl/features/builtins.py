"""Each class of built-in function, on one value or vector for each work-item."""

import math

import numpy as np

SIZES = {"small": (1 << 12, 50), "large": (1 << 21, 1)}


def bits_set(x):
    return np.unpackbits(x.view(np.uint8)).reshape(-1, 32).sum(1, dtype=np.uint32)


def unit(x):
    rows = x.reshape(-1, 4)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


# The type, what is made of `x`, and the same in numpy.
CLASSES = {
    "exponential": ("float", "exp(x) + log(x) + exp2(x)", lambda x: np.exp(x) + np.log(x) + np.exp2(x)),
    "trigonometric": (
        "float",
        "sin(9 * x) + cos(30 * x) + tan(x)",
        lambda x: np.sin(9 * x) + np.cos(30 * x) + np.tan(x),
    ),
    "inverse": ("float", "asin(x) + atan2(x, 1 - x)", lambda x: np.arcsin(x) + np.arctan2(x, 1 - x)),
    "hyperbolic": ("float", "tanh(3 * x) + sinh(x)", lambda x: np.tanh(3 * x) + np.sinh(x)),
    "power": ("float", "pow(x, 2.2f) + cbrt(x)", lambda x: x**2.2 + np.cbrt(x)),
    "root": ("float", "sqrt(x) + rsqrt(x + 1) + 1 / (x + 2)", lambda x: np.sqrt(x) + (x + 1) ** -0.5 + 1 / (x + 2)),
    "special": ("float", "erf(x) + lgamma(x)", np.vectorize(lambda x: math.erf(x) + math.lgamma(x))),
    "native": ("float", "native_exp(x) + native_sin(x) + native_rsqrt(x)", lambda x: np.exp(x) + np.sin(x) + x**-0.5),
    "rounding": (
        "float",
        "floor(8 * x) + fmod(8 * x, 0.75f) + round(4 * x)",
        lambda x: np.floor(8 * x) + np.fmod(8 * x, 0.75) + np.floor(4.0 * x + 0.5),
    ),
    "common": (
        "float",
        "smoothstep(0.0f, 1.0f, x) + mix(x, 2.0f, 0.25f) + clamp(x, 0.2f, 0.7f)",
        lambda x: x * x * (3 - 2 * x) + 0.75 * x + 0.5 + x.clip(0.2, 0.7),
    ),
    "geometric": ("float4", "normalize(x) * length(x) + normalize(x)", lambda x: x + unit(x).ravel()),
    "wide": ("float16", "x * x.sfedcba9876543210 + 1", lambda x: x * x.reshape(-1, 16)[:, ::-1].ravel() + 1),
    "double": ("double", "exp(x) + log(x) + sin(x)", lambda x: np.exp(x) + np.log(x) + np.sin(x)),
    "bits": (
        "uint",
        "popcount(x) + rotate(x, 7u) + mul_hi(x, x)",
        lambda x: bits_set(x) + (x << 7 | x >> 25) + (x.astype(np.uint64) ** 2 >> 32).astype(np.uint32),
    ),
    "division": ("uint", "x / (x % 1000 + 1)", lambda x: x // (x % 1000 + 1)),
    "long": (
        "ulong",
        "(x ^ x >> 31) * 0xbf58476d1ce4e5b9",
        lambda x: (x ^ x >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9),
    ),
    "convert": (
        "uchar4",
        "convert_uchar4_sat_rte(convert_float4(x) * 1.5f - 40)",
        lambda x: np.rint(x * 1.5 - 40).clip(0, 255),
    ),
    "saturate": ("uchar16", "add_sat(x, x >> (uchar)1)", lambda x: (x.astype(int) + (x >> 1)).clip(0, 255)),
}
DTYPES = {"float": np.float32, "double": np.float64, "uint": np.uint32, "ulong": np.uint64, "uchar": np.uint8}


def workload(kind, expression, model, count, repeats):
    scalar = kind.rstrip("0123456789")
    dtype, lanes = DTYPES[scalar], int(kind.removeprefix(scalar) or 1)
    is_float = np.issubdtype(dtype, np.floating)

    def inputs(rng):
        x = rng.uniform(0.01, 0.99, count) if is_float else rng.integers(0, np.iinfo(dtype).max, count, dtype)
        return {"x": x.astype(dtype), "out": np.zeros(count, dtype)}

    body = f"{kind} x = in[get_global_id(0)]; out[get_global_id(0)] = {expression};"
    return {
        "SOURCE": f"kernel void apply(global const {kind} *in, global {kind} *out) {{ {body} }}",
        "inputs": inputs,
        "launches": lambda: [("apply", (count // lanes,), None, ("x", "out"))] * repeats,
        "reference": lambda x, out: {"out": model(x)},
        "ATOL": (2e-3 if "native" in expression else 2e-5) if is_float else 0,
        "RTOL": (2e-3 if "native" in expression else 0),
    }


OUTPUTS = ["out"]
VARIANTS = {f"{name}/{size}": workload(*CLASSES[name], *SIZES[size]) for name in CLASSES for size in SIZES}
