//! The common intermediate representation.

#![forbid(unsafe_code)]

mod shader;
pub use shader::*;

/// Functions and the variables that they share.
#[derive(Clone, Debug, Default)]
pub struct Module {}
