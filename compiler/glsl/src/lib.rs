//! The GLSL front end and linker.
//!
//! [`compile`] checks one shader's text, and [`link`] turns the units of a program into IR and reflection.

#![forbid(unsafe_code)]

mod builtins;
pub mod conventional;
mod directives;
mod keywords;
mod limits;
mod link;
mod lower;
mod math;
mod options;
mod parse;
mod reflect;
mod tree;
mod types;
mod version;

use tepui_syntax::{Diagnostic, Source};

pub use options::*;
pub use reflect::*;
pub use tepui_ir::Stage;
pub use types::{BasicType, SamplerDim, SamplerType, Scalar};

/// One checked shader. It can be linked any number of times, from any thread.
#[derive(Debug)]
pub struct Unit {
    language: version::Language,
    tree: tree::Tree,
    log: String,
}

impl Unit {
    pub fn stage(&self) -> Stage {
        self.language.stage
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

impl From<Box<Diagnostic>> for Failure {
    fn from(error: Box<Diagnostic>) -> Self {
        Self { log: error.render(None) }
    }
}

/// Compiles the concatenation of `sources`, as given to `glShaderSource`.
pub fn compile(stage: Stage, sources: &[&[u8]], options: &CompileOptions) -> Result<Unit, Failure> {
    if !matches!(stage, Stage::Vertex | Stage::Fragment) {
        return Err(Diagnostic::error(None, "only vertex and fragment shaders can be compiled").into());
    }
    let source = Source::new(sources)?;
    let mut warnings = Vec::new();
    let checked = directives::preprocess(&source, stage, options.extensions, &mut warnings)
        .and_then(|(text, language)| Ok((language, parse::parse(&text, language, &options.limits, &mut warnings)?)));
    let log = warnings.iter().take(limits::WARNINGS).map(|warning| warning.render(Some(&source))).collect();
    match checked {
        Ok((language, tree)) => Ok(Unit { language, tree, log }),
        Err(error) => Err(Failure { log: log + &error.render(Some(&source)) }),
    }
}

/// Links one vertex unit with one fragment unit. Any other set of units fails with a log.
pub fn link(units: &[&Unit], options: &LinkOptions) -> Result<Program, Failure> {
    Ok(link::link(units, options)?)
}

/// The IR of one unit by itself, with every varying that it uses.
pub fn lower(unit: &Unit, limits: &Limits) -> Result<tepui_ir::Shader, Failure> {
    Ok(link::link_alone(unit, limits)?)
}
