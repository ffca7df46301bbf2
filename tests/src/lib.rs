//! What the tests in `api/` use to reach the built library through the system's loader.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each is a call of EGL, GL or OpenCL as its specification describes"
)]
#![allow(clippy::not_unsafe_ptr_arg_deref, reason = "EGL and OpenCL check their handles")]

pub mod child;
pub mod command;
mod compositor;
mod context;
mod gallery;
pub mod loader;
mod objects;
pub mod opencl;
mod program;
pub mod wild;
mod x_server;

pub use compositor::Compositor;
pub use context::{Context, Display, attributes};
pub use gallery::{Gallery, Tolerance, compare_in, compare_with_mesa};
pub use objects::*;
pub use program::*;
pub use x_server::XServer;

/// OpenGL ES 3.2 and the extensions that Tepui lists. Usable once a [`Display`] has been opened.
#[allow(warnings, clippy::all, unsafe_op_in_unsafe_fn, reason = "generated")]
pub mod gl {
    include!(concat!(env!("OUT_DIR"), "/gl.rs"));
}

/// OpenGL ES 1.1 and the extensions that only it has.
#[allow(warnings, clippy::all, unsafe_op_in_unsafe_fn, reason = "generated")]
pub mod gl1 {
    include!(concat!(env!("OUT_DIR"), "/gl1.rs"));
}

/// OpenGL 3.3's compatibility profile, and its extensions.
#[allow(warnings, clippy::all, unsafe_op_in_unsafe_fn, reason = "generated")]
pub mod desktop {
    include!(concat!(env!("OUT_DIR"), "/desktop.rs"));
}

/// EGL 1.5. Usable after [`loader::load`].
#[allow(warnings, clippy::all, unsafe_op_in_unsafe_fn, reason = "generated")]
pub mod egl {
    use std::ffi::{c_ulong, c_void};

    pub type EGLint = i32;
    pub type EGLNativeDisplayType = *const c_void;
    pub type EGLNativePixmapType = c_ulong;
    pub type EGLNativeWindowType = c_ulong;
    pub type NativeDisplayType = EGLNativeDisplayType;
    pub type NativePixmapType = EGLNativePixmapType;
    pub type NativeWindowType = EGLNativeWindowType;
    pub type khronos_ssize_t = isize;
    pub type khronos_uint64_t = u64;
    pub type khronos_utime_nanoseconds_t = u64;

    include!(concat!(env!("OUT_DIR"), "/egl.rs"));
}
