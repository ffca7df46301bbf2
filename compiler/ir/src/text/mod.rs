//! The text form. A module prints with `Display` and parses with `FromStr`.

mod parse;
mod print;

pub use parse::ParseError;
