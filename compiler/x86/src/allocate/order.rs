//! Chooses the order of an instruction's operands so that few moves or loads remain.

use super::Allocator;
use super::operands::{Use, Uses};
use crate::Inst;
use crate::forms::{BINARY, COMMUTING, FUSED, FUSED_ORDERS, TERNARY, TIED, UNARY};
use crate::inst::{BASE, SOURCES};
use crate::logic::{INPUTS, substitute};

impl Allocator<'_> {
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

    /// Orders the sources, changing `inst` to suit, and says which of them may stay in memory.
    pub(super) fn arrange(&self, inst: &mut Inst, uses: &mut Uses) -> Option<usize> {
        let form = inst.form?;
        let orders = || FUSED_ORDERS.iter().find(|orders| orders[0] == form);
        match *uses {
            _ if inst.merging => {
                let last = uses[..SOURCES].iter().flatten().count() - 1;
                (uses[BASE].is_none() && (form.is(BINARY) || form.is(UNARY))).then_some(last)
            }
            _ if form.is(TERNARY) => self.arrange_ternary(inst, uses),
            // Either register can be the tied one: a factor in the order 132, or the addend in 231.
            [Some(a), Some(b), _, Some(_), ..] if form.is(FUSED) && self.overwrite_rank(a) < self.overwrite_rank(b) => {
                uses.swap(0, 1);
                inst.form = Some(orders().map_or(form, |orders| orders[2]));
                None
            }
            [_, _, _, Some(_), ..] => None,
            [Some(a), Some(b), Some(c), ..] if form.is(FUSED) => {
                let (order, sources) = self.arrange_fused(a, b, c);
                uses[..SOURCES].copy_from_slice(&sources.map(Some));
                inst.form = Some(orders().expect("it is the first order")[order]);
                Some(2)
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
                Some(1)
            }
            _ if form.is(BINARY) => Some(1),
            _ => form.is(UNARY).then_some(0),
        }
    }

    fn arrange_ternary(&self, inst: &mut Inst, uses: &mut Uses) -> Option<usize> {
        let (a, b, c) = (uses[0]?, uses[1]?, uses[2]?);
        let (_, sources) = self.arrange_fused(a, b, c);
        let input = |used: Use| INPUTS[sources.iter().position(|each| each.reg == used.reg).expect("it is a source")];
        inst.immediate = Some(substitute(inst.immediate? as u8, [a, b, c].map(input)).into());
        uses[..SOURCES].copy_from_slice(&sources.map(Some));
        Some(2)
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
}
