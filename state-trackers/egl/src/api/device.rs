//! `EGL_EXT_device_base` and `EGL_EXT_device_query_name`.

use std::ffi::CString;
use std::iter;
use std::sync::OnceLock;

use super::display::VENDOR;
use super::unknown_attribute;
use crate::constants::*;
use crate::core::device;
use crate::core::display::Display;
use crate::error::{Result, error, require};
use crate::ffi::{Handle, Out, Text};

fn check(handle: Handle) -> Result<()> {
    require!(handle == device::handle(), EGL_BAD_DEVICE_EXT, "{handle:#x} is not a device");
    Ok(())
}

pub fn list(room: i32, devices: Out<Handle>, count: Out<i32>) -> Result<()> {
    require!(devices.is_null() || room > 0, EGL_BAD_PARAMETER, "there is no room for devices");
    devices.fill(room, iter::once(device::handle()), count)
}

pub fn of_display(display: Handle, name: i32, value: Out<Handle>) -> Result<()> {
    Display::get(display)?;
    if name == EGL_DEVICE_EXT { value.set(device::handle()) } else { Err(unknown_attribute(name)) }
}

pub fn query(handle: Handle, name: i32, _: Out<isize>) -> Result<()> {
    check(handle)?;
    Err(unknown_attribute(name))
}

pub fn query_string(handle: Handle, name: i32) -> Result<Text> {
    static RENDERER: OnceLock<CString> = OnceLock::new();
    check(handle)?;
    match name {
        EGL_EXTENSIONS => Ok(c"EGL_EXT_device_query_name EGL_MESA_device_software"),
        EGL_VENDOR => Ok(VENDOR),
        EGL_RENDERER_EXT => {
            let name = &device::get()?.caps().name;
            Ok(tepui_pipe::fork::get_or_init(&RENDERER, || CString::new(format!("Tepui {name}")).unwrap_or_default())
                .as_c_str())
        }
        _ => Err(error!(EGL_BAD_PARAMETER, "there is no string {name:#06x}")),
    }
}
