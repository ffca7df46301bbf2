//! Chooses the registers that a block starts with, and repairs the edges that bring others.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::state::{self, Physical, Set, State};
use super::{Allocator, Edge, OpenLoop};
use crate::assembly::RegData;
use crate::inst::{Class, SOURCES};
use crate::{Condition, Reg};

/// How a loop treats a value that is live into it.
#[derive(Clone, Copy, Default)]
struct Usage {
    written: bool,
    /// Roughly the loads that a register would save.
    weight: u32,
    first_read: Option<u32>,
}

impl Allocator<'_> {
    pub(super) fn leave(&mut self, block: usize, condition: Option<Condition>, target: usize) {
        let (at, cold) = (self.output.items.len(), self.assembly.blocks[block].cold);
        let mut edge = Edge { at, condition, target, cold, state: self.state, repairs: Vec::new() };
        for physical in state::bits(edge.state.used) {
            let value = edge.state.value(physical);
            let kept = self.is_pooled(value) && self.loops.last().is_some_and(|open| open.state.find(value).is_some());
            if !kept && !self.liveness.is_live_in(target, value) {
                edge.state.clear(physical);
            }
        }
        if target > block {
            self.arrivals[target].push(self.edges.len());
        } else {
            let wanted = self.loops.iter().rfind(|open| open.header == target).expect("loops nest").state;
            self.repair_edge(&mut edge, &wanted);
        }
        self.edges.push(edge);
    }

    pub(super) fn enter(&mut self, block: usize) {
        let arrivals = std::mem::take(&mut self.arrivals[block]);
        let all_cold = arrivals.iter().all(|&edge| self.edges[edge].cold);
        let mut others = arrivals.iter().copied().filter(|&edge| all_cold || !self.edges[edge].cold);
        let Some(last) = others.next_back() else { return };
        let mut start = self.edges[last].state;
        for (physical, value) in self.edges[last].state.entries() {
            for other in others.clone().map(|edge| &self.edges[edge].state) {
                match other.find(value) {
                    Some(there) if other.is_dirty(there) => start.put(physical, value, true),
                    None if !self.edges[last].state.is_dirty(physical) => {
                        start.clear(physical);
                        break;
                    }
                    _ => {}
                }
            }
        }
        if let Some(last_block) = self.liveness.loop_ends[block] {
            start = self.loop_state(block, last_block, &start);
            let end = self.assembly.blocks[last_block].insts.end as u32;
            self.loops.push(OpenLoop { header: block, last_block, end, state: start });
        }
        if arrivals.len() > 1 || self.liveness.loop_ends[block].is_some() {
            let mut edges = std::mem::take(&mut self.edges);
            arrivals.iter().for_each(|&edge| self.repair_edge(&mut edges[edge], &start));
            self.edges = edges;
        }
        self.state.entries().for_each(|(_, value)| self.values[value].register = None);
        start.entries().for_each(|(physical, value)| self.values[value].register = Some(physical as u8));
        self.state = start;
        if let Some(open) = self.loops.last() {
            open.state.entries().for_each(|(_, value)| self.values[value].kept_by = Some(open.header as u32));
        }
    }

    /// Whether it is a constant that takes a load each time that it has no register.
    fn is_pooled(&self, value: usize) -> bool {
        let RegData { class, constant } = self.assembly.regs[value];
        constant.is_some() && class != Class::General
    }

    /// Whether a block of a loop is likely to run in each trip.
    fn is_usual(&self, header: usize, block: usize) -> bool {
        self.assembly.blocks[header].cold || !self.assembly.blocks[block].cold
    }

    /// Of the constants and the values that are live into the loop, those that it uses or that come in registers.
    fn survey(&self, header: usize, last_block: usize, before: &State) -> FxHashMap<usize, Usage> {
        let mut usages: FxHashMap<usize, Usage> =
            before.entries().map(|(_, value)| (value, Usage::default())).collect();
        let comes_in = |reg: &Reg| self.is_pooled(reg.index()) || self.liveness.is_live_in(header, reg.index());
        let mut inner_end = 0;
        for block in header..=last_block {
            if block > header {
                inner_end = inner_end.max(self.liveness.loop_ends[block].unwrap_or(0));
            }
            let frequency =
                if block > header && block <= inner_end { 8 } else { 1 } * u32::from(self.is_usual(header, block));
            for position in self.assembly.blocks[block].insts.clone().filter(|&at| !self.liveness.notes[at].dead) {
                let inst = &self.assembly.insts[position];
                for (slot, reg) in inst.uses.iter().chain([&inst.destination]).enumerate() {
                    let Some(reg) = reg.filter(comes_in) else { continue };
                    let usage = usages.entry(reg.index()).or_default();
                    if slot == inst.uses.len() {
                        usage.written = true;
                    } else {
                        // An address or a mask cannot be a memory operand.
                        usage.weight += if slot < SOURCES { frequency } else { 2 * frequency };
                        usage.first_read.get_or_insert(position as u32);
                    }
                }
            }
        }
        usages
    }

    /// The values that the loop changes come first. The others get what its own values leave free.
    fn loop_state(&mut self, header: usize, last_block: usize, before: &State) -> State {
        let usages = self.survey(header, last_block, before);
        let mut start = State::EMPTY;
        for class in Class::ALL {
            let of_class = usages.iter().filter(|&(&value, _)| self.assembly.regs[value].class == class);
            let (mut carried, mut invariant): (Vec<_>, Vec<_>) =
                of_class.map(|(&value, &usage)| (value, usage)).partition(|(_, usage)| usage.written);
            let registers = state::allocatable(self.assembly.isa, class);
            // One is kept for constants and reloads.
            let capacity = registers.count_ones() as usize - 1;
            let usual = (header..=last_block).filter(|&block| self.is_usual(header, block));
            let peak = usual.map(|block| self.liveness.pressure[block][class as usize]).max().unwrap_or(0);
            let invariants = self.liveness.count_live_in(header, class) - carried.len();
            carried.sort_unstable_by_key(|&(value, usage)| (usage.first_read.unwrap_or(u32::MAX), value));
            carried.truncate(capacity);
            let room = capacity.saturating_sub(peak.saturating_sub(invariants).max(carried.len()));
            invariant.retain(|&(value, usage)| usage.weight > 0 || self.held(before, value).is_some());
            invariant.sort_unstable_by_key(|&(value, usage)| (Reverse(usage.weight), self.is_pooled(value), value));
            invariant.truncate(room);
            carried.append(&mut invariant);
            // Those that have a register already keep it.
            carried.sort_by_key(|&(value, _)| self.held(before, value).is_none());
            for (value, usage) in carried {
                let held = self.held(before, value);
                let physical = held.unwrap_or((registers & !start.used).trailing_zeros() as Physical);
                let stays_dirty = peak <= capacity && held.is_some_and(|physical| before.is_dirty(physical));
                start.put(physical, value, usage.written || stays_dirty);
                self.values[value].preferred = Some(physical as u8);
                self.values[value].next_read = usage.first_read.unwrap_or(self.values[value].next_read);
            }
        }
        start
    }

    /// A header is entered only from the block before it, whose registers are still current.
    fn held(&self, before: &State, value: usize) -> Option<Physical> {
        self.register_of(value).filter(|physical| before.used >> physical & 1 != 0)
    }

    fn repair_edge(&mut self, edge: &mut Edge, wanted: &State) {
        std::mem::swap(&mut self.output.items, &mut edge.repairs);
        self.repair(&edge.state, wanted);
        std::mem::swap(&mut self.output.items, &mut edge.repairs);
    }

    /// Stores, then moves in parallel, then loads.
    fn repair(&mut self, from: &State, to: &State) {
        let mut moves: Vec<(Physical, Physical)> = Vec::new();
        let mut filled: Set = 0;
        for (physical, value) in from.entries() {
            let unmoved = to.used >> physical & 1 != 0 && to.value(physical) == value;
            let target = if unmoved { Some(physical) } else { to.find(value) };
            if from.is_dirty(physical) && !target.is_some_and(|target| to.is_dirty(target)) {
                self.output.spill(physical, value);
            }
            filled |= target.map_or(0, |target| 1 << target);
            moves.extend(target.filter(|_| !unmoved).map(|target| (target, physical)));
        }
        while let Some(&(first_target, first_source)) = moves.first() {
            let is_read = |physical| moves.iter().any(|&(_, source)| source == physical);
            if let Some(ready) = moves.iter().position(|&(target, _)| !is_read(target)) {
                let (target, source) = moves.swap_remove(ready);
                self.output.copy(target, source, to.value(target));
                continue;
            }
            // Only cycles remain. One member waits in a spare register, or failing that in its slot.
            let value = to.value(first_target);
            let spare = state::allocatable(self.assembly.isa, self.assembly.regs[value].class) & !filled;
            if let Some(spare) = state::bits(spare).next() {
                self.output.copy(spare, first_source, value);
                moves[0].1 = spare;
            } else {
                self.output.spill(first_source, value);
                filled &= !(1 << first_target);
                moves.swap_remove(0);
            }
        }
        state::bits(to.used & !filled).for_each(|physical| self.output.load(physical, to.value(physical)));
    }
}
