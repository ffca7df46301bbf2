//! Lines: aliased, smooth or multisampled, and stippled.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use tepui_pipe::{LineStipple, Rect, Topology, with_vectors};

use super::wide::{HALF, Point, in_pixels, moved};
use super::{Primitives, Stage};
use crate::abi::{Primitive, SUBPIXEL_BITS, SUBPIXELS};

pub const MAX_LINE_WIDTH: f32 = 255.0;

/// Without a branch or a trip through memory, since a mesh's lines run every way.
#[inline(always)]
fn along<T>([x, y]: [T; 2], axis: usize) -> T {
    std::hint::select_unpredictable(axis == 0, x, y)
}

/// The first pixel along `axis` whose diamond a line has not yet left at `point`, going in
/// `direction`. Ties go as if the point were a little to the left, and far less below; but a line
/// along x that ends between two centres has left the diamond behind it, as programs expect.
#[inline(always)]
fn next_pixel(point: Point, axis: usize, direction: i32) -> i32 {
    let pixel = point.map(|coordinate| (coordinate - 1) >> SUBPIXEL_BITS);
    let from_centre = [0, 1].map(|axis| point[axis] - (pixel[axis] * SUBPIXELS + HALF));
    let wins_tie = (from_centre[0] > 0) & ((axis == 1) | (from_centre[1] != 0));
    let in_diamond = from_centre[0].abs() + from_centre[1].abs() < HALF + i32::from(wins_tie);
    let past_centre = (along(from_centre, axis) > 0) == (direction > 0);
    along(pixel, axis) + direction * i32::from(past_centre & !in_diamond)
}

/// Ties go to the even one. The library's function would be a call.
fn nearest(value: f32) -> i32 {
    (f64::from(value) + (3u64 << 51) as f64).to_bits() as i32
}

/// The stretches that a stipple leaves of `length` pixels, when its counter is at `start`.
fn dashes(LineStipple { pattern, factor }: LineStipple, start: u32, length: u32) -> impl Iterator<Item = Range<u32>> {
    let (factor, mut pixel) = (u32::from(factor), 0);
    let mut skip = move |is_on: bool| {
        while pixel < length && (pattern >> ((start + pixel) / factor % 16) & 1 != 0) == is_on {
            pixel += factor - (start + pixel) % factor;
        }
        pixel.min(length)
    };
    std::iter::from_fn(move || Some(skip(false)..skip(true)).filter(|dash| !dash.is_empty()))
}

impl Stage<'_> {
    pub(super) fn starts_strip(&self, Primitives { corners, topology, first, .. }: Primitives, index: usize) -> bool {
        match self.command.geometry {
            Some(_) => self.mark(corners[0][index]).1 == 0,
            None => matches!(topology, Topology::Lines | Topology::LinesWithAdjacency) || first + index as u32 == 0,
        }
    }

    pub(super) fn reset_stipple(&self) {
        self.command.stipple.store(0, Relaxed);
    }

    /// Visits what is to be drawn of a line that is `length` pixels long.
    #[inline(always)]
    fn for_each_dash(&mut self, length: u32, mut visit: impl FnMut(&mut Self, Range<u32>)) {
        let Some(stipple) = self.command.fixed.raster.line_stipple else { return visit(self, 0..length) };
        let start = self.command.stipple.load(Relaxed);
        self.command.stipple.store((start + length) % (16 * u32::from(stipple.factor)), Relaxed);
        dashes(stipple, start, length).for_each(|dash| visit(self, dash));
    }

    pub(super) fn line(&mut self, vertices: [u32; 2], provoking: u32) {
        with_vectors(
            #[inline(always)]
            || self.clipped_line(vertices, provoking),
        );
    }

    #[inline(always)]
    fn clipped_line(&mut self, vertices: [u32; 2], provoking: u32) {
        let (view, before) = (self.view(), self.vertices.len);
        let whole = self.is_in(&view, vertices[0]) && self.is_in(&view, vertices[1]);
        if let Some(ends) = if whole { Some(vertices) } else { self.clip_line(vertices, &view) } {
            self.visible_line(ends, provoking);
        }
        self.vertices.len = before;
    }

    #[inline(always)]
    fn visible_line(&mut self, vertices: [u32; 2], provoking: u32) {
        let [first, second] = [*self.vertices.header(vertices[0]), *self.vertices.header(vertices[1])];
        let (from, to) = ([first.x, first.y], [second.x, second.y]);
        let run = in_pixels(moved(to, from, -1));
        let axis = usize::from(run[1].abs() > run[0].abs());
        let direction = 2 * i32::from(along(run, axis) > 0.0) - 1;
        let (start, end) = (next_pixel(from, axis, direction), next_pixel(to, axis, direction));
        let is_smooth = self.command.fixed.raster.smooth_lines;
        let is_aliased = !is_smooth && self.command.fixed.raster_samples == 1;
        if from == to || is_aliased && (end - start) * direction <= 0 {
            return;
        }
        let square = run[0] * run[0] + run[1] * run[1];
        let slopes = |change: f32| run.map(|part| change * part / square);
        let plane = |start: f32, end: f32| [start, slopes(end - start)[0], slopes(end - start)[1]];
        let mut planes = Primitive {
            origin: in_pixels(from),
            depth: plane(self.depth(&first), self.depth(&second)),
            inverse_w: plane(first.inverse_w, second.inverse_w),
            weights: [slopes(second.inverse_w), [0.0; 2]],
            ..bytemuck::Zeroable::zeroed()
        };

        let width = self.command.fixed.line_width;
        let scaled = |vector: [f32; 2], factor: f32| vector.map(|part| nearest(part * factor));
        let band =
            |from, to, left| [moved(from, left, -1), moved(to, left, -1), moved(to, left, 1), moved(from, left, 1)];
        let (corners, normal) = ([vertices[0], vertices[1], vertices[0]], [-run[1], run[0]]);
        if is_aliased {
            // The band overshoots both ends, and the diamond-exit rule crops it.
            let step = scaled(run, SUBPIXELS as f32 / along(run, axis).abs());
            let reach = (width + 0.5) as i32 * HALF * direction;
            let outline = band(moved(from, step, -1), moved(to, step, 1), along([[0, reach], [-reach, 0]], axis));
            let touched = self.touched(&outline);
            planes.bounds[0][0] = Primitive::BAND;
            return self.for_each_dash(
                ((end - start) * direction) as u32,
                #[inline(always)]
                |stage, dash| {
                    let [start, end] = [dash.start, dash.end].map(|pixels| start + pixels as i32 * direction);
                    let (low, high) =
                        (start.min(end) + i32::from(direction < 0), start.max(end) + i32::from(direction < 0));
                    let rect =
                        along([Rect { x0: low, x1: high, ..touched }, Rect { y0: low, y1: high, ..touched }], axis);
                    stage.fan(&planes, &outline[..3], rect, corners, provoking);
                },
            );
        }
        // For a smooth line, half a pixel more on each side takes in the centre of every pixel with some coverage.
        let (half_pixel, length) = (HALF as f32 / square.sqrt(), square.sqrt().ceil() as u32);
        let step = if is_smooth { scaled(run, half_pixel) } else { [0; 2] };
        let left =
            scaled(normal, if is_smooth { (width + 1.0) * half_pixel } else { width * HALF as f32 / square.sqrt() });
        if is_smooth {
            planes.weights[1] = normal.map(|part| part / square);
        }
        self.for_each_dash(length, |stage, dash| {
            let after = |pixels: u32| moved(from, scaled(run, 2.0 * half_pixel * pixels as f32), 1);
            let start = if dash.start == 0 { moved(from, step, -1) } else { after(dash.start) };
            let outline = band(start, if dash.end == length { moved(to, step, 1) } else { after(dash.end) }, left);
            stage.fan(&planes, &outline, stage.touched(&outline), corners, provoking);
        });
    }
}
