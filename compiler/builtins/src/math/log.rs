//! The logarithms: `n ln(2) + ln(1 + f)`, with `1 + f` within a factor of `sqrt(2)` of 1.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, LOG10_E};

use smallvec::smallvec;
use tepui_ir::{Alu, Val};

use super::exact::{split, split_normal};
use super::pair::{self, Pair};
use super::polynomials::{ATANH, ATANH_TAIL, LOG1P};
use crate::bits::{Float, rarely};

/// `n` and `f`. Unless `x` is positive and finite, `n` is its logarithm and `f` is harmless.
fn reduce(x: Val<'_>) -> (Val<'_>, Val<'_>) {
    let [least, end] = [x.least_normal(), f64::INFINITY].map(|limit| x.like(limit).top_word());
    let (mantissa, exponent) = split_normal(x, FRAC_1_SQRT_2);
    let parts =
        rarely((end - least).apply(Alu::ULe, x.top_word() - least), &[x.float_like(exponent), mantissa], || {
            let (mantissa, exponent) = split(x, FRAC_1_SQRT_2);
            let edge = x.gt(0).select(x, f64::NAN).unless(x.equals(0), f64::NEG_INFINITY);
            smallvec![(x.gt(0) & x.lt(f64::INFINITY)).select(x.float_like(exponent), edge), mantissa]
        });
    (parts[0], parts[1] - 1)
}

/// Two factors of `ln(1 + f) - f`. For doubles, a division is cheaper than the dozen terms that it saves.
fn curvature(f: Val<'_>) -> (Val<'_>, Val<'_>) {
    if f.by_width(true, false) {
        return (f * f, LOG1P.at(f));
    }
    let s = f / (f + 2);
    (s, ATANH.at(s * s).fma(s * s, -f))
}

fn reduced_log(f: Val<'_>) -> Val<'_> {
    let (first, second) = curvature(f);
    first.fma(second, f)
}

pub fn log(x: Val<'_>) -> Val<'_> {
    let (n, f) = reduce(x);
    n.fma(LN_2, reduced_log(f))
}

pub fn log2(x: Val<'_>) -> Val<'_> {
    let (n, f) = reduce(x);
    reduced_log(f).fma(LOG2_E, n)
}

pub fn log10(x: Val<'_>) -> Val<'_> {
    let (n, f) = reduce(x);
    let ((first, second), step) = (curvature(f), Pair::constant(x, pair::LOG10_2));
    n.is_finite().select(n.fma(step.high, f.fma(LOG10_E, (first * second).fma(LOG10_E, n * step.low))), n)
}

/// What rounding drops from `1 + x` comes back through the derivative.
pub fn log1p(x: Val<'_>) -> Val<'_> {
    let sum = x + 1;
    let (n, f) = reduce(sum);
    let ((first, second), step) = (curvature(f), Pair::constant(x, pair::LN_2));
    let small = first.fma(second, n.fma(step.low, (x - (sum - 1)) / sum));
    n.is_finite().select(n.fma(step.high, f + small), n).copysign(x)
}

/// Good to enough extra bits for a power: `ln(1 + f)` is `2 atanh(s)`, with `s = f / (f + 2)` as a pair.
pub fn precise_log(x: Val<'_>) -> Pair<'_> {
    let (n, f) = reduce(x);
    let inverse = 1.0 / (f + 2);
    let s = f * inverse;
    let (lack, square) = ((-s).fma(f, s.fma(-2, f)) * inverse, Pair::product(s, s));
    let (linear, slope) = (s + s, square.high.fma(2, 2));
    let two_thirds = Pair::constant(x, [2.0 / 3.0, f64::EPSILON / 6.0]);
    let tail = ATANH_TAIL.at(square.high).fma(square.high, two_thirds.low);
    if x.by_width(false, true) {
        // A double's exponent, and with it the logarithm's error in a power, can be eight times a float's.
        let cubic = square * s * Pair::ordered_sum(two_thirds.high, tail);
        let linear = Pair { high: linear, low: lack * slope };
        return (Pair::constant(x, pair::LN_2) * n).plus_smaller(linear).plus_smaller(cubic);
    }
    // With 16 bits, its product with any exponent is exact.
    const SHORT_LN_2: f64 = 45426.0 / 65536.0;
    let large = n.fma(SHORT_LN_2, linear);
    let (cube, corrections) = (square.high * s, lack.fma(slope, n * (LN_2 - SHORT_LN_2)));
    let small = cube.fma(two_thirds.high, cube.fma(tail, corrections));
    let sum = Pair::ordered_sum(large, small);
    Pair { low: sum.low + (n.fma(SHORT_LN_2, -large) + linear), ..sum }
}
