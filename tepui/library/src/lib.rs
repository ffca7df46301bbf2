//! `libtepui.so`. It exports the loaders' entry points, and the state trackers export the APIs' own functions.

mod abi;
mod command;
mod compile;
mod drivers;
mod icd;
mod logger;

use tepui_egl::glvnd;
// Nothing but its exports is wanted.
use tepui_osmesa as _;

#[global_allocator]
static ALLOCATOR: tepui_pipe::heap::Allocator = tepui_pipe::heap::Allocator;

/// Every EGL process loads every installed vendor, so this only says where the device will come from.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn install() {
        tepui_egl::install(drivers::device);
        tepui_cl::install(drivers::device);
    }
    install
};

/// libglvnd's handshake with an EGL vendor.
///
/// # Safety
///
/// `imports` has room for libglvnd's table of them.
#[unsafe(export_name = "__egl_Main")]
pub unsafe extern "C" fn egl_main(
    version: u32,
    exports: &'static glvnd::Exports,
    _vendor: usize,
    imports: *mut glvnd::Imports,
) -> u32 {
    // SAFETY: the caller's promise.
    glvnd::handshake(version, exports).map(|table| unsafe { imports.write(table) }).is_some().into()
}

/// libglvnd's handshake with a GLX vendor.
///
/// # Safety
///
/// `imports` has room for libglvnd's table of them.
#[unsafe(export_name = "__glx_Main")]
pub unsafe extern "C" fn glx_main(
    version: u32,
    exports: &'static tepui_glx::Exports,
    vendor: usize,
    imports: *mut tepui_glx::Imports,
) -> i32 {
    let table = tepui_glx::handshake(version, exports, vendor);
    // SAFETY: the caller's promise.
    table.map(|table| unsafe { imports.write(table) }).is_some().into()
}
