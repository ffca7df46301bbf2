//! The two threads that start when first needed, and what `fork` does to them.
//!
//! The worker runs commands that no thread of the application's is there to run. The caller makes
//! event callbacks, so that a slow one holds up no command, and one that waits for a command gets it.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::{Condvar, MutexGuard};

use tepui_pipe::thread;

use super::graph::Call;
use super::turn::{Schedule, Turn};
use crate::core::registry::{self, Object, Registry};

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
        self.forking == 0 && (!self.graph.ready.is_empty() || self.has_unattended_flight())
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
    let mut turn = Turn::take();
    loop {
        turn.helpers.worker = State::Awake;
        if !(turn.run_ready() || (turn.has_unattended_flight() && turn.land(true))) {
            turn.helpers.worker = State::Asleep;
            turn.sleep_on(&WORK);
        }
    }
}

fn call() {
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

pub fn handle_forks() {
    // SAFETY: the handlers are plain functions in a library that is never unloaded.
    unsafe { libc::pthread_atfork(Some(before_fork), Some(after_fork_in_parent), Some(after_fork_in_child)) };
}

type Locks = (Turn, MutexGuard<'static, Registry>);

thread_local! {
    static HELD_FOR_FORK: Cell<Option<ManuallyDrop<Locks>>> = const { Cell::new(None) };
}

/// Waits for the work in hand and holds the locks, so that the child inherits nothing half done.
extern "C" fn before_fork() {
    let mut turn = Turn::take();
    turn.forking += 1;
    while turn.busy > 0 {
        turn.sleep();
    }
    HELD_FOR_FORK.set(Some(ManuallyDrop::new((turn, registry::lock()))));
}

extern "C" fn after_fork_in_parent() {
    if let Some((mut turn, _)) = HELD_FOR_FORK.take().map(ManuallyDrop::into_inner) {
        turn.forking -= 1;
        turn.has_progressed = true;
    }
}

/// Most children only go on to `exec`, so threads wait for the child's first call.
extern "C" fn after_fork_in_child() {
    if let Some((mut turn, _)) = HELD_FOR_FORK.take().map(ManuallyDrop::into_inner) {
        turn.helpers = Helpers::NONE;
        turn.graph.forget_other_threads();
        (turn.forking, turn.sleepers, turn.eager) = (0, 0, 0);
        turn.abandon();
    }
}
