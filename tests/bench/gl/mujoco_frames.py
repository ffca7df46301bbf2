"""Renders and reads back MuJoCo frames, as a reinforcement-learning loop does.

usage: mujoco_frames.py WIDTH HEIGHT default|plain PICTURE.ppm

`default` keeps MuJoCo's settings (4x MSAA, a 4096x4096 shadow map, floor reflection);
`plain` turns those three off. Only rendering and read-back are timed, not physics.
"""

import os
import sys
import time
from pathlib import Path

os.environ["MUJOCO_GL"] = "egl"
import mujoco  # type: ignore[import-not-found]  # noqa: E402  (reads MUJOCO_GL when imported)

SECONDS = 1.5

width, height, plain = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3] == "plain"
model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("arena.xml")))
model.vis.global_.offwidth, model.vis.global_.offheight = width, height
if plain:
    model.vis.quality.offsamples = 0
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)

with mujoco.Renderer(model, height, width) as renderer:
    for flag in mujoco.mjtRndFlag.mjRND_SHADOW, mujoco.mjtRndFlag.mjRND_REFLECTION:
        renderer.scene.flags[flag] = not plain

    def frame() -> bytes:
        renderer.update_scene(data, camera="side")
        pixels: bytes = renderer.render().tobytes()
        return pixels

    frame()  # compiles the shaders
    frames, spent = 0, 0.0
    while spent < SECONDS:
        mujoco.mj_step(model, data)
        start = time.perf_counter()
        frame()
        spent += time.perf_counter() - start
        frames += 1

    # The picture is of a fixed state, drawn last so that it comes from the code that was timed.
    mujoco.mj_resetData(model, data)
    mujoco.mj_step(model, data, 20)
    Path(sys.argv[4]).write_bytes(b"P6 %d %d 255\n" % (width, height) + frame())
print(f"score {frames / spent:.2f}")
