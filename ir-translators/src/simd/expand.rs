//! The operations that the SIMD targets write as simpler ones in their own way.

use tepui_ir::Type::{F32, F64, I32};
use tepui_ir::{Alu, Type, Val, expand};

use super::leaf::Leaf;

pub(super) fn expand<'b, L: Leaf>(op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
    let (a, b) = (args[0], args[args.len() - 1]);
    Some(match (op, a.ty(), to) {
        (Alu::Mad | Alu::Rare, ..) | (Alu::SMulHigh, I32, _) => return None,
        (_, I32, I32 | F32 | F64) if L::NATIVE.contains(&op) => return None,
        (Alu::UToF, I32, F64) => (a ^ i32::MIN).convert(Alu::SToF, F64) - i32::MIN,
        (Alu::RotateLeft, I32, _) if let Some(count) = b.constant().filter(|count| count % 8 == 0) => {
            a.apply(Alu::PermuteBytes, 0x0302_0100u32.rotate_left(count as u32))
        }
        (Alu::LeadingZeros, I32, _) => leading_zeros(a),
        (Alu::CountOnes, I32, _) => count_ones(a),
        _ => return expand::expand(op, to, args),
    })
}

/// From a float's exponent. Clearing the bit after the first keeps the conversion from rounding up, and
/// the sign bit makes the difference negative.
fn leading_zeros(word: Val<'_>) -> Val<'_> {
    let exponent = (word & !(word >> 1)).to_f32().bits() >> 23;
    (158 - exponent).clamp(0, 32)
}

/// Sums neighbouring fields of growing width.
fn count_ones(word: Val<'_>) -> Val<'_> {
    let pairs = word - ((word >> 1) & 0x5555_5555);
    let nibbles = (pairs & 0x3333_3333) + ((pairs >> 2) & 0x3333_3333);
    (((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f) * 0x0101_0101) >> 24
}
