//! The commands: one check for each error in the specification, and then a call into `core`.

pub mod choose;
pub mod config;
pub mod context;
pub mod drawable;
pub mod font;
pub mod strings;
pub mod swap;

const SUCCESS: i32 = 0;
