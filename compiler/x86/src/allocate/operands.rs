//! Gives one instruction its registers, choosing its operand order so that few moves or loads remain.

use super::Allocator;
use super::liveness::{NEVER, Note};
use super::output::Operand;
use super::state::{self, Physical};
use crate::forms::{BINARY, COMMUTING, FUSED, FUSED_ORDERS, TIED, UNARY};
use crate::inst::{BASE, INDEX, MASK, SOURCES, USES};
use crate::{Form, Inst, Reg, View};

/// A register that an instruction reads.
#[derive(Clone, Copy)]
struct Use {
    reg: Reg,
    last: bool,
    next_read: u32,
}

type Uses = [Option<Use>; USES];

impl Allocator<'_> {
    pub(super) fn inst(&mut self, inst: Inst, note: Note) {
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
            (Some(form), ..) => {
                let (form, in_memory) = self.arrange(form, &mut uses);
                self.operate(form, &inst, &uses, in_memory)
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

    fn is_held(&self, used: Use) -> bool {
        self.values[used.reg.index()].register.is_some()
    }

    /// Higher for a value that is better left in memory: one that is there, and not needed soon.
    fn memory_rank(&self, used: Use) -> (bool, bool, u32) {
        (!self.is_held(used), used.last, used.next_read)
    }

    /// Higher for a value that is cheaper to overwrite.
    fn overwrite_rank(&self, used: Use) -> u8 {
        match (self.is_held(used), used.last) {
            (true, true) => 2,
            (false, _) => 1,
            (true, false) => 0,
        }
    }

    /// Orders the sources, and says which of them may stay in memory.
    fn arrange(&self, form: Form, uses: &mut Uses) -> (Form, Option<usize>) {
        match *uses {
            // Either register can be the tied one: a factor in the order 132, or the addend in 231.
            [Some(a), Some(b), _, Some(_), ..] if form.is(FUSED) && self.overwrite_rank(a) < self.overwrite_rank(b) => {
                uses.swap(0, 1);
                (FUSED_ORDERS.iter().find(|orders| orders[0] == form).map_or(form, |orders| orders[2]), None)
            }
            [_, _, _, Some(_), ..] => (form, None),
            [Some(a), Some(b), Some(c), ..] if form.is(FUSED) => {
                let orders = FUSED_ORDERS.iter().find(|orders| orders[0] == form).expect("it is the first order");
                let (order, sources) = self.arrange_fused(a, b, c);
                uses[..SOURCES].copy_from_slice(&sources.map(Some));
                (orders[order], Some(2))
            }
            [Some(a), Some(b), ..] if form.is(COMMUTING) => {
                let better = if form.is(TIED) && self.overwrite_rank(a).max(self.overwrite_rank(b)) == 2 {
                    self.overwrite_rank(a) < self.overwrite_rank(b)
                } else {
                    self.memory_rank(a) > self.memory_rank(b)
                };
                if better {
                    uses.swap(0, 1);
                }
                (form, Some(1))
            }
            _ if form.is(BINARY) => (form, Some(1)),
            _ => (form, form.is(UNARY).then_some(0)),
        }
    }

    /// The index of the order, and the tied, register and memory operands.
    fn arrange_fused(&self, a: Use, b: Use, c: Use) -> (usize, [Use; 3]) {
        let choices = [(0, [a, c, b]), (0, [b, c, a]), (1, [a, b, c]), (1, [b, a, c]), (2, [c, a, b]), (2, [c, b, a])];
        let rank = |&(_, [tied, middle, _]): &(usize, [Use; 3])| {
            let extra = usize::from(self.overwrite_rank(tied) != 2) + usize::from(!self.is_held(middle));
            (std::cmp::Reverse(extra), self.overwrite_rank(tied), std::cmp::Reverse(self.memory_rank(middle)))
        };
        choices.into_iter().max_by_key(rank).expect("there are choices")
    }

    /// Returns the register that it wrote.
    fn operate(&mut self, form: Form, inst: &Inst, uses: &Uses, in_memory: Option<usize>) -> Option<Physical> {
        let tied = form.is(TIED);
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
        let [base, index, mask] = [BASE, INDEX, MASK].map(|slot| self.register_of(uses[slot]?.reg.index()));
        let mut address = base.map(|base| Operand::Address { base, index, displacement: inst.displacement });
        let written = inst.destination.map(|destination| match uses[0] {
            Some(source) if tied => self.duplicate(destination, source),
            _ => self.place(destination, uses),
        });
        let first = written.zip(inst.destination).map(|(physical, reg)| Operand::Register(physical, reg.view));
        let first = first.or_else(|| address.take());
        let last = [address, inst.immediate.map(Operand::Immediate)].into_iter().flatten();
        let mut total = 0;
        for operand in first.into_iter().chain(sources[..count].iter().copied()).chain(last) {
            operands[total] = operand;
            total += 1;
        }
        let wide = inst.destination.or(inst.uses[0]).is_some_and(|reg| reg.view == View::R64);
        let emitted = self.output.emit_as(form, wide, &operands[..total]);
        if inst.broadcast {
            emitted.set_is_broadcast(true);
        }
        if let Some(mask) = mask {
            emitted.set_op_mask(state::register(mask, View::K));
            emitted.set_zeroing_masking(inst.zeroing);
        }
        written
    }

    fn fetch(&mut self, value: usize) {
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
    fn take(&mut self, value: usize) -> Physical {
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
