//! The stencil test of one face.

use tepui_r600::registers::*;

use super::Compare;
use crate::card::{Fault, Registers};

#[derive(Clone, Copy)]
pub struct Face {
    compare: Compare,
    /// For a failed stencil test, a failed depth test, and a pass.
    ops: [u32; 3],
    pub reference: u8,
    read_mask: u8,
    write_mask: u8,
}

impl Face {
    /// The front and the back.
    pub fn both(registers: &Registers) -> Result<[Self; 2], Fault> {
        use DB_DEPTH_CONTROL::*;
        let face = |index, [compare, fail, depth_fail, pass]: [Field; 4]| -> Result<Self, Fault> {
            let byte = |field: Field| registers.get(field.at(index)).map(|value| value as u8);
            Ok(Self {
                compare: Compare(registers.get(compare)?),
                ops: [registers.get(fail)?, registers.get(depth_fail)?, registers.get(pass)?],
                reference: byte(DB_STENCILREFMASK::STENCILREF)?,
                read_mask: byte(DB_STENCILREFMASK::STENCILMASK)?,
                write_mask: byte(DB_STENCILREFMASK::STENCILWRITEMASK)?,
            })
        };
        let front = face(0, [STENCILFUNC, STENCILFAIL, STENCILZFAIL, STENCILZPASS])?;
        if !registers.flag(BACKFACE_ENABLE)? {
            return Ok([front; 2]);
        }
        Ok([front, face(1, [STENCILFUNC_BF, STENCILFAIL_BF, STENCILZFAIL_BF, STENCILZPASS_BF])?])
    }

    pub fn writes(&self) -> bool {
        self.write_mask != 0 && self.ops != [stencil_op::KEEP; 3]
    }

    /// Whether the sample passes, and what it then holds.
    #[inline]
    pub fn test(&self, stored: u8, depth_passes: bool) -> (bool, u8) {
        let passes = self.compare.passes(self.reference & self.read_mask, stored & self.read_mask);
        let new = match self.ops[if passes { 1 + usize::from(depth_passes) } else { 0 }] {
            stencil_op::KEEP => stored,
            stencil_op::ZERO => 0,
            stencil_op::REPLACE => self.reference,
            stencil_op::INCR => stored.saturating_add(1),
            stencil_op::DECR => stored.saturating_sub(1),
            stencil_op::INVERT => !stored,
            stencil_op::INCR_WRAP => stored.wrapping_add(1),
            _ => stored.wrapping_sub(1),
        };
        (passes, new & self.write_mask | stored & !self.write_mask)
    }
}
