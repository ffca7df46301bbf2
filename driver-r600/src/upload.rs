//! Bytes that the card reads once or twice: constants, converted indices and the like.

use std::sync::Arc;

use tepui_pipe::Result;
use tepui_radeon::{Domain, Memory};

use crate::buffer::{CONSTANT_LINE, SLACK};
use crate::device::Shared;
use crate::pipe_error;

const CHUNK_BYTES: usize = 256 << 10;

/// Only ever appends, so it never waits for the card.
pub struct Uploads {
    chunk: Arc<Memory>,
    used: usize,
}

impl Uploads {
    pub fn new(shared: &Shared) -> Result<Self> {
        Ok(Self { chunk: shared.allocate(CHUNK_BYTES, 1, Domain::Gtt)?, used: 0 })
    }

    /// Where `fill` has written `size` bytes. They start on a line, and [`SLACK`] follows them.
    #[inline]
    pub fn add(&mut self, shared: &Shared, size: usize, fill: impl FnOnce(&mut [u8])) -> Result<(&Arc<Memory>, usize)> {
        let taken = (size + SLACK).next_multiple_of(CONSTANT_LINE);
        if self.used + taken > self.chunk.size() {
            (self.chunk, self.used) = (shared.allocate(taken.max(CHUNK_BYTES), 1, Domain::Gtt)?, 0);
        }
        let (start, at) = (self.chunk.pointer().map_err(pipe_error)?, self.used);
        self.used += taken;
        // SAFETY: these bytes lie in the chunk, and have been given to nobody.
        fill(unsafe { std::slice::from_raw_parts_mut(start.as_ptr().add(at), size) });
        Ok((&self.chunk, at))
    }

    #[inline]
    pub fn copy(&mut self, shared: &Shared, data: &[u8]) -> Result<(&Arc<Memory>, usize)> {
        self.add(shared, data.len(), |bytes| bytes.copy_from_slice(data))
    }
}
