//! Vertices in clip coordinates, on the host: clipping, the viewport and culling.

use bytemuck::{Pod, Zeroable};
use tepui_glsl::conventional::slot;
use tepui_ir::Output;

use super::Diversion;
use crate::core::fixed::{FixedState, saturate};
use crate::core::fixed_function::MAX_UNITS;
use crate::core::fixed_function::matrix::Vector;
use crate::core::limits::MAX_CLIP_DISTANCES;
use crate::gl;

/// A diversion records as much of it as it needs, from the start.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Shaded {
    pub position: Vector,
    pub distances: [f32; MAX_CLIP_DISTANCES],
    pub edge_flag: f32,
    /// The primary colours of the front and the back.
    pub colors: [Vector; 2],
    pub coords: [Vector; MAX_UNITS],
    pub secondary_color: Vector,
    pub fog: f32,
}

impl Diversion {
    /// How many of a [`Shaded`]'s it records.
    pub fn floats(self) -> usize {
        let bytes = match self {
            Self::Select => std::mem::offset_of!(Shaded, edge_flag),
            Self::Feedback => std::mem::offset_of!(Shaded, coords) + size_of::<Vector>(),
            Self::RasterPosition => size_of::<Shaded>(),
        };
        bytes / size_of::<f32>()
    }
}

impl Shaded {
    /// Where each float comes from, and what it is if the stage lacks that output.
    pub fn outputs() -> impl Iterator<Item = (Output, f32)> {
        let varyings =
            |first: u16, count: u16| (0..count).map(move |i| (Output::Varying(first + i), f32::from(i % 4 == 3)));
        (0..4)
            .map(|i| (Output::Position(i), 0.0))
            .chain((0..MAX_CLIP_DISTANCES as u8).map(|plane| (Output::ClipDistance(plane), 0.0)))
            .chain([(Output::EdgeFlag, 1.0)])
            .chain(varyings(slot::FRONT_COLORS[0], 4))
            .chain(varyings(slot::BACK_COLORS[0], 4))
            .chain(varyings(slot::TEXTURE_COORDS, 4 * MAX_UNITS as u16))
            .chain(varyings(slot::FRONT_COLORS[1], 4))
            .chain(varyings(slot::FOG_COORD, 1))
    }

    pub(super) fn from_record(record: &[u8]) -> Self {
        let mut vertex = Self::zeroed();
        bytemuck::bytes_of_mut(&mut vertex)[..record.len()].copy_from_slice(record);
        vertex
    }

    fn towards(mut self, other: &Self, part: f32) -> Self {
        let floats: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut self));
        let others: &[f32] = bytemuck::cast_slice(std::slice::from_ref(other));
        floats.iter_mut().zip(others).for_each(|(value, other)| *value += (other - *value) * part);
        self
    }

    /// How far inside a plane it is: the six of the view volume, and then the user's.
    fn distance(&self, plane: usize, state: &FixedState) -> f32 {
        let [.., z, w] = self.position;
        match plane {
            4 | 5 if state.enabled.depth_clamp => 0.0,
            4 if state.has_positive_z => z,
            0..6 => w + self.position[plane / 2] * if plane.is_multiple_of(2) { 1.0 } else { -1.0 },
            _ if state.enabled.clip_distances[plane - 6] => self.distances[plane - 6],
            _ => 0.0,
        }
    }

    pub fn is_inside(&self, state: &FixedState) -> bool {
        PLANES.into_iter().all(|plane| self.distance(plane, state) >= 0.0)
    }

    /// Window x, y and z, and clip w.
    pub fn in_window(&self, state: &FixedState) -> Vector {
        let ([.., w], viewport) = (self.position, state.pipe_viewport());
        let [x, y, z, _] = self.position.map(|part| if w == 0.0 { part } else { part / w });
        let (y, z) = (if viewport.flips_y { -y } else { y }, if viewport.has_positive_z { z } else { 0.5 * z + 0.5 });
        let [x, y] =
            [(x, viewport.width), (y, viewport.height)].map(|(part, extent)| part * (0.5 * extent) + 0.5 * extent);
        [viewport.x + x, viewport.y + y, viewport.near + saturate(z) * (viewport.far - viewport.near), w]
    }
}

const PLANES: std::ops::Range<usize> = 0..6 + MAX_CLIP_DISTANCES;

/// What is left of a point, a line or a polygon: Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974.
pub(super) fn clip(corners: &[Shaded], state: &FixedState) -> Vec<Shaded> {
    let (mut kept, is_closed) = (corners.to_vec(), corners.len() > 2);
    for plane in PLANES {
        if kept.iter().all(|corner| corner.distance(plane, state) >= 0.0) {
            continue;
        }
        let given = std::mem::take(&mut kept);
        for (index, from) in given.iter().enumerate() {
            let to = &given[(index + 1) % given.len()];
            let [near, far] = [from, to].map(|corner| corner.distance(plane, state));
            kept.extend((near >= 0.0).then_some(*from));
            if (near >= 0.0) != (far >= 0.0) && (is_closed || index == 0) {
                let edge_flag = if near >= 0.0 { 1.0 } else { from.edge_flag };
                kept.push(Shaded { edge_flag, ..from.towards(to, near / (near - far)) });
            }
        }
    }
    kept
}

/// 0 for a polygon that faces the front and 1 for the back, or `None` if it is culled.
pub(super) fn face(corners: &[Shaded], state: &FixedState) -> Option<usize> {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| [a, b].map(|end| end.in_window(state)));
    let area: f32 = edges.map(|[a, b]| a[0] * b[1] - b[0] * a[1]).sum();
    let is_front = (area > 0.0) == ((state.front_face == gl::CCW) != state.clip_origin_is_upper);
    let is_culled = state.enabled.cull_face && state.cull_face != if is_front { gl::BACK } else { gl::FRONT };
    (!is_culled).then_some(usize::from(!is_front))
}
