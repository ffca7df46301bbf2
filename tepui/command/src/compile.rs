//! `tepui compile`.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::abi::{Bytes, CompileRequest};
use crate::library::Library;

#[derive(clap::Args)]
pub struct Arguments {
    /// A GLSL or GLSL ES shader, a piglit .shader_test file, or OpenCL C source
    file: PathBuf,
    /// What to compile it for: interp, avx2, avx512, spirv, or a Radeon such as r600:barts
    #[arg(long)]
    target: String,
    /// What to write to standard output
    #[arg(long, value_parser = ["ir", "asm", "bin", "stats"], default_value = "ir")]
    emit: String,
    /// What the file holds, if its name does not end in .vert, .frag or .cl; or one stage of a .shader_test
    #[arg(long, value_parser = ["vertex", "geometry", "copy", "fragment", "kernel"])]
    stage: Option<String>,
    /// Radeon: leave work that is the same for a whole draw in the shader
    #[arg(long)]
    no_preamble: bool,
    /// OpenCL C: compile only this kernel
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// OpenCL C: define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// OpenCL C: look for headers in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    includes: Vec<String>,
    /// OpenCL C: other build options, such as -cl-std=CL3.0
    #[arg(last = true, value_name = "OPTION")]
    options: Vec<String>,
}

impl Arguments {
    /// As `clBuildProgram` takes them. Headers are first looked for beside the file.
    fn build_options(&self) -> String {
        let folder = self.file.parent().map(|folder| folder.to_string_lossy()).filter(|folder| !folder.is_empty());
        let includes = folder.as_deref().into_iter().chain(self.includes.iter().map(String::as_str));
        let words = (includes.flat_map(|folder| ["-I", folder]))
            .chain(self.defines.iter().flat_map(|define| ["-D", define]))
            .chain(self.options.iter().map(String::as_str));
        // A backslash escapes only a space or a quotation mark, so a newline may safely follow one.
        words.map(|word| format!("\"\"{}\n", word.replace('"', "\\\"").replace(char::is_whitespace, "\\ "))).collect()
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { file, target, emit, stage, no_preamble, kernel, defines, includes, options } = arguments;
    let extension = file.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase);
    let extension = extension.as_deref();
    let is_program = extension == Some("shader_test") && stage.as_deref() != Some("kernel");
    let stage = match (stage, extension) {
        (Some(stage), _) => stage,
        (None, Some("shader_test")) => "",
        (None, Some("vert")) => "vertex",
        (None, Some("frag")) => "fragment",
        (None, Some("cl")) => "kernel",
        _ => bail!("{} does not end in .vert, .frag, .shader_test or .cl: give --stage", file.display()),
    };
    let has_options = kernel.is_some() || [defines, includes, options].iter().any(|list| !list.is_empty());
    ensure!(stage == "kernel" || !has_options, "--kernel, -D, -I and build options are only for OpenCL C");
    ensure!(!no_preamble || target.starts_with("r600:"), "--no-preamble is only for a Radeon");
    ensure!(emit != "bin" || !io::stdout().is_terminal(), "machine code is not for a terminal: redirect the output");
    let source = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let options = arguments.build_options();
    let [stage, options, kernel, target, emit] =
        [stage, &options, kernel.as_deref().unwrap_or_default(), target, emit].map(|word| Bytes::new(word.as_bytes()));
    let request = CompileRequest {
        source: Bytes::new(&source),
        is_program,
        stage,
        options,
        kernel,
        target,
        emit,
        preamble: !no_preamble,
    };
    let output = Library::open()?.compile(&request);
    Ok(io::stdout().write_all(&output.with_context(|| file.display().to_string())?)?)
}
