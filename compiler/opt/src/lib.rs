//! Passes over the IR.

#![forbid(unsafe_code)]

mod uniformity;

pub use uniformity::{Class, Uniformity};
