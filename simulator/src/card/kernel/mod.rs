//! What Linux's radeon driver does for every submission.

mod relocate;
mod start;

pub use relocate::relocate;
pub use start::{clear_state, start_registers};
