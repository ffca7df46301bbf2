//! The R600 compiler as a target of `tepui compile`.

use tepui_ir::{ComputeShader, GeometryShader, Shader};
use tepui_translators::r600::{self, Binary, Chip, Options};

use super::{Backend, Output, Stages, table};

pub fn backend(chip: &str, preamble: bool) -> Result<Box<dyn Backend>, String> {
    let chip = chip.parse::<Chip>().map_err(|unknown| unknown.to_string())?;
    Ok(Box::new(Radeon(Options { preamble, ..Options::new(chip) })))
}

struct Radeon(Options);

fn output(ir: String, binary: Binary) -> Output {
    let counts = [
        ("groups", binary.groups()),
        ("gprs", binary.gprs as usize),
        ("fetches", binary.fetches()),
        ("stack", binary.stack_entries as usize),
        ("scratch", binary.scratch_vec4s as usize),
        ("dwords", binary.dwords()),
    ];
    Output { ir, stats: table(&counts), machine: Some((binary.listing(), binary.bytes)) }
}

/// As the passes that all targets share leave it.
fn optimized(mut shader: Shader) -> Result<String, String> {
    tepui_opt::optimize_shader(&mut shader).map_err(|error| error.0)?;
    Ok(shader.module.to_string())
}

impl Backend for Radeon {
    fn language(&self) -> tepui_clc::Target {
        tepui_cl::compiler_target(32, false)
    }

    fn shader(&self, shader: Shader) -> Result<Output, String> {
        let ir = optimized(shader.clone())?;
        Ok(output(ir, r600::compile_shader(shader, self.0).map_err(|error| error.to_string())?.binary))
    }

    fn program(&self, vertex: Shader, geometry: Option<GeometryShader>, fragment: Shader) -> Result<Stages, String> {
        let (vertex_ir, fragment_ir) = (optimized(vertex.clone())?, optimized(fragment.clone())?);
        let geometry_ir = geometry.as_ref().map(|geometry| optimized(geometry.shader.clone())).transpose()?;
        let program = r600::link(vertex, geometry, fragment, &[]).and_then(|linked| linked.compile(self.0));
        let program = program.map_err(|error| error.to_string())?;
        let mut stages = vec![("vertex", output(vertex_ir, program.vertex.binary))];
        if let Some((ir, geometry)) = geometry_ir.zip(program.geometry) {
            stages.push(("geometry", output(ir, geometry.shader.binary)));
            stages.push(("copy", output(String::new(), geometry.copy.binary)));
        }
        stages.push(("fragment", output(fragment_ir, program.fragment.binary)));
        Ok(stages)
    }

    fn kernel(&self, kernel: ComputeShader) -> Result<Output, String> {
        let mut shared = kernel.clone();
        tepui_opt::optimize_kernel(&mut shared).map_err(|error| error.0)?;
        let compiled = r600::compile_kernel(kernel, self.0.chip).map_err(|error| error.to_string())?;
        Ok(output(shared.module.to_string(), compiled.binary))
    }
}
