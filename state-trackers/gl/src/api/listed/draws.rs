//! Draws from the vertex arrays, which a display list holds as the vertices that they read.

use tepui_pipe::IndexType;

use super::read;
use crate::api::draw::topology_of;
use crate::api::unsigned;
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::error::Result;
use crate::memory::In;

pub fn refuse(context: &Context) -> Result {
    ensure!(!context.lists.is_compiling(), INVALID_OPERATION, "a display list cannot hold an instanced draw");
    Ok(())
}

/// Gives the elements as `glArrayElement` would, where `None` restarts the primitive.
fn give_elements(context: &mut Context, mode: u32, mut elements: impl Iterator<Item = Option<u32>>) -> Result {
    context.primitive(topology_of(context, mode)?, |context| {
        elements.try_for_each(|element| match element {
            Some(index) => context.array_element(index),
            None => context.restart_primitive(),
        })
    })
}

pub fn draw_arrays(context: &mut Context, mode: u32, first: i32, count: i32) -> Result {
    let (first, count): (u32, u32) = (unsigned(first, "the first vertex")?, unsigned(count, "the count")?);
    give_elements(context, mode, (first..first + count).map(Some))
}

pub fn draw_elements_base_vertex(
    context: &mut Context,
    mode: u32,
    count: i32,
    kind: u32,
    indices: In<u8>,
    base: i32,
) -> Result {
    let (kind, count) = (IndexType::from_gl(kind)?, unsigned::<usize, _>(count, "the count")?);
    let buffer = context.vertex_arrays[context.vertex_array].elements.clone();
    let (bytes, restart) = (read(context, buffer, indices, 0..count * kind.bytes())?, context.restart_index(kind));
    let indices = kind.values(&bytes);
    give_elements(
        context,
        mode,
        indices.map(|index| (Some(index) != restart).then(|| index.saturating_add_signed(base))),
    )
}

pub fn draw_elements(context: &mut Context, mode: u32, count: i32, kind: u32, indices: In<u8>) -> Result {
    draw_elements_base_vertex(context, mode, count, kind, indices, 0)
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
    let draws = unsigned(draws, "the number of draws")?;
    firsts
        .values(draws)?
        .zip(counts.values(draws)?)
        .try_for_each(|(first, count)| draw_arrays(context, mode, first, count))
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
    let mut draws = counts.values(draws)?.zip(indices.values(draws)?);
    draws.try_for_each(|(count, indices)| draw_elements(context, mode, count, kind, indices))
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
    let draws = unsigned(draws, "the number of draws")?;
    let mut draws = counts.values(draws)?.zip(indices.values(draws)?).zip(bases.values(draws)?);
    draws.try_for_each(|((count, indices), base)| draw_elements_base_vertex(context, mode, count, kind, indices, base))
}
