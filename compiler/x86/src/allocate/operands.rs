//! Gives one instruction its registers.

use super::Allocator;
use super::liveness::{NEVER, Note};
use super::output::Operand;
use super::state::{self, Physical};
use crate::forms::{ACCUMULATES, TIED};
use crate::inst::{BASE, INDEX, MASK, SOURCES, USES};
use crate::{Form, Inst, Reg, View};

/// A register that an instruction reads.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub reg: Reg,
    pub last: bool,
    pub next_read: u32,
}

pub(super) type Uses = [Option<Use>; USES];

impl Allocator<'_> {
    pub(super) fn inst(&mut self, mut inst: Inst, note: Note) {
        if note.dead {
            return;
        }
        let mut uses: Uses = std::array::from_fn(|slot| {
            let (last, next_read) = (note.last_uses >> slot & 1 != 0, note.next_reads[slot]);
            inst.uses[slot].map(|reg| Use { reg, last, next_read })
        });
        self.pinned = 0;
        for used in uses.iter().flatten() {
            self.values[used.reg.index()].next_read = used.next_read;
            self.pinned |= self.register_of(used.reg.index()).map_or(0, |physical| 1 << physical);
        }
        let written = match (inst.form, inst.destination, uses[0]) {
            (Some(form), ..) if form.is(ACCUMULATES) => Some(self.accumulate(form, &inst, &uses)),
            (Some(form), ..) => {
                let in_memory = self.arrange(&mut inst, &mut uses);
                self.operate(inst.form.unwrap_or(form), &inst, &uses, in_memory)
            }
            (None, Some(destination), Some(source)) => Some(self.duplicate(destination, source)),
            _ => unreachable!("a copy has two ends"),
        };
        for used in uses.iter().flatten().filter(|used| used.last) {
            self.forget(used.reg.index());
            // Another path may still reach a shared value's slot.
            if !self.liveness.is_shared(used.reg.index()) {
                self.output.release_slot(used.reg.index());
            }
        }
        if let Some((destination, physical)) = inst.destination.zip(written) {
            self.forget(destination.index());
            self.assign(physical, destination.index(), true);
            self.values[destination.index()].next_read = note.next_reads[USES];
        }
    }

    /// Returns the register that it wrote.
    fn operate(&mut self, form: Form, inst: &Inst, uses: &Uses, in_memory: Option<usize>) -> Option<Physical> {
        let tied = form.is(TIED) || inst.merging;
        for (slot, used) in uses.iter().enumerate().skip(tied.into()) {
            if let Some(used) = used.filter(|_| in_memory != Some(slot)) {
                self.fetch(used.reg.index());
            }
        }
        let [mut operands, mut sources] = [[Operand::Immediate(0); 5]; 2];
        let mut count = 0;
        for used in uses[tied.into()..SOURCES].iter().flatten() {
            let held = self.register_of(used.reg.index());
            sources[count] =
                held.map_or(Operand::Home(used.reg.index()), |held| Operand::Register(held, used.reg.view));
            count += 1;
        }
        let mask = uses[MASK].and_then(|mask| self.register_of(mask.reg.index()));
        let mut address = self.address(inst);
        let written = inst.destination.map(|destination| match uses[0] {
            Some(source) if tied => self.duplicate(destination, source),
            _ => self.place(destination, uses),
        });
        let result = written.zip(inst.destination).map(|(physical, reg)| Operand::Register(physical, reg.view));
        let first = [address.take_if(|_| inst.writes_memory()), result];
        let last = [address, inst.immediate.map(Operand::Immediate)].into_iter().flatten();
        let mut total = 0;
        for operand in first.into_iter().flatten().chain(sources[..count].iter().copied()).chain(last) {
            operands[total] = operand;
            total += 1;
        }
        let wide = inst.destination.or(inst.uses[0]).is_some_and(|reg| reg.view == View::R64);
        let emitted = self.output.emit_as(form, wide, &operands[..total]);
        if inst.broadcast {
            emitted.set_is_broadcast(true);
        }
        emitted.set_has_lock_prefix(inst.locked);
        if let Some(mask) = mask {
            emitted.set_op_mask(state::register(mask, View::K));
            emitted.set_zeroing_masking(inst.zeroing);
        }
        written
    }

    /// Once its parts have registers.
    pub(super) fn address(&self, inst: &Inst) -> Option<Operand> {
        let [base, index] =
            [BASE, INDEX].map(|slot| inst.uses[slot].and_then(|reg| Some((self.register_of(reg.index())?, reg.view))));
        Some(Operand::Address { base: base?.0, index, scale: inst.scale, displacement: inst.displacement })
    }

    pub(super) fn fetch(&mut self, value: usize) {
        if self.values[value].register.is_none() {
            let physical = self.take(value);
            self.output.load(physical, value);
            self.assign(physical, value, false);
            self.pinned |= 1 << physical;
        }
    }

    /// A register for `destination` that holds the value of `source`.
    fn duplicate(&mut self, destination: Reg, source: Use) -> Physical {
        let value = source.reg.index();
        let held = self.register_of(value);
        if let Some(held) = held.filter(|_| source.last) {
            return held;
        }
        // A value that is in memory too gives up its register, if another would have to.
        if let Some(held) = held.filter(|&held| !self.state.is_dirty(held) && self.free(value) == 0) {
            self.forget(value);
            return held;
        }
        let physical = self.take(destination.index());
        match held {
            Some(held) => self.output.copy(physical, held, value),
            None => self.output.load(physical, value),
        }
        physical
    }

    /// A register for a destination, which is written only after the sources are read.
    fn place(&mut self, destination: Reg, uses: &Uses) -> Physical {
        let ending = uses.iter().flatten().filter(|used| used.last && used.reg.number != Reg::ARENA.number);
        ending.for_each(|used| self.forget(used.reg.index()));
        self.pinned = 0;
        self.take(destination.index())
    }

    fn candidates(&self, value: usize) -> u64 {
        state::allocatable(self.assembly.isa, self.assembly.regs[value].class) & !self.pinned
    }

    fn free(&self, value: usize) -> u64 {
        self.candidates(value) & !self.state.used
    }

    /// An empty register of the value's class.
    pub(super) fn take(&mut self, value: usize) -> Physical {
        let free = self.free(value);
        let preferred = self.values[self.liveness.copied_to[value] as usize].preferred.map(Physical::from);
        if let Some(physical) = preferred.filter(|preferred| free >> preferred & 1 != 0).or(state::bits(free).next()) {
            return physical;
        }
        let victim = state::bits(self.candidates(value)).max_by_key(|&physical| self.eviction_rank(physical));
        let victim = victim.expect("an instruction leaves some register unpinned");
        let evicted = self.state.value(victim);
        if self.state.is_dirty(victim) {
            self.output.spill(victim, evicted);
        }
        self.forget(evicted);
        victim
    }

    /// The distance to the next use, stretched for a value that would need no store.
    fn eviction_rank(&self, physical: Physical) -> u64 {
        let value = self.values[self.state.value(physical)];
        let next_read = match self.loops.last() {
            Some(open) if value.next_read >= open.end && value.kept_by == Some(open.header as u32) => open.end,
            Some(open) if value.next_read >= open.end => NEVER,
            _ => value.next_read,
        };
        let distance = u64::from(next_read.wrapping_sub(self.position));
        if self.state.is_dirty(physical) { distance } else { 4 * distance + 16 }
    }
}
