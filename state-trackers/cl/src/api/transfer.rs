//! Reading, writing, copying and filling buffers.

use std::ffi::c_void;
use std::sync::Arc;

use opencl_sys::*;

use super::memory::check_host_access;
use super::request::Request;
use crate::core::schedule::Work;
use crate::core::transfer::{self, Extent, Place, Side, Window};
use crate::core::{Memory, registry};
use crate::error::{Error, Result, require};
use crate::ffi::{Address, Handle, In, Pointer};

pub const OUT_OF_BOUNDS: Error = Error(CL_INVALID_VALUE, "the region is out of bounds, or a pitch does not suit it");

pub fn in_buffer(request: &Request, memory: Arc<Memory>, window: Option<Window>) -> Result<Side> {
    require!(memory.image.is_none(), CL_INVALID_MEM_OBJECT, "the object is not a buffer");
    request.check_context(&memory.context)?;
    let window = window.filter(|window| window.span.end <= memory.range.size).ok_or(OUT_OF_BOUNDS)?;
    Ok(Side { place: Place::Device(memory), window })
}

pub fn on_host(address: Address, window: Option<Window>) -> Result<Side> {
    require!(!address.0.is_null(), CL_INVALID_VALUE, "the host's pointer is null");
    let window = window.filter(|window| address.0.addr().saturating_add(window.span.end) <= isize::MAX as usize);
    Ok(Side { place: Place::Host(address), window: window.ok_or(OUT_OF_BOUNDS)? })
}

pub fn line(offset: usize, size: usize) -> Option<Window> {
    Window::packed(offset, [size, 1, 1])
}

pub fn triple(pointer: In<usize>) -> Result<[usize; 3]> {
    pointer.cast().read()
}

pub fn check_region(region: In<usize>) -> Result<Extent> {
    let region = triple(region)?;
    require!(!region.contains(&0), CL_INVALID_VALUE, "the region is empty");
    Ok(region)
}

/// A pitch of zero stands for the least that holds the extent.
pub fn full_pitches([width, height, _]: Extent, [row, slice]: [usize; 2]) -> Option<[usize; 2]> {
    let pitch = |given: usize, least: usize| if given == 0 { Some(least) } else { (given >= least).then_some(given) };
    let row = pitch(row, width)?;
    Some([row, pitch(slice, row.checked_mul(height)?)?])
}

fn rectangle(origin: In<usize>, extent: Extent, pitches: [usize; 2]) -> Option<Window> {
    let pitches = full_pitches(extent, pitches).filter(|[row, slice]| slice.is_multiple_of(*row))?;
    Window::new(triple(origin).ok()?, extent, pitches)
}

/// Every copy ends here.
pub fn submit_copy(request: Request, command: cl_command_type, blocking: bool, from: Side, to: Side) -> Result<()> {
    match (&from.place, &to.place) {
        (Place::Device(from), Place::Host(_)) => check_host_access(from, true, false)?,
        (Place::Host(_), Place::Device(to)) => check_host_access(to, false, true)?,
        _ => {
            require!(!from.overlaps(&to), CL_MEM_COPY_OVERLAP, "the source and the target overlap");
        }
    }
    request.submit(command, blocking, Work::host(move |pipe| transfer::copy(pipe, &from, &to)))
}

pub fn read(
    request: Request,
    from: Arc<Memory>,
    blocking: bool,
    offset: usize,
    size: usize,
    to: Pointer,
) -> Result<()> {
    let (from, to) = (in_buffer(&request, from, line(offset, size))?, on_host(Address(to), line(0, size))?);
    submit_copy(request, CL_COMMAND_READ_BUFFER, blocking, from, to)
}

pub fn write(
    request: Request,
    to: Arc<Memory>,
    blocking: bool,
    offset: usize,
    size: usize,
    from: In<c_void>,
) -> Result<()> {
    let (to, from) = (in_buffer(&request, to, line(offset, size))?, on_host(from.address(), line(0, size))?);
    submit_copy(request, CL_COMMAND_WRITE_BUFFER, blocking, from, to)
}

pub fn copy(
    request: Request,
    from: Arc<Memory>,
    to: Arc<Memory>,
    source: usize,
    target: usize,
    size: usize,
) -> Result<()> {
    let (from, to) = (in_buffer(&request, from, line(source, size))?, in_buffer(&request, to, line(target, size))?);
    submit_copy(request, CL_COMMAND_COPY_BUFFER, false, from, to)
}

pub fn fill(
    request: Request,
    to: Arc<Memory>,
    pattern: In<c_void>,
    length: usize,
    offset: usize,
    size: usize,
) -> Result<()> {
    let to = in_buffer(&request, to, line(offset, size))?;
    require!(length.is_power_of_two() && length <= 128, CL_INVALID_VALUE, "no type has the pattern's size");
    require!((offset | size).is_multiple_of(length), CL_INVALID_VALUE, "the range does not hold whole patterns");
    let pattern = pattern.cast::<u8>().slice(length).ok_or(Error(CL_INVALID_VALUE, "the pattern is null"))?.to_vec();
    request.submit(CL_COMMAND_FILL_BUFFER, false, Work::host(move |pipe| transfer::fill(pipe, &to, &pattern)))
}

pub fn read_rectangle(
    request: Request,
    from: Arc<Memory>,
    blocking: bool,
    origin: In<usize>,
    host_origin: In<usize>,
    region: In<usize>,
    row: usize,
    slice: usize,
    host_row: usize,
    host_slice: usize,
    to: Pointer,
) -> Result<()> {
    let extent = check_region(region)?;
    let from = in_buffer(&request, from, rectangle(origin, extent, [row, slice]))?;
    let to = on_host(Address(to), rectangle(host_origin, extent, [host_row, host_slice]))?;
    submit_copy(request, CL_COMMAND_READ_BUFFER_RECT, blocking, from, to)
}

pub fn write_rectangle(
    request: Request,
    to: Arc<Memory>,
    blocking: bool,
    origin: In<usize>,
    host_origin: In<usize>,
    region: In<usize>,
    row: usize,
    slice: usize,
    host_row: usize,
    host_slice: usize,
    from: In<c_void>,
) -> Result<()> {
    let extent = check_region(region)?;
    let to = in_buffer(&request, to, rectangle(origin, extent, [row, slice]))?;
    let from = on_host(from.address(), rectangle(host_origin, extent, [host_row, host_slice]))?;
    submit_copy(request, CL_COMMAND_WRITE_BUFFER_RECT, blocking, from, to)
}

pub fn copy_rectangle(
    request: Request,
    from: Arc<Memory>,
    to: Arc<Memory>,
    source: In<usize>,
    target: In<usize>,
    region: In<usize>,
    source_row: usize,
    source_slice: usize,
    target_row: usize,
    target_slice: usize,
) -> Result<()> {
    let (extent, pitches) = (check_region(region)?, [[source_row, source_slice], [target_row, target_slice]]);
    if let [Some(source), Some(target)] = pitches.map(|pitches| full_pitches(extent, pitches)) {
        let is_alike = source[0] == target[0] || source[1] == target[1];
        require!(is_alike || !Arc::ptr_eq(&from, &to), CL_INVALID_VALUE, "one buffer is given two sets of pitches");
    }
    let from = in_buffer(&request, from, rectangle(source, extent, pitches[0]))?;
    let to = in_buffer(&request, to, rectangle(target, extent, pitches[1]))?;
    submit_copy(request, CL_COMMAND_COPY_BUFFER_RECT, false, from, to)
}

/// With one device there is nowhere to move to.
pub fn migrate(request: Request, count: u32, objects: In<Handle>, flags: u64) -> Result<()> {
    require!(count > 0, CL_INVALID_VALUE, "the list of objects is empty");
    for &handle in objects.list(count, CL_INVALID_VALUE)? {
        request.check_context(&registry::get::<Memory>(handle)?.context)?;
    }
    let known = CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    require!(flags & !known == 0, CL_INVALID_VALUE, "there is no such flag");
    request.submit(CL_COMMAND_MIGRATE_MEM_OBJECTS, false, Work::Nothing)
}
