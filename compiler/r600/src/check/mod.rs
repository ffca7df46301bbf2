//! The hardware's rules, as far as they can be checked without running a program.
//!
//! - `group`: slots, read ports, constants, literals and conflicting writes.
//! - `alu_clause`: length, kcache locks, and the state that dies with a clause (PV and PS, AR, the predicate, clause
//!   temporaries and the LDS queues).
//! - `fetch_clause`: length, kinds and dependent fetches.
//! - `flow`: the program's end, loops, jumps, the stack and exports.
//! - `registers`: the GPR count.

mod alu_clause;
mod fetch_clause;
mod flow;
mod group;
mod registers;

pub use group::check_group;
pub(crate) use group::check_shape;
pub use registers::gprs_used;

use crate::codec::WORD;
use crate::{CfKind, Error, GPR_LIMIT, Program, encode};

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

fn first_temporary(clause_temporaries: u32) -> u32 {
    u32::from(GPR_LIMIT).saturating_sub(clause_temporaries)
}

/// Fails with a message unless the condition holds.
macro_rules! require {
    ($condition:expr, $offset:expr, $rule:ident, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::new($offset, $crate::Rule::$rule, format!($($message)*)));
        }
    };
}
use require;

/// Finds a rule that the program breaks, if there is one.
pub fn check(program: &Program, resources: &Resources) -> Result<(), Error> {
    let layout = program.placed();
    for (index, cf) in program.cf.iter().enumerate() {
        let (offset, clause_offset) = (layout.cf[index] * WORD, layout.clauses[index] * WORD);
        match &cf.kind {
            CfKind::Alu(clause) => alu_clause::check(program.chip, clause, resources, offset, clause_offset)?,
            CfKind::Fetch(clause) => fetch_clause::check(program.chip.generation(), clause, offset, clause_offset)?,
            _ => {}
        }
    }
    flow::check(program, &layout, resources)?;
    encode(program)?;
    registers::check(program, resources)
}
