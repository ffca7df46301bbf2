//! A blit as draws.

use super::{Read, Uniforms, Write, replacing_stencil};
use crate::{Blit, DrawState, Filter, Image, Placement, Rect, Result, SampledTexture};

/// In texels. It settles which texel is nearest to a point between two, whatever the rounding.
const TIE_BREAK: f64 = 1.0 / 512.0;

/// A blit whose place has been worked out.
pub struct Copy<'a> {
    pub source: &'a Image,
    /// How far to go towards the source's next layer.
    pub layer_fraction: f32,
    pub target: &'a Image,
    pub placement: Placement,
    pub ignores_srgb: bool,
}

impl<'a> Copy<'a> {
    /// `None` if it writes nothing.
    pub fn of(blit: &'a Blit) -> Option<Self> {
        let Blit { source, target, ignores_srgb, .. } = blit;
        Some(Self { source, layer_fraction: 0.0, target, placement: blit.placement()?, ignores_srgb: *ignores_srgb })
    }

    /// Fills `rect` of the target from the source's texels that start at `from`.
    pub fn moved(source: &'a Image, from: [i32; 2], target: &'a Image, rect: Rect) -> Self {
        let translate = [from[0] - rect.x0, from[1] - rect.y0].map(f64::from);
        let placement = Placement { rect, scale: [1.0; 2], translate, filter: Filter::Nearest };
        Self { source, layer_fraction: 0.0, target, placement, ignores_srgb: true }
    }

    pub fn read(&self, write: Write) -> Read {
        let [from, to] = [self.source, self.target].map(|image| image.texture.desc().samples);
        match from {
            1 if self.layer_fraction != 0.0 => Read::BetweenLayers,
            1 => Read::Filtered,
            _ if from != to && write == Write::Color && !self.source.format().is_integer() => Read::Samples(from),
            _ => Read::Samples(1),
        }
    }

    fn uniforms(&self, view: &Image, read: Read) -> Uniforms {
        let (Placement { scale, translate, filter, .. }, desc) = (self.placement, view.texture.desc());
        let bias = if filter == Filter::Nearest { TIE_BREAK } else { 0.0 };
        let unit = if desc.samples == 1 { view.size().map(f64::from) } else { [1.0; 2] };
        let in_units = |texels: [f64; 2]| [0, 1].map(|axis| (texels[axis] / unit[axis]) as f32);
        let layer = view.layer as f32 + self.layer_fraction;
        Uniforms {
            scale: in_units(scale),
            translate: in_units(translate.map(|texels| texels + bias)),
            low: in_units([0.5; 2]),
            high: in_units(self.source.size().map(|size| f64::from(size) - 0.5)),
            layer: if read == Read::Volume { (layer + 0.5) / desc.level_size(view.level)[2] as f32 } else { layer },
            ..Uniforms::default()
        }
    }

    /// Gives `draw` each state that it takes. `state` is from [`super::covering`], and `view` is the source as the
    /// device samples it, perhaps with padding. [`Write::StencilBit`] only sets bits.
    pub fn draw(
        &self,
        mut state: DrawState,
        view: &Image,
        read: Read,
        write: Write,
        mut draw: impl FnMut(&DrawState) -> Result<()>,
    ) -> Result<()> {
        let sampled = SampledTexture::plain(view.texture.clone(), self.placement.filter, !self.ignores_srgb);
        state.textures = vec![Some(SampledTexture { first_level: view.level, last_level: view.level, ..sampled })];
        state.framebuffer.ignores_srgb = self.ignores_srgb;
        state.blend.targets[0].write_mask = if write == Write::Color { 0xf } else { 0 };
        state.depth_stencil.depth_write = write == Write::Depth;
        let samples =
            if view.texture.desc().samples == state.framebuffer.samples { state.framebuffer.samples } else { 1 };
        let (uniforms, bits) = (self.uniforms(view, read), if write == Write::StencilBit { 8 } else { 1 });
        for (sample, bit) in (0..samples).flat_map(|sample| (0..bits).map(move |bit| (sample, 1u8 << bit))) {
            let uniforms = Uniforms { first_sample: sample, stencil_bit: bit.into(), ..uniforms };
            state.uniforms = bytemuck::cast_slice(&[uniforms]).to_vec();
            state.raster.masked_samples = if samples > 1 { !(1 << sample) } else { 0 };
            state.depth_stencil.stencil = match write {
                Write::Color | Write::Depth => None,
                Write::Stencil => replacing_stencil(0, u8::MAX),
                Write::StencilBit => replacing_stencil(bit, bit),
            };
            draw(&state)?;
        }
        Ok(())
    }
}
