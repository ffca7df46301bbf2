//! Selection: OpenGL 3.3, section 5.2.

use tepui_ir::Primitive;

use super::Tape;
use super::shaded::{Shaded, clip, face};
use crate::core::Context;

pub const MAX_NAME_STACK_DEPTH: usize = 64;

#[derive(Default)]
pub struct Selection {
    pub buffer: Option<Tape<u32>>,
    pub names: Vec<u32>,
    /// The least and the greatest depth of what has been hit since the names last changed.
    depths: Option<[f32; 2]>,
    hits: usize,
}

impl Selection {
    pub fn hit(&mut self, depth: f32) {
        let [least, greatest] = self.depths.unwrap_or([depth; 2]);
        self.depths = Some([least.min(depth), greatest.max(depth)]);
    }

    /// Writes a record, if anything has been hit.
    pub fn settle(&mut self) {
        if let Some((depths, buffer)) = self.depths.take().zip(self.buffer.as_mut()) {
            let [least, greatest] = depths.map(|depth| (f64::from(depth) * f64::from(u32::MAX)).round() as u32);
            buffer.extend([self.names.len() as u32, least, greatest].into_iter().chain(self.names.iter().copied()));
            self.hits += 1;
        }
    }

    /// Gives the number of records, unless they did not fit.
    pub fn finish(&mut self) -> Option<usize> {
        self.settle();
        self.names.clear();
        let hits = std::mem::take(&mut self.hits);
        self.buffer.as_mut()?.rewind().map(|_| hits)
    }
}

impl Context {
    pub(super) fn select(&mut self, primitive: Primitive, mut vertices: impl Iterator<Item = Shaded>) {
        let mut corners = Vec::new();
        loop {
            corners.clear();
            corners.extend(vertices.by_ref().take(primitive.corners()));
            if corners.is_empty() {
                return;
            }
            let kept = clip(&corners, &self.fixed);
            if primitive != Primitive::Triangle || face(&kept, &self.fixed).is_some() {
                kept.iter().for_each(|corner| self.selection.hit(corner.in_window(&self.fixed)[2]));
            }
        }
    }
}
