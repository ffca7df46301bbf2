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
        let registry = Registry::new(api, version, profile, Fallbacks::None, extensions);
        registry.write_bindings(GlobalGenerator, &mut file)?;
        if api == Api::Gl {
            std::fs::write(out.join("desktop_calls.rs"), random_calls(&registry))?;
        }
        file.flush()?;
    }
    Ok(())
}

/// A table with a call of each command, whose arguments are drawn by their types.
fn random_calls(registry: &Registry) -> String {
    let values = |names: &mut dyn Iterator<Item = &String>| -> String {
        let known = names.filter(|&name| registry.enums.iter().any(|each| each.ident == *name && each.ty == "GLenum"));
        known.map(|name| format!("gl::{name},")).collect()
    };
    let mut table =
        format!("pub const ENUMS: &[u32] = &[{}];", values(&mut registry.enums.iter().map(|each| &each.ident)));
    table += "pub const CALLS: &[(&str, Call)] = &[";
    // A callback would be called, a real would make transfers large, and a list that calls itself twice never ends.
    let is_safe =
        |name: &str| !["DebugMessageCallback", "PixelStoref", "CallList"].iter().any(|start| name.starts_with(start));
    for command in registry.cmds.iter().filter(|command| is_safe(&command.proto.ident)) {
        let name = &command.proto.ident;
        // The numbers of these lead into client memory, or are an amount of work.
        let stays_small = command.params.iter().any(|parameter| parameter.ty.starts_with('*'))
            || ["Draw", "ArrayElement", "PixelStore", "EvalMesh"].iter().any(|start| name.starts_with(start));
        let integer = if stays_small { "a.small()" } else { "a.integer()" };
        let argument = |parameter: &gl_generator::Binding| {
            let group = parameter.group.as_ref().and_then(|group| registry.groups.get(group));
            let symbol = || format!("a.symbol(&[{}]) as _,", values(&mut group.iter().flat_map(|group| &group.enums)));
            match &*parameter.ty {
                ty if ty.matches("*const").count() == 2 => "a.pointers.as_ptr() as _,".into(),
                ty if ty.contains("*mut") => "a.output.as_mut_ptr() as _,".into(),
                ty if ty.starts_with("*const") => "a.input.as_ptr() as _,".into(),
                "types::GLenum" | "types::GLbitfield" => symbol(),
                _ if parameter.ident == "internalformat" => symbol(),
                "types::GLfloat" | "types::GLdouble" => "a.real() as _,".into(),
                "types::GLuint" | "types::GLuint64" => format!("{integer}.abs() as _,"),
                _ => format!("{integer} as _,"),
            }
        };
        let arguments: String = command.params.iter().map(argument).collect();
        table += &format!("({name:?}, |a| unsafe {{ gl::{name}({arguments}); }}),\n");
    }
    table + "];"
}
