//! Mapping buffers and images.

use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use opencl_sys::*;

use super::image_transfer::in_image;
use super::memory::check_host_access;
use super::request::Request;
use super::transfer::{in_buffer, line};
use crate::core::schedule::Work;
use crate::core::{Memory, lock};
use crate::error::{Error, Result, require};
use crate::ffi::{In, Out, Pointer};

fn map(
    request: Request,
    command: u32,
    memory: Arc<Memory>,
    blocking: bool,
    flags: u64,
    range: Range<usize>,
) -> Result<Pointer> {
    let is_valid = flags == CL_MAP_WRITE_INVALIDATE_REGION || flags & !(CL_MAP_READ | CL_MAP_WRITE) == 0;
    require!(is_valid, CL_INVALID_VALUE, "the flags are unknown or conflict");
    check_host_access(&memory, flags & CL_MAP_READ != 0, flags & !CL_MAP_READ != 0)?;
    let (map, held) = (memory.map(range.clone(), flags != CL_MAP_READ)?, memory.clone());
    request.submit(command, blocking, Work::host(move |pipe| held.update_host(pipe, range.clone())))?;
    let address = map.address;
    lock(&memory.maps).entry(address.0.addr()).or_default().push(map);
    Ok(address.0)
}

pub fn buffer(
    request: Request,
    memory: Arc<Memory>,
    blocking: bool,
    flags: u64,
    offset: usize,
    size: usize,
) -> Result<Pointer> {
    let side = in_buffer(&request, memory.clone(), line(offset, size))?;
    require!(size > 0, CL_INVALID_VALUE, "the size is zero");
    map(request, CL_COMMAND_MAP_BUFFER, memory, blocking, flags, side.window.span)
}

pub fn image(
    request: Request,
    memory: Arc<Memory>,
    blocking: bool,
    flags: u64,
    origin: In<usize>,
    region: In<usize>,
    row: Out<usize>,
    slice: Out<usize>,
) -> Result<Pointer> {
    let (image, side) = in_image(&request, memory.clone(), origin, region)?;
    require!(
        !(row.is_null() || (image.has_slices() && slice.is_null())),
        CL_INVALID_VALUE,
        "a pitch has nowhere to go"
    );
    row.set(image.pitches[0]);
    slice.set(image.slice_pitch());
    map(request, CL_COMMAND_MAP_IMAGE, memory, blocking, flags, side.window.span)
}

pub fn unmap(request: Request, memory: Arc<Memory>, mapped: Pointer) -> Result<()> {
    request.check_context(&memory.context)?;
    let map = match lock(&memory.maps).entry(mapped.addr()) {
        Entry::Occupied(maps) if maps.get().len() == 1 => maps.remove().pop(),
        Entry::Occupied(maps) => maps.into_mut().pop(),
        Entry::Vacant(_) => None,
    };
    let map = map.ok_or(Error(CL_INVALID_VALUE, "the object is not mapped there"))?;
    request.submit(CL_COMMAND_UNMAP_MEM_OBJECT, false, Work::host(move |pipe| memory.unmap(pipe, &map)))
}
