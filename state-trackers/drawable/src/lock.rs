//! Locks that outlive a panic or a `fork`.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// A panic is reported as an error, and must not take the object with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A table that a forked child gets whole, since `fork` waits for it.
///
/// Hold one at a time, for look-ups only: never across a call to a driver, a server or the application.
pub struct ForkSafe<T>(Mutex<T>);

pub struct Guard<'a, T> {
    table: MutexGuard<'a, T>,
    _gate: MutexGuard<'static, ()>,
}

static GATE: Mutex<()> = Mutex::new(());

impl<T> ForkSafe<T> {
    pub const fn new(table: T) -> Self {
        Self(Mutex::new(table))
    }

    pub fn lock(&self) -> Guard<'_, T> {
        hold_gate_across_forks();
        let _gate = lock(&GATE);
        Guard { table: lock(&self.0), _gate }
    }
}

fn hold_gate_across_forks() {
    thread_local! {
        static HELD: Cell<Option<ManuallyDrop<MutexGuard<'static, ()>>>> = const { Cell::new(None) };
    }
    extern "C" fn before_fork() {
        HELD.set(Some(ManuallyDrop::new(lock(&GATE))));
    }
    extern "C" fn after_fork() {
        drop(HELD.take().map(ManuallyDrop::into_inner));
    }
    static HOOKS: Once = Once::new();
    // SAFETY: the library is never unloaded, so the hooks stay valid.
    HOOKS.call_once(|| _ = unsafe { libc::pthread_atfork(Some(before_fork), Some(after_fork), Some(after_fork)) });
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
