//! The functions that round to integers or take a float apart. Their results are exact.

use tepui_ir::{Alu, Type, Val};

use super::pair::Pair;
use crate::bits::Float;
use crate::convert::round_to_odd;

/// The greatest float of this type below 1.
fn below_one(x: Val<'_>) -> f64 {
    1.0 - 2f64.powi(-x.fraction_bits() - 1)
}

pub fn round(x: Val<'_>) -> Val<'_> {
    (x + x.like(below_one(x) / 2.0).copysign(x)).trunc()
}

pub fn fract(x: Val<'_>) -> [Val<'_>; 2] {
    let fraction = (x - x.floor()).at_most(below_one(x));
    [(x.equals(0) | x.is_infinite()).select(x.sign_bit().bitcast(x.ty()), fraction), x.floor()]
}

pub fn modf(x: Val<'_>) -> [Val<'_>; 2] {
    [(x - x.trunc()).unless(x.is_infinite(), 0.0).copysign(x), x.trunc()]
}

/// Splits a positive normal number into a mantissa from about `least` up to twice that, and an `i32`
/// exponent.
pub fn split_normal(x: Val<'_>, least: f64) -> (Val<'_>, Val<'_>) {
    let exponent = (x.top_word() - x.like(least).top_word()).apply(Alu::SShr, x.exponent_shift());
    ((x.to_bits() - x.at_top(exponent << x.exponent_shift())).bitcast(x.ty()), exponent)
}

/// As [`split_normal`], for denormals too.
pub fn split(x: Val<'_>, least: f64) -> (Val<'_>, Val<'_>) {
    let (is_denormal, lift) = (x.lt(x.least_normal()), x.fraction_bits());
    let (mantissa, exponent) = split_normal(is_denormal.select(x * 2f64.powi(lift), x), least);
    (mantissa, is_denormal.select(exponent - lift, exponent))
}

/// Whether it is neither zero, nor infinite, nor a NaN.
pub fn is_ordinary(x: Val<'_>) -> Val<'_> {
    x.differs(0) & x.is_finite()
}

/// Whether it is an odd integer.
pub fn is_odd(x: Val<'_>) -> Val<'_> {
    (x * 0.5).trunc().fma(-2, x).abs().equals(1)
}

pub fn frexp(x: Val<'_>) -> [Val<'_>; 2] {
    let (mantissa, exponent) = split(x.abs(), 0.5);
    [is_ordinary(x).select(mantissa.times_sign_of(x), x), is_ordinary(x).select(exponent, 0)]
}

/// `FP_ILOGB0` is the least `int`, and `FP_ILOGBNAN` the greatest.
pub fn ilogb(x: Val<'_>) -> Val<'_> {
    is_ordinary(x).select(split(x.abs(), 1.0).1, x.equals(0).select(x.builder().i32(i32::MIN), i32::MAX))
}

pub fn logb(x: Val<'_>) -> Val<'_> {
    is_ordinary(x).select(x.float_like(split(x.abs(), 1.0).1), x.abs().unless(x.equals(0), f64::NEG_INFINITY))
}

/// Three factors span every exponent. The largest step comes last, so only that one can round.
pub fn ldexp<'b>(x: Val<'b>, exponent: Val<'b>) -> Val<'b> {
    let mut rest = exponent;
    let steps = [(); 3].map(|()| {
        let step = rest.clamp(1 - x.bias(), x.bias());
        rest = rest - step;
        step
    });
    steps.into_iter().rev().fold(x, |product, step| product * x.power_of_two(step))
}

pub fn nextafter<'b>(x: Val<'b>, toward: Val<'b>) -> Val<'b> {
    let bits = x.to_bits();
    let stepped = (x.lt(toward) ^ bits.lt(0)).select(bits + 1, bits - 1);
    let next = x.equals(0).select(toward.sign_bit() | 1, stepped).bitcast(x.ty());
    (x.lt(toward) | x.gt(toward)).select(next, x.is_nan().select(x, toward))
}

/// A quiet NaN with `code` in its significand.
pub fn nan(code: Val<'_>) -> Val<'_> {
    let ty = crate::Scalar::float(code.ty().bits()).expect("the overload has a result").ty();
    let quiet = code.builder().constant(code.ty(), ty.round(f64::NAN));
    (code | quiet).bitcast(ty).abs()
}

/// Of halves held as floats, whose product is exact. The caller rounds the result to a half.
pub fn half_fma<'b>(x: Val<'b>, y: Val<'b>, z: Val<'b>) -> Val<'b> {
    debug_assert_eq!(x.ty(), Type::F32);
    let sum = Pair::sum(x * y, z);
    let shortfall = sum.low.times_sign_of(sum.high);
    round_to_odd(sum.high, shortfall.lt(0), shortfall.gt(0))
}
