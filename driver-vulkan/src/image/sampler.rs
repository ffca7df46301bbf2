//! Samplers, which all textures share.

use std::sync::{Arc, Mutex};

use ash::vk::{self, BorderColor, SamplerAddressMode as Address};
use rustc_hash::FxHashMap;
use tepui_pipe::format::Numeric;
use tepui_pipe::{self as pipe, Compare, Filter, Format, Result, Swizzle, Wrap};

use super::storage::{View, component_mapping};
use crate::batch::Held;
use crate::context::compare_op;
use crate::gpu::Gpu;
use crate::{lock, pipe_error};

/// Each time that there are so many more, those that nothing uses go. A device need allow only 4000.
const SWEEP: usize = 512;

/// A level of detail that picks the first level and still tells minification from magnification.
const FIRST_LEVEL_ONLY: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Border {
    Standard(BorderColor),
    /// For a view with this format and swizzle.
    Custom {
        color: [u32; 4],
        is_integer: bool,
        format: vk::Format,
        swizzle: [Swizzle; 4],
    },
}

/// Only what the device can do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// For magnification, for minification and between levels.
    is_linear: [bool; 3],
    address: [Address; 3],
    compare: Option<Compare>,
    /// The bits of the bias, the least and the most level of detail, and the anisotropy.
    floats: [u32; 4],
    has_seams: bool,
    border: Border,
}

/// Whether [`Wrap::Clamp`] reaches the border. The shader then clamps the coordinate.
pub fn blends_border(sampler: &pipe::Sampler) -> bool {
    sampler.mag_filter == Filter::Linear && sampler.min_filter == Filter::Linear
}

impl Key {
    pub fn new(gpu: &Gpu, sampler: &pipe::Sampler, format: Format, view: &View, can_filter: bool) -> Self {
        let filters = [Some(sampler.mag_filter), Some(sampler.min_filter), sampler.mip_filter];
        let can_filter = can_filter || sampler.compare.is_some();
        let address = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => Address::REPEAT,
            Wrap::MirroredRepeat => Address::MIRRORED_REPEAT,
            Wrap::ClampToBorder => Address::CLAMP_TO_BORDER,
            Wrap::Clamp if blends_border(sampler) => Address::CLAMP_TO_BORDER,
            Wrap::Clamp | Wrap::ClampToEdge => Address::CLAMP_TO_EDGE,
        });
        let last = if sampler.mip_filter.is_some() { vk::LOD_CLAMP_NONE } else { FIRST_LEVEL_ONLY };
        // These leave no NaN.
        let least = last.min(sampler.min_lod.max(0.0));
        let most = last.min(sampler.max_lod).max(least);
        let is_anisotropic = can_filter && gpu.adapter.features.sampler_anisotropy != vk::FALSE;
        let anisotropy =
            if is_anisotropic { gpu.limits().max_sampler_anisotropy.min(sampler.max_anisotropy).max(1.0) } else { 1.0 };
        let is_cube = view.kind == vk::ImageViewType::CUBE;
        let color = if address.contains(&Address::CLAMP_TO_BORDER) { sampler.border } else { [0; 4] };
        Self {
            is_linear: filters.map(|filter| can_filter && filter == Some(Filter::Linear)),
            address,
            compare: sampler.compare,
            floats: [sampler.lod_bias, least, most, anisotropy].map(f32::to_bits),
            has_seams: is_cube && !sampler.seamless && gpu.features.seams.non_seamless_cube_map != vk::FALSE,
            border: border(gpu, color, format, view),
        }
    }
}

fn border(gpu: &Gpu, color: [u32; 4], format: Format, view: &View) -> Border {
    let (info, is_integer) = (format.info(), matches!(format.info().numeric, Numeric::Uint | Numeric::Sint));
    let clamp = |least: f32| color.map(|bits| f32::from_bits(bits).clamp(least, 1.0).to_bits());
    let color = match info.numeric {
        Numeric::Unorm | Numeric::Srgb => clamp(0.0),
        Numeric::Snorm => clamp(-1.0),
        _ if format.is_integer() => format.decode(&format.encode(color)),
        _ => color,
    };
    let standard = |float, integer| Border::Standard(if is_integer { integer } else { float });
    let is_all = |value| view.swizzle.iter().all(|from| from.pick(&color, value, value) == value);
    let is_high = |bits| if is_integer { bits as i32 > 0 } else { f32::from_bits(bits) >= 0.5 };
    let is_standard = is_all(0) || is_all(info.numeric.one());
    if !is_standard && gpu.features.borders.custom_border_colors != vk::FALSE {
        return Border::Custom { color, is_integer, format: view.format, swizzle: view.swizzle };
    }
    // It is one of these, or else the nearest must do.
    let read =
        |components: &[Swizzle]| components.iter().any(|it| view.swizzle.contains(it) && is_high(color[*it as usize]));
    match (read(&Swizzle::IDENTITY[..3]), read(&[Swizzle::W])) {
        (false, false) => standard(BorderColor::FLOAT_TRANSPARENT_BLACK, BorderColor::INT_TRANSPARENT_BLACK),
        (false, true) if !is_standard => standard(BorderColor::FLOAT_OPAQUE_BLACK, BorderColor::INT_OPAQUE_BLACK),
        _ => standard(BorderColor::FLOAT_OPAQUE_WHITE, BorderColor::INT_OPAQUE_WHITE),
    }
}

pub struct Sampler {
    gpu: &'static Gpu,
    pub handle: vk::Sampler,
}

impl Held for Sampler {}

impl Sampler {
    fn new(gpu: &'static Gpu, key: &Key) -> Result<Self> {
        let [mag, min, mip] = key.is_linear.map(i32::from);
        let [bias, least, most, anisotropy] = key.floats.map(f32::from_bits);
        let info = vk::SamplerCreateInfo::default()
            .flags(if key.has_seams { vk::SamplerCreateFlags::NON_SEAMLESS_CUBE_MAP_EXT } else { Default::default() })
            .mag_filter(vk::Filter::from_raw(mag))
            .min_filter(vk::Filter::from_raw(min))
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(mip))
            .address_mode_u(key.address[0])
            .address_mode_v(key.address[1])
            .address_mode_w(key.address[2])
            .mip_lod_bias(bias)
            .min_lod(least)
            .max_lod(most)
            .anisotropy_enable(anisotropy > 1.0)
            .max_anisotropy(anisotropy)
            .compare_enable(key.compare.is_some())
            .compare_op(compare_op(key.compare.unwrap_or_default()));
        let (mut custom, mut mapping) = (
            vk::SamplerCustomBorderColorCreateInfoEXT::default(),
            vk::SamplerBorderColorComponentMappingCreateInfoEXT::default(),
        );
        let info = match key.border {
            Border::Standard(color) => info.border_color(color),
            Border::Custom { color, is_integer, format, swizzle } => {
                (custom.custom_border_color, custom.format) = (vk::ClearColorValue { uint32: color }, format);
                mapping.components = component_mapping(swizzle);
                let kind = if is_integer { BorderColor::INT_CUSTOM_EXT } else { BorderColor::FLOAT_CUSTOM_EXT };
                let (info, swizzles) = (info.border_color(kind).push_next(&mut custom), &gpu.features.border_swizzles);
                let must_be_told = swizzles.border_color_swizzle > swizzles.border_color_swizzle_from_image;
                if must_be_told { info.push_next(&mut mapping) } else { info }
            }
        };
        // SAFETY: the key asks only for what the device has.
        Ok(Self { gpu, handle: unsafe { gpu.device.create_sampler(&info, None) }.map_err(pipe_error)? })
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        // SAFETY: no batch holds it any more.
        unsafe { self.gpu.device.destroy_sampler(self.handle, None) };
    }
}

#[derive(Default)]
pub struct Samplers(Mutex<FxHashMap<Key, Arc<Sampler>>>);

impl Samplers {
    pub fn get(&self, gpu: &'static Gpu, key: Key) -> Result<Arc<Sampler>> {
        let known = &mut *lock(&self.0);
        if let Some(sampler) = known.get(&key) {
            return Ok(sampler.clone());
        }
        if known.len().is_multiple_of(SWEEP) {
            known.retain(|_, sampler| Arc::strong_count(sampler) > 1);
        }
        let sampler = Arc::new(Sampler::new(gpu, &key)?);
        known.insert(key, sampler.clone());
        Ok(sampler)
    }
}
