//! The rules within one ALU group. Offsets count from the group's start.

use super::require;
use crate::codec::WORD;
use crate::ports::{Ports, Reads, constant_excess};
use crate::{Alu, AluOp, Chip, Error, Generation, Group, MAX_LITERALS, PredSel, Rule, Slots, TRANS};

/// Whether the hardware would find the group's instructions and literals where they are meant to be.
pub(crate) fn check_shape(generation: Generation, group: &Group) -> Result<(), Error> {
    require!(group.instructions().next().is_some(), 0, Slot, "the group is empty");
    for (slot, alu) in group.instructions() {
        let (op, name) = (alu.op, ["x", "y", "z", "w", "trans"][slot]);
        let Some(slots) = op.slots(generation) else {
            return Err(Error::new(0, Rule::Unsupported, format!("{generation} has no {op}")));
        };
        if slot == TRANS {
            require!(matches!(slots, Slots::Any | Slots::Trans), 0, Slot, "{op} cannot use the trans slot");
            let lands = group.slot_for(generation, alu) == TRANS;
            require!(lands, 0, Slot, "{op} reaches the trans slot only if its channel's vector slot is taken");
        } else {
            require!(slots != Slots::Trans, 0, Slot, "{op} needs the trans slot");
            require!(usize::from(alu.dst.chan) == slot, 0, Slot, "{op} in slot {name} names another channel");
        }
    }
    let (read, held) = (group.literals_read(), group.literals.len());
    require!(held <= MAX_LITERALS, 0, Literals, "the group has {held} literals");
    let fits = (read..=read.next_multiple_of(2)).contains(&held);
    require!(fits, 0, Literals, "the group reads {read} literals, but holds {held}");
    Ok(())
}

/// The rules that need no other group: slots, read ports, constants and literals.
pub fn check_group(chip: Chip, group: &Group) -> Result<(), Error> {
    let generation = chip.generation();
    check_shape(generation, group)?;
    if let Some(excess) = constant_excess(generation, &group.slots) {
        return Err(Error::new(0, Rule::Constants, excess));
    }
    let mut ports = Ports::default();
    for (index, (slot, alu)) in group.instructions().enumerate() {
        let (op, offset) = (alu.op, index * WORD);
        require!(op.is_on(chip), offset, Unsupported, "{chip} has no {op}");
        let is_modified = alu.sources().iter().any(|src| src.neg || src.abs);
        require!(!is_modified || op.input() != crate::Type::Int, offset, Unsupported, "{op} takes no float modifiers");
        let spread = match op.slots(generation) {
            Some(Slots::Four) => 4,
            Some(Slots::Three) => 3,
            _ => 0,
        };
        let repeated = group.slots[..spread].iter().all(|other| other.is_some_and(|other| other.op == op));
        require!(repeated, offset, Slot, "{op} must fill the first {spread} slots");

        let clash = || format!("{op} cannot read its operands under bank swizzle {}", alu.bank_swizzle);
        ports = ports
            .with(&Reads::new(alu, slot), alu.bank_swizzle)
            .ok_or_else(|| Error::new(offset, Rule::ReadPort, clash()))?;

        let is_flat = matches!(op, AluOp::InterpLoadP0 | AluOp::InterpLoadP10 | AluOp::InterpLoadP20);
        require!(!is_flat || slot == alu.src[0].chan.into(), offset, Slot, "{op} is not in its channel's slot");

        let updates = alu.update_pred || alu.update_exec_mask;
        require!(!updates || op.is_pred_set() || op.is_kill(), offset, Slot, "{op} has no predicate to give");
        for (_, earlier) in group.instructions().take(index) {
            require!(!write_same_place(alu, earlier), offset, WriteConflict, "two slots write one register");
            // The slots of a comparison of doubles work as one.
            let both = alu.update_pred && earlier.update_pred || alu.update_exec_mask && earlier.update_exec_mask;
            require!(!both || op.input() == crate::Type::Double, offset, WriteConflict, "two slots set the predicate");
            require!(!(op.is_lds() && earlier.op.is_lds()), offset, Slot, "the group has two LDS instructions");
        }
    }
    Ok(())
}

fn write_same_place(a: &Alu, b: &Alu) -> bool {
    let exclusive = a.pred != b.pred && a.pred != PredSel::Off && b.pred != PredSel::Off;
    a.writes_gpr()
        && b.writes_gpr()
        && !exclusive
        && (a.dst.gpr, a.dst.chan, a.dst.rel) == (b.dst.gpr, b.dst.chan, b.dst.rel)
}
