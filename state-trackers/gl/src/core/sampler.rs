//! Sampling parameters, which textures and sampler objects both have.

use tepui_pipe::{Compare, Filter, Sampler, Wrap};

#[derive(Clone, Copy, PartialEq)]
pub struct SamplerState {
    pub mag_filter: Filter,
    pub min_filter: Filter,
    pub mip_filter: Option<Filter>,
    pub wrap: [Wrap; 3],
    pub compares: bool,
    pub compare: Compare,
    pub lod_bias: f32,
    pub min_lod: f32,
    pub max_lod: f32,
    /// Within the device's limit.
    pub max_anisotropy: f32,
    pub decode_srgb: bool,
    /// The bits of floats or of integers, as they were given.
    pub border: [u32; 4],
}

impl Default for SamplerState {
    fn default() -> Self {
        Self {
            mag_filter: Filter::Linear,
            min_filter: Filter::Nearest,
            mip_filter: Some(Filter::Linear),
            wrap: [Wrap::Repeat; 3],
            compares: false,
            compare: Compare::LessEqual,
            lod_bias: 0.0,
            min_lod: -1000.0,
            max_lod: 1000.0,
            max_anisotropy: 1.0,
            decode_srgb: true,
            border: [0; 4],
        }
    }
}

impl SamplerState {
    /// Whether a lookup may blend texels.
    pub fn interpolates(&self) -> bool {
        self.mag_filter == Filter::Linear
            || self.min_filter == Filter::Linear
            || self.mip_filter == Some(Filter::Linear)
    }

    pub fn to_pipe(self, is_shadow_lookup: bool) -> Sampler {
        Sampler {
            mag_filter: self.mag_filter,
            min_filter: self.min_filter,
            mip_filter: self.mip_filter,
            wrap: self.wrap,
            compare: (self.compares && is_shadow_lookup).then_some(self.compare),
            lod_bias: self.lod_bias,
            min_lod: self.min_lod,
            max_lod: self.max_lod,
            max_anisotropy: self.max_anisotropy,
            seamless: true,
            border: self.border,
        }
    }
}
