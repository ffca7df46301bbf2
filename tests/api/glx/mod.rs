//! GLX 1.4, where piglit leaves gaps. Each test has a process and a server of its own.

mod configs;
mod contexts;
mod lifetimes;
mod pictures;

use std::ffi::{CString, c_ulong};
use std::ptr::{null, null_mut};
use std::sync::Mutex;
use std::{mem, slice};

use tepui_tests::command::succeeds;
use tepui_tests::desktop as gl;
use tepui_tests::{XServer, assert_error, assert_no_error, child, clear, integer, loader, pixel, string};
use x11_dl::glx::{arb::*, *};
use x11_dl::xlib::{self, Display, XErrorEvent, XSetWindowAttributes, Xlib};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

const DOUBLE: &[i32] = &[GLX_DOUBLEBUFFER, 1, GLX_ALPHA_SIZE, 8];
const SINGLE: &[i32] = &[GLX_DOUBLEBUFFER, 0, GLX_ALPHA_SIZE, 8];

static ERRORS: Mutex<Vec<u8>> = Mutex::new(Vec::new());

extern "C" fn note_error(_: *mut Display, event: *mut XErrorEvent) -> i32 {
    ERRORS.lock().unwrap().push(unsafe { (*event).error_code });
    0
}

struct Session {
    x: Xlib,
    glx: Glx,
    display: *mut Display,
    server: Option<XServer>,
}

/// Runs `body` in a process whose GLX vendor is Tepui. It must account for every X error.
fn with_glx(body: impl FnOnce(&mut Session)) {
    let folders = succeeds(loader::tepui().args(["run", "printenv", "LD_LIBRARY_PATH"]));
    child::isolated(&[("__GLX_VENDOR_LIBRARY_NAME", "tepui"), ("LD_LIBRARY_PATH", folders.trim_end())], || {
        loader::load();
        let (x, glx, server) = (Xlib::open().unwrap(), Glx::open().unwrap(), Some(XServer::start(24, &[])));
        unsafe { (x.XSetErrorHandler)(Some(note_error)) };
        let mut session = Session { x, glx, display: null_mut(), server };
        session.display = session.connect();
        body(&mut session);
        assert_eq!(*ERRORS.lock().unwrap(), [0u8; 0]);
    });
}

fn terminated(attributes: &[i32]) -> Vec<i32> {
    [attributes, &[0]].concat()
}

impl Session {
    fn connect(&self) -> *mut Display {
        let name = CString::new(&*self.server.as_ref().unwrap().name).unwrap();
        unsafe { (self.x.XOpenDisplay)(name.as_ptr()) }
    }

    /// One of the core protocol's, or of GLX's from [`Self::glx_error`].
    #[track_caller]
    fn assert_raised(&self, code: u8) {
        assert_eq!(mem::take(&mut *ERRORS.lock().unwrap()), [code]);
    }

    fn glx_error(&self, number: u8) -> u8 {
        let mut first = 0;
        unsafe { (self.glx.glXQueryExtension)(self.display, &mut first, null_mut()) };
        first as u8 + number
    }

    /// An extension's function, as a `T`.
    unsafe fn function<T>(&self, name: &str) -> T {
        unsafe {
            mem::transmute_copy(&(self.glx.glXGetProcAddress)(CString::new(name).unwrap().as_ptr().cast()).unwrap())
        }
    }

    fn choose(&self, wanted: &[i32]) -> Vec<GLXFBConfig> {
        let mut count = -1;
        let array = unsafe { (self.glx.glXChooseFBConfig)(self.display, 0, terminated(wanted).as_ptr(), &mut count) };
        assert_eq!(array.is_null(), count == 0);
        if count == 0 { Vec::new() } else { unsafe { slice::from_raw_parts(array, count as usize) }.to_vec() }
    }

    fn attribute(&self, config: GLXFBConfig, name: i32) -> i32 {
        let mut value = -7;
        assert_eq!(unsafe { (self.glx.glXGetFBConfigAttrib)(self.display, config, name, &mut value) }, 0);
        value
    }

    fn query(&self, drawable: c_ulong, name: i32) -> u32 {
        let mut value = !0;
        unsafe { (self.glx.glXQueryDrawable)(self.display, drawable, name, &mut value) };
        value
    }

    fn window(&self, config: GLXFBConfig, [width, height]: [u32; 2]) -> c_ulong {
        let (x, display) = (&self.x, self.display);
        unsafe {
            let (info, root) = (*(self.glx.glXGetVisualFromFBConfig)(display, config), (x.XDefaultRootWindow)(display));
            let colormap = (x.XCreateColormap)(display, root, info.visual, xlib::AllocNone);
            let (mut values, mask) =
                (XSetWindowAttributes { colormap, ..mem::zeroed() }, xlib::CWColormap | xlib::CWBorderPixel);
            let window =
                (x.XCreateWindow)(display, root, 0, 0, width, height, 0, info.depth, 1, info.visual, mask, &mut values);
            (x.XMapWindow)(display, window);
            window
        }
    }

    /// A new context, current on `drawable`.
    fn context(&self, config: GLXFBConfig, drawable: c_ulong) -> GLXContext {
        unsafe {
            let context = (self.glx.glXCreateNewContext)(self.display, config, GLX_RGBA_TYPE, null_mut(), 1);
            assert_eq!((self.glx.glXMakeCurrent)(self.display, drawable, context), 1);
            assert!(string(gl::RENDERER).starts_with("Tepui"));
            context
        }
    }

    /// A new window of 40 by 30 pixels, with a new context current on it.
    fn scene(&self, wanted: &[i32]) -> c_ulong {
        let config = self.choose(wanted)[0];
        let window = self.window(config, [40, 30]);
        self.context(config, window);
        window
    }

    fn swap(&self, drawable: c_ulong) {
        unsafe { (self.glx.glXSwapBuffers)(self.display, drawable) };
    }

    /// What the server has, as `0xRRGGBB`. Here y counts from the top.
    fn shown(&self, drawable: c_ulong, [x, y]: [i32; 2]) -> c_ulong {
        unsafe {
            (self.x.XGetPixel)((self.x.XGetImage)(self.display, drawable, x, y, 1, 1, !0, xlib::ZPixmap), 0, 0)
                & 0xff_ffff
        }
    }
}
