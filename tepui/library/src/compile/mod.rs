//! `tepui compile`: from source, through a front end, to one target's output.

mod cpu;
mod r600;
mod shader_test;
#[cfg(feature = "vulkan")]
mod spirv;

use tepui_glsl::{CompileOptions, Extensions, Limits, LinkOptions, Profile, Unit};
use tepui_ir::{ComputeShader, GeometryShader, Shader, Stage};

use crate::abi::CompileRequest;

/// One shader or kernel, in every form.
struct Output {
    ir: String,
    stats: String,
    /// The listing and the code; the interpreter has neither.
    machine: Option<(String, Vec<u8>)>,
}

/// The form of `--emit stats`.
fn table(counts: &[(&str, usize)]) -> String {
    counts.iter().map(|(name, count)| format!("{name} {count}\n")).collect()
}

trait Backend {
    fn language(&self) -> tepui_clc::Target;
    fn shader(&self, shader: Shader) -> Result<Output, String>;
    fn kernel(&self, kernel: ComputeShader) -> Result<Output, String>;

    /// Each shader with its stage's name.
    fn program(&self, vertex: Shader, geometry: Option<GeometryShader>, fragment: Shader) -> Result<Stages, String> {
        if geometry.is_some() {
            return Err("a geometry shader can be compiled only for a Radeon or for spirv".to_owned());
        }
        Ok(vec![("vertex", self.shader(vertex)?), ("fragment", self.shader(fragment)?)])
    }
}

type Stages = Vec<(&'static str, Output)>;

pub fn run(request: &CompileRequest) -> Result<Vec<u8>, String> {
    let target = String::from_utf8_lossy(request.target.get());
    let backend = match target.strip_prefix("r600:") {
        Some(chip) => r600::backend(chip, request.preamble)?,
        #[cfg(feature = "vulkan")]
        None if target == "spirv" => Box::new(spirv::Spirv),
        #[cfg(not(feature = "vulkan"))]
        None if target == "spirv" => return Err("this build has no Vulkan driver".to_owned()),
        None => cpu::backend(target.parse().map_err(|_| {
            format!("unknown target `{target}`; the targets are interp, avx2, avx512, spirv and r600:CHIP")
        })?)?,
    };
    let outputs = outputs(request, &*backend).map_err(|reason| format!("for {target}: {reason}"))?;
    let (mut bytes, are_several) = (Vec::new(), outputs.len() > 1);
    for (title, output) in outputs {
        if are_several {
            bytes.extend(format!("; {title}\n").as_bytes());
        }
        bytes.extend(match (request.emit.get(), output.machine) {
            (b"ir", _) => output.ir.into(),
            (b"stats", _) => output.stats.into(),
            (_, None) => return Err("the interpreter has no machine code: emit ir or stats".to_owned()),
            (b"asm", Some((listing, _))) => listing.into(),
            _ if are_several && request.is_program => {
                return Err("there are several stages: choose one with --stage".to_owned());
            }
            _ if are_several => return Err("there are several kernels: choose one with --kernel".to_owned()),
            (_, Some((_, code))) => code,
        });
    }
    Ok(bytes)
}

/// Each with a title.
fn outputs(request: &CompileRequest, backend: &dyn Backend) -> Result<Vec<(String, Output)>, String> {
    let (source, wanted) = (request.source.get(), request.stage.get());
    if request.is_program {
        let sources = shader_test::sources(source)?;
        let units: Vec<Unit> = sources.iter().map(|(stage, source)| glsl(*stage, source)).collect::<Result<_, _>>()?;
        let options = LinkOptions { profile: Profile::Compatibility, limits: limits(), ..Default::default() };
        let linked = tepui_glsl::link(&Vec::from_iter(&units), &options).map_err(|failure| failure.log)?;
        let outputs = match (linked.vertex, linked.geometry, linked.fragment) {
            (Some(vertex), geometry, Some(fragment)) => backend.program(vertex, geometry, fragment)?,
            (_, Some(_), _) => return Err("a geometry shader needs a vertex and a fragment shader".to_owned()),
            (vertex, None, fragment) => {
                let alone =
                    |(name, shader): (_, Option<Shader>)| Some(backend.shader(shader?).map(|code| (name, code)));
                [("vertex", vertex), ("fragment", fragment)].into_iter().filter_map(alone).collect::<Result<_, _>>()?
            }
        };
        let chosen = outputs.into_iter().filter(|(name, _)| wanted.is_empty() || name.as_bytes() == wanted);
        let titled: Vec<_> = chosen.map(|(name, output)| (format!("{name} shader"), output)).collect();
        return if titled.is_empty() { Err("the program lacks that stage".to_owned()) } else { Ok(titled) };
    }
    if wanted != b"kernel" {
        let stage = match wanted {
            b"vertex" => Stage::Vertex,
            b"fragment" => Stage::Fragment,
            _ => return Err("a geometry shader is compiled with its program: give a .shader_test file".to_owned()),
        };
        let shader = tepui_glsl::lower(&glsl(stage, source)?, &limits()).map_err(|failure| failure.log)?;
        return Ok(vec![(String::new(), backend.shader(shader)?)]);
    }
    let compile = |kernel: ComputeShader| {
        let name = kernel.name.clone();
        Ok((format!("kernel {name}"), backend.kernel(kernel).map_err(|reason| format!("kernel '{name}': {reason}"))?))
    };
    kernels(request, &backend.language())?.into_iter().map(compile).collect()
}

/// What every target has.
fn limits() -> Limits {
    Limits {
        max_vertex_uniform_vectors: 4096,
        max_fragment_uniform_vectors: 4096,
        max_varying_vectors: 32,
        max_vertex_output_vectors: 32,
        max_fragment_input_vectors: 32,
        max_draw_buffers: 8,
        ..Limits::default()
    }
}

/// A shader with no `#version` is in GLSL ES 1.00.
fn glsl(stage: Stage, source: &[u8]) -> Result<Unit, String> {
    let profile =
        if shader_test::has_version(&String::from_utf8_lossy(source)) { Profile::Compatibility } else { Profile::Es };
    let options = CompileOptions { profile, limits: limits(), extensions: Extensions::all() };
    tepui_glsl::compile(stage, &[source], &options)
        .inspect(|unit| eprint!("{}", unit.log()))
        .map_err(|failure| failure.log)
}

/// The one that is named, or else all of them.
fn kernels(request: &CompileRequest, target: &tepui_clc::Target) -> Result<Vec<ComputeShader>, String> {
    let options = tepui_clc::Options::parse(&String::from_utf8_lossy(request.options.get()))?;
    let unit = tepui_clc::compile(request.source.get(), &options, target, &mut tepui_cl::read_header);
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
