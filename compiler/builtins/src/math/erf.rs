//! The error function and its complement.

use tepui_ir::Val;

use super::exp::Reduced;
use super::pair::Pair;
use super::polynomials::{ERF, ERFC};
use crate::bits::Float;

/// `erfc |x|`, with the half line mapped onto one interval (Shepherd and Laframboise, "Chebyshev
/// approximation of (1 + 2x) exp(x^2) erfc x in 0 <= x < infinity").
fn tail(x: Val<'_>) -> Val<'_> {
    let (centre, underflow) = x.by_width((2.0, 10.2), (4.0, 27.4));
    let x = x.abs().at_most(underflow);
    let inverse = 1.0 / (x + centre);
    let decay = Reduced::of_pair(Pair::product(-x, x));
    decay.scale(ERFC.at((x - centre) * inverse) * inverse * decay.mantissa())
}

pub fn erf(x: Val<'_>) -> Val<'_> {
    x.abs().lt(1).select(x * ERF.at(x * x), (1.0 - tail(x)).times_sign_of(x))
}

pub fn erfc(x: Val<'_>) -> Val<'_> {
    let tail = tail(x).at_most(1.0).unless(x.equals(0), 1.0);
    x.lt(0).select(2.0 - tail, tail)
}
