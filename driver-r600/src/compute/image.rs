//! A kernel's images, copied to rows that the samplers and the colour block can take.

use std::sync::Arc;

use tepui_ir::sampler;
use tepui_pipe::format::Numeric;
use tepui_pipe::{Error, Filter, Format, ImageBinding, Result, Swizzle, TextureDesc, Wrap};
use tepui_r600::registers::*;
use tepui_radeon::{Domain, Memory, Use};
use tepui_translators::r600::FIRST_TEXTURE_RESOURCE;

use super::job::{Job, Way};
use super::state::{Rat, bind_rat};
use crate::buffer::Buffer;
use crate::commands::Commands;
use crate::device::Shared;
use crate::emit::Emit;
use crate::image::{Reading, emit_sampler};
use crate::stage::Stage;

pub struct StagedImage<'a> {
    image: &'a ImageBinding,
    home: Arc<Memory>,
    memory: Arc<Memory>,
    /// In pixels.
    pitch: u32,
}

/// An image with one layer may pass for a plain one, since the layer that is asked for is clamped.
pub fn is_array(image: &ImageBinding) -> bool {
    image.axes < 3 && image.size[2] > 1
}

impl<'a> StagedImage<'a> {
    pub fn new(shared: &Shared, image: &'a ImageBinding) -> Result<Self> {
        let ([width, height, slices], bytes) = (image.size, image.format.info().bytes);
        let pitch = width.next_multiple_of((shared.hardware.group_bytes / bytes as u32).max(64));
        let size = [pitch, height, slices].into_iter().try_fold(bytes, |size, side| size.checked_mul(side as usize));
        let memory =
            shared.allocate(size.ok_or(Error::OutOfMemory)?, shared.hardware.group_bytes as usize, Domain::Vram)?;
        Ok(Self { image, home: Buffer::of(&image.range.buffer).memory_for_kernel(), memory, pitch })
    }

    pub fn carry(&self, job: &mut Job<'_>, way: Way) -> tepui_radeon::Result<()> {
        let ([width, height, slices], pixel) =
            (self.image.size.map(|side| side as usize), self.image.format.info().bytes);
        let ([row, slice], staged_row) = (self.image.pitches.map(|pitch| pitch as usize), self.pitch as usize * pixel);
        let together = if [row, staged_row] == [width * pixel; 2] { height } else { 1 };
        for z in 0..slices {
            for y in (0..height).step_by(together) {
                let home = (&self.home, self.image.range.offset + z * slice + y * row);
                job.carry(way, home, (&self.memory, (z * height + y) * staged_row), together * width * pixel)?;
            }
        }
        Ok(())
    }

    /// One of those for a line, an array of lines, a plane, an array of planes, and a volume.
    fn shape(&self, [line, lines, plane, planes, volume]: [u32; 5]) -> u32 {
        match (self.image.axes, is_array(self.image)) {
            (1, false) => line,
            (1, true) => lines,
            (2, false) => plane,
            (2, true) => planes,
            _ => volume,
        }
    }

    pub fn bind_for_reading(&self, out: &mut Commands, unit: u32) {
        use tex_dim::*;
        let (generation, format, [width, height, slices]) = (out.generation(), self.image.format, self.image.size);
        let Reading { data_format, num_format, is_signed, channels: [x, y, z, w] } = Reading::new(format, format);
        let address = (self.memory.offset() >> 8) as u32;
        let words = [
            fields!(
                generation,
                SQ_TEX_RESOURCE_WORD0 {
                    DIM: self.shape([D1, D1_ARRAY, D2, D2_ARRAY, D3]),
                    PITCH: self.pitch / 8 - 1,
                    TEX_WIDTH: width - 1
                }
            ),
            fields!(
                generation,
                SQ_TEX_RESOURCE_WORD1 {
                    TEX_HEIGHT: height - 1,
                    TEX_DEPTH: slices - 1,
                    ARRAY_MODE: array_mode::LINEAR_ALIGNED
                }
            ),
            address,
            address,
            fields!(
                generation,
                SQ_TEX_RESOURCE_WORD4 {
                    FORMAT_COMP_X: is_signed,
                    FORMAT_COMP_Y: is_signed,
                    FORMAT_COMP_Z: is_signed,
                    FORMAT_COMP_W: is_signed,
                    NUM_FORMAT_ALL: num_format,
                    FORCE_DEGAMMA: format.info().numeric == Numeric::Srgb,
                    DST_SEL_X: x,
                    DST_SEL_Y: y,
                    DST_SEL_Z: z,
                    DST_SEL_W: w
                }
            ),
            fields!(generation, SQ_TEX_RESOURCE_WORD5 { LAST_ARRAY: slices - 1 }),
            0,
            fields!(generation, SQ_TEX_RESOURCE_WORD7 { DATA_FORMAT: data_format, TYPE: resource_type::TEXTURE }),
        ];
        let slot = Stage::Compute.first_resource(generation) + u32::from(FIRST_TEXTURE_RESOURCE) + unit;
        out.set_run(SQ_TEX_RESOURCE_WORD0.at(slot), &words);
        // The second is for the mipmaps, though it has none.
        (0..2).for_each(|_| out.relocate(&self.memory, Use::Read));
    }

    pub fn bind_for_writing(&self, out: &mut Commands, index: u32) {
        use rat_type::*;
        let [width, height, slices] = self.image.size;
        let rat = Rat {
            memory: &self.memory,
            format: self.image.format,
            shape: self.shape([D1, D1_ARRAY, D2, D2_ARRAY, D3]),
            padded_size: [self.pitch, height, slices],
            last: fields!(out.generation(), CB_COLOR_DIM { WIDTH_MAX: width - 1, HEIGHT_MAX: height - 1 }),
        };
        bind_rat(out, index, &rat);
    }
}

/// `bits` are those of [`sampler`]. Whether coordinates are normalised is in the instruction.
pub fn bind_sampler(out: &mut Commands, index: u32, bits: u32) {
    let filter = if bits & sampler::LINEAR != 0 { Filter::Linear } else { Filter::Nearest };
    let wrap = match bits & sampler::ADDRESS_MASK {
        sampler::CLAMP_TO_BORDER => Wrap::ClampToBorder,
        sampler::REPEAT => Wrap::Repeat,
        sampler::MIRRORED_REPEAT => Wrap::MirroredRepeat,
        _ => Wrap::ClampToEdge,
    };
    let sampler = tepui_pipe::Sampler::plain(filter, wrap);
    // With that border, the texture makes no difference.
    let any = TextureDesc::image(Format::Rgba8Unorm, 1, 1, 1);
    emit_sampler(out, Stage::Compute, index, &sampler, &any, Swizzle::IDENTITY);
}
