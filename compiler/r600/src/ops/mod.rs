//! The opcode tables. A row gives a name and its number on each generation, or `NO` where it is absent.

mod alu;
mod alu_table;
mod cf;
mod fetch;

pub use alu::*;
pub use alu_table::*;
pub use cf::*;
pub use fetch::*;

const NO: u16 = u16::MAX;

/// An enum of opcodes, whose default is its first row.
macro_rules! opcodes {
    ($(#[$doc:meta])* $name:ident { $($op:ident $text:literal $codes:expr;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($op),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$op),*];
            const CODES: &[[u16; 4]] = &[$($codes),*];

            pub fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($text),*];
                NAMES[self as usize]
            }

            pub fn code(self, generation: $crate::Generation) -> Option<u16> {
                Some(Self::CODES[self as usize][generation as usize]).filter(|&code| code != $crate::ops::NO)
            }

            pub fn from_code(code: u16, generation: $crate::Generation) -> Option<Self> {
                Self::ALL.iter().copied().find(|op| op.code(generation) == Some(code))
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl $crate::codec::Field for $name {
            fn to_bits(self, generation: $crate::Generation) -> Option<u32> {
                self.code(generation).map(u32::from)
            }

            fn from_bits(bits: u32, generation: $crate::Generation) -> Option<Self> {
                Self::from_code(bits.try_into().ok()?, generation)
            }
        }
    };
}

/// An enum for a field whose values are the same on every generation. Its default is the first.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $first:ident = $zero:literal, $($choice:ident = $bits:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $name { #[default] $first = $zero, $($choice = $bits),* }

        impl $crate::codec::Field for $name {
            fn to_bits(self, _: $crate::Generation) -> Option<u32> {
                Some(self as u32)
            }

            fn from_bits(bits: u32, _: $crate::Generation) -> Option<Self> {
                match bits {
                    $zero => Some(Self::$first),
                    $($bits => Some(Self::$choice),)*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {choices, opcodes};

const fn all(code: u16) -> [u16; 4] {
    [code; 4]
}

/// Renumbered by Evergreen.
const fn moved(before: u16, after: u16) -> [u16; 4] {
    [before, before, after, after]
}

const fn until_r700(code: u16) -> [u16; 4] {
    moved(code, NO)
}

const fn from_r700(code: u16) -> [u16; 4] {
    [NO, code, code, code]
}

const fn from_evergreen(code: u16) -> [u16; 4] {
    moved(NO, code)
}

const fn cayman(code: u16) -> [u16; 4] {
    [NO, NO, NO, code]
}
