//! The rules between the groups of an ALU clause.

use super::{Resources, check_group, first_temporary, require};
use crate::codec::WORD;
use crate::*;

pub(super) fn check(
    chip: Chip,
    clause: &AluClause,
    resources: &Resources,
    cf_offset: usize,
    mut offset: usize,
) -> Result<(), Error> {
    let size = clause.size();
    require!((1..=MAX_ALU_SLOTS).contains(&size), cf_offset, ClauseLength, "the ALU clause has {size} slots");
    let mut state = State {
        chip,
        clause,
        first_temporary: first_temporary(resources.clause_temporaries),
        previous: None,
        written: [0; 256],
        address_loaded: false,
        gpr_index_loaded: false,
        predicate_set: false,
        queued: [0; 2],
    };
    for group in &clause.groups {
        check_group(chip, group).map_err(|error| Error { offset: offset + error.offset, ..error })?;
        for (index, (_, alu)) in group.instructions().enumerate() {
            state.check_instruction(group, alu, offset + index * WORD)?;
        }
        state.advance(group);
        offset += group.size() * WORD;
    }
    let ends_in_mova = state.previous.is_some_and(|last| state.loads_address(last));
    require!(!ends_in_mova, cf_offset, AddressRegister, "MOVA ends the clause");
    require!(state.queued == [0; 2], cf_offset, LdsQueue, "the clause leaves values on an LDS queue");
    Ok(())
}

/// What the earlier groups of the clause have left.
struct State<'a> {
    chip: Chip,
    clause: &'a AluClause,
    first_temporary: u32,
    previous: Option<&'a Group>,
    /// For each GPR, a bit for each channel.
    written: [u8; 256],
    address_loaded: bool,
    gpr_index_loaded: bool,
    predicate_set: bool,
    queued: [usize; 2],
}

/// The LDS queue that an operand reads, and whether it pops it.
fn queue(sel: Sel) -> Option<(usize, bool)> {
    match sel {
        Sel::Special(Special::LdsOqA) => Some((0, false)),
        Sel::Special(Special::LdsOqB) => Some((1, false)),
        Sel::Special(Special::LdsOqAPop) => Some((0, true)),
        Sel::Special(Special::LdsOqBPop) => Some((1, true)),
        _ => None,
    }
}

impl<'a> State<'a> {
    fn loads_address(&self, group: &Group) -> bool {
        let cayman = self.chip.generation() == Generation::Cayman;
        group.instructions().any(|(_, alu)| alu.op.is_mova() && !(cayman && alu.dst.gpr != 0))
    }

    fn check_instruction(&self, group: &Group, alu: &Alu, offset: usize) -> Result<(), Error> {
        let op = alu.op;
        let relative_gpr = alu.dst.rel && alu.writes_gpr()
            || alu.sources().iter().any(|src| src.rel && matches!(src.sel, Sel::Gpr(_)));
        let relative = relative_gpr || alu.sources().iter().any(|src| src.rel);
        let uses_address = relative && !matches!(alu.index_mode, IndexMode::Loop | IndexMode::Global);
        if uses_address || matches!(op, AluOp::SetCfIdx0 | AluOp::SetCfIdx1) {
            require!(self.address_loaded, offset, AddressRegister, "{op} uses AR, which the clause has not loaded");
            require!(!self.loads_address(group), offset, AddressRegister, "{op} uses AR in the group that loads it");
            let indexes = !relative_gpr || self.gpr_index_loaded || !self.chip.needs_mova_gpr();
            require!(indexes, offset, Erratum, "{} indexes GPRs only through MOVA_GPR_INT", self.chip);
        }
        let has_predicate = alu.pred == PredSel::Off || self.predicate_set;
        require!(has_predicate, offset, Forwarding, "{op} uses the predicate, which the clause has not set");
        alu.sources().iter().try_for_each(|src| self.check_source(src, offset))
    }

    fn check_source(&self, src: &Src, offset: usize) -> Result<(), Error> {
        let chan = usize::from(src.chan % 4);
        match src.sel {
            Sel::Pv | Sel::Ps => {
                let slot = if src.sel == Sel::Ps { TRANS } else { chan };
                let filled = self.previous.is_some_and(|group| group.slots[slot].is_some());
                require!(
                    filled,
                    offset,
                    Forwarding,
                    "{src} names a slot that the clause's previous group did not fill"
                );
            }
            Sel::Kcache { set, index } => {
                let lines = match self.clause.kcache.get(usize::from(set)).map(|set| set.mode) {
                    None | Some(KcacheMode::None) => 0,
                    Some(KcacheMode::Lock1) => 1,
                    Some(KcacheMode::Lock2 | KcacheMode::LockLoopIndex) => 2,
                };
                require!(usize::from(index) < lines * KCACHE_LINE, offset, Kcache, "the clause has not locked {src}");
            }
            Sel::Gpr(gpr) => {
                let defined = u32::from(gpr) < self.first_temporary || self.written[usize::from(gpr)] >> chan & 1 != 0;
                require!(defined, offset, ClauseTemporary, "the clause has not written the temporary {src}");
                let too_soon = self.chip.needs_nop_after_relative_write() && self.may_follow_relative_write(src, gpr);
                require!(!too_soon, offset, Erratum, "{} needs a NOP between a relative write and {src}", self.chip);
            }
            sel => {
                let empty = queue(sel).is_some_and(|(queue, _)| self.queued[queue] == 0);
                require!(!empty, offset, LdsQueue, "{src} reads an empty queue");
            }
        }
        Ok(())
    }

    /// Whether the previous group has a relative write that may be to this register. Arrays run up from their base.
    fn may_follow_relative_write(&self, src: &Src, gpr: u8) -> bool {
        let mut previous = self.previous.into_iter().flat_map(Group::instructions);
        previous.any(|(_, alu)| {
            let reaches = src.rel || (u32::from(alu.dst.gpr)..self.first_temporary).contains(&gpr.into());
            alu.writes_gpr() && alu.dst.rel && alu.dst.chan == src.chan && reaches
        })
    }

    fn advance(&mut self, group: &'a Group) {
        for (index, queued) in self.queued.iter_mut().enumerate() {
            let mut sources = group.instructions().flat_map(|(_, alu)| alu.sources());
            *queued -= usize::from(sources.any(|src| queue(src.sel) == Some((index, true))));
            *queued += group.instructions().filter(|(_, alu)| alu.op.lds_results() > index).count();
        }
        for (_, alu) in group.instructions() {
            self.gpr_index_loaded |= alu.op == AluOp::MovaGprInt;
            self.predicate_set |= alu.update_pred;
            if alu.writes_gpr() && !alu.dst.rel {
                self.written[usize::from(alu.dst.gpr)] |= 1 << (alu.dst.chan % 4);
            }
        }
        self.address_loaded |= self.loads_address(group);
        self.previous = Some(group);
    }
}
