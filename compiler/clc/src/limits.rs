//! The compiler's own limits, which bound its time, memory and stack. `docs/opencl-c.md` lists them.

use tepui_syntax::Limit;

pub const NESTING: Limit = Limit { name: "levels of nesting in statements and expressions", most: 256 };
pub const TYPE_NESTING: Limit = Limit { name: "levels of nesting in a type", most: 64 };
pub const TYPE_SIZE: Limit = Limit { name: "bytes in one type", most: i32::MAX as usize };
pub const ALIGNMENT: Limit = Limit { name: "bytes of alignment", most: 1 << 16 };
pub const CONSTANT_BYTES: Limit = Limit { name: "bytes of constant data", most: 1 << 28 };
pub const OVERLOADS: Limit = Limit { name: "overloads of one name", most: 1024 };
pub const OPERATIONS: Limit = Limit { name: "scalar operations in a kernel, with calls inlined", most: 1_000_000 };
pub const PROGRAM_OPERATIONS: Limit = Limit { name: "scalar operations in all of a program's kernels", most: 1 << 24 };
/// Later warnings are dropped.
pub const WARNINGS: usize = 20;
