//! Evaluates a primitive's planes and varyings at the pixels of a block.
//!
//! Varyings are mixed by perspective-correct weights, so a triangle needs planes only for depth, 1/w
//! and two weights, however many varyings it has.

use std::mem::offset_of;

use tepui_ir::{Type, Val};

use crate::abi::{Primitive, sample_offset};
use crate::codegen::record::Record;
use crate::layout::VaryingLayout;

/// Some point in each pixel of a block.
#[derive(Clone, Copy)]
pub struct Interpolator<'b> {
    primitive: Record<'b>,
    /// From the primitive's origin.
    offset: [Val<'b>; 2],
}

impl<'b> Interpolator<'b> {
    pub fn new(primitive: Record<'b>, centres: [Val<'b>; 2]) -> Self {
        let origin: [_; 2] = primitive.f32s(offset_of!(Primitive, origin));
        Self { primitive, offset: [0, 1].map(|axis| centres[axis] - origin[axis]) }
    }

    pub fn at(self, centres: [Val<'b>; 2]) -> Self {
        Self::new(self.primitive, centres)
    }

    pub fn at_sample(self, samples: u32, sample: usize) -> Self {
        if samples == 1 {
            self
        } else {
            self.shifted(sample_offset(samples, sample).map(|part| self.offset[0].like(part)))
        }
    }

    pub fn shifted(self, shift: [Val<'b>; 2]) -> Self {
        Self { offset: [0, 1].map(|axis| self.offset[axis] + shift[axis]), ..self }
    }

    /// The centre of a pixel that is wholly covered, and otherwise its first covered sample.
    pub fn at_centroid(self, covered: &[Val<'b>]) -> Self {
        let whole = covered.iter().fold(covered[0], |whole, &sample| whole & sample);
        let offset = [0, 1].map(|axis| {
            let partial = (0..covered.len()).rev().fold(self.offset[axis], |later, sample| {
                covered[sample].select(self.at_sample(covered.len() as u32, sample).offset[axis], later)
            });
            whole.select(self.offset[axis], partial)
        });
        Self { offset, ..self }
    }

    fn plane(self, field: usize) -> Val<'b> {
        let [start, along_x, along_y] = self.primitive.f32s(field);
        along_y.fma(self.offset[1], along_x.fma(self.offset[0], start))
    }

    pub fn depth(self) -> Val<'b> {
        self.plane(offset_of!(Primitive, depth))
    }

    pub fn inverse_w(self) -> Val<'b> {
        self.plane(offset_of!(Primitive, inverse_w))
    }

    /// Of the second and third corners; for a point, its own coordinates.
    pub fn weights(self, perspective: bool) -> [Val<'b>; 2] {
        let w = if perspective { 1.0 / self.inverse_w() } else { self.offset[0].like(1.0) };
        [0, 8].map(|corner| {
            let [along_x, along_y] = self.primitive.f32s(offset_of!(Primitive, weights) + corner);
            along_y.fma(self.offset[1], along_x * self.offset[0]) * w
        })
    }

    /// How much of a pixel, turned to lie along a smooth line, is inside it. In place of a third corner's
    /// weight, such a line has its normal divided by its length.
    pub fn line_coverage(self, width: Val<'b>) -> Val<'b> {
        let [x, y] = self.primitive.f32s(offset_of!(Primitive, weights) + 8);
        let length = x.fma(x, y * y).rsqrt();
        let across = y.fma(self.offset[1], x * self.offset[0]) * length;
        let along = (-x).fma(self.offset[1], y * self.offset[0]) * length;
        let overlap = |at: Val<'b>, extent: Val<'b>| ((at + 0.5).min(extent) - (at - 0.5).max(0.0)).max(0.0);
        overlap(width.fma(0.5, across), width) * overlap(along, length)
    }

    pub fn front_facing(self) -> Val<'b> {
        let greatest = self.primitive.i32(offset_of!(Primitive, bounds) + 4);
        (greatest & (u32::from(Primitive::BACK_FACING) << 16)).equals(0)
    }

    /// `index` counts the layout's varyings.
    pub fn varying(self, weights: [Val<'b>; 2], layout: &VaryingLayout, index: usize, ty: Type) -> Val<'b> {
        let varyings = self.primitive.part(size_of::<Primitive>());
        if index >= layout.smooth {
            return varyings.word(4 * layout.flat_word(index), ty);
        }
        let [start, second, third] = [0, 4, 8].map(|part| varyings.f32(4 * (index / 4 * 12 + index % 4 + part)));
        third.fma(weights[1], second.fma(weights[0], start))
    }
}
