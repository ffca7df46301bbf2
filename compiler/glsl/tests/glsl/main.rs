//! The compiler and the linker, through their public interface.

mod builtins;
mod corpus;
mod desktop;
mod errors;
mod execution;
mod linking;
mod machine;
mod robustness;

use tepui_glsl::{CompileOptions, Extensions, Failure, LinkOptions, Profile, Program, Stage, Unit};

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

/// Compiles and links any units for a desktop context, and checks the IR.
fn link_desktop(
    profile: Profile,
    sources: &[(Stage, impl AsRef<str>)],
    options: &LinkOptions,
) -> Result<Program, Failure> {
    let compile_options = CompileOptions { profile, limits: options.limits, extensions: Extensions::all() };
    let units = sources
        .iter()
        .map(|(stage, source)| tepui_glsl::compile(*stage, &[source.as_ref().as_bytes()], &compile_options));
    let units = units.collect::<Result<Vec<_>, _>>()?;
    let program = tepui_glsl::link(&Vec::from_iter(&units), &LinkOptions { profile, ..*options })?;
    for shader in
        [&program.vertex, &program.fragment].into_iter().flatten().chain(program.geometry.iter().map(|g| &g.shader))
    {
        tepui_ir::validate(&shader.module).unwrap();
        assert_eq!(shader.inputs.len(), shader.module.main().params.len());
    }
    Ok(program)
}
