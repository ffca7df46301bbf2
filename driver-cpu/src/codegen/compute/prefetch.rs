//! Asks for a buffer's lines some way ahead of a loop that walks through it, one work-item at a time.
//!
//! Such loops are short and their ends are mispredicted, so a core's own prefetcher falls behind.

use rustc_hash::FxHashSet;
use tepui_ir::{Alu, Block, Function, Loop, Module, Node, Op, Precision, Type, Value};

const DISTANCE: u64 = 2048;

pub fn before_loops(item: &mut Module) {
    tepui_opt::edit_body(item.main_mut(), visit);
}

fn visit(function: &mut Function, block: &mut Block) {
    for mut node in std::mem::take(&mut block.nodes) {
        match &mut node {
            Node::Loop(node) if node.body.innermost_loops().is_empty() => ask(function, node, &mut block.nodes),
            node => node.blocks_mut().iter_mut().for_each(|inner| visit(function, inner)),
        }
        block.nodes.push(node);
    }
}

/// The array, the first index and the shift of each load whose index is one of the loop's parameters.
fn streams(function: &Function, node: &Loop) -> Vec<[Value; 3]> {
    let mut inside: FxHashSet<Value> = node.params.iter().copied().collect();
    node.body.for_each_node(&mut |inner| inside.extend(function.results_of(inner)));
    let stream = |address: Value| {
        let &[array, offset] = function.operands_of(address, Alu::IAdd)? else { return None };
        let &[index, shift] = function.operands_of(offset, Alu::Shl)? else { return None };
        let index = function.operands_of(index, Alu::UResize).map_or(index, |narrow| narrow[0]);
        let first = node.inits[node.params.iter().position(|&param| param == index)?];
        (!inside.contains(&array) && function.constant_of(shift).is_some()).then_some([array, first, shift])
    };
    let mut streams = Vec::new();
    node.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        streams.extend(matches!(inst.op, Op::Load(_)).then(|| stream(inst.args[0])).flatten());
    });
    streams
}

fn ask(function: &mut Function, node: &Loop, out: &mut Vec<Node>) {
    for [array, first, shift] in streams(function, node) {
        let distance = function.constant(Type::I32, DISTANCE);
        let mut push = |op, args: &[Value]| tepui_opt::push(function, out, Op::Alu(op), args, Type::I64);
        let index = push(Alu::UResize, &[first]);
        let offset = push(Alu::Shl, &[index, shift]);
        let start = push(Alu::IAdd, &[array, offset]);
        out.push(Node::Inst(function.create(Op::Prefetch, Precision::Exact, &[start, distance], &[])));
    }
}
