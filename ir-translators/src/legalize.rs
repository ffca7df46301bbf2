//! Checks that a module is a kernel, and leaves in it only the arithmetic that a target takes.

use cranelift_entity::{EntityRef, SecondaryMap};
use tepui_ir::{Alu, Block, Builder, Exit, Function, Inst, Module, Node, Op, ROW_LANES, Type, Val, Vals, Value};

use crate::translator::{Error, Result, Translator};

/// Bounds the arena, and keeps offsets into it far from overflow.
const MAX_VARIABLE_ELEMENTS: u64 = 1 << 22;
/// Of expansions within expansions. Only a rewrite that follows a chain of operands comes near it.
const MAX_DEPTH: usize = 32;

/// The entry function, with `T::expand` applied until it has no more to do.
pub(crate) fn legalize<T: Translator<Features = ()>>(module: &Module, lanes: usize) -> Result<Function> {
    check(module, lanes)?;
    let mut function = module.main().clone();
    expand_all(&mut function, |op, to, args| T::expand((), op, to, args));
    Ok(function)
}

/// Offers each arithmetic instruction to `expand`, and then those that it builds instead. The builder has the
/// instruction's precision.
pub(crate) fn expand_all(function: &mut Function, expand: impl for<'b> Fn(Alu, Type, &[Val<'b>]) -> Option<Val<'b>>) {
    let mut body = std::mem::take(&mut function.body);
    let builder = Builder::new();
    builder.raw().function = std::mem::take(function);
    Expander { builder: &builder, expand, replacements: SecondaryMap::new() }.block(&mut body);
    *function = std::mem::take(&mut builder.raw().function);
    function.body = body;
}

fn check(module: &Module, lanes: usize) -> Result {
    let function = module.main();
    let require = |holds, what: &str| if holds { Ok(()) } else { Err(Error(format!("a kernel {what}"))) };
    let integers = function.params.iter().all(|&param| matches!(function.ty(param), Type::I32 | Type::I64));
    require(integers && function.params.len() <= 4, "takes up to four i32 or i64 parameters")?;
    require(matches!(function.result_types[..], [] | [Type::I32]), "returns an i32 or nothing")?;
    require(!function.body.nodes.iter().any(|node| node.leaves_by(Exit::Return)), "returns only at its end")?;
    let elements: u64 = module.variables.values().map(|variable| u64::from(variable.len)).sum();
    require(elements <= MAX_VARIABLE_ELEMENTS, "has at most 2^22 elements in its variables")?;
    let mut fits = true;
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        fits &= match inst.op {
            Op::ReadLane(lane) => usize::from(lane) < lanes,
            Op::LoadRows(_) => inst.args.len() == 1 + lanes / ROW_LANES,
            Op::StoreRows(access) => inst.args.len() == 1 + lanes / ROW_LANES + usize::from(access.count),
            _ => true,
        };
    });
    require(fits, "must be built for as many lanes as its target has")
}

struct Expander<'b, F> {
    builder: &'b Builder,
    expand: F,
    replacements: SecondaryMap<Value, Option<Value>>,
}

impl<'b, F: Fn(Alu, Type, &[Val<'b>]) -> Option<Val<'b>>> Expander<'b, F> {
    fn rename(&self, values: &mut [Value]) {
        values.iter_mut().for_each(|value| *value = self.replacements[*value].unwrap_or(*value));
    }

    fn block(&mut self, block: &mut Block) {
        let mut nodes = Vec::with_capacity(block.nodes.len());
        for mut node in std::mem::take(&mut block.nodes) {
            match &mut node {
                Node::Inst(inst) => {
                    self.inst(*inst, 0, &mut nodes);
                    continue;
                }
                Node::If(node) => self.rename(std::slice::from_mut(&mut node.condition)),
                Node::Loop(node) => self.rename(&mut node.inits),
            }
            node.blocks_mut().iter_mut().for_each(|block| self.block(block));
            nodes.push(node);
        }
        self.rename(&mut block.args);
        block.nodes = nodes;
    }

    fn inst(&mut self, inst: Inst, depth: usize, nodes: &mut Vec<Node>) {
        let mut raw = self.builder.raw();
        self.rename(&mut raw.function.insts[inst].args);
        let data = &raw.function.insts[inst];
        let (Op::Alu(op), ..MAX_DEPTH) = (data.op, depth) else { return nodes.push(Node::Inst(inst)) };
        let args: Vals<'b> = data.args.iter().map(|&arg| self.builder.val(arg)).collect();
        let (result, to, first_new) = (data.result(), raw.function.ty(data.result()), raw.function.insts.len());
        self.builder.set_precision(data.precision);
        drop(raw);
        let Some(expansion) = (self.expand)(op, to, &args) else { return nodes.push(Node::Inst(inst)) };
        let end = self.builder.raw().function.insts.len();
        (first_new..end).for_each(|index| self.inst(Inst::new(index), depth + 1, nodes));
        self.replacements[result] = self.replacements[expansion.value].or(Some(expansion.value));
    }
}
