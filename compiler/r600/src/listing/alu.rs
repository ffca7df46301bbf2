//! Lists ALU clauses.

use std::fmt::{Display, Formatter, Result};

use super::{channel, flags, numbers};
use crate::ports::{TRANS_CYCLES, VECTOR_CYCLES};
use crate::*;

pub(super) fn heading(f: &mut Formatter, clause: &AluClause) -> Result {
    write!(f, "{}", clause.op)?;
    for (set, lock) in clause.kcache.iter().enumerate().filter(|(_, lock)| lock.mode != KcacheMode::None) {
        let first = usize::from(lock.line) * KCACHE_LINE;
        let last = first + KCACHE_LINE * if lock.mode == KcacheMode::Lock1 { 1 } else { 2 } - 1;
        let moving = if lock.mode == KcacheMode::LockLoopIndex { "+AL" } else { "" };
        write!(f, " KC{set}=CB{}{}[{first}-{last}{moving}]", lock.bank, lock.index)?;
    }
    flags(f, &[(clause.alt_const, "ALT_CONST")])
}

pub(super) fn groups(f: &mut Formatter, clause: &AluClause, mut address: usize, generation: Generation) -> Result {
    for group in &clause.groups {
        for (index, (slot, alu)) in group.instructions().enumerate() {
            let label = if index == 0 { format!("{address:04}") } else { String::new() };
            write!(f, "     {label:4} {}: ", if slot == TRANS { 't' } else { channel(slot as u8) })?;
            instruction(f, alu, slot, &group.literals, generation)?;
            writeln!(f)?;
        }
        address += group.size();
    }
    Ok(())
}

fn instruction(f: &mut Formatter, alu: &Alu, slot: usize, literals: &[u32], generation: Generation) -> Result {
    let index = ["AR.x", "AR.y", "AR.z", "AR.w", "AL", "GLOBAL", "GLOBAL+AR.x"][alu.index_mode as usize];
    let cayman = generation == Generation::Cayman;
    write!(f, "{:15} ", alu.op)?;
    match alu.dst.gpr {
        target @ (2 | 3) if cayman && alu.op.is_mova() => write!(f, "IDX{}", target - 2)?,
        _ if alu.writes_gpr() => operand(f, &Src { rel: alu.dst.rel, ..Src::gpr(alu.dst.gpr, alu.dst.chan) }, index)?,
        _ => f.write_str("_")?,
    }
    for src in alu.sources() {
        f.write_str(", ")?;
        match literals.get(usize::from(src.chan)) {
            Some(&bits) if src.sel == Sel::Literal => modified(f, src, |f| literal(f, bits, alu.op.input()))?,
            _ => operand(f, src, index)?,
        }
    }
    let mask_op = cayman && alu.update_exec_mask;
    let omod = if mask_op { ["", " BREAK", " CONTINUE", " KILL"] } else { ["", " *2", " *4", " /2"] };
    f.write_str(omod[alu.omod as usize])?;
    flags(f, &[(alu.clamp, "CLAMP"), (alu.update_exec_mask, "UPDATE_EXEC_MASK"), (alu.update_pred, "UPDATE_PRED")])?;
    flags(f, &[(alu.pred == PredSel::Zero, "PRED_SEL_ZERO"), (alu.pred == PredSel::One, "PRED_SEL_ONE")])?;
    numbers(f, &[("OFFSET", alu.lds_offset.into())])?;
    let (unit, cycles) = if slot == TRANS { ("SCL", &TRANS_CYCLES[..]) } else { ("VEC", &VECTOR_CYCLES[..]) };
    match cycles.get(usize::from(alu.bank_swizzle)) {
        Some([a, b, c]) if alu.bank_swizzle != 0 => write!(f, " {unit}_{a}{b}{c}"),
        _ => numbers(f, &[("BANK_SWIZZLE", alu.bank_swizzle.into())]),
    }
}

fn literal(f: &mut Formatter, bits: u32, input: Type) -> Result {
    let float = f32::from_bits(bits);
    if input == Type::Float && float.is_normal() { write!(f, "{bits:#x}({float:?})") } else { write!(f, "{bits:#x}") }
}

fn modified(f: &mut Formatter, src: &Src, value: impl FnOnce(&mut Formatter) -> Result) -> Result {
    let bar = if src.abs { "|" } else { "" };
    write!(f, "{}{bar}", if src.neg { "-" } else { "" })?;
    value(f)?;
    f.write_str(bar)
}

fn operand(f: &mut Formatter, src: &Src, index: &str) -> Result {
    let chan = channel(src.chan);
    let plus = if src.rel { format!("+{index}") } else { String::new() };
    modified(f, src, |f| match src.sel {
        Sel::Gpr(gpr) if src.rel => write!(f, "R[{gpr}{plus}].{chan}"),
        Sel::Gpr(gpr) => write!(f, "R{gpr}.{chan}"),
        Sel::Kcache { set, index } => write!(f, "KC{set}[{index}{plus}].{chan}"),
        Sel::Cfile(index) => write!(f, "C[{index}{plus}].{chan}"),
        Sel::Param(index) => write!(f, "PARAM[{index}{plus}].{chan}"),
        Sel::Zero => f.write_str("0"),
        Sel::One => f.write_str("1.0"),
        Sel::OneInt => f.write_str("1"),
        Sel::MinusOneInt => f.write_str("(-1)"),
        Sel::Half => f.write_str("0.5"),
        Sel::Literal => write!(f, "LITERAL.{chan}"),
        Sel::Pv => write!(f, "PV.{chan}"),
        Sel::Ps => f.write_str("PS"),
        Sel::Special(special) => special.fmt(f),
    })
}

impl Display for Src {
    fn fmt(&self, f: &mut Formatter) -> Result {
        operand(f, self, "AR")
    }
}
