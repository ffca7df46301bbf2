//! Machine code for Radeon HD 2000 to HD 6000: the R600, R700, Evergreen and Cayman instruction sets.
//!
//! A [`Program`] is a list of control-flow instructions with their clauses attached. [`encode`] and [`decode`]
//! carry it to and from bytes, `Display` lists it, and [`check`] holds it to the hardware's rules.
#![forbid(unsafe_code)]

pub mod backend;
mod check;
mod chip;
mod codec;
mod error;
mod isa;
mod listing;
mod ops;
mod ports;
pub mod registers;
mod stack;
pub mod stream;

pub use check::{Resources, check, check_group, gprs_used};
pub use chip::{Chip, Generation, UnknownChip};
pub use codec::{decode, encode};
pub use error::{Error, Rule};
pub use isa::*;
pub use ops::*;
pub use ports::find_bank_swizzles;
pub use stack::{Depth, stack_entries};
