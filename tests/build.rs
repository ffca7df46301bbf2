//! Generates the bindings from the Khronos registry, with a generator that the stack does not use.

#[path = "../state-trackers/gl/build/supported.rs"]
#[allow(dead_code, reason = "only the extensions matter here")]
mod supported;

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use gl_generator::{Api, Fallbacks, GlobalGenerator, Profile, Registry};

const EGL_EXTENSIONS: &[&str] = &[
    "EGL_EXT_device_base",
    "EGL_EXT_platform_base",
    "EGL_EXT_platform_device",
    "EGL_KHR_create_context",
    "EGL_KHR_fence_sync",
    "EGL_KHR_image_base",
    "EGL_KHR_platform_x11",
    "EGL_KHR_swap_buffers_with_damage",
    "EGL_MESA_platform_surfaceless",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let mut desktop = [supported::DESKTOP_EXTENSIONS, supported::COMPATIBILITY_EXTENSIONS].concat();
    // The registry does not list these for desktop OpenGL. They have no commands.
    desktop.retain(|name| {
        !["GL_EXT_texture_edge_clamp", "GL_EXT_texture_rectangle", "GL_EXT_texture_compression_dxt1"].contains(name)
    });
    for (file, api, version, profile, extensions) in [
        ("gl.rs", Api::Gles2, (3, 2), Profile::Core, supported::ES_EXTENSIONS),
        ("desktop.rs", Api::Gl, (3, 3), Profile::Compatibility, &desktop[..]),
        ("gl1.rs", Api::Gles1, (1, 0), Profile::Compatibility, supported::ES1_EXTENSIONS),
        ("egl.rs", Api::Egl, (1, 5), Profile::Core, EGL_EXTENSIONS),
    ] {
        let mut file = BufWriter::new(File::create(out.join(file))?);
        Registry::new(api, version, profile, Fallbacks::None, extensions).write_bindings(GlobalGenerator, &mut file)?;
        file.flush()?;
    }
    Ok(())
}
