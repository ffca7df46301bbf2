//! The inverse trigonometric functions.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use tepui_ir::Val;

use super::pair::{self, Pair};
use super::polynomials::{ASIN, ATAN};
use crate::bits::Float;

/// Whether `|x| > 1/2`. If so, half of `acos |x|`; if not, `asin |x|`.
fn small_angle(x: Val<'_>) -> (Val<'_>, Val<'_>) {
    let is_steep = x.abs().gt(0.5);
    let square = is_steep.select(x.abs().fma(-0.5, 0.5), x * x);
    (is_steep, ASIN.odd_series(is_steep.select(square.sqrt(), x.abs()), square))
}

pub fn asin(x: Val<'_>) -> Val<'_> {
    let (is_steep, angle) = small_angle(x);
    is_steep.select(angle.fma(-2, FRAC_PI_2), angle).times_sign_of(x)
}

pub fn acos(x: Val<'_>) -> Val<'_> {
    let (is_steep, angle) = small_angle(x);
    is_steep.select(x.lt(0).select(angle.fma(-2, PI), angle + angle), x.like(FRAC_PI_2) - angle.times_sign_of(x))
}

pub fn atan(x: Val<'_>) -> Val<'_> {
    atan2(x, x.like(1))
}

pub fn atan2<'b>(y: Val<'b>, x: Val<'b>) -> Val<'b> {
    let (rise, run) = (y.abs(), x.abs());
    let is_steep = rise.gt(run);
    let slope = is_steep.select(run, rise) / is_steep.select(rise, run);
    let angle = ATAN.odd_series(slope, slope * slope);
    let right_angle = Pair::constant(x, pair::FRAC_PI_2);
    let angle = is_steep.select(right_angle.high - (angle - right_angle.low), angle);
    // Two zeros lie flat, and two infinities on the diagonal.
    let angle = rise.equals(run).select(x.like(FRAC_PI_4).unless(x.equals(0), 0.0), angle);
    x.is_negative().select(x.like(PI) - angle, angle).times_sign_of(y)
}

pub fn in_half_turns(radians: Val<'_>) -> Val<'_> {
    Pair::constant(radians, pair::FRAC_1_PI).times(radians).copysign(radians)
}
