//! SPIR-V as a target of `tepui compile`.

use tepui_ir::{ComputeShader, GeometryShader, Module, Shader, Stage};
use tepui_pipe::ProgramDesc;
use tepui_translators::spirv::{self, Key, Scalar};

use super::{Backend, Output, Stages, table};

pub struct Spirv;

fn output(module: &Module, code: &[u32]) -> Output {
    let machine = (spirv::listing(code), code.iter().flat_map(|word| word.to_le_bytes()).collect());
    Output { ir: module.to_string(), stats: table(&spirv::counts(code)), machine: Some(machine) }
}

/// For a typical state: every attribute, texture and target has floats.
fn stages(program: ProgramDesc) -> Result<Stages, String> {
    let ProgramDesc { vertex, geometry, fragment, captures, capture_strides } = program;
    let linked =
        spirv::link(vertex, geometry, fragment, &captures, &capture_strides).map_err(|error| error.to_string())?;
    let targets = [Some(Scalar::Float); 8];
    let key = Key { targets, clip_planes: u8::MAX, is_layered: true, captures: !captures.is_empty(), ..Key::default() };
    let modules = linked.compile(&key).map_err(|error| error.to_string())?;
    let named =
        [("vertex", Some(modules.vertex)), ("geometry", modules.geometry), ("fragment", Some(modules.fragment))];
    let present = named.into_iter().filter_map(|(name, code)| Some((name, code?)));
    Ok(present.zip(linked.shaders()).map(|((name, code), shader)| (name, output(&shader.module, &code))).collect())
}

impl Backend for Spirv {
    fn language(&self) -> tepui_clc::Target {
        tepui_cl::compiler_target(64, true)
    }

    fn shader(&self, shader: Shader) -> Result<Output, String> {
        let index = usize::from(shader.stage == Stage::Fragment);
        Ok(stages(ProgramDesc::around(shader)?)?.swap_remove(index).1)
    }

    fn program(&self, vertex: Shader, geometry: Option<GeometryShader>, fragment: Shader) -> Result<Stages, String> {
        stages(ProgramDesc { vertex, geometry, fragment, captures: Vec::new(), capture_strides: Vec::new() })
    }

    fn kernel(&self, kernel: ComputeShader) -> Result<Output, String> {
        let compiled = tepui_driver_vulkan::compile_kernel(kernel).map_err(|error| error.to_string())?;
        Ok(output(&compiled.module, &compiled.code))
    }
}
