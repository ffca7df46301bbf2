//! Clips triangles (Sutherland and Hodgman, "Reentrant polygon clipping") and lines.
//!
//! It works on homogeneous window coordinates. A new vertex is always found from the inside end of its
//! edge, so triangles that share the edge get the same one and leave no crack.

use smallvec::SmallVec;

use super::Stage;
use crate::abi::{GUARD_BAND, SUBPIXELS, Vertex};

/// The least and the greatest x, and the same for y, in subpixels.
pub type Window = [[f64; 2]; 2];

pub const GUARDED: Window = [[GUARD_BAND[0] as f64 * SUBPIXELS as f64, GUARD_BAND[1] as f64 * SUBPIXELS as f64]; 2];

#[derive(Clone, Copy)]
struct Corner {
    /// Window x and y and normalised z, each times w; and w.
    position: [f64; 4],
    vertex: u32,
}

impl Corner {
    /// Not negative on the inner side of one of the six planes.
    fn distance(&self, plane: usize, window: &Window) -> f64 {
        let (axis, side) = (2 - plane / 2, plane % 2);
        let limit = if axis == 2 { [-1.0, 1.0][side] } else { window[axis][side] };
        (self.position[axis] - limit * self.position[3]) * [1.0, -1.0][side]
    }
}

impl Stage<'_> {
    fn corner(&self, vertex: u32) -> Corner {
        let (header, fixed) = (self.vertices.header(vertex), &*self.command.fixed);
        let position = if header.x == Vertex::OUTSIDE {
            let clip = header.clip.map(f64::from);
            let window =
                |axis: usize| clip[axis] * f64::from(fixed.scale[axis]) + clip[3] * f64::from(fixed.translate[axis]);
            [window(0), window(1), clip[2], clip[3]]
        } else {
            let z = f64::from(header.z).clamp(-1.0, 1.0);
            [header.x.into(), header.y.into(), z, 1.0].map(|part| part / f64::from(header.inverse_w))
        };
        Corner { position, vertex }
    }

    /// Adds the vertex where the edge from `inside` to `outside` meets a plane.
    fn cut(&mut self, inside: Corner, outside: Corner, plane: usize, window: &Window) -> Corner {
        let near = inside.distance(plane, window);
        let along = near / (near - outside.distance(plane, window));
        let mix = |from: f64, to: f64| from + (to - from) * along;
        let vertex = self.vertices.grow(1);
        let [new, from, to] = [vertex, inside.vertex, outside.vertex].map(|vertex| vertex as usize / 4);
        let words = &mut self.vertices.words;
        words[new] = Vertex::OUTSIDE as u32;
        for word in Vertex::WORDS..Vertex::WORDS + self.command.stages.layout.smooth {
            let [from, to] = [from, to].map(|start| f32::from_bits(words[start + word]).into());
            words[new + word] = (mix(from, to) as f32).to_bits();
        }
        Corner { position: [0, 1, 2, 3].map(|part| mix(inside.position[part], outside.position[part])), vertex }
    }

    /// A vertex that is inside, for a corner that has survived; `None` if it has no finite place.
    fn project(&mut self, corner: Corner) -> Option<u32> {
        if self.vertices.header(corner.vertex).x != Vertex::OUTSIDE {
            return Some(corner.vertex);
        }
        let [x, y, z, w] = corner.position;
        if !(w > 0.0 && corner.position.iter().all(|part| part.is_finite())) {
            return None;
        }
        let snap = |coordinate: f64| (coordinate / w).clamp(GUARDED[0][0], GUARDED[0][1]).round_ties_even() as i32;
        let header = Vertex { x: snap(x), y: snap(y), z: (z / w) as f32, inverse_w: w.recip() as f32, clip: [0.0; 4] };
        // A copy, since other primitives may still need the original as it is.
        let vertex = self.vertices.grow(1);
        let (new, old, stride) = (vertex as usize / 4, corner.vertex as usize / 4, self.vertices.stride);
        self.vertices.words.copy_within(old..old + stride, new);
        self.vertices.words[new..][..Vertex::WORDS].copy_from_slice(bytemuck::cast_slice(&[header]));
        Some(vertex)
    }

    pub(super) fn clip_triangle(&mut self, vertices: [u32; 3]) -> SmallVec<[u32; 12]> {
        let mut polygon: SmallVec<[Corner; 12]> = vertices.iter().map(|&vertex| self.corner(vertex)).collect();
        for plane in 0..6 {
            let inside = |corner: &Corner| corner.distance(plane, &GUARDED) >= 0.0;
            if polygon.iter().all(inside) {
                continue;
            }
            let before = std::mem::take(&mut polygon);
            for (&from, &to) in before.iter().zip(before.iter().cycle().skip(1)) {
                match (inside(&from), inside(&to)) {
                    (true, true) => polygon.push(from),
                    (true, false) => polygon.extend([from, self.cut(from, to, plane, &GUARDED)]),
                    (false, true) => polygon.push(self.cut(to, from, plane, &GUARDED)),
                    (false, false) => {}
                }
            }
        }
        polygon.into_iter().map(|corner| self.project(corner)).collect::<Option<_>>().unwrap_or_default()
    }

    pub(super) fn clip_line(&mut self, vertices: [u32; 2], window: &Window) -> Option<[u32; 2]> {
        let mut ends = vertices.map(|vertex| self.corner(vertex));
        for plane in 0..6 {
            match ends.map(|end| end.distance(plane, window) >= 0.0) {
                [true, true] => {}
                [true, false] => ends[1] = self.cut(ends[0], ends[1], plane, window),
                [false, true] => ends[0] = self.cut(ends[1], ends[0], plane, window),
                [false, false] => return None,
            }
        }
        Some([self.project(ends[0])?, self.project(ends[1])?])
    }
}
