"""Renders and reads back VTK's frames with no window, as ParaView and PyVista do.

usage: vtk_frames.py surface|translucent|volume|edges small|large PICTURE.ppm
"""

import os
import sys
import time
from pathlib import Path
from typing import Any

os.environ["VTK_DEFAULT_OPENGL_WINDOW"] = "vtkEGLRenderWindow"
import vtk  # type: ignore[import-not-found]  # noqa: E402

SECONDS = 1.5


def through(source: Any, kind: Any) -> Any:
    stage = kind()
    stage.SetInputConnection(source.GetOutputPort())
    return stage


def actor(source: Any) -> Any:
    mapper = through(source, vtk.vtkPolyDataMapper)
    mapper.SetScalarRange(60, 240)
    return vtk.vtkActor(mapper=mapper)


def volume(field: Any) -> Any:
    colors, opacity = vtk.vtkColorTransferFunction(), vtk.vtkPiecewiseFunction()
    for value, color, alpha in (60, (0, 0, 1), 0), (150, (0, 1, 0), 0.02), (260, (1, 0, 0), 0.2):
        colors.AddRGBPoint(value, *color)
        opacity.AddPoint(value, alpha)
    mapper = through(field, vtk.vtkGPUVolumeRayCastMapper)
    mapper.AutoAdjustSampleDistancesOff()
    prop = vtk.vtkVolume(mapper=mapper)
    prop.GetProperty().SetColor(colors)
    prop.GetProperty().SetScalarOpacity(opacity)
    prop.GetProperty().SetInterpolationTypeToLinear()
    return prop


def scene(name: str) -> Any:
    field = vtk.vtkRTAnalyticSource(whole_extent=(-24, 24) * 3)
    if name == "volume":
        return volume(field)
    contours = through(field, vtk.vtkContourFilter)
    contours.GenerateValues(4, 100, 220)
    prop = actor(contours)
    if name == "translucent":
        prop.GetProperty().SetOpacity(0.4)
    if name == "edges":
        prop.GetProperty().SetRepresentationToWireframe()
    return prop


width, height = {"small": (256, 144), "large": (1280, 720)}[sys.argv[2]]
renderer, window = vtk.vtkRenderer(background=(0.2, 0.2, 0.3)), vtk.vtkRenderWindow()
renderer.AddViewProp(scene(sys.argv[1]))
window.SetOffScreenRendering(True)
window.SetMultiSamples(0)
window.SetSize(width, height)
window.AddRenderer(renderer)
pixels = vtk.vtkUnsignedCharArray()


def frame(turn: float) -> None:
    renderer.GetActiveCamera().SetPosition(1, 0.6, 0.8 + turn)
    renderer.GetActiveCamera().SetFocalPoint(0, 0, 0)
    renderer.ResetCamera()
    window.Render()
    window.GetPixelData(0, 0, width - 1, height - 1, 1, pixels, 0)


frame(0)
frames, start = 0, time.perf_counter()
while time.perf_counter() - start < SECONDS:
    frames += 1
    frame(frames % 8 / 40)
print(f"score {frames / (time.perf_counter() - start):.2f}")
frame(0)
Path(sys.argv[3]).write_bytes(b"P6 %d %d 255\n" % (width, height) + bytes(memoryview(pixels)))
