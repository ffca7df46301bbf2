//! The submissions that the card may still be working on.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::object::Object;
use crate::{Memory, Result, lock};

/// More would only let a program that never waits pile up memory and latency.
const MOST_IN_FLIGHT: usize = 16;
/// The kernel has no wait with a time limit.
const POLL: Duration = Duration::from_micros(20);
/// By default the kernel calls it a hang when the card makes no progress for 10 seconds.
const OVERDUE: Duration = Duration::from_secs(15);

struct InFlight {
    serial: u64,
    submitted: Instant,
    /// An object that only this submission lists, so it is idle just when that has finished.
    fence: Arc<Memory>,
    _held: Vec<Arc<Memory>>,
}

#[derive(Default)]
struct State {
    in_flight: VecDeque<InFlight>,
    last: u64,
}

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    finished: AtomicU64,
}

impl Queue {
    /// `submit` is given the serial number, and runs under the lock so that the numbers follow the ring's order.
    pub fn push(&self, fence: Arc<Memory>, submit: impl FnOnce(u64) -> Result<Vec<Arc<Memory>>>) -> Result<u64> {
        self.retire();
        let mut state = lock(&self.state);
        let serial = state.last + 1;
        let held = submit(serial)?;
        state.last = serial;
        state.in_flight.push_back(InFlight { serial, submitted: Instant::now(), fence, _held: held });
        drop(state);
        self.wait(serial.saturating_sub(MOST_IN_FLIGHT as u64), None);
        Ok(serial)
    }

    /// Lets go of the memory of those that have finished.
    pub fn retire(&self) {
        let oldest = || lock(&self.state).in_flight.front().map(|oldest| oldest.serial);
        while oldest().is_some_and(|serial| self.wait(serial, Some(Duration::ZERO))) {}
    }

    pub fn wait_for_all(&self) {
        let last = lock(&self.state).last;
        self.wait(last, None);
    }

    pub fn wait(&self, serial: u64, timeout: Option<Duration>) -> bool {
        if serial <= self.finished.load(Ordering::Acquire) {
            return true;
        }
        let fence =
            lock(&self.state).in_flight.iter().find(|each| each.serial == serial).map(|each| each.fence.clone());
        if fence.is_some_and(|fence| !self.wait_for_fence(&fence.block.object, timeout)) {
            return false;
        }
        let in_flight = &mut lock(&self.state).in_flight;
        in_flight.retain(|each| each.serial > serial);
        self.finished.fetch_max(serial, Ordering::Release);
        true
    }

    fn wait_for_fence(&self, fence: &Object, timeout: Option<Duration>) -> bool {
        let Some(deadline) = timeout.and_then(|timeout| Instant::now().checked_add(timeout)) else {
            fence.wait_until_idle();
            return true;
        };
        while fence.is_busy() {
            self.wait_for_overdue();
            if Instant::now() >= deadline {
                return false;
            }
            std::thread::sleep(POLL);
        }
        true
    }

    /// The kernel resets a card that hangs only for a caller that blocks, so polling alone could go on for ever.
    fn wait_for_overdue(&self) {
        let oldest = lock(&self.state).in_flight.front().map(|oldest| (oldest.serial, oldest.submitted));
        if let Some((serial, _)) = oldest.filter(|(_, submitted)| submitted.elapsed() > OVERDUE) {
            self.wait(serial, None);
        }
    }
}
