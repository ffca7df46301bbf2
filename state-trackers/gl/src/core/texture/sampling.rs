//! What a shader sees of a texture.

use std::sync::Arc;

use tepui_pipe::Swizzle::{One, X, Zero};
use tepui_pipe::{self as pipe, BufferRange, SampledTexture, Swizzle, Wrap};

use super::{Target, TexImage, TexelBuffer, Texture};
use crate::core::formats::InternalFormat;
use crate::core::sampler::SamplerState;
use crate::core::{Context, Gpu, Shared};
use crate::error::Result;
use crate::gl;

/// What sampling needs to know, kept until the images or the parameters change.
#[derive(Clone)]
pub(super) struct View {
    texture: pipe::TextureRef,
    first_level: u32,
    last_level: u32,
    has_mipmaps: bool,
    has_depth: bool,
    /// Whether it can be filtered without a comparison.
    is_filterable: bool,
    base: u32,
    swizzle: [Swizzle; 4],
}

/// A complete texture.
pub struct Sampled {
    pub texture: SampledTexture,
    /// The base format; for depth, the one that it reads as.
    pub base: u32,
    /// Whether it has depth, and its parameters ask for a comparison.
    pub compares: bool,
}

impl Texture {
    fn view_of(&self, texture: pipe::TextureRef, format: &InternalFormat, is_unsized: bool) -> View {
        let (has_depth, depth_mode) = (format.has_depth(), self.parameters.depth_mode);
        // OES_depth_texture's unsized formats can be filtered, and read as luminance.
        let depth_mode = depth_mode.or(is_unsized.then_some(gl::LUMINANCE));
        let base = if has_depth { depth_mode.unwrap_or(gl::RED) } else { format.base };
        let components = match base {
            gl::LUMINANCE if has_depth => [X, X, X, One],
            gl::INTENSITY if has_depth => [X; 4],
            gl::ALPHA if has_depth => [Zero, Zero, Zero, X],
            // A window's image may have alpha that the texture lacks.
            gl::RGB => [X, Swizzle::Y, Swizzle::Z, One],
            _ => Swizzle::IDENTITY,
        };
        View {
            texture,
            first_level: 0,
            last_level: 0,
            has_mipmaps: true,
            has_depth,
            is_filterable: !format.storage.is_integer() && (!has_depth || depth_mode.is_some()),
            base,
            swizzle: self.parameters.swizzle.map(|swizzle| swizzle.pick(&components, Zero, One)),
        }
    }

    #[cold]
    pub(super) fn make_view(&mut self, gpu: &mut Gpu, shared: &Shared) -> Result<Option<View>> {
        let Some(&TexImage { shape, is_unsized, .. }) = self.base_image() else { return Ok(None) };
        let complete = self.complete_levels();
        let has_mipmaps = complete.is_some();
        let levels = complete.unwrap_or(self.base_level()..=self.base_level());
        let (first, last) = (*levels.start(), *levels.end());
        if first < last || self.faces() > 1 {
            let home = self.gather(gpu, shared, &levels, last)?;
            self.adopt_levels(home, levels, is_unsized);
        }
        Ok(self.base_image().and_then(|image| image.place.as_ref()).map(|place| View {
            first_level: place.level,
            last_level: place.level + last - first,
            has_mipmaps,
            ..self.view_of(place.texture.clone(), shape.format, is_unsized)
        }))
    }

    pub fn set_texel_buffer(&mut self, texel_buffer: TexelBuffer) {
        (self.texel_buffer, self.buffer_view, self.view) = (Some(texel_buffer), None, None);
    }

    /// The buffer may have new storage at any time.
    #[cold]
    fn make_buffer_view(&mut self, gpu: &Gpu) -> Result<Option<View>> {
        let Some(TexelBuffer { buffer: Some(buffer), format }) = &self.texel_buffer else { return Ok(None) };
        let (storage, bytes) = (buffer.lock().storage.clone(), format.storage.info().bytes);
        self.buffer_view.take_if(|(viewed, _)| !Arc::ptr_eq(viewed, &storage));
        let size = (storage.size() / bytes).min(gpu.device.caps().max_buffer_texels as usize) * bytes;
        if self.buffer_view.is_none() && size > 0 {
            let view =
                gpu.device.view_buffer(BufferRange { buffer: storage.clone(), offset: 0, size }, format.storage)?;
            self.buffer_view = Some((storage, view));
        }
        Ok(self.buffer_view.as_ref().map(|(_, view)| self.view_of(view.clone(), format, false)))
    }

    /// Through a sampler object or the texture's own parameters; `None` if it is incomplete.
    #[inline(always)]
    fn sampled(
        &mut self,
        gpu: &mut Gpu,
        shared: &Shared,
        sampler: Option<&SamplerState>,
        is_shadow_lookup: bool,
    ) -> Result<Option<Sampled>> {
        if self.target == Target::Buffer {
            self.view = Some(self.make_buffer_view(gpu)?);
        } else if self.view.is_none() {
            self.view = Some(self.make_view(gpu, shared)?);
        }
        let Some(Some(view)) = &self.view else { return Ok(None) };
        let state = sampler.unwrap_or(&self.sampler);
        let compares = view.has_depth && state.compares;
        let lacks_levels = state.mip_filter.is_some() && !view.has_mipmaps;
        let is_only_fetched = self.target == Target::Buffer || self.target.is_multisample();
        if (lacks_levels || (!view.is_filterable && !compares && state.interpolates())) && !is_only_fetched {
            return Ok(None);
        }
        let mut sampler = state.to_pipe(view.has_depth && is_shadow_lookup);
        match self.target {
            Target::D1 | Target::D1Array => sampler.wrap[1] = Wrap::ClampToEdge,
            // Only a sampler object can ask for these.
            Target::Rectangle => {
                let repeating =
                    sampler.wrap.iter_mut().filter(|wrap| matches!(wrap, Wrap::Repeat | Wrap::MirroredRepeat));
                repeating.for_each(|wrap| *wrap = Wrap::ClampToEdge);
            }
            _ => {}
        }
        let texture = SampledTexture {
            texture: view.texture.clone(),
            first_level: view.first_level,
            last_level: view.last_level,
            swizzle: view.swizzle,
            decode_srgb: state.decode_srgb,
            sampler,
        };
        Ok(Some(Sampled { texture, base: view.base, compares }))
    }
}

impl Context {
    /// What a shader sees of one of a unit's textures; `None` if it is incomplete.
    #[inline(always)]
    pub fn sampled_texture(&mut self, unit: usize, target: Target, is_shadow_lookup: bool) -> Result<Option<Sampled>> {
        self.derived.samples_buffers |= target == Target::Buffer;
        let unit = &self.units[unit];
        let sampler = unit.sampler.as_ref().map(|sampler| *sampler.lock());
        let texture = unit.textures[target as usize].as_ref().unwrap_or(&self.default_textures[target as usize]);
        let mut sampled = texture.lock().sampled(&mut self.gpu, &self.shared, sampler.as_ref(), is_shadow_lookup)?;
        if let Some(Sampled { texture: SampledTexture { sampler, .. }, .. }) = &mut sampled {
            let most = self.caps.max_lod_bias;
            sampler.lod_bias = (sampler.lod_bias + unit.lod_bias).max(-most).min(most);
            sampler.seamless = self.fixed.enabled.seamless_cubes;
        }
        Ok(sampled)
    }
}
