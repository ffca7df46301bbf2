//! The compiler's own limits, which bound its time, memory and stack. `docs/glsl.md` lists them.

use tepui_syntax::Limit;

pub const NESTING: Limit = Limit { name: "levels of nesting in statements and expressions", most: 200 };
pub const TYPE_NESTING: Limit = Limit { name: "levels of nesting in structures and arrays", most: 32 };
pub const TYPE_SIZE: Limit = Limit { name: "scalars in one type", most: 1 << 20 };
pub const FOLDING_STEPS: Limit = Limit { name: "steps in evaluating constant expressions", most: 1 << 22 };
pub const OVERLOADS: Limit = Limit { name: "forms of a function whose arguments are converted", most: 256 };
pub const CALL_NESTING: Limit = Limit { name: "levels of nesting in function calls", most: 64 };
pub const CONTROL_NESTING: Limit = Limit { name: "levels of nesting in control flow, counting calls", most: 120 };
pub const OPERATIONS: Limit = Limit { name: "scalar operations in a shader, with calls inlined", most: 1_000_000 };
pub const VARIABLE_SCALARS: Limit = Limit { name: "scalars in a shader's variables", most: 1 << 16 };
pub const REFLECTED_NAMES: Limit = Limit { name: "bytes in the names of a program's uniforms", most: 1 << 24 };
/// Later warnings are dropped.
pub const WARNINGS: usize = 20;
