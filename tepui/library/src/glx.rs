//! A GLX vendor with no visuals and no configs.
//!
//! Tepui does not offer GLX, and if the chosen vendor does not load, libglvnd quietly takes Mesa.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;
use std::sync::Once;

const ABI_MAJOR_VERSION: u32 = 1;
const GLX_BAD_VISUAL: c_int = 4;

/// The start of `__GLXapiImports`. The rest is optional, and libglvnd has zeroed it.
#[repr(C)]
pub struct Imports {
    is_screen_supported: extern "C" fn(usize, c_int) -> c_int,
    proc_address: unsafe extern "C" fn(*const c_char) -> *const c_void,
    dispatch_address: extern "C" fn(*const c_char) -> *const c_void,
    set_dispatch_index: extern "C" fn(*const c_char, c_int),
}

/// libglvnd's handshake with a GLX vendor.
///
/// # Safety
///
/// `imports` has room for libglvnd's table of them.
#[unsafe(export_name = "__glx_Main")]
pub unsafe extern "C" fn glx_main(version: u32, _exports: usize, _vendor: usize, imports: *mut Imports) -> c_int {
    extern "C" fn is_screen_supported(_: usize, _: c_int) -> c_int {
        1
    }
    extern "C" fn dispatch_address(_: *const c_char) -> *const c_void {
        ptr::null()
    }
    extern "C" fn set_dispatch_index(_: *const c_char, _: c_int) {}

    if version >> 16 != ABI_MAJOR_VERSION {
        return 0;
    }
    // SAFETY: the caller's promise.
    unsafe { imports.write(Imports { is_screen_supported, proc_address, dispatch_address, set_dispatch_index }) };
    1
}

unsafe extern "C" fn proc_address(name: *const c_char) -> *const c_void {
    // SAFETY: libglvnd passes a C string.
    match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"glXQueryServerString" | b"glXGetClientString" | b"glXQueryExtensionsString" => no_text as _,
        b"glXGetConfig" => bad_visual as _,
        b"glXChooseFBConfig" => choose_configs as _,
        b"glXGetFBConfigs" => list_configs as _,
        name if name.starts_with(b"glX") => refuse as _,
        _ => ptr::null(),
    }
}

/// Null, `None` or `False`, whatever the arguments.
extern "C" fn refuse() -> usize {
    static SAID: Once = Once::new();
    SAID.call_once(|| crate::complain("this program asked for GLX, but Tepui offers only OpenGL ES through EGL"));
    0
}

extern "C" fn no_text() -> *const c_char {
    c"".as_ptr()
}

extern "C" fn bad_visual() -> c_int {
    refuse();
    GLX_BAD_VISUAL
}

extern "C" fn choose_configs(display: usize, screen: c_int, _attributes: usize, count: Option<&mut c_int>) -> usize {
    list_configs(display, screen, count)
}

extern "C" fn list_configs(_display: usize, _screen: c_int, count: Option<&mut c_int>) -> usize {
    if let Some(count) = count {
        *count = 0;
    }
    refuse()
}
