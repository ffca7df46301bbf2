//! The little of Xlib that GLX's own interface is made of. All other talk with the server goes through XCB.

use std::ffi::{CStr, c_char, c_int, c_long, c_ulong};

use libloading::os::unix::Library;
use tepui_pipe::fork::Lazy;

use crate::ffi::Xid;

const VISUAL_ID_AND_SCREEN_MASK: c_long = 3;

/// An open `Display`. Only a caller of the C API makes one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Dpy(usize);

#[derive(Default)]
#[repr(C)]
pub struct VisualInfo {
    visual: usize,
    pub id: Xid,
    pub screen: c_int,
    depth_and_class: [c_int; 2],
    masks: [c_ulong; 3],
    colormap_size_and_bits: [c_int; 2],
}

#[repr(C)]
struct ErrorEvent {
    kind: c_int,
    display: Dpy,
    resource: Xid,
    serial: c_ulong,
    codes: [u8; 3],
}

type CloseHook = extern "C" fn(Dpy, usize) -> c_int;

/// The application has loaded it already.
static XLIB: Lazy<Library> = Lazy::new(|| {
    // SAFETY: Xlib is safe to load.
    unsafe { Library::new("libX11.so.6") }.expect("GLX is called with a Display of Xlib's")
});

/// # Safety
///
/// The symbol's address is a `T`.
unsafe fn symbol<T: Copy>(name: &str) -> T {
    // SAFETY: the caller's promise.
    *unsafe { XLIB.get::<T>(name) }.expect("Xlib has had these names since X11R5")
}

/// Needs an `unsafe` block, which vouches for the signature and the arguments.
macro_rules! call {
    ($name:ident($($argument:expr => $type:ty),*) -> $result:ty) => {
        symbol::<unsafe extern "C" fn($($type),*) -> $result>(stringify!($name))($($argument),*)
    };
}

impl Dpy {
    pub fn address(self) -> usize {
        self.0
    }

    /// The server's name, without a screen.
    pub fn server_name(self) -> String {
        // SAFETY: the display is open, and has a name.
        let name = unsafe { CStr::from_ptr(call!(XDisplayString(self => Dpy) -> *const c_char)) }.to_string_lossy();
        let (host, numbers) = name.rsplit_once(':').unwrap_or(("", &name));
        format!("{host}:{}", numbers.split('.').next().unwrap_or_default())
    }

    /// Of the server's GLX events and errors.
    pub fn first_glx_codes(self) -> [c_int; 2] {
        let [mut opcode, mut event, mut error] = [0; 3];
        // SAFETY: the display is open.
        unsafe {
            call!(XQueryExtension(
                self => Dpy,
                c"GLX".as_ptr() => *const c_char,
                &mut opcode => *mut c_int,
                &mut event => *mut c_int,
                &mut error => *mut c_int
            ) -> c_int);
        }
        [event, error]
    }

    /// Has `XCloseDisplay` call `hook`, while the connection is still open.
    pub fn on_close(self, hook: CloseHook) {
        // SAFETY: an `XExtCodes` starts with the extension's number, and the library is never unloaded.
        unsafe {
            if let Some(&extension) = call!(XAddExtension(self => Dpy) -> *const c_int).as_ref() {
                call!(XESetCloseDisplay(self => Dpy, extension => c_int, hook => CloseHook) -> usize);
            }
        }
    }

    /// The address of an `XVisualInfo` that the application frees, or 0.
    pub fn visual_info(self, screen: c_int, id: u32) -> usize {
        let (wanted, mut count) = (VisualInfo { id: id.into(), screen, ..VisualInfo::default() }, 0);
        // SAFETY: the display is open, and the template has Xlib's layout.
        unsafe {
            call!(XGetVisualInfo(
                self => Dpy,
                VISUAL_ID_AND_SCREEN_MASK => c_long,
                &wanted => *const VisualInfo,
                &mut count => *mut c_int
            ) -> usize)
        }
    }

    /// Calls the application's error handler. `codes` are the error's, and the request's major and minor.
    pub fn raise(self, codes: [u8; 3], resource: Xid) {
        type Handler = unsafe extern "C" fn(Dpy, *mut ErrorEvent) -> c_int;
        // SAFETY: the display is open, the event has Xlib's layout, and `Xlibint.h` declares the handler's variable.
        unsafe {
            // Toolkits trap errors by serial number, so this one needs a request of its own.
            call!(XNoOp(self => Dpy) -> c_int);
            let serial = call!(XNextRequest(self => Dpy) -> c_ulong) - 1;
            if let Some(handler) = *symbol::<*const Option<Handler>>("_XErrorFunction") {
                handler(self, &mut ErrorEvent { kind: 0, display: self, resource, serial, codes });
            }
        }
    }
}
