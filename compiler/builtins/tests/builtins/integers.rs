//! The integer functions, against 128-bit arithmetic.

use std::ops::RangeInclusive;

use tepui_builtins::Scalar;

use crate::machine::{Machine, one};
use crate::samples::rows;

pub fn value(scalar: Scalar, bits: u64) -> i128 {
    if scalar.is_unsigned() { bits.into() } else { scalar.ty().signed(bits).into() }
}

pub fn range(scalar: Scalar) -> RangeInclusive<i128> {
    let least = if scalar.is_unsigned() { 0 } else { -1 << (scalar.ty().bits() - 1) };
    least..=least + i128::from(scalar.ty().mask())
}

fn saturate(scalar: Scalar, x: i128) -> i128 {
    x.clamp(*range(scalar).start(), *range(scalar).end())
}

fn unsigned(scalar: Scalar, x: i128) -> u64 {
    x as u64 & scalar.ty().mask()
}

fn check_for<const N: usize>(scalars: &[Scalar], name: &str, wanted: impl Fn(Scalar, [i128; N]) -> i128) {
    for &scalar in scalars {
        Machine::new(name, &[one(scalar); N]).check(&rows(1, &[scalar.ty(); N], 1000), |args| {
            vec![wanted(scalar, std::array::from_fn(|i| value(scalar, args[i]))) as u64]
        });
    }
}

fn check<const N: usize>(name: &str, wanted: impl Fn(Scalar, [i128; N]) -> i128) {
    check_for(&Scalar::ALL[..8], name, wanted);
}

#[test]
fn arithmetic() {
    check("abs", |_, [x]| x.abs());
    check("abs_diff", |_, [x, y]| (x - y).abs());
    check("min", |_, [x, y]| x.min(y));
    check("max", |_, [x, y]| x.max(y));
    check("clamp", |_, [x, low, high]| x.max(low).min(high));
    check("hadd", |_, [x, y]| (x + y) >> 1);
    check("rhadd", |_, [x, y]| (x + y + 1) >> 1);
    check("add_sat", |ty, [x, y]| saturate(ty, x + y));
    check("sub_sat", |ty, [x, y]| saturate(ty, x - y));
    check("mad_sat", |ty, [x, y, z]| saturate(ty, x.saturating_mul(y).saturating_add(z)));
    check("mul_hi", |ty, [x, y]| x.wrapping_mul(y) >> ty.ty().bits());
    check("mad_hi", |ty, [x, y, z]| (x.wrapping_mul(y) >> ty.ty().bits()) + z);
    check_for(&[Scalar::Int, Scalar::UInt], "mul24", |_, [x, y]| x * y);
    check_for(&[Scalar::Int, Scalar::UInt], "mad24", |_, [x, y, z]| x * y + z);
}

#[test]
fn bits() {
    check("clz", |ty, [x]| (unsigned(ty, x).leading_zeros() + ty.ty().bits() - 64).into());
    check("ctz", |ty, [x]| x.trailing_zeros().min(ty.ty().bits()).into());
    check("popcount", |ty, [x]| unsigned(ty, x).count_ones().into());
    check("bitselect", |_, [x, y, mask]| x & !mask | y & mask);
    check("rotate", |ty, [x, count]| {
        let shifted = i128::from(unsigned(ty, x)) << count.rem_euclid(ty.ty().bits().into());
        shifted | shifted >> ty.ty().bits()
    });
    check_for(&Scalar::ALL[..6], "upsample", |ty, [high, low]| high << ty.ty().bits() | i128::from(unsigned(ty, low)));
}
