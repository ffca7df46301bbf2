//! The math functions, each written once for floats and doubles.

pub mod exact;
mod pair;
pub mod remainder;
