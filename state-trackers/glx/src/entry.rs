//! Every GLX command's C signature, and the function that carries it out.

use std::ffi::{CStr, c_char, c_ulong, c_void};
use std::sync::atomic::{AtomicI32, Ordering};
use std::{mem, ptr};

use crate::api::{choose, config, context, drawable, font, strings, swap};
use crate::core::context::current_display;
use crate::ffi::{Handle, HandleArray, List, Out, Text, Xid};
use crate::xlib::{Dpy, VisualInfo};
use crate::{error, glvnd};

/// `[display, minor]` say where an error goes, and which request of the protocol it is blamed on. An extension function
/// that libglvnd does not know gets a dispatch stub, which calls the vendor that it names.
macro_rules! commands {
    ($(
        $name:ident $arguments:tt -> $result:ty = $body:path [$display:expr, $minor:literal] $(by $vendor:expr)?;
    )*) => {
        fn command(name: &str) -> Option<*const c_void> {
            match name {
                $(stringify!($name) => command!($name $arguments -> $result = $body [$display, $minor]),)*
                "glXGetProcAddress" | "glXGetProcAddressARB" => Some(get_proc_address as _),
                _ => None,
            }
        }

        /// A dispatch stub, and where it keeps the index that libglvnd gives it.
        pub fn dispatch_stub(name: &CStr) -> Option<(*const c_void, &'static AtomicI32)> {
            match name.to_str().ok()? {
                $(stringify!($name) => stub!($arguments -> $result $(, $vendor)?),)*
                _ => None,
            }
        }
    };
}

macro_rules! command {
    ($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:path [$display:expr, $minor:literal]) => {{
        #[unsafe(export_name = stringify!($name))]
        extern "C" fn command($($argument: $type),*) -> $result {
            error::run(stringify!($name), $minor, || $display.into(), || $body($($argument),*))
        }
        Some(command as _)
    }};
}

macro_rules! stub {
    ($arguments:tt -> $result:ty) => { None };
    (($($argument:ident: $type:ty),*) -> $result:ty, $vendor:expr) => {{
        static INDEX: AtomicI32 = AtomicI32::new(-1);
        extern "C" fn stub($($argument: $type),*) -> $result {
            type Function = extern "C" fn($($type),*) -> $result;
            let address = glvnd::function($vendor, INDEX.load(Ordering::Relaxed));
            // SAFETY: every vendor's function of this name has this signature.
            let function = unsafe { mem::transmute::<*const c_void, Option<Function>>(address) };
            function.map_or_else(Default::default, |function| function($($argument),*))
        }
        Some((stub as _, &INDEX))
    }};
}

commands! {
    glXQueryExtension(dpy: Dpy, error: Out<i32>, event: Out<i32>) -> i32 = strings::presence [dpy, 7];
    glXQueryVersion(dpy: Dpy, major: Out<i32>, minor: Out<i32>) -> i32 = strings::version [dpy, 7];
    glXGetClientString(dpy: Dpy, name: i32) -> Text = strings::client [dpy, 19];
    glXQueryServerString(dpy: Dpy, screen: i32, name: i32) -> Text = strings::server [dpy, 19];
    glXQueryExtensionsString(dpy: Dpy, screen: i32) -> Text = strings::extensions [dpy, 18];

    glXChooseVisual(dpy: Dpy, screen: i32, list: List) -> usize = choose::visual [dpy, 14];
    glXChooseFBConfig(dpy: Dpy, screen: i32, list: List, count: Out<i32>) -> HandleArray = choose::configs [dpy, 21];
    glXGetFBConfigs(dpy: Dpy, screen: i32, count: Out<i32>) -> HandleArray = config::list [dpy, 21];
    glXGetConfig(dpy: Dpy, visual: &VisualInfo, name: i32, value: Out<i32>) -> i32 = config::query_visual [dpy, 14];
    glXGetFBConfigAttrib(dpy: Dpy, cfg: Handle, name: i32, value: Out<i32>) -> i32 = config::query [dpy, 21];
    glXGetVisualFromFBConfig(dpy: Dpy, cfg: Handle) -> usize = config::visual [dpy, 21];

    glXCreateContext(dpy: Dpy, visual: &VisualInfo, share: Handle, direct: i32) -> Handle
        = context::create_for_visual [dpy, 3];
    glXCreateNewContext(dpy: Dpy, cfg: Handle, render_type: i32, share: Handle, direct: i32) -> Handle
        = context::create [dpy, 24];
    glXCreateContextAttribsARB(dpy: Dpy, cfg: Handle, share: Handle, direct: i32, list: List) -> Handle
        = context::create_with_attributes [dpy, 34];
    glXDestroyContext(dpy: Dpy, ctx: Handle) -> () = context::destroy [dpy, 4];
    glXMakeCurrent(dpy: Dpy, draw: Xid, ctx: Handle) -> i32 = context::make_current [dpy, 5];
    glXMakeContextCurrent(dpy: Dpy, draw: Xid, read: Xid, ctx: Handle) -> i32 = context::make_current_on [dpy, 26];
    glXCopyContext(dpy: Dpy, from: Handle, to: Handle, mask: c_ulong) -> () = context::copy [dpy, 10];
    glXGetCurrentContext() -> Handle = context::current_context [None, 0];
    glXGetCurrentDisplay() -> usize = context::current_display [None, 0];
    glXGetCurrentDrawable() -> Xid = context::current_drawable::<0> [None, 0];
    glXGetCurrentReadDrawable() -> Xid = context::current_drawable::<1> [None, 0];
    glXIsDirect(dpy: Dpy, ctx: Handle) -> i32 = context::is_direct [dpy, 6];
    glXQueryContext(dpy: Dpy, ctx: Handle, name: i32, value: Out<i32>) -> i32 = context::query [dpy, 25];

    glXCreateWindow(dpy: Dpy, cfg: Handle, window: Xid, list: List) -> Xid = drawable::create_window [dpy, 31];
    glXDestroyWindow(dpy: Dpy, id: Xid) -> () = drawable::destroy_window [dpy, 32];
    glXCreateGLXPixmap(dpy: Dpy, visual: &VisualInfo, pixmap: Xid) -> Xid
        = drawable::create_pixmap_for_visual [dpy, 13];
    glXCreatePixmap(dpy: Dpy, cfg: Handle, pixmap: Xid, list: List) -> Xid = drawable::create_pixmap [dpy, 22];
    glXDestroyGLXPixmap(dpy: Dpy, id: Xid) -> () = drawable::destroy_pixmap [dpy, 15];
    glXDestroyPixmap(dpy: Dpy, id: Xid) -> () = drawable::destroy_pixmap [dpy, 23];
    glXCreatePbuffer(dpy: Dpy, cfg: Handle, list: List) -> Xid = drawable::create_pbuffer [dpy, 27];
    glXDestroyPbuffer(dpy: Dpy, id: Xid) -> () = drawable::destroy_pbuffer [dpy, 28];
    glXQueryDrawable(dpy: Dpy, id: Xid, name: i32, value: Out<u32>) -> () = drawable::query [dpy, 29];
    glXSelectEvent(dpy: Dpy, id: Xid, mask: c_ulong) -> () = drawable::select_events [dpy, 30];
    glXGetSelectedEvent(dpy: Dpy, id: Xid, mask: Out<c_ulong>) -> () = drawable::selected_events [dpy, 29];

    glXSwapBuffers(dpy: Dpy, id: Xid) -> () = swap::swap_buffers [dpy, 11];
    glXWaitGL() -> () = swap::wait_gl [current_display(), 8];
    glXWaitX() -> () = swap::wait_x [current_display(), 9];
    glXUseXFont(id: Xid, first: i32, count: i32, base: i32) -> () = font::use_font [current_display(), 12];

    glXSwapIntervalEXT(dpy: Dpy, id: Xid, interval: i32) -> () = swap::set_interval [dpy, 16]
        by glvnd::of_drawable(dpy, id);
    glXSwapIntervalSGI(interval: i32) -> i32 = swap::set_interval_sgi [None, 16] by glvnd::of_current_context();
    glXSwapIntervalMESA(interval: i32) -> i32 = swap::set_interval_mesa [None, 16] by glvnd::of_current_context();
    glXGetSwapIntervalMESA() -> i32 = swap::interval_mesa [None, 16] by glvnd::of_current_context();
}

/// A GLX or GL function, or null.
///
/// # Safety
///
/// `name` is null or a C string.
#[unsafe(export_name = "glXGetProcAddress")]
pub unsafe extern "C" fn get_proc_address(name: *const c_char) -> *const c_void {
    if name.is_null() {
        return ptr::null();
    }
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    command(&name).unwrap_or_else(|| tepui_drawable::gl_proc_address(&name))
}

#[unsafe(export_name = "glXGetProcAddressARB")]
unsafe extern "C" fn get_proc_address_arb(name: *const c_char) -> *const c_void {
    // SAFETY: the caller's promise.
    unsafe { get_proc_address(name) }
}
