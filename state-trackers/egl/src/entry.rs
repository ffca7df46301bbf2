//! Every EGL command's C signature, and the function that carries it out.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicI32, Ordering};
use std::{mem, ptr};

use crate::api::{config, context, debug, device, display, image, surface, swap, sync};
use crate::core::thread;
use crate::error::{self, DebugCallback};
use crate::ffi::{AttribList, Handle, IntList, NativePointer, Out, Returned, Status, Text};
use crate::glvnd;

/// `[object]` is the one whose label goes to the debug callback. An extension function that libglvnd
/// does not know gets a dispatch stub, which finds the vendor `by` a display or a device.
macro_rules! commands {
    ($(
        $name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:path [$object:expr]
        $(by $lookup:ident($owner:ident))?;
    )*) => {
        pub(crate) mod commands {
            use super::*;
            $(#[unsafe(no_mangle)] pub extern "C" fn $name($($argument: $type),*) -> <$result as Returned>::C {
                error::run::<$result>(stringify!($name), $object, || $body($($argument),*))
            })*
        }

        fn command(name: &str) -> *const c_void {
            match name {
                $(stringify!($name) => commands::$name as _,)*
                "eglGetError" => error::take_last as _,
                "eglGetProcAddress" => get_proc_address as _,
                _ => ptr::null(),
            }
        }

        /// A dispatch stub, and where it keeps the index that libglvnd gives it.
        pub(crate) fn dispatch_stub(name: &str) -> Option<(*const c_void, &'static AtomicI32)> {
            match name {
                $(stringify!($name) => stub!(($($argument: $type),*) -> $result $(, $lookup($owner))?),)*
                _ => None,
            }
        }
    };
}

macro_rules! stub {
    ($arguments:tt -> $result:ty) => { None };
    (($($argument:ident: $type:ty),*) -> $result:ty, $lookup:ident($owner:ident)) => {{
        type C = <$result as Returned>::C;
        static INDEX: AtomicI32 = AtomicI32::new(-1);
        extern "C" fn stub($($argument: $type),*) -> C {
            match glvnd::$lookup($owner, INDEX.load(Ordering::Relaxed)) {
                // SAFETY: every vendor's function of this name has this signature.
                Ok(function) => unsafe {
                    mem::transmute::<*const c_void, extern "C" fn($($type),*) -> C>(function)($($argument),*)
                },
                Err(code) => <$result>::to_c(Err(code)),
            }
        }
        Some((stub as _, &INDEX))
    }};
}

commands! {
    eglGetDisplay(native: NativePointer) -> Handle = display::guess [0];
    eglGetPlatformDisplayEXT(platform: i32, native: usize, list: IntList) -> Handle = display::get [0];
    eglGetPlatformDisplay(platform: i32, native: usize, list: AttribList) -> Handle = display::get [0];
    eglInitialize(dpy: Handle, major: Out<i32>, minor: Out<i32>) -> () = display::initialize [dpy];
    eglTerminate(dpy: Handle) -> () = display::terminate [dpy];
    eglQueryString(dpy: Handle, name: i32) -> Text = display::query_string [dpy];

    eglGetConfigs(dpy: Handle, configs: Out<Handle>, room: i32, count: Out<i32>) -> () = config::list [dpy];
    eglChooseConfig(dpy: Handle, list: IntList, configs: Out<Handle>, room: i32, count: Out<i32>) -> ()
        = config::choose [dpy];
    eglGetConfigAttrib(dpy: Handle, cfg: Handle, name: i32, value: Out<i32>) -> () = config::query [dpy];

    eglCreateWindowSurface(dpy: Handle, cfg: Handle, window: usize, list: IntList) -> Handle
        = surface::create_window [dpy];
    eglCreatePlatformWindowSurface(dpy: Handle, cfg: Handle, window: NativePointer, list: AttribList) -> Handle
        = surface::create_platform_window [dpy];
    eglCreatePlatformWindowSurfaceEXT(dpy: Handle, cfg: Handle, window: NativePointer, list: IntList) -> Handle
        = surface::create_platform_window [dpy];
    eglCreatePbufferSurface(dpy: Handle, cfg: Handle, list: IntList) -> Handle = surface::create_pbuffer [dpy];
    eglCreatePbufferFromClientBuffer(dpy: Handle, kind: i32, buffer: usize, cfg: Handle, list: IntList) -> Handle
        = surface::create_from_client_buffer [dpy];
    eglCreatePixmapSurface(dpy: Handle, cfg: Handle, pixmap: usize, list: IntList) -> Handle
        = surface::create_pixmap [dpy];
    eglCreatePlatformPixmapSurface(dpy: Handle, cfg: Handle, pixmap: NativePointer, list: AttribList) -> Handle
        = surface::create_platform_pixmap [dpy];
    eglCreatePlatformPixmapSurfaceEXT(dpy: Handle, cfg: Handle, pixmap: NativePointer, list: IntList) -> Handle
        = surface::create_platform_pixmap [dpy];
    eglDestroySurface(dpy: Handle, surf: Handle) -> () = surface::destroy [surf];
    eglSurfaceAttrib(dpy: Handle, surf: Handle, name: i32, value: i32) -> () = surface::set [surf];
    eglQuerySurface(dpy: Handle, surf: Handle, name: i32, value: Out<i32>) -> () = surface::query [surf];

    eglSwapBuffers(dpy: Handle, surf: Handle) -> () = swap::swap_buffers [surf];
    eglSwapInterval(dpy: Handle, interval: i32) -> () = swap::swap_interval [thread::draw_handle()];
    eglCopyBuffers(dpy: Handle, surf: Handle, pixmap: usize) -> () = swap::copy_buffers [surf];
    eglBindTexImage(dpy: Handle, surf: Handle, buffer: i32) -> () = swap::bind_tex_image [surf];
    eglReleaseTexImage(dpy: Handle, surf: Handle, buffer: i32) -> () = swap::release_tex_image [surf];
    eglWaitClient() -> () = swap::wait_client [thread::context_handle()];
    eglWaitGL() -> () = swap::wait_client [thread::context_handle()];
    eglWaitNative(engine: i32) -> () = swap::wait_native [0];

    eglBindAPI(api: i32) -> () = context::bind_api [0];
    eglQueryAPI() -> i32 = context::bound_api [0];
    eglGetCurrentContext() -> Handle = context::current [0];
    eglGetCurrentDisplay() -> Handle = context::current_display [0];
    eglGetCurrentSurface(which: i32) -> Handle = context::current_surface [0];
    eglCreateContext(dpy: Handle, cfg: Handle, share: Handle, list: IntList) -> Handle = context::create [dpy];
    eglDestroyContext(dpy: Handle, ctx: Handle) -> () = context::destroy [ctx];
    eglMakeCurrent(dpy: Handle, draw: Handle, read: Handle, ctx: Handle) -> () = context::make_current [ctx];
    eglQueryContext(dpy: Handle, ctx: Handle, name: i32, value: Out<i32>) -> () = context::query [ctx];
    eglReleaseThread() -> () = context::release_thread [0];

    eglCreateSync(dpy: Handle, kind: i32, list: AttribList) -> Handle = sync::create [dpy];
    eglDestroySync(dpy: Handle, fence: Handle) -> () = sync::destroy [fence];
    eglClientWaitSync(dpy: Handle, fence: Handle, flags: i32, timeout: u64) -> i32 = sync::client_wait [fence];
    eglWaitSync(dpy: Handle, fence: Handle, flags: i32) -> () = sync::wait [fence];
    eglGetSyncAttrib(dpy: Handle, fence: Handle, name: i32, value: Out<isize>) -> () = sync::query [fence];
    eglCreateSyncKHR(dpy: Handle, kind: i32, list: IntList) -> Handle = sync::create_khr [dpy] by for_display(dpy);
    eglDestroySyncKHR(dpy: Handle, fence: Handle) -> () = sync::destroy [fence] by for_display(dpy);
    eglClientWaitSyncKHR(dpy: Handle, fence: Handle, flags: i32, timeout: u64) -> i32
        = sync::client_wait [fence] by for_display(dpy);
    eglWaitSyncKHR(dpy: Handle, fence: Handle, flags: i32) -> () = sync::wait [fence] by for_display(dpy);
    eglGetSyncAttribKHR(dpy: Handle, fence: Handle, name: i32, value: Out<i32>) -> ()
        = sync::query_khr [fence] by for_display(dpy);

    eglCreateImage(dpy: Handle, ctx: Handle, target: i32, buffer: usize, list: AttribList) -> Handle
        = image::create [dpy];
    eglDestroyImage(dpy: Handle, img: Handle) -> () = image::destroy [img];
    eglCreateImageKHR(dpy: Handle, ctx: Handle, target: i32, buffer: usize, list: IntList) -> Handle
        = image::create [dpy] by for_display(dpy);
    eglDestroyImageKHR(dpy: Handle, img: Handle) -> () = image::destroy [img] by for_display(dpy);

    eglQueryDevicesEXT(room: i32, devices: Out<Handle>, count: Out<i32>) -> () = device::list [0];
    eglQueryDisplayAttribEXT(dpy: Handle, name: i32, value: Out<Handle>) -> () = device::of_display [dpy];
    eglQueryDeviceAttribEXT(dev: Handle, name: i32, value: Out<isize>) -> () = device::query [0] by for_device(dev);
    eglQueryDeviceStringEXT(dev: Handle, name: i32) -> Text = device::query_string [0] by for_device(dev);

    eglDebugMessageControlKHR(callback: Option<DebugCallback>, list: AttribList) -> Status = debug::control [0];
    eglQueryDebugKHR(name: i32, value: Out<isize>) -> () = debug::query [0];
    eglLabelObjectKHR(dpy: Handle, kind: i32, object: Handle, label: usize) -> Status = debug::label [object];
}

/// An EGL or GL function, or null.
///
/// # Safety
///
/// `name` is null or a C string.
#[unsafe(export_name = "eglGetProcAddress")]
pub unsafe extern "C" fn get_proc_address(name: *const c_char) -> *const c_void {
    // SAFETY: the caller's promise.
    match (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_str()) {
        Some(Ok(name)) if name.starts_with("egl") => command(name),
        Some(Ok(name)) => tepui_drawable::gl_proc_address(name),
        _ => ptr::null(),
    }
}
