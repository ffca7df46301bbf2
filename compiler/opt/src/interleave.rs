//! Makes a function do the work of several calls, instruction by instruction in turn.
//!
//! A short shader is one long chain of dependent instructions, and a core cannot see far enough ahead
//! to overlap it with the next call's. What is the same for all calls is done once. Control flow that
//! they may take differently is not interleaved, but done for one after another.

use cranelift_entity::{EntityRef, SecondaryMap};
use tepui_ir::{
    Alu, Block, Exit, Function, FunctionBuilder, If, InstData, Lanes, Loop, Module, Node, Op, Precision, Type, Value,
    Values, Variable,
};

use crate::{Class, Uniformity};

/// The result takes each call's parameters in turn, and likewise for results. The
/// first `shared` parameters are the same for all calls, and are taken once.
///
/// The calls must not communicate through memory. A ballot covers them all, so it may only choose between
/// ways to the same result.
pub fn interleave(module: &Module, shared: usize, count: usize) -> Module {
    let all: Vec<usize> = (0..count).collect();
    let source = module.main();
    let classes: Vec<Class> =
        (0..source.params.len()).map(|index| if index < shared { Class::Constant } else { Class::Varying }).collect();
    let mut weaver = Weaver {
        source,
        uniformity: Uniformity::across_calls(source, &classes),
        variables: module.variables.len(),
        builder: FunctionBuilder::default(),
        copies: vec![SecondaryMap::new(); count],
    };
    for call in 0..count {
        for &param in &source.params[if call == 0 { 0 } else { shared }..] {
            let copy = weaver.builder.param(source.ty(param));
            weaver.copies[call..].iter_mut().for_each(|copies| copies[param] = copy);
        }
    }
    weaver.nodes(&source.body, &all, None);
    let results: Vec<Value> = all.iter().flat_map(|&call| weaver.copies_of(&source.body.args, call)).collect();
    weaver.builder.exit(Exit::Return, &results);

    let mut woven = Module {
        variables: all.iter().flat_map(|_| module.variables.values()).copied().collect(),
        ..Module::default()
    };
    woven.entry = woven.functions.push(weaver.builder.finish(&source.result_types.repeat(count)));
    woven
}

/// The calls that some code is being copied for.
type Calls<'a> = &'a [usize];

struct Weaver<'a> {
    source: &'a Function,
    uniformity: Uniformity,
    variables: usize,
    builder: FunctionBuilder,
    copies: Vec<SecondaryMap<Value, Value>>,
}

impl Weaver<'_> {
    fn copies_of(&mut self, values: &[Value], call: usize) -> Values {
        let copy = |&value: &Value| match self.source.constant_of(value) {
            Some(bits) => self.builder.function.constant(self.source.ty(value), bits),
            None => self.copies[call][value],
        };
        values.iter().map(copy).collect()
    }

    /// The index and the call of each copy that `joins` need.
    fn slots(&self, joins: &[Value], calls: Calls<'_>) -> Vec<(usize, usize)> {
        let needed = |index: usize| if self.uniformity.is_uniform(joins[index]) { &calls[..1] } else { calls };
        (0..joins.len()).flat_map(|index| needed(index).iter().map(move |&call| (index, call))).collect()
    }

    fn args_for(&mut self, args: &[Value], joins: &[Value], calls: Calls<'_>) -> Values {
        self.slots(joins, calls)
            .into_iter()
            .map(|(index, call)| self.copies_of(&args[index..=index], call)[0])
            .collect()
    }

    fn types_for(&self, joins: &[Value], calls: Calls<'_>) -> Vec<Type> {
        self.slots(joins, calls).into_iter().map(|(index, _)| self.source.ty(joins[index])).collect()
    }

    fn define(&mut self, joins: &[Value], copies: &[Value], calls: Calls<'_>) {
        for ((index, call), &copy) in self.slots(joins, calls).into_iter().zip(copies) {
            calls.iter().filter(|&&each| each >= call).for_each(|&each| self.copies[each][joins[index]] = copy);
        }
    }

    fn nodes(&mut self, block: &Block, calls: Calls<'_>, around: Option<&Loop>) {
        for node in &block.nodes {
            let together = match node {
                Node::Inst(_) => true,
                Node::If(node) => self.uniformity.is_uniform(node.condition),
                Node::Loop(node) => !self.uniformity.is_divergent(node),
            };
            for calls in calls.chunks(if together { calls.len() } else { 1 }) {
                match node {
                    Node::Inst(inst) => self.inst(&self.source.insts[*inst], calls),
                    Node::If(node) => self.branch(node, calls, around),
                    Node::Loop(node) => self.repeat(node, calls),
                }
            }
        }
    }

    /// Returns what it yields.
    fn block(&mut self, block: &Block, yields: &[Value], calls: Calls<'_>, around: Option<&Loop>) -> Values {
        self.nodes(block, calls, around);
        let joins = match (block.exit, around) {
            (Exit::Yield, _) => return self.args_for(&block.args, yields, calls),
            (Exit::Break, Some(node)) => &node.results[..],
            (Exit::Continue, Some(node)) => &node.params,
            _ => &[],
        };
        let args = self.args_for(&block.args, joins, calls);
        self.builder.exit(block.exit, &args);
        Values::new()
    }

    fn inst(&mut self, inst: &InstData, calls: Calls<'_>) {
        let types = self.source.types_of(inst.results());
        let own_variable = matches!(inst.op, Op::Get(_) | Op::Set(_));
        let once = !own_variable
            && inst.args.iter().copied().chain(inst.results()).all(|value| self.uniformity.is_uniform(value));
        let mut results = Values::new();
        for (turn, &call) in calls.iter().enumerate() {
            if turn == 0 || !once {
                let moved = |variable: Variable| Variable::new(call * self.variables + variable.index());
                let op = match inst.op {
                    Op::Get(variable) => Op::Get(moved(variable)),
                    Op::Set(variable) => Op::Set(moved(variable)),
                    op => op,
                };
                let args = self.copies_of(&inst.args, call);
                results = self.builder.inst(op, inst.precision, &args, &types);
            }
            inst.results().zip(&results).for_each(|(result, &copy)| self.copies[call][result] = copy);
        }
        if inst.op == Op::Lanes(Lanes::Ballot) && calls.len() > 1 {
            let mut any = self.copies_of(&inst.args, calls[0]);
            for &call in &calls[1..] {
                let both = [any[0], self.copies_of(&inst.args, call)[0]];
                any = self.builder.inst(Op::Alu(Alu::Or), Precision::Exact, &both, &[Type::Bool]);
            }
            let ballot = self.builder.inst(inst.op, Precision::Exact, &any, &types);
            self.define(&[inst.result()], &ballot, calls);
        }
    }

    fn branch(&mut self, node: &If, calls: Calls<'_>, around: Option<&Loop>) {
        let condition = self.copies_of(&[node.condition], calls[0])[0];
        self.builder.begin_if(condition);
        let then = self.block(&node.branches[0], &node.results, calls, around);
        self.builder.begin_else(&then);
        let other = self.block(&node.branches[1], &node.results, calls, around);
        let results = self.builder.end_if(&other, &self.types_for(&node.results, calls));
        self.define(&node.results, &results, calls);
    }

    fn repeat(&mut self, node: &Loop, calls: Calls<'_>) {
        let inits = self.args_for(&node.inits, &node.params, calls);
        let params = self.builder.begin_loop(&inits);
        self.define(&node.params, &params, calls);
        self.block(&node.body, &[], calls, Some(node));
        let results = self.builder.end_loop(&[], &self.types_for(&node.results, calls));
        self.define(&node.results, &results, calls);
    }
}
