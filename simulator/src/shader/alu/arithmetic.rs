//! What each instruction computes that needs only its own operands.

use half::f16;
use tepui_r600::{AluOp, Generation};

use super::float::{self, add, approximate, bits, f, finite, multiply, multiply_legacy, reciprocal_root, scale};
use crate::shader::Word;
use crate::shader::word::Row;

pub type Function = fn(u32, u32, u32) -> u32;

const ONE: u32 = 1f32.to_bits();

pub fn function(op: AluOp, generation: Generation) -> Option<Function> {
    of_floats(op, generation).or_else(|| of_integers(op)).or_else(|| conversion(op, generation)).or_else(|| test(op))
}

/// The commonest instructions, each in a loop of its own that the compiler can vectorise. False for the others, and if
/// an operand is undefined.
pub fn apply_to_rows(op: AluOp, [a, b, c]: [&Row; 3], result: &mut [Word]) -> bool {
    macro_rules! specialised {
        ($($op:ident)*) => {
            match op {
                $(AluOp::$op => of_floats(AluOp::$op, Generation::Evergreen).is_some_and(|function| {
                    let mut undefined = 0;
                    for (((result, a), b), c) in result.iter_mut().zip(a).zip(b).zip(c) {
                        undefined |= a.undefined | b.undefined | c.undefined;
                        *result = Word::new(function(a.bits, b.bits, c.bits));
                    }
                    undefined == 0
                }),)*
                _ => false,
            }
        };
    }
    specialised!(Mov Add Mul MulIeee Muladd MuladdIeee)
}

#[inline(always)]
fn of_floats(op: AluOp, generation: Generation) -> Option<Function> {
    use AluOp::*;
    Some(match op {
        // It moves integers too, so it flushes nothing.
        Mov => |a, _, _| a,
        Add => |a, b, _| add(a, b),
        Mul => |a, b, _| multiply_legacy(a, b),
        MulIeee => |a, b, _| multiply(a, b),
        Muladd => |a, b, c| add(multiply_legacy(a, b), c),
        MuladdM2 => |a, b, c| scale(add(multiply_legacy(a, b), c), 2.0),
        MuladdM4 => |a, b, c| scale(add(multiply_legacy(a, b), c), 4.0),
        MuladdD2 => |a, b, c| scale(add(multiply_legacy(a, b), c), 0.5),
        MuladdIeee => |a, b, c| add(multiply(a, b), c),
        MuladdIeeeM2 => |a, b, c| scale(add(multiply(a, b), c), 2.0),
        MuladdIeeeM4 => |a, b, c| scale(add(multiply(a, b), c), 4.0),
        MuladdIeeeD2 => |a, b, c| scale(add(multiply(a, b), c), 0.5),
        Fma => |a, b, c| bits(f(a).mul_add(f(b), f(c))),
        MulLit => float::multiply_lit,
        Max => |a, b, _| bits(if f(a) >= f(b) { f(a) } else { f(b) }),
        Min => |a, b, _| bits(if f(a) < f(b) { f(a) } else { f(b) }),
        MaxDx10 => |a, b, _| float::max(a, b),
        MinDx10 => |a, b, _| float::min(a, b),
        Fract => |a, _, _| float::fract(a),
        Trunc => |a, _, _| bits(f(a).trunc()),
        Ceil => |a, _, _| bits(f(a).ceil()),
        Floor => |a, _, _| bits(f(a).floor()),
        Rndne => |a, _, _| bits(f(a).round_ties_even()),
        ExpIeee => |a, _, _| approximate(a, f64::exp2),
        LogIeee => |a, _, _| approximate(a, f64::log2),
        LogClamped => |a, _, _| finite(approximate(a, f64::log2), f32::MAX),
        RecipIeee => |a, _, _| bits(f(a).recip()),
        RecipClamped => |a, _, _| finite(bits(f(a).recip()), f32::MAX),
        RecipFf => |a, _, _| finite(bits(f(a).recip()), 0.0),
        RecipsqrtIeee => |a, _, _| reciprocal_root(a),
        RecipsqrtClamped => |a, _, _| finite(reciprocal_root(a), f32::MAX),
        RecipsqrtFf => |a, _, _| finite(reciprocal_root(a), 0.0),
        SqrtIeee => |a, _, _| bits(f(a).sqrt()),
        Sin if generation == Generation::R600 => |a, _, _| approximate(a, f64::sin),
        Cos if generation == Generation::R600 => |a, _, _| approximate(a, f64::cos),
        Sin => |a, _, _| float::of_turns(a, f64::sin),
        Cos => |a, _, _| float::of_turns(a, f64::cos),
        _ => return None,
    })
}

fn of_integers(op: AluOp) -> Option<Function> {
    use AluOp::*;
    Some(match op {
        AddInt => |a, b, _| a.wrapping_add(b),
        SubInt => |a, b, _| a.wrapping_sub(b),
        AddcUint => |a, b, _| a.overflowing_add(b).1.into(),
        SubbUint => |a, b, _| (a < b).into(),
        MaxInt => |a, b, _| i(a).max(i(b)) as u32,
        MinInt => |a, b, _| i(a).min(i(b)) as u32,
        MaxUint => |a, b, _| a.max(b),
        MinUint => |a, b, _| a.min(b),
        MulloInt | MulloUint => |a, b, _| a.wrapping_mul(b),
        MulhiInt => |a, b, _| high_product(i(a), i(b)),
        MulhiUint => |a, b, _| ((u64::from(a) * u64::from(b)) >> 32) as u32,
        MulUint24 => |a, b, _| u24(a).wrapping_mul(u24(b)) as u32,
        MulInt24 => |a, b, _| i24(a).wrapping_mul(i24(b)) as u32,
        MulhiUint24 => |a, b, _| high_product(u24(a), u24(b)),
        MulhiInt24 => |a, b, _| high_product(i24(a), i24(b)),
        MuladdUint24 => |a, b, c| c.wrapping_add_signed(u24(a).wrapping_mul(u24(b))),
        MuladdInt24 => |a, b, c| c.wrapping_add_signed(i24(a).wrapping_mul(i24(b))),
        RecipUint => |a, _, _| if a < 2 { u32::MAX } else { ((1 << 32) / u64::from(a)) as u32 },
        AndInt => |a, b, _| a & b,
        OrInt => |a, b, _| a | b,
        XorInt => |a, b, _| a ^ b,
        NotInt => |a, _, _| !a,
        LshlInt => |a, b, _| a.wrapping_shl(b),
        LshrInt => |a, b, _| a.wrapping_shr(b),
        AshrInt => |a, b, _| i(a).wrapping_shr(b) as u32,
        BfeUint => |a, offset, width| a.wrapping_shr(offset) & low_bits(width),
        BfeInt => |a, offset, width| match width % 32 {
            0 => 0,
            width => (i(a).wrapping_shr(offset) << (32 - width) >> (32 - width)) as u32,
        },
        BfiInt => |mask, b, c| mask & b | !mask & c,
        BfmInt => |width, offset, _| low_bits(width).wrapping_shl(offset),
        BitAlignInt => |a, b, c| ((u64::from(a) << 32 | u64::from(b)) >> (c % 32)) as u32,
        ByteAlignInt => |a, b, c| ((u64::from(a) << 32 | u64::from(b)) >> (c % 4 * 8)) as u32,
        BfrevInt => |a, _, _| a.reverse_bits(),
        BcntInt => |a, _, _| a.count_ones(),
        FfbhUint => |a, _, _| found(a.leading_zeros()),
        FfbhInt => |a, _, _| found(a.leading_zeros().max(a.leading_ones())),
        FfblInt => |a, _, _| found(a.trailing_zeros()),
        _ => return None,
    })
}

/// Conversions to integers saturate, and take a NaN to zero.
fn conversion(op: AluOp, generation: Generation) -> Option<Function> {
    use AluOp::*;
    Some(match op {
        // It follows the rounding mode there, and only there does Mesa put a TRUNC before it.
        FltToInt if generation == Generation::Evergreen => |a, _, _| f(a).round_ties_even() as i32 as u32,
        FltToInt | FltToIntTrunc => |a, _, _| f(a) as i32 as u32,
        FltToIntFloor => |a, _, _| f(a).floor() as i32 as u32,
        FltToIntRpi => |a, _, _| (f64::from(f(a)) + 0.5).floor() as i32 as u32,
        FltToUint => |a, _, _| f(a) as u32,
        IntToFlt => |a, _, _| bits(i(a) as f32),
        UintToFlt => |a, _, _| bits(a as f32),
        Flt32ToFlt16 => |a, _, _| f16::from_f32(f(a)).to_bits().into(),
        Flt16ToFlt32 => |a, _, _| bits(f16::from_bits(a as u16).to_f32()),
        Ubyte0Flt => |a, _, _| bits(a.to_le_bytes()[0].into()),
        Ubyte1Flt => |a, _, _| bits(a.to_le_bytes()[1].into()),
        Ubyte2Flt => |a, _, _| bits(a.to_le_bytes()[2].into()),
        Ubyte3Flt => |a, _, _| bits(a.to_le_bytes()[3].into()),
        _ => return None,
    })
}

fn test(op: AluOp) -> Option<Function> {
    use AluOp::*;
    Some(match op {
        Sete | Kille => |a, b, _| one(f(a) == f(b)),
        Setgt | Killgt => |a, b, _| one(f(a) > f(b)),
        Setge | Killge => |a, b, _| one(f(a) >= f(b)),
        Setne | Killne => |a, b, _| one(f(a) != f(b)),
        KilleInt | PredSetneInt => |a, b, _| one(a == b),
        KillneInt | PredSeteInt => |a, b, _| one(a != b),
        KillgtInt => |a, b, _| one(i(a) > i(b)),
        KillgeInt => |a, b, _| one(i(a) >= i(b)),
        KillgtUint => |a, b, _| one(a > b),
        KillgeUint => |a, b, _| one(a >= b),
        PredSete => |a, b, _| zero(f(a) == f(b)),
        PredSetgt => |a, b, _| zero(f(a) > f(b)),
        PredSetge => |a, b, _| zero(f(a) >= f(b)),
        PredSetne => |a, b, _| zero(f(a) != f(b)),
        PredSetgtInt => |a, b, _| zero(i(a) > i(b)),
        PredSetgeInt => |a, b, _| zero(i(a) >= i(b)),
        PredSetgtUint => |a, b, _| zero(a > b),
        PredSetgeUint => |a, b, _| zero(a >= b),
        SeteDx10 => |a, b, _| all(f(a) == f(b)),
        SetgtDx10 => |a, b, _| all(f(a) > f(b)),
        SetgeDx10 => |a, b, _| all(f(a) >= f(b)),
        SetneDx10 => |a, b, _| all(f(a) != f(b)),
        SeteInt => |a, b, _| all(a == b),
        SetneInt => |a, b, _| all(a != b),
        SetgtInt => |a, b, _| all(i(a) > i(b)),
        SetgeInt => |a, b, _| all(i(a) >= i(b)),
        SetgtUint => |a, b, _| all(a > b),
        SetgeUint => |a, b, _| all(a >= b),
        Cnde => |a, b, c| if f(a) == 0.0 { b } else { c },
        Cndgt => |a, b, c| if f(a) > 0.0 { b } else { c },
        Cndge => |a, b, c| if f(a) >= 0.0 { b } else { c },
        CndeInt => |a, b, c| if a == 0 { b } else { c },
        CndgtInt => |a, b, c| if i(a) > 0 { b } else { c },
        CndgeInt => |a, b, c| if i(a) >= 0 { b } else { c },
        _ => return None,
    })
}

/// What a `MOVA*` loads. AR has nine bits, and what does not fit becomes the lowest value.
pub fn address(op: AluOp, operand: u32) -> u32 {
    let value = match op {
        AluOp::Mova => (f(operand) + 0.5).floor() as i32,
        AluOp::MovaFloor => f(operand).floor() as i32,
        _ => i(operand),
    };
    (if (-256..256).contains(&value) { value } else { -256 }) as u32
}

fn i(bits: u32) -> i32 {
    bits as i32
}

fn i24(bits: u32) -> i32 {
    i(bits) << 8 >> 8
}

fn u24(bits: u32) -> i32 {
    i(bits & 0xff_ffff)
}

fn high_product(a: i32, b: i32) -> u32 {
    ((i64::from(a) * i64::from(b)) >> 32) as u32
}

fn low_bits(count: u32) -> u32 {
    1u32.wrapping_shl(count) - 1
}

fn found(position: u32) -> u32 {
    if position == 32 { u32::MAX } else { position }
}

fn one(holds: bool) -> u32 {
    if holds { ONE } else { 0 }
}

fn zero(holds: bool) -> u32 {
    one(!holds)
}

fn all(holds: bool) -> u32 {
    if holds { u32::MAX } else { 0 }
}
