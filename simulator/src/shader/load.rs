//! Binaries that have passed the checker.

use tepui_r600::{Chip, GPR_LIMIT, Layout, Program, Resources, check, decode};

use super::{Error, Fault};

const MAX_LDS_BYTES: u32 = 32 << 10;
/// A scratch instruction's address has 13 bits.
const MAX_SCRATCH_VEC4S: u32 = 1 << 13;
const MAX_STACK_ENTRIES: u32 = 255;
const MAX_CLAUSE_TEMPORARIES: u32 = 15;

/// What the driver's registers grant a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Declared {
    pub gprs: u32,
    pub stack_entries: u32,
    /// How many of the highest GPR numbers are clause temporaries.
    pub clause_temporaries: u32,
    /// For each thread.
    pub scratch_vec4s: u32,
    /// For each group.
    pub lds_bytes: u32,
}

pub struct Shader {
    pub(super) declared: Declared,
    pub(super) main: Code,
    pub(super) fetch: Option<Code>,
}

pub(super) struct Code {
    pub program: Program,
    pub layout: Layout,
}

impl Shader {
    pub fn load(chip: Chip, binary: &[u8], declared: Declared) -> Result<Self, Error> {
        for (amount, limit, what) in [
            (declared.gprs.saturating_add(declared.clause_temporaries), GPR_LIMIT.into(), "so many GPRs"),
            (declared.clause_temporaries, MAX_CLAUSE_TEMPORARIES, "so many clause temporaries"),
            (declared.stack_entries, MAX_STACK_ENTRIES, "so deep a stack"),
            (declared.scratch_vec4s, MAX_SCRATCH_VEC4S, "so much scratch memory"),
            (declared.lds_bytes, MAX_LDS_BYTES, "so much local memory"),
        ] {
            if amount > limit {
                return Err(Fault::TooLarge(what).at_start());
            }
        }
        Ok(Self { declared, main: Code::load(chip, binary, declared)?, fetch: None })
    }

    /// Sets what `CALL_FS` calls. It shares this shader's registers.
    pub fn set_fetch_shader(&mut self, binary: &[u8]) -> Result<(), Error> {
        let code = Code::load(self.chip(), binary, self.declared);
        self.fetch = Some(code.map_err(|error| Error { in_fetch_shader: true, ..error })?);
        Ok(())
    }

    /// Adds GPRs that the program was checked without.
    pub(crate) fn add_spare_gprs(&mut self, count: u32) {
        self.declared.gprs += count;
    }

    pub fn chip(&self) -> Chip {
        self.main.program.chip
    }

    pub fn declared(&self) -> Declared {
        self.declared
    }

    pub fn program(&self) -> &Program {
        &self.main.program
    }
}

impl Code {
    fn load(chip: Chip, binary: &[u8], declared: Declared) -> Result<Self, Error> {
        let Declared { gprs, stack_entries, clause_temporaries, .. } = declared;
        let mut program = decode(chip, binary)?;
        check(&program, &Resources { gprs, stack_entries, clause_temporaries })?;
        let layout = program.layout.take().expect("a decoded program has a layout");
        Ok(Self { program, layout })
    }
}
