//! Keeps every access inside what it accesses. A shader's indices and offsets are clamped.
//!
//! ```text
//! load uniform 4 x 2 (buffer, offset)    =>    load uniform 4 x 2 (buffer, umin (offset, buffer_size - 8))
//! ```
//!
//! Constant offsets cost nothing: the driver is told instead how large to make each buffer. A kernel's
//! access is skipped, and reported.
//!
//! ```text
//! memory read in o (offset)    =>    if offset < size_of o - 3 { memory read in o (offset) } else { fault  0 }
//! ```

use cranelift_entity::PrimaryMap;
use tepui_ir::{
    Action, Alu, Function, MemoryOp, Module, Object, ObjectData, Op, Space, Storage, Type, Val, Vals, Value,
};

use crate::compute::moved;
use crate::edit::rewrite;

/// Returns the least size that each uniform buffer must have, which is at most `max_size`. A driver
/// pads a smaller one with zeros. Buffer numbers must be constants.
pub fn check_bounds(module: &mut Module, max_size: u32) -> Vec<u32> {
    let mut sizes = Vec::new();
    let variables = module.variables.clone();
    rewrite(module, |b, op, args, types| {
        let mut args: Vals<'_> = args.into();
        match op {
            Op::Get(variable) | Op::Set(variable) => args[0] = args[0].apply(Alu::UMin, variables[variable].len - 1),
            Op::Load(access) if access.space == Space::Uniform => {
                let Some(buffer) = args[0].constant().map(|buffer| buffer as usize) else {
                    return Some(types.iter().map(|&ty| b.constant(ty, 0)).collect());
                };
                let reach = access.size() + access.displacement as u32;
                let end =
                    args[1].constant().map(|offset| offset + u64::from(reach)).filter(|&end| end <= max_size.into());
                if end.is_none() {
                    let size = b.inst(Op::BufferSize(access.space), &args[..1], &[Type::I32])[0];
                    args[1] = args[1].apply(Alu::UMin, size - reach);
                }
                sizes.resize(sizes.len().max(buffer + 1), 0);
                sizes[buffer] = end.map_or(reach, |end| end as u32).max(sizes[buffer]);
            }
            _ => return None,
        }
        Some(b.inst(op, &args, types))
    });
    sizes
}

pub fn check_accesses(module: &mut Module, objects: &PrimaryMap<Object, ObjectData>, proven: &[bool]) {
    let (variables, mut proven) = (module.variables.clone(), proven.iter());
    rewrite(module, |b, op, args, types| {
        if let Op::Get(variable) | Op::Set(variable) = op {
            return Some(b.inst(
                op,
                &[&[args[0].apply(Alu::UMin, variables[variable].len - 1)], &args[1..]].concat(),
                types,
            ));
        }
        let Op::Memory(access @ MemoryOp { action, object: Some(object), .. }) = op else { return None };
        let (data, is_proven) = (&objects[object], proven.next() == Some(&true));
        let (ty, count) = moved(action, args, types);
        let allowed = match data.storage {
            Storage::Constant { .. } | Storage::Values if action != Action::Read => b.bool(false),
            _ if is_proven => b.bool(true),
            Storage::Bound { .. } => {
                fits(args[0], b.inst(Op::SizeOf(object), &[], &[Type::I32])[0], ty.bytes() * count)
            }
            _ => fits(args[0], b.i32(data.size as i32), ty.bytes() * count),
        };
        let made = || b.inst(op, &[&[args[0].convert(Alu::UResize, Type::I32)], &args[1..]].concat(), types);
        let refused = || {
            b.inst(Op::Fault(access), &[], &[]);
            types.iter().map(|&ty| b.constant(ty, 0)).collect()
        };
        Some(b.if_else(b.alu(Alu::Rare, &[!allowed]), refused, made))
    });
}

/// Whether `bytes` from `offset` lie inside `size`.
pub fn fits<'b>(offset: Val<'b>, size: Val<'b>, bytes: u32) -> Val<'b> {
    let (b, starts) = (offset.builder(), (size - (bytes - 1)).max(0));
    let element = as_element(&b.raw().function, offset.value);
    match element {
        Some((index, stride, member)) => {
            b.val(index).apply(Alu::ULt, (starts - member + (stride - 1)).apply(Alu::UDiv, stride))
        }
        None => offset.apply(Alu::ULt, starts.convert(Alu::UResize, offset.ty())),
    }
}

/// An offset's `i32` index, stride and offset within the element, which need no arithmetic in 64 bits.
fn as_element(function: &Function, offset: Value) -> Option<(Value, u32, u32)> {
    let with_constant = |value, op| match *function.operands_of(value, op)? {
        [a, b] => Some((a, function.constant_of(b).filter(|&constant| constant < 1 << 24)? as u32)),
        _ => None,
    };
    let (scaled, member) = with_constant(offset, Alu::IAdd).unwrap_or((offset, 0));
    let shifted =
        with_constant(scaled, Alu::Shl).filter(|shift| shift.1 < 24).map(|(index, shift)| (index, 1 << shift));
    let (wide, stride) = shifted.or(with_constant(scaled, Alu::IMul)).unwrap_or((scaled, 1));
    let index = function.operands_of(wide, Alu::SResize).or(function.operands_of(wide, Alu::UResize))?[0];
    (member < stride && function.ty(index) == Type::I32 && function.ty(wide) == Type::I64)
        .then_some((index, stride, member))
}
