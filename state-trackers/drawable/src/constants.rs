//! The registries' constants, as C's `int`s.

#![allow(non_upper_case_globals, reason = "the registries' names")]

pub mod egl {
    include!(concat!(env!("OUT_DIR"), "/egl.rs"));

    pub const EGL_DONT_CARE: i32 = -1;
    pub const EGL_UNKNOWN: i32 = -1;

    // Later than the packaged registry.
    pub const EGL_PLATFORM_XCB_EXT: i32 = 0x31DC;
    pub const EGL_PLATFORM_XCB_SCREEN_EXT: i32 = 0x31DE;
    pub const EGL_RENDERER_EXT: i32 = 0x335F;
}

pub mod glx {
    include!(concat!(env!("OUT_DIR"), "/glx.rs"));
}
