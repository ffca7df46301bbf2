//! Shaders and kernels for the Radeon HD 2000 to HD 6000. `docs/r600.md` has the ABI.
//!
//! `lower` rewrites the IR into what the hardware has, `select` walks it and feeds `tepui_r600`'s back end, and
//! a file for each stage connects its inputs and outputs.

mod abi;
mod exports;
mod fetch;
mod fragment;
mod geometry;
mod kernel;
mod link;
mod lower;
mod select;
mod stream_out;
mod varyings;
mod vertex;

pub use abi::*;
pub use fetch::{Conversion, Element, Encoding, compile_fetch};
pub use fragment::{FragmentShader, Interpolant, ParameterSource};
pub use geometry::{Geometry, GeometryLayout};
pub use kernel::{ARGUMENT_BUFFER, CompiledKernel, DATA_BUFFER, MAX_SAMPLERS, SamplerSource, compile_kernel};
pub use link::{Linked, Program, link};
use tepui_ir::{Capture, Shader, Stage};
pub use tepui_r600::Chip;
use tepui_r600::Generation;
pub use varyings::Parameter;
pub use vertex::{AttributePlace, VertexShader};

use crate::translator::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub chip: Chip,
    /// Whether work on the default block's uniforms alone may move to [`Bindings::preamble`].
    pub preamble: bool,
    /// How many colour buffers a broadcast colour goes to.
    pub color_targets: u8,
    /// Whether colours are exported with an alpha of 1.0.
    pub alpha_to_one: bool,
    /// Whether the bits of the depth output are exported as the stencil reference instead, which the IR cannot say.
    pub depth_is_stencil: bool,
}

impl Options {
    pub fn new(chip: Chip) -> Self {
        Self { chip, preamble: true, color_targets: 1, alpha_to_one: false, depth_is_stencil: false }
    }
}

/// The interface of a shader that has no partner.
#[derive(Clone, Debug)]
pub enum AnyStage {
    Vertex(VertexShader),
    Fragment(FragmentShader),
}

#[derive(Clone, Debug)]
pub struct CompiledShader<Interface = AnyStage> {
    pub binary: Binary,
    pub bindings: Bindings,
    pub interface: Interface,
}

impl<Interface> CompiledShader<Interface> {
    fn into_any(self, stage: fn(Interface) -> AnyStage) -> CompiledShader {
        CompiledShader { binary: self.binary, bindings: self.bindings, interface: stage(self.interface) }
    }
}

/// Links two shaders from the front end, and compiles them.
pub fn compile_program(vertex: Shader, fragment: Shader, captures: &[Capture], options: Options) -> Result<Program> {
    link(vertex, None, fragment, captures)?.compile(options)
}

/// As [`compile_program`], for one shader and all its varyings.
pub fn compile_shader(mut shader: Shader, options: Options) -> Result<CompiledShader> {
    lower::reorder(&mut shader)?;
    tepui_opt::optimize_shader(&mut shader).map_err(too_large)?;
    compile_optimized(shader, options)
}

/// As [`compile_shader`], for a shader that is inlined already. Nothing is unrolled, and no result changes.
pub fn compile_optimized(shader: Shader, options: Options) -> Result<CompiledShader> {
    match shader.stage {
        Stage::Vertex => {
            let parameters = varyings::lay_out(Some(&shader), None)?;
            Ok(vertex::compile(shader, &parameters, &[], options)?.into_any(AnyStage::Vertex))
        }
        Stage::Fragment => {
            let parameters = varyings::lay_out(None, Some(&shader))?;
            Ok(fragment::compile(shader, &parameters, false, options)?.into_any(AnyStage::Fragment))
        }
        stage => Err(not_built(options.chip, &format!("a {stage:?} shader by itself").to_lowercase())),
    }
}

/// The most GPRs for a stage, so that all the stages of a program fit together. Cayman gives them out as needed.
fn gpr_share(chip: Chip, stage: Stage, has_geometry: bool) -> u32 {
    let all = chip.gprs() - 2 * CLAUSE_TEMPORARIES;
    match stage {
        _ if !has_geometry || chip.generation() == Generation::Cayman => all / 2,
        Stage::Fragment => all / 3,
        _ => all * 2 / 9,
    }
}

fn is_evergreen(chip: Chip) -> bool {
    chip.generation() >= Generation::Evergreen
}

fn lacks(chip: Chip, feature: &str) -> Error {
    Error(format!("{chip} has no {feature}"))
}

fn not_built(chip: Chip, feature: &str) -> Error {
    Error(format!("Tepui cannot compile {feature} for {chip}"))
}

fn too_large(error: tepui_opt::LimitError) -> Error {
    Error(error.0)
}

fn check_limit(count: usize, limit: usize, what: &str) -> Result {
    if count > limit {
        Err(Error(format!("the shader needs {count} {what}, and the limit is {limit}")))
    } else {
        Ok(())
    }
}

/// The index of `item`, which is added if it is new.
fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|each| *each == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}
