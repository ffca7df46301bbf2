//! Decides how many vectors of a region to interleave.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use tepui_ir::{Block, Function, Module, Type, Value};
use tepui_opt::{Class, Uniformity, operands};
use tepui_translators::Target;

use super::estimate::{loops_gather, usual_paths};
use super::item::{classes, lane_classes};
use super::sweep::Area;

/// Instructions, in all the copies together. With no loop, a core overlaps one short vector with the next by itself.
const MAX_SIZE: usize = 3000;
const MAX_STRAIGHT_SIZE: usize = 1000;
/// Longer straight code, as of a few math functions, is more than a core looks ahead over. This many copies then pay
/// even if half their values are spilled.
const FEW: u32 = 4;
const FEW_SIZES: RangeInclusive<usize> = 64..=2000;

/// Of all the copies' arrays together.
const MAX_ELEMENTS: u32 = 256;
/// Instructions for each gather, below which a loop does little else.
const GATHER_SPACING: usize = 24;

pub struct Weave {
    /// 0 for vectors that are side by side, and 1 for those of consecutive rows.
    pub axis: usize,
    pub count: u32,
}

impl Weave {
    /// `vectors` says how many there are along each axis, if that is known.
    pub fn choose(
        region: &Module,
        vectors: [Option<u32>; 2],
        &Area { has_rows, target, breadth, lanes, .. }: &Area<'_>,
    ) -> Self {
        let usual = usual_paths(region);
        let (function, has_loops) = (usual.main(), !usual.main().body.innermost_loops().is_empty());
        // Rows share what depends on x alone, and that takes whole vectors to load.
        let axis = usize::from(has_rows && (has_loops || vectors[0].is_some()));
        // More lanes would not hide a gather's cost, and their lines would drive each other from the cache.
        let breadth = if loops_gather(&usual, lanes, GATHER_SPACING, u32::MAX, |_| true) { 1 } else { breadth };
        let registers = if target == Target::Avx2 { 16 } else { 32 };
        let by_size = (if has_loops { MAX_SIZE } else { MAX_STRAIGHT_SIZE } / function.body.size().max(1))
            .min(2 * MAX_SIZE / region.main().body.size().max(1));
        let by_arrays = MAX_ELEMENTS / region.variables.values().map(|variable| variable.len).sum::<u32>().max(1);
        let (size, pressure) = (function.body.size(), pressure(function, axis).max(1));
        let mut most = (registers / pressure).min(by_size as u32);
        if !has_loops && FEW_SIZES.contains(&size) {
            most = most.max(FEW.min(2 * registers / pressure).min((2 * FEW_SIZES.end() / size) as u32));
        }
        let most = most.min(by_arrays).min(breadth).max(1);
        let divides =
            |count: &u32| vectors[axis].map_or(count.is_power_of_two(), |vectors| vectors.is_multiple_of(*count));
        Self { axis, count: (1..=most).rfind(divides).unwrap_or(1) }
    }

    /// The region's last parameter is the one that differs between the copies.
    pub fn apply(&self, mut region: Module) -> Module {
        if self.count == 1 {
            return region;
        }
        let classes = classes(region.main(), [Class::Varying, Class::Constant, Class::Varying]);
        tepui_opt::converge_loops(&mut region, &classes);
        tepui_opt::interleave(&region, classes.len() - 1, self.count as usize)
    }
}

/// The most vector registers that one copy has to itself at a time, in the innermost loops if there are any.
fn pressure(function: &Function, axis: usize) -> u32 {
    let lanes = Uniformity::analyze(function, &lane_classes(function));
    let own = |of: usize| if of == axis { Class::Varying } else { Class::Constant };
    let copies = Uniformity::analyze(function, &classes(function, [Class::Constant, own(0), own(1)]));
    let is_address = |value| {
        matches!(function.ty(value), Type::I64) || lanes.class(value) != Class::Varying && function.ty(value).is_int()
    };
    let weight = |value: Value| match function.ty(value) {
        Type::Bool => 0,
        _ if copies.is_uniform(value) || is_address(value) => 0,
        ty => ty.bytes().div_ceil(4),
    };

    // What a loop only reads costs nothing as an operand in memory.
    let peak = |block: &Block, params: &[Value]| {
        let mut defined: FxHashSet<Value> = params.iter().copied().collect();
        block.for_each_node(&mut |node| defined.extend(function.results_of(node)));
        let weight = &|value| if defined.contains(&value) { weight(value) } else { 0 };
        let mut meter = Meter { function, weight, live: FxHashSet::default(), now: 0, peak: 0 };
        meter.block(block);
        meter.peak
    };
    let loops = function.body.innermost_loops();
    loops.into_iter().map(|node| peak(&node.body, &node.params)).max().unwrap_or_else(|| peak(&function.body, &[]))
}

/// Walks backwards, as if both branches of every `if` ran.
struct Meter<'a> {
    function: &'a Function,
    weight: &'a dyn Fn(Value) -> u32,
    live: FxHashSet<Value>,
    now: u32,
    peak: u32,
}

impl Meter<'_> {
    fn uses(&mut self, values: &[Value]) {
        self.now +=
            values.iter().filter(|&&value| self.live.insert(value)).map(|&value| (self.weight)(value)).sum::<u32>();
        self.peak = self.peak.max(self.now);
    }

    fn block(&mut self, block: &Block) {
        self.uses(&block.args);
        for node in block.nodes.iter().rev() {
            let results = self.function.results_of(node);
            self.now -= results.into_iter().filter(|value| self.live.remove(value)).map(self.weight).sum::<u32>();
            node.blocks().iter().for_each(|inner| self.block(inner));
            self.uses(operands(self.function, node));
        }
    }
}
