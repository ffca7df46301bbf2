//! Which registers are live where, when each is next read, and where the loops are.

use super::sets::{Place, Set};
use crate::assembly::{Assembly, End};
use crate::inst::{Class, USES};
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
    /// For each register that is live into some block.
    places: Vec<Option<Place>>,
    /// For each block.
    live_in: Vec<Set>,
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

impl Liveness {
    pub fn new(assembly: &Assembly) -> Self {
        let blocks = assembly.blocks.len();
        let mut liveness = Self {
            notes: vec![Note::default(); assembly.insts.len()],
            pressure: vec![[0; 3]; blocks],
            loop_ends: vec![None; blocks],
            copied_to: (0..assembly.regs.len() as u32).collect(),
            places: vec![None; assembly.regs.len()],
            live_in: vec![Set::default(); blocks],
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
        self.places[reg].is_some_and(|place| self.live_in[block].contains(place))
    }

    pub fn count_live_in(&self, block: usize, class: Class) -> usize {
        self.live_in[block].counts()[class as usize] as usize
    }

    fn live_out(&self, assembly: &Assembly, block: usize) -> Set {
        let mut sets = assembly.successors(block).map(|successor| &self.live_in[successor]);
        match (sets.next(), sets.next()) {
            (Some(first), Some(second)) => first.union(second),
            (only, _) => only.cloned().unwrap_or_default(),
        }
    }

    /// Gives the shared registers their places. Returns those that each block reads before writing them.
    fn find_shared(&mut self, assembly: &Assembly) -> Vec<Set> {
        let (mut written_in, mut shared) = (vec![usize::MAX; assembly.regs.len()], [0; 3]);
        let (mut exposed, mut places) = (Vec::with_capacity(assembly.blocks.len()), Vec::new());
        for (index, block) in assembly.blocks.iter().enumerate() {
            let mut read = |reg: Reg, written_in: &[usize]| {
                if written_in[reg.index()] != index {
                    places.push(*self.places[reg.index()].get_or_insert_with(|| {
                        let class = reg.view.class();
                        shared[class as usize] += 1;
                        Place { class, number: shared[class as usize] - 1 }
                    }));
                }
            };
            for inst in &assembly.insts[block.insts.clone()] {
                reads(assembly, inst).for_each(|reg| read(reg, &written_in));
                inst.destination.inspect(|reg| written_in[reg.index()] = index);
            }
            returned(assembly, index).inspect(|&reg| read(reg, &written_in));
            exposed.push(places.drain(..).collect());
        }
        exposed
    }

    fn solve(&mut self, assembly: &Assembly) {
        let exposed = self.find_shared(assembly);
        let written = |block: &crate::assembly::Block| {
            let insts = assembly.insts[block.insts.clone()].iter();
            insts.filter_map(|inst| self.places[inst.destination?.index()]).collect()
        };
        let written: Vec<Set> = assembly.blocks.iter().map(written).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in (0..assembly.blocks.len()).rev() {
                let live = self.live_out(assembly, block).without(&written[block]).union(&exposed[block]);
                // Only a header's set is read by a block that this sweep has already passed. Sets only grow.
                changed |= self.loop_ends[block].is_some() && live.counts() != self.live_in[block].counts();
                self.live_in[block] = live;
            }
        }
    }

    fn annotate(&mut self, assembly: &Assembly) {
        let mut next_reads = vec![NEVER; assembly.regs.len()];
        let mut marks = vec![(u32::MAX, false); assembly.regs.len()];
        for (index, block) in assembly.blocks.iter().enumerate().rev() {
            let out = self.live_out(assembly, index);
            let counts = out.counts().map(|count| count as usize);
            let mut live = Live { block: index as u32, out, places: &self.places, marks: &mut marks, counts };
            returned(assembly, index).inspect(|&reg| _ = live.set(reg, true));
            let mut pressure = live.counts;
            for position in block.insts.clone().rev() {
                let (inst, note) = (&assembly.insts[position], &mut self.notes[position]);
                if let Some(destination) = inst.destination {
                    note.dead = !live.set(destination, false) && !inst.writes_memory();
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
                    note.last_uses |= u8::from(tracked(assembly, reg) && !live.contains(reg)) << slot;
                }
                for &reg in inst.uses.iter().flatten() {
                    next_reads[reg.index()] = position as u32;
                    _ = tracked(assembly, reg) && live.set(reg, true);
                }
                pressure = std::array::from_fn(|class| pressure[class].max(live.counts[class]));
            }
            self.pressure[index] = pressure;
        }
    }
}

/// The registers that are live at one point of one block.
struct Live<'a> {
    block: u32,
    /// At the block's end.
    out: Set,
    places: &'a [Option<Place>],
    /// The last block that changed each register's state, and what it became.
    marks: &'a mut [(u32, bool)],
    counts: [usize; 3],
}

impl Live<'_> {
    fn contains(&self, reg: Reg) -> bool {
        match self.marks[reg.index()] {
            (block, live) if block == self.block => live,
            _ => self.places[reg.index()].is_some_and(|place| self.out.contains(place)),
        }
    }

    /// Returns whether it was live.
    fn set(&mut self, reg: Reg, live: bool) -> bool {
        let (was, count) = (self.contains(reg), reg.view.class() as usize);
        self.marks[reg.index()] = (self.block, live);
        self.counts[count] = self.counts[count] + usize::from(live) - usize::from(was);
        was
    }
}
