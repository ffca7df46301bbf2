//! The control-flow stack.

use crate::{Chip, Program};

/// What the stack holds at some point of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Depth {
    pub loops: u32,
    pub pushes: u32,
}

impl Depth {
    /// The `STACK_SIZE` that holds this much, with the spare elements that the chip needs.
    pub fn entries(self, _chip: Chip) -> u32 {
        todo!()
    }

    /// Whether `ALU_PUSH_BEFORE` is safe at this depth. If not, use `PUSH` and then a plain `ALU`.
    pub fn allows_push_before(self, _chip: Chip) -> bool {
        todo!()
    }
}

/// The `STACK_SIZE` that a program needs.
pub fn stack_entries(_program: &Program) -> u32 {
    todo!()
}
