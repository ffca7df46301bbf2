//! Drawing commands.

use tepui_pipe::{IndexType, Topology};

use super::unsigned;
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::feedback::captured_vertices;
use crate::error::Result;
use crate::gl;
use crate::memory::In;

#[inline(always)]
pub(super) fn topology_of(context: &Context, mode: u32) -> Result<Topology> {
    if mode >= gl::QUADS && !(if mode <= gl::POLYGON { context.is_compatibility() } else { context.is_desktop() }) {
        bad_enum!(mode, "a primitive mode");
    }
    Topology::from_gl(mode)
}

#[inline(always)]
fn array_topology(context: &Context, mode: u32) -> Result<Topology> {
    let topology = topology_of(context, mode)?;
    context.check_topology(topology)?;
    Ok(topology)
}

#[inline(always)]
fn element_kinds(context: &Context, mode: u32, kind: u32) -> Result<(Topology, IndexType)> {
    let kinds = (array_topology(context, mode)?, IndexType::from_gl(kind)?);
    ensure!(
        !context.is_capturing || context.is_desktop(),
        INVALID_OPERATION,
        "transform feedback cannot record indexed draws"
    );
    Ok(kinds)
}

#[inline(always)]
pub fn draw_arrays(context: &mut Context, mode: u32, first: i32, count: i32) -> Result {
    draw_arrays_instanced(context, mode, first, count, 1)
}

#[inline(always)]
pub fn draw_arrays_instanced(context: &mut Context, mode: u32, first: i32, count: i32, instances: i32) -> Result {
    let topology = array_topology(context, mode)?;
    unsigned::<u32, _>(first, "the first vertex")?;
    let (count, instances) = (unsigned(count, "the count")?, unsigned(instances, "the instance count")?);
    if context.prepare_draw(topology)? { context.draw_arrays(topology, first, count, instances) } else { Ok(()) }
}

#[inline(always)]
pub fn draw_elements(context: &mut Context, mode: u32, count: i32, kind: u32, indices: In<u8>) -> Result {
    draw_elements_instanced(context, mode, count, kind, indices, 1)
}

#[inline(always)]
pub fn draw_elements_instanced(
    context: &mut Context,
    mode: u32,
    count: i32,
    kind: u32,
    indices: In<u8>,
    instances: i32,
) -> Result {
    draw_elements_instanced_base_vertex(context, mode, count, kind, indices, instances, 0)
}

pub fn draw_elements_base_vertex(
    context: &mut Context,
    mode: u32,
    count: i32,
    kind: u32,
    indices: In<u8>,
    base: i32,
) -> Result {
    draw_elements_instanced_base_vertex(context, mode, count, kind, indices, 1, base)
}

#[inline(always)]
pub fn draw_elements_instanced_base_vertex(
    context: &mut Context,
    mode: u32,
    count: i32,
    kind: u32,
    indices: In<u8>,
    instances: i32,
    base: i32,
) -> Result {
    let (topology, kind) = element_kinds(context, mode, kind)?;
    let (count, instances) = (unsigned(count, "the count")?, unsigned(instances, "the instance count")?);
    if context.prepare_draw(topology)? {
        context.draw_elements(topology, kind, indices, count, instances, base)
    } else {
        Ok(())
    }
}

pub fn draw_range_elements(
    context: &mut Context,
    mode: u32,
    start: u32,
    end: u32,
    count: i32,
    kind: u32,
    indices: In<u8>,
) -> Result {
    draw_range_elements_base_vertex(context, mode, start, end, count, kind, indices, 0)
}

/// The range goes unused: programs get it wrong, and other drivers forgive them.
pub fn draw_range_elements_base_vertex(
    context: &mut Context,
    mode: u32,
    start: u32,
    end: u32,
    count: i32,
    kind: u32,
    indices: In<u8>,
    base: i32,
) -> Result {
    ensure!(start <= end, INVALID_VALUE, "the range ends at {end}, before its start at {start}");
    draw_elements_base_vertex(context, mode, count, kind, indices, base)
}

pub fn multi_draw_arrays(context: &mut Context, mode: u32, firsts: In<i32>, counts: In<i32>, draws: i32) -> Result {
    let topology = array_topology(context, mode)?;
    let draws = unsigned(draws, "the number of draws")?;
    let draws = firsts.values(draws)?.zip(counts.values(draws)?);
    let mut vertices = 0;
    for (first, count) in draws.clone() {
        unsigned::<u32, _>(first, "a first vertex")?;
        vertices += captured_vertices(topology, unsigned(count, "a count")?);
    }
    if context.is_capturing {
        context.check_capture_room(vertices)?;
    }
    if context.prepare_draw(topology)? {
        for (first, count) in draws {
            context.draw_arrays(topology, first, count as u32, 1)?;
        }
    }
    Ok(())
}

pub fn multi_draw_elements(
    context: &mut Context,
    mode: u32,
    counts: In<i32>,
    kind: u32,
    indices: In<In<u8>>,
    draws: i32,
) -> Result {
    let draws = unsigned(draws, "the number of draws")?;
    draw_each(context, mode, counts, kind, indices, std::iter::repeat_n(0, draws))
}

pub fn multi_draw_elements_base_vertex(
    context: &mut Context,
    mode: u32,
    counts: In<i32>,
    kind: u32,
    indices: In<In<u8>>,
    draws: i32,
    bases: In<i32>,
) -> Result {
    draw_each(context, mode, counts, kind, indices, bases.values(unsigned(draws, "the number of draws")?)?)
}

/// One indexed draw for each base vertex.
fn draw_each(
    context: &mut Context,
    mode: u32,
    counts: In<i32>,
    kind: u32,
    indices: In<In<u8>>,
    bases: impl ExactSizeIterator<Item = i32>,
) -> Result {
    let (topology, kind) = element_kinds(context, mode, kind)?;
    let (counts, indices) = (counts.values(bases.len())?, indices.values(bases.len())?);
    for count in counts.clone() {
        unsigned::<u32, _>(count, "a count")?;
    }
    if context.prepare_draw(topology)? {
        for ((count, indices), base) in counts.zip(indices).zip(bases) {
            context.draw_elements(topology, kind, indices, count as u32, 1, base)?;
        }
    }
    Ok(())
}
