//! Runs work-items one at a time, where vectors would be slower or all but empty.
//!
//! Every lane then does the same work-item's job, so its integers are uniform and the translator makes
//! scalar code of them.

use tepui_ir::{Alu, Atomic, Loop, Module, Op, Type, Vals};
use tepui_opt::Uniformity;

use super::estimate::{loops_gather, usual_paths};
use super::item::lane_classes;

/// A vector does about this many other instructions in the time that it loses by one gather.
const GATHER_COST: usize = 7;

/// Further apart than this, no two lanes share a page.
const PAGE: u32 = 4096;
/// Bytes of a work-item's own that are enough to fill a few vectors with its loop's trips.
const STRETCH: u32 = 255;
/// Of a work-item that does little but retry an exchange.
const MAX_RETRYING_SIZE: usize = 100;

/// Whether a work-item's time goes into loops of uneven length that mostly gather, as over the rows of a
/// sparse matrix; into loops that rewrite a long stretch of its own; or into retrying an exchange.
pub fn is_quicker(item: &Module, lanes: u32, can_spread: impl FnOnce() -> bool) -> bool {
    let has = |module: &Module, node: &Loop, wanted: fn(Op) -> bool| {
        let mut found = false;
        node.body.for_each_inst(|inst| found |= wanted(module.main().insts[inst].op));
        found
    };
    let stores = |op| matches!(op, Op::Store(_));
    let uniformity = |module: &Module| Uniformity::analyze(module.main(), &lane_classes(module.main()));
    let (loops, lanes_differ) = (item.main().body.innermost_loops(), uniformity(item));
    loops.iter().any(|node| lanes_differ.is_divergent(node) || has(item, node, stores)) && {
        let usual = usual_paths(item);
        let (body, lanes_differ) = (&usual.main().body, uniformity(&usual));
        let retries = |node| has(&usual, node, |op| matches!(op, Op::Atomic { op: Atomic::CompareExchange, .. }));
        loops_gather(&usual, lanes, GATHER_COST, u32::MAX, |node| lanes_differ.is_divergent(node))
            || loops_gather(&usual, lanes, 2 * GATHER_COST, PAGE, |node| has(&usual, node, stores))
            || body.size() <= MAX_RETRYING_SIZE && body.innermost_loops().into_iter().any(retries)
            || loops_gather(&usual, lanes, 4 * GATHER_COST, STRETCH, |node| has(&usual, node, stores)) && can_spread()
    }
}

/// Shows that all lanes read the same from a private array.
pub fn adapt(item: &mut Module) {
    tepui_opt::rewrite(item, |b, op, args, types| {
        let value = matches!(op, Op::Get(_)).then(|| b.inst(op, args, types)[0])?;
        let shared = match value.ty() {
            Type::F64 => {
                b.alu(Alu::JoinWords, &[Alu::LowWord, Alu::HighWord].map(|word| b.alu(word, &[value]).read_lane(0)))
            }
            Type::Bool => value.any(),
            _ => value.read_lane(0),
        };
        Some(Vals::from_slice(&[shared]))
    });
}
