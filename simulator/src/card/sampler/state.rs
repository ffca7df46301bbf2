//! What a sampler's words say.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::wrap::Wrap;
use crate::card::output::Compare;
use crate::card::{Fault, Registers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MipFilter {
    None,
    Point,
    Linear,
}

pub struct Sampler {
    pub wraps: [Wrap; 3],
    pub magnifies_linearly: bool,
    pub minifies_linearly: bool,
    /// Whether a volume is filtered linearly across its slices, if that is not as within them.
    pub linear_in_depth: Option<bool>,
    pub mip_filter: MipFilter,
    /// The most probes of an anisotropic lookup.
    pub probes: u32,
    pub lod_range: [f32; 2],
    pub lod_bias: f32,
    pub compare: Compare,
    pub border: [u32; 4],
    /// Whether a point lookup takes its coordinates as they are, and not rounded to the filter's precision.
    pub truncates: bool,
    pub seamless: bool,
}

impl Sampler {
    pub fn new(registers: &Registers, slot: u32) -> Result<Self, Fault> {
        use SQ_TEX_SAMPLER_WORD0::*;
        let get = |field: Field| registers.get(field.at(slot));
        let is_new = registers.generation() >= Generation::Evergreen;
        let (magnify, minify) = (get(XY_MAG_FILTER)?, get(XY_MIN_FILTER)?);
        if !is_new && (magnify | minify) & 2 != 0 {
            return Err(Fault::not_modelled("bicubic filters"));
        }
        let lod_unit = if is_new { 256.0 } else { 64.0 };
        let bias = if is_new { SQ_TEX_SAMPLER_WORD2::LOD_BIAS } else { SQ_TEX_SAMPLER_WORD1::LOD_BIAS };
        let one = 1f32.to_bits();
        let wraps = [get(CLAMP_X)?, get(CLAMP_Y)?, get(CLAMP_Z)?].map(Wrap::new);
        Ok(Self {
            wraps,
            magnifies_linearly: magnify & 1 != 0,
            minifies_linearly: minify & 1 != 0,
            linear_in_depth: Some(get(Z_FILTER)?)
                .filter(|&filter| filter != z_filter::NONE)
                .map(|filter| filter == z_filter::LINEAR),
            mip_filter: match get(MIP_FILTER)? {
                z_filter::NONE => MipFilter::None,
                z_filter::POINT => MipFilter::Point,
                z_filter::LINEAR => MipFilter::Linear,
                other => return Err(Fault::invalid(MIP_FILTER.at(slot), other)),
            },
            probes: if minify > 1 { 1 << get(MAX_ANISO_RATIO)?.min(4) } else { 1 },
            lod_range: [get(SQ_TEX_SAMPLER_WORD1::MIN_LOD)?, get(SQ_TEX_SAMPLER_WORD1::MAX_LOD)?]
                .map(|fixed| fixed as f32 / lod_unit),
            lod_bias: registers.signed(bias.at(slot))? as f32 / lod_unit,
            compare: Compare(get(DEPTH_COMPARE_FUNCTION)?),
            border: match get(BORDER_COLOR_TYPE)? {
                border_color::TRANSPARENT_BLACK => [0; 4],
                border_color::OPAQUE_BLACK => [0, 0, 0, one],
                border_color::OPAQUE_WHITE => [one; 4],
                _ => registers.border_color(slot)?,
            },
            truncates: get(SQ_TEX_SAMPLER_WORD2::TRUNCATE_COORD)? != 0,
            seamless: get(SQ_TEX_SAMPLER_WORD2::DISABLE_CUBE_WRAP)? == 0
                && !registers.flag(TA_CNTL_AUX::DISABLE_CUBE_WRAP)?,
        })
    }
}
