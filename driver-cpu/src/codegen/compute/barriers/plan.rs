//! Cuts a work-item's code at its barriers into regions, and finds the values that pass between them.

use cranelift_entity::{EntitySet, SecondaryMap};
use tepui_ir::{Block, Exit, Function, Node, Op, Value, Values};
use tepui_opt::{Uniformity, has_barrier, operands};

/// The longest chain of instructions that a region repeats rather than load its result.
const MAX_REPEATED: u8 = 32;

/// The control flow that the whole group follows. Its joins are those that all work-items share.
pub struct Spine {
    pub steps: Vec<Step>,
    pub exit: Exit,
    pub args: Values,
}

pub enum Step {
    Region(Region),
    If { condition: Value, branches: [Spine; 2], results: Values },
    Loop { inits: Values, params: Values, body: Spine, results: Values },
}

#[derive(Default)]
pub struct Region {
    pub nodes: Vec<Node>,
    /// What it uses and does not define.
    pub inputs: Vec<Value>,
    /// Joins of the spine that differ between work-items, and what it gives them at its end.
    pub passes: Vec<(Value, Value)>,
}

/// What receives the arguments of a yield, a continue and a break.
type Joins<'a> = [&'a [Value]; 3];

pub struct Planner<'a> {
    function: &'a Function,
    uniformity: &'a Uniformity,
    /// For a value that is computed again wherever it is needed, the length of that chain. Such are the
    /// integers that follow from ids, which thereby stay affine, and all that follows from shared values.
    repeated: SecondaryMap<Value, Option<u8>>,
    /// The values that are needed outside their region.
    demanded: EntitySet<Value>,
}

impl<'a> Planner<'a> {
    pub fn new(function: &'a Function, uniformity: &'a Uniformity) -> Self {
        let mut repeated = SecondaryMap::new();
        function.params.iter().for_each(|&param| repeated[param] = Some(0));
        function.body.for_each_inst(|inst| {
            let inst = &function.insts[inst];
            let length = |&arg: &Value| repeated[arg].or(uniformity.is_uniform(arg).then_some(0));
            let longest = inst.args.iter().map(length).try_fold(0, |longest: u8, length| Some(longest.max(length?)));
            let is_worthwhile = |result| uniformity.is_uniform(result) || !function.ty(result).is_float();
            if inst.op.is_pure() && !inst.op.crosses_lanes() && inst.results().all(is_worthwhile) {
                let length = longest.filter(|&longest| longest < MAX_REPEATED).map(|longest| longest + 1);
                inst.results().for_each(|result| repeated[result] = length);
            }
        });
        Self { function, uniformity, repeated, demanded: EntitySet::new() }
    }

    pub fn plan(&mut self) -> Spine {
        self.spine(&self.function.body, [&[]; 3])
    }

    pub fn is_repeated(&self, value: Value) -> bool {
        self.repeated[value].is_some()
    }

    /// The values that a region must save for others.
    pub fn outputs(&self, region: &Region) -> Vec<Value> {
        let defined = region.nodes.iter().flat_map(|node| self.function.results_of(node));
        defined.filter(|&value| self.demanded.contains(value) && !self.is_repeated(value)).collect()
    }

    fn demand(&mut self, values: &[Value]) {
        for &value in values {
            if self.demanded.insert(value) && self.is_repeated(value) {
                self.demand(self.function.inst_of(value).map_or(&[], |inst| &inst.args));
            }
        }
    }

    fn shared(&self, joins: &[Value]) -> Values {
        joins.iter().copied().filter(|&join| self.uniformity.is_uniform(join)).collect()
    }

    fn only_repeats(&self, node: &Node) -> bool {
        matches!(node, Node::Inst(_))
            && self.function.results_of(node).first().is_some_and(|&value| self.is_repeated(value))
    }

    /// Ends a run of nodes, whose last region passes `args` to `joins`. Returns those for the shared joins.
    fn cut(&mut self, run: &[Node], joins: &[Value], args: &[Value], steps: &mut Vec<Step>) -> Values {
        let is_barrier = |node: &Node| matches!(node, Node::Inst(inst) if self.function.insts[*inst].op == Op::Barrier);
        let mut regions: Vec<Region> = Vec::new();
        for nodes in run.split(is_barrier) {
            match regions.last_mut().filter(|_| nodes.iter().all(|node| self.only_repeats(node))) {
                Some(last) => last.nodes.extend_from_slice(nodes),
                None => regions.push(Region { nodes: nodes.to_vec(), ..Region::default() }),
            }
        }
        let pairs = joins.iter().copied().zip(args.iter().copied());
        let (shared, own): (Vec<_>, Vec<_>) = pairs.partition(|&(join, _)| self.uniformity.is_uniform(join));
        regions.last_mut().expect("splitting leaves a part").passes =
            own.into_iter().filter(|pass| pass.0 != pass.1).collect();
        for mut region in regions {
            if !region.passes.is_empty() || !region.nodes.iter().all(|node| self.only_repeats(node)) {
                region.inputs = inputs(self.function, &region);
                self.demand(&region.inputs);
                steps.push(Step::Region(region));
            }
        }
        let shared: Values = shared.into_iter().map(|(_, arg)| arg).collect();
        self.demand(&shared);
        shared
    }

    fn spine(&mut self, block: &Block, [yields, continues, breaks]: Joins<'_>) -> Spine {
        let (mut steps, mut first) = (Vec::new(), 0);
        for (index, node) in block.nodes.iter().enumerate() {
            let leaves = node.leaves_by(Exit::Break) || node.leaves_by(Exit::Continue) || !node.finishes();
            if matches!(node, Node::Inst(_)) || !leaves && !has_barrier(self.function, node) {
                continue;
            }
            let run = &block.nodes[std::mem::replace(&mut first, index + 1)..index];
            match node {
                Node::If(node) => {
                    self.cut(run, &[], &[], &mut steps);
                    self.demand(&[node.condition]);
                    let branches =
                        node.branches.each_ref().map(|branch| self.spine(branch, [&node.results, continues, breaks]));
                    steps.push(Step::If { condition: node.condition, branches, results: self.shared(&node.results) });
                }
                Node::Loop(node) => {
                    let inits = self.cut(run, &node.params, &node.inits, &mut steps);
                    let body = self.spine(&node.body, [&[], &node.params, &node.results]);
                    steps.push(Step::Loop {
                        inits,
                        params: self.shared(&node.params),
                        body,
                        results: self.shared(&node.results),
                    });
                }
                Node::Inst(_) => {}
            }
        }
        let joins = block.exit.pick(yields, continues, breaks);
        let args = self.cut(&block.nodes[first..], joins, &block.args, &mut steps);
        Spine { steps, exit: block.exit, args }
    }
}

fn inputs(function: &Function, region: &Region) -> Vec<Value> {
    let (mut known, mut used) = (rustc_hash::FxHashSet::default(), Vec::new());
    let mut visit = |node: &Node| {
        known.extend(function.results_of(node));
        if let Node::Loop(node) = node {
            known.extend(node.params.iter().copied());
        }
        used.extend(operands(function, node).iter().chain(node.blocks().iter().flat_map(|block| &block.args)));
    };
    for node in &region.nodes {
        visit(node);
        node.blocks().iter().for_each(|block| block.for_each_node(&mut visit));
    }
    used.extend(region.passes.iter().map(|&(_, arg)| arg));
    used.retain(|&value| function.constant_of(value).is_none() && known.insert(value));
    used
}
