//! Removes whatever no effect and no result depends on: instructions, joins, `if`s and variables.
//!
//! Liveness spreads from the effects, so values that only feed each other round a loop die too. Loops
//! themselves stay, since one may never end.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use smallvec::SmallVec;
use tepui_ir::{Block, Def, Exit, Function, Module, Node, Op, Value, Values, Variable};

use crate::edit::edit_body;

pub fn remove_dead_code(module: &mut Module) {
    let function = &mut module.functions[module.entry];
    let mut marker = Marker::default();
    marker.scan(function, &function.body, &[], [&[], &[]], &mut Vec::new());
    marker.spread(function);

    let mut renamed = SecondaryMap::new();
    let mut kept = PrimaryMap::new();
    for (variable, &data) in module.variables.iter().filter(|&(variable, _)| marker.read.contains(variable)) {
        renamed[variable] = Some(kept.push(data));
    }
    module.variables = kept;
    let sweeper = Sweeper { live: marker.live, renamed };
    edit_body(function, |function, body| sweeper.block(function, body, &[], [&[], &[]]));
}

/// The parameters and the results of the loop around a block.
type LoopJoins<'a> = [&'a [Value]; 2];

fn receivers<'a>(exit: Exit, yields: &'a [Value], [params, results]: LoopJoins<'a>) -> Option<&'a [Value]> {
    (exit != Exit::Return).then(|| exit.pick(yields, params, results))
}

#[derive(Default)]
struct Marker {
    live: EntitySet<Value>,
    read: EntitySet<Variable>,
    pending: Vec<Value>,
    /// What each join needs once it is live.
    sources: SecondaryMap<Value, SmallVec<[Value; 3]>>,
    /// What each variable needs once it is read.
    writes: SecondaryMap<Variable, Vec<Value>>,
}

impl Marker {
    /// `guards` are the conditions around `block` that are not yet known to be live.
    fn scan(
        &mut self,
        function: &Function,
        block: &Block,
        yields: &[Value],
        joins: LoopJoins<'_>,
        guards: &mut Vec<Value>,
    ) {
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let inst = &function.insts[*inst];
                    if let Op::Set(variable) = inst.op {
                        self.writes[variable].extend(inst.args.iter().chain(&*guards));
                    } else if inst.op.has_effect() {
                        self.pending.extend(inst.args.iter().copied().chain(guards.drain(..)));
                    }
                }
                Node::If(node) => {
                    let depth = guards.len();
                    guards.push(node.condition);
                    node.results.iter().for_each(|&result| self.sources[result].push(node.condition));
                    node.branches.iter().for_each(|branch| self.scan(function, branch, &node.results, joins, guards));
                    guards.truncate(depth);
                }
                Node::Loop(node) => {
                    self.pending.append(guards);
                    node.params.iter().zip(&node.inits).for_each(|(&param, &init)| self.sources[param].push(init));
                    self.scan(function, &node.body, &[], [&node.params, &node.results], guards);
                }
            }
        }
        if block.exit != Exit::Yield {
            self.pending.append(guards);
        }
        match receivers(block.exit, yields, joins) {
            Some(joins) => joins.iter().zip(&block.args).for_each(|(&join, &arg)| self.sources[join].push(arg)),
            None => self.pending.extend(&block.args),
        }
    }

    fn spread(&mut self, function: &Function) {
        while let Some(value) = self.pending.pop() {
            if !self.live.insert(value) {
                continue;
            }
            match function.values[value].def {
                Def::Constant(_) => {}
                Def::Join => self.pending.extend(&self.sources[value]),
                Def::Inst(inst) => {
                    self.pending.extend(&function.insts[inst].args);
                    if let Op::Get(variable) = function.insts[inst].op {
                        self.read.insert(variable);
                        self.pending.append(&mut self.writes[variable]);
                    }
                }
            }
        }
    }
}

struct Sweeper {
    live: EntitySet<Value>,
    renamed: SecondaryMap<Variable, Option<Variable>>,
}

impl Sweeper {
    fn keep_for(&self, values: &mut Values, joins: &[Value]) {
        let mut joins = joins.iter();
        values.retain(|_| joins.next().is_some_and(|&join| self.live.contains(join)));
    }

    fn block(&self, function: &mut Function, block: &mut Block, yields: &[Value], joins: LoopJoins<'_>) {
        block.nodes.retain_mut(|node| self.node(function, node, joins));
        if let Some(joins) = receivers(block.exit, yields, joins) {
            self.keep_for(&mut block.args, joins);
        }
    }

    /// Returns whether the node stays.
    fn node(&self, function: &mut Function, node: &mut Node, joins: LoopJoins<'_>) -> bool {
        match node {
            Node::Inst(inst) => {
                let inst = &mut function.insts[*inst];
                if let Op::Get(variable) | Op::Set(variable) = &mut inst.op {
                    let Some(renamed) = self.renamed[*variable] else { return false };
                    *variable = renamed;
                }
                inst.op.has_effect() || inst.results().any(|result| self.live.contains(result))
            }
            Node::If(node) => {
                node.branches.iter_mut().for_each(|branch| self.block(function, branch, &node.results, joins));
                node.results.retain(|result| self.live.contains(*result));
                let acts = |branch: &Block| branch.exit != Exit::Yield || !branch.nodes.is_empty();
                !node.results.is_empty() || node.branches.iter().any(acts)
            }
            Node::Loop(node) => {
                self.block(function, &mut node.body, &[], [&node.params, &node.results]);
                self.keep_for(&mut node.inits, &node.params);
                node.params.retain(|param| self.live.contains(*param));
                node.results.retain(|result| self.live.contains(*result));
                true
            }
        }
    }
}
