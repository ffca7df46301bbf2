//! Making buffers and sub-buffers.

use std::ffi::c_void;
use std::sync::Arc;

use opencl_sys::*;
use tepui_pipe::Access;

use super::memory::{check_flags, check_host_pointer, check_properties, inherit_flags};
use crate::core::device::Device;
use crate::core::registry::publish;
use crate::core::{Context, Memory, lock};
use crate::error::{Result, require};
use crate::ffi::{Handle, In, Pointer};

pub fn create(context: Arc<Context>, flags: u64, size: usize, host: Pointer) -> Result<Handle> {
    create_checked(context, Vec::new(), flags, size, host)
}

pub fn create_with_properties(
    context: Arc<Context>,
    list: In<u64>,
    flags: u64,
    size: usize,
    host: Pointer,
) -> Result<Handle> {
    create_checked(context, check_properties(list)?, flags, size, host)
}

fn create_checked(
    context: Arc<Context>,
    properties: Vec<u64>,
    flags: u64,
    size: usize,
    host: Pointer,
) -> Result<Handle> {
    check_flags(flags)?;
    let fits = (1..=context.device.caps.max_buffer_size).contains(&(size as u64));
    require!(fits, CL_INVALID_BUFFER_SIZE, "the size is zero or past the device's limit");
    let [used, copied] = check_host_pointer(flags, host)?;
    let mut memory = Memory::new(context, flags, size, used)?;
    memory.properties = properties;
    if let Some(host) = copied {
        // SAFETY: the application's promise.
        let bytes = unsafe { std::slice::from_raw_parts(host.0.cast(), size) };
        lock(&memory.context.pipe).write_buffer(&memory.range.buffer, 0, bytes, Access::Replace)?;
    }
    Ok(publish(memory))
}

pub fn create_part(parent: Arc<Memory>, flags: u64, kind: u32, region: In<c_void>) -> Result<Handle> {
    require!(parent.image.is_none() && parent.parent.is_none(), CL_INVALID_MEM_OBJECT, "it is not a whole buffer");
    let flags = inherit_flags(flags, &parent)?;
    require!(kind == CL_BUFFER_CREATE_TYPE_REGION, CL_INVALID_VALUE, "there is no such kind of sub-buffer");
    let cl_buffer_region { origin, size } = region.cast().read()?;
    require!(size > 0, CL_INVALID_BUFFER_SIZE, "the size is zero");
    require!(origin.saturating_add(size) <= parent.range.size, CL_INVALID_VALUE, "the region is out of bounds");
    require!(origin.is_multiple_of(Device::ALIGNMENT), CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin is not aligned");
    Ok(publish(parent.part(flags, origin, size)))
}
