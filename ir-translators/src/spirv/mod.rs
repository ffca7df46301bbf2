//! SPIR-V 1.6 for Vulkan 1.3. `docs/translators.md` explains it.

mod arithmetic;
mod core;
mod writer;
