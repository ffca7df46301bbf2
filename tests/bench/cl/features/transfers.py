"""Copies, fills, reads and writes, of buffers and of images, with no kernel's work in them."""

import numpy as np

SOURCE = "kernel void nothing(void) {}"
# The side of a square of RGBA8 pixels, and how often a pass moves it.
SIZES = {"small": (32, 200), "large": (2048, 1)}


def workload(kind, side, repeats):
    shape, whole = (side, side, 4), {"origin": (0, 0), "region": (side, side)}
    host = np.full(shape, 7, np.uint8)

    def step(cl, queue, memory):
        source, out = memory["source"], memory["out"]
        match kind:
            case "copy":
                cl.enqueue_copy(queue, out, source)
            case "copy_rect":
                corners = {"src_origin": (side * 2, 0), "dst_origin": (0, 0), "region": (side * 2, side)}
                cl.enqueue_copy(queue, out, source, src_pitches=(side * 4,), dst_pitches=(side * 4,), **corners)
            case "fill":
                cl.enqueue_fill_buffer(queue, out, np.uint32(0x07070707), 0, host.nbytes)
            case "write":
                cl.enqueue_copy(queue, out, host)
            case "read":
                cl.enqueue_copy(queue, host, source)
            case "map":
                pixels, _ = cl.enqueue_map_buffer(queue, out, cl.map_flags.WRITE, 0, shape, np.uint8)
                pixels[0] = 7
                pixels.base.release(queue)
            case "image_copy":
                cl.enqueue_copy(queue, out, source, src_origin=(0, 0), dest_origin=(0, 0), region=(side, side))
            case "image_fill":
                cl.enqueue_fill_image(queue, out, np.full(4, 7 / 255, np.float32), **whole)
            case "image_write":
                cl.enqueue_copy(queue, out, host, **whole)

    def reference(source, out):
        match kind:
            case "copy" | "image_copy":
                out = source
            case "copy_rect":
                out[:, : side // 2] = source[:, side // 2 :]
            case "map":
                out[0] = 7
            case "fill" | "write" | "image_fill" | "image_write":
                out[:] = 7
        return {"out": out}

    return {
        "inputs": lambda rng: {name: rng.integers(0, 256, shape, np.uint8) for name in ("source", "out")},
        "launches": lambda: [step] * repeats,
        "reference": reference,
        "IMAGES": ["source", "out"] if kind.startswith("image") else [],
    }


OUTPUTS = ["out"]
KINDS = ["copy", "copy_rect", "fill", "write", "read", "map", "image_copy", "image_fill", "image_write"]
VARIANTS = {f"{kind}/{size}": workload(kind, *SIZES[size]) for kind in KINDS for size in SIZES}
