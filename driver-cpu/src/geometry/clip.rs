//! Clips triangles (Sutherland and Hodgman, "Reentrant polygon clipping") and lines.
//!
//! It works on homogeneous window coordinates. A new vertex is always found from the inside end of its
//! edge, so triangles that share the edge get the same one and leave no crack.

use smallvec::SmallVec;

use super::Stage;
use crate::abi::{DepthClip, GUARD_BAND, SUBPIXELS, Vertex};

/// The least and the greatest x, and the same for y, in subpixels.
pub type Window = [[f64; 2]; 2];

pub const GUARDED: Window = [[GUARD_BAND[0] as f64 * SUBPIXELS as f64, GUARD_BAND[1] as f64 * SUBPIXELS as f64]; 2];

/// A window, and then the limits of normalised z.
type Volume = [[f64; 2]; 3];

#[derive(Clone, Copy)]
struct Corner {
    /// Window x and y and normalised z, each times w; and w.
    position: [f64; 4],
    vertex: u32,
}

impl Corner {
    /// Not negative on the inner side of one of the six planes.
    fn distance(&self, plane: usize, volume: &Volume) -> f64 {
        let (axis, side) = (2 - plane / 2, plane % 2);
        (self.position[axis] - volume[axis][side] * self.position[3]) * [1.0, -1.0][side]
    }
}

impl Stage<'_> {
    /// Also gives the planes that count.
    fn volume(&self, [x, y]: &Window) -> (Volume, std::ops::Range<usize>) {
        let depth_clip = self.command.fixed.depth_clip;
        ([*x, *y, depth_clip.limits()], if depth_clip == DepthClip::None { 2..6 } else { 0..6 })
    }

    fn corner(&self, vertex: u32) -> Corner {
        Corner { position: self.homogeneous(vertex), vertex }
    }

    /// As [`Corner::position`].
    pub(super) fn homogeneous(&self, vertex: u32) -> [f64; 4] {
        let (header, fixed) = (self.vertices.header(vertex), &*self.command.fixed);
        if header.x == Vertex::OUTSIDE {
            let clip = header.clip.map(f64::from);
            let window =
                |axis: usize| clip[axis] * f64::from(fixed.scale[axis]) + clip[3] * f64::from(fixed.translate[axis]);
            [window(0), window(1), clip[2], clip[3]]
        } else {
            let [near, far] = fixed.depth_clip.limits();
            let z = f64::from(header.z).clamp(near, far);
            [header.x.into(), header.y.into(), z, 1.0].map(|part| part / f64::from(header.inverse_w))
        }
    }

    /// Adds the vertex where the edge from `inside` to `outside` meets a plane.
    fn cut(&mut self, inside: Corner, outside: Corner, plane: usize, volume: &Volume) -> Corner {
        let near = inside.distance(plane, volume);
        let along = near / (near - outside.distance(plane, volume));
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

    /// Whether a triangle lies wholly beyond one side of the pixels that it may touch. Most that cross the near
    /// plane do.
    pub(super) fn is_out_of_sight(&self, vertices: [u32; 3]) -> bool {
        let bounds = self.command.fixed.bounds.map(f64::from);
        // A pixel to spare covers the snapping of new vertices.
        let range = |axis: usize| [bounds[axis] - 1.0, bounds[2 + axis] + 2.0].map(|side| side * f64::from(SUBPIXELS));
        let (volume, _) = self.volume(&[range(0), range(1)]);
        let corners = [self.corner(vertices[0]), self.corner(vertices[1]), self.corner(vertices[2])];
        (2..6).any(|plane| corners.iter().all(|corner| corner.distance(plane, &volume) < 0.0))
    }

    pub(super) fn clip_triangle(&mut self, vertices: [u32; 3]) -> SmallVec<[u32; 12]> {
        let mut polygon: SmallVec<[Corner; 12]> = vertices.iter().map(|&vertex| self.corner(vertex)).collect();
        let (volume, planes) = self.volume(&GUARDED);
        for plane in planes {
            let inside = |corner: &Corner| corner.distance(plane, &volume) >= 0.0;
            if polygon.iter().all(inside) {
                continue;
            }
            let before = std::mem::take(&mut polygon);
            for (&from, &to) in before.iter().zip(before.iter().cycle().skip(1)) {
                match (inside(&from), inside(&to)) {
                    (true, true) => polygon.push(from),
                    (true, false) => polygon.extend([from, self.cut(from, to, plane, &volume)]),
                    (false, true) => polygon.push(self.cut(to, from, plane, &volume)),
                    (false, false) => {}
                }
            }
        }
        polygon.into_iter().map(|corner| self.project(corner)).collect::<Option<_>>().unwrap_or_default()
    }

    pub(super) fn clip_line(&mut self, vertices: [u32; 2], window: &Window) -> Option<[u32; 2]> {
        let mut ends = vertices.map(|vertex| self.corner(vertex));
        let (volume, planes) = self.volume(window);
        for plane in planes {
            match ends.map(|end| end.distance(plane, &volume) >= 0.0) {
                [true, true] => {}
                [true, false] => ends[1] = self.cut(ends[0], ends[1], plane, &volume),
                [false, true] => ends[0] = self.cut(ends[1], ends[0], plane, &volume),
                [false, false] => return None,
            }
        }
        Some([self.project(ends[0])?, self.project(ends[1])?])
    }
}
