//! A draw's indices, and the runs that the restart index cuts them into.

use std::ops::Range;

use tepui_r600::registers::*;

use crate::card::{DrawCall, Fault, Gpu, Indices};

pub struct IndexList {
    count: u32,
    /// `None` if they are counted. Those past its end are zero.
    stored: Option<Vec<u32>>,
    restart: Option<u32>,
    offset: u32,
    limits: [u32; 2],
}

impl IndexList {
    pub fn new(gpu: &Gpu, call: &DrawCall) -> Result<Self, Fault> {
        let (registers, size) = (&gpu.registers, call.index_bytes as usize);
        let unpack = |bytes: &[u8]| {
            let index = |bytes: &[u8]| bytes.iter().rfold(0, |index, &byte| index << 8 | u32::from(byte));
            bytes.chunks_exact(size).map(index).collect::<Vec<_>>()
        };
        let stored = match call.indices {
            Indices::Automatic => None,
            Indices::Immediate(words) => {
                Some(unpack(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()))
            }
            Indices::Buffer { span, limit } => {
                Some(unpack(gpu.memory.read(span, 0, call.count.min(limit) as usize * size)?))
            }
        };
        let restarts = stored.is_some() && registers.flag(VGT_MULTI_PRIM_IB_RESET_EN::RESET_EN)?;
        Ok(Self {
            count: call.count,
            stored,
            restart: restarts.then(|| registers.get(VGT_MULTI_PRIM_IB_RESET_INDX)).transpose()?,
            offset: registers.get(VGT_INDX_OFFSET)?,
            limits: [registers.get(VGT_MIN_VTX_INDX)?, registers.get(VGT_MAX_VTX_INDX)?],
        })
    }

    fn index(&self, place: u32) -> u32 {
        self.stored.as_ref().map_or(place, |stored| stored.get(place as usize).copied().unwrap_or(0))
    }

    /// The number that the vertex shader is given.
    pub fn vertex(&self, place: u32) -> u32 {
        self.index(place).wrapping_add(self.offset).max(self.limits[0]).min(self.limits[1])
    }

    pub fn runs(&self) -> impl Iterator<Item = Range<u32>> {
        let mut start = 0;
        std::iter::from_fn(move || {
            let mut rest = Some(start..self.count).filter(|rest| !rest.is_empty())?;
            let cut = self.restart.and_then(|restart| rest.find(|&place| self.index(place) == restart));
            let run = start..cut.unwrap_or(self.count);
            start = run.end.saturating_add(1);
            Some(run)
        })
    }
}
