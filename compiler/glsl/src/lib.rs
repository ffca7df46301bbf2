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
    /// The units of a stage that has several are parsed again, into one tree.
    sources: Vec<Vec<u8>>,
    options: CompileOptions,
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
    if !matches!(stage, Stage::Vertex | Stage::Geometry | Stage::Fragment) {
        return Err(Diagnostic::error(None, "only vertex, geometry and fragment shaders can be compiled").into());
    }
    let source = Source::new(sources)?;
    let mut warnings = Vec::new();
    let checked = directives::preprocess(&source, stage, options, &mut warnings).and_then(|(text, language)| {
        let mut tree = parse::parse(&text, language, &options.limits, tree::Tree::default(), false, &mut warnings)?;
        tree.finish().map(|()| (language, tree))
    });
    let log = warnings.iter().take(limits::WARNINGS).map(|warning| warning.render(Some(&source))).collect();
    let sources = sources.iter().map(|source| source.to_vec()).collect();
    match checked {
        Ok((language, tree)) => Ok(Unit { language, tree, log, sources, options: *options }),
        Err(error) => Err(Failure { log: log + &error.render(Some(&source)) }),
    }
}

/// OpenGL ES needs one vertex unit and one fragment unit. Desktop GL takes any number for each stage.
pub fn link(units: &[&Unit], options: &LinkOptions) -> Result<Program, Failure> {
    Ok(link::link(units, options)?)
}

/// The IR of one unit by itself, with every varying that it uses.
pub fn lower(unit: &Unit, limits: &Limits) -> Result<tepui_ir::Shader, Failure> {
    Ok(link::link_alone(unit, limits)?)
}
