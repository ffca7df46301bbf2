//! Buffer objects.

use std::ops::Range;
use std::sync::Arc;

use tepui_pipe::Changed;

use super::value::{Parameter, one};
use super::{generate_names, index_below, names_to_delete, unsigned};
use crate::core::buffer::{Buffer, IndexedBinding};
use crate::core::limits::MAX_FEEDBACK_BUFFERS;
use crate::core::{Context, Object, Ref};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::{In, Out};

pub(super) fn buffer_binding(context: &mut Context, target: u32) -> Result<&mut Option<Ref<Buffer>>> {
    let buffers = &mut context.buffers;
    Ok(match target {
        gl::ARRAY_BUFFER => &mut buffers.array,
        gl::ELEMENT_ARRAY_BUFFER => &mut context.vertex_arrays[context.vertex_array].elements,
        gl::COPY_READ_BUFFER => &mut buffers.copy_read,
        gl::COPY_WRITE_BUFFER => &mut buffers.copy_write,
        gl::PIXEL_PACK_BUFFER => &mut buffers.pixel_pack,
        gl::PIXEL_UNPACK_BUFFER => &mut buffers.pixel_unpack,
        gl::TRANSFORM_FEEDBACK_BUFFER => &mut buffers.feedback,
        gl::TEXTURE_BUFFER => &mut buffers.texture,
        gl::UNIFORM_BUFFER => &mut buffers.uniform,
        _ => bad_enum!(target, "a buffer target"),
    })
}

const ACCESS: u32 = gl::MAP_READ_BIT | gl::MAP_WRITE_BIT;

fn storage_flags(buffer: &Buffer) -> u32 {
    buffer.storage_flags.unwrap_or(ACCESS | gl::DYNAMIC_STORAGE_BIT)
}

fn check_mappable(buffer: &Buffer, flags: u32) -> Result {
    ensure!(buffer.mapped.is_none(), INVALID_OPERATION, "the buffer is mapped already");
    let lacking = flags & (ACCESS | gl::MAP_PERSISTENT_BIT | gl::MAP_COHERENT_BIT) & !storage_flags(buffer);
    ensure!(lacking == 0, INVALID_OPERATION, "the buffer's storage lacks the flags {lacking:#x}");
    Ok(())
}

pub(super) fn bound(context: &mut Context, target: u32) -> Result<Ref<Buffer>> {
    let buffer = buffer_binding(context, target)?.clone();
    buffer.ok_or_else(|| error!(INVALID_OPERATION, "no buffer is bound to {}", Named(target)))
}

pub(super) fn range_within(offset: isize, length: isize, size: usize) -> Result<Range<usize>> {
    let (offset, length): (usize, usize) = (unsigned(offset, "the offset")?, unsigned(length, "the length")?);
    ensure!(offset + length <= size, INVALID_VALUE, "{length} bytes from {offset} reach past the end, at {size}");
    Ok(offset..offset + length)
}

/// Whether binding `name` would leave a binding point as it is. Only another context can delete a
/// buffer that stays bound here, and then give its name to a new one.
fn is_rebinding(has_peers: bool, binding: &Option<Ref<Buffer>>, name: u32) -> bool {
    !has_peers && Object::name_in(binding) == name
}

pub fn gen_buffers(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.shared.buffers.lock(), count, out)
}

pub fn delete_buffers(context: &mut Context, count: i32, names: In<u32>) -> Result {
    names_to_delete(count, names)?.for_each(|name| context.delete_buffer(name));
    Ok(())
}

pub fn is_buffer(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.shared.buffers.lock().is_object(name))
}

pub fn bind_buffer(context: &mut Context, target: u32, name: u32) -> Result {
    let has_peers = context.shared.has_peers();
    // A vertex array that was not bound at the time also keeps a deleted buffer.
    if is_rebinding(has_peers, buffer_binding(context, target)?, name) && target != gl::ELEMENT_ARRAY_BUFFER {
        return Ok(());
    }
    *buffer_binding(context, target)? = context.buffer_to_bind(name)?;
    if target == gl::ELEMENT_ARRAY_BUFFER {
        context.invalidate_indices();
    }
    Ok(())
}

pub fn bind_buffer_base(context: &mut Context, target: u32, index: u32, name: u32) -> Result {
    bind_indexed(context, target, index, name, None)
}

pub fn bind_buffer_range(
    context: &mut Context,
    target: u32,
    index: u32,
    name: u32,
    offset: isize,
    size: isize,
) -> Result {
    bind_indexed(context, target, index, name, (name != 0).then_some((offset, size)))
}

pub fn bind_buffer_offset(context: &mut Context, target: u32, index: u32, name: u32, offset: isize) -> Result {
    if target != gl::TRANSFORM_FEEDBACK_BUFFER {
        bad_enum!(target, "GL_TRANSFORM_FEEDBACK_BUFFER");
    }
    bind_indexed(context, target, index, name, Some((offset, 4)))?;
    context.feedbacks[context.feedback].bindings[index as usize].size = 0;
    Ok(())
}

fn bind_indexed(context: &mut Context, target: u32, index: u32, name: u32, range: Option<(isize, isize)>) -> Result {
    let (count, offset_multiple, size_multiple) = match target {
        gl::UNIFORM_BUFFER => (context.buffers.uniform_blocks.len(), context.caps.uniform_buffer_alignment as isize, 1),
        gl::TRANSFORM_FEEDBACK_BUFFER => {
            ensure!(context.recording().is_none(), INVALID_OPERATION, "transform feedback is active");
            (MAX_FEEDBACK_BUFFERS, 4, 4)
        }
        _ => bad_enum!(target, "an indexed buffer target"),
    };
    let index = index_below(index, count, "binding point")?;
    let mut binding = IndexedBinding::default();
    if let Some((offset, size)) = range {
        ensure!(size > 0, INVALID_VALUE, "the size is not positive: {size}");
        ensure!(offset % offset_multiple == 0, INVALID_VALUE, "offset {offset} is not a multiple of {offset_multiple}");
        ensure!(size % size_multiple == 0, INVALID_VALUE, "size {size} is not a multiple of {size_multiple}");
        (binding.offset, binding.size) = (unsigned(offset, "the offset")?, size as usize);
    }
    binding.buffer = context.buffer_to_bind(name)?;
    buffer_binding(context, target)?.clone_from(&binding.buffer);
    if target == gl::UNIFORM_BUFFER {
        context.buffers.uniform_blocks[index] = binding;
        context.invalidate(Changed::UNIFORM_BUFFERS);
    } else {
        context.feedbacks[context.feedback].bindings[index] = binding;
    }
    Ok(())
}

pub fn buffer_data(context: &mut Context, target: u32, size: isize, data: In<u8>, usage: u32) -> Result {
    buffer_binding(context, target)?;
    let size = unsigned(size, "the size")?;
    match usage {
        gl::STREAM_DRAW..=gl::STREAM_COPY | gl::STATIC_DRAW..=gl::STATIC_COPY | gl::DYNAMIC_DRAW..=gl::DYNAMIC_COPY => {
        }
        _ => bad_enum!(usage, "a buffer usage"),
    }
    let buffer = bound(context, target)?;
    let mut buffer = buffer.lock();
    ensure!(buffer.storage_flags.is_none(), INVALID_OPERATION, "the buffer's storage is immutable");
    buffer.respecify(&mut context.gpu, &context.shared, size, data, usage)
}

pub fn buffer_storage(context: &mut Context, target: u32, size: isize, data: In<u8>, flags: u32) -> Result {
    const OTHERS: u32 =
        gl::MAP_PERSISTENT_BIT | gl::MAP_COHERENT_BIT | gl::DYNAMIC_STORAGE_BIT | gl::CLIENT_STORAGE_BIT;
    let (buffer, has) = (bound(context, target)?, |bits| flags & bits != 0);
    ensure!(size > 0, INVALID_VALUE, "the size is not positive: {size}");
    ensure!(!has(!(ACCESS | OTHERS)), INVALID_VALUE, "{flags:#x} has unknown bits");
    ensure!(has(ACCESS) || !has(gl::MAP_PERSISTENT_BIT), INVALID_VALUE, "persistent storage must be mappable");
    ensure!(
        has(gl::MAP_PERSISTENT_BIT) || !has(gl::MAP_COHERENT_BIT),
        INVALID_VALUE,
        "coherent storage must be persistent"
    );
    let mut buffer = buffer.lock();
    ensure!(buffer.storage_flags.is_none(), INVALID_OPERATION, "the buffer's storage is immutable");
    buffer.respecify(&mut context.gpu, &context.shared, size as usize, data, gl::DYNAMIC_DRAW)?;
    buffer.storage_flags = Some(flags);
    Ok(())
}

pub fn get_buffer_sub_data(context: &mut Context, target: u32, offset: isize, size: isize, mut out: Out<u8>) -> Result {
    let buffer = bound(context, target)?;
    let buffer = buffer.lock();
    let range = range_within(offset, size, buffer.storage.size())?;
    Ok(context.gpu.pipe.read_buffer(buffer.unmapped()?, range.start, out.bytes(0..range.len())?)?)
}

/// Fails if a mapping that is not persistent has some of the range.
pub(super) fn check_unmapped(buffer: &Buffer, range: &Range<usize>) -> Result {
    let is_apart =
        buffer.mapped.as_ref().is_none_or(|mapped| mapped.range.end <= range.start || range.end <= mapped.range.start);
    if is_apart { Ok(()) } else { buffer.unmapped().map(drop) }
}

/// Both forms keep the contents.
fn invalidate(context: &Context, name: u32, range: Option<(isize, isize)>) -> Result {
    let Some(buffer) = context.shared.buffers.lock().get(name).cloned() else {
        bail!(INVALID_VALUE, "there is no buffer {name}")
    };
    let buffer = buffer.lock();
    let size = buffer.storage.size();
    check_unmapped(&buffer, &range.map_or(Ok(0..size), |(offset, length)| range_within(offset, length, size))?)
}

pub fn invalidate_buffer_data(context: &mut Context, name: u32) -> Result {
    invalidate(context, name, None)
}

pub fn invalidate_buffer_sub_data(context: &mut Context, name: u32, offset: isize, length: isize) -> Result {
    invalidate(context, name, Some((offset, length)))
}

pub fn buffer_sub_data(context: &mut Context, target: u32, offset: isize, size: isize, data: In<u8>) -> Result {
    let buffer = bound(context, target)?;
    let buffer = buffer.lock();
    let range = range_within(offset, size, buffer.storage.size())?;
    check_unmapped(&buffer, &range)?;
    ensure!(
        storage_flags(&buffer) & gl::DYNAMIC_STORAGE_BIT != 0,
        INVALID_OPERATION,
        "the buffer's storage is not dynamic"
    );
    if data.is_null() { Ok(()) } else { buffer.write(&mut context.gpu, range.start, data.bytes(0..range.len())?) }
}

pub fn copy_buffer_sub_data(
    context: &mut Context,
    read_target: u32,
    write_target: u32,
    read_offset: isize,
    write_offset: isize,
    size: isize,
) -> Result {
    buffer_binding(context, write_target)?;
    let from = bound(context, read_target)?.lock().unmapped()?.clone();
    let to = bound(context, write_target)?.lock().unmapped()?.clone();
    let source = range_within(read_offset, size, from.size())?;
    let target = range_within(write_offset, size, to.size())?;
    let overlaps = Arc::ptr_eq(&from, &to) && source.start < target.end && target.start < source.end;
    ensure!(!overlaps, INVALID_VALUE, "the two ranges overlap");
    if !source.is_empty() {
        context.gpu.pipe.copy_buffer(&from, source, &to, target.start)?;
    }
    Ok(())
}

pub fn map_buffer(context: &mut Context, target: u32, access: u32) -> Result<usize> {
    let flags = match access {
        gl::WRITE_ONLY => gl::MAP_WRITE_BIT,
        gl::READ_ONLY if context.is_desktop() => gl::MAP_READ_BIT,
        gl::READ_WRITE if context.is_desktop() => ACCESS,
        _ => bad_enum!(access, "a way to map a buffer"),
    };
    let buffer = bound(context, target)?;
    let mut buffer = buffer.lock();
    check_mappable(&buffer, flags)?;
    let size = buffer.storage.size();
    buffer.map(&mut context.gpu, &context.shared, 0..size, flags)
}

pub fn map_buffer_range(context: &mut Context, target: u32, offset: isize, length: isize, flags: u32) -> Result<usize> {
    const NOT_FOR_READING: u32 =
        gl::MAP_INVALIDATE_RANGE_BIT | gl::MAP_INVALIDATE_BUFFER_BIT | gl::MAP_UNSYNCHRONIZED_BIT;
    let has = |bits| flags & bits != 0;
    let lasting = if context.is_desktop() { gl::MAP_PERSISTENT_BIT | gl::MAP_COHERENT_BIT } else { 0 };
    let buffer = bound(context, target)?;
    let mut buffer = buffer.lock();
    let range = range_within(offset, length, buffer.storage.size())?;
    ensure!(
        !has(!(ACCESS | NOT_FOR_READING | gl::MAP_FLUSH_EXPLICIT_BIT | lasting)),
        INVALID_VALUE,
        "{flags:#x} has unknown bits"
    );
    ensure!(!range.is_empty(), INVALID_OPERATION, "the length is zero");
    check_mappable(&buffer, flags)?;
    ensure!(has(ACCESS), INVALID_OPERATION, "the mapping is for neither reading nor writing");
    ensure!(
        !(has(gl::MAP_READ_BIT) && has(NOT_FOR_READING)),
        INVALID_OPERATION,
        "a mapping for reading can neither invalidate nor be unsynchronised"
    );
    ensure!(
        has(gl::MAP_WRITE_BIT) || !has(gl::MAP_FLUSH_EXPLICIT_BIT),
        INVALID_OPERATION,
        "only a mapping for writing can be flushed explicitly"
    );
    buffer.map(&mut context.gpu, &context.shared, range, flags)
}

/// Unmapping publishes the whole range, and persistent mappings are coherent, so this only checks.
pub fn flush_mapped_buffer_range(context: &mut Context, target: u32, offset: isize, length: isize) -> Result {
    let buffer = bound(context, target)?;
    range_within(offset, length, usize::MAX)?;
    match &buffer.lock().mapped {
        Some(mapped) if mapped.flags & gl::MAP_FLUSH_EXPLICIT_BIT != 0 => {
            range_within(offset, length, mapped.range.len())?
        }
        _ => bail!(INVALID_OPERATION, "the buffer is not mapped with GL_MAP_FLUSH_EXPLICIT_BIT"),
    };
    Ok(())
}

pub fn unmap_buffer(context: &mut Context, target: u32) -> Result<bool> {
    let buffer = bound(context, target)?;
    let mut buffer = buffer.lock();
    ensure!(buffer.mapped.is_some(), INVALID_OPERATION, "the buffer is not mapped");
    buffer.unmap(&context.shared);
    Ok(true)
}

pub use self::get_buffer_parameteriv as get_buffer_parameteri64v;

pub fn get_buffer_parameteriv<T: Parameter>(context: &mut Context, target: u32, name: u32, out: Out<T>) -> Result {
    let buffer = bound(context, target)?;
    let buffer = buffer.lock();
    let (range, flags) = buffer.mapped.as_ref().map_or((0..0, 0), |mapped| (mapped.range.clone(), mapped.flags));
    match name {
        gl::BUFFER_SIZE => one(buffer.storage.size()),
        gl::BUFFER_USAGE => one(buffer.usage),
        gl::BUFFER_ACCESS => one(buffer.access),
        gl::BUFFER_IMMUTABLE_STORAGE => one(buffer.storage_flags.is_some()),
        gl::BUFFER_STORAGE_FLAGS => one(storage_flags(&buffer)),
        gl::BUFFER_ACCESS_FLAGS => one(flags),
        gl::BUFFER_MAPPED => one(buffer.mapped.is_some()),
        gl::BUFFER_MAP_OFFSET => one(range.start),
        gl::BUFFER_MAP_LENGTH => one(range.len()),
        _ => bad_enum!(name, "a buffer parameter"),
    }
    .write(out)
}

pub fn get_buffer_pointerv(context: &mut Context, target: u32, name: u32, mut out: Out<usize>) -> Result {
    if name != gl::BUFFER_MAP_POINTER {
        bad_enum!(name, "GL_BUFFER_MAP_POINTER");
    }
    out.push(bound(context, target)?.lock().mapped.as_ref().map_or(0, |mapped| mapped.address()));
    Ok(())
}
