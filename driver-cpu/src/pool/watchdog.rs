//! Stops shaders that never end. Its thread exists only while shaders with loops are being run.
//!
//! It counts its own ticks, so time in which the process is stopped, as by a debugger, does not count.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::*};
use std::time::Duration;

use tepui_pipe::thread;

use super::Pool;
use crate::abi::Address;
use crate::lock;

const TICK: Duration = Duration::from_millis(250);

/// One thread's calls.
#[derive(Default)]
#[repr(align(64))]
pub struct Watch {
    /// Their beginnings and ends, so it is odd during one.
    events: AtomicU64,
    /// Loops end once it is not zero.
    stop: AtomicU32,
    is_listed: AtomicBool,
}

pub(super) struct Watched {
    watch: Arc<Watch>,
    limit: Duration,
    events: u64,
    unchanged_for: Duration,
}

impl Drop for Watched {
    fn drop(&mut self) {
        self.watch.is_listed.store(false, SeqCst);
    }
}

impl Watch {
    /// Gives `call` the address of the word that its loops must poll. Also returns whether they were stopped.
    pub fn during<R>(
        self: &Arc<Self>,
        pool: &'static Pool,
        limit: Duration,
        call: impl FnOnce(Address) -> R,
    ) -> (R, bool) {
        self.stop.store(0, Relaxed);
        let events = self.events.fetch_add(1, SeqCst) + 1;
        if !self.is_listed.load(SeqCst) {
            let mut queue = lock(&pool.queue);
            if !self.is_listed.swap(true, SeqCst) {
                queue.watched.push(Watched { watch: self.clone(), limit, events: 0, unchanged_for: Duration::ZERO });
            }
            queue.has_watchdog = queue.has_watchdog || thread::spawn(move || patrol(pool));
            if !queue.has_watchdog {
                // So that the next call tries again.
                queue.watched.clear();
            }
        }
        let result = call(Address::of(&self.stop));
        self.events.store(events + 1, Relaxed);
        (result, self.stop.load(Relaxed) != 0)
    }
}

impl Watched {
    /// False once there is nothing to watch.
    fn tick(&mut self) -> bool {
        let Watch { events, stop, is_listed } = &*self.watch;
        // A call that begins from here on either shows in `events`, or waits for the queue and finds the truth.
        is_listed.store(false, SeqCst);
        let before = std::mem::replace(&mut self.events, events.load(SeqCst));
        self.unchanged_for = if before == self.events { self.unchanged_for + TICK } else { Duration::ZERO };
        let is_in_call = self.events % 2 == 1;
        if is_in_call && self.unchanged_for >= self.limit {
            stop.store(1, Relaxed);
        }
        let stays = is_in_call || before != self.events;
        is_listed.store(stays, SeqCst);
        stays
    }
}

fn patrol(pool: &Pool) {
    loop {
        std::thread::sleep(TICK);
        let mut queue = lock(&pool.queue);
        queue.watched.retain_mut(Watched::tick);
        queue.has_watchdog = !queue.watched.is_empty();
        if !queue.has_watchdog {
            return;
        }
    }
}
