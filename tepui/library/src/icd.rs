//! What OpenCL's loaders look for. They reach all else through the table at the start of each object.

use std::ffi::{CStr, c_char, c_void};

use crate::abi::SERVICES_NAME;
use crate::command::SERVICES;

/// # Safety
///
/// The arguments are as `cl_khr_icd` demands.
#[unsafe(export_name = "clIcdGetPlatformIDsKHR")]
pub unsafe extern "C" fn list_platforms(room: u32, platforms: *mut *mut c_void, count: *mut u32) -> i32 {
    // SAFETY: the caller's promise.
    unsafe { tepui_cl::clGetPlatformIDs(room, platforms, count) }
}

/// # Safety
///
/// `name` is a C string.
#[unsafe(export_name = "clGetExtensionFunctionAddress")]
pub unsafe extern "C" fn extension_function(name: *const c_char) -> *mut c_void {
    // SAFETY: the caller's promise.
    unsafe {
        if !name.is_null() && CStr::from_ptr(name) == SERVICES_NAME {
            return (&raw const SERVICES).cast_mut().cast();
        }
        tepui_cl::clGetExtensionFunctionAddress(name)
    }
}
