//! The texture units. They answer one lane at a time, from resources and samplers that are decoded once for a draw.

mod cube;
mod filter;
mod lookup;
mod state;
mod texels;
mod texture;
mod wrap;

use state::Sampler;
use tepui_r600::TexOp;
use texture::Texture;

use super::{Board, Fault, Memory, Registers, StageKind};
use crate::shader::{TextureFetch, Word};

const SAMPLERS_PER_STAGE: u32 = 18;

/// Those of one stage.
pub struct Samplers {
    stage: StageKind,
    textures: Vec<(u32, Texture)>,
    samplers: Vec<(u32, Sampler)>,
}

fn decoded<T>(known: &mut Vec<(u32, T)>, number: u32, decode: impl FnOnce() -> Result<T, Fault>) -> Result<&T, Fault> {
    let index = known.iter().position(|entry| entry.0 == number).unwrap_or(known.len());
    if index == known.len() {
        known.push((number, decode()?));
    }
    Ok(&known[index].1)
}

impl Samplers {
    pub fn new(stage: StageKind) -> Self {
        Self { stage, textures: Vec::new(), samplers: Vec::new() }
    }

    /// A program may sample at coordinates that it left undefined, so they are garbage here, and no fault.
    pub fn sample(
        &mut self,
        board: &Board,
        registers: &Registers,
        memory: &Memory,
        fetch: &TextureFetch,
    ) -> Result<[u32; 4], Fault> {
        let stage = self.stage;
        let texture = decoded(&mut self.textures, fetch.resource, || {
            Texture::new(
                board,
                registers,
                memory,
                stage.first_resource(board.generation()).saturating_add(fetch.resource),
            )
        })?;
        let operands = fetch.coordinates.map(Word::or_garbage);
        match fetch.instruction.op {
            TexOp::Ld => lookup::load(texture, memory, fetch.instruction, operands),
            TexOp::GetTextureResinfo => Ok(texture.describe(operands[0])),
            TexOp::GetNumberOfSamples => Ok([texture.samples; 4]),
            _ if fetch.sampler >= SAMPLERS_PER_STAGE => Err(Fault::invalid("a sampler's number", fetch.sampler)),
            _ => {
                let slot = stage.first_sampler() + fetch.sampler;
                let sampler = decoded(&mut self.samplers, slot, || Sampler::new(registers, slot))?;
                lookup::sample(texture, sampler, memory, fetch, board.generation())
            }
        }
    }
}
