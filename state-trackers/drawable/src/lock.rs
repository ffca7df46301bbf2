//! Locks that outlive a panic or a `fork`.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard};

use tepui_pipe::fork::{self, Hold};
pub use tepui_pipe::lock;

/// A table that a forked child gets whole, since `fork` waits for it.
///
/// Lock one at a time, for look-ups only: never across a call to a driver, a server or the application.
pub struct ForkSafe<T>(Mutex<T>);

pub struct Guard<'a, T> {
    table: MutexGuard<'a, T>,
    _hold: Hold,
}

impl<T> ForkSafe<T> {
    pub const fn new(table: T) -> Self {
        Self(Mutex::new(table))
    }

    pub fn lock(&self) -> Guard<'_, T> {
        let _hold = fork::hold();
        Guard { table: lock(&self.0), _hold }
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.table
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.table
    }
}
