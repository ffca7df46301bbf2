//! What OpenCL's loaders look for. They reach all else through the table at the start of each object.

use std::ffi::{c_char, c_void};

use crate::drivers;

/// # Safety
///
/// The arguments are as `cl_khr_icd` demands.
#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
pub unsafe extern "C" fn list_platforms(room: u32, platforms: *mut *mut c_void, count: *mut u32) -> i32 {
    tepui_cl::install(drivers::device);
    // SAFETY: the caller's promise.
    unsafe { tepui_cl::clGetPlatformIDs(room, platforms, count) }
}

/// # Safety
///
/// The arguments are as OpenCL demands.
#[unsafe(export_name = "clGetPlatformInfo")]
pub unsafe extern "C" fn query_platform(
    platform: *mut c_void,
    name: u32,
    room: usize,
    value: *mut c_void,
    size: *mut usize,
) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { tepui_cl::clGetPlatformInfo(platform, name, room, value, size) }
}

/// # Safety
///
/// `name` is a C string.
#[unsafe(export_name = "clGetExtensionFunctionAddress")]
pub unsafe extern "C" fn extension_function(name: *const c_char) -> *mut c_void {
    tepui_cl::install(drivers::device);
    // SAFETY: the caller's promise.
    unsafe { tepui_cl::clGetExtensionFunctionAddress(name) }
}
