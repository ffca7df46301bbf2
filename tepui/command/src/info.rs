//! `tepui info`.

use std::io::{self, Write};

use anyhow::Result;
use opencl_sys::{CL_DEVICE_EXTENSIONS, CL_DEVICE_VERSION};

use crate::api::{self, Api, text};
use crate::environment::Choice;
use crate::opencl::OpenCl;
use crate::{contents, system};

/// A library, Debian's package for it, and what needs it.
const SYSTEM_LIBRARIES: [(&str, &str, &str); 3] = [
    ("libxcb.so.1", "libxcb1", "X11 windows"),
    ("libX11-xcb.so.1", "libx11-xcb1", "X11 windows made with Xlib"),
    ("libwayland-client.so.0", "libwayland-client0", "Wayland windows"),
];

pub fn run(choice: &Choice) -> Result<()> {
    let library = choice.open()?;
    let drivers = library.check()?;
    let gl = Api::load(&library)?;
    let cl = OpenCl::open(&library)?;
    let cl_text = |name| cl.as_ref().map_or(Ok("none".to_owned()), |cl| cl.text(name));
    let display = gl.open_pbuffer([1, 1], 0)?;
    // SAFETY: the context is current, and these names all give C strings.
    let (egl_string, gl_string) =
        unsafe { (|name| text((gl.eglQueryString)(display, name)), |name| text((gl.glGetString)(name))) };
    let describe = || [api::GL_VERSION, api::GL_SHADING_LANGUAGE_VERSION, api::GL_EXTENSIONS].map(gl_string);
    let [es_version, es_language, es_extensions] = describe();
    gl.open_desktop(display)?;
    let [version, language, extensions] = describe();

    let missing: Vec<_> = (SYSTEM_LIBRARIES.iter().filter(|(name, ..)| !system::has(name)))
        .map(|(name, package, user)| format!("{name} (Debian's {package}), for {user}"))
        .collect();
    let stood_in: Vec<_> = system::needed_stand_ins().flat_map(|group| group.libraries).copied().collect();

    let rows = [
        ("Tepui", env!("CARGO_PKG_VERSION").to_owned()),
        ("Library", library.folder.join(contents::LIBRARY).display().to_string()),
        ("Drivers", drivers),
        ("Vulkan devices", library.vulkan_devices().unwrap_or_else(|reason| format!("none: {reason}"))),
        ("Renderer", gl_string(api::GL_RENDERER)),
        ("EGL", egl_string(api::EGL_VERSION)),
        ("GL", version),
        ("GLSL", language),
        ("ES", es_version),
        ("GLSL ES", es_language),
        ("OpenCL", cl_text(CL_DEVICE_VERSION)?),
        ("Stands in for", if stood_in.is_empty() { "nothing".to_owned() } else { stood_in.join(", ") }),
        ("Missing", if missing.is_empty() { "nothing".to_owned() } else { missing.join("; ") }),
        ("EGL extensions", egl_string(api::EGL_EXTENSIONS)),
        ("GL extensions", extensions),
        ("ES extensions", es_extensions),
        ("CL extensions", cl_text(CL_DEVICE_EXTENSIONS)?),
    ];
    Ok(rows.iter().try_for_each(|(name, value)| writeln!(io::stdout(), "{:16}{value}", format!("{name}:")))?)
}
