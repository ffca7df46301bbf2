//! Running out of memory without ending the host.
//!
//! Rust aborts when an ordinary allocation fails. So one whose size the application controls is made with
//! [`gather`] or `try_reserve`, or after [`check_for`], and the others draw on a reserve. While that cannot be
//! refilled, [`check`] fails, and the APIs refuse to make anything new.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::TryReserveError;
use std::ptr::null_mut;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use crate::{Error, Result};

/// Small enough to be found again in a heap that is full of holes.
const PIECE: Layout = Layout::new::<[u8; 1 << 20]>();
const PIECES: usize = 16;

/// Never written to, so it takes addresses and no pages.
static RESERVE: [AtomicPtr<u8>; PIECES] = [const { AtomicPtr::new(null_mut()) }; _];
static IS_FULL: AtomicBool = AtomicBool::new(false);

/// The system's allocator, which gets the reserve back when it has nothing else left.
pub struct Allocator;

/// Thousands of places allocate, and each would get a copy.
#[inline(never)]
fn or_from_reserve(size: usize, allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let block = allocate();
    if block.is_null() && release_for(size) { allocate() } else { block }
}

#[cold]
fn release_for(size: usize) -> bool {
    if size > PIECES * PIECE.size() {
        return false;
    }
    for piece in RESERVE.iter().map(|slot| slot.swap(null_mut(), AcqRel)).filter(|piece| !piece.is_null()) {
        // SAFETY: `refill` allocated it, and the swap made it this thread's alone.
        unsafe { System.dealloc(piece, PIECE) };
    }
    IS_FULL.store(false, Release);
    true
}

// SAFETY: each method passes its caller's promises on to `System`, where a call that fails changes nothing.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        or_from_reserve(layout.size(), move || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: see above.
        or_from_reserve(layout.size(), move || unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: see above.
        or_from_reserve(size, move || unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: see above.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Comes before anything that makes an object or compiles.
#[inline]
pub fn check() -> Result<()> {
    if IS_FULL.load(Acquire) { Ok(()) } else { refill() }
}

/// Comes before work whose ordinary allocations, of about this many bytes together, could outgrow the reserve.
pub fn check_for(bytes: usize) -> Result<()> {
    if bytes > PIECE.size() {
        // The compiler would take an unused allocation to succeed.
        std::hint::black_box(gather::<u8>(bytes, [])?);
    }
    check()
}

/// Compiling takes up to about a hundred times the source's size, until one of the compiler's limits stops it.
pub fn check_for_compiling(source_bytes: usize) -> Result<()> {
    check_for((128 * source_bytes).min(1 << 30))
}

#[cold]
fn refill() -> Result<()> {
    // First, so that a release on another thread is not missed.
    IS_FULL.store(true, Release);
    for slot in RESERVE.iter().filter(|slot| slot.load(Acquire).is_null()) {
        // SAFETY: its size is not zero.
        let piece = unsafe { System.alloc(PIECE) };
        if piece.is_null() {
            release_for(0);
            return Err(Error::OutOfMemory);
        }
        if slot.compare_exchange(null_mut(), piece, AcqRel, Acquire).is_err() {
            // SAFETY: another thread filled the slot, so nothing else has this piece.
            unsafe { System.dealloc(piece, PIECE) };
        }
    }
    Ok(())
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// Collects at most `most` items.
pub fn gather<T>(most: usize, items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(most)?;
    list.extend(items);
    Ok(list)
}

pub fn zeroed(length: usize) -> Result<Vec<u8>> {
    gather(length, std::iter::repeat_n(0, length))
}
