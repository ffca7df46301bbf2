//! Reading, writing, copying and filling images.

use std::ffi::c_void;
use std::sync::Arc;

use opencl_sys::*;
use tepui_clc::ImageKind;
use tepui_pipe::float_mode;

use super::image::image_of;
use super::request::Request;
use super::transfer::{OUT_OF_BOUNDS, check_region, full_pitches, in_buffer, on_host, submit_copy, triple};
use crate::core::Memory;
use crate::core::image::Image;
use crate::core::schedule::Work;
use crate::core::transfer::{self, Place, Side, Window};
use crate::error::{Result, require};
use crate::ffi::{Address, In, Pointer};

type Sizes = In<usize>;

pub fn in_image(request: &Request, memory: Arc<Memory>, origin: Sizes, region: Sizes) -> Result<(Image, Side)> {
    let image = image_of(&memory)?;
    request.check_context(&memory.context)?;
    // The application gives a 1D array's layer second.
    let arrange = |[x, y, z]: [usize; 3]| if image.kind == ImageKind::D1Array { [x, z, y] } else { [x, y, z] };
    let (origin, region) = (arrange(triple(origin)?), arrange(check_region(region)?));
    let is_inside = (0..3).all(|axis| origin[axis].saturating_add(region[axis]) <= image.size[axis]);
    let bytes = |[x, y, z]: [usize; 3]| [x * image.pixel_size(), y, z];
    let window = is_inside.then(|| Window::new(bytes(origin), bytes(region), image.pitches)).flatten();
    Ok((image, Side { place: Place::Device(memory), window: window.ok_or(OUT_OF_BOUNDS)? }))
}

/// The host's pixels for a part of an image.
fn beside((image, side): &(Image, Side), address: Address, row: usize, slice: usize) -> Result<Side> {
    let extent = side.window.extent;
    let pitches = full_pitches(extent, [row, if image.has_slices() { slice } else { 0 }]);
    on_host(address, pitches.and_then(|pitches| Window::new([0; 3], extent, pitches)))
}

pub fn read(
    request: Request,
    from: Arc<Memory>,
    blocking: bool,
    origin: Sizes,
    region: Sizes,
    row: usize,
    slice: usize,
    to: Pointer,
) -> Result<()> {
    let from = in_image(&request, from, origin, region)?;
    let to = beside(&from, Address(to), row, slice)?;
    submit_copy(request, CL_COMMAND_READ_IMAGE, blocking, from.1, to)
}

pub fn write(
    request: Request,
    to: Arc<Memory>,
    blocking: bool,
    origin: Sizes,
    region: Sizes,
    row: usize,
    slice: usize,
    from: In<c_void>,
) -> Result<()> {
    let to = in_image(&request, to, origin, region)?;
    let from = beside(&to, from.address(), row, slice)?;
    submit_copy(request, CL_COMMAND_WRITE_IMAGE, blocking, from, to.1)
}

pub fn copy(
    request: Request,
    from: Arc<Memory>,
    to: Arc<Memory>,
    source: Sizes,
    target: Sizes,
    region: Sizes,
) -> Result<()> {
    require!(image_of(&from)?.tags == image_of(&to)?.tags, CL_IMAGE_FORMAT_MISMATCH, "the formats differ");
    let ((_, from), (_, to)) = (in_image(&request, from, source, region)?, in_image(&request, to, target, region)?);
    submit_copy(request, CL_COMMAND_COPY_IMAGE, false, from, to)
}

pub fn to_buffer(
    request: Request,
    from: Arc<Memory>,
    to: Arc<Memory>,
    origin: Sizes,
    region: Sizes,
    offset: usize,
) -> Result<()> {
    let (_, from) = in_image(&request, from, origin, region)?;
    let to = in_buffer(&request, to, Window::packed(offset, from.window.extent))?;
    submit_copy(request, CL_COMMAND_COPY_IMAGE_TO_BUFFER, false, from, to)
}

pub fn from_buffer(
    request: Request,
    from: Arc<Memory>,
    to: Arc<Memory>,
    offset: usize,
    origin: Sizes,
    region: Sizes,
) -> Result<()> {
    let (_, to) = in_image(&request, to, origin, region)?;
    let from = in_buffer(&request, from, Window::packed(offset, to.window.extent))?;
    submit_copy(request, CL_COMMAND_COPY_BUFFER_TO_IMAGE, false, from, to)
}

pub fn fill(request: Request, to: Arc<Memory>, color: In<c_void>, origin: Sizes, region: Sizes) -> Result<()> {
    let (image, to) = in_image(&request, to, origin, region)?;
    let pixel = {
        let _mode = float_mode::Guard::new();
        image.format.encode(color.cast().read()?)
    };
    let work = Work::host(move |pipe| transfer::fill(pipe, &to, &pixel[..image.pixel_size()]));
    request.submit(CL_COMMAND_FILL_IMAGE, false, work)
}
