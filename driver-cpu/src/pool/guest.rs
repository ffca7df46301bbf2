//! How the pool keeps out of the application's way when it calls `fork`.

use tepui_pipe::fork::{After, Side};

use super::POOL;
use crate::lock;

/// Finishes all work and holds the queue, so that the child inherits nothing half done.
pub fn before_fork() -> After {
    let pool = POOL.get().expect("it adds the hook as it is made");
    lock(&pool.queue).is_forking = true;
    let mut queue = loop {
        let queue = lock(&pool.queue);
        if queue.is_idle() && queue.errands.is_empty() && queue.busy == 0 {
            break queue;
        }
        let ticket = queue.submitted;
        drop(queue);
        pool.wait(ticket);
        std::thread::yield_now();
    };
    Box::new(move |side| {
        queue.is_forking = false;
        if side == Side::Child {
            (queue.workers, queue.sleeping, queue.waiting) = (0, 0, 0);
            (queue.watched, queue.has_watchdog) = Default::default();
        }
    })
}
