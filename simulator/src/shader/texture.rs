//! Texture instructions, as far as the core goes: operands and gradients. The bus does the sampling.

use tepui_r600::{Tex, TexOp};

use super::alu::difference;
use super::run::Runner;
use super::word::each;
use super::{Fault, Lanes, Origin, TextureFetch, Word};

/// What `SET_*` instructions leave, for each lane, to the rest of their clause.
#[derive(Default)]
pub(super) struct SamplerState {
    gradients: [Vec<[Word; 4]>; 2],
    offsets: Vec<[Word; 4]>,
}

fn of_lane(vectors: &[[Word; 4]], lane: usize) -> [Word; 4] {
    vectors.get(lane).copied().unwrap_or([Word::undefined(Origin::Result); 4])
}

/// Along `axis`, in the lane's own row or column if `fine`, and otherwise in the quad's first.
fn gradient(sources: &[[Word; 4]], lane: usize, axis: usize, fine: bool) -> [Word; 4] {
    let first = lane & if fine { !(1 << axis) } else { !3 };
    let (from, to) = (of_lane(sources, first), of_lane(sources, first | 1 << axis));
    [0, 1, 2, 3].map(|channel| difference(to[channel], from[channel]))
}

impl Runner<'_, '_> {
    pub fn texture_fetch(&mut self, tex: &Tex, lanes: Lanes, state: &mut SamplerState) -> Result<(), Fault> {
        use TexOp::*;
        // Inactive neighbours lend whatever their registers hold.
        let sources = (0..self.wave.width).map(|lane| self.wave.read_swizzled(tex.src, 0, lane));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        match tex.op {
            SetGradientsH => state.gradients[0] = sources,
            SetGradientsV => state.gradients[1] = sources,
            SetTextureOffsets => state.offsets = sources,
            KeepGradients | SetCubemapIndex | Pass => return Err(Fault::not_modelled(tex.op)),
            _ => {
                for lane in each(lanes) {
                    let value = match tex.op {
                        GetGradientsH => gradient(&sources, lane, 0, tex.modifier == 1),
                        GetGradientsV => gradient(&sources, lane, 1, tex.modifier == 1),
                        _ => self.sample(tex, &sources, lane, state)?.map(Word::new),
                    };
                    self.wave.write_swizzled(tex.dst, lane, value, Word::float(1.0))?;
                }
            }
        }
        Ok(())
    }

    fn sample(&mut self, tex: &Tex, sources: &[[Word; 4]], lane: usize, set: &SamplerState) -> Result<[u32; 4], Fault> {
        use TexOp::*;
        let gradients = [0, 1].map(|axis| match tex.op {
            SampleG | SampleGL | SampleGLb | SampleGLz | SampleCG | SampleCGL | SampleCGLb | SampleCGLz => {
                of_lane(&set.gradients[axis], lane)
            }
            _ => gradient(sources, lane, axis, false),
        });
        self.bus.sample(&TextureFetch {
            instruction: tex,
            resource: self.wave.indexed(tex.resource, tex.resource_index)?,
            sampler: self.wave.indexed(tex.sampler, tex.sampler_index)?,
            coordinates: sources[lane],
            quad: [0, 1, 2, 3].map(|corner| of_lane(sources, lane & !3 | corner)),
            gradients,
            offsets: of_lane(&set.offsets, lane),
            lane,
        })
    }
}
