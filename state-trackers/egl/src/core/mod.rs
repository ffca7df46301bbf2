//! EGL's objects. Of these, `drawable` and `pixmap` know nothing of EGL.

pub mod config;
pub mod device;
pub mod display;
pub mod drawable;
pub mod objects;
pub mod pixmap;
pub mod registry;
pub mod thread;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic is reported as an error, and must not take the object with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
