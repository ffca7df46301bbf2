//! Lets the host write a buffer that pending draws read, by the cheapest means.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use tepui_pipe::{Access, BufferRef, Changed, Result};

use super::Context;
use crate::buffer::{Buffer, Storage};
use crate::lock;
use crate::memory::Memory;

/// Up to this size, copying a buffer costs less than waiting for its readers.
const CHEAP_COPY: usize = 16 << 10;

/// Bytes that are worth another thread's while.
const PART: usize = 1 << 20;

impl Context {
    /// The buffer's memory, in which no pending draw reads `range` unless `access` allows it.
    pub(super) fn host_memory(
        &mut self,
        buffer: &BufferRef,
        range: Range<usize>,
        access: Access,
    ) -> Result<Arc<Memory>> {
        let last_dispatch = Buffer::storage(buffer).last_dispatch;
        if access != Access::Unsynchronized {
            self.shared.pool.wait(last_dispatch);
        }
        let is_busy = || Buffer::storage(buffer).is_busy(&range);

        if !matches!(access, Access::Read | Access::Unsynchronized) && is_busy() {
            if Buffer::storage(buffer).is_mapped() {
                self.finish();
                return Ok(Buffer::storage(buffer).memory.clone());
            }
            if access != Access::Replace && buffer.size() > CHEAP_COPY {
                if !Buffer::storage(buffer).has_uniforms_in(&range) {
                    self.finish_geometry();
                }
                if is_busy() {
                    self.finish();
                }
            }
            if is_busy() {
                self.move_buffer(buffer, access != Access::Replace)?;
            }
        }
        Ok(Buffer::storage(buffer).memory.clone())
    }

    fn move_buffer(&self, buffer: &BufferRef, keep_contents: bool) -> Result<()> {
        let (size, mut storage) = (buffer.size(), Buffer::storage(buffer));
        let moved = Storage::new(Memory::new(size)?);
        if keep_contents {
            // SAFETY: the new memory is not shared yet, and draws only read the old.
            unsafe { moved.memory.bytes_mut(0, size).copy_from_slice(storage.memory.bytes(0, size)) };
        }
        *storage = moved;
        self.shared.buffer_moves.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    /// Visits consecutive parts of `bytes`, each a multiple of `unit` long, with the offset of each.
    pub(super) fn in_parts(&self, bytes: &mut [u8], unit: usize, visit: impl Fn(usize, &mut [u8]) + Sync) {
        let part = PART.next_multiple_of(unit);
        if bytes.len() < 2 * part {
            return visit(0, bytes);
        }
        let parts: Vec<_> = bytes.chunks_mut(part).map(Mutex::new).collect();
        self.shared.pool.run(parts.len(), |index| visit(index * part, &mut lock(&parts[index])));
    }

    pub(super) fn copy_bytes(&self, from: &[u8], to: &mut [u8]) {
        // OpenCL lets a program read a buffer into the memory that it was imported from.
        if from.as_ptr() != to.as_ptr() {
            self.in_parts(to, 1, |at, part| part.copy_from_slice(&from[at..][..part.len()]));
        }
    }

    /// Shades every vertex of the open pass.
    pub(super) fn finish_geometry(&mut self) {
        match &mut self.pass {
            Some(pass) if !pass.geometry_waits => {
                pass.finish_geometry();
                self.stale |= Changed::ATTRIBUTES;
            }
            _ => self.finish(),
        }
    }
}
