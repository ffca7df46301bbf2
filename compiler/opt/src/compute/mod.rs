//! The passes that only kernels need.

mod constants;
mod interval;
mod loop_ends;
mod origins;
mod pointers;
mod private;
mod proof;
mod scalarize;
mod spins;
mod trips;

pub use constants::write_constant;
use cranelift_entity::PrimaryMap;
pub use interval::Interval;
pub use private::{alignments, atomic_update};
pub use proof::{Facts, Prover};
pub use spins::spins;
use tepui_ir::{
    Action, Alu, ComputeShader, Function, InstData, Loop, Module, Object, ObjectData, Op, Storage, Type, Val, Value,
};

use crate::rules::Phase;
use crate::unroll::Unrolling;
use crate::{LimitError, bounds, clean, inline, restructure_with, run};

type Objects = PrimaryMap<Object, ObjectData>;

/// Leaves one function, in which every access names its object. Only here do results change, and only as
/// each instruction's precision allows.
pub fn optimize_kernel(shader: &mut ComputeShader) -> Result<(), LimitError> {
    let ComputeShader { module, objects, address, .. } = shader;
    run(module, "inlining", inline)?;
    let limit = |function: &Function, node: &Loop| unrolling_limit(objects, function, node);
    restructure_with(module, Phase::Relaxed, Unrolling::for_kernels(&limit), |module| {
        run(module, "scalarizing", |module| scalarize::scalarize(module, objects))
    });
    run(module, "pointer tracing", |module| pointers::trace(module, objects, *address))?;
    clean(module, Phase::Contract, None);
    run(module, "loop ends", |module| loop_ends::hoist(module.main_mut()));
    Ok(())
}

/// For an optimised kernel: checks each access that `proven` does not list as safe, and makes variables of
/// the private objects. Offsets into the others get the type `offsets`.
/// Accesses count as for [`Prover`].
pub fn secure_kernel(module: &mut Module, objects: &Objects, proven: &[bool], offsets: Type) {
    run(module, "bounds", |module| bounds::check_accesses(module, objects, proven, offsets));
    run(module, "private objects", |module| private::make_variables(module, objects));
}

/// For a secured kernel whose lanes all run one work-item: lets them take a loop's trips in turn, where
/// those are independent. Returns whether there is such a loop.
pub fn spread_trips(module: &mut Module, objects: &Objects, lanes: u32) -> bool {
    run(module, "spreading trips", |module| trips::spread(module, objects, lanes))
}

/// The exact passes that pay once a driver has put constants into a kernel.
pub fn specialize_kernel(module: &mut Module) {
    let limit = |function: &Function, node: &Loop| unrolling_limit(&Objects::new(), function, node);
    restructure_with(module, Phase::Exact, Unrolling::for_kernels(&limit), |_| false);
}

/// A long unrolled loop only crowds the instruction cache, unless it lets an array live in registers, or
/// shows which work-items act between its barriers.
fn unrolling_limit(objects: &Objects, function: &Function, node: &Loop) -> usize {
    fn is_private(objects: &Objects, function: &Function, pointer: Value, depth: usize) -> bool {
        match function.inst_of(pointer).map(|inst| (inst.op, &inst.args)) {
            Some((Op::AddressOf(object), _)) => {
                objects.get(object).is_some_and(|data| matches!(data.storage, Storage::Private))
            }
            Some((Op::Alu(Alu::IAdd), args)) if depth > 0 => {
                args.iter().any(|&arg| is_private(objects, function, arg, depth - 1))
            }
            _ => false,
        }
    }
    let (mut indexes, mut waits) = (false, false);
    node.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        indexes |= match inst.op {
            Op::Memory(_) => is_private(objects, function, inst.args[0], 4),
            op => matches!(op, Op::Get(_) | Op::Set(_)),
        };
        waits |= inst.op == Op::Barrier;
    });
    match (indexes, waits) {
        (true, _) => 8000,
        (false, true) => 1000,
        (false, false) => 500,
    }
}

/// The type of the values that an access moves, and how many there are.
pub fn moved(action: Action, args: &[Val<'_>], results: &[Type]) -> (Type, u32) {
    if action == Action::Write { (args[1].ty(), args.len() as u32 - 1) } else { (results[0], results.len() as u32) }
}

fn moved_by(function: &Function, action: Action, inst: &InstData) -> (Type, u32) {
    let (first, count) = if action == Action::Write {
        (inst.args[1], inst.args.len() - 1)
    } else {
        (inst.result(), inst.results().len())
    };
    (function.ty(first), count as u32)
}

fn little_endian<'a>(bytes: impl DoubleEndedIterator<Item = &'a u8>) -> u64 {
    bytes.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
