//! The alpha test and alpha to mask, which both look at the first export.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::{Compare, Exports, Fragment};
use crate::card::{Fault, Registers};

/// The bits of a float that an export of 16 bits to a channel drops.
const BELOW_A_HALF: u32 = 0x1fff;

pub struct Alpha {
    test: Option<(Compare, f32)>,
    dropped_bits: u32,
    /// Two bits for each pixel of a quad: the quarters of a sample to add before rounding down.
    mask_offsets: Option<u32>,
    samples: u32,
}

impl Alpha {
    pub fn new(registers: &Registers, samples: u32) -> Result<Self, Fault> {
        let tests = registers.flag(SX_ALPHA_TEST_CONTROL::ALPHA_TEST_ENABLE)?
            && !registers.flag(SX_ALPHA_TEST_CONTROL::ALPHA_TEST_BYPASS)?;
        let mut test = None;
        if tests {
            test = Some((Compare(registers.get(SX_ALPHA_TEST_CONTROL::ALPHA_FUNC)?), registers.float(SX_ALPHA_REF)?));
        }
        let halves = registers.generation() >= Generation::Evergreen
            && registers.get(CB_COLOR_INFO::SOURCE_FORMAT)? == source_format::HALF;
        let masks = registers.flag(DB_ALPHA_TO_MASK::ALPHA_TO_MASK_ENABLE)?
            && !registers.flag(DB_SHADER_CONTROL::ALPHA_TO_MASK_DISABLE)?;
        let mask_offsets = masks.then_some(registers.get(DB_ALPHA_TO_MASK::OFFSETS)?);
        Ok(Self { test, dropped_bits: if halves { BELOW_A_HALF } else { 0 }, mask_offsets, samples })
    }

    pub fn takes_exports(&self) -> bool {
        self.test.is_some() || self.mask_offsets.is_some()
    }

    /// The samples that are left.
    #[inline]
    pub fn coverage(&self, fragment: &Fragment, exports: &Exports) -> u32 {
        let all = (1 << self.samples) - 1;
        let Some([.., alpha]) = exports.colors[0].filter(|_| self.takes_exports()) else { return all };
        let alpha = f32::from_bits(alpha.or_garbage() & !self.dropped_bits);
        if self.test.is_some_and(|(compare, reference)| !compare.passes(alpha, reference)) {
            return 0;
        }
        let Some(offsets) = self.mask_offsets else { return all };
        let quarters = offsets >> (2 * (fragment.x & 1) + 4 * (fragment.y & 1)) & 3;
        (1 << (alpha.clamp(0.0, 1.0) * self.samples as f32 + quarters as f32 / 4.0) as u32) - 1
    }
}
