//! Errors: a code for the application, and a reason for the log.

use std::panic::{AssertUnwindSafe, catch_unwind};

use opencl_sys::*;
use tepui_pipe as pipe;

#[derive(Clone, Copy, Debug)]
pub struct Error(pub cl_int, pub &'static str);

pub type Result<T> = std::result::Result<T, Error>;

pub const UNKNOWN_QUERY: Error = Error(CL_INVALID_VALUE, "there is no such query");

/// Returns an error unless a condition holds.
macro_rules! require {
    ($condition:expr, $code:expr, $reason:expr) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error($code, $reason));
        }
    };
}

pub(crate) use require;

impl From<pipe::Error> for Error {
    fn from(cause: pipe::Error) -> Self {
        log::warn!("{cause}");
        Self(CL_OUT_OF_RESOURCES, "the device cannot do this")
    }
}

/// Does what `name` stands for, and logs why it failed. No panic gets out.
pub fn guarded<T>(name: &str, body: impl FnOnce() -> Result<T>) -> std::result::Result<T, cl_int> {
    let result = catch_unwind(AssertUnwindSafe(body));
    result.unwrap_or(Err(Error(CL_OUT_OF_RESOURCES, "an internal error in Tepui"))).map_err(|Error(code, reason)| {
        log::warn!("{name}: error {code}: {reason}");
        code
    })
}
