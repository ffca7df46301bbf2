//! The hierarchy that carries the IR to each target. `docs/translators.md` explains it.

#![deny(unsafe_code)]

mod bit_counts;
mod divergence;
mod interpreter;
mod kernel;
mod legalize;
pub mod r600;
mod simd;
#[cfg(feature = "spirv")]
pub mod spirv;
mod target;
mod translator;

pub use kernel::{Kernel, Stats, compile, interpret};
pub use target::Target;
pub use translator::Error;
