//! What buffers and images have in common.

use std::ptr;
use std::sync::Arc;

use opencl_sys::*;

use super::{callback, properties};
use crate::core::image::KINDS;
use crate::core::registry::Object;
use crate::core::{Memory, lock};
use crate::error::{Result, UNKNOWN_QUERY, require};
use crate::ffi::{Address, In, ObjectCallback, Pointer, Reply};

const KERNEL_ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: cl_mem_flags = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
const HOST_POINTER: cl_mem_flags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

pub fn check_flags(flags: cl_mem_flags) -> Result<()> {
    require!(flags & !(KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER) == 0, CL_INVALID_VALUE, "there is no such flag");
    let exclusive = [
        KERNEL_ACCESS,
        HOST_ACCESS,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    ];
    require!(exclusive.iter().all(|set| (flags & set).count_ones() <= 1), CL_INVALID_VALUE, "two flags conflict");
    Ok(())
}

/// The flags of an object made from `parent`, which may allow less than it does but not more.
pub fn inherit_flags(flags: cl_mem_flags, parent: &Memory) -> Result<cl_mem_flags> {
    check_flags(flags)?;
    require!(flags & HOST_POINTER == 0, CL_INVALID_VALUE, "the host pointer's flags are the parent's");
    let narrow = |set: u64, all: u64, none: u64| {
        let (own, inherited) = (flags & set, parent.flags & set);
        let is_allowed = [0, inherited, none].contains(&own) || inherited & !all == 0;
        require!(is_allowed, CL_INVALID_VALUE, "the flags allow what the parent's forbid");
        Ok(if own == 0 { inherited } else { own })
    };
    let access = narrow(KERNEL_ACCESS, CL_MEM_READ_WRITE, 0)? | narrow(HOST_ACCESS, 0, CL_MEM_HOST_NO_ACCESS)?;
    Ok(access | parent.flags & HOST_POINTER)
}

/// The memory to use in place, and that to copy from.
pub fn check_host_pointer(flags: cl_mem_flags, host: Pointer) -> Result<[Option<Address>; 2]> {
    let uses = [CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR].map(|flag| flags & flag != 0);
    require!(uses.contains(&true) != host.is_null(), CL_INVALID_HOST_PTR, "the flags disagree with the host pointer");
    Ok(uses.map(|is_used| is_used.then_some(Address(host))))
}

/// Only extensions define any.
pub fn check_properties(list: In<u64>) -> Result<Vec<u64>> {
    let list = list.properties();
    properties(&list, [], CL_INVALID_PROPERTY).map(|[]| list)
}

pub fn check_host_access(memory: &Memory, reads: bool, writes: bool) -> Result<()> {
    let allows = |only: u64| memory.flags & HOST_ACCESS & !only == 0;
    require!(!reads || allows(CL_MEM_HOST_READ_ONLY), CL_INVALID_OPERATION, "the host may not read the object");
    require!(!writes || allows(CL_MEM_HOST_WRITE_ONLY), CL_INVALID_OPERATION, "the host may not write the object");
    Ok(())
}

pub fn add_destructor(memory: Arc<Memory>, call: Option<ObjectCallback>, data: Pointer) -> Result<()> {
    memory.destructors.add(callback(call, data)?);
    memory.context.await_destruction();
    Ok(())
}

pub fn query(memory: Arc<Memory>, name: u32, reply: Reply) -> Result<()> {
    match name {
        CL_MEM_TYPE => {
            let kind = KINDS.iter().find(|(_, kind)| memory.image.is_some_and(|image| image.kind == *kind));
            reply.value(kind.map_or(CL_MEM_OBJECT_BUFFER, |&(name, _)| name))
        }
        CL_MEM_FLAGS => reply.value(memory.flags),
        CL_MEM_SIZE => reply.value(memory.range.size),
        CL_MEM_HOST_PTR => reply.handle(memory.host.map_or(ptr::null_mut(), |host| host.0)),
        CL_MEM_MAP_COUNT => reply.value(lock(&memory.maps).values().map(Vec::len).sum::<usize>() as u32),
        CL_MEM_REFERENCE_COUNT => reply.value(memory.references()),
        CL_MEM_CONTEXT => reply.handle(memory.context.handle()),
        CL_MEM_ASSOCIATED_MEMOBJECT => reply.handle(memory.parent.as_ref().map_or(ptr::null_mut(), |p| p.handle())),
        CL_MEM_OFFSET => reply.value(if memory.image.is_some() { 0 } else { memory.range.offset }),
        CL_MEM_USES_SVM_POINTER => reply.flag(false),
        CL_MEM_PROPERTIES => reply.list(&memory.properties),
        _ => Err(UNKNOWN_QUERY),
    }
}
