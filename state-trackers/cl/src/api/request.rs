//! What every command is enqueued with: a queue, a wait list, and a place for its event.

use std::sync::Arc;

use opencl_sys::*;

use crate::core::registry::{self, publish};
use crate::core::schedule::{self, Command, Work};
use crate::core::{Context, Event, Queue};
use crate::error::{Error, Result, check_memory, require};
use crate::ffi::{Handle, In, Out};

pub struct Request {
    pub queue: Arc<Queue>,
    pub waits: Vec<Arc<Event>>,
    pub event: Option<Out<Handle>>,
}

impl Request {
    pub fn new(queue: Arc<Queue>, count: u32, waits: In<Handle>, event: Out<Handle>) -> Result<Self> {
        let waits = waits.list(count, CL_INVALID_EVENT_WAIT_LIST)?.iter().map(|&handle| registry::get(handle));
        let waits =
            waits.collect::<Result<_>>().map_err(|Error(_, reason)| Error(CL_INVALID_EVENT_WAIT_LIST, reason))?;
        Self::after(queue, waits, (!event.is_null()).then_some(event))
    }

    pub fn after(queue: Arc<Queue>, waits: Vec<Arc<Event>>, event: Option<Out<Handle>>) -> Result<Self> {
        check_memory()?;
        let request = Self { queue, waits, event };
        request.waits.iter().try_for_each(|event| request.check_context(&event.context))?;
        Ok(request)
    }

    pub fn check_context(&self, context: &Arc<Context>) -> Result<()> {
        require!(Arc::ptr_eq(context, &self.queue.context), CL_INVALID_CONTEXT, "an object is of another context");
        Ok(())
    }

    pub fn submit(self, command: cl_command_type, blocking: bool, work: Work) -> Result<()> {
        let event = Event::of_command(self.queue, command);
        let error = schedule::enqueue(&event, Command { waits: &self.waits, work, blocking });
        // Unless the call blocks, it is the event that tells of a failure in the wait list.
        let is_enqueued = error == CL_SUCCESS || (error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && !blocking);
        require!(is_enqueued, error, "the command failed");
        if let Some(out) = self.event {
            out.set(publish::<Event>(event));
        }
        Ok(())
    }
}
