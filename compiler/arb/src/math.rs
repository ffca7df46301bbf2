//! Operations that programs have in common with fixed-function processing.

use std::array::from_fn;

use tepui_glsl::SamplerDim;
use tepui_ir::{Alu, Dimension, Lookup, Op, TextureOp, Type, Val};

pub type Vec3<'b> = [Val<'b>; 3];
pub type Vec4<'b> = [Val<'b>; 4];

pub fn xyz([x, y, z, _]: Vec4<'_>) -> Vec3<'_> {
    [x, y, z]
}

pub fn dot<'b, const N: usize>(a: [Val<'b>; N], b: [Val<'b>; N]) -> Val<'b> {
    (1..N).fold(a[0] * b[0], |sum, i| sum + a[i] * b[i])
}

pub fn mix<'b>(from: Val<'b>, to: Val<'b>, part: Val<'b>) -> Val<'b> {
    from + (to - from) * part
}

/// A negative base counts as zero, and zero to the power of zero is one.
pub fn power<'b>(base: Val<'b>, exponent: Val<'b>) -> Val<'b> {
    exponent.equals(0.0).select(base.like(1.0), base.apply(Alu::Pow, exponent))
}

pub fn projected(coords: Vec4<'_>) -> Vec3<'_> {
    xyz(coords).map(|coord| coord * (1.0 / coords[3]))
}

/// With `reference` the lookup is a shadow one.
pub fn sample<'b>(
    slot: usize,
    dim: SamplerDim,
    [s, t, r]: Vec3<'b>,
    reference: Option<Val<'b>>,
    bias: Option<Val<'b>>,
) -> Vec4<'b> {
    let (dimension, coords): (_, &[_]) = match dim {
        SamplerDim::D1 => (Dimension::D2, &[s, s.like(0.5)]),
        SamplerDim::D3 => (Dimension::D3, &[s, t, r]),
        SamplerDim::Cube => (Dimension::Cube, &[s, t, r]),
        SamplerDim::Rectangle => (Dimension::Rectangle, &[s, t]),
        _ => (Dimension::D2, &[s, t]),
    };
    let b = s.builder();
    let args: Vec<_> = [b.i32(slot as i32)].iter().chain(coords).copied().chain(reference).chain(bias).collect();
    let lookup = if bias.is_some() { Lookup::Bias } else { Lookup::Sample };
    let op = TextureOp { lookup, dimension, array: false, shadow: reference.is_some(), offset: false };
    let texel = b.inst(Op::Texture(op), &args, &[Type::F32; 4]);
    from_fn(|component| texel[component])
}
