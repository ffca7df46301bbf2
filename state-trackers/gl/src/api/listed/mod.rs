//! What compiling a command into a display list takes: copies of all that its pointers lead to.

mod draws;

use std::ops::Range;

pub use self::draws::*;

use tepui_pipe::heap::zeroed;

use super::list::name_size;

use crate::core::buffer::Buffer;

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
    let Some(buffer) = buffer.filter(|_| !range.is_empty()) else {
        let mut bytes = zeroed(range.len())?;
        bytes.copy_from_slice(pointer.bytes(range)?);
        return Ok(bytes);
    };
    let storage = buffer.lock().unmapped()?.clone();
    let (end, size) = (pointer.address().saturating_add(range.end), storage.size());
    ensure!(end <= size, INVALID_OPERATION, "the data ends at {end}, and the buffer at {size}");
    let mut bytes = zeroed(range.len())?;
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

pub fn table<T: Copy>(context: &mut Context, count: i32, pointer: In<T>) -> Result<Unpacked<T>> {
    Unpacked::new(context, pointer, 0..usize::try_from(count).unwrap_or(0) * size_of::<T>())
}
