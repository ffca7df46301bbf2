//! Powers and roots.

use smallvec::smallvec;
use tepui_ir::Val;

use super::exact::{is_odd, is_ordinary};
use super::exp::{Reduced, exp};
use super::log::{log, precise_log};
use super::pair::Pair;
use super::polynomials::CBRT;
use crate::bits::{Float, rarely};

/// Up to this exponent, the roundings of plain products stay well inside the bound.
const MAX_MULTIPLIED: f64 = 5.0;

/// The power by multiplications, if the exponent is a small whole constant.
fn multiplied<'b>(x: Val<'b>, y: Val<'b>) -> Option<Val<'b>> {
    let y = y.ty().float(y.constant()?);
    (y.fract() == 0.0 && y.abs() <= MAX_MULTIPLIED).then(|| {
        let factor = if y < 0.0 { 1.0 / x } else { x };
        std::iter::repeat_n(factor, y.abs() as usize).reduce(|power, factor| power * factor).unwrap_or(x.like(1))
    })
}

pub fn powr<'b>(x: Val<'b>, y: Val<'b>, relaxed: bool) -> Val<'b> {
    if relaxed { exp(log(x) * y) } else { Reduced::of_pair(precise_log(x) * y).exp() }
}

pub fn pow<'b>(x: Val<'b>, y: Val<'b>, relaxed: bool) -> Val<'b> {
    multiplied(x, y).unwrap_or_else(|| {
        let power = powr(x.abs(), y, relaxed);
        rarely(x.is_negative() | power.is_nan(), &[power], || {
            let power = power.unless(x.abs().equals(1) | y.equals(0), 1.0);
            let is_complex = x.lt(0) & x.gt(f64::NEG_INFINITY) & y.differs(y.trunc());
            smallvec![is_odd(y).select(power.times_sign_of(x), power).unless(is_complex, f64::NAN)]
        })[0]
    })
}

/// Gives the result the sign of `x` where `n` is odd.
fn signed_if_odd<'b>(magnitude: Val<'b>, x: Val<'b>, n: Val<'b>) -> Val<'b> {
    (n & 1).differs(0).select(magnitude.times_sign_of(x), magnitude)
}

pub fn pown<'b>(x: Val<'b>, n: Val<'b>) -> Val<'b> {
    multiplied(x, x.float_like(n)).unwrap_or_else(|| {
        // A float does not hold every `int`.
        let exponent = Pair::ordered_sum(x.float_like(n & !0xff), x.float_like(n & 0xff));
        signed_if_odd(Reduced::of_pair(precise_log(x.abs()) * exponent).exp(), x, n).unless(n.equals(0), 1.0)
    })
}

pub fn rootn<'b>(x: Val<'b>, n: Val<'b>) -> Val<'b> {
    let root = Reduced::of_pair(precise_log(x.abs()) / x.float_like(n)).exp();
    signed_if_odd(root, x, n).unless(n.equals(0) | (x.lt(0) & (n & 1).equals(0)), f64::NAN)
}

/// Each step of Halley's method triples the digits of a rough root.
pub fn cbrt(x: Val<'_>) -> Val<'_> {
    const LIFT: i32 = 18;
    let is_denormal = x.abs().lt(x.least_normal());
    let lifted = is_denormal.select(x.abs() * 8f64.powi(LIFT), x.abs());
    // The top word is nearly the logarithm. What a third of it leaves lies between 1/2 and 4.
    let (step, start) = (2f64.powi(-x.exponent_shift()) / 3.0, f64::from(1 - x.bias()) / 3.0 - 0.5);
    let third = lifted.top_word().to_f32().fma(step, start).round_to_i32() << x.exponent_shift();
    let cube = (lifted.to_bits() - x.at_top(third * 3)).bitcast(x.ty());
    let root = (0..x.by_width(1, 2)).fold(CBRT.at(cube), |root, _| {
        let lack = (-(root * root)).fma(root, cube);
        root.fma(lack / lack.fma(-2, cube * 3), root)
    });
    let root = (root.to_bits() + x.at_top(third)).bitcast(x.ty()).times_sign_of(x);
    is_ordinary(x).select(is_denormal.select(root * 2f64.powi(-LIFT), root), x)
}
