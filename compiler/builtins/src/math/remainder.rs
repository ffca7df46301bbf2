//! Exact remainders, by long division with nearly a whole significand as one digit.

use smallvec::smallvec;
use tepui_ir::{Exit, Val};

use super::exact::split;
use crate::bits::{Float, rarely};

/// `remquo` gives this many bits of the quotient.
const QUOTIENT_BITS: i32 = 7;

/// The remainder and the quotient, which must be small enough to be exact.
fn divide<'b>(dividend: Val<'b>, divisor: Val<'b>) -> (Val<'b>, Val<'b>) {
    let quotient = (dividend / divisor).trunc();
    let rest = (-quotient).fma(divisor, dividend);
    let overshot = rest.lt(0);
    (overshot.select(rest + divisor, rest), overshot.select(quotient - 1, quotient))
}

/// The remainder of two magnitudes, and a quotient whose low bits are right.
fn long_divide<'b>(dividend: Val<'b>, divisor: Val<'b>) -> (Val<'b>, Val<'b>) {
    let (b, ty) = (dividend.builder(), dividend.ty());
    let digit = 2f64.powi(dividend.fraction_bits() - 1);
    let divisor = divisor.unless(divisor.equals(0), f64::NAN);
    let is_long = |rest: Val<'b>| rest.gt(divisor * digit);
    let shortened = rarely(is_long(dividend), &[dividend], || {
        let unit = split(divisor, 1.0).0 * (2.0 / digit);
        let rest = b.begin_loop(&[dividend])[0];
        let binade = (rest.to_bits() & rest.like(f64::INFINITY).to_bits()).bitcast(ty);
        let rest = divide(rest, (unit * binade).max(divisor * (1 << QUOTIENT_BITS))).0;
        b.exit_if(!is_long(rest), Exit::Break, &[rest]);
        smallvec![b.end_loop(&[rest], &[ty])[0]]
    })[0];
    let (rest, quotient) = divide(shortened, divisor);
    // The divisor may be infinite.
    (dividend.lt(divisor).select(dividend, rest), quotient)
}

pub fn fmod<'b>(x: Val<'b>, y: Val<'b>) -> Val<'b> {
    long_divide(x.abs(), y.abs()).0.times_sign_of(x)
}

pub fn remquo<'b>(x: Val<'b>, y: Val<'b>) -> [Val<'b>; 2] {
    let (rest, quotient) = long_divide(x.abs(), y.abs());
    let quotient = (quotient + x.rounder()).low_word();
    let lack = y.abs() - rest;
    let rounds_up = rest.gt(lack) | (rest.equals(lack) & (quotient & 1).differs(0));
    let quotient = rounds_up.select(quotient + 1, quotient) & ((1 << QUOTIENT_BITS) - 1);
    let signed = quotient.negated_if(x.times_sign_of(y).is_negative());
    [rounds_up.select(-lack, rest).times_sign_of(x), signed.unless(rest.is_nan(), 0.0)]
}
