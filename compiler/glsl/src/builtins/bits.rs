//! The built-in functions that work on bits.

use tepui_ir::{Alu, Val};

use super::formulas::{alu, exactly};
use crate::Scalar;
use crate::math::{self, Operand, Scalars};

const EXPONENT: i32 = 0xff << 23;

/// The first component goes in the lowest bits.
pub fn pack<'b>(vector: &[Val<'b>], to_bits: fn(Val<'b>) -> Val<'b>) -> Scalars<'b> {
    let width = 32 / vector.len() as i32;
    math::one(math::reduce((0..).zip(vector).map(|(at, &x)| to_bits(x) << (at * width)), |a, b| a | b))
}

/// `shift` extends each part of the word, with its sign or without.
pub fn unpack<'b>(word: Val<'b>, width: i32, shift: Alu, from_bits: fn(Val<'b>) -> Val<'b>) -> Scalars<'b> {
    (1..=32 / width).map(|count| from_bits((word << (32 - count * width)).apply(shift, 32 - width))).collect()
}

/// The significands, and then the exponents. A denormal counts as zero.
pub fn frexp<'b>(x: &[Val<'b>]) -> Scalars<'b> {
    let split = |x: &Val<'b>| {
        let (bits, biased) = (x.bits(), (x.bits() & EXPONENT) >> 23);
        let significand = biased.equals(0).select(bits & i32::MIN, (bits & !EXPONENT) | 0.5f32.to_bits());
        (significand.float_from_bits(), biased.equals(0).select(biased, biased - 126))
    };
    let (significands, exponents): (Scalars, Scalars) = x.iter().map(split).unzip();
    [significands, exponents].concat()
}

/// A denormal result becomes zero.
pub fn ldexp<'b>(x: Val<'b>, exponent: Val<'b>) -> Val<'b> {
    // In steps, because no one float spans the range of exponents that leave a result in range.
    let (exponent, power) = (exponent.clamp(-280, 280), |exponent: Val<'b>| ((exponent + 127) << 23).float_from_bits());
    let quarter = exponent.apply(Alu::SShr, 2);
    let steps = [quarter, quarter, quarter, exponent - quarter * 3];
    let bits = exactly(x, || steps.into_iter().fold(x, |x, step| x * power(step))).bits();
    (bits & EXPONENT).equals(0).select(bits & i32::MIN, bits).float_from_bits()
}

pub fn extract<'b>(x: Val<'b>, offset: Val<'b>, count: Val<'b>, scalar: Scalar) -> Val<'b> {
    let shift = if scalar == Scalar::Int { Alu::SShr } else { Alu::UShr };
    count.equals(0).select(count, (x << (32 - offset - count)).apply(shift, 32 - count))
}

pub fn insert<'b>(base: Val<'b>, field: Val<'b>, offset: Val<'b>, count: Val<'b>) -> Val<'b> {
    let mask = count.equals(0).select(count, -1 >> (32 - count)) << offset;
    (base & !mask) | ((field << offset) & mask)
}

pub fn reverse(x: Val) -> Val {
    let steps = [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f), (8, 0x00ff_00ff), (16, 0xffff)];
    steps.into_iter().fold(x, |x, (width, low): (i32, i32)| ((x >> width) & low) | ((x & low) << width))
}

/// The highest bit that is set or, in a negative number, clear; -1 if there is none.
pub fn highest(x: Val, scalar: Scalar) -> Val {
    31 - alu(Alu::LeadingZeros, &[if scalar == Scalar::Int { x ^ x.apply(Alu::SShr, 31) } else { x }])
}

/// 1 or 0, of unsigned integers.
pub fn is_below<'b>(x: Val<'b>, y: Val<'b>) -> Val<'b> {
    x.apply(Alu::ULt, y).select(x.like(1), 0)
}

/// Two vectors, from the components of two.
pub fn pairs<'b>(arguments: &[Operand<'b>], each: fn(Val<'b>, Val<'b>) -> [Val<'b>; 2]) -> Scalars<'b> {
    let both = arguments[0].iter().zip(arguments[1].iter()).map(|(&x, &y)| each(x, y).into());
    let (first, second): (Scalars, Scalars) = both.unzip();
    [first, second].concat()
}
