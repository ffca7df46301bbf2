//! Makes each ALU instruction fit a group of its own, read ports apart: those depend on the channels.
//!
//! ```text
//! d = muladd |a|, c0.x, c1.x      =>      t = mov |a|
//!                                         d = muladd t, c0.x, c1.x
//! ```

use smallvec::SmallVec;

use super::CompileError;
use super::inst::{Inst, Kind, Modifiers};
use super::operand::{Src, Value};
use super::shader::Shader;
use crate::{AluOp, MAX_LITERALS, Omod, Sel, Slots, Type};

pub const CONSTANT_PAIRS: usize = 2;
const TRANS_CONSTANTS: usize = 2;

/// The constants and literals that one instruction reads.
#[derive(Default)]
struct Reads {
    pairs: SmallVec<[(u8, u16, u8); 4]>,
    literals: SmallVec<[u32; 4]>,
}

/// Whether `item` is among at most `limit` distinct ones, which it joins if there is room.
fn admits<T: PartialEq>(items: &mut SmallVec<[T; 4]>, item: T, limit: usize) -> bool {
    if !items.contains(&item) && items.len() < limit {
        items.push(item);
        return true;
    }
    items.contains(&item)
}

impl Reads {
    fn admit(&mut self, src: &Src) -> bool {
        match src.value {
            Value::Constant { buffer, index, chan } => {
                admits(&mut self.pairs, (buffer, index, chan / 2), CONSTANT_PAIRS)
            }
            Value::Literal(bits) => Sel::inline(bits).is_some() || admits(&mut self.literals, bits, MAX_LITERALS),
            _ => true,
        }
    }
}

/// Whether one group can read all these constants and literals.
pub fn fit_together(srcs: &[Src]) -> bool {
    let mut reads = Reads::default();
    srcs.iter().all(|src| reads.admit(src))
}

/// An interpolation of which only the first channel is used needs two slots.
fn narrow(inst: &mut Inst) {
    let Kind::Slots { op, first } = &mut inst.kind else { return };
    (*op, *first) = match (*op, &inst.dsts[..]) {
        (AluOp::InterpXy, [_, None, _, _]) => (AluOp::InterpX, 0),
        (AluOp::InterpZw, [_, _, _, None]) => (AluOp::InterpZ, 2),
        _ => return,
    };
    let first = usize::from(*first);
    inst.dsts = inst.dsts[first..first + 2].into();
    inst.srcs = inst.srcs[2 * first..2 * first + 4].into();
}

fn legalize_alu(shader: &mut Shader, mut inst: Inst, out: &mut Vec<Inst>) -> Result<(), CompileError> {
    let (op, _) = inst.opcode();
    if !op.is_on(shader.chip) {
        return Err(CompileError::Unsupported { op, chip: shader.chip });
    }
    if inst.is_free_sum() {
        out.push(inst);
        return Ok(());
    }
    let is_relative = inst.address().is_some();
    let is_trans = op.slots(shader.chip.generation()) == Some(Slots::Trans);
    let mut reads = Reads::default();
    let mut copies = SmallVec::<[(Src, Src); 4]>::new();
    for (index, src) in inst.srcs.iter_mut().enumerate() {
        let fits = match src.value {
            _ if (src.abs && op.is_op3()) || ((src.neg || src.abs) && op.input() == Type::Int) => false,
            Value::Constant { .. } | Value::Literal(_) if is_trans && index >= TRANS_CONSTANTS => false,
            // A write through the address register cannot wait for a clause that has its constant.
            Value::Constant { .. } if is_relative => false,
            _ => reads.admit(src),
        };
        if !fits {
            *src = copies.iter().find(|copy| copy.0 == *src).map(|copy| copy.1).unwrap_or_else(|| {
                let reg = shader.reg();
                out.push(Inst::copy(reg, *src));
                copies.push((*src, reg.into()));
                reg.into()
            });
        }
    }
    match &mut inst.kind {
        Kind::Alu { modifiers, .. } if op.is_op3() && modifiers.omod != Omod::None => {
            let unscaled = shader.reg();
            let kind = Kind::Alu { op: AluOp::Mov, modifiers: std::mem::take::<Modifiers>(modifiers) };
            let scale = Inst::new(kind, &[unscaled.into()], &[inst.dsts[0].replace(unscaled)]);
            out.extend([inst, scale]);
        }
        _ => out.push(inst),
    }
    Ok(())
}

pub fn legalize(shader: &mut Shader) -> Result<(), CompileError> {
    for block in 0..shader.blocks.len() {
        let mut out = Vec::with_capacity(shader.blocks[block].insts.len());
        for mut inst in std::mem::take(&mut shader.blocks[block].insts) {
            if inst.is_alu() {
                narrow(&mut inst);
                legalize_alu(shader, inst, &mut out)?;
            } else {
                out.push(inst);
            }
        }
        shader.blocks[block].insts = out;
    }
    Ok(())
}
