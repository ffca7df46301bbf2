//! Bytes that the card can reach.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use crate::heap::{Block, Heap};
use crate::{Result, Use, lock};

pub struct Memory {
    heap: Arc<Mutex<Heap>>,
    pub(crate) block: Block,
    size: usize,
    /// The serial numbers of the last submissions to use it, and to write it.
    pub(crate) last_use: AtomicU64,
    pub(crate) last_write: AtomicU64,
}

impl Memory {
    pub(crate) fn new(heap: Arc<Mutex<Heap>>, block: Block, size: usize) -> Self {
        Self { heap, block, size, last_use: AtomicU64::new(0), last_write: AtomicU64::new(0) }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Where it starts in its buffer object. A relocation adds only the object's address.
    #[inline]
    pub fn offset(&self) -> u64 {
        self.block.offset as u64
    }

    /// For memory in [`crate::Domain::Gtt`].
    pub fn pointer(&self) -> Result<NonNull<u8>> {
        // SAFETY: the block lies inside its object.
        Ok(unsafe { self.block.object.pointer()?.add(self.block.offset) })
    }

    /// The card sees a mixture of old and new if it reads those bytes meanwhile.
    pub fn write(&self, at: usize, data: &[u8]) -> Result<()> {
        assert!(at <= self.size && data.len() <= self.size - at);
        // SAFETY: the range was checked, and the data may be a mapping of this very memory.
        unsafe { std::ptr::copy(data.as_ptr(), self.pointer()?.as_ptr().add(at), data.len()) };
        Ok(())
    }

    /// # Safety
    /// Neither the card nor the host writes them while the slice lives.
    pub unsafe fn bytes(&self) -> Result<&[u8]> {
        // SAFETY: the mapping lives as long as the object, and the caller vouches for the rest.
        Ok(unsafe { std::slice::from_raw_parts(self.pointer()?.as_ptr(), self.size) })
    }

    /// # Safety
    /// Nothing else reads or writes them while the slice lives.
    #[expect(clippy::mut_from_ref)]
    pub unsafe fn bytes_mut(&self) -> Result<&mut [u8]> {
        // SAFETY: as above.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.pointer()?.as_ptr(), self.size) })
    }

    pub fn was_written_by_card(&self) -> bool {
        self.blocker(Use::Read) != 0
    }

    /// The submission that the host must wait for before it uses the bytes so.
    pub(crate) fn blocker(&self, host: Use) -> u64 {
        if host == Use::Write { &self.last_use } else { &self.last_write }.load(Ordering::Acquire)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        lock(&self.heap).free(&self.block);
    }
}
