//! The hierarchy that carries the IR to each target. `docs/translators.md` explains it.

#![deny(unsafe_code)]

mod bit_counts;
mod divergence;
mod interpreter;
mod kernel;
mod legalize;
mod packed;
pub mod r600;
mod simd;
#[cfg(feature = "spirv")]
pub mod spirv;
mod target;
mod translator;
mod words;

pub use kernel::{Kernel, Stats, compile, interpret};
pub use target::Target;
pub use translator::Error;
