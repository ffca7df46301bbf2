//! Buffers. They lie in memory that the host can read and write at full speed.

use std::any::Any;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tepui_pipe::{self as pipe, BufferRef, Result};

use crate::device::Shared;
use crate::lock;
use crate::memory::Memory;

/// Uniforms are read in whole vectors, and three components of a vertex may be fetched as four.
pub const SLACK: usize = 16;

pub struct Buffer {
    size: usize,
    storage: Mutex<Arc<Memory>>,
    /// Each mapping holds it.
    mappings: Arc<()>,
    serves_kernels: AtomicBool,
}

impl Buffer {
    pub fn new(shared: &Shared, size: usize) -> Result<Self> {
        let memory = shared.allocate(size.saturating_add(SLACK))?;
        // SAFETY: it is not shared yet.
        unsafe { memory.pointer().write_bytes(0, memory.size()) };
        Ok(Self { size, storage: Mutex::new(memory), mappings: Arc::new(()), serves_kernels: false.into() })
    }

    #[inline]
    pub fn of(buffer: &BufferRef) -> &Self {
        (&**buffer as &dyn Any).downcast_ref().expect("the buffer is of this device")
    }

    /// Where it lies now.
    #[inline]
    pub fn memory(&self) -> Arc<Memory> {
        lock(&self.storage).clone()
    }

    pub fn memory_for_kernel(&self) -> Arc<Memory> {
        self.serves_kernels.store(true, Ordering::Relaxed);
        self.memory()
    }

    /// Then it never moves, and a transfer waits for it and has finished when it returns.
    pub fn serves_kernels(&self) -> bool {
        self.serves_kernels.load(Ordering::Relaxed)
    }

    pub fn is_mapped(&self) -> bool {
        Arc::strong_count(&self.mappings) > 1
    }

    /// Leaves the old memory to the commands that use it, none of which may write it if its contents are kept.
    pub fn move_away(&self, shared: &Shared, keeps_contents: bool) -> Result<Arc<Memory>> {
        let memory = &mut *lock(&self.storage);
        let moved = shared.allocate(memory.size())?;
        if keeps_contents {
            // SAFETY: the device only reads the old memory, and the lock keeps the host from finding it.
            moved.write(0, unsafe { memory.bytes() });
        }
        *memory = moved.clone();
        shared.buffer_moves.fetch_add(1, Ordering::Release);
        Ok(moved)
    }

    pub fn map(&self, memory: Arc<Memory>, offset: usize) -> Mapping {
        assert!(offset <= self.size);
        Mapping { memory, offset, _count: self.mappings.clone() }
    }
}

impl pipe::Buffer for Buffer {
    fn size(&self) -> usize {
        self.size
    }
}

pub struct Mapping {
    memory: Arc<Memory>,
    offset: usize,
    _count: Arc<()>,
}

impl pipe::Mapping for Mapping {
    fn pointer(&self) -> NonNull<u8> {
        // SAFETY: the offset lies inside the memory.
        unsafe { self.memory.pointer().add(self.offset) }
    }
}
