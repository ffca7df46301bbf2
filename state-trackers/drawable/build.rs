//! Writes the constants of EGL and GLX from the Khronos registry.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    for (file, xml) in [("egl.rs", khronos_api::EGL_XML), ("glx.rs", khronos_api::GLX_XML)] {
        let registry = roxmltree::Document::parse(str::from_utf8(xml)?)?;
        let constants: String = registry
            .descendants()
            .filter(|node| node.has_tag_name("enum") && !node.has_attribute("type"))
            .filter_map(|node| Some((node.attribute("name")?, node.attribute("value")?)))
            .filter(|(_, value)| value.starts_with(|first: char| first.is_ascii_digit()))
            .map(|(name, value)| format!("pub const {name}: i32 = {value}_i64 as i32;\n"))
            .collect();
        fs::write(Path::new(&env::var("OUT_DIR")?).join(file), constants)?;
    }
    Ok(())
}
