//! The hierarchy that carries the IR to each target. `docs/translators.md` explains it.

#![deny(unsafe_code)]

mod divergence;
mod interpreter;
mod kernel;
mod legalize;
mod simd;
mod target;
mod translator;

pub use kernel::{Kernel, Stats, compile, interpret};
pub use target::Target;
pub use translator::Error;
