//! A shader as basic blocks that lie in the order of the final program.

use smallvec::SmallVec;

use super::inst::{Inst, Space};
use super::operand::{Array, Reg};
use crate::Chip;

/// The control flow that follows a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    If,
    Else,
    EndIf,
    Loop,
    EndLoop,
    Break,
    Continue,
    #[default]
    Program,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub end: Exit,
    pub predecessors: SmallVec<[usize; 2]>,
    pub loop_depth: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub reg: Reg,
    pub gpr: u8,
    pub chan: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayData {
    /// Zero if it takes no GPRs.
    pub len: u32,
    pub chan: u8,
}

#[derive(Clone, Debug)]
pub struct Shader {
    pub chip: Chip,
    pub blocks: Vec<Block>,
    pub regs: usize,
    pub inputs: Vec<Input>,
    /// The GPRs that are written before the shader starts, whether it reads them or not.
    pub input_gprs: u32,
    /// How many GPRs it may have, besides clause temporaries.
    pub gpr_limit: u8,
    pub calls_fetch_shader: bool,
    pub arrays: Vec<ArrayData>,
    pub scratch_slots: u32,
    /// How many of those slots hold spilled registers. Each is a [`Space`], after those of the arrays.
    pub spill_slots: usize,
    pub spilled: usize,
}

impl Shader {
    pub fn reg(&mut self) -> Reg {
        self.regs += 1;
        Reg::new(self.regs - 1)
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }

    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.insts.len()).sum()
    }

    pub fn spaces(&self) -> usize {
        Space::of(Array(self.arrays.len())).0 + self.spill_slots
    }
}
