//! Enqueueing kernels.

use std::array;
use std::sync::Arc;

use opencl_sys::*;
use tepui_pipe::ComputeCaps;

use super::request::Request;
use crate::core::executable::Function;
use crate::core::launch::{Grid, Launch, choose_group_size};
use crate::core::schedule::Work;
use crate::core::{Kernel, lock};
use crate::error::{Result, require};
use crate::ffi::In;

/// As the application gives it, with every axis filled in.
struct Range {
    dimensions: u32,
    offset: [usize; 3],
    global: [usize; 3],
    local: Option<[usize; 3]>,
}

pub fn range(
    request: Request,
    kernel: Arc<Kernel>,
    dimensions: u32,
    offset: In<usize>,
    global: In<usize>,
    local: In<usize>,
) -> Result<()> {
    require!((1..=3).contains(&dimensions), CL_INVALID_WORK_DIMENSION, "a range has 1 to 3 dimensions");
    let read = |sizes: In<usize>, rest| {
        sizes.slice(dimensions as usize).map(|sizes| array::from_fn(|axis| *sizes.get(axis).unwrap_or(&rest)))
    };
    let (offset, global) = (read(offset, 0).unwrap_or_default(), read(global, 1).unwrap_or_default());
    submit(request, CL_COMMAND_NDRANGE_KERNEL, &kernel, Range { dimensions, offset, global, local: read(local, 1) })
}

pub fn task(request: Request, kernel: Arc<Kernel>) -> Result<()> {
    let range = Range { dimensions: 1, offset: [0; 3], global: [1; 3], local: Some([1; 3]) };
    submit(request, CL_COMMAND_TASK, &kernel, range)
}

fn submit(request: Request, command: cl_command_type, kernel: &Kernel, range: Range) -> Result<()> {
    let (function, context) = (&kernel.function, &kernel.program.context);
    request.check_context(context)?;
    let caps = context.device.caps;
    let grid = check_range(&range, function, caps)?;
    let arguments = lock(&kernel.arguments);
    let (local_size, launch) = (arguments.local_size(function), Launch::new(function, &arguments, grid)?);
    drop(arguments);
    require!(local_size <= caps.local_memory.into(), CL_OUT_OF_RESOURCES, "the kernel needs too much local memory");
    let fits = function.private_size <= caps.private_memory.into();
    require!(fits, CL_OUT_OF_RESOURCES, "the kernel needs too much private memory");
    // Since OpenCL 2.1 an empty range is a command that does nothing.
    request.submit(command, false, if range.global.contains(&0) { Work::Nothing } else { Work::Kernel(launch) })
}

fn check_range(range: &Range, function: &Function, caps: &ComputeCaps) -> Result<Grid> {
    let &Range { dimensions, offset, global, local } = range;
    let is_within = global.iter().all(|&size| size as u64 <= caps.max_range);
    require!(is_within, CL_INVALID_GLOBAL_WORK_SIZE, "the range is past the device's limit");
    let largest = u64::MAX >> (64 - caps.address_bits);
    let is_within = (0..3).all(|axis| offset[axis] as u64 <= largest - global[axis] as u64);
    require!(is_within, CL_INVALID_GLOBAL_OFFSET, "the offset takes the range past the device's size_t");

    let most = function.max_group_size as usize;
    let required = function.required_group_size.map(|size| size.map(|size| size as usize));
    let local = local.or(required).unwrap_or_else(|| choose_group_size(global, most, caps));
    let is_required = required.is_none_or(|required| required == local);
    require!(is_required, CL_INVALID_WORK_GROUP_SIZE, "the work-group is not the one that the kernel requires");
    let is_within = (1..=most).contains(&local.into_iter().fold(1, usize::saturating_mul));
    let is_too_long = local.iter().any(|&size| size > caps.max_group_size as usize);
    require!(!is_too_long, CL_INVALID_WORK_ITEM_SIZE, "the work-group is too long on one axis");
    require!(is_within, CL_INVALID_WORK_GROUP_SIZE, "the work-group is empty or too large");
    let divides = global.contains(&0) || (0..3).all(|axis| global[axis].is_multiple_of(local[axis]));
    require!(divides, CL_INVALID_WORK_GROUP_SIZE, "the work-group does not divide the range");
    Ok(Grid {
        dimensions,
        offset: offset.map(|offset| offset as u64),
        groups: array::from_fn(|axis| (global[axis] / local[axis]) as u32),
        group_size: local.map(|size| size as u32),
    })
}
