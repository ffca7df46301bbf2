"""Kernels that read one RGBA8 image and write another."""

import numpy as np

SIZES = {"small": (64, 20), "large": (1536, 1)}


def neighbours(picture, offsets):
    padded, side = np.pad(picture.astype(float), ((1, 1), (1, 1), (0, 0)), "edge"), len(picture)
    return sum(padded[1 + y : 1 + y + side, 1 + x : 1 + x + side] for x, y in offsets) / len(offsets)


# The filter, what is done to `sum`, and the texels that it is the mean of.
KINDS = {
    "nearest": ("NEAREST", "sum = read_imagef(picture, sampler, at);", [(0, 0)]),
    "linear": (
        "LINEAR",
        "sum = read_imagef(picture, sampler, convert_float2(at));",
        [(0, 0), (-1, 0), (0, -1), (-1, -1)],
    ),
    "box": (
        "NEAREST",
        "for (int k = 0; k < 9; k++) sum += read_imagef(picture, sampler, at + (int2)(k % 3, k / 3) - 1) / 9;",
        [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)],
    ),
}


def workload(mode, statement, offsets, side, repeats):
    return {
        "SOURCE": f"""constant sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_{mode};
            kernel void work(read_only image2d_t picture, write_only image2d_t out) {{
                int2 at = (int2)(get_global_id(0), get_global_id(1));
                float4 sum = 0;
                {statement}
                write_imagef(out, at, sum);
            }}""",
        "inputs": lambda rng: {name: rng.integers(0, 256, (side, side, 4), np.uint8) for name in IMAGES},
        "launches": lambda: [("work", (side, side), None, ("picture", "out"))] * repeats,
        "reference": lambda picture, out: {"out": neighbours(picture, offsets)},
    }


IMAGES = ["picture", "out"]
OUTPUTS = ["out"]
ATOL = 1.5
VARIANTS = {f"{name}/{size}": workload(*KINDS[name], *SIZES[size]) for name in KINDS for size in SIZES}
