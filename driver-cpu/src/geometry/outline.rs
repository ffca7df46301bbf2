//! Polygons that are drawn as their edges or their corners.

use tepui_ir::Output;
use tepui_pipe::{PolygonMode, Topology};

use super::{Primitives, Setup, Stage};
use crate::abi::{SUBPIXELS, Vertex};

impl Stage<'_> {
    /// The determinant of three of the homogeneous coordinates of a triangle's corners. Such minors give
    /// its facing and its slopes without clipping (Olano and Greer, "Triangle scan conversion using 2D
    /// homogeneous coordinates").
    fn minor(positions: &[[f64; 4]; 3], [x, y, w]: [usize; 3]) -> f64 {
        let term = |i: usize| {
            let [a, b, c] = [i, i + 1, i + 2].map(|corner| positions[corner % 3]);
            a[w] * (b[x] * c[y] - c[x] * b[y])
        };
        term(0) + term(1) + term(2)
    }

    fn polygon_offset(&self, positions: &[[f64; 4]; 3], area: f64) -> f32 {
        let fixed = &*self.command.fixed;
        let rise = Self::minor(positions, [2, 1, 3]).abs().max(Self::minor(positions, [0, 2, 3]).abs());
        let slope = if area == 0.0 { 0.0 } else { (rise / area * f64::from(SUBPIXELS)) as f32 * fixed.scale[2] };
        let depths = positions.map(|[_, _, z, w]| ((z / w) as f32).mul_add(fixed.scale[2], fixed.translate[2]));
        let exponent = f32::from_bits(depths.into_iter().fold(0.0, f32::max).min(1.0).to_bits() & 0x7f80_0000);
        let resolution = if fixed.depth_is_float != 0 { exponent } else { 1.0 };
        slope.abs() * fixed.raster.offset_factor + fixed.raster.offset_units * resolution
    }

    pub(super) fn outlined_triangle(&mut self, primitives: Primitives, index: usize, setup: &mut Setup) {
        let (command, topology, number) = (self.command, primitives.topology, primitives.first + index as u32);
        let (corners, raster) = (primitives.corners.each_ref().map(|corners| corners[index]), &command.fixed.raster);
        let positions = corners.map(|vertex| self.homogeneous(vertex));
        let area = Self::minor(&positions, [0, 1, 3]);
        let is_back_facing = (area < 0.0) != raster.front_is_clockwise;
        if [raster.cull_front, raster.cull_back][usize::from(is_back_facing)] {
            return;
        }
        let (mode, provoking) = (raster.polygon_modes[usize::from(is_back_facing)], self.provoking(primitives, index));
        if mode == PolygonMode::Fill {
            return self.clipped_triangle(corners, provoking, setup);
        }
        self.is_back_facing = is_back_facing;
        self.depth_offset = if raster.offsets[mode as usize] { self.polygon_offset(&positions, area) } else { 0.0 };
        if number == 0 || topology.source_of(number) != topology.source_of(number - 1) {
            self.reset_stipple();
        }
        let turn = if raster.provoking_is_first && command.geometry.is_none() {
            topology.first_provoking_corner(number)
        } else {
            0
        };
        let outline = topology.outline(number, command.elements.count);
        let flag = command.stages.layout.index(Output::EdgeFlag).filter(|_| topology.has_edge_flags());
        // So that a stipple goes round a polygon in order.
        let start = if topology == Topology::Polygon { 2 } else { 0 };
        for edge in [start, start + 1, start + 2].map(|edge| edge % 3) {
            let [from, to] = [edge, edge + 1].map(|corner| corners[(corner + 3 - turn) % 3]);
            let is_flagged =
                flag.is_none_or(|word| f32::from_bits(self.vertices.words(from)[Vertex::WORDS + word]) != 0.0);
            match mode {
                _ if !(outline[edge] && is_flagged) => {}
                PolygonMode::Point => self.point(from, provoking),
                _ => self.line([from, to], provoking),
            }
        }
    }
}
