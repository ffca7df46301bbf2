//! Copies one module's entry function into the function being built.

use cranelift_entity::{EntityRef, SecondaryMap};

use crate::{Block, Builder, Exit, Function, Module, Node, Op, Type, Val, Vals, Value, Variable, VariableData};

/// Not generic, or the copier would be compiled again for each of its many callers.
type Replace<'a, 'b> = &'a mut dyn FnMut(Op, &[Val<'b>], &[Type]) -> Option<Vals<'b>>;

struct Copier<'a, 'b> {
    builder: &'b Builder,
    source: &'a Function,
    first_variable: usize,
    copies: SecondaryMap<Value, Value>,
    replace: Replace<'a, 'b>,
}

impl Builder {
    /// Appends the body of `module`'s entry function, which calls nothing and returns only at its
    /// end, and gives its results. Each instruction is first offered to `replace`, with its operands
    /// and result types, which may build something else in its place.
    pub fn splice<'b>(
        &'b self,
        module: &Module,
        args: &[Val<'b>],
        replace: impl FnMut(Op, &[Val<'b>], &[Type]) -> Option<Vals<'b>>,
    ) -> Vals<'b> {
        let first_variable = self.module().variables.len();
        for &variable in module.variables.values() {
            self.module().variables.push(variable);
        }
        // The copy may be in a loop, and each trip is a new invocation.
        for variable in module.read_unwritten(module.main(), |_| false).iter() {
            self.clear(Variable::new(first_variable + variable.index()));
        }
        self.splice_function(module.main(), first_variable, args, replace)
    }

    fn clear(&self, variable: Variable) {
        let VariableData { ty, len } = self.module().variables[variable];
        let index = self.begin_loop(&[self.i32(0)])[0];
        self.exit_if(index.ge(len), Exit::Break, &[]);
        self.set(variable, index, self.constant(ty, 0));
        self.end_loop(&[index + 1], &[]);
    }

    /// As [`Self::splice`], for a function whose variables this module already has, from
    /// `first_variable` on. They keep what they hold.
    pub fn splice_function<'b>(
        &'b self,
        source: &Function,
        first_variable: usize,
        args: &[Val<'b>],
        mut replace: impl FnMut(Op, &[Val<'b>], &[Type]) -> Option<Vals<'b>>,
    ) -> Vals<'b> {
        let copies = SecondaryMap::with_capacity(source.values.len());
        Copier { builder: self, source, first_variable, copies, replace: &mut replace }.function(args)
    }
}

impl<'b> Copier<'_, 'b> {
    fn function(mut self, args: &[Val<'b>]) -> Vals<'b> {
        let source = self.source;
        self.define(source.params.iter().copied(), args);
        let results = self.block(&source.body);
        if source.body.exit == Exit::Return {
            return results;
        }
        source.result_types.iter().map(|&ty| self.builder.constant(ty, 0)).collect()
    }

    fn define(&mut self, values: impl IntoIterator<Item = Value>, copies: &[Val<'b>]) {
        for (value, copy) in values.into_iter().zip(copies) {
            self.copies[value] = copy.value;
        }
    }

    fn copies_of(&self, values: &[Value]) -> Vals<'b> {
        let copy = |&value: &Value| match self.source.constant_of(value) {
            Some(bits) => self.builder.constant(self.source.ty(value), bits),
            None => self.builder.val(self.copies[value]),
        };
        values.iter().map(copy).collect()
    }

    /// Returns the block's arguments.
    fn block(&mut self, block: &Block) -> Vals<'b> {
        let (b, source) = (self.builder, self.source);
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let inst = &source.insts[*inst];
                    let (args, types) = (self.copies_of(&inst.args), source.types_of(inst.results()));
                    let moved = |variable: Variable| Variable::new(self.first_variable + variable.index());
                    let op = match inst.op {
                        Op::Get(variable) => Op::Get(moved(variable)),
                        Op::Set(variable) => Op::Set(moved(variable)),
                        op => op,
                    };
                    let results = (self.replace)(op, &args, &types).unwrap_or_else(|| {
                        let outer = b.set_precision(inst.precision);
                        let results = b.inst(op, &args, &types);
                        b.set_precision(outer);
                        results
                    });
                    self.define(inst.results(), &results);
                }
                Node::If(node) => {
                    b.begin_if(self.copies_of(&[node.condition])[0]);
                    b.begin_else(&self.block(&node.branches[0]));
                    let yielded: Vec<Value> = self.block(&node.branches[1]).iter().map(|val| val.value).collect();
                    let results = b.raw().end_if(&yielded, &source.types_of(node.results.iter().copied()));
                    node.results.iter().zip(results).for_each(|(&result, copy)| self.copies[result] = copy);
                }
                Node::Loop(node) => {
                    self.define(node.params.iter().copied(), &b.begin_loop(&self.copies_of(&node.inits)));
                    self.block(&node.body);
                    let results = b.end_loop(&[], &source.types_of(node.results.iter().copied()));
                    self.define(node.results.iter().copied(), &results);
                }
            }
        }
        let args = self.copies_of(&block.args);
        if matches!(block.exit, Exit::Break | Exit::Continue) {
            b.exit(block.exit, &args);
        }
        args
    }
}
