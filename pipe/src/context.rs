//! A device's command stream.

use std::any::Any;
use std::ops::{Range, RangeInclusive};
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::Duration;

use crate::{
    Blit, BufferRange, BufferRef, Changed, Clear, Dispatch, Draw, DrawState, Framebuffer, LaunchRef, PixelLayout,
    Region, Result, TextureRef,
};

/// What the host means to do with a buffer's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Reads too, if it likes.
    Write,
    /// Writes, and no longer needs anything that the whole buffer held.
    Replace,
    /// Promises to leave alone what earlier commands use.
    Unsynchronized,
    /// Reads and writes while commands use the buffer, and keeps in step with them by fences.
    Persistent,
}

/// A buffer's bytes in host memory. They stay valid for as long as this lives, whatever else is
/// written to the buffer meanwhile, and what was written
/// to them is seen by the commands given after it is dropped.
pub trait Mapping: Send + Sync {
    /// The start of the mapped range. The start of the buffer is aligned to 128 bytes, unless it was imported.
    fn pointer(&self) -> NonNull<u8>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueryKind {
    /// Samples that pass the depth and stencil tests.
    SamplesPassed,
    /// Primitives that reach transform feedback, in the first stream, whether or not it is recording.
    PrimitivesGenerated,
    /// Those of them that are recorded.
    PrimitivesWritten,
    /// Nanoseconds between the beginning and the end.
    TimeElapsed,
    /// [`crate::Device::timestamp`] once every command before the end has finished.
    Timestamp,
}

pub type QueryRef = Arc<dyn Query>;

/// A measurement of the commands between its beginning and its end.
pub trait Query: Any + Send + Sync {
    /// `None` until the query has ended and those commands have been flushed and have finished.
    fn result(&self) -> Option<u64>;
}

pub type RecorderRef = Arc<dyn Recorder>;

/// Buffers for transform feedback, and how far they are filled. Whole primitives are added, in order,
/// for as long as they fit in all the buffers of their stream.
pub trait Recorder: Any + Send + Sync {}

pub type FenceRef = Arc<dyn Fence>;

/// A point in a command stream.
pub trait Fence: Send + Sync {
    /// Whether every command before it finished in time. `None` waits for as long as it takes.
    fn wait(&self, timeout: Option<Duration>) -> bool;
}

/// A stream of commands, used by one thread at a time. Dropping it flushes it.
pub trait Context: Send {
    /// `changed` covers every part of `state` that differs from this context's last call of `draw`.
    fn draw(&mut self, state: &DrawState, changed: Changed, draw: &Draw) -> Result<()>;

    fn clear(&mut self, framebuffer: &Framebuffer, clear: &Clear) -> Result<()>;

    fn blit(&mut self, blit: &Blit) -> Result<()>;

    /// Computes each level after the first from the one before it, in every layer.
    /// The format [`crate::Format::can_be_encoded`], and has neither integers nor stencil.
    fn generate_mipmaps(&mut self, texture: &TextureRef, levels: RangeInclusive<u32>) -> Result<()>;

    /// Converts as [`crate::format::convert`] does. The texture has one sample.
    fn write_texture(&mut self, texture: &TextureRef, region: &Region, layout: &PixelLayout, data: &[u8])
    -> Result<()>;

    /// The reverse of [`Self::write_texture`]. Bytes between the rows are left alone.
    fn read_texture(
        &mut self,
        texture: &TextureRef,
        region: &Region,
        layout: &PixelLayout,
        data: &mut [u8],
    ) -> Result<()>;

    /// Copies the texels of `source` to a region of the same size, converting as
    /// [`crate::format::convert`] does. Both textures have one sample.
    fn copy_texture(&mut self, from: &TextureRef, source: &Region, to: &TextureRef, target: &Region) -> Result<()>;

    /// `access` is anything but [`Access::Read`].
    fn write_buffer(&mut self, buffer: &BufferRef, offset: usize, data: &[u8], access: Access) -> Result<()>;

    fn read_buffer(&mut self, buffer: &BufferRef, offset: usize, data: &mut [u8]) -> Result<()>;

    /// The two ranges do not overlap.
    fn copy_buffer(&mut self, from: &BufferRef, source: Range<usize>, to: &BufferRef, offset: usize) -> Result<()>;

    /// The range's length is a multiple of the pattern's.
    fn fill_buffer(&mut self, buffer: &BufferRef, range: Range<usize>, pattern: &[u8]) -> Result<()>;

    /// Waits for the dispatches that use the buffer, from any context, unless `access` says not to. So do
    /// the calls above, which have finished when they return.
    fn map_buffer(&mut self, buffer: &BufferRef, range: Range<usize>, access: Access) -> Result<Box<dyn Mapping>>;

    /// Does `count` parts of the host's own work, on the driver's threads if it has any.
    fn share_out(&mut self, count: usize, part: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(part);
    }

    /// Starts at once, with no flush. Too much private or local memory is [`crate::Error::OutOfMemory`].
    fn dispatch(&mut self, dispatch: &Dispatch<'_>) -> Result<LaunchRef>;

    fn create_recorder(&mut self, buffers: Vec<BufferRange>) -> RecorderRef;

    /// How many vertices of the first stream the draws so far have recorded.
    fn recorded_vertices(&mut self, recorder: &RecorderRef) -> u32;

    /// At most one query of each kind is open.
    fn begin_query(&mut self, kind: QueryKind) -> QueryRef;

    fn end_query(&mut self, query: &QueryRef);

    /// Starts every command so far. They finish without any further call.
    fn flush(&mut self) -> FenceRef;

    /// Whether the device has dropped some of its commands. Its fences and queries then finish, with any result.
    fn is_lost(&mut self) -> bool {
        false
    }
}
