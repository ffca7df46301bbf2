//! The common intermediate representation: scalar SSA with structured control flow.
//!
//! `docs/ir.md` explains it. [`Alu`] is the table of arithmetic, [`Op`] adds everything else, and
//! [`validate`] lists the invariants.

#![forbid(unsafe_code)]

mod alu;
mod build;
mod compute;
pub mod expand;
mod flow;
mod function;
mod op;
mod shader;
mod text;
mod types;
mod unwritten;
mod validate;

pub use alu::{Alu, Signature};
pub use build::{Builder, FunctionBuilder, Operand, Val, Vals};
pub use compute::*;
pub use flow::Flows;
pub use function::*;
pub use op::*;
pub use shader::*;
pub use text::ParseError;
pub use types::Type;
pub use validate::validate;

/// Declares an enum of plain variants together with their names in the text form.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| each.name() == name)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}
use named_enum;
