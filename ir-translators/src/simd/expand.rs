//! The operations that the SIMD targets write as simpler ones in their own way.

use tepui_ir::Type::{F32, F64, I32};
use tepui_ir::{Alu, Type, Val, expand};

use super::leaf::Leaf;
use crate::bit_counts::{count_ones, leading_zeros};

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
