//! Sine, cosine and tangent, of radians and of half turns.

use std::f64::consts::FRAC_1_PI;

use smallvec::smallvec;
use tepui_ir::{Type, Val};

use super::polynomials::{COS, SIN, WIDE_SIN};
use super::reduce::{Quarters, is_huge, subtract_turns};
use crate::bits::{Float, rarely};

/// Negates `x` where bit `bit` of the `i32` is set.
fn negated_by_bit<'b>(x: Val<'b>, count: Val<'b>, bit: i32) -> Val<'b> {
    (x.to_bits() ^ x.at_top(count >> bit << 31)).bitcast(x.ty())
}

/// The sine and cosine, but for their signs.
fn unsigned_sincos(Quarters { count, rest }: Quarters<'_>) -> [Val<'_>; 2] {
    let square = rest * rest;
    let (sine, cosine) = (SIN.odd_series(rest, square), COS.at(square).fma(square, 1));
    let swaps = (count & 1).differs(0);
    [swaps.select(cosine, sine), swaps.select(sine, cosine)]
}

fn sine_and_cosine(angle: Quarters<'_>) -> [Val<'_>; 2] {
    let [sine, cosine] = unsigned_sincos(angle);
    [negated_by_bit(sine, angle.count, 1), negated_by_bit(cosine, angle.count + 1, 1)]
}

pub fn sincos(x: Val<'_>, relaxed: bool) -> [Val<'_>; 2] {
    sine_and_cosine(Quarters::of_radians(x, relaxed))
}

/// For a float, reducing by half turns leaves one short polynomial in place of two.
fn sine_or_cosine(x: Val<'_>, is_cosine: bool, relaxed: bool) -> Val<'_> {
    if x.ty() == Type::F64 {
        return sincos(x, relaxed)[usize::from(is_cosine)];
    }
    let rounded = if is_cosine { x.fma(FRAC_1_PI, 0.5) + x.rounder() } else { x.fma(FRAC_1_PI, x.rounder()) };
    let count = rounded - x.rounder();
    let rest = subtract_turns(x, if is_cosine { count - 0.5 } else { count }, 1.0);
    let near = negated_by_bit(WIDE_SIN.odd_series(rest, rest * rest), rounded.low_word(), 0);
    if relaxed {
        // An argument too large to reduce must still give a bounded result.
        return near.clamp(-1, 1);
    }
    rarely(is_huge(x), &[near], || smallvec![sine_and_cosine(Quarters::of_huge(x))[usize::from(is_cosine)]])[0]
}

pub fn sin(x: Val<'_>, relaxed: bool) -> Val<'_> {
    sine_or_cosine(x, false, relaxed)
}

pub fn cos(x: Val<'_>, relaxed: bool) -> Val<'_> {
    sine_or_cosine(x, true, relaxed)
}

pub fn tan(x: Val<'_>, relaxed: bool) -> Val<'_> {
    let angle = Quarters::of_radians(x, relaxed);
    let [sine, cosine] = unsigned_sincos(angle);
    negated_by_bit(sine / cosine, angle.count, 0)
}

/// A zero sine has the sign of `x` and a zero cosine is positive, which adding zero sees to.
pub fn sincospi(x: Val<'_>) -> [Val<'_>; 2] {
    let [sine, cosine] = sine_and_cosine(Quarters::of_half_turns(x.abs()));
    [(sine + 0.0).times_sign_of(x), cosine + 0.0]
}

pub fn tanpi(x: Val<'_>) -> Val<'_> {
    let [sine, cosine] = sincospi(x);
    sine / cosine
}
