//! What shaders need of the card besides their inputs: GPRs, scratch memory, and the rings around a geometry shader.

use std::sync::Arc;

use tepui_pipe::Result;
use tepui_r600::registers::*;
use tepui_radeon::{Domain, Memory, Use};
use tepui_translators::r600::{CLAUSE_TEMPORARIES, RING_RESOURCE};

use super::Context;
use super::draw::Call;
use crate::commands::Commands;
use crate::device::Shared;
use crate::emit::{Emit, Event, FetchBuffer};
use crate::stage::Stage;

const INPUT_RING_BYTES: usize = 112 << 10;
const OUTPUT_RING_BYTES: usize = 64 << 20;
const SCRATCH_THREADS_PER_PIPE: usize = 128;

/// The base, size and item size of the pixel, vertex, geometry and export stages' scratch memory.
const SCRATCH_REGISTERS: [[Register; 3]; 4] = [
    [SQ_PSTMP_RING_BASE, SQ_PSTMP_RING_SIZE, SQ_PSTMP_RING_ITEMSIZE],
    [SQ_VSTMP_RING_BASE, SQ_VSTMP_RING_SIZE, SQ_VSTMP_RING_ITEMSIZE],
    [SQ_GSTMP_RING_BASE, SQ_GSTMP_RING_SIZE, SQ_GSTMP_RING_ITEMSIZE],
    [SQ_ESTMP_RING_BASE, SQ_ESTMP_RING_SIZE, SQ_ESTMP_RING_ITEMSIZE],
];

/// Each is made when it is first needed.
#[derive(Default)]
pub struct Rings {
    geometry: [Option<Arc<Memory>>; 2],
    scratch: [Option<Arc<Memory>>; 4],
}

fn at_least(shared: &Shared, memory: &mut Option<Arc<Memory>>, bytes: usize) -> Result<Arc<Memory>> {
    match memory {
        Some(memory) if memory.size() >= bytes => Ok(memory.clone()),
        _ => Ok(memory.insert(shared.allocate(bytes, 1, Domain::Vram)?).clone()),
    }
}

/// Rings may move only while the card is idle.
fn drain(out: &mut Commands) {
    out.wait_until_idle();
    out.event(Event::FlushGrouper);
}

/// So many vectors for each thread of a stage.
pub struct Scratch {
    memory: Arc<Memory>,
    vectors: u32,
    engines: u32,
    engine_bytes: usize,
}

impl Scratch {
    /// In `memory`, which grows to fit.
    pub fn new(shared: &Shared, memory: &mut Option<Arc<Memory>>, vectors: u32) -> Result<Self> {
        let info = shared.card.info();
        let engines = info.shader_engines.max(1);
        let engine_bytes = 16 * vectors as usize * SCRATCH_THREADS_PER_PIPE * info.quad_pipes as usize;
        Ok(Self { memory: at_least(shared, memory, engine_bytes * engines as usize)?, vectors, engines, engine_bytes })
    }

    pub fn bind(&self, out: &mut Commands, [base, size, item_size]: [Register; 3]) {
        drain(out);
        for engine in 0..self.engines {
            if self.engines > 1 {
                put!(out, GRBM_GFX_INDEX { SE_INDEX: engine, INSTANCE_BROADCAST_WRITES: 1 });
            }
            out.set_address(base, &self.memory, self.engine_bytes as u64 * u64::from(engine), Use::Write);
            out.set(size, (self.engine_bytes >> 8) as u32);
        }
        if self.engines > 1 {
            put!(out, GRBM_GFX_INDEX { INSTANCE_BROADCAST_WRITES: 1, SE_BROADCAST_WRITES: 1 });
        }
        out.set(item_size, 4 * self.vectors);
        drain(out);
    }
}

impl Context {
    pub(super) fn bind_rings(&mut self, call: &Call<'_>) -> Result<()> {
        let (out, shares) = (&mut self.commands, call.pixel.gpr_shares);
        if !self.shared.hardware.is_evergreen() && self.bound.gpr_shares.replace(shares) != Some(shares) {
            out.wait_until_idle();
            put!(
                out,
                SQ_GPR_RESOURCE_MGMT_1 {
                    NUM_PS_GPRS: shares[0],
                    NUM_VS_GPRS: shares[1],
                    NUM_CLAUSE_TEMP_GPRS: CLAUSE_TEMPORARIES
                }
            );
            put!(out, SQ_GPR_RESOURCE_MGMT_2 { NUM_GS_GPRS: shares[2], NUM_ES_GPRS: shares[3] });
        }
        for (stage, &vectors) in call.pixel.scratch.iter().enumerate() {
            if vectors != 0 && self.bound.scratch[stage] != vectors {
                Scratch::new(&self.shared, &mut self.rings.scratch[stage], vectors)?
                    .bind(out, SCRATCH_REGISTERS[stage]);
                self.bound.scratch[stage] = vectors;
            }
        }
        let amplifies = call.program.amplifies_to.is_some();
        if self.bound.has_geometry_rings != amplifies {
            self.set_geometry_rings(amplifies)?;
            self.bound.has_geometry_rings = amplifies;
        }
        Ok(())
    }

    fn set_geometry_rings(&mut self, are_needed: bool) -> Result<()> {
        let rings = [
            (SQ_ESGS_RING_BASE, SQ_ESGS_RING_SIZE, INPUT_RING_BYTES, Stage::Geometry),
            (SQ_GSVS_RING_BASE, SQ_GSVS_RING_SIZE, OUTPUT_RING_BYTES, Stage::Vertex),
        ];
        let out = &mut self.commands;
        drain(out);
        for ((base, size, bytes, reader), memory) in rings.into_iter().zip(&mut self.rings.geometry) {
            if are_needed {
                let memory = at_least(&self.shared, memory, bytes)?;
                out.set_address(base, &memory, 0, Use::Write);
                let resource = reader.first_resource(out.generation()) + u32::from(RING_RESOURCE);
                out.set_buffer(resource, &FetchBuffer { is_uncached: true, ..FetchBuffer::new(&memory, 0, bytes, 4) });
            }
            out.set(size, if are_needed { bytes as u32 >> 8 } else { 0 });
        }
        drain(out);
        Ok(())
    }
}
