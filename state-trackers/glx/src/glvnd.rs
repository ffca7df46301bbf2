//! The vendor's side of libglvnd's `libglxabi.h`.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

use crate::entry;
use crate::ffi::Xid;
use crate::xlib::Dpy;

const ABI_MAJOR_VERSION: u32 = 1;

type Vendor = usize;

/// `__GLXapiExports`.
#[repr(C)]
pub struct Exports {
    vendor_of_screen: extern "C" fn(Dpy, i32) -> Vendor,
    current_vendor: extern "C" fn() -> Vendor,
    fetch_dispatch_entry: extern "C" fn(Vendor, i32) -> *const c_void,
    contexts_and_configs: [*const c_void; 7],
    add_drawable: extern "C" fn(Dpy, Xid, Vendor) -> i32,
    remove_drawable: extern "C" fn(Dpy, Xid),
    vendor_of_drawable: extern "C" fn(Dpy, Xid) -> Vendor,
}

/// The start of `__GLXapiImports`. The rest is optional, and libglvnd has zeroed it.
#[repr(C)]
pub struct Imports {
    is_screen_supported: extern "C" fn(Dpy, i32) -> i32,
    proc_address: unsafe extern "C" fn(*const c_char) -> *const c_void,
    dispatch_address: unsafe extern "C" fn(*const c_char) -> *const c_void,
    set_dispatch_index: unsafe extern "C" fn(*const c_char, i32),
}

// Replaced when libGLX is closed and opened again, which this library outlives.
static EXPORTS: AtomicPtr<Exports> = AtomicPtr::new(ptr::null_mut());
static TEPUI: AtomicUsize = AtomicUsize::new(0);

/// Answers `__glx_Main`.
pub fn handshake(version: u32, exports: &'static Exports, vendor: usize) -> Option<Imports> {
    TEPUI.store(vendor, Ordering::Relaxed);
    EXPORTS.store(ptr::from_ref(exports).cast_mut(), Ordering::Release);
    let imports =
        Imports { is_screen_supported, proc_address: entry::get_proc_address, dispatch_address, set_dispatch_index };
    (version >> 16 == ABI_MAJOR_VERSION).then_some(imports)
}

/// A screen that Tepui cannot use has no configs. To refuse it would quietly hand the program to another driver.
extern "C" fn is_screen_supported(_: Dpy, _: i32) -> i32 {
    1
}

unsafe extern "C" fn dispatch_address(name: *const c_char) -> *const c_void {
    // SAFETY: libglvnd passes a C string.
    entry::dispatch_stub(unsafe { CStr::from_ptr(name) }).map_or(ptr::null(), |(stub, _)| stub)
}

unsafe extern "C" fn set_dispatch_index(name: *const c_char, index: i32) {
    // SAFETY: libglvnd passes a C string.
    if let Some((_, slot)) = entry::dispatch_stub(unsafe { CStr::from_ptr(name) }) {
        slot.store(index, Ordering::Relaxed);
    }
}

/// `None` if Tepui stands in for libGLX.
fn loader() -> Option<&'static Exports> {
    // SAFETY: after the handshake, calls come through a libGLX that is still loaded.
    unsafe { EXPORTS.load(Ordering::Acquire).as_ref() }
}

fn exports() -> &'static Exports {
    loader().expect("only libglvnd is given dispatch stubs")
}

/// Otherwise libglvnd asks the server whose drawable it is, and the server knows only windows.
pub fn claim_drawable(display: Dpy, id: Xid) {
    if let Some(loader) = loader() {
        (loader.add_drawable)(display, id, TEPUI.load(Ordering::Relaxed));
    }
}

pub fn forget_drawable(display: Dpy, id: Xid) {
    if let Some(loader) = loader() {
        (loader.remove_drawable)(display, id);
    }
}

pub fn of_current_context() -> Vendor {
    (exports().current_vendor)()
}

pub fn of_drawable(display: Dpy, id: Xid) -> Vendor {
    (exports().vendor_of_drawable)(display, id)
}

/// A vendor's extension function. Where no vendor owns the arguments, Tepui's own is the one to refuse them.
pub fn function(vendor: Vendor, index: i32) -> *const c_void {
    (exports().fetch_dispatch_entry)(if vendor == 0 { TEPUI.load(Ordering::Relaxed) } else { vendor }, index)
}
