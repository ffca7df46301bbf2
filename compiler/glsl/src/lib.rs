//! The GLSL front end and linker.
//!
//! [`compile`] checks one shader's text, and [`link`] turns the units of a program into IR and reflection.

#![forbid(unsafe_code)]

mod options;
mod reflect;
mod types;

pub use options::*;
pub use reflect::*;
pub use tepui_ir::Stage;
pub use types::{BasicType, SamplerDim, SamplerType, Scalar};

/// One checked shader. It can be linked any number of times, from any thread.
#[derive(Debug)]
pub struct Unit {
    stage: Stage,
    log: String,
}

impl Unit {
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Warnings, or nothing.
    pub fn log(&self) -> &str {
        &self.log
    }
}

/// Why a shader did not compile or a program did not link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The info log. It holds no NUL.
    pub log: String,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.log)
    }
}

impl std::error::Error for Failure {}

/// Compiles the concatenation of `sources`, as given to `glShaderSource`.
pub fn compile(_stage: Stage, _sources: &[&[u8]], _options: &CompileOptions) -> Result<Unit, Failure> {
    Err(Failure { log: "error: the compiler is not written yet".into() })
}

/// Links one vertex unit with one fragment unit. Any other set of units fails with a log.
pub fn link(_units: &[&Unit], _options: &LinkOptions) -> Result<Program, Failure> {
    Err(Failure { log: "error: the linker is not written yet".into() })
}
