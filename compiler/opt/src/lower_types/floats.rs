//! Halves, and conversions between floats and the integers that are not `i32`s.
//!
//! A conversion in two steps rounds the first to odd, after which the second rounds as one step would
//! (Boldo and Melquiond, "When double rounding is odd").

use tepui_ir::Type::{F32, F64, I32};
use tepui_ir::{Alu, Type, Val, Vals};

use super::pair::Pair;

const WORD_RANGE: f32 = (1u64 << 32) as f32;

/// Rounded once.
pub(super) fn pair_to_double(pair: Pair<'_>, signed: bool) -> Val<'_> {
    let high = pair.high.convert(if signed { Alu::SToF } else { Alu::UToF }, F64);
    let low = pair.low.convert(Alu::UToF, F64);
    if pair.is_extended(false) { low } else { high.fma(WORD_RANGE, low) }
}

/// To an `f32` or an `f64`.
pub(super) fn pair_to_float(pair: Pair<'_>, signed: bool, to: Type) -> Val<'_> {
    match to {
        _ if pair.is_extended(false) => pair.low.convert(Alu::UToF, to),
        _ if signed && pair.is_extended(true) => pair.low.convert(Alu::SToF, to),
        F64 => pair_to_double(pair, signed),
        _ => {
            let Pair { low, high } = pair;
            let fits = if signed { (high + (1 << 21)) >> 22 } else { high >> 21 }.equals(0);
            let odd = (low | ((low & 0x7ff) + 0x7ff)) & !0x7ff;
            pair_to_double(Pair { low: fits.select(low, odd), high }, signed).convert(Alu::FResize, to)
        }
    }
}

/// For a whole number from -2^63 up to 2^64.
pub(super) fn whole_double_to_pair(whole: Val<'_>) -> Pair<'_> {
    // Adding this leaves an integer in the low bits of the sum.
    const ALIGNER: f32 = (3u64 << 51) as f32;
    let high = (whole * (1.0 / WORD_RANGE)).floor();
    let [low, high] = [high.fma(-WORD_RANGE, whole), high].map(|word| (word + ALIGNER).convert(Alu::LowWord, I32));
    Pair { low, high }
}

/// `FToS`, `FToSRound` or `FToU` of an `f32` or an `f64`. A result narrower than 64 bits is in the low word.
pub(super) fn float_to_int(op: Alu, float: Val<'_>, to: Type) -> Pair<'_> {
    let whole = if op == Alu::FToSRound { float.round_even() } else { float.trunc() };
    let sign_bit = 1u64 << (to.bits() - 1);
    let converted = match to {
        Type::I64 => whole_double_to_pair(resize(whole, F64)),
        _ => Pair::extend(whole.to_i32(), false),
    };
    let (limit, beyond) = if op == Alu::FToU { (2.0 * sign_bit as f32, 0) } else { (sign_bit as f32, sign_bit) };
    let converted = Pair::select(whole.ge(limit), Pair::constant(float, beyond), converted);
    Pair::select(whole.ge(-(sign_bit as f32)), converted, Pair::constant(float, sign_bit))
}

pub(super) fn resize(float: Val<'_>, to: Type) -> Val<'_> {
    if float.ty() == to { float } else { float.convert(Alu::FResize, to) }
}

/// The bits of the half that is nearest to a number of which `single` is the nearest `f32`.
fn half_from_rounded<'b>(single: Val<'b>, inexact: Val<'b>, too_large: Val<'b>) -> Val<'b> {
    let towards_zero = too_large.select(single.bits() - 1, single.bits());
    inexact.select(towards_zero | 1, towards_zero).float_from_bits().pack_half()
}

/// From an `f32` or an `f64`.
pub(super) fn to_half(float: Val<'_>) -> Val<'_> {
    if float.ty() == F32 {
        return float.pack_half();
    }
    let single = resize(float, F32);
    let back = resize(single, F64);
    half_from_rounded(single, back.differs(float), back.abs().gt(float.abs()))
}

/// Any operation from halves to a half, all as bits. Singles hold over twice their digits, so only a
/// fused operation can suffer from rounding twice.
pub(super) fn on_halves<'b>(op: Alu, halves: &[Val<'b>]) -> Val<'b> {
    let singles: Vals<'b> = halves.iter().map(|half| half.unpack_half()).collect();
    match op {
        Alu::FNeg => halves[0] ^ 0x8000,
        Alu::FAbs => halves[0] & 0x7fff,
        Alu::Rsqrt => (1.0 / singles[0].sqrt().pack_half().unpack_half()).pack_half(),
        Alu::Fma | Alu::Mad => {
            // The product is exact, and Knuth's TwoSum gives the sum's error.
            let (product, addend) = (singles[0] * singles[1], singles[2]);
            let sum = product + addend;
            let share = sum - product;
            let error = (product - (sum - share)) + (addend - share);
            half_from_rounded(sum, error.abs().gt(0.0), (error * sum).lt(0.0))
        }
        _ => halves[0].builder().alu(op, &singles).pack_half(),
    }
}
