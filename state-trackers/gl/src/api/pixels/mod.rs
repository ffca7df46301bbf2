//! What the commands that move pixels have in common: formats, memory, and the state that applies.

mod operations;
mod store;

use std::ops::Range;

pub use self::{operations::*, store::*};
use super::transfer::checked_extent;
use super::value::Values;
use crate::core::buffer::Buffer;
use crate::core::formats::{ClientFormat, Transfer};
use crate::core::pixels::{Footprint, Memory, Sink, Source};
use crate::core::{Context, Ref};
use crate::error::Result;
use crate::gl::Named;
use crate::memory::{In, Out};

/// Fails unless each of the two enums is one that some transfer of OpenGL ES has.
pub(super) fn check_format_and_type(context: &Context, format: u32, kind: u32) -> Result {
    if !Transfer::all(context.features).any(|transfer| transfer.format == format) {
        bad_enum!(format, "a pixel format");
    }
    if !Transfer::all(context.features).any(|transfer| transfer.kind == kind) {
        bad_enum!(kind, "a pixel type");
    }
    Ok(())
}

/// For OpenGL ES.
pub(super) fn find_transfer(context: &Context, format: u32, kind: u32) -> Result<&'static Transfer> {
    check_format_and_type(context, format, kind)?;
    let transfer = Transfer::all(context.features).find(|transfer| (transfer.format, transfer.kind) == (format, kind));
    transfer.ok_or_else(|| error!(INVALID_OPERATION, "{} does not go with {}", Named(format), Named(kind)))
}

/// The bytes from its pointer that a command of desktop OpenGL would read now.
pub(super) fn unpacked_bytes(
    context: &Context,
    format: u32,
    kind: u32,
    size: [i32; 3],
    is_3d: bool,
) -> Result<Range<usize>> {
    let (client, size) = (ClientFormat::new(format, kind)?, checked_extent(size)?);
    Ok(context.unpack.for_dimensions(is_3d).footprint(client, size)?.bytes)
}

/// The bound pixel buffer, with `address` as an offset into it; or else the client's `pointer`.
fn pixel_memory<P>(
    buffer: &Option<Ref<Buffer>>,
    (pointer, address): (P, usize),
    bytes: &Range<usize>,
    element_bytes: usize,
) -> Result<Memory<P>> {
    let Some(buffer) = buffer else { return Ok(Memory::Client(pointer)) };
    let storage = buffer.lock().unmapped()?.clone();
    ensure!(
        address.is_multiple_of(element_bytes),
        INVALID_OPERATION,
        "offset {address} is not a multiple of {element_bytes}"
    );
    let (end, size) = (address.saturating_add(bytes.end), storage.size());
    ensure!(bytes.is_empty() || end <= size, INVALID_OPERATION, "the pixels end at {end}, and the buffer at {size}");
    Ok(Memory::Buffer(storage, address))
}

/// `None` if there is nothing to read.
pub(super) fn unpack_memory(
    context: &Context,
    pointer: In<u8>,
    bytes: &Range<usize>,
    element_bytes: usize,
) -> Result<Option<Memory<In<u8>>>> {
    let memory = pixel_memory(&context.buffers.pixel_unpack, (pointer, pointer.address()), bytes, element_bytes)?;
    let is_absent = bytes.is_empty() || matches!(memory, Memory::Client(pointer) if pointer.is_null());
    Ok((!is_absent).then_some(memory))
}

/// `None` if there is nothing to write. `capacity` limits client memory only.
pub(super) fn pack_memory(
    context: &Context,
    (out, capacity): (Out<u8>, usize),
    bytes: &Range<usize>,
    element_bytes: usize,
) -> Result<Option<Memory<Out<u8>>>> {
    let address = out.address();
    let memory = pixel_memory(&context.buffers.pixel_pack, (out, address), bytes, element_bytes)?;
    let fits = bytes.end <= capacity || matches!(memory, Memory::Buffer(..));
    ensure!(fits, INVALID_OPERATION, "the pixels take {} bytes, and there is room for {capacity}", bytes.end);
    Ok((!bytes.is_empty()).then_some(memory))
}

/// `footprint` comes from `context.unpack`. `None` if there is nothing to read.
pub(super) fn source(context: &Context, footprint: Footprint, pointer: In<u8>) -> Result<Option<Source>> {
    let memory = unpack_memory(context, pointer, &footprint.bytes, footprint.client.element_bytes())?;
    Ok(memory.map(|memory| Source { memory, footprint, clamps_depth: context.is_desktop() }))
}

/// `footprint` comes from `context.pack`. `None` if there is nothing to write.
pub(super) fn sink(context: &Context, footprint: Footprint, room: (Out<u8>, usize)) -> Result<Option<Sink>> {
    let memory = pack_memory(context, room, &footprint.bytes, footprint.client.element_bytes())?;
    Ok(memory.map(|memory| Sink { memory, footprint }))
}

/// The `bufSize` of a robust command.
pub(super) fn capacity(size: i32) -> usize {
    size.max(0) as usize
}

pub(super) fn pixel_state(context: &mut Context, name: u32) -> Option<Values> {
    store_state(context, name).or_else(|| transfer_state(context, name))
}
