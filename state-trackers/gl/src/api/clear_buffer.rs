//! Fills a buffer object with copies of one texel.

use tepui_pipe::{Aspects, Format};

use super::buffer::{buffer_binding, check_unmapped, range_within};
use crate::core::buffer::Buffer;
use crate::core::formats::{ClientFormat, InternalFormat, Uses};
use crate::core::pixels::{Memory, PixelStore, Source};
use crate::core::{Context, Gpu, Ref};
use crate::error::Result;
use crate::gl::Named;
use crate::memory::In;

/// The other commands on buffers have another error for this.
fn bound(context: &mut Context, target: u32) -> Result<Ref<Buffer>> {
    let buffer = buffer_binding(context, target)?.clone();
    buffer.ok_or_else(|| error!(INVALID_VALUE, "no buffer is bound to {}", Named(target)))
}

pub fn clear_buffer_data(
    context: &mut Context,
    target: u32,
    internal: u32,
    format: u32,
    kind: u32,
    data: In<u8>,
) -> Result {
    let size = bound(context, target)?.lock().storage.size();
    clear_buffer_sub_data(context, target, internal, 0, size as isize, format, kind, data)
}

pub fn clear_buffer_sub_data(
    context: &mut Context,
    target: u32,
    internal: u32,
    offset: isize,
    size: isize,
    format: u32,
    kind: u32,
    data: In<u8>,
) -> Result {
    let buffer = bound(context, target)?;
    let buffer = buffer.lock();
    let Some(internal) = InternalFormat::find(context.features, internal, Uses::BUFFER) else {
        bad_enum!(internal, "a format of buffer textures")
    };
    let (range, bytes) = (range_within(offset, size, buffer.storage.size())?, internal.storage.info().bytes);
    let is_whole = range.start.is_multiple_of(bytes) && range.end.is_multiple_of(bytes);
    ensure!(is_whole, INVALID_VALUE, "the range is not made of whole texels of {bytes} bytes");
    check_unmapped(&buffer, &range)?;
    let texel = texel(&mut context.gpu, internal.storage, format, kind, data)?;
    if !range.is_empty() {
        context.gpu.pipe.fill_buffer(&buffer.storage, range, &texel[..bytes])?;
    }
    Ok(())
}

/// No pixel store parameter, transfer operation or unpack buffer applies to `data`.
fn texel(gpu: &mut Gpu, storage: Format, format: u32, kind: u32, data: In<u8>) -> Result<[u8; 16]> {
    let client = ClientFormat::new(format, kind).ok();
    let Some(client) = client.filter(|client| client.aspects() == Aspects::COLOR && !client.is_index()) else {
        bail!(INVALID_VALUE, "{} and {} do not describe a colour", Named(format), Named(kind))
    };
    ensure!(client.is_integer() == storage.is_integer(), INVALID_OPERATION, "only one of the formats has integers");
    if data.is_null() {
        return Ok([0; 16]);
    }
    let footprint = PixelStore::default().footprint(client, [1; 3])?;
    Source { memory: Memory::Client(data), footprint, clamps_depth: false }.only_pixel(gpu, storage)
}
