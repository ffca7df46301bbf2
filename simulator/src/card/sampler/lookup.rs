//! What each instruction makes of its operands, and the level of detail.

use tepui_r600::{Generation, Tex, TexOp};

use super::cube;
use super::filter::{Footprint, Sum};
use super::state::{MipFilter, Sampler};
use super::texture::{Shape, Texture};
use crate::card::surface::Fmask;
use crate::card::{Fault, Memory};
use crate::shader::{TextureFetch, Word};

/// Levels of detail have eight bits of fraction.
const LOD_STEPS: f32 = 256.0;

/// `LD`: the last operand is the level or the sample. What lies outside the texture is zero.
pub fn load(texture: &Texture, memory: &Memory, tex: &Tex, operands: [u32; 4]) -> Result<[u32; 4], Fault> {
    let reads_fmask = tex.modifier == 1;
    let (level, sample) = match texture.samples {
        1 => (operands[3], 0),
        _ => (0, if reads_fmask { 0 } else { operands[3] }),
    };
    let mut at = [0; 3];
    for axis in 0..texture.axes() {
        at[axis] = operands[axis].wrapping_add_signed(i32::from(tex.offset[axis] >> 1));
    }
    let is_inside = level <= texture.last_level() && at.iter().zip(texture.size(level)).all(|(&at, size)| at < size);
    if texture.is_array || texture.shape == Shape::Cube {
        at[2] = (operands[2] as i32).clamp(0, texture.last_slice as i32) as u32;
    }
    match &texture.fmask {
        Some(fmask) if reads_fmask && is_inside => fmask.get(memory, texture.place(at)).map(|all| [all; 4]),
        _ if reads_fmask => Ok([Fmask::one_each(8); 4]),
        _ if is_inside && sample < texture.samples => texture.texel(memory, level, at, sample),
        _ => Ok(texture.texels.select([0; 4])),
    }
}

/// Where an instruction gets its level of detail.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Quad,
    BiasedQuad,
    Given,
    Zero,
    Gradients,
}

/// Also gives whether it compares.
fn classify(op: TexOp) -> Result<(Detail, bool), Fault> {
    use TexOp::*;
    let detail = match op {
        Sample | SampleC | GetLod => Detail::Quad,
        SampleLb | SampleCLb => Detail::BiasedQuad,
        SampleL | SampleCL => Detail::Given,
        SampleLz | SampleCLz | Gather4 | Gather4C | Gather4O | Gather4CO => Detail::Zero,
        SampleG | SampleCG => Detail::Gradients,
        _ => return Err(Fault::not_modelled(op)),
    };
    Ok((detail, matches!(op, SampleC | SampleCLb | SampleCL | SampleCLz | SampleCG | Gather4C | Gather4CO)))
}

#[inline]
fn floats([x, y, z, w]: [Word; 4]) -> [f32; 4] {
    let float = |word: Word| f32::from_bits(word.or_garbage());
    [float(x), float(y), float(z), float(w)]
}

pub fn sample(
    texture: &Texture,
    sampler: &Sampler,
    memory: &Memory,
    fetch: &TextureFetch,
    generation: Generation,
) -> Result<[u32; 4], Fault> {
    let tex = fetch.instruction;
    let (detail, compares) = classify(tex.op)?;
    let [x, y, z, w] = floats(fetch.coordinates);
    // A level or a bias pushes the reference into z, and the layer of a line from there into y.
    let is_crowded = compares && matches!(detail, Detail::Given | Detail::BiasedQuad);
    let mut footprint = Footprint {
        texture,
        sampler,
        memory,
        slice: 0,
        face: 0,
        normalized: tex.normalized,
        offsets: tex.offset.map(|halves| f32::from(halves) / 2.0),
        reference: compares.then(|| texture.texels.as_stored(if is_crowded { z } else { w })),
    };
    let mut point = [x, y, z];
    if texture.shape == Shape::Cube {
        let (cube, face) = cube::split(z);
        (footprint.slice, footprint.face) = (6 * cube.min(texture.last_slice / 6), face);
        point = [x - 1.0, y - 1.0, 0.0];
    } else if texture.is_array {
        let layer = if is_crowded && texture.shape == Shape::Line { y } else { z };
        footprint.slice = (layer.round_ties_even() as u32).min(texture.last_slice);
    }

    if matches!(tex.op, TexOp::Gather4O | TexOp::Gather4CO) {
        footprint.offsets = [0, 1, 2].map(|axis| ((fetch.offsets[axis].or_garbage() as i32) << 26 >> 26) as f32);
    }
    if matches!(tex.op, TexOp::Gather4 | TexOp::Gather4C | TexOp::Gather4O | TexOp::Gather4CO) {
        let steps = match generation {
            Generation::Cayman => [[0, 1], [1, 1], [1, 0], [0, 0]],
            _ => [[1, 0], [0, 1], [1, 1], [0, 0]],
        };
        return footprint.gather(point, usize::from(tex.modifier & 3), steps);
    }

    // With one level and one filter, the gradients change nothing.
    let has_choice = (sampler.mip_filter != MipFilter::None && texture.last_level() > 0)
        || sampler.minifies_linearly != sampler.magnifies_linearly
        || sampler.probes > 1
        || tex.op == TexOp::GetLod;
    let spread = match detail {
        Detail::Quad | Detail::BiasedQuad | Detail::Gradients if has_choice => {
            Spread::new(&footprint, gradients(texture, fetch, detail))
        }
        _ => Spread { lod: 0.0, probes: 1, step: [0.0; 3] },
    };
    let operand = if matches!(detail, Detail::Given | Detail::BiasedQuad) { w } else { 0.0 };
    let lod = spread.lod + operand + sampler.lod_bias + f32::from(tex.lod_bias) / 16.0;
    let lod = (lod * LOD_STEPS).round_ties_even() / LOD_STEPS;
    let is_integer = texture.texels.is_integer();
    let clamped = lod.max(sampler.lod_range[0]).min(sampler.lod_range[1]).min(texture.last_level() as f32);
    let level = match sampler.mip_filter {
        MipFilter::None => 0.0,
        MipFilter::Linear if !is_integer => clamped,
        _ => (clamped - 0.5).ceil().max(0.0),
    };
    if tex.op == TexOp::GetLod {
        return Ok([lod, level, 0.0, 0.0].map(f32::to_bits));
    }
    // Drivers set the highest level to the lowest to turn mipmaps off, so it has no say in the choice of filter.
    let minifies = lod.max(sampler.lod_range[0]) > 0.0;
    let linear = !is_integer && if minifies { sampler.minifies_linearly } else { sampler.magnifies_linearly };
    spread.average(&footprint, point, level, linear)
}

/// Across the quad and down it.
fn gradients(texture: &Texture, fetch: &TextureFetch, detail: Detail) -> [[f32; 4]; 2] {
    if texture.shape != Shape::Cube || detail == Detail::Gradients {
        return [floats(fetch.gradients[0]), floats(fetch.gradients[1])];
    }
    // The quad may lie on several faces, and is measured in the plane of the lane's own.
    let [first, right, below] = [0, 1, 2].map(|lane| floats(fetch.quad[lane])).map(|[s, t, face, _]| [s, t, face]);
    let face = cube::split(floats(fetch.coordinates)[2]).1;
    let origin = cube::onto(face, first);
    [right, below].map(|lane| cube::onto(face, lane)).map(|[s, t]| [s - origin[0], t - origin[1], 0.0, 0.0])
}

/// How much of the texture a pixel covers: a row of probes along its longer axis.
struct Spread {
    lod: f32,
    probes: u32,
    step: [f32; 3],
}

impl Spread {
    fn new(footprint: &Footprint, gradients: [[f32; 4]; 2]) -> Self {
        let Footprint { texture, sampler, normalized, .. } = footprint;
        let size = texture.size(0);
        let squares = gradients.map(|gradient| {
            let texels = |axis: usize| gradient[axis] * if normalized[axis] { size[axis] as f32 } else { 1.0 };
            (0..texture.axes()).map(|axis| texels(axis).powi(2)).sum::<f32>()
        });
        let major = usize::from(squares[1] > squares[0]);
        if sampler.probes == 1 || texture.texels.is_integer() || squares[major] <= 1.0 {
            return Self { lod: squares[major].log2() / 2.0, probes: 1, step: [0.0; 3] };
        }
        let ratio = (squares[major] / squares[1 - major].max(1.0)).sqrt();
        let probes = (ratio.round() as u32).clamp(1, sampler.probes);
        let step = [0, 1, 2].map(|axis| gradients[major][axis] / probes as f32);
        Self { lod: (squares[major].sqrt() / ratio.min(sampler.probes as f32)).log2(), probes, step }
    }

    /// `level` may lie between two.
    fn average(&self, footprint: &Footprint, centre: [f32; 3], level: f32, linear: bool) -> Result<[u32; 4], Fault> {
        let (finer, fraction) = (level as u32, level - (level as u32) as f32);
        if self.probes == 1 && fraction == 0.0 {
            return footprint.filter(finer, centre, linear);
        }
        let mut sum = Sum::default();
        for probe in 0..self.probes {
            let along = probe as f32 - (self.probes - 1) as f32 / 2.0;
            let point = [0, 1, 2].map(|axis| centre[axis] + along * self.step[axis]);
            for (level, weight) in [(finer, 1.0 - fraction), (finer + 1, fraction)] {
                if weight != 0.0 {
                    sum.add(footprint.filter(level, point, linear)?, weight / self.probes as f32);
                }
            }
        }
        Ok(sum.bits())
    }
}
