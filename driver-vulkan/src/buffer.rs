//! Buffers. They lie in memory that the host can read and write at full speed.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tepui_pipe::{self as pipe, BufferRef, Result};

use crate::device::Shared;
use crate::memory::Memory;

/// Uniforms are read in whole vectors, and three components of a vertex may be fetched as four.
pub const SLACK: usize = 16;

pub type Buffer = pipe::gpu::Buffer<Memory>;

impl Shared {
    pub fn create_buffer(&self, size: usize) -> Result<BufferRef> {
        let memory = self.allocate(size.saturating_add(SLACK))?;
        // SAFETY: it is not shared yet.
        unsafe { memory.pointer().write_bytes(0, memory.size()) };
        Ok(Arc::new(Buffer::new(size, memory)))
    }

    /// Leaves the old memory to the commands that use it, none of which may write it if its contents are kept.
    pub fn move_buffer(&self, buffer: &BufferRef, keeps_contents: bool) -> Result<Arc<Memory>> {
        Buffer::of(buffer).move_to(|old| {
            let moved = self.allocate(old.size())?;
            if keeps_contents {
                // SAFETY: the device only reads the old memory, and the host cannot find it.
                moved.write(0, unsafe { old.bytes() });
            }
            self.buffer_moves.fetch_add(1, Ordering::Release);
            Ok(moved)
        })
    }
}
