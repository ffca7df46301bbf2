//! The assembler for `ARB_vertex_program` and `ARB_fragment_program`.
//!
//! A program has no control flow, so one pass parses it and builds its IR, with each register held as four values.

#![forbid(unsafe_code)]

mod lex;
pub mod math;
mod opcodes;
mod parse;
pub mod state;

use tepui_glsl::SamplerDim;
use tepui_ir::{Builder, Shader, Stage};

use self::state::State;

pub const MAX_ENV_PARAMETERS: usize = 256;
pub const MAX_LOCAL_PARAMETERS: usize = 1024;
pub const MAX_MATRICES: usize = 8;
const MAX_TEXT_BYTES: usize = 1 << 24;
/// In all arrays together. They may repeat the same parameters, and so have no other bound.
const MAX_ARRAY_ELEMENTS: usize = 1 << 16;

/// The resources that a program uses, or may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub instructions: usize,
    pub alu_instructions: usize,
    pub texture_instructions: usize,
    pub indirections: usize,
    pub temporaries: usize,
    pub parameters: usize,
    pub attributes: usize,
    pub address_registers: usize,
}

pub const LIMITS: Counts = Counts {
    instructions: 16384,
    alu_instructions: 16384,
    texture_instructions: 1024,
    indirections: 1024,
    temporaries: 1024,
    parameters: 1024,
    attributes: 16,
    address_registers: 4,
};

/// One vector that a program reads from uniform buffer 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    /// The bits of four floats.
    Constant([u32; 4]),
    Env(u16),
    Local(u16),
    /// With the column, for a matrix.
    State(State, u8),
    /// In x.
    FramebufferHeight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texture {
    pub unit: usize,
    pub dim: SamplerDim,
    pub is_shadow: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FogMode {
    Linear,
    Exp,
    Exp2,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// Its attributes and varyings are where [`tepui_glsl::conventional`] has them.
    pub shader: Shader,
    /// Uniform buffer 0, in order.
    pub parameters: Vec<Parameter>,
    /// By texture slot.
    pub textures: Vec<Texture>,
    /// The fog that the API has to apply to the colour.
    pub fog: Option<FogMode>,
    /// The API has to compute the position.
    pub is_position_invariant: bool,
    pub counts: Counts,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// A byte's offset; the text's length for a fault of the whole program.
    pub position: usize,
    /// It begins with the line and the column, and holds no NUL.
    pub message: String,
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// `stage` is the vertex or the fragment stage, and `texture_units` how many the latter can name.
pub fn assemble(stage: Stage, text: &[u8], texture_units: usize) -> Result<Program, Error> {
    parse::Parser::new(&Builder::new(), stage, text, texture_units).program()
}
