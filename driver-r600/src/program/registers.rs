//! The registers that follow from compiled shaders alone.

use tepui_ir::{Interpolation, Place, Primitive};
use tepui_pipe::Result;
use tepui_r600::Chip;
use tepui_r600::registers::*;
use tepui_radeon::Use;
use tepui_translators::r600::{Binary, CompiledShader, FragmentShader, GeometryLayout, ParameterSource, Program};

use crate::device::Shared;
use crate::emit::{Emit, Packed};

/// No vertex shader exports it.
const SPRITE_SEMANTIC: u8 = 0x80;

/// The stages' resource registers all have the pixel stage's fields.
fn select(
    out: &mut Packed,
    shared: &Shared,
    [start, resources]: [Register; 2],
    binary: &Binary,
    flags: u32,
) -> Result<()> {
    let sizes = fields!(
        out.generation(),
        SQ_PGM_RESOURCES_PS { NUM_GPRS: binary.gprs, STACK_SIZE: binary.stack_entries, DX10_CLAMP: 1 }
    );
    out.set(resources, sizes | flags);
    out.set_address(start, &shared.store(&binary.bytes)?, 0, Use::Read);
    Ok(())
}

pub fn pack_geometry(shared: &Shared, program: &Program) -> Result<Packed> {
    let (mut out, exporter) = (Packed::new(shared.hardware.generation), program.exporter());
    select(&mut out, shared, [SQ_PGM_START_VS, SQ_PGM_RESOURCES_VS], &exporter.binary, 0)?;
    put!(out, SPI_VS_OUT_CONFIG { VS_EXPORT_COUNT: exporter.interface.parameters.len().max(1) - 1 });
    let Some(geometry) = &program.geometry else { return Ok(out) };
    select(&mut out, shared, [SQ_PGM_START_ES, SQ_PGM_RESOURCES_ES], &program.vertex.binary, 0)?;
    select(&mut out, shared, [SQ_PGM_START_GS, SQ_PGM_RESOURCES_GS], &geometry.shader.binary, 0)?;
    lay_out_rings(&mut out, &geometry.shader.interface);
    Ok(out)
}

fn lay_out_rings(out: &mut Packed, layout: &GeometryLayout) {
    out.set(SQ_ESGS_RING_ITEMSIZE, layout.input_dwords);
    out.set(SQ_GSVS_RING_ITEMSIZE, layout.item_dwords);
    (0..).zip(layout.vertex_dwords).for_each(|(stream, dwords)| out.set(SQ_GS_VERT_ITEMSIZE.at(stream), dwords));
    (0..).zip(&layout.stream_starts[1..]).for_each(|(index, &start)| out.set(SQ_GSVS_RING_OFFSET.at(index), start));
    out.set(VGT_GS_MAX_VERT_OUT, layout.max_vertices);
    out.set(VGT_GS_OUT_PRIM_TYPE, layout.output.corners().min(Primitive::Triangle.corners()) as u32 - 1);
    put!(out, VGT_GS_INSTANCE_CNT { ENABLE: 1, CNT: layout.invocations });
    out.set(VGT_GS_PER_ES, 0x80);
    out.set(VGT_ES_PER_GS, 0x100);
    out.set(VGT_GS_PER_VS, 2);
}

/// The values of `VGT_GS_MODE` and `VGT_PRIMITIVEID_EN`.
pub fn grouper_mode(shared: &Shared, program: &Program) -> [u32; 2] {
    const NUMBERS_PRIMITIVES: u32 = 1;
    const AMPLIFIES: u32 = 3;
    let generation = shared.hardware.generation;
    match program.geometry.as_ref().map(|geometry| &geometry.shader.interface) {
        None if program.vertex.interface.reads_primitive_id => [NUMBERS_PRIMITIVES, 1],
        None => [0, 0],
        Some(layout) => {
            let cut_mode = 10 - layout.max_vertices.max(128).next_power_of_two().ilog2();
            [fields!(generation, VGT_GS_MODE { MODE: AMPLIFIES, CUT_MODE: cut_mode }), layout.reads_primitive_id.into()]
        }
    }
}

pub fn pack_pixel(shared: &Shared, shader: &CompiledShader<FragmentShader>) -> Result<Packed> {
    let (hardware, interface) = (&shared.hardware, &shader.interface);
    let (generation, is_evergreen) = (hardware.generation, hardware.is_evergreen());
    let mut out = Packed::new(generation);
    let flags = fields!(
        generation,
        SQ_PGM_RESOURCES_PS { PRIME_CACHE_ON_DRAW: 1, UNCACHED_FIRST_INST: hardware.chip == Chip::R600 }
    );
    select(&mut out, shared, [SQ_PGM_START_PS, SQ_PGM_RESOURCES_PS], &shader.binary, flags)?;
    put!(
        out,
        SQ_PGM_EXPORTS_PS {
            EXPORT_Z: interface.writes_depth || interface.writes_stencil,
            EXPORT_COLORS: interface.color_mask.count_ones() / 4
        }
    );

    for (index, interpolant) in (0..).zip(&interface.interpolants) {
        let (semantic, place) = match interpolant.source {
            ParameterSource::Vertex(parameter) => (parameter + 1, place_of(interpolant.interpolation)),
            ParameterSource::PointSprite => (SPRITE_SEMANTIC, None),
        };
        put!(out, SPI_PS_INPUT_CNTL[index] {
            SEMANTIC: semantic, PT_SPRITE_TEX: semantic == SPRITE_SEMANTIC,
            FLAT_SHADE: interpolant.interpolation == Interpolation::Flat, SEL_LINEAR: is_linear(interpolant.interpolation),
            SEL_CENTROID: place == Some(Place::Centroid), SEL_SAMPLE: place == Some(Place::Sample)
        });
    }
    // Before Evergreen the registers of the position and the like count as inputs too. Later there is at least one.
    let (position, face, sample) = (interface.position_gpr, interface.face_gpr, interface.sample_gpr);
    let given = interface.interpolants.len() as u32;
    let others = [position, face, sample].iter().flatten().count() as u32;
    let inputs = if is_evergreen { given.max(1) } else { given + others };
    (given..inputs).for_each(|index| put!(out, SPI_PS_INPUT_CNTL[index] { FLAT_SHADE: !is_evergreen }));

    let interpolations = || interface.interpolants.iter().map(|interpolant| interpolant.interpolation);
    let has_linear = interpolations().any(is_linear);
    let has_perspective = interpolations().any(|each| matches!(each, Interpolation::Perspective(_)));
    put!(
        out,
        SPI_PS_IN_CONTROL_0 {
            NUM_INTERP: inputs,
            PERSP_GRADIENT_ENA: has_perspective || !has_linear || !is_evergreen,
            LINEAR_GRADIENT_ENA: has_linear,
            POSITION_ENA: position.is_some(),
            POSITION_ADDR: position.unwrap_or(0),
            BARYC_SAMPLE_CNTL: position.is_some(),
            POSITION_SAMPLE: position.is_some() && interface.interpolates_at_samples
        }
    );
    put!(
        out,
        SPI_PS_IN_CONTROL_1 {
            FRONT_FACE_ENA: face.is_some(),
            FRONT_FACE_ADDR: face.unwrap_or(0),
            FIXED_PT_POSITION_ENA: sample.is_some(),
            FIXED_PT_POSITION_ADDR: sample.unwrap_or(0)
        }
    );
    put!(out, SPI_INPUT_Z { PROVIDE_Z_TO_SPI: position.is_some() });
    let has = |interpolation| interface.barycentrics.contains(&interpolation);
    use Interpolation::{Linear, Perspective};
    put!(
        out,
        SPI_BARYC_CNTL {
            PERSP_CENTER_ENA: has(Perspective(Place::Center)),
            PERSP_CENTROID_ENA: has(Perspective(Place::Centroid)),
            PERSP_SAMPLE_ENA: has(Perspective(Place::Sample)) || interface.barycentrics.is_empty(),
            LINEAR_CENTER_ENA: has(Linear(Place::Center)),
            LINEAR_CENTROID_ENA: has(Linear(Place::Centroid)),
            LINEAR_SAMPLE_ENA: has(Linear(Place::Sample))
        }
    );
    Ok(out)
}

fn is_linear(interpolation: Interpolation) -> bool {
    matches!(interpolation, Interpolation::Linear(_))
}

fn place_of(interpolation: Interpolation) -> Option<Place> {
    match interpolation {
        Interpolation::Perspective(place) | Interpolation::Linear(place) => Some(place),
        Interpolation::Flat => None,
    }
}
