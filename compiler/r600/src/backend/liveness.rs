//! Where each register holds a value that will be read.
//!
//! Writes reach active lanes only, so the control-flow graph of one lane decides this, though a wavefront runs both
//! sides of a branch. A step of the program has two positions: it reads at an even one and writes at the next.

use smallvec::SmallVec;

use super::operand::Reg;
use super::shader::Shader;

/// The registers that are live at the end of each block, by path exploration (Brandner et al., "Computing Liveness
/// Sets for SSA-Form Programs"), which costs no more than the answer's size.
pub fn live_out(shader: &Shader) -> Vec<Vec<Reg>> {
    let mut writers = vec![SmallVec::<[usize; 2]>::new(); shader.regs];
    let mut readers = writers.clone();
    for (index, block) in shader.blocks.iter().enumerate() {
        for inst in &block.insts {
            for reg in inst.reads() {
                if writers[reg.index()].last() != Some(&index) && readers[reg.index()].last() != Some(&index) {
                    readers[reg.index()].push(index);
                }
            }
            inst.writes().for_each(|reg| writers[reg.index()].push(index));
        }
    }
    let mut live = vec![Vec::new(); shader.blocks.len()];
    let mut stops = vec![None; shader.blocks.len()];
    for (reg, (writers, mut work)) in writers.into_iter().zip(readers).enumerate() {
        let reg = Reg::new(reg);
        writers.iter().chain(&work).for_each(|&block| stops[block] = Some(reg));
        while let Some(block) = work.pop() {
            for &before in &shader.blocks[block].predecessors {
                if live[before].last() != Some(&reg) {
                    live[before].push(reg);
                }
                if stops[before].replace(reg) != Some(reg) {
                    work.push(before);
                }
            }
        }
    }
    live
}

/// Positions, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub first: u32,
    pub last: u32,
}

/// Disjoint spans, the latest first.
#[derive(Clone, Debug, Default)]
pub struct Lifetime(pub SmallVec<[Span; 2]>);

impl Lifetime {
    fn place_of(&self, span: Span) -> usize {
        self.0.partition_point(|other| other.first > span.last)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (short, long) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        short.0.iter().any(|&span| long.0.get(long.place_of(span)).is_some_and(|next| next.last >= span.first))
    }

    pub fn absorb(&mut self, mut other: Self) {
        if self.0.len() < other.0.len() {
            std::mem::swap(self, &mut other);
        }
        for span in other.0 {
            self.0.insert(self.place_of(span), span);
        }
    }

    pub fn hull(&self) -> Option<Span> {
        Some(Span { first: self.0.last()?.first, last: self.0.first()?.last })
    }
}

/// Gathers lifetimes while its user walks a program from the end to the start.
pub struct Scan {
    last_read: Vec<Option<u32>>,
    opened: Vec<Reg>,
    pub lifetimes: Vec<Lifetime>,
}

impl Scan {
    pub fn new(regs: usize) -> Self {
        Self { last_read: vec![None; regs], opened: Vec::new(), lifetimes: vec![Lifetime::default(); regs] }
    }

    pub fn last_read(&self, reg: Reg) -> Option<u32> {
        self.last_read[reg.index()]
    }

    pub fn read(&mut self, reg: Reg, at: u32) {
        if self.last_read(reg).is_none() {
            self.last_read[reg.index()] = Some(at);
            self.opened.push(reg);
        }
    }

    pub fn write(&mut self, reg: Reg, at: u32) {
        let last = self.last_read[reg.index()].take().unwrap_or(at);
        let spans = &mut self.lifetimes[reg.index()].0;
        match spans.last_mut() {
            Some(next) if next.first <= last + 1 => next.first = at,
            _ => spans.push(Span { first: at, last }),
        }
    }

    /// Ends the walk of a block: what is still to be read was live at its start.
    pub fn reach_block_start(&mut self, at: u32) {
        while let Some(reg) = self.opened.pop() {
            if self.last_read(reg).is_some() {
                self.write(reg, at);
            }
        }
    }
}

/// Lifetimes in the order in which the instructions were written.
pub fn lifetimes(shader: &Shader) -> Vec<Lifetime> {
    let mut scan = Scan::new(shader.regs);
    let mut at = 2 * (shader.size() + shader.blocks.len()) as u32;
    for (block, live) in shader.blocks.iter().zip(live_out(shader)).rev() {
        live.into_iter().for_each(|reg| scan.read(reg, at - 1));
        for inst in block.insts.iter().rev() {
            at -= 2;
            inst.writes().for_each(|reg| scan.write(reg, at + 1));
            inst.reads().for_each(|reg| scan.read(reg, at));
        }
        at -= 2;
        scan.reach_block_start(at);
    }
    scan.lifetimes
}

/// A guess at the lifetimes whose cost does not grow with them: from a register's first mention to its last, or to the
/// end of the outermost loop that it comes into.
pub fn rough_lifetimes(shader: &Shader) -> Vec<Lifetime> {
    let mut hulls = vec![None; shader.regs];
    let mut start = 0;
    for region in shader.blocks.chunk_by(|a, b| a.loop_depth > 0 && b.loop_depth > 0) {
        let insts = region.iter().flat_map(|block| &block.insts);
        let end = start + insts.clone().count() as u32;
        for (at, inst) in (start..).zip(insts) {
            for reg in inst.reads().chain(inst.writes()) {
                let hull = hulls[reg.index()].get_or_insert(Span { first: at, last: at });
                hull.last = if region[0].loop_depth > 0 && hull.first < start { end } else { at };
            }
        }
        start = end;
    }
    hulls.into_iter().map(|hull| Lifetime(hull.into_iter().collect())).collect()
}
