//! Moves registers to scratch memory until few enough are live at once.
//!
//! The victims are those that live longest, as in Poletto and Sarkar's "Linear Scan Register Allocation". Four that are
//! first written near each other share a vector of scratch, so that one instruction usually stores or reloads them all.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap};

use super::CompileError;
use super::inst::{Inst, Kind, Role, Scratch, Space};
use super::liveness::Lifetime;
use super::operand::{Reg, Src};
use super::shader::Shader;
use crate::Generation;

/// The reach of the `ARRAY_BASE` field.
const SCRATCH_SLOTS: u32 = 1 << 13;
/// How many instructions a store waits for its neighbours, and a reload serves.
const REACH: usize = 16;

/// A read of scratch memory, whose wanted results are still to be named.
pub fn reload(shader: &mut Shader, from: Scratch) -> Inst {
    // The control-flow instruction writes every channel.
    let in_place = shader.chip.generation() == Generation::R600;
    Inst::new(Kind::Reload { from, in_place }, &[], &[(); 4].map(|()| in_place.then(|| shader.reg())))
}

/// The registers to spill so that at most `limit` of the others are live at once, in the order of their first writes.
pub fn victims(lifetimes: &[Lifetime], limit: usize) -> Vec<Reg> {
    let mut spans = Vec::new();
    for (reg, lifetime) in lifetimes.iter().enumerate() {
        let Some(hull) = lifetime.hull() else { continue };
        spans.extend(lifetime.0.iter().map(|span| (span.first, span.last, (hull.last, hull.first, Reg::new(reg)))));
    }
    spans.sort_unstable();
    let (mut live, mut endings) = (BTreeSet::new(), BinaryHeap::new());
    let mut chosen = BTreeSet::new();
    for (first, last, entry @ (_, born, reg)) in spans {
        while let Some(&Reverse((_, ended))) = endings.peek().filter(|Reverse((last, _))| *last < first) {
            live.remove(&ended);
            endings.pop();
        }
        if !chosen.contains(&(born, reg)) {
            live.insert(entry);
            endings.push(Reverse((last, entry)));
        }
        if live.len() > limit {
            chosen.extend(live.pop_last().map(|(_, born, reg)| (born, reg)));
        }
    }
    chosen.into_iter().map(|(_, reg)| reg).collect()
}

/// A store that waits for more of its lanes.
struct Pending {
    vector: usize,
    lanes: [Src; 4],
    since: usize,
}

struct Spiller<'a> {
    shader: &'a mut Shader,
    /// Four times the vector, plus the lane.
    homes: Vec<Option<usize>>,
    first: (u32, usize),
    out: Vec<Inst>,
    pending: Option<Pending>,
    /// For each vector, where in `out` it was reloaded since it was last stored.
    reloads: HashMap<usize, usize>,
}

impl Spiller<'_> {
    fn scratch(&self, vector: usize) -> Scratch {
        Scratch { slot: Some(self.first.0 as u16 + vector as u16), space: Space(self.first.1 + vector) }
    }

    fn flush(&mut self) {
        if let Some(Pending { vector, lanes, .. }) = self.pending.take() {
            self.reloads.remove(&vector);
            self.out.push(Inst::new(Kind::Spill(self.scratch(vector)), &lanes, &[]));
        }
    }

    fn store(&mut self, home: usize, reg: Reg) {
        if self.pending.as_ref().is_some_and(|pending| pending.vector != home / 4) {
            self.flush();
        }
        let fresh = Pending { vector: home / 4, lanes: [Src::UNDEFINED; 4], since: self.out.len() };
        self.pending.get_or_insert(fresh).lanes[home % 4] = reg.into();
    }

    fn load(&mut self, home: usize) -> Reg {
        let (vector, lane) = (home / 4, home % 4);
        if let Some(reg) = self.pending.iter().find_map(|held| held.lanes[lane].reg().filter(|_| held.vector == vector))
        {
            return reg;
        }
        if self.reloads.get(&vector).is_none_or(|at| at + REACH < self.out.len()) {
            self.reloads.insert(vector, self.out.len());
            let scratch = self.scratch(vector);
            self.out.push(reload(self.shader, scratch));
        }
        *self.out[self.reloads[&vector]].dsts[lane].get_or_insert_with(|| self.shader.reg())
    }

    fn rewrite(&mut self, mut inst: Inst) {
        let is_stale = self.pending.as_ref().is_some_and(|pending| pending.since + REACH < self.out.len());
        if is_stale && inst.role != Some(Role::Pop) {
            self.flush();
        }
        for reg in inst.srcs.iter_mut().filter_map(Src::reg_mut) {
            if let Some(home) = self.homes[reg.index()] {
                *reg = self.load(home);
            }
        }
        if inst.role == Some(Role::Branch) {
            self.flush();
        }
        let mut results = Vec::new();
        for reg in inst.dsts.iter_mut().flatten() {
            if let Some(home) = self.homes[reg.index()] {
                *reg = self.shader.reg();
                results.push((home, *reg));
            }
        }
        self.out.push(inst);
        results.into_iter().for_each(|(home, reg)| self.store(home, reg));
    }
}

pub fn spill(shader: &mut Shader, victims: &[Reg]) -> Result<(), CompileError> {
    if victims.is_empty() {
        return Ok(());
    }
    shader.spilled += victims.len();
    let first = (shader.scratch_slots, shader.spaces());
    let vectors = victims.len().div_ceil(4);
    shader.spill_slots += vectors;
    shader.scratch_slots += vectors as u32;
    if shader.scratch_slots > SCRATCH_SLOTS {
        return Err(CompileError::OutOfScratch);
    }
    let mut homes = vec![None; shader.regs];
    victims.iter().enumerate().for_each(|(home, reg)| homes[reg.index()] = Some(home));
    let mut spiller = Spiller { shader, homes, first, out: Vec::new(), pending: None, reloads: HashMap::new() };
    for input in spiller.shader.inputs.clone() {
        if let Some(home) = spiller.homes[input.reg.index()] {
            spiller.store(home, input.reg);
        }
    }
    for block in 0..spiller.shader.blocks.len() {
        std::mem::take(&mut spiller.shader.blocks[block].insts).into_iter().for_each(|inst| spiller.rewrite(inst));
        spiller.flush();
        spiller.reloads = HashMap::new();
        spiller.shader.blocks[block].insts = std::mem::take(&mut spiller.out);
    }
    Ok(())
}
