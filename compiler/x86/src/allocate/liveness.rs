//! Which registers are live where, when each is next read, and where the loops are.

use crate::assembly::{Assembly, End};
use crate::inst::USES;
use crate::{Inst, Reg};

/// The position of a read that the rest of the listing does not have.
pub(super) const NEVER: u32 = u32::MAX;

/// What the allocator knows of one instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct Note {
    /// Nothing reads its destination.
    pub dead: bool,
    /// A bit for each use after which the register holds nothing of value.
    pub last_uses: u8,
    /// For each use, and then the destination: where the listing next reads that register.
    pub next_reads: [u32; USES + 1],
}

pub(super) struct Liveness {
    pub notes: Vec<Note>,
    /// For each block, the most registers of each class that are live at once. Constants do not count.
    pub pressure: Vec<[usize; 3]>,
    /// For a loop's header, the last block that jumps back to it.
    pub loop_ends: Vec<Option<usize>>,
    /// For each register, one that it will be copied to, or itself.
    pub copied_to: Vec<u32>,
    /// The registers that are live into some block, and each register's place among them.
    shared: Vec<u32>,
    places: Vec<Option<u32>>,
    /// A bit for each shared register, for each block.
    live_in: Vec<u64>,
    words: usize,
}

fn tracked(assembly: &Assembly, reg: Reg) -> bool {
    reg.number != Reg::ARENA.number && assembly.regs[reg.index()].constant.is_none()
}

fn reads<'a>(assembly: &'a Assembly, inst: &'a Inst) -> impl Iterator<Item = Reg> + 'a {
    inst.uses.iter().flatten().copied().filter(|&reg| tracked(assembly, reg))
}

fn returned(assembly: &Assembly, block: usize) -> Option<Reg> {
    match assembly.blocks[block].end {
        End::Return(reg) if tracked(assembly, reg) => Some(reg),
        _ => None,
    }
}

fn members(set: &[u64]) -> impl Iterator<Item = usize> + '_ {
    set.iter().enumerate().flat_map(|(index, &word)| super::state::bits(word).map(move |bit| 64 * index + bit))
}

impl Liveness {
    pub fn new(assembly: &Assembly) -> Self {
        let blocks = assembly.blocks.len();
        let mut liveness = Self {
            notes: vec![Note::default(); assembly.insts.len()],
            pressure: vec![[0; 3]; blocks],
            loop_ends: vec![None; blocks],
            copied_to: (0..assembly.regs.len() as u32).collect(),
            shared: Vec::new(),
            places: vec![None; assembly.regs.len()],
            live_in: Vec::new(),
            words: 0,
        };
        for block in 0..blocks {
            assembly.successors(block).filter(|&to| to <= block).for_each(|to| liveness.loop_ends[to] = Some(block));
        }
        liveness.solve(assembly);
        liveness.annotate(assembly);
        liveness
    }

    pub fn is_shared(&self, reg: usize) -> bool {
        self.places[reg].is_some()
    }

    pub fn is_live_in(&self, block: usize, reg: usize) -> bool {
        self.places[reg].is_some_and(|place| self.set(block)[place as usize / 64] >> (place % 64) & 1 != 0)
    }

    pub fn live_in(&self, block: usize) -> impl Iterator<Item = usize> + '_ {
        members(self.set(block)).map(|place| self.shared[place] as usize)
    }

    fn set(&self, block: usize) -> &[u64] {
        &self.live_in[block * self.words..][..self.words]
    }

    fn live_out(&self, assembly: &Assembly, block: usize, live: &mut [u64]) {
        live.fill(0);
        for successor in assembly.successors(block) {
            live.iter_mut().zip(self.set(successor)).for_each(|(word, more)| *word |= more);
        }
    }

    fn solve(&mut self, assembly: &Assembly) {
        let blocks = assembly.blocks.len();
        let mut written_in = vec![usize::MAX; assembly.regs.len()];
        let mut exposed = vec![Vec::new(); blocks];
        for (index, block) in assembly.blocks.iter().enumerate() {
            let mut read = |reg: Reg, written_in: &[usize]| {
                if written_in[reg.index()] != index {
                    exposed[index].push(*self.places[reg.index()].get_or_insert_with(|| {
                        self.shared.push(reg.number);
                        self.shared.len() as u32 - 1
                    }));
                }
            };
            for inst in &assembly.insts[block.insts.clone()] {
                reads(assembly, inst).for_each(|reg| read(reg, &written_in));
                inst.destination.inspect(|reg| written_in[reg.index()] = index);
            }
            returned(assembly, index).inspect(|&reg| read(reg, &written_in));
        }
        let written = |block: &crate::assembly::Block| -> Vec<u32> {
            assembly.insts[block.insts.clone()]
                .iter()
                .filter_map(|inst| self.places[inst.destination?.index()])
                .collect()
        };
        let written: Vec<Vec<u32>> = assembly.blocks.iter().map(written).collect();
        self.words = self.shared.len().div_ceil(64);
        self.live_in = vec![0; blocks * self.words];
        let (mut live, mut changed) = (vec![0; self.words], true);
        while std::mem::take(&mut changed) {
            for block in (0..blocks).rev() {
                self.live_out(assembly, block, &mut live);
                written[block].iter().for_each(|&place| live[place as usize / 64] &= !(1 << (place % 64)));
                exposed[block].iter().for_each(|&place| live[place as usize / 64] |= 1 << (place % 64));
                // Only a header's set is read by a block that this sweep has already passed.
                changed |= self.loop_ends[block].is_some() && live != self.set(block);
                self.live_in[block * self.words..][..self.words].copy_from_slice(&live);
            }
        }
    }

    fn annotate(&mut self, assembly: &Assembly) {
        let mut next_reads = vec![NEVER; assembly.regs.len()];
        let mut live = Live { assembly, block: 0, marks: vec![usize::MAX; assembly.regs.len()], counts: [0; 3] };
        let mut live_out = vec![0; self.words];
        for (index, block) in assembly.blocks.iter().enumerate().rev() {
            (live.block, live.counts) = (index, [0; 3]);
            self.live_out(assembly, index, &mut live_out);
            let shared = members(&live_out).map(|place| self.shared[place] as usize);
            shared.chain(returned(assembly, index).map(Reg::index)).for_each(|reg| _ = live.insert(reg));
            let mut pressure = live.counts;
            for position in block.insts.clone().rev() {
                let (inst, note) = (&assembly.insts[position], &mut self.notes[position]);
                if let Some(destination) = inst.destination {
                    note.dead = !live.remove(destination.index());
                    if note.dead {
                        continue;
                    }
                    note.next_reads[USES] = std::mem::replace(&mut next_reads[destination.index()], NEVER);
                    if let (None, Some(source)) = (inst.form, inst.uses[0]) {
                        self.copied_to[source.index()] = self.copied_to[destination.index()];
                    }
                }
                for (slot, reg) in inst.uses.iter().enumerate() {
                    let Some(reg) = *reg else { continue };
                    note.next_reads[slot] = next_reads[reg.index()];
                    note.last_uses |= u8::from(tracked(assembly, reg) && !live.contains(reg.index())) << slot;
                }
                for &reg in inst.uses.iter().flatten() {
                    next_reads[reg.index()] = position as u32;
                    _ = tracked(assembly, reg) && live.insert(reg.index());
                }
                pressure = std::array::from_fn(|class| pressure[class].max(live.counts[class]));
            }
            self.pressure[index] = pressure;
        }
    }
}

/// The registers that are live at one point of one block.
struct Live<'a> {
    assembly: &'a Assembly,
    block: usize,
    marks: Vec<usize>,
    counts: [usize; 3],
}

impl Live<'_> {
    fn contains(&self, reg: usize) -> bool {
        self.marks[reg] == self.block
    }

    /// This and `remove` say whether the set changed.
    fn insert(&mut self, reg: usize) -> bool {
        let added = std::mem::replace(&mut self.marks[reg], self.block) != self.block;
        self.counts[self.assembly.regs[reg].class as usize] += usize::from(added);
        added
    }

    fn remove(&mut self, reg: usize) -> bool {
        let removed = std::mem::replace(&mut self.marks[reg], usize::MAX) == self.block;
        self.counts[self.assembly.regs[reg].class as usize] -= usize::from(removed);
        removed
    }
}
