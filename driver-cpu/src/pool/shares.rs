//! Which thread takes which task.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Gives each thread the same stretch of tasks from one job to the next, so that it finds their data in
/// its own caches. A thread that has finished its stretch helps with the others.
pub struct Shares(Box<[Share]>);

#[repr(align(64))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

impl Shares {
    pub fn new(tasks: usize, threads: usize) -> Self {
        let count = threads.min(tasks);
        Self(
            (0..count)
                .map(|seat| Share { next: (seat * tasks / count).into(), end: (seat + 1) * tasks / count })
                .collect(),
        )
    }

    /// To be called once for each task.
    pub fn take(&self, seat: usize) -> usize {
        let (before, from) = self.0.split_at(seat % self.0.len());
        let take = |share: &Share| {
            share.next.fetch_update(Relaxed, Relaxed, |next| (next < share.end).then_some(next + 1)).ok()
        };
        from.iter().chain(before).find_map(take).expect("a task is left")
    }
}
