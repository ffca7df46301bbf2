//! Keeps every variable index and buffer offset inside its variable or buffer, by clamping it.
//!
//! ```text
//! load uniform 4 x 2 (buffer, offset)    =>    load uniform 4 x 2 (buffer, umin (offset, buffer_size - 8))
//! ```
//!
//! Constant offsets cost nothing: the driver is told instead how large to make each buffer.

use tepui_ir::{Alu, Module, Op, Space, Type, Vals};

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
