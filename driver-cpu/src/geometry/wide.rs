//! Points and lines, as triangles that share one set of planes.

use tepui_ir::Output;
use tepui_pipe::Rect;

use super::Stage;
use super::clip::{GUARDED, Window};
use crate::abi::{Primitive, SUBPIXEL_BITS, SUBPIXELS, Vertex};

pub const MAX_POINT_SIZE: f32 = 1024.0;
pub const MAX_LINE_WIDTH: f32 = 255.0;
const HALF: i32 = SUBPIXELS / 2;

type Point = [i32; 2];

fn in_pixels(point: Point) -> [f32; 2] {
    point.map(|coordinate| coordinate as f32 / SUBPIXELS as f32)
}

fn moved(point: Point, by: Point, times: i32) -> Point {
    [point[0] + by[0] * times, point[1] + by[1] * times]
}

/// An anticlockwise polygon that is within a twelfth of a pixel of a circle.
fn disc(centre: Point, radius: i32) -> Vec<Point> {
    let sides = 4 * (2.0 * (f64::from(radius) / f64::from(SUBPIXELS)).sqrt() + 1.0).ceil() as i32;
    let corner = |side: i32| {
        let (sin, cos) = (std::f64::consts::TAU * f64::from(side) / f64::from(sides)).sin_cos();
        moved(centre, [cos, sin].map(|part| (part * f64::from(radius)).round() as i32), 1)
    };
    (0..sides).map(corner).collect()
}

/// The first pixel along `axis` whose diamond a line has not yet left at `point`, going in
/// `direction`. Ties go as if the point were a little to the left, and far less below.
fn next_pixel(point: Point, axis: usize, direction: i32) -> i32 {
    let pixel = point.map(|coordinate| (coordinate - 1) >> SUBPIXEL_BITS);
    let from_centre = [0, 1].map(|axis| point[axis] - (pixel[axis] * SUBPIXELS + HALF));
    let in_diamond = from_centre[0].abs() + from_centre[1].abs() < HALF + i32::from(from_centre[0] > 0);
    let past_centre = (from_centre[axis] > 0) == (direction > 0);
    pixel[axis] + if past_centre && !in_diamond { direction } else { 0 }
}

impl Stage<'_> {
    /// The view volume's sides, within the guard band.
    fn view(&self) -> Window {
        let fixed = &*self.command.fixed;
        [0, 1].map(|axis| {
            let (centre, reach) = (f64::from(fixed.translate[axis]), f64::from(fixed.scale[axis]).abs());
            [(centre - reach).max(GUARDED[axis][0]), (centre + reach).min(GUARDED[axis][1])]
        })
    }

    fn is_in(&self, view: &Window, vertex: u32) -> bool {
        let Vertex { x, y, .. } = *self.vertices.header(vertex);
        (view[0][0]..=view[0][1]).contains(&x.into()) && (view[1][0]..=view[1][1]).contains(&y.into())
    }

    fn depth(&self, vertex: &Vertex) -> f32 {
        vertex.z.mul_add(self.command.fixed.scale[2], self.command.fixed.translate[2])
    }

    /// The pixels with a sample between the least and the greatest of `points`.
    fn touched(&self, points: &[Point]) -> Rect {
        let [least, greatest] = self.command.fixed.sample_range;
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        let start = |axis| (along(axis).fold(i32::MAX, i32::min) + SUBPIXELS - 1 - greatest) >> SUBPIXEL_BITS;
        let end = |axis| ((along(axis).fold(i32::MIN, i32::max) - least - 1) >> SUBPIXEL_BITS) + 1;
        Rect { x0: start(0), y0: start(1), x1: end(0), y1: end(1) }
    }

    /// Bins the fan of the anticlockwise `outline`, cropped to `rect`.
    fn fan(&mut self, planes: &Primitive, outline: &[Point], rect: Rect, vertices: [u32; 3], provoking: u32) {
        let rect = rect.intersect(self.command.fixed.wide_bounds);
        if rect.is_empty() {
            return;
        }
        let bounds =
            [[rect.x0 as u16, rect.y0 as u16], [(rect.x1 - 1) as u16 | Primitive::CROPPED, (rect.y1 - 1) as u16]];
        for pair in outline[1..].windows(2) {
            self.bin(&Primitive { corners: [outline[0], pair[0], pair[1]], bounds, ..*planes }, vertices, provoking);
        }
    }

    pub(super) fn point(&mut self, vertex: u32) {
        if !self.is_in(&self.view(), vertex) {
            return;
        }
        let header = *self.vertices.header(vertex);
        let written = self
            .command
            .stages
            .layout
            .index(Output::PointSize)
            .map(|index| self.vertices.words(vertex)[Vertex::WORDS + index]);
        let size = written.map(f32::from_bits).filter(|&size| size > 1.0).map_or(1.0, |size| size.min(MAX_POINT_SIZE));
        let reach = (size * HALF as f32 + 0.5) as i32;
        let corner = |across, up| moved([header.x, header.y], [across, up], reach);
        let slope = header.inverse_w * HALF as f32 / reach as f32;
        let planes = Primitive {
            origin: in_pixels(corner(-1, 1)),
            depth: [self.depth(&header), 0.0, 0.0],
            inverse_w: [header.inverse_w, 0.0, 0.0],
            weights: [[slope, 0.0], [0.0, -slope]],
            ..bytemuck::Zeroable::zeroed()
        };
        let square = [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)];
        if self.command.fixed.round_points != 0 {
            return self.fan(&planes, &disc([header.x, header.y], reach), self.touched(&square), [vertex; 3], vertex);
        }
        // With one sample the bounds alone make the square, so one triangle around it will do.
        let around = [square[0], corner(3, -1), corner(-1, 3)];
        self.fan(
            &planes,
            if self.command.fixed.raster_samples == 1 { &around } else { &square },
            self.touched(&square),
            [vertex; 3],
            vertex,
        );
    }

    pub(super) fn line(&mut self, vertices: [u32; 2]) {
        let (view, before) = (self.view(), self.vertices.len);
        let whole = vertices.iter().all(|&vertex| self.is_in(&view, vertex));
        if let Some(ends) = if whole { Some(vertices) } else { self.clip_line(vertices, &view) } {
            self.visible_line(ends, vertices[1]);
        }
        self.vertices.len = before;
    }

    fn visible_line(&mut self, vertices: [u32; 2], provoking: u32) {
        let [first, second] = vertices.map(|vertex| *self.vertices.header(vertex));
        let (from, to) = ([first.x, first.y], [second.x, second.y]);
        if from == to {
            return;
        }
        let run = in_pixels(moved(to, from, -1));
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
        let scaled = |vector: [f32; 2], factor: f32| vector.map(|part| (part * factor).round_ties_even() as i32);
        let band =
            |from, to, left| [moved(from, left, -1), moved(to, left, -1), moved(to, left, 1), moved(from, left, 1)];
        let (outline, rect);
        if self.command.fixed.smooth_lines != 0 {
            // Half a pixel more on each side takes in the centre of every pixel with some coverage.
            let (normal, half_pixel) = ([-run[1], run[0]], HALF as f32 / square.sqrt());
            let step = scaled(run, half_pixel);
            outline = band(moved(from, step, -1), moved(to, step, 1), scaled(normal, (width + 1.0) * half_pixel));
            rect = self.touched(&outline);
            planes.weights[1] = normal.map(|part| part / square);
        } else if self.command.fixed.raster_samples > 1 {
            outline = band(from, to, scaled([-run[1], run[0]], width * HALF as f32 / square.sqrt()));
            rect = self.touched(&outline);
        } else {
            // The band overshoots both ends, and the diamond-exit rule crops it.
            let axis = usize::from(run[1].abs() > run[0].abs());
            let (step, direction) = (scaled(run, SUBPIXELS as f32 / run[axis].abs()), run[axis].signum() as i32);
            let reach = width.round() as i32 * HALF * direction;
            outline = band(moved(from, step, -1), moved(to, step, 1), if axis == 0 { [0, reach] } else { [-reach, 0] });
            let [start, end] = [from, to].map(|point| next_pixel(point, axis, direction));
            let (low, high) = if direction > 0 { (start, end) } else { (end + 1, start + 1) };
            let touched = self.touched(&outline);
            rect =
                if axis == 0 { Rect { x0: low, x1: high, ..touched } } else { Rect { y0: low, y1: high, ..touched } };
        }
        self.fan(&planes, &outline, rect, [vertices[0], vertices[1], vertices[0]], provoking);
    }
}
