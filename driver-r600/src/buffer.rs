//! Buffers. They lie in the host's memory, where it can read and write them at full speed.

use std::any::Any;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tepui_pipe::{self as pipe, BufferRange, BufferRef, Error, Format, Result, TextureDesc, TextureKind, TextureRef};
use tepui_radeon::{Domain, Memory};

use crate::device::Shared;
use crate::{lock, pipe_error};

/// Three components of a vertex are fetched as four, so this many bytes follow the last.
pub const SLACK: usize = 2;
/// Constants are read in lines.
pub const CONSTANT_LINE: usize = 256;

pub struct Buffer {
    size: usize,
    memory: Mutex<Arc<Memory>>,
    /// Each mapping holds it.
    mappings: Arc<()>,
    serves_kernels: AtomicBool,
}

impl Buffer {
    pub fn new(shared: &Shared, size: usize) -> Result<Self> {
        let padded = size.checked_add(SLACK).and_then(|size| size.checked_next_multiple_of(CONSTANT_LINE));
        let memory = shared.allocate(padded.ok_or(Error::OutOfMemory)?, 1, Domain::Gtt)?;
        // SAFETY: it is idle and not shared yet.
        unsafe { memory.bytes_mut() }.map_err(pipe_error)?.fill(0);
        Ok(Self { size, memory: Mutex::new(memory), mappings: Arc::new(()), serves_kernels: AtomicBool::new(false) })
    }

    #[inline]
    pub fn of(buffer: &BufferRef) -> &Self {
        (&**buffer as &dyn Any).downcast_ref().expect("the buffer is of this device")
    }

    /// Where it lies now.
    #[inline]
    pub fn memory(&self) -> Arc<Memory> {
        lock(&self.memory).clone()
    }

    /// Where it lies from now on.
    pub fn memory_for_kernel(&self) -> Arc<Memory> {
        self.serves_kernels.store(true, Ordering::Release);
        self.memory()
    }

    /// If so, other threads may be using other parts of it, and a call that writes it must be done when it returns.
    pub fn serves_kernels(&self) -> bool {
        self.serves_kernels.load(Ordering::Acquire)
    }

    pub fn is_mapped(&self) -> bool {
        Arc::strong_count(&self.mappings) > 1
    }

    /// Leaves the old memory to the commands that use it, none of which may write it if its contents are kept.
    pub fn move_away(&self, shared: &Shared, keeps_contents: bool) -> Result<Arc<Memory>> {
        let memory = &mut *lock(&self.memory);
        let moved = shared.allocate(memory.size(), 1, Domain::Gtt)?;
        if keeps_contents {
            // SAFETY: the card only reads the old memory, and the lock keeps the host from finding it.
            moved.write(0, unsafe { memory.bytes() }.map_err(pipe_error)?).map_err(pipe_error)?;
        }
        *memory = moved.clone();
        shared.buffer_moves.fetch_add(1, Ordering::Release);
        Ok(moved)
    }

    pub fn map(&self, memory: Arc<Memory>, offset: usize) -> Result<Mapping> {
        assert!(offset <= self.size);
        // SAFETY: the offset lies inside the memory.
        let pointer = unsafe { memory.pointer().map_err(pipe_error)?.add(offset) };
        Ok(Mapping { pointer, _memory: memory, _count: self.mappings.clone() })
    }
}

impl pipe::Buffer for Buffer {
    fn size(&self) -> usize {
        self.size
    }
}

pub struct Mapping {
    pointer: NonNull<u8>,
    _memory: Arc<Memory>,
    _count: Arc<()>,
}

// SAFETY: it only hands out the address of memory that it keeps alive.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl pipe::Mapping for Mapping {
    fn pointer(&self) -> NonNull<u8> {
        self.pointer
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
