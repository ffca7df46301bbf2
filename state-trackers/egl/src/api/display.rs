//! EGL 1.5, sections 3.2 and 3.3.

use std::ffi::CStr;

use tepui_drawable::current;
use tepui_present::x11::Server;

use crate::constants::*;
use crate::core::display::{Display, Platform};
use crate::core::{device, registry};
use crate::error::{Result, error};
use crate::ffi::{Attributes, Handle, NativePointer, Out, Text};

pub const VENDOR: &CStr = c"Tepui";

macro_rules! platform_extensions {
    () => {
        "EGL_EXT_platform_device EGL_EXT_platform_wayland EGL_EXT_platform_x11 EGL_EXT_platform_xcb \
        EGL_KHR_platform_wayland EGL_KHR_platform_x11 EGL_MESA_platform_surfaceless\0"
    };
}

pub const PLATFORM_EXTENSIONS: &CStr = text(platform_extensions!());

const CLIENT_EXTENSIONS: &CStr = text(concat!(
    "EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration EGL_EXT_device_query \
    EGL_EXT_platform_base EGL_KHR_client_get_all_proc_addresses EGL_KHR_debug ",
    platform_extensions!()
));

const DISPLAY_EXTENSIONS: &CStr = c"EGL_EXT_create_context_robustness EGL_KHR_config_attribs \
    EGL_KHR_create_context EGL_KHR_fence_sync EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace \
    EGL_KHR_gl_renderbuffer_image EGL_KHR_gl_texture_2D_image EGL_KHR_gl_texture_3D_image \
    EGL_KHR_gl_texture_cubemap_image EGL_KHR_image_base EGL_KHR_no_config_context EGL_KHR_surfaceless_context \
    EGL_KHR_wait_sync EGL_MESA_configless_context";

const fn text(terminated: &str) -> &CStr {
    let Ok(text) = CStr::from_bytes_with_nul(terminated.as_bytes()) else { panic!("it ends in its only zero") };
    text
}

/// `eglGetDisplay`, which is not told the platform.
pub fn guess(native: NativePointer) -> Result<Handle> {
    let platform = match native.address() {
        0 => EGL_NONE,
        address if address == device::handle() => EGL_PLATFORM_DEVICE_EXT,
        _ if native.is_wayland_display() => EGL_PLATFORM_WAYLAND_KHR,
        _ if native.is_xlib_display() => EGL_PLATFORM_X11_KHR,
        _ => return Ok(0),
    };
    get(platform, native.address(), std::iter::empty())
}

/// libglvnd turns `eglGetDisplay(EGL_DEFAULT_DISPLAY)` into the platform `EGL_NONE`.
pub fn get(platform: i32, native: usize, mut list: impl Attributes) -> Result<Handle> {
    let platform = match (platform, native) {
        (EGL_NONE, 0) => Platform::Default,
        (EGL_PLATFORM_SURFACELESS_MESA, 0) => Platform::Surfaceless,
        (EGL_PLATFORM_DEVICE_EXT, _) if native == device::handle() => Platform::Device,
        (EGL_PLATFORM_X11_KHR, _) => x11(native, false, &mut list)?,
        (EGL_PLATFORM_XCB_EXT, _) => x11(native, true, &mut list)?,
        (EGL_PLATFORM_WAYLAND_KHR, _) => Platform::Wayland(native),
        _ => return Err(error!(EGL_BAD_PARAMETER, "there is no display {native:#x} on platform {platform:#06x}")),
    };
    list.expect_none()?;
    Ok(registry::lock().display_for(platform))
}

fn x11(native: usize, xcb: bool, list: &mut impl Attributes) -> Result<Platform> {
    let screen_name = if xcb { EGL_PLATFORM_XCB_SCREEN_EXT } else { EGL_PLATFORM_X11_SCREEN_KHR };
    let mut screen = None;
    for attribute in list {
        if attribute.name != screen_name || attribute.value < 0 {
            return Err(attribute.refuse());
        }
        screen = Some(attribute.value as usize);
    }
    let server = match native {
        0 => Server::Default,
        _ if xcb => Server::Xcb(native),
        _ => Server::Xlib(native),
    };
    Ok(Platform::X11 { server, screen, xcb })
}

pub fn initialize(display: Handle, major: Out<i32>, minor: Out<i32>) -> Result<()> {
    Display::initialize(display)?;
    major.set_optional(1);
    minor.set_optional(5);
    Ok(())
}

pub fn terminate(display: Handle) -> Result<()> {
    current::publish();
    Display::terminate(display)
}

pub fn query_string(display: Handle, name: i32) -> Result<Text> {
    match (display, name) {
        (0, EGL_EXTENSIONS) => return Ok(CLIENT_EXTENSIONS),
        (0, EGL_VERSION) => {}
        _ => _ = Display::get(display)?,
    }
    match name {
        EGL_VENDOR => Ok(VENDOR),
        EGL_VERSION => Ok(c"1.5"),
        EGL_CLIENT_APIS => Ok(c"OpenGL OpenGL_ES"),
        EGL_EXTENSIONS => Ok(DISPLAY_EXTENSIONS),
        _ => Err(error!(EGL_BAD_PARAMETER, "there is no string {name:#06x}")),
    }
}
