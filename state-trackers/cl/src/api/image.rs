//! Making images, and asking about them.

#![expect(non_upper_case_globals, reason = "the names of the sRGB channel orders")]

use std::ptr;
use std::sync::Arc;

use opencl_sys::*;
use tepui_clc::ImageKind;
use tepui_pipe::format::Numeric;
use tepui_pipe::{Format, Usage};

use super::memory::{check_flags, check_host_pointer, check_properties, inherit_flags};
use crate::core::device::Device;
use crate::core::image::{self, Image, KINDS, Tags};
use crate::core::registry::{self, Object, publish};
use crate::core::transfer::{self, Place, Side, Window};
use crate::core::{Context, Memory, lock};
use crate::error::{Error, Result, UNKNOWN_QUERY, require};
use crate::ffi::{Handle, In, Out, Pointer, Reply};

type FormatPointer = In<cl_image_format>;

const BAD_PITCH: Error = Error(CL_INVALID_IMAGE_DESCRIPTOR, "a pitch does not suit the image");
const TOO_LARGE: Error = Error(CL_INVALID_IMAGE_SIZE, "the image is past the device's limits");

fn kind_named(name: cl_mem_object_type, code: cl_int) -> Result<ImageKind> {
    KINDS.iter().find(|(known, _)| *known == name).map(|&(_, kind)| kind).ok_or(Error(code, "no such type of image"))
}

/// Kernels can write sRGB only under an extension.
fn supported(device: &Device, flags: cl_mem_flags) -> impl Iterator<Item = (Tags, Format)> {
    image::formats().filter(move |&(_, format)| {
        let is_writable = format.info().numeric != Numeric::Srgb && device.pipe.supports(format, Usage::Render);
        let is_coherent = device.caps.wide_types || flags & CL_MEM_KERNEL_READ_AND_WRITE == 0;
        device.pipe.supports(format, Usage::Sample) && (is_writable || flags & CL_MEM_READ_ONLY != 0) && is_coherent
    })
}

pub fn list_formats(
    context: Arc<Context>,
    flags: u64,
    kind: u32,
    room: u32,
    formats: Out<cl_image_format>,
    count: Out<u32>,
) -> Result<()> {
    check_flags(flags & !CL_MEM_KERNEL_READ_AND_WRITE)?;
    kind_named(kind, CL_INVALID_VALUE)?;
    require!(room > 0 || formats.is_null(), CL_INVALID_VALUE, "the list has no room");
    for (index, ([order, channel], _)) in supported(context.device, flags).take(room as usize).enumerate() {
        formats.set_at(index, cl_image_format { image_channel_order: order, image_channel_data_type: channel });
    }
    count.set(supported(context.device, flags).count() as u32);
    Ok(())
}

/// Whether the specification allows the pair, on any device.
fn is_valid([order, channel]: Tags) -> bool {
    let is_packed = matches!(channel, CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 | CL_UNORM_INT_101010);
    let is_real = matches!(channel, CL_SNORM_INT8..=CL_UNORM_INT16 | CL_HALF_FLOAT | CL_FLOAT);
    let is_plain = is_real || matches!(channel, CL_SIGNED_INT8..=CL_UNSIGNED_INT32);
    match order {
        CL_R | CL_A | CL_RG | CL_RA | CL_Rx | CL_RGx => is_plain,
        CL_RGBA => is_plain || channel == CL_UNORM_INT_101010_2,
        CL_RGB | CL_RGBx => is_packed,
        CL_INTENSITY | CL_LUMINANCE => is_real,
        CL_BGRA | CL_ARGB | CL_ABGR => {
            matches!(channel, CL_UNORM_INT8 | CL_SNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8)
        }
        CL_sRGB | CL_sRGBx | CL_sRGBA | CL_sBGRA => channel == CL_UNORM_INT8,
        CL_DEPTH => matches!(channel, CL_UNORM_INT16 | CL_FLOAT),
        _ => false,
    }
}

fn check_size(device: &Device, kind: ImageKind, desc: &cl_image_desc) -> Result<[usize; 3]> {
    let caps = device.pipe.caps();
    let [flat, solid, layers] =
        [caps.max_texture_size, caps.max_3d_texture_size, caps.max_array_layers].map(|n| n as usize);
    let (width, height) = (desc.image_width, desc.image_height);
    let (size, limits) = match kind {
        ImageKind::D1 => ([width, 1, 1], [flat; 3]),
        ImageKind::D1Buffer => ([width, 1, 1], [device.caps.max_buffer_image_width; 3]),
        ImageKind::D1Array => ([width, 1, desc.image_array_size], [flat, flat, layers]),
        ImageKind::D2 => ([width, height, 1], [flat; 3]),
        ImageKind::D2Array => ([width, height, desc.image_array_size], [flat, flat, layers]),
        ImageKind::D3 => ([width, height, desc.image_depth], [solid; 3]),
    };
    require!(!size.contains(&0), CL_INVALID_IMAGE_DESCRIPTOR, "a size is zero");
    size.iter().zip(limits).all(|(&size, limit)| size <= limit).then_some(size).ok_or(TOO_LARGE)
}

/// The pitches that the description gives, with zero standing for the least.
fn check_pitches(image: &Image, desc: &cl_image_desc) -> Option<[usize; 2]> {
    let pitch = |given: usize, unit: usize, count: usize| {
        let least = unit.checked_mul(count)?;
        if given == 0 { Some(least) } else { (given >= least && given.is_multiple_of(unit)).then_some(given) }
    };
    let row = pitch(desc.image_row_pitch, image.pixel_size(), image.size[0])?;
    Some([row, pitch(if image.has_slices() { desc.image_slice_pitch } else { 0 }, row, image.size[1])?])
}

fn create_checked(
    context: Arc<Context>,
    properties: Vec<u64>,
    flags: u64,
    format: FormatPointer,
    desc: Result<cl_image_desc>,
    host: Pointer,
) -> Result<Handle> {
    check_flags(flags)?;
    let tags = format.read().map(|format| [format.image_channel_order, format.image_channel_data_type]);
    let tags = tags.ok().filter(|&tags| is_valid(tags));
    let tags = tags.ok_or(Error(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the format is null or not valid"))?;
    let desc = desc.map_err(|Error(_, reason)| Error(CL_INVALID_IMAGE_DESCRIPTOR, reason))?;
    let kind = kind_named(desc.image_type, CL_INVALID_IMAGE_DESCRIPTOR)?;
    require!(desc.num_mip_levels | desc.num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR, "it has levels or samples");
    let size = check_size(context.device, kind, &desc)?;
    let [used, copied] = check_host_pointer(flags, host)?;
    let parent = check_parent(&context, kind, desc.buffer)?;
    let flags = parent.as_ref().map_or(Ok(flags), |parent| inherit_flags(flags, parent))?;
    let format = supported(context.device, flags).find(|&(known, _)| known == tags);
    let (_, format) = format.ok_or(Error(CL_IMAGE_FORMAT_NOT_SUPPORTED, "the device lacks the format"))?;

    let extent = [size[0] * format.info().bytes, size[1], size[2]];
    let mut image = Image { kind, tags, format, size, pitches: [extent[0], extent[0] * size[1]] };
    let has_pitches = desc.image_row_pitch != 0 || (image.has_slices() && desc.image_slice_pitch != 0);
    let given = check_pitches(&image, &desc).filter(|_| !has_pitches || !host.is_null() || parent.is_some());
    let given = given.ok_or(BAD_PITCH)?;
    if copied.is_none() {
        image.pitches = given;
    }
    let bytes = image.pitches[1].saturating_mul(size[2]);
    let mut memory = match parent {
        Some(parent) => share(&parent, flags, &mut image, bytes)?,
        None if bytes as u64 > context.device.caps.max_buffer_size => return Err(TOO_LARGE),
        None => Memory::new(context, flags, bytes, used)?,
    };
    (memory.image, memory.properties) = (Some(image), properties);
    let memory = Arc::new(memory);
    if let Some(host) = copied {
        let side =
            |place, pitches| Window::new([0; 3], extent, pitches).map(|window| Side { place, window }).ok_or(BAD_PITCH);
        let (from, to) = (side(Place::Host(host), given)?, side(Place::Device(memory.clone()), image.pitches)?);
        transfer::copy(&mut **lock(&memory.context.pipe), &from, &to)?;
    }
    Ok(publish::<Memory>(memory))
}

fn check_parent(context: &Arc<Context>, kind: ImageKind, handle: Handle) -> Result<Option<Arc<Memory>>> {
    if handle.is_null() && kind != ImageKind::D1Buffer {
        return Ok(None);
    }
    let parent = registry::get::<Memory>(handle).ok().filter(|parent| {
        let suits = match parent.image {
            None => matches!(kind, ImageKind::D1Buffer | ImageKind::D2),
            Some(image) => kind == ImageKind::D2 && image.kind == kind,
        };
        suits && Arc::ptr_eq(&parent.context, context)
    });
    parent.map(Some).ok_or(Error(CL_INVALID_IMAGE_DESCRIPTOR, "the image cannot be made from that object"))
}

/// An image over a buffer's bytes, or over another image's pixels with or without the sRGB curve.
fn share(parent: &Arc<Memory>, flags: u64, image: &mut Image, bytes: usize) -> Result<Memory> {
    let Some(other) = parent.image else {
        require!(bytes <= parent.range.size, CL_INVALID_IMAGE_SIZE, "the image is larger than its buffer");
        return Ok(parent.part(flags, 0, bytes));
    };
    let linear = |[order, channel]: Tags| match order {
        CL_sRGBA => [CL_RGBA, channel],
        CL_sBGRA => [CL_BGRA, channel],
        _ => [order, channel],
    };
    let is_alike = linear(other.tags) == linear(image.tags) && other.size == image.size;
    require!(is_alike, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the image is unlike the one that it is made from");
    image.pitches = other.pitches;
    Ok(parent.part(flags, 0, parent.range.size))
}

pub fn create(
    context: Arc<Context>,
    flags: u64,
    format: FormatPointer,
    desc: In<cl_image_desc>,
    host: Pointer,
) -> Result<Handle> {
    create_checked(context, Vec::new(), flags, format, desc.read(), host)
}

pub fn create_with_properties(
    context: Arc<Context>,
    list: In<u64>,
    flags: u64,
    format: FormatPointer,
    desc: In<cl_image_desc>,
    host: Pointer,
) -> Result<Handle> {
    create_checked(context, check_properties(list)?, flags, format, desc.read(), host)
}

pub fn create_2d(
    context: Arc<Context>,
    flags: u64,
    format: FormatPointer,
    width: usize,
    height: usize,
    row: usize,
    host: Pointer,
) -> Result<Handle> {
    create_old(context, flags, format, CL_MEM_OBJECT_IMAGE2D, [width, height, 1, row, 0], host)
}

pub fn create_3d(
    context: Arc<Context>,
    flags: u64,
    format: FormatPointer,
    width: usize,
    height: usize,
    depth: usize,
    row: usize,
    slice: usize,
    host: Pointer,
) -> Result<Handle> {
    require!(depth > 1, CL_INVALID_IMAGE_SIZE, "the depth is less than 2");
    create_old(context, flags, format, CL_MEM_OBJECT_IMAGE3D, [width, height, depth, row, slice], host)
}

fn create_old(
    context: Arc<Context>,
    flags: u64,
    format: FormatPointer,
    kind: u32,
    sizes: [usize; 5],
    host: Pointer,
) -> Result<Handle> {
    let [image_width, image_height, image_depth, image_row_pitch, image_slice_pitch] = sizes;
    let desc = cl_image_desc {
        image_type: kind,
        image_width,
        image_height,
        image_depth,
        image_array_size: 0,
        image_row_pitch,
        image_slice_pitch,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: ptr::null_mut(),
    };
    create_checked(context, Vec::new(), flags, format, Ok(desc), host).map_err(|error| match error {
        Error(CL_INVALID_IMAGE_DESCRIPTOR, reason) => Error(CL_INVALID_IMAGE_SIZE, reason),
        other => other,
    })
}

pub fn image_of(memory: &Memory) -> Result<Image> {
    memory.image.ok_or(Error(CL_INVALID_MEM_OBJECT, "the object is not an image"))
}

pub fn query(memory: Arc<Memory>, name: u32, reply: Reply) -> Result<()> {
    let image = image_of(&memory)?;
    match name {
        CL_IMAGE_FORMAT => reply.value(image.tags),
        CL_IMAGE_ELEMENT_SIZE => reply.value(image.pixel_size()),
        CL_IMAGE_ROW_PITCH => reply.value(image.pitches[0]),
        CL_IMAGE_SLICE_PITCH => reply.value(image.slice_pitch()),
        CL_IMAGE_WIDTH => reply.value(image.size[0]),
        CL_IMAGE_HEIGHT => reply.value(if image.axes() >= 2 { image.size[1] } else { 0 }),
        CL_IMAGE_DEPTH => reply.value(if image.axes() == 3 { image.size[2] } else { 0 }),
        CL_IMAGE_ARRAY_SIZE => reply.value(if image.is_array() { image.size[2] } else { 0 }),
        CL_IMAGE_BUFFER => reply.handle(memory.parent.as_ref().map_or(ptr::null_mut(), |parent| parent.handle())),
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => reply.value(0u32),
        _ => Err(UNKNOWN_QUERY),
    }
}
