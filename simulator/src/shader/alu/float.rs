//! The hardware's floats: rounded to nearest even, with denormals flushed on the way in and on the way out.

use std::f64::consts::TAU;

use tepui_r600::Omod;

use crate::shader::Word;

/// Past π, R600's `SIN` and `COS` promise nothing. This leaves room for the rounding of a range reduction.
pub const R600_LARGEST_ANGLE: f32 = std::f32::consts::PI + 1e-5;
const LARGEST_TURNS: f32 = 256.0;

#[inline]
fn flush(bits: u32) -> u32 {
    if bits & 0x7f80_0000 == 0 { bits & 0x8000_0000 } else { bits }
}

/// An operand.
#[inline]
pub fn f(bits: u32) -> f32 {
    f32::from_bits(flush(bits))
}

/// A result.
#[inline]
pub fn bits(value: f32) -> u32 {
    flush(value.to_bits())
}

#[inline]
pub fn add(a: u32, b: u32) -> u32 {
    bits(f(a) + f(b))
}

#[inline]
pub fn multiply(a: u32, b: u32) -> u32 {
    bits(f(a) * f(b))
}

/// Zero times anything is zero, as in Direct3D 9.
#[inline]
pub fn multiply_legacy(a: u32, b: u32) -> u32 {
    if f(a) == 0.0 || f(b) == 0.0 { 0 } else { multiply(a, b) }
}

pub fn scale(value: u32, factor: f32) -> u32 {
    bits(f(value) * factor)
}

pub fn difference(a: Word, b: Word) -> Word {
    Word::combine([a, b], |[a, b]| bits(f(a) - f(b)))
}

/// Direct3D 10's maximum: a NaN loses, and -0 is less than 0.
pub fn max(a: u32, b: u32) -> u32 {
    if f(a) == f(b) { flush(a) & flush(b) } else { bits(f(a).max(f(b))) }
}

pub fn min(a: u32, b: u32) -> u32 {
    if f(a) == f(b) { flush(a) | flush(b) } else { bits(f(a).min(f(b))) }
}

/// Never 1, however small a negative operand is.
pub fn fract(value: u32) -> u32 {
    let fraction = f(value) - f(value).floor();
    bits(if fraction == 1.0 { 1f32.next_down() } else { fraction })
}

/// The output modifier, then the clamp, which takes a NaN to zero.
pub fn modify(value: u32, omod: Omod, clamp: bool) -> u32 {
    let value = scale(value, [1.0, 2.0, 4.0, 0.5][omod as usize]);
    if clamp { min(max(value, 0), 1f32.to_bits()) } else { value }
}

/// A function computed in doubles. A card's differs in the last bit or so.
pub fn approximate(value: u32, function: impl Fn(f64) -> f64) -> u32 {
    bits(function(f(value).into()) as f32)
}

pub fn reciprocal_root(value: u32) -> u32 {
    approximate(value, |value| 1.0 / value.sqrt())
}

/// What the `*_CLAMPED` and `*_FF` instructions give in place of an infinity, with its sign.
pub fn finite(value: u32, instead: f32) -> u32 {
    if f(value).is_infinite() { bits(instead.copysign(f(value))) } else { value }
}

/// `SIN` or `COS` from R700 on. An angle out of range counts as zero.
pub fn of_turns(turns: u32, function: fn(f64) -> f64) -> u32 {
    let in_range = !f(turns).is_finite() || f(turns).abs() <= LARGEST_TURNS;
    approximate(if in_range { turns } else { 0 }, |turns| function((turns - turns.round()) * TAU))
}

/// The specular term of the fixed-function `LIT`: an exponent times a logarithm, or as low as a float goes.
pub fn multiply_lit(a: u32, b: u32, c: u32) -> u32 {
    if f(b) > f32::MIN && f(c) > 0.0 { multiply_legacy(a, b) } else { bits(f32::MIN) }
}
