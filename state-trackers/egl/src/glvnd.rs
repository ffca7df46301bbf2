//! The vendor's side of libglvnd's `libeglabi.h`.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::api::context;
use crate::api::display::PLATFORM_EXTENSIONS;
use crate::constants::{EGL_BAD_DEVICE_EXT, EGL_BAD_DISPLAY};
use crate::entry;
use crate::ffi::{AttribList, Handle};

const ABI_MAJOR_VERSION: u32 = 0;
const VENDOR_STRING_PLATFORM_EXTENSIONS: i32 = 0;

type Vendor = *mut c_void;

/// The start of `__EGLapiExports`.
#[repr(C)]
pub struct Exports {
    thread_init: extern "C" fn(),
    current_state: [*const c_void; 5],
    fetch_dispatch_entry: extern "C" fn(Vendor, i32) -> *const c_void,
    set_error: extern "C" fn(i32),
    set_last_vendor: extern "C" fn(Vendor) -> u32,
    vendor_of_display: extern "C" fn(Handle) -> Vendor,
    vendor_of_device: extern "C" fn(Handle) -> Vendor,
}

/// The start of `__EGLapiImports`. The rest is optional, and libglvnd has zeroed it.
#[repr(C)]
pub struct Imports {
    get_platform_display: extern "C" fn(i32, usize, AttribList) -> Handle,
    supports_api: extern "C" fn(i32) -> u32,
    vendor_string: extern "C" fn(i32) -> *const c_char,
    proc_address: unsafe extern "C" fn(*const c_char) -> *const c_void,
    dispatch_address: unsafe extern "C" fn(*const c_char) -> *const c_void,
    set_dispatch_index: unsafe extern "C" fn(*const c_char, i32),
}

/// Replaced when libEGL is closed and opened again, which this library outlives.
static EXPORTS: AtomicPtr<Exports> = AtomicPtr::new(ptr::null_mut());

/// Answers `__egl_Main`.
pub fn handshake(version: u32, exports: &'static Exports) -> Option<Imports> {
    if version >> 16 != ABI_MAJOR_VERSION {
        return None;
    }
    EXPORTS.store(ptr::from_ref(exports).cast_mut(), Ordering::Release);
    Some(Imports {
        get_platform_display: entry::commands::eglGetPlatformDisplay,
        supports_api,
        vendor_string,
        proc_address: entry::get_proc_address,
        dispatch_address,
        set_dispatch_index,
    })
}

extern "C" fn supports_api(api: i32) -> u32 {
    context::is_api(api).into()
}

extern "C" fn vendor_string(name: i32) -> *const c_char {
    if name == VENDOR_STRING_PLATFORM_EXTENSIONS { PLATFORM_EXTENSIONS.as_ptr() } else { ptr::null() }
}

unsafe extern "C" fn dispatch_address(name: *const c_char) -> *const c_void {
    // SAFETY: libglvnd passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    entry::dispatch_stub(&name.to_string_lossy()).map_or(ptr::null(), |(stub, _)| stub)
}

unsafe extern "C" fn set_dispatch_index(name: *const c_char, index: i32) {
    // SAFETY: libglvnd passes a C string.
    let name = unsafe { CStr::from_ptr(name) };
    if let Some((_, slot)) = entry::dispatch_stub(&name.to_string_lossy()) {
        slot.store(index, Ordering::Relaxed);
    }
}

/// The function of whichever vendor owns a display.
pub(crate) fn for_display(display: Handle, index: i32) -> Result<*const c_void, i32> {
    dispatch(|exports| (exports.vendor_of_display)(display), index, EGL_BAD_DISPLAY)
}

/// The function of whichever vendor owns a device.
pub(crate) fn for_device(device: Handle, index: i32) -> Result<*const c_void, i32> {
    dispatch(|exports| (exports.vendor_of_device)(device), index, EGL_BAD_DEVICE_EXT)
}

fn dispatch(owner: impl FnOnce(&Exports) -> Vendor, index: i32, error: i32) -> Result<*const c_void, i32> {
    // SAFETY: stubs are handed out only after the handshake, to a libEGL that is still loaded.
    let exports = unsafe { &*EXPORTS.load(Ordering::Acquire) };
    (exports.thread_init)();
    let vendor = owner(exports);
    let function = if vendor.is_null() { ptr::null() } else { (exports.fetch_dispatch_entry)(vendor, index) };
    if function.is_null() {
        (exports.set_error)(error);
        return Err(error);
    }
    (exports.set_last_vendor)(vendor);
    Ok(function)
}
