//! Command queues, markers and barriers.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use opencl_sys::*;

use super::platform::Device;
use super::request::Request;
use super::{event, properties};
use crate::core::registry::{self, Object, publish};
use crate::core::schedule::{self, Work};
use crate::core::{Context, Queue};
use crate::error::{Error, Result, UNKNOWN_QUERY, require};
use crate::ffi::{Handle, In, Out, Reply};

pub const QUEUE_BITS: u64 = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

fn check_bits(bits: u64) -> Result<()> {
    require!(bits & !QUEUE_BITS == 0, CL_INVALID_VALUE, "there is no such property of a queue");
    Ok(())
}

pub fn create(context: Arc<Context>, _: Device, bits: u64) -> Result<Handle> {
    check_bits(bits)?;
    Ok(publish(Queue::new(context, bits, Vec::new())?))
}

pub fn create_with_properties(context: Arc<Context>, _: Device, list: In<u64>) -> Result<Handle> {
    let list = list.properties();
    let [bits, size] = properties(&list, [CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE].map(u64::from), CL_INVALID_VALUE)?;
    let bits = bits.unwrap_or(0);
    if bits & CL_QUEUE_ON_DEVICE != 0 {
        check_bits(bits & !(CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT))?;
        return Err(Error(CL_INVALID_QUEUE_PROPERTIES, "the device has no queues of its own"));
    }
    check_bits(bits)?;
    require!(size.is_none(), CL_INVALID_VALUE, "only a queue on the device has a size");
    Ok(publish(Queue::new(context, bits, list)?))
}

pub fn release(queue: Arc<Queue>) -> Result<()> {
    registry::release(&queue)?;
    flush(queue)
}

pub fn set_property(queue: Arc<Queue>, bits: u64, enable: bool, old: Out<u64>) -> Result<()> {
    check_bits(bits)?;
    if bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
        schedule::finish(&queue);
    }
    let order = Ordering::Relaxed;
    old.set(if enable { queue.bits.fetch_or(bits, order) } else { queue.bits.fetch_and(!bits, order) });
    Ok(())
}

pub fn query(queue: Arc<Queue>, name: u32, reply: Reply) -> Result<()> {
    match name {
        CL_QUEUE_CONTEXT => reply.handle(queue.context.handle()),
        CL_QUEUE_DEVICE => reply.handle(Device::handle()),
        CL_QUEUE_REFERENCE_COUNT => reply.value(queue.references()),
        CL_QUEUE_PROPERTIES => reply.value(queue.bits.load(Ordering::Relaxed)),
        CL_QUEUE_PROPERTIES_ARRAY => reply.list(&queue.properties),
        CL_QUEUE_DEVICE_DEFAULT => reply.value(0usize),
        CL_QUEUE_SIZE => Err(Error(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size")),
        _ => Err(UNKNOWN_QUERY),
    }
}

pub fn flush(_: Arc<Queue>) -> Result<()> {
    schedule::flush();
    Ok(())
}

pub fn finish(queue: Arc<Queue>) -> Result<()> {
    schedule::finish(&queue);
    Ok(())
}

pub fn marker(request: Request) -> Result<()> {
    request.submit(CL_COMMAND_MARKER, false, Work::Nothing)
}

pub fn barrier(request: Request) -> Result<()> {
    request.submit(CL_COMMAND_BARRIER, false, Work::Nothing)
}

pub fn old_marker(queue: Arc<Queue>, event: Out<Handle>) -> Result<()> {
    require!(!event.is_null(), CL_INVALID_VALUE, "a marker needs an event");
    marker(Request::after(queue, Vec::new(), Some(event))?)
}

pub fn old_barrier(queue: Arc<Queue>) -> Result<()> {
    barrier(Request::after(queue, Vec::new(), None)?)
}

pub fn old_wait(queue: Arc<Queue>, count: u32, events: In<Handle>) -> Result<()> {
    barrier(Request::after(queue, event::check_list(count, events)?, None)?)
}
