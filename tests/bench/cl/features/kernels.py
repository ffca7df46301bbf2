"""Shapes of kernel: very long, doing nothing, and with a loop over much data in each of a few work-items."""

import numpy as np

HEAD = "kernel void work(global uint *out) { size_t i = get_global_id(0);"


def workload(body, items, count, repeats, model, waits=False):
    def reference(out):
        for _ in range(repeats):
            out = model(out)
        return {"out": out}

    return {
        "SOURCE": f"{HEAD} {body} }}",
        "inputs": lambda rng: {"out": rng.integers(0, 1 << 32, count, np.uint32)},
        "launches": lambda: [("work", (items,), None, ("out",))] * repeats,
        "reference": reference,
        "WAIT_AFTER_EACH_LAUNCH": waits,
    }


def long(lines):
    def model(x):
        for line in range(lines):
            x = np.where(x & np.uint32(1 << line % 32), x * np.uint32(2 * line + 3), x ^ x >> np.uint32(line % 13 + 1))
        return x

    steps = (f"if (x & {1 << n % 32}u) x *= {2 * n + 3}; else x ^= x >> {n % 13 + 1};\n" for n in range(lines))
    return workload(f"uint x = out[i]; {''.join(steps)} out[i] = x;", 1 << 14, 1 << 14, 1, model)


def blocks(count, repeats):
    body = f"for (size_t k = i * {count // 64}; k < (i + 1) * {count // 64}; k++) out[k] = out[k] * 3 + 1;"
    return workload(body, 64, count, repeats, lambda x: x * np.uint32(3) + np.uint32(1))


OUTPUTS = ["out"]
VARIANTS = {
    "long/small": long(300),
    "long/large": long(3000),
    "blocks/small": blocks(1 << 14, 20),
    "blocks/large": blocks(1 << 22, 1),
    "latency": workload("out[i]++;", 1, 1, 500, lambda x: x + np.uint32(1), waits=True),
}
