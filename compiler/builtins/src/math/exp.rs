//! The exponentials: `2^n exp(r)`, with `r` found as in Cody and Waite, "Software Manual for the
//! Elementary Functions".

use std::f64::consts::{LN_2, LN_10, LOG2_E};

use tepui_ir::Val;

use super::pair::{self, Constant, Pair};
use super::polynomials::{EXP, EXPM1};
use crate::bits::Float;

/// An argument as a number of doublings and a small rest.
#[derive(Clone, Copy)]
pub struct Reduced<'b> {
    /// An `i32` whose low bits are the number plus twice the bias.
    doublings: Val<'b>,
    rest: Val<'b>,
}

/// Clamps to so many steps that every result beyond has overflowed or vanished.
fn within_reach(x: Val<'_>, step: Constant) -> Val<'_> {
    let limit = f64::from(x.bias() + x.fraction_bits() + 3) * step[0];
    x.at_least(-limit).at_most(limit)
}

impl<'b> Reduced<'b> {
    /// `x` doubles the result with each `step`, and is within reach.
    fn by(x: Val<'b>, step: Constant) -> Self {
        let rounder = x.rounder() + f64::from(2 * x.bias());
        let (rounded, parts) = (x.fma(step[0].recip(), rounder), Pair::constant(x, step));
        let count = rounded - rounder;
        let rest = count.fma(-parts.high, x);
        Self { doublings: rounded.low_word(), rest: if step[1] == 0.0 { rest } else { count.fma(-parts.low, rest) } }
    }

    fn clamped(x: Val<'b>, step: Constant) -> Self {
        Self::by(within_reach(x, step), step)
    }

    pub fn new(x: Val<'b>) -> Self {
        Self::clamped(x, pair::LN_2)
    }

    /// Out of reach, the low part may be anything.
    pub fn of_pair(x: Pair<'b>) -> Self {
        let near = within_reach(x.high, pair::LN_2);
        let reduced = Self::by(near, pair::LN_2);
        Self { rest: near.equals(x.high).select(reduced.rest + x.low, reduced.rest), ..reduced }
    }

    pub fn halved(self) -> Self {
        Self { doublings: self.doublings - 1, ..self }
    }

    /// Two factors reach denormal results, and round only once.
    pub fn scale(self, x: Val<'b>) -> Val<'b> {
        let first = (self.doublings >> 1) << x.exponent_shift();
        let second = (self.doublings << x.exponent_shift()) - first;
        x * x.at_top(first).bitcast(x.ty()) * x.at_top(second).bitcast(x.ty())
    }

    /// The exponential of the rest.
    pub fn mantissa(self) -> Val<'b> {
        EXPM1.at(self.rest).fma(self.rest, 1).fma(self.rest, 1)
    }

    pub fn exp(self) -> Val<'b> {
        self.scale(self.mantissa())
    }

    /// One step shorter, and an ulp worse.
    fn quick_exp(self) -> Val<'b> {
        self.scale(EXP.at(self.rest).fma(self.rest, 1))
    }

    fn in_base(self, logarithm: f64) -> Self {
        Self { rest: self.rest * logarithm, ..self }
    }
}

pub fn exp(x: Val<'_>) -> Val<'_> {
    Reduced::new(x).quick_exp()
}

pub fn exp2(x: Val<'_>) -> Val<'_> {
    Reduced::clamped(x, [1.0, 0.0]).in_base(LN_2).quick_exp()
}

pub fn exp10(x: Val<'_>) -> Val<'_> {
    Reduced::clamped(x, pair::LOG10_2).in_base(LN_10).exp()
}

/// The rest's `expm1`, and `2^(n + shift)`, which must be normal.
fn expm1_parts(x: Val<'_>, shift: i32) -> (Val<'_>, Val<'_>) {
    let Reduced { doublings, rest } = Reduced::by(x, pair::LN_2);
    (EXPM1.at(rest).fma(rest * rest, rest), x.power_of_two(doublings + (shift - 2 * x.bias())))
}

/// For `x` from zero to well below overflow.
pub fn moderate_expm1(x: Val<'_>) -> Val<'_> {
    let (small, scale) = expm1_parts(x, 0);
    scale.fma(small, scale - 1)
}

/// Works at half scale, since `2^n` may overflow where the result does not.
pub fn expm1(x: Val<'_>) -> Val<'_> {
    let (small, half) = expm1_parts(x.at_least(-40.0).at_most((f64::from(x.bias()) + 1.25) / LOG2_E), -1);
    x.abs().lt(x.least_normal() * 2.0).select(x, half.fma(small, half - 0.5) * 2)
}
