//! Programs to bytes and back.

use crate::{Chip, Error, Generation, Program};

pub(crate) trait Field: Copy {
    fn to_bits(self, generation: Generation) -> Option<u32>;
    fn from_bits(bits: u32, generation: Generation) -> Option<Self>;
}

/// Lays out the clauses and resolves the jumps.
pub fn encode(_program: &Program) -> Result<Vec<u8>, Error> {
    todo!()
}

/// Reads the program that starts at the first byte. Whatever follows its last clause is ignored.
pub fn decode(_chip: Chip, _bytes: &[u8]) -> Result<Program, Error> {
    todo!()
}
