//! Read ports.

use crate::{Alu, Generation};

/// A bank swizzle for each slot under which the group can read all its GPRs and constants, if there is any.
pub fn find_bank_swizzles(_generation: Generation, _slots: &[Option<Alu>; 5]) -> Option<[u8; 5]> {
    todo!()
}
