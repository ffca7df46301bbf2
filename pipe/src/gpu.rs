//! Objects that are the same for every GPU, but for `M`, its kind of memory.

use std::any::Any;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::{BufferRange, BufferRef, RecorderRef, Result, lock};

/// Rather than wait for the commands that use it, it can leave its memory to them.
pub struct Buffer<M> {
    size: usize,
    memory: Mutex<Arc<M>>,
    /// Each mapping holds it.
    mappings: Arc<()>,
    serves_kernels: AtomicBool,
}

impl<M: Any + Send + Sync> Buffer<M> {
    pub fn new(size: usize, memory: Arc<M>) -> Self {
        Self { size, memory: Mutex::new(memory), mappings: Arc::new(()), serves_kernels: false.into() }
    }

    #[inline]
    pub fn of(buffer: &BufferRef) -> &Self {
        (&**buffer as &dyn Any).downcast_ref().expect("the buffer is of this device")
    }

    /// Where it lies now.
    #[inline]
    pub fn memory(&self) -> Arc<M> {
        lock(&self.memory).clone()
    }

    /// Where it lies from now on.
    pub fn memory_for_kernel(&self) -> Arc<M> {
        self.serves_kernels.store(true, Ordering::Release);
        self.memory()
    }

    /// If so, other threads may be using other parts of it, and a call that writes it must be done when it returns.
    pub fn serves_kernels(&self) -> bool {
        self.serves_kernels.load(Ordering::Acquire)
    }

    pub fn can_move(&self) -> bool {
        Arc::strong_count(&self.mappings) == 1 && !self.serves_kernels()
    }

    /// The host cannot find the old memory while `successor` runs.
    pub fn move_to(&self, successor: impl FnOnce(&M) -> Result<Arc<M>>) -> Result<Arc<M>> {
        let memory = &mut *lock(&self.memory);
        *memory = successor(memory)?;
        Ok(memory.clone())
    }

    /// # Safety
    /// The host has this buffer's bytes at `start` for as long as `memory` lives.
    pub unsafe fn map(&self, memory: Arc<M>, start: NonNull<u8>, offset: usize) -> Box<dyn crate::Mapping> {
        assert!(offset <= self.size);
        // SAFETY: the offset lies inside the memory.
        Box::new(Mapping { pointer: unsafe { start.add(offset) }, _memory: memory, _count: self.mappings.clone() })
    }
}

impl<M: Any + Send + Sync> crate::Buffer for Buffer<M> {
    fn size(&self) -> usize {
        self.size
    }
}

struct Mapping {
    pointer: NonNull<u8>,
    _memory: Arc<dyn Send + Sync>,
    _count: Arc<()>,
}

// SAFETY: it only hands out the address of memory that it keeps alive.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl crate::Mapping for Mapping {
    fn pointer(&self) -> NonNull<u8> {
        self.pointer
    }
}

/// Between stretches of transform feedback, the device keeps in memory how far each buffer is filled.
pub struct Recorder<M> {
    pub buffers: Vec<BufferRange>,
    progress: Mutex<Option<Progress<M>>>,
}

pub struct Progress<M> {
    /// A word for each buffer.
    pub counters: Arc<M>,
    /// The first buffer of the first stream, and its stride.
    pub counted: Option<(usize, u32)>,
}

impl<M: Any + Send + Sync> Recorder<M> {
    pub fn new(buffers: Vec<BufferRange>) -> Self {
        Self { buffers, progress: Mutex::default() }
    }

    pub fn of(recorder: &RecorderRef) -> &Self {
        (&**recorder as &dyn Any).downcast_ref().expect("the recorder is of this device")
    }

    /// `None` before the first stretch.
    pub fn progress(&self) -> Option<Progress<M>> {
        lock(&self.progress).as_ref().map(|kept| Progress { counters: kept.counters.clone(), ..*kept })
    }

    /// Gives the counters back.
    pub fn begin(&self, progress: Progress<M>) -> Arc<M> {
        lock(&self.progress).insert(progress).counters.clone()
    }
}

impl<M: Any + Send + Sync> crate::Recorder for Recorder<M> {}
