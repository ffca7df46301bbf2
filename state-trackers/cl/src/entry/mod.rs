//! Every OpenCL function's C signature, and the function that carries it out.

#[macro_use]
mod shapes;

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::Arc;

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::{CL_INVALID_OPERATION, CL_INVALID_VALUE, cl_image_desc, cl_image_format, cl_int};

use self::shapes::{pointer, status};
use crate::api::platform::{Device, Platform};
use crate::api::request::Request;
use crate::api::{
    buffer, build, context, device, event, image, image_transfer, kernel, launch, map, memory, platform, program,
    queue, release, retain, sampler, transfer,
};
use crate::core::{Context, Event, Kernel, Memory, Program, Queue, Sampler};
use crate::error::Error;
use crate::ffi::*;

type Mem = Arc<Memory>;
type Sizes = In<usize>;
type Text = In<c_char>;
type Bytes = In<c_void>;
type Handles = In<Handle>;
type Format = In<cl_image_format>;
type Notify = Option<ObjectCallback>;

const ABSENT: Error = Error(CL_INVALID_OPERATION, "the device lacks this optional feature");
const INDIVISIBLE: Error = Error(CL_INVALID_VALUE, "the device cannot be partitioned");

dispatch_table! {
    plain {
        clGetPlatformIDs(room: u32, platforms: Out<Handle>, count: Out<u32>) = platform::list;
        clGetDeviceIDs(owner: Platform, kind: u64, room: u32, devices: Out<Handle>, count: Out<u32>)
            = platform::list_devices;
        clUnloadCompiler() = platform::unload_compiler;
        clUnloadPlatformCompiler(owner: Handle) = platform::unload_own_compiler;
        clRetainDevice(device: Device) = device::retain_or_release;
        clReleaseDevice(device: Device) = device::retain_or_release;
        clRetainDeviceEXT(device: Device) = device::retain_or_release;
        clReleaseDeviceEXT(device: Device) = device::retain_or_release;
        clGetHostTimer(device: Device, host: Out<u64>) = device::host_timer;
        clGetDeviceAndHostTimer(device: Device, own: Out<u64>, host: Out<u64>) = device::timers;

        clRetainContext(context: Arc<Context>) = retain;
        clReleaseContext(context: Arc<Context>) = release;
        clRetainCommandQueue(queue: Arc<Queue>) = retain;
        clReleaseCommandQueue(queue: Arc<Queue>) = queue::release;
        clRetainMemObject(memory: Mem) = retain;
        clReleaseMemObject(memory: Mem) = release;
        clRetainSampler(sampler: Arc<Sampler>) = retain;
        clReleaseSampler(sampler: Arc<Sampler>) = release;
        clRetainProgram(program: Arc<Program>) = retain;
        clReleaseProgram(program: Arc<Program>) = release;
        clRetainKernel(kernel: Arc<Kernel>) = retain;
        clReleaseKernel(kernel: Arc<Kernel>) = release;
        clRetainEvent(event: Arc<Event>) = retain;
        clReleaseEvent(event: Arc<Event>) = event::release;

        clSetContextDestructorCallback(context: Arc<Context>, call: Notify, data: Pointer) = context::add_destructor;
        clSetMemObjectDestructorCallback(memory: Mem, call: Notify, data: Pointer) = memory::add_destructor;
        clGetSupportedImageFormats(
            context: Arc<Context>, flags: u64, kind: u32, room: u32, formats: Out<cl_image_format>, count: Out<u32>
        ) = image::list_formats;

        clBuildProgram(program: Arc<Program>, count: u32, devices: Handles, options: Text, call: Notify, data: Pointer)
            = build::build;
        clCompileProgram(
            program: Arc<Program>, count: u32, devices: Handles, options: Text,
            header_count: u32, headers: Handles, names: Pointers<c_char>, call: Notify, data: Pointer
        ) = build::compile;
        clCreateKernelsInProgram(program: Arc<Program>, room: u32, kernels: Out<Handle>, count: Out<u32>)
            = kernel::create_all;
        clSetKernelArg(kernel: Arc<Kernel>, index: u32, size: usize, value: Bytes) = kernel::set_argument;

        clSetCommandQueueProperty(queue: Arc<Queue>, bits: u64, enable: bool, old: Out<u64>) = queue::set_property;
        clFlush(queue: Arc<Queue>) = queue::flush;
        clFinish(queue: Arc<Queue>) = queue::finish;
        clEnqueueMarker(queue: Arc<Queue>, event: Out<Handle>) = queue::old_marker;
        clEnqueueBarrier(queue: Arc<Queue>) = queue::old_barrier;
        clEnqueueWaitForEvents(queue: Arc<Queue>, count: u32, events: Handles) = queue::old_wait;
        clWaitForEvents(count: u32, events: Handles) = event::wait;
        clSetUserEventStatus(event: Arc<Event>, status: i32) = event::set_status;
        clSetEventCallback(event: Arc<Event>, status: i32, call: Option<EventCallback>, data: Pointer)
            = event::add_callback;
    }
    query {
        clGetPlatformInfo(owner: Platform) = platform::query;
        clGetDeviceInfo(device: Device) = device::query;
        clGetContextInfo(context: Arc<Context>) = context::query;
        clGetCommandQueueInfo(queue: Arc<Queue>) = queue::query;
        clGetMemObjectInfo(memory: Mem) = memory::query;
        clGetImageInfo(memory: Mem) = image::query;
        clGetSamplerInfo(sampler: Arc<Sampler>) = sampler::query;
        clGetProgramInfo(program: Arc<Program>) = program::query;
        clGetProgramBuildInfo(program: Arc<Program>, device: Device) = program::query_build;
        clGetKernelInfo(kernel: Arc<Kernel>) = kernel::query;
        clGetKernelArgInfo(kernel: Arc<Kernel>, index: u32) = kernel::query_argument;
        clGetKernelWorkGroupInfo(kernel: Arc<Kernel>, device: Handle) = kernel::query_group;
        clGetEventInfo(event: Arc<Event>) = event::query;
        clGetEventProfilingInfo(event: Arc<Event>) = event::query_time;
    }
    create {
        clCreateContext(list: In<isize>, count: u32, devices: Handles, call: Option<ContextCallback>, data: Pointer)
            = context::create;
        clCreateContextFromType(list: In<isize>, kind: u64, call: Option<ContextCallback>, data: Pointer)
            = context::create_from_type;
        clCreateCommandQueue(context: Arc<Context>, device: Device, bits: u64) = queue::create;
        clCreateCommandQueueWithProperties(context: Arc<Context>, device: Device, list: In<u64>)
            = queue::create_with_properties;
        clCreateUserEvent(context: Arc<Context>) = event::create;

        clCreateBuffer(context: Arc<Context>, flags: u64, size: usize, host: Pointer) = buffer::create;
        clCreateBufferWithProperties(context: Arc<Context>, list: In<u64>, flags: u64, size: usize, host: Pointer)
            = buffer::create_with_properties;
        clCreateSubBuffer(parent: Mem, flags: u64, kind: u32, region: Bytes) = buffer::create_part;
        clCreateImage(context: Arc<Context>, flags: u64, format: Format, desc: In<cl_image_desc>, host: Pointer)
            = image::create;
        clCreateImageWithProperties(
            context: Arc<Context>, list: In<u64>, flags: u64, format: Format, desc: In<cl_image_desc>, host: Pointer
        ) = image::create_with_properties;
        clCreateImage2D(
            context: Arc<Context>, flags: u64, format: Format, width: usize, height: usize, row: usize, host: Pointer
        ) = image::create_2d;
        clCreateImage3D(
            context: Arc<Context>, flags: u64, format: Format, width: usize, height: usize, depth: usize,
            row: usize, slice: usize, host: Pointer
        ) = image::create_3d;
        clCreateSampler(context: Arc<Context>, normalized: bool, addressing: u32, filter: u32) = sampler::create;
        clCreateSamplerWithProperties(context: Arc<Context>, list: In<u64>) = sampler::create_with_properties;

        clCreateProgramWithSource(context: Arc<Context>, count: u32, strings: Pointers<c_char>, lengths: Sizes)
            = program::from_source;
        clCreateProgramWithBinary(
            context: Arc<Context>, count: u32, devices: Handles, lengths: Sizes, binaries: Pointers<u8>,
            statuses: Out<i32>
        ) = program::from_binary;
        clCreateProgramWithBuiltInKernels(context: Arc<Context>, count: u32, devices: Handles, names: Text)
            = program::from_built_in_kernels;
        clCreateKernel(program: Arc<Program>, name: Text) = kernel::create;
        clCloneKernel(kernel: Arc<Kernel>) = kernel::duplicate;
    }
    enqueue {
        clEnqueueMarkerWithWaitList() = queue::marker;
        clEnqueueBarrierWithWaitList() = queue::barrier;
        clEnqueueNDRangeKernel(kernel: Arc<Kernel>, dimensions: u32, offset: Sizes, global: Sizes, local: Sizes)
            = launch::range;
        clEnqueueTask(kernel: Arc<Kernel>) = launch::task;

        clEnqueueReadBuffer(from: Mem, blocking: bool, offset: usize, size: usize, to: Pointer) = transfer::read;
        clEnqueueWriteBuffer(to: Mem, blocking: bool, offset: usize, size: usize, from: Bytes) = transfer::write;
        clEnqueueCopyBuffer(from: Mem, to: Mem, source: usize, target: usize, size: usize) = transfer::copy;
        clEnqueueFillBuffer(to: Mem, pattern: Bytes, length: usize, offset: usize, size: usize) = transfer::fill;
        clEnqueueReadBufferRect(
            from: Mem, blocking: bool, origin: Sizes, host_origin: Sizes, region: Sizes,
            row: usize, slice: usize, host_row: usize, host_slice: usize, to: Pointer
        ) = transfer::read_rectangle;
        clEnqueueWriteBufferRect(
            to: Mem, blocking: bool, origin: Sizes, host_origin: Sizes, region: Sizes,
            row: usize, slice: usize, host_row: usize, host_slice: usize, from: Bytes
        ) = transfer::write_rectangle;
        clEnqueueCopyBufferRect(
            from: Mem, to: Mem, source: Sizes, target: Sizes, region: Sizes,
            source_row: usize, source_slice: usize, target_row: usize, target_slice: usize
        ) = transfer::copy_rectangle;
        clEnqueueMigrateMemObjects(length: u32, objects: Handles, flags: u64) = transfer::migrate;

        clEnqueueReadImage(
            from: Mem, blocking: bool, origin: Sizes, region: Sizes, row: usize, slice: usize, to: Pointer
        ) = image_transfer::read;
        clEnqueueWriteImage(
            to: Mem, blocking: bool, origin: Sizes, region: Sizes, row: usize, slice: usize, from: Bytes
        ) = image_transfer::write;
        clEnqueueCopyImage(from: Mem, to: Mem, source: Sizes, target: Sizes, region: Sizes) = image_transfer::copy;
        clEnqueueCopyImageToBuffer(from: Mem, to: Mem, origin: Sizes, region: Sizes, offset: usize)
            = image_transfer::to_buffer;
        clEnqueueCopyBufferToImage(from: Mem, to: Mem, offset: usize, origin: Sizes, region: Sizes)
            = image_transfer::from_buffer;
        clEnqueueFillImage(to: Mem, color: Bytes, origin: Sizes, region: Sizes) = image_transfer::fill;
        clEnqueueUnmapMemObject(memory: Mem, mapped: Pointer) = map::unmap;
    }
    map {
        clEnqueueMapBuffer(memory: Mem, blocking: bool, flags: u64, offset: usize, size: usize) = map::buffer;
        clEnqueueMapImage(
            memory: Mem, blocking: bool, flags: u64, origin: Sizes, region: Sizes, row: Out<usize>, slice: Out<usize>
        ) = map::image;
    }
    refuse {
        clCreateSubDevices(A B C D E) = INDIVISIBLE;
        clCreateSubDevicesEXT(A B C D E) = INDIVISIBLE;
        clEnqueueNativeKernel(A B C D E F G H I J) = ABSENT;
        clGetPipeInfo(A B C D E) = ABSENT;
        clEnqueueSVMFree(A B C D E F G H) = ABSENT;
        clEnqueueSVMMemcpy(A B C D E F G H) = ABSENT;
        clEnqueueSVMMemFill(A B C D E F G H) = ABSENT;
        clEnqueueSVMMap(A B C D E F G H) = ABSENT;
        clEnqueueSVMUnmap(A B C D E) = ABSENT;
        clEnqueueSVMMigrateMem(A B C D E F G H) = ABSENT;
        clSetKernelArgSVMPointer(A B C) = ABSENT;
        clSetKernelExecInfo(A B C D) = ABSENT;
        clGetKernelSubGroupInfo(A B C D E F G H) = ABSENT;
        clGetKernelSubGroupInfoKHR(A B C D E F G H) = ABSENT;
        clSetDefaultDeviceCommandQueue(A B C) = ABSENT;
        clSetProgramReleaseCallback(A B C) = ABSENT;
        clSetProgramSpecializationConstant(A B C D) = ABSENT;
        clGetGLObjectInfo(A B C) = ABSENT;
        clGetGLTextureInfo(A B C D E) = ABSENT;
        clGetGLContextInfoKHR(A B C D E) = ABSENT;
        clEnqueueAcquireGLObjects(A B C D E F) = ABSENT;
        clEnqueueReleaseGLObjects(A B C D E F) = ABSENT;
        clEnqueueAcquireEGLObjectsKHR(A B C D E F) = ABSENT;
        clEnqueueReleaseEGLObjectsKHR(A B C D E F) = ABSENT;
        clGetDeviceIDsFromD3D10KHR(A B C D E F G) = ABSENT;
        clGetDeviceIDsFromD3D11KHR(A B C D E F G) = ABSENT;
        clGetDeviceIDsFromDX9MediaAdapterKHR(A B C D E F G H) = ABSENT;
        clEnqueueAcquireD3D10ObjectsKHR(A B C D E F) = ABSENT;
        clEnqueueReleaseD3D10ObjectsKHR(A B C D E F) = ABSENT;
        clEnqueueAcquireD3D11ObjectsKHR(A B C D E F) = ABSENT;
        clEnqueueReleaseD3D11ObjectsKHR(A B C D E F) = ABSENT;
        clEnqueueAcquireDX9MediaSurfacesKHR(A B C D E F) = ABSENT;
        clEnqueueReleaseDX9MediaSurfacesKHR(A B C D E F) = ABSENT;
    }
    refuse_create {
        clCreatePipe(A B C D E) = ABSENT;
        clCreateProgramWithIL(A B C) = ABSENT;
        clCreateFromGLBuffer(A B C) = ABSENT;
        clCreateFromGLRenderbuffer(A B C) = ABSENT;
        clCreateFromGLTexture(A B C D E) = ABSENT;
        clCreateFromGLTexture2D(A B C D E) = ABSENT;
        clCreateFromGLTexture3D(A B C D E) = ABSENT;
        clCreateEventFromGLsyncKHR(A B) = ABSENT;
        clCreateFromEGLImageKHR(A B C D E) = ABSENT;
        clCreateEventFromEGLSyncKHR(A B C) = ABSENT;
        clCreateFromD3D10BufferKHR(A B C) = ABSENT;
        clCreateFromD3D10Texture2DKHR(A B C D) = ABSENT;
        clCreateFromD3D10Texture3DKHR(A B C D) = ABSENT;
        clCreateFromD3D11BufferKHR(A B C) = ABSENT;
        clCreateFromD3D11Texture2DKHR(A B C D) = ABSENT;
        clCreateFromD3D11Texture3DKHR(A B C D) = ABSENT;
        clCreateFromDX9MediaSurfaceKHR(A B C D E) = ABSENT;
    };
    clLinkProgram: Some(link),
    clGetExtensionFunctionAddress: Some(clGetExtensionFunctionAddress),
    clGetExtensionFunctionAddressForPlatform: Some(extension_function),
    clSVMAlloc: Some(allocate_shared),
    clSVMFree: Some(free_shared),
    // It belongs to OpenCL 3.1, and loaders read no further than the platform's version.
    clGetKernelSuggestedLocalWorkSize: 0,
}

/// Alone among the constructors, it gives an object even when it fails: the program that holds the log.
#[unsafe(export_name = "clLinkProgram")]
unsafe extern "C" fn link(
    context: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    input_count: u32,
    inputs: *const Handle,
    call: Notify,
    data: Pointer,
    code: *mut cl_int,
) -> Handle {
    let mut program = ptr::null_mut();
    // SAFETY: the application's promise.
    unsafe {
        pointer("clLinkProgram", code, || {
            let (context, devices, options) = (Arc::from_c(context)?, In::from_c(devices)?, In::from_c(options)?);
            build::link(context, count, devices, options, input_count, In::from_c(inputs)?, call, data, &mut program)?;
            Ok(program)
        });
    }
    program
}

/// # Safety
/// `name` is null or a C string.
#[expect(non_snake_case, reason = "OpenCL's name")]
pub unsafe extern "C" fn clGetExtensionFunctionAddress(name: *const c_char) -> Pointer {
    // SAFETY: the caller's promise.
    match unsafe { In::from_c(name) }.as_ref().ok().and_then(In::bytes) {
        Some(b"clIcdGetPlatformIDsKHR") => clGetPlatformIDs as _,
        // ocl-icd asks for this one too.
        Some(b"clGetPlatformInfo") => clGetPlatformInfo as _,
        _ => ptr::null_mut(),
    }
}

#[unsafe(export_name = "clGetExtensionFunctionAddressForPlatform")]
unsafe extern "C" fn extension_function(owner: Handle, name: *const c_char) -> Pointer {
    // SAFETY: the application's promise.
    if owner == Platform::handle() { unsafe { clGetExtensionFunctionAddress(name) } } else { ptr::null_mut() }
}

/// There is no shared virtual memory, for which the specification has these two fail in silence.
#[unsafe(export_name = "clSVMAlloc")]
extern "C" fn allocate_shared(_: Handle, _: u64, _: usize, _: u32) -> Pointer {
    ptr::null_mut()
}

#[unsafe(export_name = "clSVMFree")]
extern "C" fn free_shared(_: Handle, _: Pointer) {}
