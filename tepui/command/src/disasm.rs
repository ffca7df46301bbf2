//! `tepui disasm`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::library::Library;

#[derive(clap::Args)]
pub struct Arguments {
    /// Raw machine code, which starts with its control-flow instructions, or a saved stream
    file: PathBuf,
    /// The chip that machine code is for, such as rv770, barts or cayman
    #[arg(long)]
    chip: Option<String>,
}

pub fn run(Arguments { file, chip }: &Arguments) -> Result<()> {
    let binary = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let listing = Library::open()?.disassemble(chip.as_deref().unwrap_or_default(), &binary);
    Ok(io::stdout().write_all(&listing.with_context(|| file.display().to_string())?)?)
}
