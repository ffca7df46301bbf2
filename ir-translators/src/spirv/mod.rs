//! SPIR-V 1.6 for Vulkan 1.3. `docs/translators.md` explains it.

mod abi;
mod arithmetic;
mod core;
mod inputs;
mod kernel;
mod link;
mod listing;
mod lower;
mod outputs;
mod redraw;
mod shader;
mod textures;
mod uniforms;
mod varyings;
mod writer;

pub use abi::*;
pub use kernel::*;
pub use link::{Linked, link};
pub use listing::{counts, listing};
