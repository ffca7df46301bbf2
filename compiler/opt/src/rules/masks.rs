//! Drops the masks that clear nothing that matters, of which lowered bytes and shorts leave many.

use tepui_ir::{Alu, Function, Op, Value};

/// How far back to look.
const MAX_DEPTH: usize = 3;

/// The bits of an integer that are not known to be zero.
fn possible_ones(function: &Function, value: Value, depth: usize) -> u64 {
    let ty = function.ty(value);
    let of = |operand| possible_ones(function, operand, depth - 1);
    let count = |operand| Some(function.constant_of(operand)? % u64::from(ty.bits()));
    let ones = match function.inst_of(value).filter(|_| depth > 0).map(|inst| (inst.op, &inst.args[..])) {
        Some((Op::Load(access), _)) if access.bytes < 4 => (1 << (8 * access.bytes)) - 1,
        Some((Op::Alu(Alu::UShr), &[a, b])) if let Some(count) = count(b) => of(a) >> count,
        Some((Op::Alu(Alu::Shl), &[a, b])) if let Some(count) = count(b) => of(a) << count,
        Some((Op::Alu(Alu::And), &[a, b])) => of(a) & of(b),
        Some((Op::Alu(Alu::Or | Alu::Xor | Alu::Select), &[.., a, b])) => of(a) | of(b),
        _ => function.constant_of(value).unwrap_or(u64::MAX),
    };
    ones & ty.mask()
}

pub(super) fn clears_nothing(function: &Function, value: Value, mask: u64) -> bool {
    possible_ones(function, value, MAX_DEPTH) & !mask == 0
}

/// What `value` was before a mask that clears only bits which a shift left by `count` loses anyway.
pub(super) fn before_lost_mask(function: &Function, value: Value, count: u64) -> Option<Value> {
    let (ty, args) = (function.ty(value), function.operands_of(value, Alu::And)?);
    let surviving = ty.mask() >> (count % u64::from(ty.bits()));
    (function.constant_of(args[1])? & surviving == surviving).then_some(args[0])
}
