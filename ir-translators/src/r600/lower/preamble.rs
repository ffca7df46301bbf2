//! Moves arithmetic on the default block's uniforms to a function that the driver runs when they change.
//!
//! ```text
//! scale = rsqrt (load uniform (0, 16))    =>    scale = load uniform (14, 0)
//! ```
//!
//! A vector that starts at an odd word is copied too, since a group reads only two aligned pairs of constants.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use tepui_ir::{Alu, Builder, Function, Inst, InstData, Module, Op, Shader, Type, Val, Value};

use super::{constant_word, position_sources};
use crate::r600::PREAMBLE_BUFFER;

/// A shader that would need more keeps its work.
const MAX_WORDS: usize = 4096;

pub(super) fn extract(shader: &mut Shader) -> Option<Module> {
    let position = position_sources(shader);
    let function = shader.module.main();
    let (mut fixed, mut insts) = (EntitySet::new(), Vec::new());
    function.body.for_each_inst(|inst| {
        let data = &function.insts[inst];
        if is_fixed(function, data, &fixed) && (rounds_alike(data.op) || !position.contains(data.result())) {
            fixed.extend(data.results());
            insts.push(inst);
        }
    });
    let words = frontier(function, &fixed);
    if words.is_empty() || words.len() > MAX_WORDS {
        return None;
    }
    let preamble = build(function, &insts, &words);
    let (mut indices, mut order) = (FxHashMap::default(), Vec::new());
    indices.extend(words.iter().copied().zip(0..));
    function.body.for_each_inst(|inst| order.push(function.insts[inst].results()));
    let mut order = order.into_iter();
    tepui_opt::rewrite(&mut shader.module, |b, op, args, types| {
        let moved: Vec<Option<usize>> = order.next()?.map(|result| indices.get(&result).copied()).collect();
        moved.iter().any(Option::is_some).then(|| {
            let stays = b.inst(op, args, types).into_iter();
            stays.zip(moved).map(|(val, index)| index.map_or(val, |index| load(b, val.ty(), index))).collect()
        })
    });
    Some(preamble)
}

fn load(b: &Builder, ty: Type, index: usize) -> Val<'_> {
    match ty {
        Type::Bool => constant_word(b, Type::I32, PREAMBLE_BUFFER, index).differs(0),
        _ => constant_word(b, ty, PREAMBLE_BUFFER, index),
    }
}

fn is_fixed(function: &Function, inst: &InstData, fixed: &EntitySet<Value>) -> bool {
    let has_fixed_operands = || inst.args.iter().all(|&arg| fixed.contains(arg) || function.constant_of(arg).is_some());
    match inst.op {
        Op::Alu(_) => has_fixed_operands(),
        Op::Load(_) => function.constant_of(inst.args[0]) == Some(0) && function.constant_of(inst.args[1]).is_some(),
        _ => false,
    }
}

/// Whether the processor and the card give the same bits, so that it matters not to position where this runs.
fn rounds_alike(op: Op) -> bool {
    use Alu::*;
    !matches!(op, Op::Alu(Fract | FDiv | Sqrt | Rsqrt | Exp2 | Log2 | Pow | Sin | Cos))
}

/// Whether an operand can name the value as it is.
fn is_free(function: &Function, value: Value) -> bool {
    let source = function.inst_of(value).and_then(|inst| match inst.op {
        Op::Alu(Alu::FNeg | Alu::Bitcast) => function.inst_of(inst.args[0]),
        Op::Alu(Alu::INe) if function.constant_of(inst.args[1]) == Some(0) => function.inst_of(inst.args[0]),
        _ => Some(inst),
    });
    let Some(InstData { op: Op::Load(access), args, .. }) = source else { return false };
    access.count < 4 || (function.constant_of(args[1]).unwrap_or(0) + access.displacement as u64).is_multiple_of(8)
}

/// The values that the rest of the shader needs. Those that one group may read lie together: they are in the order
/// of how many steps lead to their first readers.
fn frontier(function: &Function, fixed: &EntitySet<Value>) -> Vec<Value> {
    let (mut depths, mut reads) = (SecondaryMap::<Value, u32>::new(), Vec::new());
    function.body.for_each_node(&mut |node| {
        let (operands, results) = (tepui_opt::operands(function, node), function.results_of(node));
        if !results.iter().any(|&result| fixed.contains(result)) {
            let depth = operands.iter().map(|&operand| depths[operand] + 1).max().unwrap_or(0);
            results.into_iter().for_each(|result| depths[result] = depth);
            let exits = node.blocks().iter().flat_map(|block| &block.args);
            reads.extend(operands.iter().chain(exits).map(|&value| (depth, value)));
        }
    });
    reads.sort_by_key(|read| read.0);
    let (reads, mut seen) = (reads.iter().map(|read| &read.1).chain(&function.body.args).copied(), EntitySet::new());
    reads.filter(|&value| fixed.contains(value) && !is_free(function, value) && seen.insert(value)).collect()
}

fn build(function: &Function, insts: &[Inst], words: &[Value]) -> Module {
    let b = &Builder::new();
    let mut copies = FxHashMap::<Value, Val<'_>>::default();
    for inst in insts.iter().map(|&inst| &function.insts[inst]) {
        let copy = |arg: &Value| {
            function.constant_of(*arg).map_or_else(|| copies[arg], |bits| b.constant(function.ty(*arg), bits))
        };
        let args: Vec<_> = inst.args.iter().map(copy).collect();
        let results = match inst.op {
            // The card rounds twice.
            Op::Alu(Alu::Mad) => [args[0] * args[1] + args[2]][..].into(),
            op => b.inst(op, &args, &function.types_of(inst.results())),
        };
        copies.extend(inst.results().zip(results));
    }
    let word = |value| match copies[value] {
        truth if truth.ty() == Type::Bool => truth.select(b.i32(-1), 0),
        other => other.bits(),
    };
    b.finish(&words.iter().map(word).collect::<Vec<_>>())
}
