//! The words of a sampler, and its border colour.

use tepui_pipe::format::Numeric;
use tepui_pipe::{Filter, Format, Sampler, Swizzle, TextureDesc, TextureKind, Wrap};
use tepui_r600::Generation;
use tepui_r600::registers::*;

use crate::commands::Commands;
use crate::emit::Emit;
use crate::stage::Stage;

const LAST_LEVEL: f32 = 15.0;
/// Before Evergreen, how far apart the stages' border colours are.
const BORDERS_PER_STAGE: u32 = 32;

fn clamp(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Repeat => tex_clamp::WRAP,
        Wrap::MirroredRepeat => tex_clamp::MIRROR,
        Wrap::ClampToEdge => tex_clamp::LAST_TEXEL,
        Wrap::ClampToBorder => tex_clamp::BORDER,
        Wrap::Clamp => tex_clamp::HALF_BORDER,
    }
}

/// The hardware does not swizzle a border, and Evergreen takes integers as fractions of their range.
fn border(generation: Generation, format: Format, color: [u32; 4], swizzle: [Swizzle; 4]) -> [u32; 4] {
    let info = format.info();
    let channels: [u32; 4] = std::array::from_fn(|channel| {
        let value = info.component_of(channel).map_or(0, |component| color[component]);
        let range = |unused: u8| info.channels.get(channel).map_or(1, |it| u32::MAX >> (32 + unused - it.bits));
        match info.numeric {
            _ if generation != Generation::Evergreen => value,
            Numeric::Uint => ((f64::from(value) / f64::from(range(0))) as f32).to_bits(),
            Numeric::Sint => ((f64::from(value as i32) / f64::from(range(1))) as f32).to_bits(),
            _ => value,
        }
    });
    let one = info.numeric.one();
    let texel = info.swizzle.map(|from| from.pick(&channels, 0, one));
    swizzle.map(|from| from.pick(&texel, 0, one))
}

pub fn emit_sampler(
    out: &mut Commands,
    stage: Stage,
    unit: u32,
    sampler: &Sampler,
    texture: &TextureDesc,
    swizzle: [Swizzle; 4],
) {
    let generation = out.generation();
    let is_new = generation >= Generation::Evergreen;
    let anisotropy = (sampler.max_anisotropy as u32).clamp(1, 16).ilog2();
    let anisotropic = u32::from(anisotropy > 0) << if is_new { 1 } else { 2 };
    let filter = |filter| anisotropic | if filter == Filter::Linear { xy_filter::BILINEAR } else { xy_filter::POINT };
    let steps = if is_new { 256.0 } else { 64.0 };
    let level = |lod: f32| (lod.clamp(0.0, LAST_LEVEL) * steps) as u32;
    let bias = (sampler.lod_bias.clamp(-16.0, 16.0) * steps) as i32;
    // Mesa found that lookups without mipmaps fail on Evergreen if there is a range of levels.
    let max_lod = if is_new && sampler.mip_filter.is_none() { sampler.min_lod } else { sampler.max_lod };
    let has_border =
        sampler.border != [0; 4] && sampler.wrap.iter().any(|wrap| matches!(wrap, Wrap::ClampToBorder | Wrap::Clamp));

    let words = [
        fields!(
            generation,
            SQ_TEX_SAMPLER_WORD0 {
                CLAMP_X: clamp(sampler.wrap[0]),
                CLAMP_Y: clamp(sampler.wrap[1]),
                CLAMP_Z: clamp(sampler.wrap[2]),
                XY_MAG_FILTER: filter(sampler.mag_filter),
                XY_MIN_FILTER: filter(sampler.min_filter),
                MIP_FILTER: match sampler.mip_filter {
                    None => z_filter::NONE,
                    Some(Filter::Nearest) => z_filter::POINT,
                    Some(Filter::Linear) => z_filter::LINEAR,
                },
                MAX_ANISO_RATIO: anisotropy,
                BORDER_COLOR_TYPE: if has_border { border_color::REGISTER } else { border_color::TRANSPARENT_BLACK },
                TEX_ARRAY_OVERRIDE: texture.kind == TextureKind::D2Array,
                DEPTH_COMPARE_FUNCTION: sampler.compare.map_or(compare::NEVER, |compare| compare as u32),
            }
        ),
        fields!(
            generation,
            SQ_TEX_SAMPLER_WORD1 { MIN_LOD: level(sampler.min_lod), MAX_LOD: level(max_lod), LOD_BIAS: bias }
        ),
        fields!(
            generation,
            SQ_TEX_SAMPLER_WORD2 {
                LOD_BIAS: bias,
                TRUNCATE_COORD: sampler.min_filter == Filter::Nearest && sampler.mag_filter == Filter::Nearest,
                DISABLE_CUBE_WRAP: !sampler.seamless,
                TYPE: 1,
            }
        ),
    ];
    out.set_run(SQ_TEX_SAMPLER_WORD0.at(stage.first_sampler() + unit), &words);
    if has_border {
        emit_border(out, stage, unit, border(generation, texture.format, sampler.border, swizzle));
    }
}

fn emit_border(out: &mut Commands, stage: Stage, unit: u32, color: [u32; 4]) {
    if out.borders.insert(stage.first_sampler() + unit, color) == Some(color) {
        return;
    }
    // They are configuration registers, so draws that are under way would see the change.
    out.wait_until_idle();
    if out.generation() >= Generation::Evergreen {
        let (port, [red, green, blue, alpha]) = (stage.first_sampler() / Stage::Vertex.first_sampler(), color);
        out.set_run(TD_BORDER_INDEX.at(port), &[unit, red, green, blue, alpha]);
    } else {
        out.set_run(TD_BORDER_RED.at(stage as u32 * BORDERS_PER_STAGE + unit), &color);
    }
}
