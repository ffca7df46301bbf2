//! An event: the state of one command, or one that the application sets.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering};

use opencl_sys::*;

use super::registry::Identity;
use super::{Context, Queue};

/// Never zero, and never used twice.
pub type EventId = u64;

#[derive(Clone, Copy)]
pub enum Moment {
    Queued,
    Submitted,
    Started,
    Ended,
}

pub struct Event {
    pub identity: Identity,
    pub id: EventId,
    /// `None` for a user event.
    pub queue: Option<Arc<Queue>>,
    pub context: Arc<Context>,
    pub command: cl_command_type,
    status: AtomicI32,
    /// By [`Moment`], if the queue is profiled.
    times: Option<[AtomicU64; 4]>,
}

impl Event {
    pub fn of_command(queue: Arc<Queue>, command: cl_command_type) -> Arc<Self> {
        let event = Self::new(queue.context.clone(), Some(queue), command, CL_QUEUED);
        event.stamp(Moment::Queued);
        event
    }

    pub fn of_user(context: Arc<Context>) -> Arc<Self> {
        Self::new(context, None, CL_COMMAND_USER, CL_SUBMITTED)
    }

    fn new(context: Arc<Context>, queue: Option<Arc<Queue>>, command: cl_command_type, status: cl_int) -> Arc<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let id = NEXT.fetch_add(1, Ordering::Relaxed);
        let times = queue.as_ref().is_some_and(|queue| queue.has(CL_QUEUE_PROFILING_ENABLE)).then(Default::default);
        Arc::new(Self { identity: Identity::default(), id, queue, context, command, status: status.into(), times })
    }

    /// It only falls: to zero when complete, or below on failure.
    pub fn status(&self) -> cl_int {
        self.status.load(Ordering::Acquire)
    }

    pub(super) fn set_status(&self, status: cl_int) {
        self.status.store(status, Ordering::Release);
    }

    pub(super) fn stamp(&self, moment: Moment) {
        if self.times.is_some() {
            self.set_time(moment, self.context.device.pipe.timestamp());
        }
    }

    pub(super) fn is_profiled(&self) -> bool {
        self.times.is_some()
    }

    pub(super) fn set_time(&self, moment: Moment, time: u64) {
        if let Some(times) = &self.times {
            times[moment as usize].store(time, Ordering::Relaxed);
        }
    }

    /// `None` unless the command was profiled and is complete.
    pub fn time(&self, moment: Moment) -> Option<u64> {
        let times = self.times.as_ref().filter(|_| self.status() == CL_COMPLETE)?;
        Some(times[moment as usize].load(Ordering::Relaxed))
    }
}
