//! Bytes that the device reads once or twice: uniforms, converted indices, texels on their way and the like.

use std::sync::Arc;

use tepui_pipe::Result;

use crate::device::Shared;
use crate::memory::Memory;

const CHUNK_BYTES: usize = 512 << 10;
const MOST_SPARE: usize = 8;

/// A ring of chunks. One is used again when no batch holds it.
pub struct Uploads {
    shared: Arc<Shared>,
    chunk: Arc<Memory>,
    used: usize,
    full: Vec<Arc<Memory>>,
}

impl Uploads {
    pub fn new(shared: Arc<Shared>) -> Result<Self> {
        Ok(Self { chunk: shared.allocate(CHUNK_BYTES)?, shared, used: 0, full: Vec::new() })
    }

    /// Where `fill` has written `size` bytes. They last for as long as something holds that memory.
    #[inline]
    pub fn add(
        &mut self,
        size: usize,
        alignment: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<(&Arc<Memory>, usize)> {
        let mut at = self.used.next_multiple_of(alignment);
        if at + size > self.chunk.size() {
            self.next_chunk(size)?;
            at = 0;
        }
        self.used = at + size;
        // SAFETY: these bytes lie in the chunk, and nobody who was given them still holds it.
        fill(unsafe { std::slice::from_raw_parts_mut(self.chunk.pointer().as_ptr().add(at), size) });
        Ok((&self.chunk, at))
    }

    pub fn copy(&mut self, data: &[u8]) -> Result<(Arc<Memory>, usize)> {
        self.add(data.len().max(1), 16, |bytes| bytes[..data.len()].copy_from_slice(data))
            .map(|(memory, at)| (memory.clone(), at))
    }

    #[cold]
    fn next_chunk(&mut self, size: usize) -> Result<()> {
        let next = match self.full.iter_mut().position(|chunk| chunk.size() >= size && Arc::get_mut(chunk).is_some()) {
            Some(index) => self.full.remove(index),
            None => self.shared.allocate(size.max(CHUNK_BYTES))?,
        };
        if self.full.len() == MOST_SPARE {
            self.full.remove(0);
        }
        let last = std::mem::replace(&mut self.chunk, next);
        self.full.extend((last.size() <= 16 * CHUNK_BYTES).then_some(last));
        Ok(())
    }
}
