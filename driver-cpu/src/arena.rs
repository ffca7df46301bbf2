//! Keeps what a pass's commands point to in place until the pass has run.

use std::any::Any;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::abi::Address;
use crate::memory::prefetch_to_write;

/// An arena that grew larger is freed rather than reused.
const MAX_SPARE_BYTES: usize = 4 << 20;
/// In bytes.
const PREFETCH_DISTANCE: usize = 2048;

/// A reference to something that a pass's [`Arena`] holds. Only that pass's work may follow it, and
/// the pass outlives that work. This saves a reference count for every part of every draw.
pub struct Held<T: ?Sized>(NonNull<T>);

// SAFETY: it acts as a shared reference.
unsafe impl<T: Sync + ?Sized> Send for Held<T> {}
// SAFETY: as above.
unsafe impl<T: Sync + ?Sized> Sync for Held<T> {}

impl<T: ?Sized> Clone for Held<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Held<T> {}

impl<T: ?Sized> Deref for Held<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the arena is cleared only after all its pass's work has finished.
        unsafe { self.0.as_ref() }
    }
}

impl<T: ?Sized> Held<T> {
    pub fn address(self) -> Address {
        Address::of(self.0.as_ptr())
    }
}

/// Shared objects, each counted once however often it is added.
#[derive(Default)]
pub struct Holdings(FxHashMap<u64, Arc<dyn Any + Send + Sync>>);

impl Holdings {
    /// Also says whether the object is new here.
    pub fn hold<T: Any + Send + Sync>(&mut self, object: &Arc<T>) -> (Held<T>, bool) {
        let (held, count) = (Held(NonNull::from(&**object)), self.0.len());
        self.0.entry(held.address().0).or_insert_with(|| object.clone());
        (held, self.0.len() > count)
    }

    pub fn contains<T>(&self, object: &T) -> bool {
        self.0.contains_key(&Address::of(object).0)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

#[derive(Default)]
pub struct Arena {
    bump: Bump,
    pub objects: Holdings,
    /// The memory that only vertex fetch and assembly read, which can be let go of sooner.
    pub vertex_memory: Holdings,
}

/// Also fetches what will be allocated soon, further down. Workers read it in an earlier pass, so it is in their caches.
#[inline]
fn held<T: ?Sized>(value: &mut T) -> Held<T> {
    let start = std::ptr::from_ref(value).cast::<u8>();
    prefetch_to_write(start.wrapping_sub(PREFETCH_DISTANCE), size_of_val(value).min(PREFETCH_DISTANCE));
    Held(value.into())
}

impl Arena {
    pub fn put<T>(&self, value: T) -> Held<T> {
        const { assert!(!std::mem::needs_drop::<T>()) };
        held(self.bump.alloc(value))
    }

    pub fn put_all<T: Copy>(&self, values: impl ExactSizeIterator<Item = T>) -> Held<[T]> {
        held(self.bump.alloc_slice_fill_iter(values))
    }

    /// Copies `bytes`, followed by zeros up to `size`.
    pub fn put_padded(&self, bytes: &[u8], size: usize) -> Held<[u8]> {
        let copy = self.bump.alloc_slice_fill_copy(size.max(bytes.len()), 0);
        copy[..bytes.len()].copy_from_slice(bytes);
        held(copy)
    }

    pub fn size(&self) -> usize {
        self.bump.allocated_bytes() - self.bump.chunk_capacity()
    }

    pub fn clear(&mut self) {
        if self.size() > MAX_SPARE_BYTES {
            self.bump = Bump::new();
        }
        self.bump.reset();
        self.objects.clear();
        self.vertex_memory.clear();
    }
}
