//! Where a region's time is likely to go.

use tepui_ir::{Alu, Loop, Module, Op};
use tepui_opt::Steps;

use super::item::lane_classes;

/// Leaves out the rare paths, and what is the same in every trip of a loop out of that loop.
pub fn usual_paths(region: &Module) -> Module {
    let mut usual = region.clone();
    tepui_opt::rewrite(&mut usual, |b, op, _, _| (op == Op::Alu(Alu::Rare)).then(|| [b.bool(false)][..].into()));
    tepui_opt::finish(&mut usual);
    usual
}

/// Whether there are loops, and each of the innermost is `wanted` and has a gather in every `spacing` instructions.
/// An access counts as one if its lanes lie more than `reach` bytes apart, or in no known way.
pub fn loops_gather(usual: &Module, lanes: u32, spacing: usize, reach: u32, wanted: impl Fn(&Loop) -> bool) -> bool {
    let (function, loops) = (usual.main(), usual.main().body.innermost_loops());
    let steps = std::cell::LazyCell::new(|| Steps::guess(function, &lane_classes(function), lanes));
    let gathers_often = |node: &&Loop| {
        let mut gathers = 0;
        node.body.for_each_inst(|inst| {
            let inst = &function.insts[inst];
            gathers += usize::from(
                matches!(inst.op, Op::Load(_) | Op::Store(_))
                    && steps.of(inst.args[1]).is_none_or(|step| step.unsigned_abs() > reach),
            );
        });
        wanted(node) && gathers * spacing >= node.body.size()
    };
    !loops.is_empty() && loops.iter().all(gathers_often)
}
