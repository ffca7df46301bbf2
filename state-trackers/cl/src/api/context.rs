//! Contexts.

use std::sync::Arc;

use opencl_sys::*;

use super::platform::{Device, Platform};
use super::{callback, optional_callback, properties};
use crate::core::Context;
use crate::core::registry::{Object, publish};
use crate::error::{Result, UNKNOWN_QUERY, require};
use crate::ffi::{ContextCallback, Handle, In, ObjectCallback, Pointer, Reply};

pub fn create(
    list: In<isize>,
    count: u32,
    devices: In<Handle>,
    call: Option<ContextCallback>,
    data: Pointer,
) -> Result<Handle> {
    create_on(list, call, data, || Device::check_some(count, devices))
}

pub fn create_from_type(list: In<isize>, kinds: u64, call: Option<ContextCallback>, data: Pointer) -> Result<Handle> {
    create_on(list, call, data, || Device::of_type(kinds))
}

fn create_on(
    list: In<isize>,
    call: Option<ContextCallback>,
    data: Pointer,
    device: impl FnOnce() -> Result<Device>,
) -> Result<Handle> {
    let list = list.properties();
    let [platform, sync] = properties(&list, [CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC], CL_INVALID_PROPERTY)?;
    let is_own = platform.is_none_or(|platform| platform as usize == Platform::handle().addr());
    require!(is_own, CL_INVALID_PLATFORM, "the platform is not Tepui");
    require!(sync.is_none_or(|sync| matches!(sync, 0 | 1)), CL_INVALID_PROPERTY, "a flag is neither true nor false");
    let callback = optional_callback(call, data)?;
    Ok(publish(Context::new(device()?.0, list, callback)?))
}

pub fn add_destructor(context: Arc<Context>, call: Option<ObjectCallback>, data: Pointer) -> Result<()> {
    context.destructors.add(callback(call, data)?);
    context.await_destruction();
    Ok(())
}

pub fn query(context: Arc<Context>, name: u32, reply: Reply) -> Result<()> {
    match name {
        CL_CONTEXT_REFERENCE_COUNT => reply.value(context.references()),
        CL_CONTEXT_NUM_DEVICES => reply.value(1u32),
        CL_CONTEXT_DEVICES => reply.handle(Device::handle()),
        CL_CONTEXT_PROPERTIES => reply.list(&context.properties),
        _ => Err(UNKNOWN_QUERY),
    }
}
