"""Atomic operations, on one counter or on many."""

import numpy as np

SIZES = {"small": (1 << 12, 20), "large": (1 << 20, 1)}
COUNTERS = 1 << 16

# What each work-item does with its `key`, and what all of them leave in the counters.
KINDS = {
    "counter": ("if (key & 1) atomic_inc(out);", lambda keys: np.bincount(keys[keys % 2 == 1] * 0, None, COUNTERS)),
    "maximum": ("atomic_max(out, key);", lambda keys: np.pad([keys.max()], (0, COUNTERS - 1))),
    "scattered": ("atomic_add(out + key, 3);", lambda keys: 3 * np.bincount(keys, None, COUNTERS)),
    "exchange": (
        "uint old; do old = out[key]; while (atomic_cmpxchg(out + key, old, old + 1) != old);",
        lambda keys: np.bincount(keys, None, COUNTERS),
    ),
    "local": (
        "local uint sum; if (!get_local_id(0)) sum = 0; barrier(CLK_LOCAL_MEM_FENCE); atomic_add(&sum, key & 7);"
        "barrier(CLK_LOCAL_MEM_FENCE); if (!get_local_id(0)) atomic_add(out, sum);",
        lambda keys: np.pad([(keys & 7).sum()], (0, COUNTERS - 1)),
    ),
}


def workload(name, count, repeats):
    statement, model = KINDS[name]
    head = "kernel void count(global const uint *keys, volatile global uint *out)"
    return {
        "SOURCE": f"{head} {{ uint key = keys[get_global_id(0)]; {statement} }}",
        "inputs": lambda rng: {
            "keys": rng.integers(0, COUNTERS, count, np.uint32),
            "out": np.zeros(COUNTERS, np.uint32),
        },
        "launches": lambda: [("count", (count,), (256,), ("keys", "out"))] * repeats,
        "reference": lambda keys, out: {"out": model(keys) * (1 if name == "maximum" else repeats)},
    }


OUTPUTS = ["out"]
VARIANTS = {f"{name}/{size}": workload(name, *SIZES[size]) for name in KINDS for size in SIZES}
