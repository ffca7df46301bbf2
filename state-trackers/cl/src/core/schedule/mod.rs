//! Runs commands in the order that queues and wait lists demand.
//!
//! The application's threads do the work. A command that is ready when it is enqueued starts on that
//! thread, and a thread that waits runs whatever becomes ready and helps the driver with kernels. A
//! kernel's end is noticed by the next call. Only when a flushed command or a callback is left waiting
//! with no such thread in sight does a helper thread step in.

mod graph;
mod helpers;
mod turn;

use std::sync::Arc;

use opencl_sys::*;
use smallvec::SmallVec;
use tepui_pipe as pipe;

pub use self::graph::Tail;
pub use self::helpers::before_fork;
use self::turn::Turn;
use super::launch::Launch;
use super::registry::Object;
use super::{Callback, Event, Queue, lock};
use crate::ffi::EventCallback;

type HostWork = dyn FnMut(&mut dyn pipe::Context) -> pipe::Result<()> + Send;

pub enum Work {
    /// The command only marks a place.
    Nothing,
    /// It has finished when it returns. It is called once, and dropped after the queue is unlocked,
    /// since the objects that it holds may have destructor callbacks.
    Host(Box<HostWork>),
    Kernel(Box<Launch>),
}

impl Work {
    pub fn host(work: impl FnMut(&mut dyn pipe::Context) -> pipe::Result<()> + Send + 'static) -> Self {
        Self::Host(Box::new(work))
    }
}

pub struct Command<'a> {
    pub waits: &'a [Arc<Event>],
    pub work: Work,
    pub blocking: bool,
}

/// Gives the command's error, or zero while none is known.
pub fn enqueue(event: &Arc<Event>, command: Command<'_>) -> cl_int {
    let queue = event.queue.as_ref().expect("a command has a queue");
    let (blocking, mut turn) = (command.blocking, Turn::take());
    turn.graph.add_command(queue, event, command);
    turn.is_flushed |= event.context.awaits_destruction();
    if blocking {
        turn.wait(event.id);
    } else {
        let is_unstarted = |turn: &Turn| turn.graph.nodes.get(&event.id).is_some_and(|node| node.work.is_some());
        while is_unstarted(&turn) && (turn.run_ready() || turn.land(false)) {}
        while turn.land(false) {}
    }
    turn.graph.nodes.get(&event.id).map_or(event.status(), |node| node.error)
}

/// Notices the kernels that have finished.
pub fn catch_up() {
    let mut turn = Turn::take();
    while turn.land(false) {}
}

/// Every command so far will finish with no further call.
pub fn flush() {
    let mut turn = Turn::take();
    turn.is_flushed = true;
    while turn.land(false) {}
}

/// The end of every kernel so far will be noticed with no further call.
pub fn watch_all() {
    let mut turn = Turn::take();
    turn.is_flushed = true;
    turn.graph.watch_all();
}

pub fn wait(events: &[Arc<Event>]) {
    let mut turn = Turn::take();
    events.iter().for_each(|event| turn.wait(event.id));
}

pub fn finish(queue: &Queue) {
    let mut turn = Turn::take();
    let ends: SmallVec<[_; 2]> = lock(&queue.tail).ends().collect();
    ends.into_iter().for_each(|id| turn.wait(id));
}

pub fn add_user_event(event: &Arc<Event>) {
    Turn::take().graph.add_user_event(event);
}

/// False if it has been set before.
pub fn set_user_event(event: &Event, status: cl_int) -> bool {
    let mut turn = Turn::take();
    let is_unset = turn.graph.nodes.contains_key(&event.id);
    if is_unset {
        turn.is_flushed = true;
        turn.finish(event.id, status);
    }
    is_unset
}

/// If the event has reached `status`, the call is made at once.
pub fn add_callback(event: &Event, status: cl_int, callback: Callback<EventCallback>) {
    flush();
    let is_later = Turn::take().graph.add_callback(event, status, callback);
    if !is_later {
        callback.call(event.handle(), if event.status() < CL_COMPLETE { event.status() } else { status });
    }
}
