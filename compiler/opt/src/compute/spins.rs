//! Finds the kernels whose work-items wait for each other through memory.

use tepui_ir::{Action, Atomic, Function, Loop, Op};

/// Whether some loop waits for another work-item: it tries to take a lock, or does nothing but read.
pub fn spins(function: &Function) -> bool {
    let waits = |node: &Loop| {
        let (mut locks, mut only_reads) = (false, node.params.is_empty());
        node.body.for_each_inst(|inst| {
            let inst = &function.insts[inst];
            only_reads &= !inst.op.has_effect() || inst.op == Op::Fence;
            if let Op::Memory(access) = inst.op
                && let Action::Atomic(op) = access.action
            {
                let exchanges = matches!(op, Atomic::Exchange | Atomic::CompareExchange);
                let last = function.constant_of(inst.args[inst.args.len() - 1]);
                locks |= last.is_some_and(|bits| exchanges || bits == 0);
            }
        });
        locks || only_reads
    };
    function.body.innermost_loops().into_iter().any(waits)
}
