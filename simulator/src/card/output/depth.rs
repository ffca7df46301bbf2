//! The depth block: the depth and stencil tests, fast clears, decompression, and copies to the colour block.

use std::collections::BTreeMap;

use tepui_pipe::format::Numeric;
use tepui_r600::registers::*;

use super::depth_buffer::DepthBuffer;
use super::htile::State;
use super::stencil::Face;
use super::{Compare, Exports, Fragment, each};
use crate::card::surface::Place;
use crate::card::{Board, Fault, Memory, Registers};

#[derive(Default)]
pub struct DepthStencil {
    /// `None` if the draw has no use for it.
    buffer: Option<DepthBuffer>,
    compare: Option<Compare>,
    writes: bool,
    faces: Option<[Face; 2]>,
    exports_depth: bool,
    exports_stencil: bool,
    decompresses: bool,
    copied_sample: Option<u32>,
    /// In a fast clear, the pixels that it has covered in each tile, by slice, row and column.
    cleared: Option<BTreeMap<[u32; 3], u64>>,
}

impl DepthStencil {
    pub fn new(board: &Board, registers: &Registers, memory: &Memory, samples: u32) -> Result<Self, Fault> {
        use DB_RENDER_CONTROL::*;
        let flag = |field| registers.flag(field);
        if flag(STENCIL_CLEAR_ENABLE)? {
            return Err(Fault::not_modelled(STENCIL_CLEAR_ENABLE));
        }
        let mut state = Self {
            exports_depth: flag(DB_SHADER_CONTROL::Z_EXPORT_ENABLE)?,
            exports_stencil: flag(DB_SHADER_CONTROL::STENCIL_REF_EXPORT_ENABLE)?,
            decompresses: flag(DEPTH_COMPRESS_DISABLE)?,
            ..Self::default()
        };
        let (tests_depth, tests_stencil) = (flag(DB_DEPTH_CONTROL::Z_ENABLE)?, flag(DB_DEPTH_CONTROL::STENCIL_ENABLE)?);
        let copies = flag(DEPTH_COPY)? || flag(STENCIL_COPY)?;
        if tests_depth || tests_stencil || copies || state.decompresses {
            state.buffer = DepthBuffer::new(board, registers, memory, samples)?;
        }
        let Some(buffer) = &state.buffer else { return Ok(state) };
        if tests_depth {
            state.compare = Some(Compare(registers.get(DB_DEPTH_CONTROL::ZFUNC)?));
            state.writes = flag(DB_DEPTH_CONTROL::Z_WRITE_ENABLE)?;
        }
        if tests_stencil && buffer.stencil.is_some() {
            state.faces = Some(Face::both(registers)?);
        }
        state.copied_sample = copies.then_some(registers.get(COPY_SAMPLE)? % samples);
        state.cleared = (flag(DEPTH_CLEAR_ENABLE)? && buffer.htile.is_some()).then(BTreeMap::new);
        Ok(state)
    }

    pub fn takes_exports(&self) -> bool {
        self.exports_depth || self.exports_stencil
    }

    pub fn is_copied(&self) -> bool {
        self.copied_sample.is_some()
    }

    /// A fragment's depth as it would be stored.
    #[inline]
    fn incoming(buffer: &DepthBuffer, fragment: &Fragment, depth: f32) -> u32 {
        buffer.channel.pack(depth.max(fragment.depth_range[0]).min(fragment.depth_range[1]).to_bits())
    }

    #[inline]
    fn passes(buffer: &DepthBuffer, compare: Compare, incoming: u32, stored: u32) -> bool {
        if buffer.channel.numeric == Numeric::Float {
            compare.passes(f32::from_bits(incoming), f32::from_bits(stored))
        } else {
            compare.passes(incoming, stored)
        }
    }

    pub fn may_pass(&self, memory: &Memory, fragment: &Fragment) -> Result<bool, Fault> {
        let Some(buffer) = self.buffer.as_ref().filter(|_| !self.decompresses && !self.is_copied()) else {
            return Ok(true);
        };
        if let (Some(faces), Some(plane)) = (&self.faces, &buffer.stencil) {
            if self.exports_stencil || faces.iter().any(Face::writes) {
                return Ok(true);
            }
            let stencils = plane.get(memory, buffer.find(memory, fragment)?.0)?;
            let face = &faces[usize::from(!fragment.front)];
            if !each(fragment.coverage & 0xff).any(|sample| face.test(stencils[sample as usize] as u8, true).0) {
                return Ok(false);
            }
        }
        // Under the other comparisons, an earlier fragment's write can only hide this one further.
        let only_hides = |compare: &Compare| ![Compare::ALWAYS, Compare::NOT_EQUAL].contains(compare);
        let Some(compare) = self.compare.filter(|compare| only_hides(compare) && !self.exports_depth) else {
            return Ok(true);
        };
        let (at, state) = buffer.find(memory, fragment)?;
        let stored = buffer.get(memory, at, state)?;
        for sample in each(fragment.coverage & ((1 << buffer.samples()) - 1)) {
            let incoming = Self::incoming(buffer, fragment, fragment.depth[sample as usize]);
            if Self::passes(buffer, compare, incoming, stored[sample as usize]) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tests and updates the covered samples, and gives those that pass.
    #[inline]
    pub fn test(
        &mut self,
        memory: &mut Memory,
        fragment: &Fragment,
        coverage: u32,
        exports: &Exports,
    ) -> Result<u32, Fault> {
        let Some(buffer) = &self.buffer else { return Ok(coverage) };
        let (at, mut state) = buffer.find(memory, fragment)?;
        if self.decompresses {
            buffer.convert(memory, at, &mut state, State::Expanded)?;
        }
        let mut writes = self.writes;
        if let Some(cleared) = self.cleared.as_mut().filter(|_| coverage.count_ones() == buffer.samples()) {
            *cleared.entry([at.slice, at.y / 8, at.x / 8]).or_default() |= 1 << (at.y % 8 * 8 + at.x % 8);
            writes = false;
        }
        let mut depths = fragment.depth;
        if self.exports_depth {
            depths = [f32::from_bits(exports.awaited(0, DB_SHADER_CONTROL::Z_EXPORT_ENABLE)?); 8];
        }
        let mut face = self.faces.map(|faces| faces[usize::from(!fragment.front)]);
        if let Some(face) = face.as_mut().filter(|_| self.exports_stencil) {
            face.reference = exports.awaited(1, DB_SHADER_CONTROL::STENCIL_REF_EXPORT_ENABLE)? as u8;
        }

        let compare = self.compare.filter(|&compare| compare != Compare::ALWAYS);
        let is_whole = coverage.count_ones() == buffer.samples();
        let reads = compare.is_some() || (writes && !(is_whole && face.is_none()));
        let mut stored = if reads { buffer.get(memory, at, state)? } else { [0; 8] };
        let stencil = face.zip(buffer.stencil.as_ref());
        let mut stencils = stencil.map_or(Ok([0; 8]), |(_, plane)| plane.get(memory, at))?;
        let (mut passed, mut stencil_changed) = (0, false);
        for sample in each(coverage).map(|sample| sample as usize) {
            let incoming = if reads || writes { Self::incoming(buffer, fragment, depths[sample]) } else { 0 };
            let mut passes = compare.is_none_or(|compare| Self::passes(buffer, compare, incoming, stored[sample]));
            if let Some((face, _)) = &stencil {
                let (stencil_passes, new) = face.test(stencils[sample] as u8, passes);
                stencil_changed |= std::mem::replace(&mut stencils[sample], new.into()) != new.into();
                passes &= stencil_passes;
            }
            if passes {
                stored[sample] = incoming;
                passed |= 1 << sample;
            }
        }
        if let Some((_, plane)) = stencil.filter(|_| stencil_changed) {
            plane.set(memory, at, &stencils)?;
        }
        if writes && passed != 0 {
            buffer.set(memory, at, &mut state, stored)?;
        }
        Ok(passed)
    }

    /// The depth and the stencil value that go to the colour block.
    pub fn copy(&self, memory: &Memory, fragment: &Fragment) -> Result<[u32; 4], Fault> {
        let (Some(buffer), Some(sample)) = (&self.buffer, self.copied_sample) else { return Ok([0; 4]) };
        let (at, state) = buffer.find(memory, fragment)?;
        let stencils = buffer.stencil.as_ref().map_or(Ok([0; 8]), |plane| plane.get(memory, at))?;
        let depths = buffer.get(memory, at, state)?;
        Ok([buffer.channel.unpack(depths[sample as usize]), stencils[sample as usize], 0, 0])
    }

    /// Ends a fast clear: a whole tile is only marked, and the rest is written.
    pub fn finish(&mut self, memory: &mut Memory) -> Result<(), Fault> {
        let (Some(buffer), Some(cleared)) = (&self.buffer, self.cleared.take()) else { return Ok(()) };
        for ([slice, row, column], pixels) in cleared {
            let tile = Place { x: column * 8, y: row * 8, slice };
            let mut state = buffer.state(memory, tile)?;
            match &buffer.htile {
                Some(htile) if pixels == u64::MAX => htile.set(memory, tile, State::Cleared)?,
                _ => {
                    for (_, at) in tile.whole_tile().enumerate().filter(|(pixel, _)| pixels >> pixel & 1 != 0) {
                        buffer.set(memory, at, &mut state, [buffer.clear_value; 8])?;
                    }
                }
            }
        }
        Ok(())
    }
}
