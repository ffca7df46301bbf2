//! From machine instructions over virtual registers, which a [`Builder`] takes, to a [`Program`].
//!
//! The passes, in order: `prune`, `arrays`, `legalize`, `coalesce`, `spill` if need be, and `vectors`. Then `search`
//! runs `schedule` and `allocate` several times, and `emit` lays out the best result.

mod allocate;
mod arrays;
mod builder;
mod channels;
mod coalesce;
mod emit;
mod flatten;
mod flow;
mod graph;
mod group;
mod inst;
mod kcache;
mod legalize;
mod liveness;
mod lower;
mod operand;
mod pack;
mod prune;
mod ready;
mod schedule;
mod search;
mod shader;
mod slots;
mod spill;
mod strategy;
mod sums;
mod survey;
mod vectors;

use std::cell::LazyCell;
use std::fmt;

pub use builder::{Builder, MAX_TERMS};
pub use inst::{Modifiers, Store};
pub use operand::{Array, Reg, Src, Value};

use crate::{AluOp, CfKind, Chip, Program, Resources, check, stack_entries};
use shader::Shader;

/// How many of the highest GPRs the driver must make clause temporaries.
pub const CLAUSE_TEMPORARIES: u32 = 4;

/// Exact liveness can cost registers times blocks. Past this, what is plainly too much is spilled before it runs.
const LIVENESS_WORK: usize = 1 << 22;

#[derive(Clone, Debug)]
pub struct Compiled {
    pub program: Program,
    pub resources: Resources,
    /// The scratch memory of each thread, in vectors of 16 bytes.
    pub scratch_vec4s: u32,
    pub statistics: Statistics,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub groups: usize,
    /// Slots that are filled.
    pub instructions: usize,
    /// ALU and fetch clauses.
    pub clauses: usize,
    /// Virtual registers that live in scratch memory.
    pub spilled: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompileError {
    Unsupported {
        op: AluOp,
        chip: Chip,
    },
    OutOfScratch,
    /// Only inputs that fill nearly all the GPRs cause this.
    OutOfGprs,
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unsupported { op, chip } => write!(f, "{chip} has no {} instruction", op.name()),
            Self::OutOfScratch => f.write_str("the arrays and live values exceed a thread's scratch memory"),
            Self::OutOfGprs => f.write_str("the inputs leave too few registers"),
        }
    }
}

impl std::error::Error for CompileError {}

fn compile(mut shader: Shader) -> Result<Compiled, CompileError> {
    if shader.input_gprs > shader.gpr_limit.into() {
        return Err(CompileError::OutOfGprs);
    }
    arrays::drop_unread(&mut shader);
    prune::prune(&mut shader);
    arrays::place_arrays(&mut shader)?;
    legalize::legalize(&mut shader)?;
    sums::order_terms(&mut shader);
    // How many registers may be live at once. It shrinks until the rest fit.
    let mut limit = 4 * usize::from(shader.gpr_limit);
    if shader.regs * shader.blocks.len() > LIVENESS_WORK {
        let victims = spill::victims(&liveness::rough_lifetimes(&shader), limit);
        spill::spill(&mut shader, &victims)?;
    }
    coalesce::coalesce(&mut shader);
    let lifetimes = LazyCell::new(|| liveness::lifetimes(&shader));
    let mut tried = None;
    loop {
        let victims = if shader.regs > limit { spill::victims(&lifetimes, limit) } else { Vec::new() };
        if tried.replace(victims.len()) != Some(victims.len())
            && let Some(compiled) = compile_spilling(shader.clone(), &victims)?
        {
            return Ok(compiled);
        }
        if limit == 0 {
            return Err(CompileError::OutOfGprs);
        }
        limit = limit * 3 / 4;
    }
}

fn compile_spilling(mut shader: Shader, victims: &[Reg]) -> Result<Option<Compiled>, CompileError> {
    spill::spill(&mut shader, victims)?;
    let constraints = vectors::bind_vectors(&mut shader);
    let Some(best) = search::search(&shader, &constraints) else { return Ok(None) };
    let program = emit::emit(&shader, &best.schedule, &best.allocation);
    let (gprs, stack_entries) = (best.allocation.gpr_count, stack_entries(&program));
    let resources = Resources { gprs, stack_entries, clause_temporaries: CLAUSE_TEMPORARIES };
    if cfg!(debug_assertions)
        && let Err(error) = check(&program, &resources)
    {
        panic!("the back end broke a rule {error}\n{program}");
    }
    let groups = || program.alu_clauses().flat_map(|clause| &clause.groups);
    let statistics = Statistics {
        groups: groups().count(),
        instructions: groups().map(|group| group.instructions().count()).sum(),
        clauses: program.cf.iter().filter(|cf| matches!(cf.kind, CfKind::Alu(_) | CfKind::Fetch(_))).count(),
        spilled: shader.spilled,
    };
    Ok(Some(Compiled { program, resources, scratch_vec4s: shader.scratch_slots, statistics }))
}
