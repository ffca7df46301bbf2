//! The gamma function and its logarithm. The recurrence leads to an argument near 2, and so gives
//! factorials correctly rounded.

use std::f64::consts::FRAC_1_PI;

use smallvec::smallvec;
use tepui_ir::{Exit, Val};

use super::exact::is_odd;
use super::exp::Reduced;
use super::log::log;
use super::pair::Pair;
use super::polynomials::{LGAMMA, Polynomial};
use super::trig::sincospi;
use crate::bits::{Float, rarely};

/// Stirling's series in `1 / x^2`, from the Bernoulli numbers. It serves from [`STIRLING_FROM`] up.
const STIRLING: Polynomial = Polynomial(
    &[1.0 / 12.0, -1.0 / 360.0],
    &[1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0, -691.0 / 360360.0],
);
const STIRLING_FROM: f64 = 12.0;
const LN_SQRT_TAU: f64 = 0.9189385332046728;

/// The magnitude of `gamma(whole + fraction) / gamma(2 + fraction)`, or of its inverse if `whole < 2`,
/// times `scale`.
fn recurrence<'b>(whole: Val<'b>, fraction: Val<'b>, scale: Val<'b>) -> Val<'b> {
    let (b, end) = (whole.builder(), whole.max(2));
    let state = b.begin_loop(&[whole.min(2), scale, scale.like(0)]);
    let (step, product) = (state[0], Pair { high: state[1], low: state[2] });
    b.exit_if(step.ge(end), Exit::Break, &[product.high, product.low]);
    let product = product * (step + fraction).abs();
    let result = b.end_loop(&[step + 1, product.high, product.low], &[scale.ty(); 2]);
    Pair { high: result[0], low: result[1] }.rounded()
}

fn is_pole(x: Val<'_>) -> Val<'_> {
    x.le(0) & x.equals(x.floor())
}

fn is_gamma_negative(x: Val<'_>) -> Val<'_> {
    x.lt(0) & is_odd(x.floor())
}

pub fn tgamma(x: Val<'_>) -> Val<'_> {
    // Beyond these the result has vanished or overflowed. A long product is kept in range by its scale.
    let (least, greatest, scale) = x.by_width((-44.25, 36.0, -80), (-186.25, 172.0, -200));
    let bounded = x.at_least(least).at_most(greatest);
    let (whole, scale) = (bounded.round_even(), x.like(1).unless(x.abs().gt(20), 2f64.powi(scale)));
    let fraction = bounded - whole;
    let near_two = Reduced::new(fraction * LGAMMA.at(fraction)).mantissa();
    let product = recurrence(whole, fraction, scale);
    let magnitude = whole.lt(2).select(near_two / product * scale, near_two * product / scale);
    x.equals(0)
        .select(magnitude.times_sign_of(x), magnitude.negated_if(is_gamma_negative(x)).unless(is_pole(x), f64::NAN))
}

pub fn lgamma_r(x: Val<'_>) -> [Val<'_>; 2] {
    let is_large = x.abs().ge(STIRLING_FROM);
    let small = x.unless(is_large, 2.0);
    let whole = small.round_even();
    let fraction = small - whole;
    let logarithm = log(is_large.select(x.abs(), recurrence(whole, fraction, x.like(1))));
    let recurred = fraction.fma(LGAMMA.at(fraction), logarithm.negated_if(whole.lt(2)));

    let inverse = 1.0 / x.abs();
    let stirling = (x.abs() - 0.5).fma(logarithm - 1, STIRLING.at(inverse * inverse).fma(inverse, LN_SQRT_TAU - 0.5));
    let value = rarely(x.le(-STIRLING_FROM), &[is_large.select(stirling, recurred)], || {
        smallvec![-(log((x * FRAC_1_PI * sincospi(x)[0]).abs()) + stirling)]
    })[0];
    let sign = x.builder().i32(1).unless(is_gamma_negative(x), -1.0).unless(is_pole(x), 0.0);
    [value.unless(is_pole(x), f64::INFINITY), sign]
}
