//! The OpenCL C front end: source text to one [`tepui_ir::ComputeShader`] for each kernel.
//!
//! [`compile`] checks a source and keeps it as a typed tree. [`link`] makes IR of what each kernel reaches.

#![forbid(unsafe_code)]

mod keywords;
mod limits;
mod link;
mod lower;
mod options;
mod parse;
mod predefined;
mod print;
mod reflect;
mod tree;
mod types;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tepui_syntax::{Diagnostic, Dialect, Preprocessor, Severity, Source};

pub use options::Options;
pub use reflect::*;

/// What messages call the program's own text.
const SOURCE_NAME: &str = "<source>";

/// What the device offers.
#[derive(Clone, Debug)]
pub struct Target {
    /// 32 or 64.
    pub address_bits: u32,
    /// The names of its extensions and `__opencl_c_*` features, which become macros.
    pub features: Vec<String>,
}

impl Target {
    fn offers(&self, name: &str) -> bool {
        self.features.iter().any(|feature| feature == name)
    }
}

/// A file of more bytes is refused, so there is no need to read them.
pub const LONGEST_FILE: usize = tepui_syntax::SOURCE_BYTES.most;

/// Reads a header, given a path to try. It is asked for the name as written, too, after the including
/// file's folder and before the `-I` folders. Nothing else touches the file system.
pub type ReadFile<'a> = dyn FnMut(&str) -> Option<Vec<u8>> + 'a;

#[derive(Clone, Debug)]
pub struct Failure {
    pub log: String,
}

impl From<Box<Diagnostic>> for Failure {
    fn from(error: Box<Diagnostic>) -> Self {
        Self { log: error.render(None) }
    }
}

/// Kept for messages. A source counts its lines when it is first asked, hence the lock.
#[derive(Clone)]
struct SharedSource(Arc<Mutex<Source>>);

impl SharedSource {
    fn lock(&self) -> MutexGuard<'_, Source> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A compiled source, which can be linked any number of times.
pub struct Unit {
    tree: tree::Tree,
    source: SharedSource,
    log: String,
}

impl Unit {
    /// Its warnings.
    pub fn log(&self) -> &str {
        &self.log
    }
}

pub fn compile(source: &[u8], options: &Options, target: &Target, read: &mut ReadFile<'_>) -> Result<Unit, Failure> {
    let source = Source::named(SOURCE_NAME, source)?;
    let mut host = predefined::Environment { options, target, read };
    let mut warnings = Vec::new();
    let dialect = Dialect { own_directives: &["pragma"], ..Dialect::default() };
    let checked = Preprocessor::for_c(&source, &options.preamble, &mut host)
        .and_then(|preprocessor| preprocessor.run(dialect))
        .and_then(|mut text| {
            warnings.append(&mut text.warnings);
            parse::parse(&text, options, target, &mut warnings)
        });
    warnings.truncate(if options.quiet { 0 } else { limits::WARNINGS });
    let refused = options.warnings_are_errors && !warnings.is_empty();
    if refused {
        warnings.iter_mut().for_each(|warning| warning.severity = Severity::Error);
    }
    let log = warnings.iter().map(|warning| warning.render(Some(&source))).collect();
    match checked {
        Ok(_) if refused => Err(Failure { log }),
        Ok(tree) => Ok(Unit { tree, source: SharedSource(Arc::new(Mutex::new(source))), log }),
        Err(error) => Err(Failure { log: log + &error.render(Some(&source)) }),
    }
}

pub struct Program {
    pub kernels: Vec<Kernel>,
    sources: Vec<SharedSource>,
    tables: lower::Tables,
}

impl Program {
    /// The file and line of a [`tepui_ir::MemoryOp::site`], as `file:line`.
    pub fn locate(&self, site: u32) -> String {
        let Some(&(unit, offset)) = self.tables.sites.get(site as usize) else { return SOURCE_NAME.into() };
        let (file, line) = self.sources[unit].lock().locate(offset);
        format!("{file}:{line}")
    }

    /// The text that a kernel's calls of `printf` left in their buffer. The buffer's first four bytes
    /// count the bytes in use after them; zeroing those four empties it.
    pub fn printed(&self, buffer: &[u8]) -> Vec<u8> {
        print::text(&self.tables.prints, buffer)
    }
}

pub fn link(units: &[&Unit]) -> Result<Program, Failure> {
    let sources: Vec<SharedSource> = units.iter().map(|unit| unit.source.clone()).collect();
    let trees: Vec<&tree::Tree> = units.iter().map(|unit| &unit.tree).collect();
    let mut tables = lower::Tables::default();
    match link::link(&trees, &mut tables) {
        Ok(kernels) => Ok(Program { kernels, sources, tables }),
        Err((unit, error)) => Err(Failure { log: error.render(Some(&sources[unit].lock())) }),
    }
}
