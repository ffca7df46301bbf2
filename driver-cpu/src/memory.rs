//! The bytes of a buffer or a texture.

use std::alloc::{Layout, alloc_zeroed, dealloc};
use std::ptr::NonNull;

use tepui_pipe::{Error, Result};

use crate::abi::Address;

/// That of OpenCL's largest type.
pub const ALIGNMENT: usize = 128;
const CACHE_LINE: usize = 64;
const HUGE_PAGE: u64 = 2 << 20;
/// Vector loads may read this far past the end.
const PADDING: usize = 64;
/// Generated code holds offsets in signed 32-bit lanes.
pub const MAX_SIZE: usize = i32::MAX as usize - PADDING;

/// Zeroed at first. The order of commands, not a lock, decides who may touch it.
pub struct Memory {
    /// `None` if the bytes are the application's.
    allocation: Option<(NonNull<u8>, Layout)>,
    start: Address,
    size: usize,
}

// SAFETY: it is plain bytes, and every access is an unsafe call that must rule out races.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    pub fn new(size: usize) -> Result<Self> {
        if size > MAX_SIZE {
            return Err(Error::OutOfMemory);
        }
        // Aligned by hand, because only an ordinary alignment gets fresh pages without touching them.
        let layout = Layout::array::<u8>(size + PADDING + ALIGNMENT).map_err(|_| Error::OutOfMemory)?;
        // SAFETY: the layout is not empty.
        let allocation = NonNull::new(unsafe { alloc_zeroed(layout) }).ok_or(Error::OutOfMemory)?;
        let start = Address::of(allocation.as_ptr()).plus(allocation.align_offset(ALIGNMENT));
        Ok(Self { allocation: Some((allocation, layout)), start, size })
    }

    /// It has no padding, so only kernels and the host may use it.
    ///
    /// # Safety
    /// The bytes outlive it.
    pub unsafe fn borrowed(start: NonNull<u8>, size: usize) -> Option<Self> {
        (size <= MAX_SIZE).then(|| Self { allocation: None, start: Address::of(start.as_ptr()), size })
    }

    /// Kernels and tiles stride through large resources, and would otherwise miss the TLB at every step.
    pub fn prefer_huge_pages(&self) {
        let start = self.start.0.next_multiple_of(HUGE_PAGE);
        let length = (self.start.0 + self.size as u64).saturating_sub(start) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the pages lie inside this memory, and the advice changes none of their contents.
            unsafe { libc::madvise(Address(start).pointer().cast(), length as usize, libc::MADV_HUGEPAGE) };
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn address(&self) -> Address {
        self.start
    }

    fn pointer(&self, offset: usize, len: usize) -> *mut u8 {
        assert!(offset <= self.size && len <= self.size - offset, "an access lies outside its resource");
        self.start.plus(offset).pointer()
    }

    /// # Safety
    /// Nothing writes these bytes while the slice lives.
    pub unsafe fn bytes(&self, offset: usize, len: usize) -> &[u8] {
        // SAFETY: in bounds, and the caller rules out writers.
        unsafe { std::slice::from_raw_parts(self.pointer(offset, len), len) }
    }

    /// # Safety
    /// Nothing else touches these bytes while the slice lives.
    #[expect(clippy::mut_from_ref, reason = "the order of commands makes the access exclusive")]
    pub unsafe fn bytes_mut(&self, offset: usize, len: usize) -> &mut [u8] {
        // SAFETY: in bounds, and the caller rules out other users.
        unsafe { std::slice::from_raw_parts_mut(self.pointer(offset, len), len) }
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some((allocation, layout)) = self.allocation {
            // SAFETY: allocated in `new` with this layout.
            unsafe { dealloc(allocation.as_ptr(), layout) }
        }
    }
}

/// Asks for bytes to be brought into the cache. Any address will do.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn prefetch(start: *const u8, len: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    for line in (0..len).step_by(CACHE_LINE) {
        // SAFETY: every x86-64 has the instruction, and it never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(line).cast()) };
    }
}

/// As [`prefetch`], and takes the bytes from the other cores' caches. Stores would wait for that one line at a time.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn prefetch_to_write(start: *const u8, len: usize) {
    for line in (0..len).step_by(CACHE_LINE) {
        // SAFETY: it never faults, and an x86-64 that lacks it does nothing. The intrinsic needs an unstable feature.
        unsafe {
            std::arch::asm!("prefetchw [{}]", in(reg) start.addr() + line, options(nostack, readonly, preserves_flags));
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch(_: *const u8, _: usize) {}

#[cfg(not(target_arch = "x86_64"))]
pub use prefetch as prefetch_to_write;
