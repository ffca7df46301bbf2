//! Numbers kept as the sum of two floats, for about twice the precision (Dekker, "A floating-point
//! technique for extending the available precision").

use std::f64::consts;
use std::ops::{Div, Mul};

use tepui_ir::Val;

use crate::bits::Float;

/// The nearest double, and what it lacks.
pub type Constant = [f64; 2];

pub const PI: Constant = [consts::PI, 1.2246467991473532e-16];
pub const FRAC_PI_2: Constant = [PI[0] / 2.0, PI[1] / 2.0];
pub const FRAC_1_PI: Constant = [consts::FRAC_1_PI, -1.9678676675182486e-17];
pub const LN_2: Constant = [consts::LN_2, 2.3190468138462996e-17];
pub const LOG10_2: Constant = [consts::LOG10_2, -2.8037281277851704e-18];

#[derive(Clone, Copy)]
pub struct Pair<'b> {
    pub high: Val<'b>,
    pub low: Val<'b>,
}

impl<'b> Pair<'b> {
    pub fn constant(like: Val<'b>, [high, low]: Constant) -> Self {
        let rounded = like.by_width(f64::from(high as f32), high);
        Self { high: like.like(rounded), low: like.like(high - rounded + low) }
    }

    /// The exact sum.
    pub fn sum(x: Val<'b>, y: Val<'b>) -> Self {
        let high = x + y;
        let from_y = high - x;
        Self { high, low: (x - (high - from_y)) + (y - from_y) }
    }

    /// The exact sum, if `large` is zero or no smaller than `small`.
    pub fn ordered_sum(large: Val<'b>, small: Val<'b>) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }

    /// The exact product.
    pub fn product(x: Val<'b>, y: Val<'b>) -> Self {
        let high = x * y;
        Self { high, low: x.fma(y, -high) }
    }

    /// Adds a pair that is no larger, unless this one is zero.
    pub fn plus_smaller(self, other: Self) -> Self {
        let sum = Self::ordered_sum(self.high, other.high);
        Self { low: sum.low + (self.low + other.low), ..sum }
    }

    pub fn rounded(self) -> Val<'b> {
        self.high + self.low
    }

    /// The product as one float.
    pub fn times(self, x: Val<'b>) -> Val<'b> {
        x.fma(self.high, x * self.low)
    }
}

impl<'b> From<Val<'b>> for Pair<'b> {
    /// Additions of a negative zero are optimised away.
    fn from(high: Val<'b>) -> Self {
        Self { high, low: high.like(-0.0) }
    }
}

impl<'b> Mul<Val<'b>> for Pair<'b> {
    type Output = Self;

    fn mul(self, x: Val<'b>) -> Self {
        let product = Self::product(self.high, x);
        Self { low: self.low.fma(x, product.low), ..product }
    }
}

impl Mul for Pair<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = self * other.high;
        Self { low: self.high.fma(other.low, product.low), ..product }
    }
}

impl<'b> Div<Val<'b>> for Pair<'b> {
    type Output = Self;

    fn div(self, x: Val<'b>) -> Self {
        let high = self.high / x;
        Self { high, low: ((-high).fma(x, self.high) + self.low) / x }
    }
}
