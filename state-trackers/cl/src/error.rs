//! Errors: a code for the application, and a reason for the log.

use std::panic::{AssertUnwindSafe, catch_unwind};

use opencl_sys::*;
use tepui_pipe as pipe;

#[derive(Clone, Copy, Debug)]
pub struct Error(pub cl_int, pub &'static str);

pub type Result<T> = std::result::Result<T, Error>;

pub const UNKNOWN_QUERY: Error = Error(CL_INVALID_VALUE, "there is no such query");
pub const LITTLE_MEMORY: Error = Error(CL_OUT_OF_HOST_MEMORY, "the process has little memory left");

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

/// Comes before anything that makes an object, a command or a build.
pub fn check_memory() -> Result<()> {
    pipe::heap::check().or(Err(LITTLE_MEMORY))
}

pub fn check_memory_for(bytes: usize) -> Result<()> {
    pipe::heap::check_for(bytes).or(Err(LITTLE_MEMORY))
}

/// Does what `name` stands for, and logs why it failed. No panic gets out, and `fork` waits for it.
pub fn guarded<T>(name: &str, body: impl FnOnce() -> Result<T>) -> std::result::Result<T, cl_int> {
    let _hold = pipe::fork::hold();
    let result = catch_unwind(AssertUnwindSafe(body));
    result.unwrap_or(Err(Error(CL_OUT_OF_RESOURCES, "an internal error in Tepui"))).map_err(|Error(code, reason)| {
        log::warn!("{name}: error {code}: {reason}");
        code
    })
}
