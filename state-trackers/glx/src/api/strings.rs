//! GLX 1.4, sections 3.3.1 and 3.3.2. The client does all the work, so it answers for the server too.

use std::ffi::CStr;

use crate::constants::*;
use crate::error::Result;
use crate::ffi::{Out, Text};
use crate::xlib::Dpy;

const EXTENSIONS: &CStr = c"GLX_ARB_create_context GLX_ARB_create_context_profile GLX_ARB_create_context_robustness \
    GLX_ARB_framebuffer_sRGB GLX_ARB_get_proc_address GLX_ARB_multisample GLX_EXT_buffer_age \
    GLX_EXT_create_context_es2_profile GLX_EXT_create_context_es_profile GLX_EXT_framebuffer_sRGB \
    GLX_EXT_no_config_context GLX_EXT_swap_control GLX_EXT_visual_info GLX_EXT_visual_rating GLX_MESA_swap_control \
    GLX_SGI_swap_control";

/// A server without the extension does as well, and its codes are then zero.
pub fn presence(dpy: Dpy, error: Out<i32>, event: Out<i32>) -> Result<i32> {
    let [first_event, first_error] = dpy.first_glx_codes();
    error.set(first_error);
    event.set(first_event);
    Ok(1)
}

pub fn version(_: Dpy, major: Out<i32>, minor: Out<i32>) -> Result<i32> {
    major.set(1);
    minor.set(4);
    Ok(1)
}

pub fn client(_: Dpy, name: i32) -> Result<Text> {
    Ok(match name {
        GLX_VENDOR => c"Tepui".into(),
        GLX_VERSION => c"1.4".into(),
        GLX_EXTENSIONS => EXTENSIONS.into(),
        _ => Text::default(),
    })
}

pub fn server(dpy: Dpy, _screen: i32, name: i32) -> Result<Text> {
    client(dpy, name)
}

pub fn extensions(_: Dpy, _screen: i32) -> Result<Text> {
    Ok(EXTENSIONS.into())
}
