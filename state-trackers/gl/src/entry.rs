//! The C entry points.

use std::ffi::c_void;
use std::ptr::NonNull;

/// The entry point for a function of the Khronos registry. It serves every context.
pub fn get_proc_address(_name: &str) -> Option<NonNull<c_void>> {
    None
}
