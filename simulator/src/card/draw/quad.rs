//! Two by two pixels of one primitive, which are shaded together for the sake of gradients.

use std::rc::Rc;

use super::planes::Planes;
use super::samples::SamplePattern;
use crate::card::output::Fragment;
use crate::shader::Parameter;

pub struct Primitive {
    pub planes: Planes,
    pub parameters: Vec<Parameter>,
    pub front: bool,
    pub layer: u32,
    pub depth_range: [f32; 2],
}

/// Its pixels are numbered across, then down.
#[derive(Clone)]
pub struct Quad {
    pub primitive: Rc<Primitive>,
    pub origin: [i64; 2],
    /// For each pixel, the samples that the shape covers.
    pub covered: [u32; 4],
    /// Those of them that its lane writes. A helper has none.
    pub written: [u32; 4],
    /// The one that is shaded, if each is.
    pub sample: Option<usize>,
}

#[inline]
pub fn pixel_at([x, y]: [i64; 2], pixel: usize) -> [i64; 2] {
    [x + (pixel % 2) as i64, y + (pixel / 2) as i64]
}

impl Quad {
    pub fn at_sample(&self, sample: usize) -> Self {
        Self { sample: Some(sample), written: self.written.map(|written| written & 1 << sample), ..self.clone() }
    }

    #[inline]
    pub fn fragment(&self, pixel: usize, pattern: &SamplePattern) -> Fragment {
        let Primitive { ref planes, front, layer, depth_range, .. } = *self.primitive;
        let (at @ [x, y], coverage) = (pixel_at(self.origin, pixel), self.written[pixel]);
        let depth = [planes.z(pattern.spot(at, 0)); _];
        let mut fragment = Fragment { x: x as u32, y: y as u32, layer, front, coverage, depth, depth_range };
        if pattern.multisampled {
            (1..pattern.count).for_each(|sample| fragment.depth[sample] = planes.z(pattern.spot(at, sample)));
        }
        fragment
    }
}
