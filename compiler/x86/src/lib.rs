//! x86-64 instruction forms, register allocation and encoding.
//!
//! An [`Assembly`] collects instructions over virtual registers, and [`Assembly::finish`] turns them
//! into position-independent code for the System V function
//! `fn(arena: *mut u8, a: u64, b: u64, c: u64, d: u64) -> u32`. Spills go to the arena, and the stack
//! holds only saved registers.

#![forbid(unsafe_code)]

mod allocate;
mod assembly;
mod encode;
mod fold;
pub mod forms;
mod inst;
mod jumps;
mod logic;
mod pool;

pub use assembly::{Assembly, Label};
pub use encode::{Counts, Program, listing};
pub use forms::{Condition, Form};
pub use inst::{Address, Inst, Isa, Reg, View};
