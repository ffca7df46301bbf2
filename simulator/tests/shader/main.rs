//! The shader core, through its public interface.

mod arbitrary;
mod arithmetic;
mod assemble;
mod control_flow;
mod graphics;
mod llvm;
mod memory;
mod piglit;
mod refusals;
