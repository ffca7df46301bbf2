//! All that lies between a draw packet and the output merger.
//!
//! ```text
//! indices ─ assembly ─┬────────────┬─ vertex ─ clip ─ setup ─ pixel ─ output
//!                     └─ geometry ─┘    └─ stream_out
//! ```
//!
//! Each stage gathers a wavefront's worth of work before it runs, and hands its results on in order.

mod assembly;
mod batch;
mod clip;
mod depth_offset;
mod exports;
mod geometry;
mod indices;
mod inputs;
mod lines;
mod pixel;
mod planes;
mod quad;
mod routing;
mod samples;
mod setup;
mod shape;
mod stream_out;
mod vertex;
mod viewport;

use tepui_r600::registers::*;

use super::{Counters, DrawCall, Fault, Gpu, Registers};
use assembly::{Provoking, Topology};
use batch::Source;
use geometry::GeometryStage;
use indices::IndexList;
use vertex::VertexStage;

/// In all instances of a draw. More would take many minutes.
const MOST_VERTICES: u64 = 1 << 30;

pub fn draw(gpu: &mut Gpu, call: &DrawCall) -> Result<(), Fault> {
    let held = gpu.counters.stopped.then(|| gpu.counters.clone());
    run_pipeline(gpu, call)?;
    if let Some(held) = held {
        let Counters { samples_passed, filled_bytes, .. } = *gpu.counters;
        *gpu.counters = Counters { samples_passed, filled_bytes, ..held };
    }
    Ok(())
}

fn run_pipeline(gpu: &mut Gpu, call: &DrawCall) -> Result<(), Fault> {
    refuse_tessellation(&gpu.registers)?;
    if u64::from(call.count.max(1)) * u64::from(call.instances) > MOST_VERTICES {
        return Err(Fault::not_modelled(format_args!("draws of more than {MOST_VERTICES} vertices")));
    }
    let code = gpu.registers.get(VGT_PRIMITIVE_TYPE::PRIM_TYPE)?;
    let topology = Topology::from_code(code).ok_or_else(|| not_modelled(VGT_PRIMITIVE_TYPE::PRIM_TYPE, code))?;
    let indices = IndexList::new(gpu, call)?;
    let mut geometry = GeometryStage::new(gpu)?;
    let mut vertex = VertexStage::new(gpu, geometry.as_ref().map_or(topology, GeometryStage::topology))?;
    // A geometry shader gets the odd triangles of such a strip in Direct3D's order, whichever vertex provokes.
    let provoking = match topology {
        Topology::TriangleStripAdjacency if geometry.is_some() => Provoking::First,
        _ => provoking(&gpu.registers)?,
    };

    for instance in 0..call.instances {
        let mut primitives = 0;
        for run in indices.runs() {
            gpu.counters.input_vertices += run.len() as u64;
            for primitive in topology.assemble(run.end - run.start, provoking) {
                primitives += u32::from(!primitive.continues);
                let source = Source { instance, primitive: primitives - 1 };
                let primitive = primitive.renumbered(|place| indices.vertex(run.start + place));
                match &mut geometry {
                    Some(geometry) => geometry.push(gpu, primitive, source, &mut vertex)?,
                    None => vertex.push(gpu, primitive.without_neighbours(), source, 0)?,
                }
            }
        }
        gpu.counters.input_primitives += u64::from(primitives);
    }
    if let Some(geometry) = &mut geometry {
        geometry.flush(gpu, &mut vertex)?;
    }
    vertex.finish(gpu)
}

fn provoking(registers: &Registers) -> Result<Provoking, Fault> {
    Ok(if registers.flag(PA_SU_SC_MODE_CNTL::PROVOKING_VTX_LAST)? { Provoking::Last } else { Provoking::First })
}

fn refuse_tessellation(registers: &Registers) -> Result<(), Fault> {
    for field in [VGT_SHADER_STAGES_EN::LS_EN, VGT_SHADER_STAGES_EN::HS_EN, VGT_OUTPUT_PATH_CNTL::PATH_SELECT] {
        if registers.flag(field)? {
            return Err(Fault::not_modelled(format_args!("tessellation, which {field} asks for")));
        }
    }
    Ok(())
}

/// Fails unless each field has the one value that is modelled.
fn require(registers: &Registers, fields: &[(Field, u32)]) -> Result<(), Fault> {
    for &(field, modelled) in fields {
        let value = registers.get(field)?;
        if value != modelled && field.register.count(registers.generation()) != 0 {
            return Err(not_modelled(field, value));
        }
    }
    Ok(())
}

fn not_modelled(field: Field, value: u32) -> Fault {
    Fault::not_modelled(format_args!("{field} = {value:#x}"))
}

/// `std::array::from_fn`, for elements that are read from registers.
fn try_array<T: Copy + Default, const N: usize>(
    mut element: impl FnMut(usize) -> Result<T, Fault>,
) -> Result<[T; N], Fault> {
    let mut array = [T::default(); N];
    for (index, slot) in array.iter_mut().enumerate() {
        *slot = element(index)?;
    }
    Ok(array)
}
