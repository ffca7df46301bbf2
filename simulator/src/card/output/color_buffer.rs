//! A colour buffer's memory, with its fast clear and its compressed samples.
//!
//! A cleared tile is filled only when a draw reaches it, and a pixel whose samples are all alike stores one of them.
//! So whoever reads the memory without the pass that expands it gets old bytes, as on a card.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::cmask::{CLEARED, Cmask, EXPANDED};
use super::each;
use crate::card::surface::{Banking, ColorSurface, Fmask, Place, Tiling, load, store};
use crate::card::{Board, Cache, Fault, Memory, Registers, Span};

pub struct ColorBuffer {
    pub view: ColorSurface,
    span: Span,
    cmask: Option<Cmask>,
    fmask: Option<Fmask>,
    /// `None` before Evergreen.
    clear_color: Option<u128>,
    /// The tile that was last made valid.
    ready: Option<Place>,
}

impl ColorBuffer {
    pub fn new(
        board: &Board,
        registers: &Registers,
        memory: &Memory,
        target: u32,
        samples: u32,
    ) -> Result<Self, Fault> {
        let get = |field: Field| registers.get(field.at(target));
        let view = ColorSurface::new(board, registers, target, samples)?;
        let span = memory.open_at(registers, CB_COLOR_BASE.at(target), Cache::Color)?;
        let mut buffer = Self { view, span, cmask: None, fmask: None, clear_color: None, ready: None };
        let surface = &buffer.view.surface;

        let old_mode = get(CB_COLOR_INFO::TILE_MODE)?;
        let compressed = old_mode == 2 || get(CB_COLOR_INFO::COMPRESSION)? != 0;
        let is_new = board.generation() >= Generation::Evergreen;
        if compressed || old_mode == 1 || get(CB_COLOR_INFO::FAST_CLEAR)? != 0 {
            buffer.cmask = Some(Cmask::new(board, registers, memory, target, surface)?);
            let [low, high] = [CB_COLOR_CLEAR_WORD0, CB_COLOR_CLEAR_WORD1].map(|word| get(word.into()));
            let color = u128::from(high?) << 32 | u128::from(low?);
            buffer.clear_color = (is_new && surface.bytes <= 8).then_some(color);
        }
        if compressed && samples > 1 {
            let span = memory.open_at(registers, CB_COLOR_FMASK.at(target), Cache::Color)?;
            buffer.fmask = Some(if is_new {
                let banking = Banking { height: get(CB_COLOR_ATTRIB::FMASK_BANK_HEIGHT)?, ..buffer.view.banking };
                let height = (get(CB_COLOR_FMASK_SLICE::TILE_MAX)? + 1) * 64 / surface.pitch;
                Fmask::new(span, surface, height, Tiling::new(board, get(CB_COLOR_INFO::ARRAY_MODE)?, banking)?)
            } else {
                Fmask::new(span, surface, surface.height, Tiling::Micro)
            });
        }
        Ok(buffer)
    }

    /// Finds a pixel, and makes the memory and the FMASK of its tile valid.
    #[inline]
    pub fn reach(&mut self, memory: &mut Memory, [x, y, layer]: [u32; 3]) -> Result<Place, Fault> {
        let at = Place { x, y, slice: self.view.first_slice.saturating_add(layer).min(self.view.last_slice) };
        self.view.surface.must_hold(at, CB_COLOR_PITCH.name)?;
        if self.cmask.is_some() && self.ready.replace(at.tile()) != Some(at.tile()) {
            self.make_valid(memory, at)?;
        }
        Ok(at)
    }

    fn make_valid(&self, memory: &mut Memory, tile: Place) -> Result<(), Fault> {
        let Some(cmask) = &self.cmask else { return Ok(()) };
        let state = cmask.get(memory, tile)?;
        if state == EXPANDED {
            return Ok(());
        }
        for at in tile.whole_tile() {
            if state == CLEARED {
                let missing = || Fault::not_modelled("fast clears of 128 bits, or before Evergreen");
                self.set(memory, at, 0, self.clear_color.ok_or_else(missing)?)?;
            }
            if let Some(fmask) = &self.fmask {
                fmask.set(memory, at, 0)?;
            }
        }
        cmask.mark_expanded(memory, tile)
    }

    #[inline]
    fn get(&self, memory: &Memory, at: Place, fragment: u32) -> Result<u128, Fault> {
        let surface = &self.view.surface;
        memory.read(self.span, surface.offset(at, fragment), surface.bytes as usize).map(load)
    }

    #[inline]
    fn set(&self, memory: &mut Memory, at: Place, fragment: u32, element: u128) -> Result<(), Fault> {
        let surface = &self.view.surface;
        memory.write(self.span, surface.offset(at, fragment), surface.bytes as usize).map(|to| store(to, element))
    }

    /// What each sample of a pixel holds.
    pub fn samples(&self, memory: &Memory, at: Place) -> Result<[u128; 8], Fault> {
        let count = self.view.surface.samples;
        let fragments = self.fmask.as_ref().map_or(Ok(Fmask::one_each(count)), |fmask| fmask.get(memory, at))?;
        if fragments == 0 {
            return self.get(memory, at, 0).map(|element| [element; 8]);
        }
        let mut samples = [0; 8];
        for sample in 0..count {
            samples[sample as usize] = self.get(memory, at, fragments >> (4 * sample) & 0xf)?;
        }
        Ok(samples)
    }

    /// Gives each sample of a pixel the fragment of its own number.
    pub fn expand(&self, memory: &mut Memory, at: Place) -> Result<(), Fault> {
        let count = self.view.surface.samples;
        let Some(fmask) = &self.fmask else { return Ok(()) };
        if fmask.get(memory, at)? == Fmask::one_each(count) {
            return Ok(());
        }
        for (sample, element) in (0..count).zip(self.samples(memory, at)?) {
            self.set(memory, at, sample, element)?;
        }
        fmask.set(memory, at, Fmask::one_each(count))
    }

    /// Replaces the covered samples. `new` is given their old bits only if it `reads` them.
    #[inline]
    pub fn update(
        &self,
        memory: &mut Memory,
        at: Place,
        mut coverage: u32,
        reads: bool,
        new: impl Fn(u128) -> u128,
    ) -> Result<(), Fault> {
        if let Some(fmask) = &self.fmask {
            let whole = coverage.count_ones() == self.view.surface.samples;
            if whole && (!reads || fmask.get(memory, at)? == 0) {
                fmask.set(memory, at, 0)?;
                coverage = 1;
            } else {
                self.expand(memory, at)?;
            }
        }
        for sample in each(coverage) {
            let old = if reads { self.get(memory, at, sample)? } else { 0 };
            self.set(memory, at, sample, new(old))?;
        }
        Ok(())
    }
}
