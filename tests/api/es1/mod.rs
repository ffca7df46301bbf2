//! OpenGL ES 1.1.

mod geometry;
mod pixels;
mod state;
mod texturing;

use tepui_tests::gl1::*;
use tepui_tests::{Context, Display, Gallery, Tolerance, clear, compare_in, egl};

const SIZE: i32 = 64;

/// For colours that went through a few steps of arithmetic, each rounded in its own way.
const ROUNDING: Tolerance = Tolerance::within(2.0);
/// Vertices that a matrix has moved may snap to other subpixels.
const EDGES: Tolerance = ROUNDING.except(0.005);

/// A context of the default version, on a pbuffer with at least this many samples.
fn context_with(samples: i32) -> Context {
    let display = Display::surfaceless();
    let sizes = [(egl::RED_SIZE, 8), (egl::ALPHA_SIZE, 8), (egl::DEPTH_SIZE, 24), (egl::SAMPLES, samples)];
    let config = display.choose(&[&sizes[..], &[(egl::SURFACE_TYPE, egl::PBUFFER_BIT as i32)]].concat())[0];
    Context::on(display, config, display.pbuffer(config, [SIZE; 2]), &[], None)
}

fn context() -> Context {
    context_with(0)
}

fn compare(draw: impl FnOnce(&mut Gallery)) {
    compare_in(context, draw);
}

/// Adds what `draw` leaves on a grey background.
fn picture(gallery: &mut Gallery, name: impl ToString, tolerance: Tolerance, draw: impl FnOnce()) {
    clear([0.2, 0.4, 0.6, 0.8]);
    draw();
    gallery.add::<u8>(name, tolerance);
}

fn enable(capabilities: &[u32]) {
    capabilities.iter().for_each(|&capability| unsafe { Enable(capability) });
}

fn switch(capability: u32, is_on: bool) {
    unsafe { if is_on { Enable(capability) } else { Disable(capability) } }
}

/// Enables a client array. The data must outlive the draws.
fn array<const N: usize>(name: u32, data: &[[f32; N]]) {
    let (size, pointer) = (N as i32, data.as_ptr().cast());
    unsafe {
        EnableClientState(name);
        match name {
            VERTEX_ARRAY => VertexPointer(size, FLOAT, 0, pointer),
            NORMAL_ARRAY => NormalPointer(FLOAT, 0, pointer),
            COLOR_ARRAY => ColorPointer(size, FLOAT, 0, pointer),
            POINT_SIZE_ARRAY_OES => PointSizePointerOES(FLOAT, 0, pointer),
            _ => TexCoordPointer(size, FLOAT, 0, pointer),
        }
    }
}

fn draw<const N: usize>(mode: u32, vertices: &[[f32; N]]) {
    array(VERTEX_ARRAY, vertices);
    unsafe { DrawArrays(mode, 0, vertices.len() as i32) };
}

static SQUARE: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
static UNIT_SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
static COLORS: [[f32; 4]; 4] = [[1.0, 0.0, 0.2, 1.0], [0.0, 1.0, 0.4, 0.7], [0.1, 0.3, 1.0, 0.0], [0.9, 0.8, 0.1, 0.4]];

fn square() {
    draw(TRIANGLE_STRIP, &SQUARE);
}

/// A wavy sheet of small triangles, with normals of unit length.
fn sheet() {
    const CELLS: usize = 8;
    let corners = [[0, 0], [1, 0], [0, 1], [0, 1], [1, 0], [1, 1]];
    let grid = (0..CELLS * CELLS).flat_map(|cell| corners.map(|[x, y]| [cell % CELLS + x, cell / CELLS + y]));
    let points = grid.map(|point| point.map(|index| 2.0 * index as f32 / CELLS as f32 - 1.0));
    let (vertices, normals): (Vec<_>, Vec<_>) = points
        .map(|[x, y]| {
            let normal = [0.6 * (2.0 * x).sin(), 0.6 * y, 1.0];
            let length = normal.iter().map(|part| part * part).sum::<f32>().sqrt();
            ([x, y, 0.3 * ((2.0 * x).cos() - y * y)], normal.map(|part| part / length))
        })
        .unzip();
    array(NORMAL_ARRAY, &normals);
    draw(TRIANGLES, &vertices);
    unsafe { DisableClientState(NORMAL_ARRAY) };
}

/// Looks at the origin from three units away, and a little from the side.
fn perspective() {
    unsafe {
        MatrixMode(PROJECTION);
        Frustumf(-0.45, 0.4, -0.4, 0.45, 1.0, 8.0);
        MatrixMode(MODELVIEW);
        Translatef(0.0, 0.0, -3.0);
        Rotatef(35.0, -1.0, 0.6, 0.2);
    }
}

fn fixed(value: f32) -> i32 {
    (value * 65536.0) as i32
}
