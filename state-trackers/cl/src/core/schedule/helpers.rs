//! The two threads that start when first needed, and what `fork` does to them.
//!
//! The worker runs commands that no thread of the application's is there to run. The caller makes
//! event callbacks, so that a slow one holds up no command, and one that waits for a command gets it.

use std::sync::Condvar;

use opencl_sys::CL_OUT_OF_RESOURCES;
use tepui_pipe::fork::{self, After, Side};
use tepui_pipe::thread;

use super::graph::{Call, this_thread};
use super::turn::{Schedule, Turn};
use crate::core::registry::Object;

#[derive(Clone, Copy)]
enum State {
    Absent,
    Asleep,
    Awake,
}

pub struct Helpers {
    worker: State,
    caller: State,
    /// The system refused a thread, so those that wait must do everything.
    pub cannot_start: bool,
}

impl Helpers {
    pub const NONE: Self = Self { worker: State::Absent, caller: State::Absent, cannot_start: false };
}

static WORK: Condvar = Condvar::new();
static CALLS: Condvar = Condvar::new();

impl State {
    fn summon(&mut self, signal: &Condvar, body: fn()) -> bool {
        match self {
            Self::Absent if !thread::spawn(body) => return false,
            Self::Asleep => signal.notify_one(),
            _ => {}
        }
        *self = Self::Awake;
        true
    }
}

impl Schedule {
    fn has_unattended_flight(&self) -> bool {
        self.is_flushed && self.graph.is_watching() && !self.is_landing && self.eager == 0
    }

    fn needs_worker(&self) -> bool {
        !self.graph.ready.is_empty() || self.has_unattended_flight()
    }

    pub fn summon_worker(&mut self) {
        if self.needs_worker() {
            self.helpers.cannot_start = !self.helpers.worker.summon(&WORK, work);
        }
    }

    pub fn summon_caller(&mut self) {
        if !self.graph.calls.is_empty() {
            self.helpers.caller.summon(&CALLS, call);
        }
    }
}

fn work() {
    let _hold = fork::hold();
    let mut turn = Turn::take();
    loop {
        turn.helpers.worker = State::Awake;
        turn.let_fork_pass();
        if !(turn.run_ready() || (turn.has_unattended_flight() && turn.land(true))) {
            turn.helpers.worker = State::Asleep;
            turn.sleep_on(&WORK);
        }
    }
}

fn call() {
    let _hold = fork::hold();
    let mut turn = Turn::take();
    loop {
        if let Some(Call { callback, event, status, .. }) = turn.graph.calls.pop_front() {
            turn.helpers.caller = State::Awake;
            turn.unlocked(move || callback.call(event.handle(), status));
        } else {
            turn.helpers.caller = State::Asleep;
            turn.sleep_on(&CALLS);
        }
    }
}

/// A thread that is going to sleep has no hold, but may still have the lock.
pub fn before_fork() -> After {
    let mut turn = Turn::take();
    Box::new(move |side| {
        if side == Side::Child {
            turn.forget_other_threads();
        }
        // Most children only go on to `exec`, so threads wait for the child's first call.
        turn.abandon();
    })
}

impl Schedule {
    fn forget_other_threads(&mut self) {
        (self.helpers, self.sleepers, self.eager) = (Helpers::NONE, 0, 0);
        self.graph.forget_other_threads();
        // Their threads were in callbacks, and will never return here.
        for (id, _) in self.in_hand.extract_if(.., |(_, thread)| *thread != this_thread()) {
            self.is_landing &= self.graph.node(id).flight == 0;
            // Dropping it could call the application.
            std::mem::forget(self.graph.finish(id, CL_OUT_OF_RESOURCES));
        }
    }
}
