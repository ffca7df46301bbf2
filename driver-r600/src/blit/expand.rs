//! The passes that turn what a target holds into what a sampler can read.

use std::sync::Arc;

use tepui_pipe::blit::{Kind, framebuffer_of, whole};
use tepui_pipe::{Aspects, Compare, DrawState, Image, Rect, Result, SampledTexture, StencilFace, StencilOp};
use tepui_pipe::{TextureDesc, TextureRef};
use tepui_r600::registers::*;
use tepui_r600::{Chip, Generation};

use crate::context::{Context, Special};
use crate::image::{Part, Texture};

impl Context {
    pub(crate) fn expand(&mut self, sampled: &SampledTexture) -> Result<()> {
        (sampled.first_level..=sampled.last_level).try_for_each(|level| self.expand_level(&sampled.texture, level))
    }

    fn expand_level(&mut self, texture: &TextureRef, level: u32) -> Result<()> {
        let own = Texture::of(texture);
        if !own.is_stale(level..=level) {
            return Ok(());
        }
        let copy = own.copy(&self.shared)?;
        for layer in 0..texture.desc().level_size(level)[2] {
            let image = Image { texture: texture.clone(), level, layer };
            match copy {
                Some(copy) => self.copy_depth(&image, &Image { texture: copy.clone(), level, layer }, whole(&image))?,
                None => self.expand_in_place(&image)?,
            }
        }
        own.mark_expanded(level);
        // Another context takes that on trust, though the application has no reason to flush this one.
        if self.has_peers() {
            self.submit();
        }
        Ok(())
    }

    /// A view of one part of an image's level that is ready to be sampled, and the image's layer in it.
    pub(super) fn readable(&mut self, image: &Image, part: Part) -> Result<(TextureRef, u32)> {
        let (texture, hardware) = (Texture::of(&image.texture), self.shared.hardware);
        if texture.shows(&hardware, image.level, part) {
            self.expand_level(&image.texture, image.level)?;
            return Ok((texture.view(&hardware, image.level, part), image.layer));
        }
        let [width, height] = image.size();
        let desc = TextureDesc::image(image.format(), width, height, image.texture.desc().samples);
        let copy = Image { texture: Arc::new(Texture::for_copy(&self.shared, &desc)?), level: 0, layer: 0 };
        self.copy_depth(image, &copy, whole(image))?;
        Ok((Texture::of(&copy.texture).view(&hardware, 0, part), 0))
    }

    /// The state of a pass whose pixels take nothing from their shader.
    pub(super) fn special_pass(&mut self, image: &Image, rect: Rect) -> Result<DrawState> {
        self.settle()?;
        let mut state = self.covering(framebuffer_of(image), rect, Kind::Fill(1))?;
        state.uniforms = vec![0; 4];
        state.blend.targets[0].write_mask = 0xf;
        // Without these, the depth block of some early chips skips the tiles that it should write out.
        let chip = self.shared.hardware.chip;
        if state.framebuffer.depth.is_some() && matches!(chip, Chip::Rv610 | Chip::Rv620 | Chip::Rv630 | Chip::Rv635) {
            let face = StencilFace { depth_fail: StencilOp::Increment, write_mask: !0, ..StencilFace::default() };
            (state.depth_stencil.depth_compare, state.depth_stencil.stencil) = (Compare::LessEqual, Some([face; 2]));
            state.viewport.far = 0.0;
        }
        Ok(state)
    }

    fn expand_in_place(&mut self, image: &Image) -> Result<()> {
        let (generation, state) = (self.shared.hardware.generation, self.special_pass(image, whole(image))?);
        let is_old = generation < Generation::Evergreen;
        let mut special = Special::default();
        if image.format().aspects() == Aspects::COLOR {
            special.color_mode = Some(match state.framebuffer.samples {
                1 => cb_mode::ELIMINATE_FAST_CLEAR,
                _ if is_old => special_op::EXPAND_SAMPLES,
                _ => cb_mode::FMASK_DECOMPRESS,
            });
        } else {
            special.render_control = fields!(
                generation,
                DB_RENDER_CONTROL {
                    DEPTH_COMPRESS_DISABLE: true,
                    STENCIL_COMPRESS_DISABLE: state.framebuffer.stencil.is_some(),
                }
            );
            special.render_override =
                fields!(generation, DB_RENDER_OVERRIDE { NOOP_CULL_DISABLE: is_old, DISABLE_PIXEL_RATE_TILES: true });
        }
        self.draw_rectangle(&state, special)
    }

    /// Has the depth block hand its pixels to the colour block, which stores them in the same place of `to`.
    pub(super) fn copy_depth(&mut self, from: &Image, to: &Image, rect: Rect) -> Result<()> {
        let (generation, mut state) = (self.shared.hardware.generation, self.special_pass(from, rect)?);
        let [width, height] = to.size();
        (state.framebuffer.width, state.framebuffer.height) = (width, height);
        state.framebuffer.colors[0] = Some(to.clone());
        let is_r600 = generation == Generation::R600;
        for sample in 0..state.framebuffer.samples {
            state.raster.masked_samples = !(1 << sample);
            let special = Special {
                render_control: fields!(
                    generation,
                    DB_RENDER_CONTROL {
                        DEPTH_COPY: true,
                        STENCIL_COPY: state.framebuffer.stencil.is_some(),
                        COPY_CENTROID: true,
                        COPY_SAMPLE: sample,
                    }
                ),
                render_override: fields!(
                    generation,
                    DB_RENDER_OVERRIDE {
                        NOOP_CULL_DISABLE: is_r600,
                        FORCE_HIZ_ENABLE: if is_r600 { force::DISABLE } else { force::OFF },
                    }
                ),
                ..Special::default()
            };
            self.draw_rectangle(&state, special)?;
        }
        Ok(())
    }
}
