//! A call that reads a texture, as IR.

use tepui_ir::{Dimension, Lookup as Kind, Op, TextureOp, Val, Vals};

use crate::math::{Operand, Scalars, scalar};
use crate::{SamplerDim, SamplerType, Scalar};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offsets {
    None,
    One,
    /// One for each texel of a gather.
    Four,
}

/// A call, resolved. Its arguments are the sampler, the coordinates, any level, gradients or depth to gather
/// against, any offsets, and any bias or component.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    pub sampler: SamplerType,
    pub kind: Kind,
    pub projective: bool,
    pub offsets: Offsets,
    /// It gives the result of a comparison as a colour.
    pub is_wide: bool,
}

impl Lookup {
    fn op(self) -> TextureOp {
        let SamplerType { dim, shadow, .. } = self.sampler;
        let dimension = match dim {
            SamplerDim::D1 | SamplerDim::D1Array | SamplerDim::D2 | SamplerDim::D2Array => Dimension::D2,
            SamplerDim::D3 => Dimension::D3,
            SamplerDim::Cube => Dimension::Cube,
            SamplerDim::Rectangle => Dimension::Rectangle,
            SamplerDim::Buffer => Dimension::Buffer,
            SamplerDim::Multisample | SamplerDim::MultisampleArray => Dimension::Multisample,
        };
        TextureOp { lookup: self.kind, dimension, array: dim.is_array(), shadow, offset: self.offsets != Offsets::None }
    }

    /// Which of the coordinates is the depth to compare with, if one is.
    pub fn reference_component(self) -> Option<u8> {
        (self.sampler.shadow && self.kind != Kind::Gather).then(|| self.sampler.dim.coordinates().max(2))
    }

    /// Which argument is the offset, if any.
    pub fn offset_argument(self) -> Option<usize> {
        (self.offsets != Offsets::None).then_some(match self.kind {
            Kind::Fetch if self.sampler.dim == SamplerDim::Rectangle => 2,
            Kind::Gather if self.sampler.shadow => 3,
            Kind::Lod | Kind::Fetch => 3,
            Kind::Gradient => 4,
            _ => 2,
        })
    }

    /// Which argument is the component to gather, if the call has it.
    pub fn component_argument(self) -> Option<usize> {
        (self.kind == Kind::Gather && !self.sampler.shadow).then(|| self.offset_argument().map_or(2, |at| at + 1))
    }

    fn is_one_row(self) -> bool {
        matches!(self.sampler.dim, SamplerDim::D1 | SamplerDim::D1Array)
    }

    /// Gives a one-dimensional texture's vector the second component that the IR takes.
    fn widen<'b>(self, vector: &[Val<'b>], row: f32) -> Vals<'b> {
        let mut vector = Vals::from_slice(vector);
        if self.is_one_row() {
            vector.insert(1, vector[0].like(row));
        }
        vector
    }

    fn coordinates<'b>(self, point: &[Val<'b>]) -> Vals<'b> {
        let scale = self.projective.then(|| 1.0 / point[point.len() - 1]);
        let read =
            (0..self.sampler.dim.coordinates()).chain(self.reference_component()).map(|at| point[usize::from(at)]);
        let projected: Vals = read.map(|value| scale.map_or(value, |scale| value * scale)).collect();
        self.widen(&projected, if self.kind == Kind::Fetch { 0.0 } else { 0.5 })
    }

    pub fn apply<'b>(self, arguments: &[Operand<'b>]) -> Scalars<'b> {
        let (slot, op) = (arguments[0][0], self.op());
        let mut operands = vec![slot];
        for (at, argument) in arguments.iter().enumerate().skip(1) {
            match self.kind {
                _ if Some(at) == self.offset_argument() => {}
                Kind::Size => operands.push(argument[0]),
                _ if at == 1 => operands.extend(self.coordinates(argument)),
                Kind::Gradient => operands.extend(self.widen(argument, 0.0)),
                _ => operands.push(argument[0]),
            }
        }
        // The level of a texture that has only one, or the first component.
        if (TextureOp { offset: false, ..op }).split(&operands).is_none() {
            operands.push(slot.like(0));
        }
        let ty = scalar::ir_type(if self.kind == Kind::Size { Scalar::Int } else { self.sampler.scalar });
        let count = if self.is_wide { 4 } else { op.result_count() };
        let read = |offset: &[Val<'b>]| {
            slot.builder().inst(Op::Texture(op), &[&operands, offset].concat(), &[ty; 4][..count]).to_vec()
        };
        let mut results = match self.offset_argument().map(|at| &arguments[at]) {
            None => read(&[]),
            // The last of a gather's texels is the one at its own coordinates.
            Some(offsets) if self.offsets == Offsets::Four => offsets.chunks(2).map(|offset| read(offset)[3]).collect(),
            Some(offset) => read(&self.widen(offset, 0.0)),
        };
        if self.kind == Kind::Size && self.is_one_row() {
            results.remove(1);
        }
        results
    }
}
