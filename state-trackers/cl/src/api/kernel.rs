//! Kernel objects and their arguments.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use opencl_sys::*;
use tepui_clc::{AddressSpace, ImageAccess, Param, Passing};

use super::platform::Device;
use super::program::functions;
use crate::core::kernel::Slot;
use crate::core::registry::{self, Object, publish};
use crate::core::{Kernel, Memory, Program, Sampler, lock};
use crate::error::{Error, Result, UNKNOWN_QUERY, require};
use crate::ffi::{Handle, In, Out, Reply};

pub fn create(program: Arc<Program>, name: In<c_char>) -> Result<Handle> {
    let mut state = program.state();
    let functions = functions(&state)?;
    let name = name.bytes().ok_or(Error(CL_INVALID_VALUE, "the name is null"))?;
    let function = functions.iter().find(|function| function.name.as_bytes() == name).cloned();
    let function = function.ok_or(Error(CL_INVALID_KERNEL_NAME, "the program has no such kernel"))?;
    Ok(publish(Kernel::new(&program, &mut state, &function)))
}

pub fn create_all(program: Arc<Program>, room: u32, kernels: Out<Handle>, count: Out<u32>) -> Result<()> {
    let mut state = program.state();
    let functions = functions(&state)?.to_vec();
    if !kernels.is_null() {
        require!(room as usize >= functions.len(), CL_INVALID_VALUE, "the list has too little room");
        for (index, function) in functions.iter().enumerate() {
            kernels.set_at(index, publish(Kernel::new(&program, &mut state, function)));
        }
    }
    count.set(functions.len() as u32);
    Ok(())
}

pub fn duplicate(kernel: Arc<Kernel>) -> Result<Handle> {
    let copy = Kernel::new(&kernel.program, &mut kernel.program.state(), &kernel.function);
    lock(&copy.arguments).clone_from(&lock(&kernel.arguments));
    Ok(publish(copy))
}

fn param(kernel: &Kernel, index: u32) -> Result<&Param> {
    kernel.function.params.get(index as usize).ok_or(Error(CL_INVALID_ARG_INDEX, "the kernel has no such argument"))
}

pub fn set_argument(kernel: Arc<Kernel>, index: u32, size: usize, value: In<c_void>) -> Result<()> {
    const NULL: Error = Error(CL_INVALID_ARG_VALUE, "the argument's value is null");
    let context = &kernel.program.context;
    let handle = || {
        require!(size == size_of::<Handle>(), CL_INVALID_ARG_SIZE, "the size is not that of a handle");
        Ok(value.cast::<Handle>().read().ok())
    };
    let memory = |handle| {
        let memory = registry::get::<Memory>(handle)?;
        require!(Arc::ptr_eq(&memory.context, context), CL_INVALID_MEM_OBJECT, "the object is of another context");
        Ok(memory)
    };
    let set = |slot, offset: u32, bytes: &[u8]| {
        let mut arguments = lock(&kernel.arguments);
        arguments.values[offset as usize..][..bytes.len()].copy_from_slice(bytes);
        arguments.slots[index as usize] = slot;
        Ok(())
    };
    match param(&kernel, index)?.passing {
        Passing::Value { offset, size: wanted } => {
            require!(!value.is_null(), NULL.0, NULL.1);
            require!(size == wanted as usize, CL_INVALID_ARG_SIZE, "the size is not that of the argument's type");
            set(Slot::Value, offset, value.cast().slice(size).ok_or(NULL)?)
        }
        Passing::Sampler { offset } => {
            let sampler = registry::get::<Sampler>(handle()?.ok_or(NULL)?)?;
            require!(Arc::ptr_eq(&sampler.context, context), CL_INVALID_SAMPLER, "the sampler is of another context");
            set(Slot::Value, offset, &sampler.bits().to_le_bytes())
        }
        Passing::Pointer { space: AddressSpace::Local, .. } => {
            require!(value.is_null(), CL_INVALID_ARG_VALUE, "local memory takes no value");
            require!(size > 0, CL_INVALID_ARG_SIZE, "the size of local memory is zero");
            set(Slot::Local(size), 0, &[])
        }
        Passing::Pointer { .. } => {
            let Some(handle) = handle()?.filter(|handle| !handle.is_null()) else { return set(Slot::Null, 0, &[]) };
            let buffer = memory(handle)?;
            require!(buffer.image.is_none(), CL_INVALID_MEM_OBJECT, "the object is not a buffer");
            set(Slot::Memory(Arc::downgrade(&buffer)), 0, &[])
        }
        Passing::Image { kind, access, .. } => {
            let image = memory(handle()?.ok_or(NULL)?)?;
            let is_right = image.image.is_some_and(|image| image.kind == kind);
            require!(is_right, CL_INVALID_MEM_OBJECT, "the object is not an image of the argument's type");
            let forbidden = match access {
                ImageAccess::ReadOnly => CL_MEM_WRITE_ONLY,
                ImageAccess::WriteOnly => CL_MEM_READ_ONLY,
                ImageAccess::ReadWrite => CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
            };
            require!(image.flags & forbidden == 0, CL_INVALID_ARG_VALUE, "the image's flags forbid the access");
            set(Slot::Memory(Arc::downgrade(&image)), 0, &[])
        }
    }
}

pub fn query(kernel: Arc<Kernel>, name: u32, reply: Reply) -> Result<()> {
    match name {
        CL_KERNEL_FUNCTION_NAME => reply.text(&kernel.function.name),
        CL_KERNEL_NUM_ARGS => reply.value(kernel.function.params.len() as u32),
        CL_KERNEL_REFERENCE_COUNT => reply.value(kernel.references()),
        CL_KERNEL_CONTEXT => reply.handle(kernel.program.context.handle()),
        CL_KERNEL_PROGRAM => reply.handle(kernel.program.handle()),
        CL_KERNEL_ATTRIBUTES => reply.text(&kernel.function.attributes),
        _ => Err(UNKNOWN_QUERY),
    }
}

pub fn query_group(kernel: Arc<Kernel>, device: Handle, name: u32, reply: Reply) -> Result<()> {
    if !device.is_null() {
        Device::check(device)?;
    }
    let (function, caps) = (&kernel.function, kernel.program.context.device.caps);
    match name {
        CL_KERNEL_WORK_GROUP_SIZE => {
            let required = function.required_group_size.map(|size| size.into_iter().fold(1, u32::saturating_mul));
            reply.value(required.unwrap_or(u32::MAX).min(function.max_group_size) as usize)
        }
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => {
            reply.value(function.required_group_size.unwrap_or_default().map(|size| size as usize))
        }
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => reply.value(caps.lanes as usize),
        CL_KERNEL_LOCAL_MEM_SIZE => reply.value(lock(&kernel.arguments).local_size(function)),
        CL_KERNEL_PRIVATE_MEM_SIZE => reply.value(function.private_size),
        _ => Err(UNKNOWN_QUERY),
    }
}

pub fn query_argument(kernel: Arc<Kernel>, index: u32, name: u32, reply: Reply) -> Result<()> {
    let param = param(&kernel, index)?;
    let is_kept = kernel.program.state().has_option("-cl-kernel-arg-info");
    require!(is_kept, CL_KERNEL_ARG_INFO_NOT_AVAILABLE, "the program was built without -cl-kernel-arg-info");
    match name {
        CL_KERNEL_ARG_NAME => reply.text(&param.name),
        CL_KERNEL_ARG_TYPE_NAME => reply.text(&param.type_name),
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => reply.value(match param.passing {
            Passing::Pointer { space: AddressSpace::Constant, .. } => CL_KERNEL_ARG_ADDRESS_CONSTANT,
            Passing::Pointer { space: AddressSpace::Local, .. } => CL_KERNEL_ARG_ADDRESS_LOCAL,
            Passing::Pointer { .. } | Passing::Image { .. } => CL_KERNEL_ARG_ADDRESS_GLOBAL,
            Passing::Value { .. } | Passing::Sampler { .. } => CL_KERNEL_ARG_ADDRESS_PRIVATE,
        }),
        CL_KERNEL_ARG_ACCESS_QUALIFIER => reply.value(match param.passing {
            Passing::Image { access: ImageAccess::ReadOnly, .. } => CL_KERNEL_ARG_ACCESS_READ_ONLY,
            Passing::Image { access: ImageAccess::WriteOnly, .. } => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            Passing::Image { access: ImageAccess::ReadWrite, .. } => CL_KERNEL_ARG_ACCESS_READ_WRITE,
            _ => CL_KERNEL_ARG_ACCESS_NONE,
        }),
        CL_KERNEL_ARG_TYPE_QUALIFIER => {
            let Passing::Pointer { space, .. } = param.passing else { return reply.value(0 as cl_bitfield) };
            // It is a bit field, though `opencl-sys` gives its constants 32 bits.
            let bit = |is_set, bit| if is_set { cl_bitfield::from(bit) } else { 0 };
            reply.value(
                bit(param.is_const || space == AddressSpace::Constant, CL_KERNEL_ARG_TYPE_CONST)
                    | bit(param.is_restrict, CL_KERNEL_ARG_TYPE_RESTRICT)
                    | bit(param.is_volatile, CL_KERNEL_ARG_TYPE_VOLATILE),
            )
        }
        _ => Err(UNKNOWN_QUERY),
    }
}
