//! What happens to a shaded pixel: the alpha test, depth and stencil, and the colour buffers.

mod alpha;
mod blend;
mod cmask;
mod color;
mod color_buffer;
mod compare;
mod depth;
mod depth_buffer;
mod htile;
mod stencil;

pub(super) use compare::Compare;

use alpha::Alpha;
use color::Colors;
use depth::DepthStencil;
use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::{Board, Fault, Memory, Registers};
use crate::shader::Word;

/// What the rasteriser knows of one pixel.
#[derive(Clone, Copy, Debug)]
pub struct Fragment {
    pub x: u32,
    pub y: u32,
    pub layer: u32,
    pub front: bool,
    /// A bit for each sample.
    pub coverage: u32,
    /// Of each sample, not yet clamped.
    pub depth: [f32; 8],
    pub depth_range: [f32; 2],
}

/// What the pixel shader gave. A program may leave its results undefined, so they are garbage here, and no fault.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exports {
    pub colors: [Option<[Word; 4]>; 8],
    /// Depth, the stencil reference and the coverage.
    pub depth: Option<[Word; 4]>,
}

impl Exports {
    #[inline]
    fn color(&self, index: usize) -> Option<[u32; 4]> {
        let [red, green, blue, alpha] = self.colors[index]?;
        Some([red.or_garbage(), green.or_garbage(), blue.or_garbage(), alpha.or_garbage()])
    }

    /// One channel of the export for the depth block, which has been told to wait for it.
    fn awaited(&self, channel: usize, by: Field) -> Result<u32, Fault> {
        let export =
            self.depth.ok_or_else(|| Fault::hang(format_args!("{by} is set, but the shader has no such export")));
        Ok(export?[channel].or_garbage())
    }
}

/// The state of one draw.
pub struct Output {
    alpha: Alpha,
    exports_coverage: bool,
    depth: DepthStencil,
    colors: Colors,
    needs_shader: bool,
    /// Whether the shader has side effects, which it must have for hidden pixels too.
    shades_hidden: bool,
    counts: bool,
    passed: u64,
}

/// The samples of a set, in order.
fn each(coverage: u32) -> impl Iterator<Item = u32> {
    (0..u32::BITS - coverage.leading_zeros()).filter(move |sample| coverage >> sample & 1 != 0)
}

impl Output {
    pub fn new(board: &Board, registers: &Registers, memory: &Memory) -> Result<Self, Fault> {
        let log_samples = registers.get(PA_SC_AA_CONFIG::MSAA_NUM_SAMPLES)?;
        if log_samples > 3 {
            return Err(Fault::not_modelled("more than 8 samples"));
        }
        let samples = 1 << log_samples;
        let alpha = Alpha::new(registers, samples)?;
        let depth = DepthStencil::new(board, registers, memory, samples)?;
        let colors = Colors::new(board, registers, memory, samples)?;

        let shader = |field| registers.flag(field);
        let exports_coverage = shader(DB_SHADER_CONTROL::MASK_EXPORT_ENABLE)?;
        let shades_hidden = shader(DB_SHADER_CONTROL::EXEC_ON_HIER_FAIL)?;
        let needs_shader = (colors.take_exports() && !depth.is_copied())
            || alpha.takes_exports()
            || depth.takes_exports()
            || exports_coverage
            || shades_hidden
            || shader(DB_SHADER_CONTROL::EXEC_ON_NOOP)?
            || shader(DB_SHADER_CONTROL::KILL_ENABLE)?;
        let counts = !registers.flag(if board.generation() < Generation::Evergreen {
            DB_RENDER_CONTROL::ZPASS_INCREMENT_DISABLE
        } else {
            DB_COUNT_CONTROL::ZPASS_INCREMENT_DISABLE
        })?;
        Ok(Self { alpha, exports_coverage, depth, colors, needs_shader, shades_hidden, counts, passed: 0 })
    }

    /// If not, [`Self::write`] reads no export.
    pub fn needs_shader(&self) -> bool {
        self.needs_shader
    }

    /// Whether the fragment may change anything, whatever its shader gives and whatever fragments of this draw are
    /// written before it.
    pub fn may_pass(&self, memory: &Memory, fragment: &Fragment) -> Result<bool, Fault> {
        Ok(self.shades_hidden || self.depth.may_pass(memory, fragment)?)
    }

    pub fn write(&mut self, memory: &mut Memory, fragment: &Fragment, exports: &Exports) -> Result<(), Fault> {
        let mut coverage = fragment.coverage & self.alpha.coverage(fragment, exports);
        if self.exports_coverage {
            coverage &= exports.awaited(2, DB_SHADER_CONTROL::MASK_EXPORT_ENABLE)?;
        }
        if coverage == 0 {
            return Ok(());
        }
        if self.depth.is_copied() {
            let value = self.depth.copy(memory, fragment)?;
            return self.colors.write_copy(memory, fragment, coverage, value);
        }
        coverage = self.depth.test(memory, fragment, coverage, exports)?;
        if coverage == 0 {
            return Ok(());
        }
        self.passed += u64::from(coverage.count_ones());
        self.colors.write(memory, fragment, coverage, exports)
    }

    /// Ends the draw, and gives how many samples it adds to the occlusion counter.
    pub fn finish(&mut self, memory: &mut Memory) -> Result<u64, Fault> {
        self.depth.finish(memory)?;
        Ok(if self.counts { self.passed } else { 0 })
    }
}
