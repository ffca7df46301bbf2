//! The table of instruction forms.
//!
//! An instruction's operands are encoded in the order: destination, sources, address, immediate. A
//! store's address takes the destination's place.

mod conditions;
mod doubles;
mod general;
mod vectors;

use iced_x86::Code;

pub use conditions::Condition;
pub use doubles::*;
pub use general::*;
pub use vectors::*;

/// Two encodings of one operation, and what the allocator may do with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Form {
    pub(crate) codes: [Code; 2],
    shape: u16,
}

impl Form {
    pub(crate) fn is(self, shape: u16) -> bool {
        self.shape & shape == shape
    }
}

const PLAIN: u16 = 0;
/// The first source may be in memory.
pub(crate) const UNARY: u16 = 1;
/// The second source may be in memory.
pub(crate) const BINARY: u16 = 2;
pub(crate) const COMMUTING: u16 = 4 | BINARY;
/// The destination starts as the first source.
pub(crate) const TIED: u16 = 8;
/// `a * b + c`. Any operand can be the tied one, and any other in memory.
pub(crate) const FUSED: u16 = 16 | TIED;
/// With AVX-512, a source in memory can be one word for all lanes.
pub(crate) const BROADCASTS: u16 = 32;
pub(crate) const GENERAL: u16 = 64;
/// The immediate has 32 bits, not 8.
pub(crate) const LONG_IMMEDIATE: u16 = 128;
/// With AVX-512, a source in memory can be one double for all lanes.
pub(crate) const BROADCASTS_DOUBLE: u16 = 256;
/// It changes its address, which comes first, and may give the old value in place of its source.
pub(crate) const UPDATES: u16 = 512;
/// The first source goes in `rax` and the result comes from there. It may also change `rdx`.
pub(crate) const ACCUMULATES: u16 = 1024;
/// Any function of three bits, whose table is the immediate. Sources are arranged as for `FUSED`.
pub(crate) const TERNARY: u16 = 2048 | TIED;

macro_rules! forms {
    ($($name:ident: $shape:expr => $first:ident, $second:ident;)*) => {
        $(pub const $name: Form = Form { codes: [Code::$first, Code::$second], shape: $shape };)*
    };
}
use forms;

/// The 132, 213 and 231 orders of each fused form. Callers of the assembler name the first.
pub(crate) const FUSED_ORDERS: [[Form; 3]; 8] = [
    [VFMADD132, VFMADD213, VFMADD231],
    [VFMSUB132, VFMSUB213, VFMSUB231],
    [VFNMADD132, VFNMADD213, VFNMADD231],
    [VFNMSUB132, VFNMSUB213, VFNMSUB231],
    [VFMADD132PD, VFMADD213PD, VFMADD231PD],
    [VFMSUB132PD, VFMSUB213PD, VFMSUB231PD],
    [VFNMADD132PD, VFNMADD213PD, VFNMADD231PD],
    [VFNMSUB132PD, VFNMSUB213PD, VFNMSUB231PD],
];

/// `a * b + c`, with either part negated.
pub fn fused(double: bool, negate_product: bool, negate_addend: bool) -> Form {
    FUSED_ORDERS[4 * usize::from(double) + 2 * usize::from(negate_product) + usize::from(negate_addend)][0]
}
