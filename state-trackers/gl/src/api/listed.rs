//! What compiling a command into a display list takes: copies of all that its pointers lead to.

use std::ops::Range;

use tepui_pipe::IndexType;

use super::draw::topology_of;
use super::list::name_size;
use super::unsigned;
use crate::core::buffer::Buffer;
use crate::core::enums::GlEnum;
use crate::core::pixels::PixelStore;
use crate::core::{Context, Ref};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Kept};

/// How many values a command such as `glLightfv` reads.
pub fn parameter_count(name: u32) -> i64 {
    match name {
        gl::AMBIENT..=gl::POSITION | gl::EMISSION | gl::AMBIENT_AND_DIFFUSE | gl::LIGHT_MODEL_AMBIENT => 4,
        gl::FOG_COLOR | gl::TEXTURE_ENV_COLOR | gl::TEXTURE_BORDER_COLOR | gl::TEXTURE_SWIZZLE_RGBA => 4,
        gl::OBJECT_PLANE | gl::EYE_PLANE => 4,
        gl::SPOT_DIRECTION | gl::COLOR_INDEXES | gl::POINT_DISTANCE_ATTENUATION => 3,
        _ => 1,
    }
}

pub fn name_bytes(count: i32, kind: u32) -> i64 {
    i64::from(count) * name_size(kind).unwrap_or(0) as i64
}

pub fn is_proxy(target: u32) -> bool {
    super::transfer::proxied(target).is_some()
}

/// What an unpacking command reads, and how it lay in memory at the time.
pub struct Unpacked<T> {
    bytes: Kept<u8>,
    store: PixelStore,
    element: std::marker::PhantomData<T>,
}

impl<T: Copy> Unpacked<T> {
    fn new(context: &mut Context, pointer: In<T>, range: Range<usize>) -> Result<Self> {
        let (pointer, skipped) = (pointer.as_bytes(), range.start);
        let bytes = match context.buffers.pixel_unpack.is_some() || !pointer.is_null() {
            true => {
                Kept::new(read(context, context.buffers.pixel_unpack.clone(), pointer, range)?.into_iter(), skipped)?
            }
            false => Kept::NULL,
        };
        Ok(Self { bytes, store: context.unpack, element: std::marker::PhantomData })
    }

    pub fn unpack(&self, context: &mut Context, command: impl FnOnce(&mut Context, In<T>) -> Result) -> Result {
        let saved = (std::mem::replace(&mut context.unpack, self.store), context.buffers.pixel_unpack.take());
        let outcome = command(context, self.bytes.pointer().cast());
        (context.unpack, context.buffers.pixel_unpack) = saved;
        outcome
    }
}

/// A range of the bytes from `pointer`, which is an offset if there is a buffer.
fn read(context: &mut Context, buffer: Option<Ref<Buffer>>, pointer: In<u8>, range: Range<usize>) -> Result<Vec<u8>> {
    let Some(buffer) = buffer.filter(|_| !range.is_empty()) else { return Ok(pointer.bytes(range)?.to_vec()) };
    let storage = buffer.lock().unmapped()?.clone();
    let (end, size) = (pointer.address().saturating_add(range.end), storage.size());
    ensure!(end <= size, INVALID_OPERATION, "the data ends at {end}, and the buffer at {size}");
    let mut bytes = vec![0; range.len()];
    context.gpu.pipe.read_buffer(&storage, end - range.len(), &mut bytes)?;
    Ok(bytes)
}

/// Arguments that describe no pixels make the command fail each time that the list runs.
pub fn pixels(
    context: &mut Context,
    format: u32,
    kind: u32,
    size: [i32; 3],
    is_3d: bool,
    pointer: In<u8>,
) -> Result<Unpacked<u8>> {
    match super::pixels::unpacked_bytes(context, format, kind, size, is_3d) {
        Ok(range) => Unpacked::new(context, pointer, range),
        Err(_) => Unpacked::new(context, In::NULL, 0..0),
    }
}

pub fn blocks(context: &mut Context, size: i32, pointer: In<u8>) -> Result<Unpacked<u8>> {
    Unpacked::new(context, pointer, 0..usize::try_from(size).unwrap_or(0))
}

#[allow(dead_code)]
pub fn table<T: Copy>(context: &mut Context, count: i32, pointer: In<T>) -> Result<Unpacked<T>> {
    Unpacked::new(context, pointer, 0..usize::try_from(count).unwrap_or(0) * size_of::<T>())
}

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
    let indices =
        bytes.chunks(kind.bytes()).map(|bytes| bytes.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
    give_elements(context, mode, indices.map(|index| (Some(index) != restart).then(|| index.wrapping_add_signed(base))))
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
