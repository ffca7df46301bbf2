//! Every handle that the application holds, and its count of references.
//!
//! A handle is the address of one word, which points to the dispatch table. Loaders read that word
//! before they call, so it is never freed: a released handle still reaches Tepui, and is refused.
//! A handle stays valid while other objects keep its object alive, since queries give it out again.

use std::any::Any;
use std::collections::VecDeque;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use opencl_sys::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Context, Event, Kernel, Memory, Program, Queue, Sampler};
use crate::entry::DISPATCH;
use crate::error::{Error, Result, require};
use crate::ffi::Handle;

/// So many released handles wait before one is used again, so that a stale one is very likely caught.
const QUARANTINE: usize = 4096;

pub trait Object: Any + Send + Sync {
    const INVALID: Error;

    fn identity(&self) -> &Identity;

    /// Null until the object has been published.
    fn handle(&self) -> Handle {
        ptr::with_exposed_provenance_mut(self.identity().0.load(Ordering::Relaxed))
    }

    fn references(&self) -> u32 {
        lock().entries.get(&self.handle().addr()).map_or(0, |entry| entry.references).max(1)
    }
}

macro_rules! objects {
    ($($type:ident = $code:ident,)*) => {$(
        impl Object for $type {
            const INVALID: Error = Error($code, concat!("the handle is not that of a live ", stringify!($type)));

            fn identity(&self) -> &Identity {
                &self.identity
            }
        }
    )*};
}

objects! {
    Context = CL_INVALID_CONTEXT,
    Event = CL_INVALID_EVENT,
    Kernel = CL_INVALID_KERNEL,
    Memory = CL_INVALID_MEM_OBJECT,
    Program = CL_INVALID_PROGRAM,
    Queue = CL_INVALID_COMMAND_QUEUE,
    Sampler = CL_INVALID_SAMPLER,
}

/// An object's handle, which it gives up when it is dropped.
#[derive(Default)]
pub struct Identity(AtomicUsize);

impl Drop for Identity {
    fn drop(&mut self) {
        let handle = *self.0.get_mut();
        if handle != 0 {
            let mut registry = lock();
            registry.entries.remove(&handle);
            registry.released.push_back(handle);
        }
    }
}

struct Entry {
    object: Weak<dyn Any + Send + Sync>,
    references: u32,
    /// While the application has references.
    held: Option<Arc<dyn Any + Send + Sync>>,
}

/// No object is dropped while this is locked.
struct Registry {
    entries: FxHashMap<usize, Entry>,
    released: VecDeque<usize>,
}

fn lock() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> =
        Mutex::new(Registry { entries: FxHashMap::with_hasher(FxBuildHasher), released: VecDeque::new() });
    super::lock(&REGISTRY)
}

/// Gives the application its first reference.
pub fn publish<T: Object>(object: impl Into<Arc<T>>) -> Handle {
    let (object, mut registry) = (object.into(), lock());
    let reused = if registry.released.len() > QUARANTINE { registry.released.pop_front() } else { None };
    let handle = reused.unwrap_or_else(|| Box::into_raw(Box::new(&DISPATCH)).expose_provenance());
    object.identity().0.store(handle, Ordering::Relaxed);
    let weak = Arc::downgrade(&object);
    registry.entries.insert(handle, Entry { object: weak, references: 1, held: Some(object) });
    ptr::with_exposed_provenance_mut(handle)
}

pub fn get<T: Object>(handle: Handle) -> Result<Arc<T>> {
    let object = lock().entries.get(&handle.addr()).and_then(|entry| entry.object.upgrade());
    object.and_then(|object| object.downcast().ok()).ok_or(T::INVALID)
}

pub fn retain<T: Object>(object: &Arc<T>) -> Result<()> {
    let mut registry = lock();
    let entry = registry.entries.get_mut(&object.handle().addr()).ok_or(T::INVALID)?;
    entry.references = entry.references.checked_add(1).ok_or(Error(CL_OUT_OF_RESOURCES, "too many references"))?;
    entry.held.get_or_insert_with(|| object.clone());
    Ok(())
}

/// Returns whether that was the application's last reference.
pub fn release<T: Object>(object: &Arc<T>) -> Result<bool> {
    let mut registry = lock();
    let entry = registry.entries.get_mut(&object.handle().addr()).ok_or(T::INVALID)?;
    require!(entry.references > 0, T::INVALID.0, "the object has been released already");
    entry.references -= 1;
    Ok(entry.held.take_if(|_| entry.references == 0).is_some())
}
