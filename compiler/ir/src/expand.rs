//! Compound operations in terms of simpler ones.
//!
//! For most of them the expansion is the meaning, so the constant folder, the interpreter and every
//! CPU target agree to the bit. The polynomials are minimax fits on the reduced ranges.

use std::f32::consts::{FRAC_1_PI, FRAC_PI_2, PI, SQRT_2};

use crate::{Alu, Builder, Type, Val};

/// Builds `op` from other operations, which may be compound in turn; `None` if it is primitive.
pub fn expand<'b>(op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
    let (a, b) = (args[0], args[args.len().min(2) - 1]);
    Some(match op {
        Alu::SRem => a - a.apply(Alu::SDiv, b) * b,
        Alu::URem => a - a.apply(Alu::UDiv, b) * b,
        Alu::SMulHigh => {
            let where_negative = |one: Val<'b>, other| one.apply(Alu::SShr, to.bits() - 1) & other;
            a.apply(Alu::UMulHigh, b) - where_negative(a, b) - where_negative(b, a)
        }
        Alu::RotateLeft => (a << b) | (a >> (0 - b)),
        Alu::Rare => a,
        Alu::INeg => 0 - a,
        Alu::IAbs => a.max(0 - a),
        Alu::Mad => a.fma(b, args[2]),
        Alu::Fract => a - a.floor(),
        Alu::Saturate => a.max(0.0).min(1.0),
        Alu::Rsqrt => 1.0 / a.sqrt(),
        Alu::Exp2 => exp2(a),
        Alu::Log2 => {
            let edge = a.equals(0.0).select(a.like(f32::NEG_INFINITY), a.gt(0.0).select(a, f32::NAN));
            (a.gt(0.0) & a.lt(f32::INFINITY)).select(log2(a), edge)
        }
        // Finite, so that a zero exponent gives 1.
        Alu::Pow => exp2(a.gt(0.0).select(log2(a), -1e30) * b),
        Alu::Sin => sine(a, false),
        Alu::Cos => sine(a, true),
        Alu::Tan => sine(a, false) / sine(a, true),
        Alu::Asin => atan2(a, ((1.0 - a) * (1.0 + a)).sqrt()),
        Alu::Acos => atan2(((1.0 - a) * (1.0 + a)).sqrt(), a),
        Alu::Atan => atan2(a, a.like(1.0)),
        Alu::Atan2 => atan2(a, b),
        Alu::UToF if (a.ty(), to) == (Type::I32, Type::F32) => (a >> 16).to_f32().fma(65536.0, (a & 0xffff).to_f32()),
        Alu::FToU => {
            let sign_bit = a.builder().constant(to, 1 << (to.bits() - 1));
            let limit = sign_bit.convert(Alu::SToF, a.ty()).abs();
            a.ge(limit).select((a - limit).convert(Alu::FToS, to) ^ sign_bit, a.convert(Alu::FToS, to))
        }
        _ => return None,
    })
}

/// Runs an expansion on constants, which the builder folds as it goes.
pub(crate) fn evaluate(op: Alu, from: Type, to: Type, operands: [u64; 3]) -> u64 {
    let builder = Builder::new();
    let args = operands.map(|bits| builder.constant(from, bits));
    expand(op, to, &args[..op.signature().arity()]).and_then(Val::constant).expect("a compound operation folds")
}

/// Coefficients from the constant term up.
pub fn polynomial<'b>(x: Val<'b>, coefficients: &[f32]) -> Val<'b> {
    let (&last, rest) = coefficients.split_last().expect("a polynomial has a term");
    rest.iter().rev().fold(x.like(last), |sum, &coefficient| sum.fma(x, coefficient))
}

/// Adding this leaves a small float's nearest integer in the low bits of the sum.
const ROUNDER: f32 = 12_582_912.0;

/// Results below 2^-126.5 are zero, and those from 2^127.5 up are infinite.
#[expect(clippy::approx_constant, reason = "fitted coefficients")]
fn exp2(x: Val<'_>) -> Val<'_> {
    let x = x.max(-127.0).min(128.0);
    let biased = x + (ROUNDER + 127.0);
    let fraction = x - (biased - (ROUNDER + 127.0));
    let scale = (biased.bits() << 23).float_from_bits();
    polynomial(fraction, &[1.0, 0.693_147, 0.240_222_42, 0.055_507_336, 0.009_671_513, 0.001_326_472_7]) * scale
}

/// For a positive normal number, split so that the mantissa lies around 1.
fn log2(x: Val<'_>) -> Val<'_> {
    let least = (SQRT_2 / 2.0).to_bits();
    let offset = x.bits() - least;
    let mantissa = ((offset & 0x7f_ffff) + least).float_from_bits() - 1.0;
    let terms = [
        1.442_694_9,
        -0.721_352_46,
        0.480_931_16,
        -0.360_263_47,
        0.286_868_87,
        -0.248_322_83,
        0.235_709_61,
        -0.149_733_19,
    ];
    polynomial(mantissa, &terms).fma(mantissa, offset.apply(Alu::SShr, 23).to_f32())
}

/// Reduces by half turns, with pi in two parts (Cody and Waite, "Software Manual for the Elementary
/// Functions").
fn sine(x: Val<'_>, cosine: bool) -> Val<'_> {
    const PI_LOW: f32 = (std::f64::consts::PI - PI as f64) as f32;
    let rounded = if cosine { x.fma(FRAC_1_PI, 0.5) + ROUNDER } else { x.fma(FRAC_1_PI, ROUNDER) };
    let turns = if cosine { rounded - ROUNDER - 0.5 } else { rounded - ROUNDER };
    // The clamp keeps the result bounded where the argument is too large to reduce.
    let rest = turns.fma(-PI_LOW, turns.fma(-PI, x)).max(-1.6).min(1.6);
    let square = rest * rest;
    let tail = polynomial(square, &[-0.166_666_6, 0.008_333_066_5, -0.000_198_096_02, 2.605_780_5e-6]);
    ((tail * square).fma(rest, rest).bits() ^ (rounded.bits() << 31)).float_from_bits()
}

fn atan2<'b>(y: Val<'b>, x: Val<'b>) -> Val<'b> {
    let (rise, run) = (y.abs(), x.abs());
    let ratio = rise.min(run) / rise.max(run).max(f32::MIN_POSITIVE);
    let square = ratio * ratio;
    let terms =
        [-0.333_324_64, 0.199_756_09, -0.140_503_76, 0.099_954_56, -0.060_609_78, 0.025_035_448, -0.004_909_852];
    let angle = (polynomial(square, &terms) * square).fma(ratio, ratio);
    let angle = rise.gt(run).select(FRAC_PI_2 - angle, angle);
    let angle = x.lt(0.0).select(PI - angle, angle);
    (angle.bits() | (y.bits() & 0x8000_0000u32)).float_from_bits()
}
