//! The rounded math functions, by way of `pxfm`'s correctly rounded doubles, and their bounds from the
//! specification's section "Relative Error as ULPs".

use pxfm::*;

#[derive(Clone, Copy)]
pub enum Reference {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    WithInt(fn(f64, f64) -> f64),
}
use Reference::{Binary, Unary, WithInt};

/// With the bound for floats and doubles.
pub const FUNCTIONS: &[(&str, f64, Reference)] = &[
    ("acos", 4.0, Unary(f_acos)),
    ("acosh", 4.0, Unary(f_acosh)),
    ("acospi", 5.0, Unary(f_acospi)),
    ("asin", 4.0, Unary(f_asin)),
    ("asinh", 4.0, Unary(f_asinh)),
    ("asinpi", 5.0, Unary(f_asinpi)),
    ("atan", 5.0, Unary(f_atan)),
    ("atan2", 6.0, Binary(f_atan2)),
    ("atan2pi", 6.0, Binary(f_atan2pi)),
    ("atanh", 5.0, Unary(f_atanh)),
    ("atanpi", 5.0, Unary(f_atanpi)),
    ("cbrt", 2.0, Unary(f_cbrt)),
    ("cos", 4.0, Unary(f_cos)),
    ("cosh", 4.0, Unary(f_cosh)),
    ("cospi", 4.0, Unary(cospi)),
    ("degrees", 2.0, Unary(f64::to_degrees)),
    ("erf", 16.0, Unary(f_erf)),
    ("erfc", 16.0, Unary(f_erfc)),
    ("exp", 3.0, Unary(f_exp)),
    ("exp10", 3.0, Unary(f_exp10)),
    ("exp2", 3.0, Unary(f_exp2)),
    ("expm1", 3.0, Unary(f_expm1)),
    ("hypot", 4.0, Binary(f_hypot)),
    // The specification sets no bound.
    ("lgamma", 16.0, Unary(f_lgamma)),
    ("log", 3.0, Unary(f_log)),
    ("log10", 3.0, Unary(f_log10)),
    ("log1p", 2.0, Unary(f_log1p)),
    ("log2", 3.0, Unary(f_log2)),
    ("pow", 16.0, Binary(f_pow)),
    ("pown", 16.0, WithInt(f_pow)),
    ("powr", 16.0, Binary(powr)),
    ("radians", 2.0, Unary(f64::to_radians)),
    ("rootn", 16.0, WithInt(rootn)),
    ("rsqrt", 2.0, Unary(f_rsqrt)),
    ("sin", 4.0, Unary(f_sin)),
    ("sincos", 4.0, Unary(f_sin)),
    ("sinh", 4.0, Unary(f_sinh)),
    ("sinpi", 4.0, Unary(sinpi)),
    ("tan", 5.0, Unary(f_tan)),
    ("tanh", 5.0, Unary(f_tanh)),
    ("tanpi", 6.0, Unary(tanpi)),
    ("tgamma", 16.0, Unary(f_tgamma)),
];

fn sinpi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0f64.copysign(x) } else { f_sinpi(x) }
}

fn cospi(x: f64) -> f64 {
    if x.fract().abs() == 0.5 { 0.0 } else { f_cospi(x) }
}

fn tanpi(x: f64) -> f64 {
    if (x * 2.0).fract() == 0.0 || x.fract() == 0.0 { sinpi(x) / cospi(x) } else { f_tanpi(x) }
}

fn powr(x: f64, y: f64) -> f64 {
    if (f_log(x) * y).is_nan() { f64::NAN } else { f_pow(x.abs(), y) }
}

/// Corrects for the rounding of `1 / n`.
fn rootn(x: f64, n: f64) -> f64 {
    let (root, is_odd) = (f_pow(x.abs(), n.recip()), n % 2.0 != 0.0);
    let lack = n.recip().mul_add(-n, 1.0) / n * f_log(x.abs());
    let root = if lack.is_finite() && root.is_finite() { root.mul_add(lack, root) } else { root };
    match is_odd {
        true => root.copysign(x),
        false if n == 0.0 || x < 0.0 => f64::NAN,
        false => root,
    }
}
