//! The colour block: it draws exports into the targets, or makes one of its special passes over them.

use tepui_pipe::format::Numeric;
use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::blend::{Blend, logic_op};
use super::color_buffer::ColorBuffer;
use super::{Exports, Fragment};
use crate::card::{Board, Fault, Memory, Registers};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Disabled,
    Normal,
    /// Fills cleared tiles and their FMASK, for a sampler that reads FMASK or a buffer that has none.
    Eliminate,
    /// Also stores every sample in its own place.
    Expand,
    /// Averages the samples of the first target into the second.
    Resolve,
}

impl Mode {
    fn new(registers: &Registers) -> Result<Self, Fault> {
        let is_new = registers.generation() >= Generation::Evergreen;
        let field = if is_new { CB_COLOR_CONTROL::MODE } else { CB_COLOR_CONTROL::SPECIAL_OP };
        Ok(match (is_new, registers.get(field)?) {
            (true, cb_mode::DISABLE) | (false, special_op::DISABLE) => Self::Disabled,
            (true, cb_mode::NORMAL) | (false, special_op::NORMAL) => Self::Normal,
            (true, cb_mode::ELIMINATE_FAST_CLEAR | cb_mode::FMASK_DECOMPRESS) => Self::Eliminate,
            (true, cb_mode::DECOMPRESS) | (false, special_op::EXPAND_SAMPLES) => Self::Expand,
            (true, cb_mode::RESOLVE) | (false, special_op::RESOLVE_BOX) => Self::Resolve,
            (_, other) => return Err(Fault::not_modelled(format_args!("{field} {other}"))),
        })
    }
}

struct Target {
    buffer: ColorBuffer,
    export: usize,
    blend: Option<Blend>,
    rop: u32,
    /// The bits of an element that stay as they are.
    kept: u128,
}

impl Target {
    #[inline]
    fn write(
        &mut self,
        memory: &mut Memory,
        pixel: [u32; 3],
        coverage: u32,
        sources: [[u32; 4]; 2],
    ) -> Result<(), Fault> {
        let at = self.buffer.reach(memory, pixel)?;
        let view = &self.buffer.view;
        let reads = self.blend.is_some() || self.rop != rop3::COPY || self.kept != 0;
        let plain = if self.blend.is_none() { view.encode(sources[0]) } else { 0 };
        self.buffer.update(memory, at, coverage, reads, |old| {
            let mut new =
                self.blend.as_ref().map_or(plain, |blend| view.encode(blend.apply(&sources, view.decode(old))));
            if self.rop != rop3::COPY {
                new = logic_op(self.rop, new, old);
            }
            new & !self.kept | old & self.kept
        })
    }
}

pub struct Colors {
    mode: Mode,
    targets: Vec<Target>,
    /// From Evergreen on, the block waits for each export that `CB_SHADER_MASK` announces.
    awaits_exports: bool,
}

impl Colors {
    pub fn new(board: &Board, registers: &Registers, memory: &Memory, samples: u32) -> Result<Self, Fault> {
        let mode = Mode::new(registers)?;
        let masks = match mode {
            Mode::Disabled => 0,
            Mode::Normal if !registers.flag(DB_RENDER_CONTROL::DEPTH_COPY)? => {
                registers.get(CB_TARGET_MASK)? & registers.get(CB_SHADER_MASK)?
            }
            Mode::Resolve => 0xff,
            _ => registers.get(CB_TARGET_MASK)?,
        };
        let mut targets: Vec<Target> = Vec::new();
        for index in 0..8 {
            let components = masks >> (4 * index) & 0xf;
            let info = |field: Field| registers.flag(field.at(index));
            if components == 0 || !info(CB_COLOR_INFO::FORMAT)? || info(CB_COLOR_INFO::RAT)? {
                continue;
            }
            let samples = if mode == Mode::Resolve && index == 1 { 1 } else { samples };
            let buffer = ColorBuffer::new(board, registers, memory, index, samples)?;
            let numeric = buffer.view.codec.channels[0].numeric;
            let blend = Blend::new(registers, index, numeric)?;
            let two_sources = blend.as_ref().is_some_and(Blend::has_two_sources);
            targets.push(Target {
                export: if registers.flag(CB_COLOR_CONTROL::MULTIWRITE_ENABLE)? { 0 } else { index as usize },
                blend,
                rop: if numeric == Numeric::Float { rop3::COPY } else { registers.get(CB_COLOR_CONTROL::ROP3)? },
                kept: buffer.view.mask(!components),
                buffer,
            });
            // The second source takes the place of the other targets.
            if two_sources {
                break;
            }
        }
        if mode == Mode::Resolve && targets.len() != 2 {
            return Err(Fault::Invalid("a resolve needs a format in CB_COLOR_INFO[0] and [1]".into()));
        }
        Ok(Self { mode, targets, awaits_exports: board.generation() >= Generation::Evergreen })
    }

    pub fn take_exports(&self) -> bool {
        self.mode == Mode::Normal && !self.targets.is_empty()
    }

    #[inline]
    pub fn write(
        &mut self,
        memory: &mut Memory,
        fragment: &Fragment,
        coverage: u32,
        exports: &Exports,
    ) -> Result<(), Fault> {
        let pixel = [fragment.x, fragment.y, fragment.layer];
        if self.mode == Mode::Resolve {
            return self.resolve(memory, pixel);
        }
        for target in &mut self.targets {
            if self.mode != Mode::Normal {
                let at = target.buffer.reach(memory, pixel)?;
                if self.mode == Mode::Expand {
                    target.buffer.expand(memory, at)?;
                }
            } else if let Some(color) = exports.color(target.export) {
                let second = target.blend.as_ref().and_then(|_| exports.color(1));
                target.write(memory, pixel, coverage, [color, second.unwrap_or_default()])?;
            } else if self.awaits_exports {
                let export = target.export;
                return Err(Fault::hang(format_args!(
                    "CB_SHADER_MASK has colour {export}, which the shader does not export"
                )));
            }
        }
        Ok(())
    }

    /// Takes depth and stencil from the depth block, as red and green.
    pub fn write_copy(
        &mut self,
        memory: &mut Memory,
        fragment: &Fragment,
        coverage: u32,
        value: [u32; 4],
    ) -> Result<(), Fault> {
        let pixel = [fragment.x, fragment.y, fragment.layer];
        self.targets.first_mut().map_or(Ok(()), |target| target.write(memory, pixel, coverage, [value; 2]))
    }

    fn resolve(&mut self, memory: &mut Memory, pixel: [u32; 3]) -> Result<(), Fault> {
        let from = &mut self.targets[0].buffer;
        let at = from.reach(memory, pixel)?;
        let samples = &from.samples(memory, at)?[..from.view.surface.samples as usize];
        let mut color = from.view.decode(samples[0]);
        if !from.view.codec.channels[0].is_integer() && samples.iter().any(|&sample| sample != samples[0]) {
            let share =
                |sample, component: usize| f32::from_bits(from.view.decode(sample)[component]) / samples.len() as f32;
            color = std::array::from_fn(|at| samples.iter().map(|&sample| share(sample, at)).sum::<f32>().to_bits());
        }
        let to = &mut self.targets[1].buffer;
        let at = to.reach(memory, pixel)?;
        to.update(memory, at, 1, false, |_| to.view.encode(color))
    }
}
