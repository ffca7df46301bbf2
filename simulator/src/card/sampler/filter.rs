//! The texels around one point of one level, and their weighted sum.

use super::cube;
use super::state::Sampler;
use super::texture::{Shape, Texture};
use super::wrap::{Taps, Wrap};
use crate::card::{Fault, Memory};

/// Floats' bits or integers.
type Texel = [u32; 4];

#[derive(Default)]
pub struct Sum([f32; 4]);

impl Sum {
    #[inline]
    pub fn add(&mut self, texel: Texel, weight: f32) {
        for (sum, bits) in self.0.iter_mut().zip(texel) {
            *sum += f32::from_bits(bits) * weight;
        }
    }

    pub fn bits(self) -> Texel {
        self.0.map(f32::to_bits)
    }
}

/// What stays the same for all the texels of one lookup.
pub struct Footprint<'a> {
    pub texture: &'a Texture,
    pub sampler: &'a Sampler,
    pub memory: &'a Memory<'a>,
    /// The layer, or the first face of the cube.
    pub slice: u32,
    pub face: u32,
    pub normalized: [bool; 4],
    /// In texels.
    pub offsets: [f32; 3],
    pub reference: Option<f32>,
}

impl Footprint<'_> {
    fn is_seamless(&self) -> bool {
        self.texture.shape == Shape::Cube && self.sampler.seamless
    }

    fn wrap(&self, axis: usize) -> Wrap {
        if self.is_seamless() { Wrap::EDGE } else { self.sampler.wraps[axis] }
    }

    #[inline]
    fn taps(&self, level: u32, point: [f32; 3], linear: bool) -> [Taps; 3] {
        let mut taps = [Taps::default(); 3];
        for (axis, size) in self.texture.size(level).into_iter().enumerate().take(self.texture.axes()) {
            let position = point[axis] * if self.normalized[axis] { size as f32 } else { 1.0 } + self.offsets[axis];
            let own_filter = self.sampler.linear_in_depth.filter(|_| axis == 2 && !self.texture.texels.is_integer());
            taps[axis] = self.wrap(axis).taps(position, size, own_filter.unwrap_or(linear), self.sampler.truncates);
        }
        taps
    }

    /// One texel, which may lie past the edges. Only a filter that `crosses` goes on to a cube's next face.
    #[inline]
    fn tap(&self, level: u32, [x, y, z]: [i32; 3], crosses: bool) -> Result<Texel, Fault> {
        let (texture, size) = (self.texture, self.texture.size(level));
        let outside = |index: i32| index as u32 >= size[0];
        let texel = if crosses && self.is_seamless() && (outside(x) || outside(y)) {
            if outside(x) && outside(y) {
                return self.corner(level, x, y);
            }
            let (face, [x, y]) = cube::across_edge(self.face, [x, y], size[0]);
            texture.texel(self.memory, level, [x, y, self.slice + face], 0)?
        } else {
            let along =
                |axis, index| if axis < texture.axes() { self.wrap(axis).texel(index, size[axis]) } else { Some(0) };
            match (along(0, x), along(1, y), along(2, z)) {
                (Some(x), Some(y), Some(z)) => {
                    texture.texel(self.memory, level, [x, y, self.slice + self.face + z], 0)?
                }
                _ => self.border(),
            }
        };
        Ok(self.reference.map_or(texel, |reference| self.compare(reference, texel)))
    }

    /// Only three texels meet at the corner of a cube, and the fourth is their mean.
    fn corner(&self, level: u32, x: i32, y: i32) -> Result<Texel, Fault> {
        let [inner_x, inner_y] = [x, y].map(|index| index.clamp(0, self.texture.size(level)[0] as i32 - 1));
        if self.texture.texels.is_integer() {
            return self.tap(level, [inner_x, inner_y, 0], true);
        }
        let mut sum = Sum::default();
        for [x, y] in [[inner_x, inner_y], [x, inner_y], [inner_x, y]] {
            sum.add(self.tap(level, [x, y, 0], true)?, 1.0 / 3.0);
        }
        Ok(sum.bits())
    }

    #[inline]
    fn compare(&self, reference: f32, mut texel: Texel) -> Texel {
        for (component, value) in texel.iter_mut().enumerate() {
            if !self.texture.texels.is_constant(component) {
                *value = f32::from(u8::from(self.sampler.compare.passes(reference, f32::from_bits(*value)))).to_bits();
            }
        }
        texel
    }

    fn border(&self) -> Texel {
        let texels = &self.texture.texels;
        let border = texels.border(self.sampler.border);
        if self.reference.is_none() {
            return border;
        }
        border.map(|depth| texels.as_stored(f32::from_bits(depth)).to_bits())
    }

    pub fn filter(&self, level: u32, point: [f32; 3], linear: bool) -> Result<Texel, Fault> {
        let taps = self.taps(level, point, linear);
        let first = taps.map(|taps| taps.first);
        let counts = taps.map(|taps| 1 + i32::from(taps.weight != 0.0));
        if counts == [1; 3] {
            return self.tap(level, first, linear);
        }
        let weight = |axis: usize, step| if step == 0 { 1.0 - taps[axis].weight } else { taps[axis].weight };
        let mut sum = Sum::default();
        for z in 0..counts[2] {
            for y in 0..counts[1] {
                for x in 0..counts[0] {
                    let texel = self.tap(level, [first[0] + x, first[1] + y, first[2] + z], true)?;
                    sum.add(texel, weight(0, x) * weight(1, y) * weight(2, z));
                }
            }
        }
        Ok(sum.bits())
    }

    /// One component of four texels of the base level, at these steps from the first.
    pub fn gather(&self, point: [f32; 3], component: usize, steps: [[i32; 2]; 4]) -> Result<Texel, Fault> {
        // Integers are never filtered, so their four texels start where a point lookup would read.
        let [x, y, _] = self.taps(0, point, !self.texture.texels.is_integer()).map(|taps| taps.first);
        let mut gathered = [0; 4];
        for (value, [across, down]) in gathered.iter_mut().zip(steps) {
            *value = self.tap(0, [x + across, y + down, 0], true)?[component];
        }
        Ok(gathered)
    }
}
