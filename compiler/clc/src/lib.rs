//! The OpenCL C front end: source text to one [`tepui_ir::ComputeShader`] for each kernel.

#![forbid(unsafe_code)]

mod reflect;

pub use reflect::*;

/// What the device offers.
#[derive(Clone, Debug)]
pub struct Target {
    /// 32 or 64.
    pub address_bits: u32,
    /// The names of its extensions and `__opencl_c_*` features, which become macros.
    pub features: Vec<String>,
}

/// The options of `clBuildProgram` and `clCompileProgram`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-cl-kernel-arg-info`.
    pub kernel_arg_info: bool,
}

impl Options {
    /// The error names the option that is wrong.
    pub fn parse(_text: &str) -> Result<Self, String> {
        todo!()
    }
}

/// Reads a header, given a path to try. It is asked for the name as written, too, after the including
/// file's folder and before the `-I` folders. Nothing else touches the file system.
pub type ReadFile<'a> = dyn FnMut(&str) -> Option<Vec<u8>> + 'a;

#[derive(Clone, Debug)]
pub struct Failure {
    pub log: String,
}

/// A compiled source, which can be linked any number of times.
pub struct Unit(());

impl Unit {
    /// Its warnings.
    pub fn log(&self) -> &str {
        todo!()
    }
}

pub fn compile(
    _source: &[u8],
    _options: &Options,
    _target: &Target,
    _read: &mut ReadFile<'_>,
) -> Result<Unit, Failure> {
    todo!()
}

pub struct Program {
    pub kernels: Vec<Kernel>,
}

impl Program {
    /// The file and line of a [`tepui_ir::MemoryOp::site`], as `file:line`.
    pub fn locate(&self, _site: u32) -> String {
        todo!()
    }

    /// The text that a kernel's calls of `printf` left in their buffer. The buffer's first four bytes
    /// count the bytes in use after them; zeroing those four empties it.
    pub fn printed(&self, _buffer: &[u8]) -> Vec<u8> {
        todo!()
    }
}

pub fn link(_units: &[&Unit]) -> Result<Program, Failure> {
    todo!()
}
