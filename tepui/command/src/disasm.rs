//! `tepui disasm`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::library::Library;

#[derive(clap::Args)]
pub struct Arguments {
    /// Raw machine code, which starts with its control-flow instructions
    file: PathBuf,
    /// The chip that it is for, such as rv770, barts or cayman
    #[arg(long)]
    chip: String,
}

pub fn run(Arguments { file, chip }: &Arguments) -> Result<()> {
    let binary = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let listing = Library::open()?.disassemble(chip, &binary);
    Ok(io::stdout().write_all(&listing.with_context(|| file.display().to_string())?)?)
}
