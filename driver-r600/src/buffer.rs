//! Buffers. They lie in the host's memory, where it can read and write them at full speed.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use tepui_pipe::{self as pipe, BufferRange, BufferRef, Error, Format, Result, TextureDesc, TextureKind, TextureRef};
use tepui_radeon::{Domain, Memory};

use crate::device::Shared;
use crate::pipe_error;

/// Three components of a vertex are fetched as four, so this many bytes follow the last.
pub const SLACK: usize = 2;
/// Constants are read in lines.
pub const CONSTANT_LINE: usize = 256;

pub type Buffer = pipe::gpu::Buffer<Memory>;

impl Shared {
    pub fn create_buffer(&self, size: usize) -> Result<BufferRef> {
        let padded = size.checked_add(SLACK).and_then(|size| size.checked_next_multiple_of(CONSTANT_LINE));
        let memory = self.allocate(padded.ok_or(Error::OutOfMemory)?, 1, Domain::Gtt)?;
        // SAFETY: it is idle and not shared yet.
        unsafe { memory.bytes_mut() }.map_err(pipe_error)?.fill(0);
        Ok(Arc::new(Buffer::new(size, memory)))
    }

    /// Leaves the old memory to the commands that use it, none of which may write it if its contents are kept.
    pub fn move_buffer(&self, buffer: &BufferRef, keeps_contents: bool) -> Result<Arc<Memory>> {
        Buffer::of(buffer).move_to(|old| {
            let moved = self.allocate(old.size(), 1, Domain::Gtt)?;
            if keeps_contents {
                // SAFETY: the card only reads the old memory, and the host cannot find it.
                moved.write(0, unsafe { old.bytes() }.map_err(pipe_error)?).map_err(pipe_error)?;
            }
            self.buffer_moves.fetch_add(1, Ordering::Release);
            Ok(moved)
        })
    }
}

/// A buffer as a texture.
pub struct BufferView {
    pub desc: TextureDesc,
    pub range: BufferRange,
}

impl BufferView {
    pub fn new(range: BufferRange, format: Format) -> Self {
        let row = TextureDesc::image(format, (range.size / format.info().bytes) as u32, 1, 1);
        Self { desc: TextureDesc { kind: TextureKind::Buffer, ..row }, range }
    }

    #[inline]
    pub fn of(texture: &TextureRef) -> Option<&Self> {
        (&**texture as &dyn Any).downcast_ref()
    }
}

impl pipe::Texture for BufferView {
    fn desc(&self) -> &TextureDesc {
        &self.desc
    }
}
