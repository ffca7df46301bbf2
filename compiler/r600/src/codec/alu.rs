//! The formats of ALU instructions.

use super::coder::{Coder, Field, extract};
use crate::Generation::{self, Evergreen, R600};
use crate::ops::{LDS, OP3};
use crate::{Alu, AluOp, Sel, Special, Src};

/// The three-operand opcode under which the LDS instructions have their own.
const LDS_INDEXED: u16 = 0x11;
const KCACHE_BASES: [u32; 4] = [128, 160, 256, 288];
const CFILE_BASE: u32 = 256;
const PARAM_BASE: u32 = 448;
const NAMED_BASE: u32 = 248;
const NAMED: [Sel; 8] = [Sel::Zero, Sel::One, Sel::OneInt, Sel::MinusOneInt, Sel::Half, Sel::Literal, Sel::Pv, Sel::Ps];

impl Field for Sel {
    fn to_bits(self, generation: Generation) -> Option<u32> {
        let bits = match self {
            Self::Gpr(gpr) => gpr.into(),
            Self::Kcache { set, index } => KCACHE_BASES.get(usize::from(set))? + u32::from(index),
            Self::Cfile(index) => CFILE_BASE + u32::from(index),
            Self::Param(index) => PARAM_BASE + u32::from(index),
            Self::Special(special) => special.to_bits(generation)?,
            _ => NAMED_BASE + NAMED.iter().position(|&sel| sel == self)? as u32,
        };
        (Self::from_bits(bits, generation) == Some(self)).then_some(bits)
    }

    fn from_bits(bits: u32, generation: Generation) -> Option<Self> {
        Some(match bits {
            0..128 => Self::Gpr(bits as u8),
            192..NAMED_BASE => Self::Special(Special::from_bits(bits, generation)?),
            NAMED_BASE..CFILE_BASE => NAMED[(bits - NAMED_BASE) as usize],
            CFILE_BASE.. if generation < Evergreen => Self::Cfile((bits - CFILE_BASE) as u8),
            PARAM_BASE..=480 => Self::Param((bits - PARAM_BASE) as u8),
            _ => {
                let set = KCACHE_BASES.iter().position(|&base| base == bits & !31)?;
                Self::Kcache { set: set as u8, index: bits as u8 & 31 }
            }
        })
    }
}

/// Where the two-operand encoding's opcode starts in the second dword.
fn op2_low(generation: Generation) -> u32 {
    if generation == R600 { 8 } else { 7 }
}

/// The number in the opcode table of the instruction in `word`.
pub(super) fn opcode(generation: Generation, word: u64) -> u16 {
    let high = word >> 32;
    match extract(high, 13, 5) {
        0..4 => extract(high, op2_low(generation), 18 - op2_low(generation)),
        LDS_INDEXED if generation >= Evergreen => LDS | extract(high, 21, 6),
        code => OP3 | code,
    }
}

fn source(c: &mut Coder, low: u32, src: &mut Src, op: AluOp) {
    c.field(low..=low + 8, &mut src.sel);
    c.flag(low + 9, &mut src.rel);
    c.field(low + 10..=low + 11, &mut src.chan);
    c.flag_if(!op.is_lds(), low + 12, &mut src.neg);
}

/// Everything but the opcode, which chooses the format and is known beforehand as `code`.
pub(super) fn instruction(c: &mut Coder, alu: &mut Alu, code: u16, last: &mut bool) {
    let (op2, lds) = (code & (OP3 | LDS) == 0, code & LDS != 0);
    source(c, 0, &mut alu.src[0], alu.op);
    source(c, 13, &mut alu.src[1], alu.op);
    c.field(26..=28, &mut alu.index_mode);
    c.field(29..=30, &mut alu.pred);
    c.flag(31, last);

    c.dword(1);
    let low = op2_low(c.generation);
    c.flag_if(op2, 0, &mut alu.src[0].abs);
    c.flag_if(op2, 1, &mut alu.src[1].abs);
    c.absent(&alu.src[2].abs);
    c.flag_if(op2, 2, &mut alu.update_exec_mask);
    c.flag_if(op2, 3, &mut alu.update_pred);
    c.field_if(op2, low - 2..=low - 1, &mut alu.omod);
    c.field(18..=20, &mut alu.bank_swizzle);
    c.field(29..=30, &mut alu.dst.chan);
    c.flag_if(!lds, 28, &mut alu.dst.rel);
    c.flag_if(!lds, 31, &mut alu.clamp);
    if op2 {
        c.flag(4, &mut alu.dst.write);
        c.fixed(low..=17, code.into());
    } else {
        source(c, 0, &mut alu.src[2], alu.op);
        c.require(lds || alu.dst.write, "an instruction of three operands always writes");
        c.fixed(13..=17, if lds { LDS_INDEXED } else { code & !OP3 }.into());
    }
    if lds {
        c.fixed(21..=26, (code & !LDS).into());
        c.scattered(&[59..=59, 44..=44, 60..=60, 63..=63, 12..=12, 25..=25], &mut alu.lds_offset);
    } else {
        c.field(21..=27, &mut alu.dst.gpr);
        c.absent(&alu.lds_offset);
    }
}
