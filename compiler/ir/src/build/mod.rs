//! Making IR: [`FunctionBuilder`] for passes, and [`Builder`] with [`Val`] for code that should read
//! like the code it generates.

mod copy;
mod function;
mod module;
mod val;

pub use function::FunctionBuilder;
pub use module::Builder;
pub use val::{Operand, Val, Vals};
