//! Writes EGL's constants from the Khronos registry.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let registry = roxmltree::Document::parse(str::from_utf8(khronos_api::EGL_XML)?)?;
    let constants: String = registry
        .descendants()
        .filter(|node| node.has_tag_name("enum") && !node.has_attribute("type"))
        .filter_map(|node| Some((node.attribute("name")?, node.attribute("value")?)))
        .filter(|(_, value)| !value.starts_with("EGL_CAST"))
        .map(|(name, value)| format!("pub const {name}: i32 = {value}_i64 as i32;\n"))
        .collect();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("constants.rs"), constants)?)
}
