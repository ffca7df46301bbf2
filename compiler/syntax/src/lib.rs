//! The preprocessor and diagnostics that the front ends share.
//!
//! Bytes become a [`Source`], a [`Preprocessor`] turns that into [`Token`]s, and whatever goes wrong then or
//! later is a [`Diagnostic`] that the source can render.

#![forbid(unsafe_code)]

mod diagnostic;
mod lexer;
mod literal;
mod preprocess;
mod source;
mod token;

pub use diagnostic::{Diagnostic, Limit, Result, Severity};
pub use literal::{character_value, split_integer, unescape};
pub use preprocess::{Dialect, Directive, Host, Preprocessed, Preprocessor};
pub use source::{SOURCE_BYTES, Source, Span, plain_text};
pub use token::{Punct, Symbol, Symbols, Token, TokenKind};
