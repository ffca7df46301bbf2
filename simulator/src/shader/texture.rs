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
        let sources = self.wave.read_lanes(tex.src)?;
        let results = match tex.op {
            SetGradientsH | SetGradientsV | SetTextureOffsets => {
                let [horizontal, vertical] = &mut state.gradients;
                *match tex.op {
                    SetGradientsH => horizontal,
                    SetGradientsV => vertical,
                    _ => &mut state.offsets,
                } = sources;
                return Ok(());
            }
            KeepGradients | SetCubemapIndex | Pass => return Err(Fault::not_modelled(tex.op)),
            GetGradientsH | GetGradientsV => {
                let axis = usize::from(tex.op == GetGradientsV);
                each(lanes).map(|lane| gradient(&sources, lane, axis, tex.modifier == 1)).collect()
            }
            _ => self.sample(tex, &sources, lanes, state)?,
        };
        self.wave.write_lanes(tex.dst, lanes, &results)
    }

    /// Gives a result for each of `lanes`, in order.
    fn sample(
        &mut self,
        tex: &Tex,
        sources: &[[Word; 4]],
        lanes: Lanes,
        set: &SamplerState,
    ) -> Result<Vec<[Word; 4]>, Fault> {
        use TexOp::*;
        let has_gradients = matches!(
            tex.op,
            SampleG | SampleGL | SampleGLb | SampleGLz | SampleCG | SampleCGL | SampleCGLb | SampleCGLz
        );
        let unset = [Word::undefined(Origin::Result); 4];
        let mut fetch = TextureFetch {
            instruction: tex,
            resource: self.wave.indexed(tex.resource, tex.resource_index)?,
            sampler: self.wave.indexed(tex.sampler, tex.sampler_index)?,
            coordinates: unset,
            quad: [unset; 4],
            gradients: [unset; 2],
            offsets: unset,
            lane: usize::MAX,
        };
        let mut results = Vec::with_capacity(sources.len());
        for lane in each(lanes) {
            if has_gradients {
                fetch.gradients = [of_lane(&set.gradients[0], lane), of_lane(&set.gradients[1], lane)];
            }
            if lane / 4 != fetch.lane / 4 {
                for (corner, operands) in fetch.quad.iter_mut().enumerate() {
                    *operands = of_lane(sources, lane & !3 | corner);
                }
                if !has_gradients {
                    fetch.gradients = [gradient(sources, lane, 0, false), gradient(sources, lane, 1, false)];
                }
            }
            (fetch.lane, fetch.coordinates, fetch.offsets) = (lane, sources[lane], of_lane(&set.offsets, lane));
            let [x, y, z, w] = self.bus.sample(&fetch)?;
            results.push([Word::new(x), Word::new(y), Word::new(z), Word::new(w)]);
        }
        Ok(results)
    }
}
