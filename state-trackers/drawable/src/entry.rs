//! GL's entry points, with those that concern the window system wrapped.

use std::ffi::c_void;
use std::panic::catch_unwind;
use std::{mem, ptr};

use tepui_pipe::fork::Lazy;

use crate::current;

/// A GL function, or null.
pub fn gl_proc_address(name: &str) -> *const c_void {
    match name {
        "glViewport" => viewport as _,
        "glFlush" => flush as _,
        "glFinish" => finish as _,
        _ => tracker_function(name),
    }
}

fn tracker_function(name: &str) -> *const c_void {
    tepui_gl::get_proc_address(name).map_or(ptr::null(), |function| function.as_ptr())
}

macro_rules! tracker {
    ($name:literal: $signature:ty) => {{
        static FUNCTION: Lazy<$signature> = Lazy::new(|| {
            // SAFETY: that is the function's signature.
            unsafe { mem::transmute::<*const c_void, $signature>(tracker_function($name)) }
        });
        *FUNCTION
    }};
}

#[unsafe(export_name = "glFlush")]
extern "C" fn flush() {
    tracker!("glFlush": extern "C" fn())();
    let _ = catch_unwind(|| current::mirror() || current::publish());
}

#[unsafe(export_name = "glFinish")]
extern "C" fn finish() {
    tracker!("glFinish": extern "C" fn())();
    let _ = catch_unwind(|| (!current::mirror() && current::publish()).then(current::synchronize));
}

/// A program answers a resize with `glViewport`, and expects the frame that follows to have the new size.
#[unsafe(export_name = "glViewport")]
extern "C" fn viewport(x: i32, y: i32, width: i32, height: i32) {
    // A window that is gone is for the next swap to report.
    let _ = catch_unwind(|| current::notice_viewport([width as u32, height as u32]));
    tracker!("glViewport": extern "C" fn(i32, i32, i32, i32))(x, y, width, height);
}
