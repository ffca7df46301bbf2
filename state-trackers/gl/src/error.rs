//! A GL error with its explanation.

use std::collections::TryReserveError;
use std::fmt;

use crate::gl;

/// Boxed, so that success costs one register.
pub struct Error(Box<(u32, String)>);

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(code: u32, message: fmt::Arguments) -> Self {
        Self(Box::new((code, message.to_string())))
    }

    /// `role` says what the value was passed as, such as "a buffer target".
    #[cold]
    #[inline(never)]
    pub fn bad_enum(value: u32, role: &str) -> Self {
        Self::new(gl::INVALID_ENUM, format_args!("{} is not {role}", gl::Named(value)))
    }

    pub fn code(&self) -> u32 {
        self.0.0
    }

    pub fn message(&self) -> &str {
        &self.0.1
    }
}

impl From<tepui_pipe::Error> for Error {
    #[cold]
    fn from(error: tepui_pipe::Error) -> Self {
        Self::new(gl::OUT_OF_MEMORY, format_args!("{error}"))
    }
}

impl From<TryReserveError> for Error {
    fn from(error: TryReserveError) -> Self {
        tepui_pipe::Error::from(error).into()
    }
}

macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::gl::$code, format_args!($($message)+))
    };
}

macro_rules! bail {
    ($($error:tt)+) => {
        return Err(error!($($error)+))
    };
}

/// One rule of the specification: the condition, then the error for breaking it.
macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            bail!($($error)+);
        }
    };
}

macro_rules! bad_enum {
    ($value:expr, $role:expr) => {
        return Err($crate::error::Error::bad_enum($value, $role))
    };
}
