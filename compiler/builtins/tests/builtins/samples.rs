//! Arguments: the special values of each type, and seeded random ones where functions go wrong.

use std::f64::consts::{FRAC_PI_2, SQRT_2};

use fastrand::Rng;
use tepui_ir::Type;

/// The stored bits of the significand, and the greatest exponent.
pub fn format(ty: Type) -> (i32, i32) {
    match ty {
        Type::F16 => (10, 15),
        Type::F32 => (23, 127),
        _ => (52, 1023),
    }
}

pub fn sign_bit(ty: Type) -> u64 {
    1 << (ty.bits() - 1)
}

pub fn special(ty: Type) -> Vec<u64> {
    if ty.is_int() {
        let edges = [0, 2, 5, 1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 24, 1 << 31, 1 << 32, 1 << 53, 1 << 63];
        let near = edges.into_iter().flat_map(|edge: u64| [edge.wrapping_sub(1), edge, edge + 1]);
        return near.flat_map(|bits| [bits, bits.wrapping_neg()]).map(|bits| bits & ty.mask()).collect();
    }
    let (infinity, normal) = (ty.round(f64::INFINITY), 1 << format(ty).0);
    let near = |value| [ty.round(value) - 1, ty.round(value), ty.round(value) + 1];
    // The last two are the float and the double that lie nearest to a multiple of pi / 2.
    let plain =
        [0.0, 1.5, 2.0, 2.5, 3.0, 128.0, f64::NAN, 16367173.0 * 72f64.exp2(), 6381956970095103.0 * 797f64.exp2()];
    let edges = [1, 2, normal - 1, normal, infinity - 1, infinity];
    let all = plain.map(|value| ty.round(value)).into_iter().chain(edges).chain(near(0.5)).chain(near(1.0));
    all.flat_map(|bits| [bits, bits ^ sign_bit(ty)]).collect()
}

pub fn random(rng: &mut Rng, ty: Type) -> u64 {
    if ty.is_int() {
        return (rng.i64(..) >> rng.u32(64 - ty.bits()..64)) as u64 & ty.mask();
    }
    let (digits, top) = format(ty);
    let (unit, small) = (rng.f64(), (rng.f64() - 0.5) * f64::from(-rng.i32(0..=digits + 4)).exp2());
    let magnitude = match rng.u8(..10) {
        0 | 1 => return rng.u64(..) & ty.mask(),
        2 => ty.float(rng.u64(..4 << digits) >> rng.i32(0..digits)),
        3 => (unit * 100.0 - 34.0).exp2(),
        4 => unit * 2.0,
        5 => unit * f64::from(rng.i32(1..6)).exp2(),
        6 => unit * f64::from(top + digits + 5),
        7 => (1.0 + small) * [1.0, 1.0, 0.5, SQRT_2, SQRT_2 / 2.0][rng.usize(..5)],
        8 => (unit * f64::from(rng.i32(1..digits + 2)).exp2()).round() * FRAC_PI_2,
        _ => (unit * f64::from(rng.i32(1..18)).exp2()).round() / 2.0 + small,
    };
    ty.round(if rng.bool() { magnitude } else { -magnitude })
}

/// Rows of arguments: `count` random ones, and for up to two types every choice of special values.
pub fn rows(seed: u64, types: &[Type], count: usize) -> Vec<u64> {
    let (mut rng, specials) = (Rng::with_seed(seed), types.iter().map(|&ty| special(ty)).collect::<Vec<_>>());
    let mut rows = match &specials[..] {
        [only] => only.clone(),
        [first, second] => first.iter().flat_map(|&x| second.iter().flat_map(move |&y| [x, y])).collect(),
        _ => (0..count).flat_map(|_| &specials).map(|values| values[rng.usize(..values.len())]).collect(),
    };
    rows.extend((0..count).flat_map(|_| types).map(|&ty| random(&mut rng, ty)));
    rows
}

/// The gap between floats of this size.
pub fn ulp(ty: Type, value: f64) -> f64 {
    let (digits, top) = format(ty);
    let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).clamp(1 - top, top);
    f64::from(exponent - digits).exp2()
}

/// In ulps. Infinity counts as the float after the greatest.
pub fn error(ty: Type, got: f64, wanted: f64) -> f64 {
    let greatest = ty.float(ty.round(f64::INFINITY) - 1);
    let in_ulps = |x: f64| {
        let gap = ulp(ty, wanted);
        if x.abs() > greatest { (x.abs() / gap).min(greatest / gap + 1.0).copysign(x) } else { x / gap }
    };
    match (got.is_nan(), wanted.is_nan()) {
        (true, true) => 0.0,
        (false, false) => (in_ulps(got) - in_ulps(wanted)).abs(),
        _ => f64::INFINITY,
    }
}
