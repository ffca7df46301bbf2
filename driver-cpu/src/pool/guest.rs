//! How the pool keeps out of the application's way when it calls `fork`.

use std::cell::Cell;
use std::sync::MutexGuard;

use super::{POOL, Queue};
use crate::lock;

pub fn handle_forks() {
    // SAFETY: the handlers are plain functions in a library that is never unloaded.
    unsafe { libc::pthread_atfork(Some(before_fork), Some(after_fork_in_parent), Some(after_fork_in_child)) };
}

thread_local! {
    static HELD_FOR_FORK: Cell<Option<MutexGuard<'static, Queue>>> = const { Cell::new(None) };
}

/// Finishes all work and holds the queue, so that the child inherits nothing half done.
extern "C" fn before_fork() {
    let Some(pool) = POOL.get() else { return };
    lock(&pool.queue).forking += 1;
    loop {
        let queue = lock(&pool.queue);
        if queue.is_idle() && queue.errands.is_empty() && queue.busy == 0 {
            return HELD_FOR_FORK.set(Some(queue));
        }
        let ticket = queue.submitted;
        drop(queue);
        pool.wait(ticket);
        std::thread::yield_now();
    }
}

extern "C" fn after_fork_in_parent() {
    if let Some(mut queue) = HELD_FOR_FORK.take() {
        queue.forking -= 1;
    }
}

extern "C" fn after_fork_in_child() {
    if let Some(mut queue) = HELD_FOR_FORK.take() {
        (queue.workers, queue.sleeping, queue.waiting, queue.forking) = (0, 0, 0, 0);
        (queue.watched, queue.has_watchdog) = Default::default();
    }
}
