//! Float operations in integer arithmetic, for the chips that lack them. Each rounds once, to nearest even.

use tepui_ir::Type::{I32, I64};
use tepui_ir::{Alu, Val};

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = 0x7f80_0000;
/// What an exponent field exceeds the scale of a whole significand by.
const BIAS: i32 = 150;

fn widen(word: Val<'_>) -> Val<'_> {
    word.convert(Alu::UResize, I64)
}

fn low(wide: Val<'_>) -> Val<'_> {
    wide.convert(Alu::UResize, I32)
}

fn negated_if<'b>(condition: Val<'b>, value: Val<'b>) -> Val<'b> {
    condition.select(0 - value, value)
}

/// The significand as an `i32`, and the power of two that scales it. A denormal is zero.
fn unpack(x: Val<'_>) -> (Val<'_>, Val<'_>) {
    let field = (x.bits() >> 23) & 0xff;
    (field.differs(0).select((x.bits() & 0x7f_ffff) | 0x80_0000, 0), field - BIAS)
}

/// The float nearest to an unsigned `i64` times a power of two, or zero if that is a denormal.
fn pack<'b>(is_negative: Val<'b>, magnitude: Val<'b>, power: Val<'b>) -> Val<'b> {
    let zeros = magnitude.builder().alu(Alu::LeadingZeros, &[magnitude]);
    let aligned = magnitude << zeros;
    let top = low(aligned >> 32) | low(aligned).apply(Alu::UMin, 1);
    let significand = (top >> 8) + (((top & 0xff) + ((top >> 8) & 1) + 0x7f) >> 8);
    // The significand's own leading bit adds one to the field.
    let field = power - low(zeros) + (BIAS + 39);
    let bits = (field.clamp(-1, 254) << 23) + significand;
    let bits = (top.equals(0) | field.lt(-1) | bits.apply(Alu::ULt, 1 << 23))
        .select(top.like(0), bits.apply(Alu::UMin, INFINITY));
    is_negative.select(bits | SIGN, bits).float_from_bits()
}

pub(super) fn from_i64(x: Val<'_>, signed: bool) -> Val<'_> {
    let is_negative = if signed { x.lt(0) } else { x.builder().bool(false) };
    pack(is_negative, negated_if(is_negative, x), x.builder().i32(0))
}

/// `FToS`, `FToSRound` or `FToU`.
pub(super) fn to_i64(op: Alu, x: Val<'_>) -> Val<'_> {
    let whole = if op == Alu::FToSRound { x.round_even() } else { x };
    let ((significand, power), limit) = (unpack(whole), 2f32.powi(63));
    let magnitude = power.lt(0).select(widen(significand >> (0 - power).min(31)), widen(significand) << widen(power));
    let least = x.builder().constant(I64, 1 << 63);
    let (end, beyond) = if op == Alu::FToU { (2.0 * limit, least.like(0)) } else { (limit, least) };
    whole.ge(-limit).select(whole.ge(end).select(beyond, negated_if(whole.lt(0.0), magnitude)), least)
}

/// Shifts right, and sets the lowest bit if any is lost.
fn shift_to_odd<'b>(wide: Val<'b>, count: Val<'b>) -> Val<'b> {
    let count = widen(count.min(63));
    let shifted = wide >> count;
    (shifted << count).equals(wide).select(shifted, shifted | 1)
}

/// `a * b + c`.
pub(super) fn fused<'b>(a: Val<'b>, b: Val<'b>, c: Val<'b>) -> Val<'b> {
    let [(x, x_power), (y, y_power), (z, z_power)] = [a, b, c].map(unpack);
    // Both terms start just below bit 61, so that their sum fits and cancellation loses nothing.
    let terms = [
        (widen(x << 7) * widen(y << 6), x_power + y_power - 13, a.bits() ^ b.bits()),
        (widen(z << 5) << 32, z.equals(0).select(z.like(-1000), z_power - 37), c.bits()),
    ];
    let power = terms[0].1.max(terms[1].1);
    let [product, addend] = terms.map(|(bits, own, sign)| negated_if(sign.lt(0), shift_to_odd(bits, power - own)));
    let sum = product + addend;
    let rounded = pack(sum.lt(0), sum.abs(), power);
    let is_finite = |x: Val<'b>| x.abs().lt(f32::INFINITY);
    let is_plain = is_finite(a) & is_finite(b) & a.differs(0.0) & b.differs(0.0);
    is_plain.select(is_finite(c).select(rounded, c), a * b + c)
}
