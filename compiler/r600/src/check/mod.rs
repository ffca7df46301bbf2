//! The hardware's rules.

use crate::{Chip, Error, Group, Program};

/// What the driver's registers grant a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// `NUM_GPRS`.
    pub gprs: u32,
    /// `STACK_SIZE`.
    pub stack_entries: u32,
    /// `NUM_CLAUSE_TEMP_GPRS`: how many of the highest GPR numbers are clause temporaries.
    pub clause_temporaries: u32,
}

pub fn check(_program: &Program, _resources: &Resources) -> Result<(), Error> {
    todo!()
}

/// The rules that need no other group: slots, read ports, constants and literals.
pub fn check_group(_chip: Chip, _group: &Group) -> Result<(), Error> {
    todo!()
}

/// One more than the highest GPR that is named, clause temporaries apart.
pub fn gprs_used(_program: &Program, _clause_temporaries: u32) -> u32 {
    todo!()
}
