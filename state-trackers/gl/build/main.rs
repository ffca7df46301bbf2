//! Generates the entry points, enums and feature flags from the Khronos registry.

mod attributes;
mod emit;
mod entry_points;
mod listing;
mod registry;
mod supported;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build");
    let document = roxmltree::Document::parse(std::str::from_utf8(khronos_api::GL_XML)?)?;
    let registry = registry::Registry::read(&document);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("enums.rs"), emit::enums(&registry)?)?;
    fs::write(out.join("features.rs"), emit::features(&registry)?)?;
    fs::write(out.join("entry_points.rs"), entry_points::all(&registry)?)?;
    Ok(())
}
