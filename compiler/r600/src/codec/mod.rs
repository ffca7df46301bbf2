//! Programs to bytes and back.
//!
//! Each instruction format is described once, by a function that shows its fields to a [`Coder`]. The coder either
//! fills them from bits or packs them into bits, so the two directions cannot disagree.

mod alu;
mod cf;
mod coder;
mod decode;
mod encode;
mod fetch;

pub(crate) use coder::Field;
pub use decode::decode;
pub use encode::encode;

/// Addresses count 64-bit words.
pub(crate) const WORD: usize = 8;
