//! The math functions, each written once for floats and doubles.

pub mod erf;
pub mod exact;
pub mod exp;
pub mod gamma;
pub mod hyperbolic;
pub mod inverse;
pub mod log;
mod pair;
mod polynomials;
pub mod power;
mod reduce;
pub mod remainder;
pub mod trig;
