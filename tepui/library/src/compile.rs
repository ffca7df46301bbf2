//! `tepui compile`.

use tepui_glsl::{CompileOptions, Extensions};
use tepui_ir::{ComputeShader, Shader, Stage};
use tepui_pipe::Isa;

use crate::abi::CompileRequest;
use crate::drivers::DEVICE;

#[cfg_attr(not(feature = "cpu"), expect(dead_code, reason = "only the CPU driver compiles"))]
enum Code {
    Shader(Shader),
    Kernel(ComputeShader),
}

pub fn run(request: &CompileRequest) -> Result<Vec<u8>, String> {
    let (isa, form) = (String::from_utf8_lossy(request.target.get()).parse()?, request.emit.get());
    let stage = match request.stage.get() {
        b"vertex" => Stage::Vertex,
        b"fragment" => Stage::Fragment,
        _ => return emit_kernels(kernels(request)?, isa, form),
    };
    let options = CompileOptions { extensions: Extensions::all(), ..Default::default() };
    let unit = tepui_glsl::compile(stage, &[request.source.get()], &options).map_err(|failure| failure.log)?;
    eprint!("{}", unit.log());
    emit(Code::Shader(tepui_glsl::lower(&unit, &options.limits).map_err(|failure| failure.log)?), isa, form)
}

/// The one that is named, or else all of them.
fn kernels(request: &CompileRequest) -> Result<Vec<ComputeShader>, String> {
    let target =
        tepui_cl::compiler_target(DEVICE.as_ref()?.caps().compute.as_ref().ok_or("the device runs no kernels")?);
    let options = tepui_clc::Options::parse(&String::from_utf8_lossy(request.options.get()))?;
    let unit = tepui_clc::compile(request.source.get(), &options, &target, &mut tepui_cl::read_header);
    let unit = unit.map_err(|failure| failure.log)?;
    eprint!("{}", unit.log());
    let mut kernels = tepui_clc::link(&[&unit]).map_err(|failure| failure.log)?.kernels;
    let names = kernels.iter().map(|kernel| kernel.name.as_str()).collect::<Vec<_>>().join(", ");
    let wanted = String::from_utf8_lossy(request.kernel.get());
    kernels.retain(|kernel| wanted.is_empty() || kernel.name == wanted);
    match kernels.is_empty() {
        true if names.is_empty() => Err("there are no kernels".to_owned()),
        true => Err(format!("there is no kernel {wanted:?}; there are: {names}")),
        false => Ok(kernels.into_iter().map(|kernel| kernel.shader).collect()),
    }
}

fn emit_kernels(kernels: Vec<ComputeShader>, isa: Isa, form: &[u8]) -> Result<Vec<u8>, String> {
    let (mut output, are_several) = (Vec::new(), kernels.len() > 1);
    if are_several && form == b"bin" {
        return Err("there are several kernels: choose one with --kernel".to_owned());
    }
    for kernel in kernels {
        let name = kernel.name.clone();
        if are_several {
            output.extend(format!("; kernel {name}\n").as_bytes());
        }
        output.extend(emit(Code::Kernel(kernel), isa, form).map_err(|reason| format!("kernel '{name}': {reason}"))?);
    }
    Ok(output)
}

#[cfg(feature = "cpu")]
fn emit(code: Code, isa: Isa, form: &[u8]) -> Result<Vec<u8>, String> {
    let compiled = match code {
        Code::Shader(shader) => tepui_driver_cpu::compile(shader, isa)?,
        Code::Kernel(kernel) => tepui_driver_cpu::compile_kernel(kernel, isa)?,
    };
    match form {
        b"ir" => Ok(compiled.ir.into()),
        b"stats" => Ok(compiled.stats.into()),
        _ if isa == Isa::Interp => Err("the interpreter has no machine code: emit ir or stats".to_owned()),
        b"asm" => Ok(compiled.asm.into()),
        _ => Ok(compiled.code),
    }
}

#[cfg(not(feature = "cpu"))]
fn emit(_: Code, _: Isa, _: &[u8]) -> Result<Vec<u8>, String> {
    Err("this build has no CPU driver".to_owned())
}
