//! Binds each stage's textures.

use std::sync::Arc;

use tepui_pipe::{DrawState, Filter, Format, Result, SampledTexture, Sampler, Swizzle, TextureKind, Wrap};
use tepui_translators::r600::FIRST_TEXTURE_RESOURCE;

use super::Context;
use super::draw::Call;
use crate::buffer::{Buffer, BufferView};
use crate::device::Shared;
use crate::emit::{Emit, FetchBuffer};
use crate::image::{self, Reading, Texture};
use crate::stage::Stage;

const OPAQUE_BLACK: [Swizzle; 4] = [Swizzle::Zero, Swizzle::Zero, Swizzle::Zero, Swizzle::One];

/// What stands in for a texture that is absent.
pub fn blank(shared: &Shared) -> Result<SampledTexture> {
    let texel = Arc::new(Texture::for_transfer(shared, Format::Rgba8Unorm, [1, 1])?);
    Ok(SampledTexture { swizzle: OPAQUE_BLACK, ..SampledTexture::plain(texel, Filter::Nearest, false) })
}

#[inline]
fn sampled(state: &DrawState, slot: u32) -> Option<&SampledTexture> {
    state.textures.get(slot as usize)?.as_ref()
}

#[cold]
fn for_gathers(sampled: &SampledTexture) -> SampledTexture {
    let Sampler { wrap, compare, seamless, border, .. } = sampled.sampler;
    let wrap = wrap.map(|wrap| if wrap == Wrap::Clamp { Wrap::ClampToBorder } else { wrap });
    let sampler = Sampler { wrap, compare, seamless, border, ..Sampler::plain(Filter::Nearest, Wrap::Repeat) };
    SampledTexture { sampler, ..sampled.clone() }
}

/// Which of a buffer texture's stored channels each component reads. The card numbers them as [`Swizzle`] does.
pub fn stored_swizzle(sampled: Option<&SampledTexture>) -> [u32; 4] {
    let Some(sampled) = sampled else { return OPAQUE_BLACK.map(|each| each as u32) };
    let stored = &sampled.texture.desc().format.info().swizzle;
    sampled.swizzle.map(|swizzle| swizzle.pick(stored, Swizzle::Zero, Swizzle::One) as u32)
}

impl Context {
    /// Makes the textures fit to be sampled, and says whether one of them is also a target.
    pub(super) fn expand_textures(&mut self, call: &Call<'_>) -> Result<bool> {
        let (framebuffer, mut is_target) = (&call.state.framebuffer, false);
        for sampled in
            call.stages().flat_map(|needs| &needs.bindings.textures).filter_map(|&slot| sampled(call.state, slot))
        {
            if BufferView::of(&sampled.texture).is_none() && image::needs_expanding(sampled) {
                self.expand(sampled)?;
            }
            let mut targets = framebuffer.colors.iter().chain([&framebuffer.depth, &framebuffer.stencil]).flatten();
            is_target |= targets.any(|image| Arc::ptr_eq(&image.texture, &sampled.texture));
        }
        Ok(is_target)
    }

    pub(super) fn bind_textures(&mut self, call: &Call<'_>) -> Result<()> {
        let mut is_seamless = None;
        for needs in call.stages() {
            for (unit, &slot) in (0..).zip(&needs.bindings.textures) {
                let sampled = sampled(call.state, slot);
                match sampled.map(|sampled| (sampled, BufferView::of(&sampled.texture))) {
                    Some((sampled, Some(view))) => self.bind_buffer_texture(needs.stage, unit, sampled, view),
                    None if needs.bindings.buffer_textures >> unit & 1 != 0 => {
                        self.bind_no_buffer(needs.stage, unit)?
                    }
                    _ => {
                        let is_raw = needs.bindings.raw_comparisons >> unit & 1 != 0;
                        let gathered = sampled.filter(|_| needs.bindings.gathered >> unit & 1 != 0).map(for_gathers);
                        image::emit_sampled(
                            &mut self.commands,
                            needs.stage,
                            unit,
                            gathered.as_ref().or(sampled).unwrap_or(&self.blank),
                            is_raw,
                            &mut self.bound.samplers[needs.stage as usize][unit as usize],
                        );
                    }
                }
                if !self.shared.hardware.is_evergreen() {
                    let cube = sampled.filter(|sampled| sampled.texture.desc().kind == TextureKind::Cube);
                    is_seamless = cube.map(|cube| cube.sampler.seamless).or(is_seamless);
                }
            }
        }
        if !self.shared.hardware.is_evergreen() {
            self.set_seamless(is_seamless.or(self.bound.is_seamless).unwrap_or(false));
        }
        Ok(())
    }

    /// Before Evergreen one setting serves all cube maps.
    fn set_seamless(&mut self, is_seamless: bool) {
        if self.bound.is_seamless.replace(is_seamless) != Some(is_seamless) {
            self.commands.wait_until_idle();
            put!(
                self.commands,
                TA_CNTL_AUX {
                    DISABLE_CUBE_WRAP: !is_seamless,
                    DISABLE_CUBE_ANISO: 1,
                    SYNC_GRADIENT: 1,
                    SYNC_WALKER: 1,
                    SYNC_ALIGNER: 1
                }
            );
        }
    }

    fn bind_no_buffer(&mut self, stage: Stage, unit: u32) -> Result<()> {
        let (generation, zeros) = (self.commands.generation(), self.shared.pattern(0)?);
        let buffer = FetchBuffer {
            layout: fields!(generation, SQ_VTX_CONSTANT_WORD2 { DATA_FORMAT: tepui_r600::Format::FLOATS[3] }),
            swizzle: stored_swizzle(None),
            ..FetchBuffer::new(&zeros, 0, 16, 0)
        };
        self.commands.set_buffer(stage.first_resource(generation) + u32::from(FIRST_TEXTURE_RESOURCE) + unit, &buffer);
        Ok(())
    }

    fn bind_buffer_texture(&mut self, stage: Stage, unit: u32, sampled: &SampledTexture, view: &BufferView) {
        let (generation, format, range) = (self.commands.generation(), view.desc.format, &view.range);
        let Reading { data_format, num_format, is_signed, .. } = Reading::new(format, format);
        let memory = Buffer::of(&range.buffer).memory();
        let buffer = FetchBuffer {
            layout: fields!(
                generation,
                SQ_VTX_CONSTANT_WORD2 {
                    STRIDE: format.info().bytes,
                    DATA_FORMAT: data_format,
                    NUM_FORMAT_ALL: num_format,
                    FORMAT_COMP_ALL: is_signed
                }
            ),
            swizzle: stored_swizzle(Some(sampled)),
            ..FetchBuffer::new(&memory, range.offset, range.size, 0)
        };
        self.commands.set_buffer(stage.first_resource(generation) + u32::from(FIRST_TEXTURE_RESOURCE) + unit, &buffer);
    }
}
