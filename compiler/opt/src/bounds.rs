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

/// Of the sum that an offset is taken apart into.
const MAX_DEPTH: usize = 4;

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

pub fn check_accesses(module: &mut Module, objects: &PrimaryMap<Object, ObjectData>, proven: &[bool], offsets: Type) {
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
        let size = match data.storage {
            Storage::Constant { .. } | Storage::Value { .. } if action != Action::Read => Some(b.i32(0)),
            _ if is_proven => None,
            Storage::Bound { .. } => Some(b.inst(Op::SizeOf(object), &[], &[Type::I32])[0]),
            _ => Some(b.i32(data.size as i32)),
        };
        let offsets = if matches!(data.storage, Storage::Private) { Type::I32 } else { offsets };
        Some(checked(access, size, args, types, offsets))
    });
}

/// With no `size`, it needs no check.
fn checked<'b>(access: MemoryOp, size: Option<Val<'b>>, args: &[Val<'b>], types: &[Type], offsets: Type) -> Vals<'b> {
    let (b, (ty, count)) = (args[0].builder(), moved(access.action, args, types));
    let element = as_element(&b.raw().function, args[0].value);
    let offset = match element {
        _ if offsets == Type::I32 => narrowed(args[0], MAX_DEPTH),
        // In range, the index is not negative, and extending it with zeros is free.
        Some((index, stride, member)) => b.val(index).convert(Alu::UResize, offsets) * stride + member,
        None => args[0],
    };
    let made = || b.inst(Op::Memory(access), &[&[offset], &args[1..]].concat(), types);
    let Some(room) = size else { return made() };
    let refused = || {
        if count == 1 {
            b.inst(Op::Fault(access), &[], &[]);
            return types.iter().map(|&ty| b.constant(ty, 0)).collect();
        }
        // Programs let their last vector hang over the end, and need the part of it that does not.
        let part = |index: u32| {
            let value = args.get(1 + index as usize).copied();
            let args: Vals<'b> = [args[0] + index * ty.bytes()].into_iter().chain(value).collect();
            checked(access, size, &args, &types[..types.len().min(1)], offsets)
        };
        (0..count).flat_map(part).collect()
    };
    b.if_else(b.alu(Alu::Rare, &[!fits(args[0], room, ty.bytes() * count)]), refused, made)
}

/// An offset that fits an `i32`, computed as one from as far back as its sum goes.
fn narrowed(offset: Val<'_>, depth: usize) -> Val<'_> {
    let b = offset.builder();
    let inst = b.raw().function.inst_of(offset.value).filter(|_| depth > 0).cloned();
    match inst.as_ref().map(|inst| (inst.op, &inst.args[..])) {
        _ if offset.ty() == Type::I32 => offset,
        Some((Op::Alu(op @ (Alu::IAdd | Alu::ISub | Alu::IMul | Alu::Shl)), &[x, y]))
            if op != Alu::Shl || b.val(y).constant().is_some_and(|count| count < 32) =>
        {
            narrowed(b.val(x), depth - 1).apply(op, narrowed(b.val(y), depth - 1))
        }
        Some((Op::Alu(op @ (Alu::SResize | Alu::UResize)), &[x])) => b.val(x).convert(op, Type::I32),
        _ => offset.convert(Alu::UResize, Type::I32),
    }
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
