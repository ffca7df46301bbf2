//! The compiler and the linker, through their public interface.

mod builtins;
mod corpus;
mod errors;
mod execution;
mod linking;
mod machine;
mod robustness;

use tepui_glsl::{CompileOptions, Extensions, Failure, LinkOptions, Program, Stage, Unit};

/// A whole GLSL ES 3.00 shader, from what follows its first lines.
fn es3(text: &str) -> String {
    format!("#version 300 es\nprecision highp float; precision highp int;\n{text}")
}

fn compile(stage: Stage, source: impl AsRef<[u8]>) -> Result<Unit, Failure> {
    let options = CompileOptions { extensions: Extensions::all(), ..CompileOptions::default() };
    tepui_glsl::compile(stage, &[source.as_ref()], &options)
}

/// Compiles and links, and checks the IR.
fn link_with(vertex: &str, fragment: &str, options: &LinkOptions) -> Result<Program, Failure> {
    let program = tepui_glsl::link(&[&compile(Stage::Vertex, vertex)?, &compile(Stage::Fragment, fragment)?], options)?;
    for shader in [&program.vertex.as_ref().unwrap(), &program.fragment.as_ref().unwrap()] {
        tepui_ir::validate(&shader.module).unwrap_or_else(|error| panic!("{error}\n{vertex}\n{fragment}"));
        assert_eq!(shader.inputs.len(), shader.module.main().params.len());
        assert_eq!(shader.outputs.len(), shader.module.main().result_types.len());
    }
    Ok(program)
}

fn link(vertex: &str, fragment: &str) -> Result<Program, Failure> {
    link_with(vertex, fragment, &LinkOptions::default())
}
