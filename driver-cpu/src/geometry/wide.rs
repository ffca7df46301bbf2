//! Points, and what lines have in common with them: each becomes triangles that share one set of planes.

use tepui_pipe::{Rect, with_vectors};

use super::Stage;
use super::clip::{GUARDED, Window};
use crate::abi::{Primitive, SUBPIXEL_BITS, SUBPIXELS, Vertex};

pub const MAX_POINT_SIZE: f32 = 1024.0;

pub(super) const HALF: i32 = SUBPIXELS / 2;

pub(super) type Point = [i32; 2];

pub(super) fn in_pixels(point: Point) -> [f32; 2] {
    point.map(|coordinate| coordinate as f32 / SUBPIXELS as f32)
}

pub(super) fn moved(point: Point, by: Point, times: i32) -> Point {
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

impl Stage<'_> {
    /// The view volume's sides, within the guard band.
    #[inline(always)]
    pub(super) fn view(&self) -> Window {
        let fixed = &*self.command.fixed;
        [0, 1].map(|axis| {
            let (centre, reach) = (f64::from(fixed.translate[axis]), f64::from(fixed.scale[axis]).abs());
            [(centre - reach).max(GUARDED[axis][0]), (centre + reach).min(GUARDED[axis][1])]
        })
    }

    #[inline(always)]
    pub(super) fn is_in(&self, view: &Window, vertex: u32) -> bool {
        let Vertex { x, y, .. } = *self.vertices.header(vertex);
        (view[0][0]..=view[0][1]).contains(&x.into()) && (view[1][0]..=view[1][1]).contains(&y.into())
    }

    #[inline(always)]
    pub(super) fn depth(&self, vertex: &Vertex) -> f32 {
        vertex.z.mul_add(self.command.fixed.scale[2], self.command.fixed.translate[2]) + self.depth_offset
    }

    /// The pixels with a sample between the least and the greatest of `points`.
    #[inline(always)]
    pub(super) fn touched(&self, points: &[Point]) -> Rect {
        let [least, greatest] = self.command.fixed.sample_range;
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        let start = |axis| (along(axis).fold(i32::MAX, i32::min) + SUBPIXELS - 1 - greatest) >> SUBPIXEL_BITS;
        let end = |axis| ((along(axis).fold(i32::MIN, i32::max) - least - 1) >> SUBPIXEL_BITS) + 1;
        Rect { x0: start(0), y0: start(1), x1: end(0), y1: end(1) }
    }

    /// Bins the fan of the anticlockwise `outline`, cropped to `rect`. The least of `planes`' bounds hold only flags.
    #[inline(always)]
    pub(super) fn fan(
        &mut self,
        planes: &Primitive,
        outline: &[Point],
        rect: Rect,
        vertices: [u32; 3],
        provoking: u32,
    ) {
        let rect = rect.intersect(self.command.fixed.wide_bounds);
        if rect.is_empty() {
            return;
        }
        let facing = if self.is_back_facing { Primitive::BACK_FACING } else { 0 };
        let bounds = [
            [rect.x0 as u16 | planes.bounds[0][0], rect.y0 as u16 | planes.bounds[0][1]],
            [(rect.x1 - 1) as u16 | Primitive::CROPPED, (rect.y1 - 1) as u16 | facing],
        ];
        for pair in outline[1..].windows(2) {
            self.bin(&Primitive { corners: [outline[0], pair[0], pair[1]], bounds, ..*planes }, vertices, provoking);
        }
    }

    pub(super) fn point(&mut self, vertex: u32, provoking: u32) {
        with_vectors(
            #[inline(always)]
            || self.bin_point(vertex, provoking),
        );
    }

    #[inline(always)]
    fn bin_point(&mut self, vertex: u32, provoking: u32) {
        if !self.is_in(&self.view(), vertex) {
            return;
        }
        let header = *self.vertices.header(vertex);
        let raster = &{ self.command }.fixed.raster;
        let written = self.command.stages.layout.point_size.filter(|_| !raster.forces_point_size);
        let size =
            written.map_or(raster.point_size, |word| f32::from_bits(self.vertices.words(vertex)[Vertex::WORDS + word]));
        let (size, top) = (
            if size > 1.0 { size.min(MAX_POINT_SIZE) } else { 1.0 },
            if raster.sprite_origin_is_lower { -1 } else { 1 },
        );
        let reach = (size * HALF as f32 + 0.5) as i32;
        let corner = |across, up| moved([header.x, header.y], [across, up], reach);
        let slope = header.inverse_w * HALF as f32 / reach as f32;
        let mut planes = Primitive {
            origin: in_pixels(corner(-1, top)),
            depth: [self.depth(&header), 0.0, 0.0],
            inverse_w: [header.inverse_w, 0.0, 0.0],
            weights: [[slope, 0.0], [0.0, -slope * top as f32]],
            ..bytemuck::Zeroable::zeroed()
        };
        let square = [corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)];
        if raster.round_points {
            return self.fan(
                &planes,
                &disc([header.x, header.y], reach),
                self.touched(&square),
                [vertex; 3],
                provoking,
            );
        }
        // With one sample the bounds alone make the square.
        let is_rectangle = self.command.fixed.raster_samples == 1;
        planes.bounds[0][1] = if is_rectangle { Primitive::RECTANGLE } else { 0 };
        self.fan(&planes, &square[..4 - usize::from(is_rectangle)], self.touched(&square), [vertex; 3], provoking);
    }
}
