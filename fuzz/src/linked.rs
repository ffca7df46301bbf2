//! The APIs on the CPU driver, linked in so that libFuzzer sees their branches. Its panic hook aborts, so the
//! entry points never get to catch a panic.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

use tepui_pipe::{DeviceRef, Settings};
use tepui_tests::opencl::LINKED;

fn device() -> &'static Result<DeviceRef, String> {
    // With one thread, an input takes the same branches each time.
    static DEVICE: LazyLock<Result<DeviceRef, String>> =
        LazyLock::new(|| tepui_driver_cpu::create_device(&Settings { threads: Some(1), ..Settings::default() }));
    &DEVICE
}

unsafe extern "C" {
    fn eglGetProcAddress(name: *const c_char) -> *const c_void;
}

pub fn gl() {
    tepui_egl::install(device);
    // SAFETY: the name is a C string.
    tepui_tests::loader::load_linked(|name| unsafe { eglGetProcAddress(name.as_ptr()) });
}

pub fn cl() {
    tepui_cl::install(device);
    let mut platform = null_mut();
    // SAFETY: there is room for one platform, and every handle starts with the address of the dispatch table.
    LINKED.get_or_init(|| unsafe {
        assert_eq!(tepui_cl::clGetPlatformIDs(1, &mut platform, null_mut()), 0);
        **platform.cast::<*const _>()
    });
}
