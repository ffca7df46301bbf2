//! Collects a function's instructions into basic blocks.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::inst::Class;
use crate::pool::{Constant, Pool, Words};
use crate::{Condition, Inst, Isa, Program, Reg, View, allocate, encode, fold};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    FallThrough,
    Jump(Label),
    /// Falls through unless the condition holds.
    Branch(Condition, Label),
    Return(Reg),
}

pub(crate) struct Block {
    pub insts: Range<usize>,
    pub end: End,
    pub cold: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct RegData {
    pub class: Class,
    pub constant: Option<Constant>,
}

#[derive(Clone, Copy, Default)]
struct LabelData {
    block: usize,
    jumps: usize,
}

/// Only the labels from [`Self::begin_loop`] may be jumped back to, and their loops must nest.
pub struct Assembly {
    pub(crate) isa: Isa,
    /// AVX-512's VBMI2 may be used.
    pub funnel_shifts: bool,
    pub(crate) insts: Vec<Inst>,
    pub(crate) blocks: Vec<Block>,
    pub(crate) regs: Vec<RegData>,
    pub(crate) pool: Pool,
    labels: Vec<LabelData>,
    constants: FxHashMap<(Constant, View), Reg>,
    vectors: FxHashMap<Words, u32>,
    /// A label is bound to the unfinished block.
    labelled: bool,
    cold: bool,
}

impl Assembly {
    /// `capacity` is a guess at the number of instructions.
    pub fn new(isa: Isa, capacity: usize) -> Self {
        let mut regs = Vec::with_capacity(capacity);
        regs.resize(1 + Reg::ARGUMENTS.len(), RegData { class: Class::General, constant: None });
        Self {
            isa,
            funnel_shifts: false,
            insts: Vec::with_capacity(capacity),
            blocks: Vec::new(),
            regs,
            pool: Pool::default(),
            labels: Vec::new(),
            constants: FxHashMap::default(),
            vectors: FxHashMap::default(),
            labelled: false,
            cold: false,
        }
    }

    pub fn register(&mut self, view: View) -> Reg {
        self.regs.push(RegData { class: view.class(), constant: None });
        Reg { number: self.regs.len() as u32 - 1, view }
    }

    fn intern(&mut self, constant: Constant, view: View) -> Reg {
        *self.constants.entry((constant, view)).or_insert_with(|| {
            self.regs.push(RegData { class: view.class(), constant: Some(constant) });
            Reg { number: self.regs.len() as u32 - 1, view }
        })
    }

    /// For a general register or a mask. Constants cost nothing until they are used, and never spill.
    pub fn constant(&mut self, view: View, bits: u64) -> Reg {
        self.intern(Constant::Scalar(bits), view)
    }

    pub fn splat(&mut self, word: u32) -> Reg {
        self.intern(Constant::Splat(word), self.isa.vector())
    }

    /// The constant with `word(lane)` in each lane.
    pub fn vector(&mut self, word: impl Fn(usize) -> u32) -> Reg {
        let words: Words = std::array::from_fn(|lane| word(lane % self.isa.lanes()));
        if words == [words[0]; 16] {
            return self.splat(words[0]);
        }
        let index = *self.vectors.entry(words).or_insert_with(|| {
            self.pool.vectors.push(words);
            self.pool.vectors.len() as u32 - 1
        });
        self.intern(Constant::Vector(index), self.isa.vector())
    }

    /// Appends a store or a comparison.
    pub fn effect(&mut self, inst: Inst) {
        self.insts.push(inst);
    }

    /// Appends `inst`, with a new register as its destination.
    pub fn define(&mut self, view: View, inst: Inst) -> Reg {
        let destination = self.register(view);
        self.insts.push(Inst { destination: Some(destination), ..inst });
        destination
    }

    /// Free if it is the last use of `from`.
    pub fn copy(&mut self, to: Reg, from: Reg) {
        if to.number != from.number {
            self.insts.push(Inst { form: None, destination: Some(to), ..Inst::new(crate::forms::MOV, &[from]) });
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(LabelData::default());
        Label(self.labels.len() - 1)
    }

    fn block_start(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.insts.end)
    }

    fn end_block(&mut self, end: End) {
        if let End::Jump(label) | End::Branch(_, label) = end {
            self.labels[label.0].jumps += 1;
        }
        self.blocks.push(Block { insts: self.block_start()..self.insts.len(), end, cold: self.cold });
        self.labelled = false;
    }

    /// Places a label, after all the jumps to it.
    pub fn bind(&mut self, label: Label) {
        let follows_jump = self.blocks.last().is_some_and(|block| block.end == End::Jump(label));
        if follows_jump && !self.labelled && self.block_start() == self.insts.len() {
            self.blocks.pop();
            self.labels[label.0].jumps -= 1;
            // The reopened block may have labels of its own.
            self.labelled = true;
        }
        if self.labels[label.0].jumps > 0 {
            self.end_block(End::FallThrough);
            self.labels[label.0].block = self.blocks.len();
            self.labelled = true;
        }
    }

    /// Places a new label, before all the jumps to it.
    pub fn begin_loop(&mut self) -> Label {
        self.end_block(End::FallThrough);
        self.labels.push(LabelData { block: self.blocks.len(), jumps: 0 });
        self.labelled = true;
        Label(self.labels.len() - 1)
    }

    /// Says whether the blocks that end from now on seldom run, and returns what was said before. Such
    /// blocks go after the others, and have no say in what their registers hold.
    pub fn set_cold(&mut self, cold: bool) -> bool {
        std::mem::replace(&mut self.cold, cold)
    }

    pub fn jump(&mut self, label: Label) {
        self.end_block(End::Jump(label));
    }

    pub fn branch(&mut self, condition: Condition, label: Label) {
        self.end_block(End::Branch(condition, label));
    }

    /// Ends the function with a return of `result`. Spills follow the arena's first `reserved` bytes.
    pub fn finish(mut self, result: Reg, reserved: usize) -> Program {
        self.end_block(End::Return(result));
        fold::fold(&mut self);
        encode::encode(allocate::allocate(self, reserved))
    }

    pub(crate) fn block_of(&self, label: Label) -> usize {
        self.labels[label.0].block
    }

    pub(crate) fn successors(&self, block: usize) -> impl Iterator<Item = usize> + use<> {
        let successors = match self.blocks[block].end {
            End::FallThrough => [Some(block + 1), None],
            End::Jump(label) => [Some(self.block_of(label)), None],
            End::Branch(_, label) => [Some(self.block_of(label)), Some(block + 1)],
            End::Return(_) => [None, None],
        };
        successors.into_iter().flatten()
    }
}
