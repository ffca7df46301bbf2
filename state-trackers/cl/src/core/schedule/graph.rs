//! Every unfinished event of the process, and what waits for each. Nothing here does the work.

use std::collections::VecDeque;
use std::sync::Arc;

use opencl_sys::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{Command, Work};
use crate::core::event::{Event, EventId};
use crate::core::launch::Running;
use crate::core::{Callback, Queue, lock};
use crate::ffi::EventCallback;

/// What a queue's next command may have to follow.
#[derive(Default)]
pub struct Tail {
    /// Every later command follows it. In an in-order queue it is the last command.
    barrier: EventId,
    /// The other commands that nothing in the queue is known to follow.
    loose: Vec<EventId>,
}

impl Tail {
    /// Once these have finished, so has all of the queue.
    pub(super) fn ends(&self) -> impl Iterator<Item = EventId> {
        self.loose.iter().copied().chain([self.barrier])
    }
}

struct Edge {
    to: EventId,
    /// It comes from a wait list, and so passes a failure on.
    listed: bool,
    /// Both ends are kernels of one queue, which the driver keeps in order: the first need only be launched.
    early: bool,
}

pub struct Node {
    pub event: Arc<Event>,
    /// Until it starts.
    pub work: Option<Work>,
    /// The edges to it that are still to be passed.
    pub unmet: u32,
    /// Negative once it is bound to fail.
    pub error: cl_int,
    /// Its number among the flights, from 1, or 0 while it is not one.
    pub flight: u64,
    is_kernel: bool,
    edges: SmallVec<[Edge; 1]>,
    callbacks: Vec<Watch>,
}

/// A kernel that has had its turn. One that failed has no launch, but still finishes in order.
pub struct Flight {
    pub id: EventId,
    pub running: Option<Running>,
}

/// A callback, the status that it waits for, and the thread that set it.
struct Watch {
    callback: Callback<EventCallback>,
    wanted: cl_int,
    thread: libc::pthread_t,
}

/// A callback that is due.
pub struct Call {
    thread: libc::pthread_t,
    pub callback: Callback<EventCallback>,
    pub event: Arc<Event>,
    pub status: cl_int,
}

pub struct Graph {
    pub nodes: FxHashMap<EventId, Node>,
    pub ready: VecDeque<EventId>,
    /// They land in this order.
    pub flights: VecDeque<Flight>,
    pub calls: VecDeque<Call>,
    pub unset_user_events: usize,
    launched: u64,
    landed: u64,
    /// The last flight whose landing something waits for, apart from a thread.
    watched: u64,
}

impl Graph {
    pub const fn new() -> Self {
        Self {
            nodes: FxHashMap::with_hasher(FxBuildHasher),
            ready: VecDeque::new(),
            flights: VecDeque::new(),
            calls: VecDeque::new(),
            unset_user_events: 0,
            launched: 0,
            landed: 0,
            watched: 0,
        }
    }

    pub fn node(&mut self, id: EventId) -> &mut Node {
        self.nodes.get_mut(&id).expect("the event is unfinished")
    }

    pub fn is_watching(&self) -> bool {
        self.landed < self.watched
    }

    pub fn watch_all(&mut self) {
        self.watched = self.launched;
    }

    pub fn add_user_event(&mut self, event: &Arc<Event>) {
        self.unset_user_events += 1;
        self.nodes.insert(event.id, Node::new(event, None));
    }

    pub fn add_command(&mut self, queue: &Queue, event: &Arc<Event>, command: Command<'_>) {
        let mut node = Node::new(event, Some(command.work));
        for listed in command.waits {
            if listed.status() < 0 {
                node.error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
            }
            self.follow(listed.id, &mut node, true);
        }
        let in_order = !queue.has(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        let mut tail = lock(&queue.tail);
        self.follow(tail.barrier, &mut node, false);
        let is_barrier = event.command == CL_COMMAND_BARRIER;
        if in_order || (command.waits.is_empty() && (is_barrier || event.command == CL_COMMAND_MARKER)) {
            tail.loose.drain(..).for_each(|earlier| self.follow(earlier, &mut node, false));
        }
        if in_order || is_barrier {
            tail.barrier = event.id;
        } else {
            if tail.loose.len() == tail.loose.capacity() {
                tail.loose.retain(|id| self.nodes.contains_key(id));
                let unfinished = tail.loose.len();
                tail.loose.reserve(unfinished);
            }
            tail.loose.push(event.id);
        }
        if node.unmet == 0 {
            self.ready.push_back(event.id);
        }
        self.nodes.insert(event.id, node);
    }

    fn follow(&mut self, earlier: EventId, node: &mut Node, listed: bool) {
        let Some(earlier) = self.nodes.get_mut(&earlier) else { return };
        let queue = |node: &Node| node.event.queue.as_ref().map(Arc::as_ptr);
        let early = earlier.is_kernel && node.is_kernel && queue(earlier) == queue(node);
        if early && earlier.flight != 0 && earlier.error == 0 {
            return;
        }
        self.watched = self.watched.max(earlier.flight);
        earlier.edges.push(Edge { to: node.event.id, listed, early });
        node.unmet += 1;
    }

    fn pass(&mut self, edge: &Edge, failed: bool) {
        let node = self.node(edge.to);
        if failed && edge.listed {
            node.error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        }
        node.unmet -= 1;
        if node.unmet == 0 {
            self.ready.push_back(edge.to);
        }
    }

    /// False if the event has reached `status` already.
    pub fn add_callback(&mut self, event: &Event, status: cl_int, callback: Callback<EventCallback>) -> bool {
        let Some(node) = self.nodes.get_mut(&event.id).filter(|_| event.status() > status) else { return false };
        node.callbacks.push(Watch { callback, wanted: status, thread: this_thread() });
        self.watched = self.watched.max(node.flight);
        true
    }

    /// For a forked child, where the other threads' stacks, which their callbacks may point into, are used anew.
    pub fn forget_other_threads(&mut self) {
        self.nodes.values_mut().for_each(|node| node.callbacks.retain(|watch| watch.thread == this_thread()));
        let (own, others) = self.calls.drain(..).partition(|call| call.thread == this_thread());
        self.calls = own;
        // Dropping an event could call the application.
        std::mem::forget::<VecDeque<Call>>(others);
    }

    pub fn set_status(&mut self, id: EventId, status: cl_int) {
        let Some(node) = self.nodes.get_mut(&id) else { return };
        node.event.set_status(status);
        if !node.callbacks.is_empty() {
            node.callbacks.sort_by_key(|watch| -watch.wanted);
            for Watch { callback, wanted, thread } in node.callbacks.extract_if(.., |watch| status <= watch.wanted) {
                let status = if status < 0 { status } else { wanted };
                self.calls.push_back(Call { thread, callback, event: node.event.clone(), status });
            }
        }
    }

    pub fn launch(&mut self, id: EventId, result: Result<Running, cl_int>) {
        self.launched += 1;
        let (flight, node) = (self.launched, self.node(id));
        (node.flight, node.error) = (flight, *result.as_ref().err().unwrap_or(&0));
        let (early, late): (SmallVec<[_; 1]>, _) = node.edges.drain(..).partition(|edge| edge.early);
        let is_urgent = result.as_ref().map_or(true, Running::prints) || node.event.context.awaits_destruction();
        node.edges = late;
        if is_urgent || !node.edges.is_empty() || !node.callbacks.is_empty() {
            self.watched = flight;
        }
        early.iter().for_each(|edge| self.pass(edge, result.is_err()));
        self.set_status(id, if flight == self.landed + 1 { CL_RUNNING } else { CL_SUBMITTED });
        self.flights.push_back(Flight { id, running: result.ok() });
    }

    /// Gives the event back, to be dropped once the graph is unlocked.
    #[must_use]
    pub fn finish(&mut self, id: EventId, status: cl_int) -> Arc<Event> {
        self.set_status(id, status);
        let node = self.nodes.remove(&id).expect("an event finishes once");
        node.edges.iter().for_each(|edge| self.pass(edge, status < 0));
        self.unset_user_events -= usize::from(node.event.queue.is_none());
        if node.flight != 0 {
            self.landed += 1;
            if let Some(next) = self.flights.front() {
                self.set_status(next.id, CL_RUNNING);
            }
        }
        node.event
    }
}

impl Node {
    fn new(event: &Arc<Event>, work: Option<Work>) -> Self {
        let is_kernel = matches!(work, Some(Work::Kernel(_)));
        let (edges, callbacks) = Default::default();
        Self { event: event.clone(), work, unmet: 0, error: 0, flight: 0, is_kernel, edges, callbacks }
    }
}

pub fn this_thread() -> libc::pthread_t {
    // SAFETY: it has no preconditions.
    unsafe { libc::pthread_self() }
}
