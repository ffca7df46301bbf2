//! GLX 1.4, section 3.3.2. The client does all the work, so it answers for the server too.

use std::ffi::CStr;

use crate::constants::*;
use crate::error::Result;
use crate::ffi::Text;
use crate::xlib::Dpy;

const EXTENSIONS: &CStr = c"GLX_ARB_create_context GLX_ARB_create_context_profile GLX_ARB_create_context_robustness \
    GLX_ARB_framebuffer_sRGB GLX_ARB_get_proc_address GLX_ARB_multisample GLX_EXT_buffer_age \
    GLX_EXT_create_context_es2_profile GLX_EXT_create_context_es_profile GLX_EXT_framebuffer_sRGB \
    GLX_EXT_no_config_context GLX_EXT_swap_control GLX_EXT_visual_info GLX_EXT_visual_rating GLX_MESA_swap_control \
    GLX_SGI_swap_control";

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
