//! Events and profiling.

use std::ptr;
use std::sync::Arc;

use opencl_sys::*;

use super::callback;
use crate::core::event::Moment;
use crate::core::registry::{self, Object, publish};
use crate::core::{Context, Event, schedule};
use crate::error::{Error, Result, UNKNOWN_QUERY, require};
use crate::ffi::{EventCallback, Handle, In, Pointer, Reply};

pub fn create(context: Arc<Context>) -> Result<Handle> {
    let event = Event::of_user(context);
    schedule::add_user_event(&event);
    Ok(publish::<Event>(event))
}

pub fn release(event: Arc<Event>) -> Result<()> {
    if registry::release(&event)? && event.queue.is_none() {
        // Nothing can set it now, so what waits for it would hang and never be freed.
        schedule::set_user_event(&event, CL_INVALID_EVENT);
    }
    Ok(())
}

pub fn set_status(event: Arc<Event>, status: i32) -> Result<()> {
    require!(event.queue.is_none(), CL_INVALID_EVENT, "it is not a user event");
    require!(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status is neither CL_COMPLETE nor an error");
    require!(schedule::set_user_event(&event, status), CL_INVALID_OPERATION, "the status has been set already");
    Ok(())
}

pub fn check_list(count: u32, events: In<Handle>) -> Result<Vec<Arc<Event>>> {
    require!(count > 0, CL_INVALID_VALUE, "the list of events is empty");
    events.list(count, CL_INVALID_VALUE)?.iter().map(|&handle| registry::get(handle)).collect()
}

pub fn wait(count: u32, events: In<Handle>) -> Result<()> {
    let events = check_list(count, events)?;
    let is_one_context = events.iter().all(|event| Arc::ptr_eq(&event.context, &events[0].context));
    require!(is_one_context, CL_INVALID_CONTEXT, "the events are of different contexts");
    schedule::wait(&events);
    let succeeded = events.iter().all(|event| event.status() == CL_COMPLETE);
    require!(succeeded, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event failed");
    Ok(())
}

pub fn add_callback(event: Arc<Event>, status: i32, call: Option<EventCallback>, data: Pointer) -> Result<()> {
    require!(
        matches!(status, CL_SUBMITTED | CL_RUNNING | CL_COMPLETE),
        CL_INVALID_VALUE,
        "that status has no callback"
    );
    schedule::add_callback(&event, status, callback(call, data)?);
    Ok(())
}

/// An application that polls sees progress, whether or not it has flushed.
fn refresh(event: &Event) {
    if event.status() > CL_COMPLETE {
        schedule::flush();
    }
}

pub fn query(event: Arc<Event>, name: u32, reply: Reply) -> Result<()> {
    match name {
        CL_EVENT_COMMAND_QUEUE => reply.handle(event.queue.as_ref().map_or(ptr::null_mut(), |queue| queue.handle())),
        CL_EVENT_CONTEXT => reply.handle(event.context.handle()),
        CL_EVENT_COMMAND_TYPE => reply.value(event.command),
        CL_EVENT_REFERENCE_COUNT => reply.value(event.references()),
        CL_EVENT_COMMAND_EXECUTION_STATUS => {
            refresh(&event);
            reply.value(event.status())
        }
        _ => Err(UNKNOWN_QUERY),
    }
}

pub fn query_time(event: Arc<Event>, name: u32, reply: Reply) -> Result<()> {
    let moment = match name {
        CL_PROFILING_COMMAND_QUEUED => Moment::Queued,
        CL_PROFILING_COMMAND_SUBMIT => Moment::Submitted,
        CL_PROFILING_COMMAND_START => Moment::Started,
        CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => Moment::Ended,
        _ => return Err(UNKNOWN_QUERY),
    };
    refresh(&event);
    reply
        .value(event.time(moment).ok_or(Error(CL_PROFILING_INFO_NOT_AVAILABLE, "it is not profiled, or not complete"))?)
}
