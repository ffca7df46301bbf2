//! Operations on the halves and bytes within a word, for the machines that have no instruction for them.

use tepui_ir::{Alu, Val};

const INFINITY: u32 = 0x7f80_0000;

/// `None` for any other operation.
pub(crate) fn expand<'b>(op: Alu, args: &[Val<'b>]) -> Option<Val<'b>> {
    use Alu::*;
    let (a, b) = (args[0], args[args.len() - 1]);
    let with_signs_flipped = |unsigned, signs: u32| (a ^ signs).apply(unsigned, b ^ signs) ^ signs;
    Some(match op {
        PackHalf => to_half(a),
        UnpackHalf => from_half(a),
        Add16 => in_fields(16, a, b, |x, y| x + y),
        Sub16 => in_fields(16, a, b, |x, y| x - y),
        Mul16 => in_fields(16, a, b, |x, y| x * y),
        MulHigh16 => in_fields(16, a, b, |x, y| (x * y) >> 16),
        AddSaturate8 => in_fields(8, a, b, |x, y| (x + y).min(255)),
        Add8 => in_fields(8, a, b, |x, y| x + y),
        Sub8 => in_fields(8, a, b, |x, y| x - y),
        UMin8 => in_fields(8, a, b, Val::min),
        UMax8 => in_fields(8, a, b, Val::max),
        UMin16 => in_fields(16, a, b, Val::min),
        UMax16 => in_fields(16, a, b, Val::max),
        SMin8 => with_signs_flipped(UMin8, 0x8080_8080),
        SMax8 => with_signs_flipped(UMax8, 0x8080_8080),
        SMin16 => with_signs_flipped(UMin16, 0x8000_8000),
        SMax16 => with_signs_flipped(UMax16, 0x8000_8000),
        PermuteBytes => in_fields(8, a, b, |_, pick| pick.lt(128).select(a >> (pick << 3), 0)),
        _ => return None,
    })
}

fn in_fields<'b>(bits: u32, a: Val<'b>, b: Val<'b>, combine: impl Fn(Val<'b>, Val<'b>) -> Val<'b>) -> Val<'b> {
    let mask = (1u32 << bits) - 1;
    let field = |at: u32| (combine((a >> at) & mask, (b >> at) & mask) & mask) << at;
    (1..32 / bits).fold(field(0), |word, index| word | field(index * bits))
}

fn to_half(x: Val<'_>) -> Val<'_> {
    let bits = x.bits() & i32::MAX;
    let normal = ((bits - (112 << 23) + 0xfff + ((bits >> 13) & 1)) >> 13).min(0x7c00);
    // One half's last place is that of the least half.
    let tiny = (bits.float_from_bits() + 0.5).bits() - 0.5f32.to_bits();
    let magnitude = bits.lt(113 << 23).select(tiny, bits.le(INFINITY).select(normal, 0x7e00));
    magnitude | ((x.bits() & i32::MIN) >> 16)
}

fn from_half(half: Val<'_>) -> Val<'_> {
    let bits = half & 0x7fff;
    let large = bits.lt(0x7c00).select((bits << 13) + (112 << 23), (bits << 13) | INFINITY);
    let magnitude = bits.lt(0x400).select((bits.to_f32() * 2f32.powi(-24)).bits(), large);
    (magnitude | ((half & 0x8000) << 16)).float_from_bits()
}
