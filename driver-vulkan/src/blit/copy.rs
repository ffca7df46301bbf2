//! Blits, resolves, copies and mipmaps.

use std::ops::RangeInclusive;

use ash::vk;
use tepui_pipe::blit::{self, Band, Copy, Kind, Read, Write, extent, framebuffer_of};
use tepui_pipe::{Aspects, Blit, Clear, Image, PixelLayout, Placement, Region, Result, TextureKind, TextureRef};

use super::{GENERAL, storage};
use crate::batch::Use;
use crate::context::Context;
use crate::image::{self, Texture, aspect_flags, own_components};

/// Whether the bits of one's texels mean the same in the other. Lavapipe cannot copy one aspect of two.
fn can_copy_bits(from: &TextureRef, to: &TextureRef, aspects: Aspects, ignores_srgb: bool) -> bool {
    let [source, target] = [from, to]
        .map(|texture| (storage(texture).stored.viewed(!ignores_srgb), own_components(texture.desc().format)));
    source.0 == target.0 && target.1 & !source.1 == 0 && aspects == to.desc().format.aspects()
}

impl Context {
    pub(crate) fn blit_image(&mut self, blit: &Blit) -> Result<()> {
        let Some(copy) = Copy::of(blit) else { return Ok(()) };
        let (Placement { rect, scale, translate, .. }, Blit { source, target, .. }) = (copy.placement, blit);
        let [from, to] = [source, target].map(|image| image.texture.desc().samples);
        let stored = &storage(&source.texture).stored;
        // Vulkan does not say whether a resolve applies the sRGB curve, nor which integer it takes.
        let resolves = to == 1
            && blit.aspects == Aspects::COLOR
            && stored.format == stored.linear
            && !source.format().is_integer()
            && storage(&target.texture).stored.format == stored.format;
        let is_plain = scale == [1.0; 2]
            && can_copy_bits(&source.texture, &target.texture, blit.aspects, blit.ignores_srgb)
            && (from == to || resolves);
        if !is_plain {
            return self.draw_aspects(&copy, blit.aspects);
        }
        let region = |image: &Image, [x, y]: [f64; 2]| {
            let origin = [(rect.x0 + x as i32) as u32, (rect.y0 + y as i32) as u32, image.layer];
            Region { level: image.level, origin, size: extent(rect) }
        };
        self.copy_bits(
            &source.texture,
            &region(source, translate),
            &target.texture,
            &region(target, [0.0; 2]),
            blit.aspects,
        )
    }

    pub(crate) fn copy_texels(
        &mut self,
        from: &TextureRef,
        source: &Region,
        to: &TextureRef,
        target: &Region,
    ) -> Result<()> {
        let (format, other) = (from.desc().format, to.desc().format);
        let aspects = format.aspects() & other.aspects();
        if source.size.contains(&0) || aspects.is_empty() {
            return Ok(());
        }
        if can_copy_bits(from, to, aspects, true) {
            return self.copy_bits(from, source, to, target, aspects);
        }
        let layout = PixelLayout::packed(format, source.size[0], source.size[1]);
        // A draw would not clamp integers.
        let can_draw = storage(to).stored.can_render && !other.is_integer();
        for (from, to) in Band::all(from, source, &layout).zip(Band::all(to, target, &layout)) {
            if can_draw {
                self.draw_aspects(
                    &Copy::moved(&from.image, [from.rect.x0, from.rect.y0], &to.image, to.rect),
                    aspects,
                )?;
            } else {
                blit::copy_through_host(self, &from, &to)?;
            }
        }
        Ok(())
    }

    /// It resolves if only the source has several samples.
    fn copy_bits(
        &mut self,
        from: &TextureRef,
        source: &Region,
        to: &TextureRef,
        target: &Region,
        aspects: Aspects,
    ) -> Result<()> {
        let overlaps = |axis: usize| source.origin[axis].abs_diff(target.origin[axis]) < source.size[axis];
        if std::sync::Arc::ptr_eq(from, to) && source.level == target.level && (0..3).all(overlaps) {
            // Vulkan forbids that.
            let [width, height, layers] = source.size;
            let kind = if layers > 1 { TextureKind::D2Array } else { TextureKind::D2 };
            let between = image::create(
                &self.shared,
                &tepui_pipe::TextureDesc { kind, width, height, layers, levels: 1, ..*from.desc() },
            )?;
            let all = Region { level: 0, origin: [0; 3], size: source.size };
            self.copy_bits(from, source, &between, &all, aspects)?;
            return self.copy_bits(&between, &all, to, target, aspects);
        }
        let (device, resolves) = (&self.gpu.device, from.desc().samples != to.desc().samples);
        let (from, to, batch) = (storage(from), storage(to), self.outside_pass()?);
        batch.hold(from, Use::Read);
        batch.hold(to, Use::Write);
        let (source, target) = (from.place(source, aspect_flags(aspects)), to.place(target, aspect_flags(aspects)));
        let (src_subresource, src_offset, dst_subresource, dst_offset) =
            (source.layers, source.offset, target.layers, target.offset);
        // The layers of one may be the slices of the other.
        let extent = source.extent.depth(source.extent.depth.max(target.extent.depth));
        // SAFETY: the formats match, and the regions lie apart, in their images.
        unsafe {
            if resolves {
                let region = vk::ImageResolve { src_subresource, src_offset, dst_subresource, dst_offset, extent };
                device.cmd_resolve_image(batch.commands, from.handle, GENERAL, to.handle, GENERAL, &[region]);
            } else {
                let region = vk::ImageCopy { src_subresource, src_offset, dst_subresource, dst_offset, extent };
                device.cmd_copy_image(batch.commands, from.handle, GENERAL, to.handle, GENERAL, &[region]);
            }
        }
        Ok(())
    }

    fn draw_aspects(&mut self, copy: &Copy, aspects: Aspects) -> Result<()> {
        if aspects.intersects(Aspects::COLOR | Aspects::DEPTH) {
            self.draw_copy(copy, copy.source, if aspects == Aspects::COLOR { Write::Color } else { Write::Depth })?;
        }
        if aspects.contains(Aspects::STENCIL) {
            let zero = Clear { stencil: Some((0, u8::MAX)), scissor: Some(copy.placement.rect), ..Clear::default() };
            self.clear_targets(&framebuffer_of(copy.target), &zero)?;
            let view = Image { texture: Texture::of(&copy.source.texture).stencil(), ..*copy.source };
            self.draw_copy(copy, &view, Write::StencilBit)?;
        }
        Ok(())
    }

    fn draw_copy(&mut self, copy: &Copy, view: &Image, write: Write) -> Result<()> {
        let read = if view.texture.desc().kind == TextureKind::D3 { Read::Volume } else { copy.read(write) };
        let state = self.covering(framebuffer_of(copy.target), copy.placement.rect, Kind::Copy(read, write))?;
        if copy.source == copy.target {
            // The open pass may have written the source.
            self.outside_pass()?;
        }
        copy.draw(state, view, read, write, |state| self.draw_own(state))
    }

    pub(crate) fn make_mipmaps(&mut self, texture: &TextureRef, levels: RangeInclusive<u32>) -> Result<()> {
        use vk::FormatFeatureFlags as Can;
        let (desc, own, shared) = (texture.desc(), storage(texture), self.shared.clone());
        let can_blit = own.stored.features.contains(Can::BLIT_SRC | Can::BLIT_DST | Can::SAMPLED_IMAGE_FILTER_LINEAR);
        if !can_blit || desc.format.aspects() != Aspects::COLOR {
            if !own.stored.can_render {
                return blit::make_plain_mipmaps(self, texture, levels, |desc| image::create(&shared, desc));
            }
            return blit::for_each_mipmap(texture, levels, |copy| self.draw_aspects(copy, desc.format.aspects()));
        }
        for level in levels.skip(1) {
            let [from, to] = [level - 1, level].map(|level| {
                own.place(&Region { level, origin: [0; 3], size: desc.level_size(level) }, own.stored.aspects)
            });
            let region = vk::ImageBlit {
                src_subresource: from.layers,
                src_offsets: from.corners(),
                dst_subresource: to.layers,
                dst_offsets: to.corners(),
            };
            let batch = self.outside_pass()?;
            batch.hold(own, Use::Write);
            // SAFETY: the format can be blitted and filtered, and the levels differ.
            unsafe {
                shared.gpu.device.cmd_blit_image(
                    batch.commands,
                    own.handle,
                    GENERAL,
                    own.handle,
                    GENERAL,
                    &[region],
                    vk::Filter::LINEAR,
                )
            };
        }
        Ok(())
    }
}
