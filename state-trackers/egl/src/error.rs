//! Errors, and how they reach the application: `eglGetError`, `EGL_KHR_debug` and the log.

use std::cell::Cell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use tepui_pipe::{self as pipe, PresentError};

use crate::constants::*;
use crate::core::registry;
use crate::ffi::{Handle, Returned};

pub struct Error {
    pub code: i32,
    pub message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

macro_rules! error {
    ($code:expr, $($message:tt)*) => {
        $crate::error::Error { code: $code, message: format!($($message)*) }
    };
}

/// Returns an error unless a condition holds.
macro_rules! require {
    ($condition:expr, $($error:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::error!($($error)*));
        }
    };
}

pub(crate) use {error, require};

impl From<pipe::Error> for Error {
    fn from(cause: pipe::Error) -> Self {
        error!(if matches!(cause, pipe::Error::Lost(_)) { EGL_CONTEXT_LOST } else { EGL_BAD_ALLOC }, "{cause}")
    }
}

impl From<PresentError> for Error {
    fn from(cause: PresentError) -> Self {
        match cause {
            PresentError::Device(cause) => cause.into(),
            PresentError::Window(reason) => error!(EGL_BAD_NATIVE_WINDOW, "the window cannot be used: {reason}"),
        }
    }
}

pub type DebugCallback = extern "C" fn(i32, *const c_char, i32, usize, usize, *const c_char);

/// The application's choices under `EGL_KHR_debug`.
#[derive(Clone, Copy)]
pub struct Debug {
    pub callback: Option<DebugCallback>,
    /// By message type, from critical to informative.
    pub enabled: [bool; 4],
}

impl Debug {
    pub const DEFAULT: Self = Self { callback: None, enabled: [true, true, false, false] };

    pub fn flag(&mut self, message_type: i32) -> Option<&mut bool> {
        self.enabled.get_mut(message_type.wrapping_sub(EGL_DEBUG_MSG_CRITICAL_KHR) as usize)
    }
}

thread_local! {
    static LAST_ERROR: Cell<i32> = const { Cell::new(EGL_SUCCESS) };
    pub static THREAD_LABEL: Cell<usize> = const { Cell::new(0) };
}

#[unsafe(export_name = "eglGetError")]
pub extern "C" fn take_last() -> i32 {
    LAST_ERROR.replace(EGL_SUCCESS)
}

/// Runs a command about `object`, and reports how it went. No panic gets out.
pub fn run<T: Returned>(command: &str, object: Handle, body: impl FnOnce() -> Result<T>) -> T::C {
    let result = catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|_| Err(error!(EGL_BAD_ALLOC, "an internal error in Tepui")))
        .map_err(|error| report(command, object, &error));
    LAST_ERROR.set(*result.as_ref().err().unwrap_or(&EGL_SUCCESS));
    T::to_c(result)
}

#[cold]
fn report(command: &str, object: Handle, &Error { code, ref message }: &Error) -> i32 {
    /// In the order of their codes.
    const NAMES: &str = "SUCCESS NOT_INITIALIZED BAD_ACCESS BAD_ALLOC BAD_ATTRIBUTE BAD_CONFIG BAD_CONTEXT \
        BAD_CURRENT_SURFACE BAD_DISPLAY BAD_MATCH BAD_NATIVE_PIXMAP BAD_NATIVE_WINDOW BAD_PARAMETER BAD_SURFACE CONTEXT_LOST";
    match NAMES.split(' ').nth((code - EGL_SUCCESS) as usize) {
        Some(name) => log::warn!("{command}: EGL_{name}: {message}"),
        None => log::warn!("{command}: error {code:#06x}: {message}"),
    }
    let (mut debug, label) = {
        let registry = registry::lock();
        (registry.debug, registry.label(object))
    };
    let critical = matches!(code, EGL_BAD_ALLOC | EGL_CONTEXT_LOST);
    let message_type = if critical { EGL_DEBUG_MSG_CRITICAL_KHR } else { EGL_DEBUG_MSG_ERROR_KHR };
    if let (Some(callback), Some(true)) = (debug.callback, debug.flag(message_type).copied()) {
        let [command, message] = [command, message].map(|text| CString::new(text).unwrap_or_default());
        callback(code, command.as_ptr(), message_type, THREAD_LABEL.get(), label, message.as_ptr());
    }
    code
}
