//! Errors, and how they reach the application: Xlib's error handler and the log.

use std::panic::{AssertUnwindSafe, catch_unwind};

use tepui_pipe::{self as pipe, PresentError};

use crate::core::display::Display;
use crate::ffi::Xid;
use crate::xlib::Dpy;

/// Marks the codes that count from the extension's first error.
const GLX: u8 = 0x80;

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Code {
    Value = 2,
    Window = 3,
    Pixmap = 4,
    Font = 7,
    Match = 8,
    Access = 10,
    Alloc = 11,
    Implementation = 17,
    GlxContext = GLX,
    GlxContextState = GLX + 1,
    GlxDrawable = GLX + 2,
    GlxPixmap = GLX + 3,
    GlxCurrentWindow = GLX + 5,
    GlxFbConfig = GLX + 9,
    GlxPbuffer = GLX + 10,
    GlxWindow = GLX + 12,
    GlxProfile = GLX + 13,
}

pub struct Error {
    pub code: Code,
    pub resource: Xid,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

/// `Code @ id` names the resource at fault.
macro_rules! bad {
    ($code:ident @ $resource:expr, $($message:tt)*) => {
        $crate::error::Error { code: $crate::error::Code::$code, resource: $resource, message: format!($($message)*) }
    };
    ($code:ident, $($message:tt)*) => {
        $crate::error::bad!($code @ 0, $($message)*)
    };
}

/// Returns an error unless a condition holds.
macro_rules! require {
    ($condition:expr, $($error:tt)*) => {
        bool::then_some($condition, ()).ok_or_else(|| $crate::error::bad!($($error)*))?
    };
}

pub(crate) use {bad, require};

impl From<pipe::Error> for Error {
    fn from(cause: pipe::Error) -> Self {
        bad!(Alloc, "{cause}")
    }
}

impl Error {
    /// `code` is for a window that has gone.
    pub fn presenting(cause: PresentError, code: Code, resource: Xid) -> Self {
        match cause {
            PresentError::Device(cause) => cause.into(),
            PresentError::Window(reason) => Self { code, resource, message: format!("the window is gone: {reason}") },
        }
    }
}

/// Runs a command, whose request has the number `minor`. Failure gives 0 or null, and no panic gets out.
pub fn run<T: Default>(
    command: &str,
    minor: u8,
    display: impl FnOnce() -> Option<Dpy>,
    body: impl FnOnce() -> Result<T>,
) -> T {
    let result = catch_unwind(AssertUnwindSafe(body));
    result.unwrap_or_else(|_| Err(bad!(Implementation, "an internal error in Tepui"))).unwrap_or_else(|error| {
        log::warn!("{command}: error Bad{:?}: {}", error.code, error.message);
        if let Some(display) = display() {
            raise(display, minor, &error);
        }
        T::default()
    })
}

#[cold]
fn raise(dpy: Dpy, minor: u8, error: &Error) {
    // Xlib exits when it touches a connection that the server has closed.
    let Some(display) = Display::get(dpy).ok().filter(|display| display.connection().is_open()) else { return };
    let (major, first_error) = display.glx_codes.unwrap_or_default();
    let code = error.code as u8;
    dpy.raise([if code & GLX == 0 { code } else { first_error + (code - GLX) }, major, minor], error.resource);
}
