//! Decides how many vectors of a region to interleave, and what to assume of them.

use cranelift_entity::{EntitySet, SecondaryMap};
use tepui_ir::{Alu, Block, Builder, Exit, Function, Module, Node, Op, Type, Val, Value};
use tepui_opt::{Class, Uniformity, cost, operands};
use tepui_translators::Target;

const MAX_COUNT: u32 = 8;
/// Of all the copies together. With no loop, a core overlaps one short vector with the next by itself.
const MAX_COST: usize = 4000;
const MAX_STRAIGHT_COST: usize = 1000;
/// A region that costs more is built only once.
const MAX_GUARDED_COST: usize = 6000;
/// Of all the copies' arrays together.
const MAX_ELEMENTS: u32 = 256;

pub struct Weave {
    /// 0 for vectors that are side by side, and 1 for those of consecutive rows.
    pub axis: usize,
    pub count: u32,
}

/// For a region's parameters, given those of the lane's index, x and the row.
fn classes(function: &Function, position: [Class; 3]) -> Vec<Class> {
    [&vec![Class::Constant; function.params.len() - 3][..], &position].concat()
}

impl Weave {
    /// `vectors` says how many there are along each axis, if that is known.
    pub fn choose(region: &Module, vectors: [Option<u32>; 2], has_rows: bool, target: Target) -> Self {
        let (function, mut has_loops) = (region.main(), false);
        function.body.for_each_node(&mut |node| has_loops |= matches!(node, Node::Loop(_)));
        // Rows share what depends on x alone, and that takes whole vectors to load.
        let axis = usize::from(has_rows && (has_loops || vectors[0].is_some()));
        let registers = if target == Target::Avx2 { 16 } else { 32 };
        let by_cost = if has_loops { MAX_COST } else { MAX_STRAIGHT_COST } / cost(function, &function.body).max(1);
        let by_arrays = MAX_ELEMENTS / region.variables.values().map(|variable| variable.len).sum::<u32>().max(1);
        let most = (registers / pressure(function, axis).max(1)).min(by_cost as u32).min(by_arrays).clamp(1, MAX_COUNT);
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
    let lanes = Uniformity::analyze(function, &classes(function, [Class::Affine(1), Class::Constant, Class::Constant]));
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
    let mut loops = Vec::new();
    function.body.for_each_node(&mut |node| {
        if let Node::Loop(node) = node {
            let mut is_innermost = true;
            node.body.for_each_node(&mut |inner| is_innermost &= !matches!(inner, Node::Loop(_)));
            loops.extend(is_innermost.then_some(&node.body));
        }
    });
    let peak = |block: &Block| {
        let mut meter = Meter { function, weight: &weight, live: Default::default(), now: 0, peak: 0 };
        meter.block(block);
        meter.peak
    };
    loops.into_iter().map(peak).max().unwrap_or_else(|| peak(&function.body))
}

/// Walks backwards, as if both branches of every `if` ran.
struct Meter<'a> {
    function: &'a Function,
    weight: &'a dyn Fn(Value) -> u32,
    live: rustc_hash::FxHashSet<Value>,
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
            let results: Vec<Value> = match node {
                Node::Inst(inst) => self.function.insts[*inst].results().collect(),
                Node::If(node) => node.results.to_vec(),
                Node::Loop(node) => node.results.to_vec(),
            };
            self.now -= results.into_iter().filter(|value| self.live.remove(value)).map(self.weight).sum::<u32>();
            node.blocks().iter().for_each(|inner| self.block(inner));
            self.uses(operands(self.function, node));
        }
    }
}

/// The conditions that follow from a work-item's position alone, and most likely lead to most of its work.
pub struct Guards {
    likely: SecondaryMap<Value, Option<bool>>,
    /// Takes the region's parameters, and says whether all the conditions are as is likely.
    test: Option<Module>,
}

impl Guards {
    pub fn find(region: &Module) -> Self {
        let (function, mut likely) = (region.main(), SecondaryMap::<Value, Option<bool>>::new());
        let uniformity = Uniformity::analyze(function, &classes(function, [Class::Varying; 3]));
        let (mut nodes, mut conditions) = (Vec::new(), Vec::new());
        let mut derived: EntitySet<Value> = EntitySet::new();
        derived.extend(function.params.iter().copied());
        let mut pending =
            Vec::from_iter((cost(function, &function.body) <= MAX_GUARDED_COST).then_some(&function.body));
        while let Some(block) = pending.pop() {
            for node in &block.nodes {
                let follows = operands(function, node)
                    .iter()
                    .all(|&arg| derived.contains(arg) || function.constant_of(arg).is_some());
                match node {
                    Node::Inst(inst) if follows && function.insts[*inst].op.is_pure() => {
                        derived.extend(function.insts[*inst].results());
                        nodes.push(node.clone());
                    }
                    Node::If(node) if node.branches.iter().all(|branch| branch.exit == Exit::Yield) => {
                        let holds = cost(function, &node.branches[0]) >= cost(function, &node.branches[1]);
                        let is_guard = follows
                            && !uniformity.is_uniform(node.condition)
                            && is_common(function, node.condition, holds, 8);
                        if is_guard && likely[node.condition].is_none() {
                            likely[node.condition] = Some(holds);
                            conditions.push(node.condition);
                        }
                        if is_guard || uniformity.is_uniform(node.condition) {
                            pending.push(&node.branches[usize::from(!holds)]);
                        }
                    }
                    _ => {}
                }
            }
        }
        let test = (!conditions.is_empty()).then(|| {
            let mut shell = function.clone();
            shell.body = Block { nodes, exit: Exit::Return, args: conditions[..].into() };
            let b = Builder::new();
            let params: Vec<Val<'_>> = function.params.iter().map(|&param| b.param(function.ty(param))).collect();
            let values = b.splice_function(&shell, 0, &params, |_, _, _| None);
            let passes = |(&value, &condition): (&Val<'_>, &Value)| {
                if likely[condition] == Some(true) { value.value } else { (!value).value }
            };
            let all = values.iter().zip(&conditions).map(passes).fold(b.bool(true), |all, passes| all & b.val(passes));
            let mut test = b.finish(&[all]);
            tepui_opt::tidy(&mut test);
            test
        });
        Self { likely, test }
    }

    pub fn pass<'b>(&self, b: &'b Builder, args: &[Val<'b>]) -> Val<'b> {
        self.test.as_ref().map_or(b.bool(true), |test| b.splice(test, args, |_, _, _| None)[0])
    }

    /// The region, for work-items that pass.
    pub fn assumed(&self, region: &Module) -> Module {
        let mut region = region.clone();
        let function = region.main_mut();
        let mut body = std::mem::take(&mut function.body);
        self.assume(function, &mut body);
        function.body = body;
        tepui_opt::tidy(&mut region);
        region
    }

    fn assume(&self, function: &mut Function, block: &mut Block) {
        for node in &mut block.nodes {
            if let Node::If(node) = node
                && let Some(holds) = self.likely[node.condition]
            {
                node.condition = function.constant(Type::Bool, holds.into());
            }
            node.blocks_mut().iter_mut().for_each(|inner| self.assume(function, inner));
        }
    }
}

/// Whether a condition can be `holds` in a whole vector, as a test for one particular id cannot.
fn is_common(function: &Function, condition: Value, holds: bool, depth: usize) -> bool {
    let of = |value, holds| depth > 0 && is_common(function, value, holds, depth - 1);
    match function.inst_of(condition).map(|inst| (inst.op, &inst.args[..])) {
        Some((Op::Alu(Alu::Not), &[a])) => of(a, !holds),
        Some((Op::Alu(op @ (Alu::And | Alu::Or)), &[a, b])) if (op == Alu::And) == holds => {
            of(a, holds) && of(b, holds)
        }
        Some((Op::Alu(Alu::And | Alu::Or), &[a, b])) => of(a, holds) || of(b, holds),
        Some((Op::Alu(Alu::Select), &[a, b, c])) => of(a, true) && of(b, holds) || of(a, false) && of(c, holds),
        Some((Op::Alu(Alu::IEq), _)) => !holds,
        Some((Op::Alu(Alu::INe), _)) => holds,
        _ => function.constant_of(condition).is_none_or(|bits| (bits != 0) == holds),
    }
}
