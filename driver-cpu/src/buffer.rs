//! A buffer, which moves to new memory rather than wait for the draws that read the old.

use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::{Ordering, fence};
use std::sync::{Arc, Mutex, MutexGuard};

use tepui_pipe::{self as pipe, BufferRef, Result};

use crate::memory::Memory;
use crate::pool::Ticket;
use crate::{lock, own};

pub struct Buffer {
    size: usize,
    storage: Mutex<Storage>,
}

/// Pending draws share `memory`. The other fields say how, and mean nothing once none does.
pub struct Storage {
    pub memory: Arc<Memory>,
    pub feeds_vertices: bool,
    /// Spans all that is bound as uniforms or as a texture.
    pub uniform_range: Range<usize>,
    /// Of the last dispatch that uses it.
    pub last_dispatch: Ticket,
    /// Each mapping has a share, and one of `memory`, which meanwhile must not move.
    pub mappings: Arc<()>,
}

impl Storage {
    pub fn new(memory: Memory) -> Self {
        Self {
            memory: Arc::new(memory),
            feeds_vertices: false,
            uniform_range: 0..0,
            last_dispatch: 0,
            mappings: Arc::default(),
        }
    }

    pub fn note_uniforms(&mut self, range: Range<usize>) {
        let known = &self.uniform_range;
        self.uniform_range =
            if known.is_empty() { range } else { known.start.min(range.start)..known.end.max(range.end) };
    }

    pub fn has_uniforms_in(&self, range: &Range<usize>) -> bool {
        self.uniform_range.start < range.end && range.start < self.uniform_range.end
    }

    pub fn is_mapped(&self) -> bool {
        Arc::strong_count(&self.mappings) > 1
    }

    /// Whether a pending draw may read `range`.
    pub fn is_busy(&mut self, range: &Range<usize>) -> bool {
        if Arc::strong_count(&self.memory) == Arc::strong_count(&self.mappings) {
            // The draws that let go of it are then done reading.
            fence(Ordering::Acquire);
            (self.feeds_vertices, self.uniform_range) = (false, 0..0);
        }
        self.feeds_vertices || self.has_uniforms_in(range)
    }
}

impl Buffer {
    pub fn new(size: usize) -> Result<Self> {
        Memory::new(size).inspect(Memory::prefer_huge_pages).map(Self::of)
    }

    pub fn of(memory: Memory) -> Self {
        Self { size: memory.size(), storage: Mutex::new(Storage::new(memory)) }
    }

    pub fn storage(buffer: &BufferRef) -> MutexGuard<'_, Storage> {
        lock(&own::<Self>(&**buffer).storage)
    }
}

impl pipe::Buffer for Buffer {
    fn size(&self) -> usize {
        self.size
    }
}

pub struct Mapping {
    /// Dropped first, so that the buffer never looks idle when it is not.
    pub _share: Arc<()>,
    pub memory: Arc<Memory>,
    pub offset: usize,
}

impl pipe::Mapping for Mapping {
    fn pointer(&self) -> NonNull<u8> {
        NonNull::new(self.memory.address().plus(self.offset).pointer()).expect("memory has an address")
    }
}
