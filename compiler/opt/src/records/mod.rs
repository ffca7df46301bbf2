//! Where every word of a record, such as a `float4`, is computed alike from records of its size, computes on the
//! vectors as they lie in memory. Nothing then has to be sorted into lanes and back.
//!
//! ```text
//! x, y = load 4 x 2 (p, 8 * lane)                  a = load 4 x 1 (p, 4 * lane)    b = the next vector
//! store 4 x 2 (q, 8 * lane, x + 1, y + 2)    =>    store 4 x 1 (q, 4 * lane, a + (1, 2, 1, 2, ...))    and b likewise
//! ```
//!
//! A lane then does other lanes' work, so this is only for blocks in which all are active.

mod recipe;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;
use tepui_ir::{Access, Alu, Block, Function, Inst, Lanes, Module, Node, Op, Precision, Space, Type, Value, Values};

use crate::edit::{edit_body, operands, push};
use crate::{Class, Uniformity, run, share_offsets, tidy};
use recipe::Recipe;

/// As many as vectors are interleaved.
const MAX_OPEN: usize = 16;

/// For a module that [`share_offsets`] has prepared, and that starts with all its `lanes` active.
pub fn keep_records_whole(module: &mut Module, lanes: usize) {
    if !module.main().insts.values().any(|inst| matches!(inst.op, Op::Store(access) if access.count > 1)) {
        return;
    }
    tidy(module);
    let function = module.main();
    let uniformity = Uniformity::analyze(function, &vec![Class::Constant; function.params.len()]);
    let mut uses = SecondaryMap::<Value, u32>::new();
    function.body.for_each_node(&mut |node| {
        let exits = node.blocks().iter().flat_map(|block| &block.args);
        operands(function, node).iter().chain(exits).for_each(|&value| uses[value] += 1);
    });
    let mut pass = Records { lanes, uniformity, uses, loaded: Vec::new(), words: FxHashMap::default(), stored: false };
    run(module, "whole records", |module| edit_body(module.main_mut(), |function, body| pass.block(function, body)));
    if pass.stored {
        share_offsets(module);
    }
}

/// Accesses to the first words of each lane's record, in order.
struct Run {
    /// The base, and the offset without its constant.
    origin: [Value; 2],
    start: i64,
    /// Of the whole record, in words.
    size: usize,
    insts: Vec<Inst>,
    words: Values,
}

impl Run {
    fn is_followed_by(&self, next: &Self) -> bool {
        let fits = self.words.len() + next.words.len() <= self.size;
        fits && self.origin == next.origin && self.start + 4 * self.words.len() as i64 == next.start
    }

    /// Adds it to those that are unfinished, and gives the whole record if that completes one.
    fn join(self, open: &mut Vec<Self>) -> Option<Self> {
        let run = match open.iter().position(|run| run.is_followed_by(&self)).map(|at| open.remove(at)) {
            Some(mut run) => {
                run.insts.extend(self.insts);
                run.words.extend(self.words);
                run
            }
            None => self,
        };
        if run.words.len() < run.size && open.len() < MAX_OPEN {
            open.push(run);
            return None;
        }
        (run.words.len() == run.size).then_some(run)
    }
}

struct Records {
    lanes: usize,
    uniformity: Uniformity,
    uses: SecondaryMap<Value, u32>,
    /// Each record that is read whole, as vectors in memory.
    loaded: Vec<Values>,
    /// The record of each word that was read, and its place there.
    words: FxHashMap<Value, (usize, usize)>,
    stored: bool,
}

impl Records {
    fn block(&mut self, function: &mut Function, block: &mut Block) {
        let (mut loads, mut stores, mut replaced) = (Vec::new(), Vec::<Run>::new(), EntitySet::<Inst>::new());
        for mut node in std::mem::take(&mut block.nodes) {
            let (op, access) = match &mut node {
                Node::Inst(inst) => (Some(function.insts[*inst].op), self.run_of(function, *inst)),
                Node::If(node) if !self.uniformity.is_uniform(node.condition) => (None, None),
                Node::Loop(node) if self.uniformity.is_divergent(node) => (None, None),
                node => {
                    node.blocks_mut().iter_mut().for_each(|inner| self.block(function, inner));
                    (None, None)
                }
            };
            block.nodes.push(node);
            if op.is_none_or(|op| op.has_effect()) {
                loads.clear();
            }
            match (op, access) {
                (Some(Op::Store(_)), Some(run)) => {
                    if !stores.iter().any(|open| open.is_followed_by(&run)) {
                        // An unfinished record's stores will move down, past this one.
                        let span = (4 * run.size * self.lanes) as u64;
                        stores.retain(|open| open.origin == run.origin && open.start.abs_diff(run.start) >= span);
                    }
                    let record = run.join(&mut stores).filter(|record| self.store(function, &mut block.nodes, record));
                    replaced.extend(record.into_iter().flat_map(|record| record.insts));
                }
                (Some(op), _) if op.is_pure() => {}
                (_, run) => {
                    stores.clear();
                    if let Some(record) = run.and_then(|run| run.join(&mut loads)) {
                        self.load(function, &mut block.nodes, &record);
                    }
                }
            }
        }
        self.stored |= !replaced.is_empty();
        block.nodes.retain(|node| !matches!(node, Node::Inst(inst) if replaced.contains(*inst)));
    }

    fn run_of(&self, function: &Function, inst: Inst) -> Option<Run> {
        let data = &function.insts[inst];
        let (Op::Load(access) | Op::Store(access)) = data.op else { return None };
        let Class::Affine(stride @ (8 | 16 | 32 | 64)) = self.uniformity.class(data.args[1]) else { return None };
        let sum = function.operands_of(data.args[1], Alu::IAdd);
        let split = sum.and_then(|args| Some((args[0], function.constant_of(args[1])? as i32)));
        let (rest, constant) = split.unwrap_or((data.args[1], 0));
        (access.space == Space::Host && access.bytes == 4 && access.size() <= stride as u32).then(|| Run {
            origin: [data.args[0], rest],
            start: i64::from(constant) + i64::from(access.displacement),
            size: stride as usize / 4,
            insts: vec![inst],
            words: data.results().chain(data.args[2..].iter().copied()).collect(),
        })
    }

    /// The access to each vector of the lanes' records, and the address that they share.
    fn vectors(&self, emitter: &mut Emitter<'_>, record: &Run) -> (Vec<Access>, [Value; 2]) {
        let first = emitter.function.insts[record.insts[0]].clone();
        let (Op::Load(access) | Op::Store(access)) = first.op else { unreachable!("a run has only accesses") };
        let lane = emitter.lane();
        let closer = emitter.with_constant(Alu::IMul, lane, 4 - 4 * record.size as i32);
        let offset = emitter.push(Op::Alu(Alu::IAdd), &[first.args[1], closer], Type::I32);
        let displacement = |index: usize| access.displacement + (4 * self.lanes * index) as i32;
        let accesses = (0..record.size).map(|index| Access { displacement: displacement(index), ..Access::host(4, 1) });
        (accesses.collect(), [first.args[0], offset])
    }

    /// What no store comes to need is dead code.
    fn load(&mut self, function: &mut Function, nodes: &mut Vec<Node>, record: &Run) {
        let ty = function.ty(record.words[0]);
        if record.words.iter().all(|&word| function.ty(word) == ty) {
            let emitter = &mut Emitter { function, nodes };
            let (accesses, address) = self.vectors(emitter, record);
            self.words.extend(record.words.iter().enumerate().map(|(at, &word)| (word, (self.loaded.len(), at))));
            self.loaded.push(accesses.into_iter().map(|access| emitter.push(Op::Load(access), &address, ty)).collect());
        }
    }

    /// Returns whether it stored the record anew.
    fn store(&self, function: &mut Function, nodes: &mut Vec<Node>, record: &Run) -> bool {
        let Some(recipe) = Recipe::find(self, function, &record.words) else { return false };
        let emitter = &mut Emitter { function, nodes };
        let (accesses, [base, offset]) = self.vectors(emitter, record);
        for (index, access) in accesses.into_iter().enumerate() {
            let args = [base, offset, recipe.emit(self, emitter, index)];
            emitter.nodes.push(Node::Inst(emitter.function.create(Op::Store(access), Precision::Exact, &args, &[])));
        }
        true
    }
}

struct Emitter<'a> {
    function: &'a mut Function,
    nodes: &'a mut Vec<Node>,
}

impl Emitter<'_> {
    fn push(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        push(self.function, self.nodes, op, args, ty)
    }

    fn lane(&mut self) -> Value {
        self.push(Op::Lanes(Lanes::Index), &[], Type::I32)
    }

    fn with_constant(&mut self, op: Alu, word: Value, constant: i32) -> Value {
        let constant = self.function.constant(Type::I32, constant as u64);
        self.push(Op::Alu(op), &[word, constant], op.signature().result(Type::I32).unwrap_or(Type::I32))
    }
}
