//! The hyperbolic functions and their inverses, in forms that do not cancel.

use std::f64::consts::LN_2;

use tepui_ir::Val;

use super::exp::{Reduced, moderate_expm1};
use super::log::log1p;
use super::polynomials::SINH;
use crate::bits::Float;

/// `exp(|x|) / 2`, which is finite a little beyond where `exp` is, and `exp(-|x|) / 2`.
fn halves(x: Val<'_>) -> (Val<'_>, Val<'_>) {
    let growing = Reduced::new(x.abs()).halved().exp();
    (growing, 0.25 / growing)
}

pub fn sinh(x: Val<'_>) -> Val<'_> {
    let (growing, decaying) = halves(x);
    x.abs().lt(1).select(SINH.odd_series(x, x * x), (growing - decaying).times_sign_of(x))
}

pub fn cosh(x: Val<'_>) -> Val<'_> {
    let (growing, decaying) = halves(x);
    (growing + decaying).at_least(1.0)
}

pub fn tanh(x: Val<'_>) -> Val<'_> {
    let excess = moderate_expm1(x.abs().at_most(20.0) * 2);
    (excess / (excess + 2)).times_sign_of(x)
}

/// `log1p(excess)`, or `ln(2 x)` where `x` is so large that its square may overflow.
fn area<'b>(x: Val<'b>, excess: Val<'b>) -> Val<'b> {
    let is_large = x.gt(2f64.powi(60));
    log1p(is_large.select(x, excess)) + x.like(0).unless(is_large, LN_2)
}

pub fn asinh(x: Val<'_>) -> Val<'_> {
    area(x.abs(), x.abs() + x * x / (x.fma(x, 1).sqrt() + 1)).times_sign_of(x)
}

pub fn acosh(x: Val<'_>) -> Val<'_> {
    area(x, x - 1 + x.fma(x, -1).sqrt()).unless(x.lt(1), f64::NAN)
}

pub fn atanh(x: Val<'_>) -> Val<'_> {
    (log1p(x.abs() * 2 / (1.0 - x.abs())) * 0.5).times_sign_of(x)
}
