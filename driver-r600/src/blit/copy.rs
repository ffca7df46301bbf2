//! Blits, resolves and mipmaps.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tepui_pipe::blit::{Copy, Kind, Read, Write, for_each_mipmap, framebuffer_of, make_plain_mipmaps, whole};
use tepui_pipe::{Aspects, Blit, Image, Result, TextureRef, Usage};
use tepui_r600::Generation;
use tepui_r600::registers::{cb_mode, special_op};

use crate::context::{Context, Special};
use crate::image::{self, Part, Texture};

impl Context {
    pub(crate) fn blit_image(&mut self, blit: &Blit) -> Result<()> {
        let Some(copy) = Copy::of(blit) else { return Ok(()) };
        if self.resolve(&copy)? { Ok(()) } else { self.copy_aspects(&copy, blit.aspects) }
    }

    /// False if this is no plain resolve of a whole image, which is all that the colour block is known to do.
    fn resolve(&mut self, copy: &Copy) -> Result<bool> {
        let (Copy { source, target, placement, .. }, generation) = (copy, self.shared.hardware.generation);
        let is_whole = (placement.scale, placement.translate, placement.rect) == ([1.0; 2], [0.0; 2], whole(source));
        let is_alike = (source.size(), source.format()) == (target.size(), target.format());
        let averages = matches!(copy.read(Write::Color), Read::Samples(2..)) && target.texture.desc().samples == 1;
        let is_color = source.format().aspects() == Aspects::COLOR;
        // R600 chips hang unless the target has CMASK and FMASK too.
        let is_safe = generation > Generation::R600 && !Texture::of(&target.texture).is_stale(0..=0);
        if !(is_whole && is_alike && averages && is_color && is_safe) {
            return Ok(false);
        }
        let mut state = self.special_pass(source, placement.rect)?;
        (state.framebuffer.colors[1], state.framebuffer.ignores_srgb) = (Some((*target).clone()), copy.ignores_srgb);
        let mode = if generation < Generation::Evergreen { special_op::RESOLVE_BOX } else { cb_mode::RESOLVE };
        self.draw_rectangle(&state, Special { color_mode: Some(mode), ..Special::default() })?;
        Ok(true)
    }

    pub(super) fn copy_aspects(&mut self, copy: &Copy, aspects: Aspects) -> Result<()> {
        if aspects.intersects(Aspects::COLOR | Aspects::DEPTH) {
            let write = if aspects == Aspects::COLOR { Write::Color } else { Write::Depth };
            self.draw_copy(copy, Part::Texels, write)?;
        }
        if aspects.contains(Aspects::STENCIL) {
            self.draw_copy(copy, Part::Stencil, Write::Stencil)?;
        }
        Ok(())
    }

    pub(super) fn draw_copy(&mut self, copy: &Copy, part: Part, write: Write) -> Result<()> {
        let (texture, layer) = self.readable(copy.source, part)?;
        let (view, read) = (Image { texture, level: 0, layer }, copy.read(write));
        let state = self.covering(framebuffer_of(copy.target), copy.placement.rect, Kind::Copy(read, write))?;
        image::mark_drawn(&state.framebuffer);
        // The source may be the image that the last draws wrote.
        self.settle()?;
        copy.draw(state, &view, read, write, |state| self.draw_rectangle(state, Special::default()))
    }

    pub(crate) fn make_mipmaps(&mut self, texture: &TextureRef, levels: RangeInclusive<u32>) -> Result<()> {
        let (format, shared) = (texture.desc().format, self.shared.clone());
        if !image::supports(format, Usage::Render) {
            return make_plain_mipmaps(self, texture, levels, |desc| Ok(Arc::new(Texture::new(&shared, desc)?)));
        }
        for_each_mipmap(texture, levels, |copy| self.copy_aspects(copy, format.aspects()))
    }
}
