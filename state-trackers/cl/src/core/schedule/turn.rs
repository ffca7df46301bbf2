//! One thread's turn at the schedule: taking work from the graph, and doing it with the lock released.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use opencl_sys::*;
use smallvec::SmallVec;
use tepui_pipe::fork;

use super::Work;
use super::graph::{Graph, this_thread};
use super::helpers::Helpers;
use crate::core::event::{Event, EventId, Moment};
use crate::core::lock;
use crate::error::guarded;

pub struct Schedule {
    pub graph: Graph,
    pub helpers: Helpers,
    /// The application may now count on progress without calling again.
    pub is_flushed: bool,
    /// A thread has taken the first flight. Others leave it alone, so as not to crowd the driver's workers.
    pub is_landing: bool,
    /// The commands that threads are working on with the lock released.
    pub in_hand: Vec<(EventId, libc::pthread_t)>,
    /// Threads asleep on `PROGRESS`, and those of them that would rather be landing flights.
    pub sleepers: usize,
    pub eager: usize,
    pub has_progressed: bool,
}

static SCHEDULE: Mutex<Schedule> = Mutex::new(Schedule {
    graph: Graph::new(),
    helpers: Helpers::NONE,
    is_flushed: false,
    is_landing: false,
    in_hand: Vec::new(),
    sleepers: 0,
    eager: 0,
    has_progressed: false,
});

static PROGRESS: Condvar = Condvar::new();

pub struct Turn {
    guard: Option<MutexGuard<'static, Schedule>>,
    /// Dropping them can call the application, so it waits until the lock is released.
    finished: SmallVec<[Arc<Event>; 2]>,
}

impl Turn {
    pub fn take() -> Self {
        Self { guard: Some(lock(&SCHEDULE)), finished: SmallVec::new() }
    }

    /// Runs the first command that is ready. False if there is none.
    pub fn run_ready(&mut self) -> bool {
        let Some(id) = self.graph.ready.pop_front() else { return false };
        let node = self.graph.node(id);
        let (event, error, work) = (node.event.clone(), node.error, node.work.take().expect("a command starts once"));
        let allowed = if error < 0 { Err(error) } else { Ok(()) };
        event.stamp(Moment::Submitted);
        if let Work::Kernel(launch) = work {
            let result = self.work(id, || allowed.and_then(|()| guarded("a kernel", || launch.start(&event))));
            self.graph.launch(id, result);
            return true;
        }
        if allowed.is_ok() {
            self.graph.set_status(id, CL_RUNNING);
        }
        event.stamp(Moment::Started);
        let result = match (work, &event.queue) {
            (Work::Host(mut work), Some(queue)) => self
                .work(id, move || allowed.and_then(|()| guarded("a transfer", || Ok(work(&mut **lock(&queue.pipe))?)))),
            _ => allowed,
        };
        event.stamp(Moment::Ended);
        self.finish(id, result.err().unwrap_or(CL_COMPLETE));
        true
    }

    /// Finishes the first flight, if it has ended or `may_wait`. False if it does not.
    pub fn land(&mut self, may_wait: bool) -> bool {
        if self.is_landing {
            return false;
        }
        let flights = &mut self.graph.flights;
        let Some(flight) =
            flights.pop_front_if(|flight| may_wait || flight.running.as_ref().is_none_or(|r| r.has_ended()))
        else {
            return false;
        };
        let node = self.graph.node(flight.id);
        let (event, mut status) = (node.event.clone(), node.error);
        if let Some(running) = flight.running {
            self.is_landing = true;
            if may_wait {
                self.summon_worker();
            }
            status =
                self.work(flight.id, || guarded("a kernel", || running.finish(&event))).err().unwrap_or(CL_COMPLETE);
            self.is_landing = false;
        }
        self.finish(flight.id, status);
        true
    }

    pub fn finish(&mut self, id: EventId, status: cl_int) {
        let event = self.graph.finish(id, status);
        self.finished.push(event);
        self.has_progressed = true;
    }

    pub fn wait(&mut self, id: EventId) {
        loop {
            self.let_fork_pass();
            let Some(node) = self.graph.nodes.get(&id) else { return };
            // What a user event holds up may come free while a long kernel that it does not need still runs.
            let needs_kernels = node.unmet > 0 && self.graph.unset_user_events == 0 && self.graph.is_watching();
            let is_flight = node.flight != 0;
            let helps = is_flight || needs_kernels || self.helpers.cannot_start;
            self.is_flushed = true;
            if !((!is_flight && self.run_ready()) || self.land(helps)) {
                self.eager += usize::from(helps);
                self.summon_worker();
                if helps || !self.helpers.cannot_start {
                    self.sleep();
                }
                self.eager -= usize::from(helps);
            }
        }
    }

    /// Returns after progress, or earlier.
    pub fn sleep(&mut self) {
        self.announce();
        self.sleepers += 1;
        self.sleep_on(&PROGRESS);
        self.sleepers -= 1;
    }

    /// Returns once `signal` is given, or earlier.
    pub fn sleep_on(&mut self, signal: &Condvar) {
        if self.finished.is_empty() {
            self.announce();
            let guard = self.guard.take();
            // The hold comes back before the lock does.
            fork::outside(|| drop(guard.map(|guard| signal.wait(guard))));
            self.guard = Some(lock(&SCHEDULE));
        } else {
            self.unlocked(|| ());
        }
    }

    /// Between two commands, so that a long queue does not keep `fork` waiting.
    pub fn let_fork_pass(&mut self) {
        if fork::is_waiting() {
            self.unlocked(|| fork::outside(|| ()));
        }
    }

    fn work<R>(&mut self, id: EventId, work: impl FnOnce() -> R) -> R {
        self.in_hand.push((id, this_thread()));
        let result = self.unlocked(work);
        self.in_hand.retain(|&(other, _)| other != id);
        self.has_progressed = true;
        result
    }

    pub fn unlocked<R>(&mut self, work: impl FnOnce() -> R) -> R {
        self.announce();
        self.guard = None;
        self.finished.clear();
        let result = work();
        self.guard = Some(lock(&SCHEDULE));
        result
    }

    /// Lets go with no word to any other thread.
    pub fn abandon(mut self) {
        self.guard = None;
    }

    fn announce(&mut self) {
        if std::mem::take(&mut self.has_progressed) && self.sleepers > 0 {
            PROGRESS.notify_all();
        }
        self.summon_caller();
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if self.guard.is_some() {
            self.is_flushed &= !self.graph.nodes.is_empty();
            self.announce();
            self.summon_worker();
        }
    }
}

impl Deref for Turn {
    type Target = Schedule;

    fn deref(&self) -> &Schedule {
        self.guard.as_ref().expect("a turn holds the lock")
    }
}

impl DerefMut for Turn {
    fn deref_mut(&mut self) -> &mut Schedule {
        self.guard.as_mut().expect("a turn holds the lock")
    }
}
