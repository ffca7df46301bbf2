//! `tepui compile`.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::abi::{Bytes, CompileRequest};
use crate::library::Library;

#[derive(clap::Args)]
pub struct Arguments {
    /// A GLSL ES shader
    file: PathBuf,
    /// What to compile it for
    #[arg(long, value_parser = ["interp", "avx2", "avx512"])]
    target: String,
    /// What to write to standard output
    #[arg(long, value_parser = ["ir", "asm", "bin", "stats"], default_value = "ir")]
    emit: String,
    /// The shader's stage, if the file's name does not end in .vert or .frag
    #[arg(long, value_parser = ["vertex", "fragment"])]
    stage: Option<String>,
}

pub fn run(Arguments { file, target, emit, stage }: &Arguments) -> Result<()> {
    let stage = match (stage, file.extension().and_then(|extension| extension.to_str())) {
        (Some(stage), _) => stage,
        (None, Some("vert")) => "vertex",
        (None, Some("frag")) => "fragment",
        _ => bail!("{} does not end in .vert or .frag: give --stage", file.display()),
    };
    ensure!(emit != "bin" || !io::stdout().is_terminal(), "machine code is not for a terminal: redirect the output");
    let source = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let [stage, target, emit] = [stage, target, emit].map(|word| Bytes::new(word.as_bytes()));
    let output = Library::open()?.compile(&CompileRequest { source: Bytes::new(&source), stage, target, emit });
    Ok(io::stdout().write_all(&output.with_context(|| file.display().to_string())?)?)
}
