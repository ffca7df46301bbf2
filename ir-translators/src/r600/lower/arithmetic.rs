//! The operations that these chips do in their own way, or lack.
//!
//! A relaxed `fdiv (1, x)` stands for the hardware's reciprocal, which is within one ULP.

use tepui_ir::Type::{F16, F32, I32, I64};
use tepui_ir::{Alu, Precision, Signature, Type, Val, expand};
use tepui_r600::Chip;

use super::soft_float;
use crate::bit_counts::{count_ones, leading_zeros};
use crate::packed;
use crate::r600::is_evergreen;

/// Types that are yet to be narrowed are left alone, unless `lower_types` would use doubles for them.
pub(in crate::r600) fn expand<'b>(chip: Chip, op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
    use Alu::*;
    let (a, b) = (args[0], args[args.len().min(2) - 1]);
    let is_relaxed = a.builder().precision() == Precision::Relaxed;
    match (op.signature(), a.ty(), to) {
        (Signature::IntToFloat, I64, F16 | F32) => return Some(resize(soft_float::from_i64(a, op == SToF), to)),
        (Signature::FloatToInt, F16 | F32, I64) => return Some(soft_float::to_i64(op, resize(a, F32))),
        (_, I64, _) if matches!(op, UDiv | URem | SDiv | SRem) => {}
        (_, from, _) if from.bits() > 32 || ![from, to].iter().all(|ty| matches!(ty.bits(), 1 | 32)) => return None,
        _ => {}
    }
    Some(match op {
        Mad | Saturate | Rsqrt | Exp2 | Log2 | Pow | Sin | Cos | SMulHigh | RotateLeft | UToF => return None,
        // `FRACT` never rounds up to one, and `FLT_TO_UINT` saturates.
        Fract | FToU if is_relaxed => return None,
        FDiv if is_relaxed && a.constant() == Some(1f32.to_bits().into()) => return None,
        FDiv if is_relaxed => a * reciprocal(b),
        FDiv => quotient(a, b),
        Fma if is_relaxed => a.builder().alu(Mad, args),
        Fma if !chip.has_fma() => soft_float::fused(a, b, args[2]),
        Tan => a.builder().alu(Sin, args) / a.builder().alu(Cos, args),
        // Their polynomials need no fused operations.
        Asin | Acos | Atan | Atan2 => relaxed(a, || expand::expand(op, to, args))?,
        UDiv => b.equals(0).select(a.like(-1), divide(a, b).0),
        URem => b.equals(0).select(a, divide(a, b).1),
        SDiv => b.equals(0).select(a.like(-1), with_sign(divide(a.abs(), b.abs()).0, a ^ b)),
        SRem => with_sign(a.abs().apply(URem, b.abs()), a),
        LeadingZeros if !is_evergreen(chip) => leading_zeros(a),
        CountOnes if !is_evergreen(chip) => count_ones(a),
        PackHalf | UnpackHalf if is_evergreen(chip) => return None,
        _ => return packed::expand(op, args).or_else(|| expand::expand(op, to, args)),
    })
}

fn resize(float: Val<'_>, to: Type) -> Val<'_> {
    if float.ty() == to { float } else { float.convert(Alu::FResize, to) }
}

fn relaxed<R>(near: Val<'_>, build: impl FnOnce() -> R) -> R {
    let outer = near.builder().set_precision(Precision::Relaxed);
    let result = build();
    near.builder().set_precision(outer);
    result
}

fn reciprocal(x: Val<'_>) -> Val<'_> {
    relaxed(x, || 1.0 / x)
}

/// Within the 2.5 ULP that OpenCL asks. The reciprocal of a huge divisor would be flushed, so that is scaled.
fn quotient<'b>(dividend: Val<'b>, divisor: Val<'b>) -> Val<'b> {
    let scale = divisor.abs().gt(2f32.powi(126)).select(divisor.like(0.25), 1.0);
    dividend * scale * reciprocal(divisor * scale)
}

/// The unsigned quotient and remainder.
fn divide<'b>(dividend: Val<'b>, divisor: Val<'b>) -> (Val<'b>, Val<'b>) {
    let (quotient, shortfall) =
        if divisor.ty() == I64 { (estimate_wide(dividend, divisor), 1) } else { (estimate(dividend, divisor), 2) };
    (0..shortfall).fold((quotient, dividend - quotient * divisor), |(quotient, rest), _| {
        let is_short = divisor.apply(Alu::ULe, rest);
        (is_short.select(quotient + 1, quotient), is_short.select(rest - divisor, rest))
    })
}

/// A reciprocal that is never too large is refined once, which leaves the quotient at most two short (Rodeheffer,
/// "Software integer division").
fn estimate<'b>(dividend: Val<'b>, divisor: Val<'b>) -> Val<'b> {
    const JUST_UNDER_A_WORD: f32 = 4_294_966_000.0;
    let scaled = reciprocal(divisor.convert(Alu::UToF, F32)) * JUST_UNDER_A_WORD;
    let inverse = relaxed(scaled, || scaled.convert(Alu::FToU, I32));
    dividend.apply(Alu::UMulHigh, inverse + inverse.apply(Alu::UMulHigh, (0 - divisor) * inverse))
}

/// Each step finds 19 more bits and never too much, which leaves the quotient at most one short.
fn estimate_wide<'b>(dividend: Val<'b>, divisor: Val<'b>) -> Val<'b> {
    let inverse = reciprocal(divisor.convert(Alu::UToF, F32)) * (1.0 - 2f32.powi(-20));
    (0..4).fold(dividend.like(0), |quotient, _| {
        quotient + ((dividend - quotient * divisor).convert(Alu::UToF, F32) * inverse).convert(Alu::FToU, I64)
    })
}

fn with_sign<'b>(magnitude: Val<'b>, of: Val<'b>) -> Val<'b> {
    of.lt(0).select(0 - magnitude, magnitude)
}
