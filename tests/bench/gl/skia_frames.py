"""Draws a page of cards, text and curves with Skia's OpenGL back end, as browsers and Flutter do.

usage: skia_frames.py small|large PICTURE.ppm
"""

import math
import sys
import time
from pathlib import Path

import moderngl  # type: ignore[import-not-found]
import skia  # type: ignore[import-not-found]

SECONDS = 1.0

width, height = {"small": (256, 144), "large": (1280, 720)}[sys.argv[1]]
context = moderngl.create_context(standalone=True, backend="egl")
skia_context = skia.GrDirectContext.MakeGL(skia.GrGLInterface.MakeEGL())
surface = skia.Surface.MakeRenderTarget(skia_context, skia.Budgeted.kNo, skia.ImageInfo.MakeN32Premul(width, height))
font = skia.Font(skia.Typeface("sans-serif"), 13)
shadow = skia.Paint(Color=0x60000000, MaskFilter=skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, 4))
ink = skia.Paint(Color=0xFF202020, AntiAlias=True)
pen = skia.Paint(Color=0xFFC03020, AntiAlias=True, Style=skia.Paint.kStroke_Style, StrokeWidth=2)
paper = skia.Paint(AntiAlias=True, Shader=skia.GradientShader.MakeLinear([(0, 0), (0, 120)], [0xFFFFFFFF, 0xFFB0D0F0]))
card = skia.RRect.MakeRectXY(skia.Rect(10, 10, 150, 110), 9, 9)
chart = skia.Path().addPoly([(20 + 4 * step, 85 + 14 * math.sin(step * 0.7)) for step in range(30)], False)


def frame(scroll: int) -> None:
    canvas = surface.getCanvas()
    canvas.clear(0xFFE8E8E8)
    for x in range(0, width, 160):
        for y in range(-scroll, height, 120):
            canvas.save()
            canvas.translate(x, y)
            canvas.drawRRect(card, shadow)
            canvas.drawRRect(card, paper)
            canvas.drawPath(chart, pen)
            for line in range(3):
                canvas.drawString(f"Line {line} of a card", 20, 30 + 15 * line, font, ink)
            canvas.restore()
    skia_context.flushAndSubmit(skia.GrSyncCpu.kYes)


frame(0)
frames, start = 0, time.perf_counter()
while time.perf_counter() - start < SECONDS:
    frames += 1
    frame(frames % 8)
print(f"score {frames / (time.perf_counter() - start):.2f}")
frame(0)
pixels = surface.makeImageSnapshot().toarray(colorType=skia.kRGBA_8888_ColorType)[..., :3]
Path(sys.argv[2]).write_bytes(b"P6 %d %d 255\n" % (width, height) + pixels.tobytes())
