//! Blits, resolves and mipmaps.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tepui_pipe::{Aspects, Blit, Filter, Format, Image, Placement, Region, Result, SampledTexture};
use tepui_pipe::{Swizzle, TextureDesc, TextureKind, TextureRef, Usage, Wrap};
use tepui_r600::Generation;
use tepui_r600::registers::{cb_mode, special_op};

use super::programs::{Kind, Read, Uniforms, Write};
use super::{framebuffer_of, replacing_stencil, whole};
use crate::context::{Context, Special};
use crate::image::{self, Part, Texture};

/// In texels. It settles which texel is nearest to a point between two, whatever the rounding.
const TIE_BREAK: f64 = 1.0 / 512.0;

/// A blit whose place has been worked out.
pub(super) struct Copy<'a> {
    pub source: &'a Image,
    /// How far to go towards the source's next layer.
    pub layer_fraction: f32,
    pub target: &'a Image,
    pub placement: Placement,
    pub ignores_srgb: bool,
}

pub fn sampled(texture: TextureRef, filter: Filter, decode_srgb: bool) -> SampledTexture {
    let sampler = image::plain_sampler(filter, Wrap::ClampToEdge);
    SampledTexture { texture, first_level: 0, last_level: 0, swizzle: Swizzle::IDENTITY, decode_srgb, sampler }
}

impl Copy<'_> {
    /// For a view of the source, which is padded.
    fn uniforms(&self, view: &TextureDesc, layer: u32) -> Uniforms {
        let Placement { scale, translate, filter, .. } = self.placement;
        let bias = if filter == Filter::Nearest { TIE_BREAK } else { 0.0 };
        let unit = if view.samples == 1 { [view.width, view.height].map(f64::from) } else { [1.0; 2] };
        let in_units = |texels: [f64; 2]| [0, 1].map(|axis| (texels[axis] / unit[axis]) as f32);
        Uniforms {
            scale: in_units(scale),
            translate: in_units(translate.map(|texels| texels + bias)),
            low: in_units([0.5; 2]),
            high: in_units(self.source.size().map(|size| f64::from(size) - 0.5)),
            layer: layer as f32 + self.layer_fraction,
            ..Uniforms::default()
        }
    }

    fn read(&self, write: Write) -> Read {
        let [from, to] = [self.source, self.target].map(|image| image.texture.desc().samples);
        match from {
            1 if self.layer_fraction != 0.0 => Read::BetweenLayers,
            1 => Read::Filtered,
            _ if from != to && write == Write::Color && !self.source.format().is_integer() => Read::Samples(from),
            _ => Read::Samples(1),
        }
    }
}

impl Context {
    pub(crate) fn blit_image(&mut self, blit: &Blit) -> Result<()> {
        let Some(placement) = blit.placement() else { return Ok(()) };
        let Blit { source, target, ignores_srgb, .. } = blit;
        let copy = Copy { source, layer_fraction: 0.0, target, placement, ignores_srgb: *ignores_srgb };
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
        let (view, layer) = self.readable(copy.source, part)?;
        let (mut uniforms, rect) = (copy.uniforms(view.desc(), layer), copy.placement.rect);
        let mut state = self.covering(framebuffer_of(copy.target), rect, Kind::Copy(copy.read(write), write))?;
        let samples = if view.desc().samples == state.framebuffer.samples { view.desc().samples } else { 1 };
        state.textures = vec![Some(sampled(view, copy.placement.filter, !copy.ignores_srgb))];
        state.framebuffer.ignores_srgb = copy.ignores_srgb;
        state.blend.targets[0].write_mask = if write == Write::Color { 0xf } else { 0 };
        state.depth_stencil.depth_write = write == Write::Depth;
        state.depth_stencil.stencil = replacing_stencil(0, u8::MAX).filter(|_| write == Write::Stencil);
        image::mark_drawn(&state.framebuffer);
        // The source may be the image that the last draws wrote.
        self.settle()?;
        for sample in 0..samples {
            uniforms.first_sample = sample;
            state.uniforms = bytemuck::cast_slice(&[uniforms]).to_vec();
            state.raster.masked_samples = if samples > 1 { !(1 << sample) } else { 0 };
            self.draw_rectangle(&state, Special::default())?;
        }
        Ok(())
    }

    pub(crate) fn make_mipmaps(&mut self, texture: &TextureRef, levels: RangeInclusive<u32>) -> Result<()> {
        let desc = texture.desc();
        if !image::supports(desc.format, Usage::Render) {
            return self.make_plain_mipmaps(texture, levels);
        }
        for level in levels.skip(1) {
            let (from, to) = (desc.level_size(level - 1), desc.level_size(level));
            let [across, down, deep] = [0, 1, 2].map(|axis| f64::from(from[axis]) / f64::from(to[axis]));
            for layer in 0..to[2] {
                let depth =
                    if desc.kind == TextureKind::D3 { (f64::from(layer) + 0.5) * deep - 0.5 } else { layer.into() };
                let source = &Image { texture: texture.clone(), level: level - 1, layer: depth as u32 };
                let target = &Image { texture: texture.clone(), level, layer };
                let (rect, filter) = (whole(target), Filter::Linear);
                let placement = Placement { rect, scale: [across, down], translate: [0.0; 2], filter };
                let layer_fraction = depth.fract() as f32;
                let copy = Copy { source, layer_fraction, target, placement, ignores_srgb: false };
                self.copy_aspects(&copy, desc.format.aspects())?;
            }
        }
        Ok(())
    }

    /// For a format that cannot be drawn to. No level is made from an encoded one, so losses do not add up.
    fn make_plain_mipmaps(&mut self, texture: &TextureRef, levels: RangeInclusive<u32>) -> Result<()> {
        let (desc, first, count) = (texture.desc(), *levels.start(), levels.end() - levels.start() + 1);
        let ([width, height, layers], format) =
            (desc.level_size(first), desc.format.fallback().unwrap_or(Format::Rgba16Float));
        let plain = TextureDesc { format, width, height, layers, levels: count, ..*desc };
        let plain: TextureRef = Arc::new(Texture::new(&self.shared, &plain)?);
        let all = |level, step| Region { level, origin: [0; 3], size: plain.desc().level_size(step) };
        self.copy_texels(texture, &all(first, 0), &plain, &all(0, 0))?;
        self.make_mipmaps(&plain, 0..=count - 1)?;
        (1..count).try_for_each(|step| self.copy_texels(&plain, &all(step, step), texture, &all(first + step, step)))
    }
}
