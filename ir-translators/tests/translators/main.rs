//! Runs IR on the interpreter and on every JIT that this processor supports.

mod accuracy;
mod arithmetic;
mod functions;
mod large;
mod limits;
mod machine;
mod memory;
mod precise;
mod programs;
mod r600;
mod random;
mod spirv;
