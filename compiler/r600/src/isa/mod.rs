//! Instructions as data. Channels are numbers: 0 to 3 for x to w.

mod alu;
mod cf;
mod fetch;
mod operand;

pub use alu::*;
pub use cf::*;
pub use fetch::*;
pub use operand::*;
