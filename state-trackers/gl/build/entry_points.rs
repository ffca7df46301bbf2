//! Writes each command's C function, and the table that finds them by name.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Error, Write};

use crate::emit::{has, implemented, is_deprecated, name_list};
use crate::registry::{Command, Declaration, Registry, without_suffix};
use crate::supported::CONDITIONAL_COMMANDS;
use crate::{attributes, listing};

/// The window system exports its own wrappers of these.
const WRAPPED: [&str; 3] = ["glFinish", "glFlush", "glViewport"];
/// The starts of the names of commands that make objects or give them memory.
const GROWING: &str = "BufferData BufferStorage Compile CompressedTexImage CopyTexImage Create FenceSync Gen Link \
    ObjectLabel ProgramBinary ProgramString RenderbufferStorage ShaderSource TexImage TexStorage";
const EXPORTED: &str = "#[unsafe(no_mangle)]";

fn rust_type(declaration: &Declaration) -> String {
    let base = match declaration.base_type {
        None if declaration.pointer_depth == 0 => "()",
        None | Some("GLchar" | "GLcharARB" | "GLubyte" | "GLboolean") => "u8",
        Some("GLenum" | "GLuint" | "GLbitfield" | "GLhandleARB") => "u32",
        Some("GLint" | "GLsizei") => "i32",
        Some("GLint64") => "i64",
        Some("GLuint64") => "u64",
        Some("GLfloat") => "f32",
        Some("GLdouble") => "f64",
        Some("GLbyte") => "i8",
        Some("GLshort") => "i16",
        Some("GLushort") => "u16",
        Some("GLfixed" | "GLclampx") => "api::Fixed",
        Some("GLintptr" | "GLsizeiptr") => "isize",
        Some("GLsync" | "GLeglImageOES") => "usize",
        Some("GLDEBUGPROC") => "Option<DebugProc>",
        Some(other) => panic!("no Rust type for {other}"),
    };
    match (declaration.pointer_depth, declaration.is_const) {
        (0, _) => base.into(),
        (1, true) => format!("In<{base}>"),
        (1, false) => format!("Out<{base}>"),
        (_, true) => format!("In<In<{base}>>"),
        (_, false) => "Out<usize>".into(),
    }
}

fn is_boolean(declaration: &Declaration) -> bool {
    declaration.base_type == Some("GLboolean") && declaration.pointer_depth == 0
}

/// `glVertexAttribIPointer` becomes `vertex_attrib_i_pointer`, and `glTexImage3DOES` `tex_image3d`.
pub fn function_name(command: &str) -> String {
    let letters = &without_suffix(command).as_bytes()[2..];
    let mut name = String::new();
    for (i, letter) in letters.iter().enumerate() {
        let starts_word = i > 0
            && letter.is_ascii_uppercase()
            && (letters[i - 1].is_ascii_lowercase() || letters.get(i + 1).is_some_and(u8::is_ascii_lowercase));
        if starts_word {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase().into());
    }
    name
}

/// Most commands serve every API alike, so each API's own set of enums is enforced here.
fn enum_check(command: &Command) -> String {
    // Draws check their few by themselves, and the registry names neither every texture unit nor our binary format.
    let is_draw = listing::is_draw(command.result.name) || command.result.name == "glBegin";
    let is_checked = |p: &Declaration| {
        p.base_type == Some("GLenum") && p.pointer_depth == 0 && !["texture", "binaryFormat"].contains(&p.name)
    };
    let checked = command.parameters.iter().enumerate().filter(|(_, parameter)| !is_draw && is_checked(parameter));
    checked.map(|(i, _)| format!("context.version.check_enum(p{i})?; ")).collect()
}

fn sets_attribute(name: &str) -> bool {
    attributes::form(name).is_some() && !listing::starts_with_any(&name[2..], "Eval Raster Window")
}

/// Reading the floating-point mode would slow these commands, which compute nothing by themselves. What
/// they set off, such as a draw, sets the mode where it needs to.
fn only_moves_numbers(command: &Command) -> bool {
    let name = command.result.name;
    let has_singles = command.parameters.last().is_some_and(|last| last.base_type == Some("GLfloat"));
    sets_attribute(name) && has_singles
        || listing::is_draw(name)
        || listing::starts_with_any(&name[2..], "ActiveTexture Begin Bind Disable Enable End Uniform UseProgram")
}

/// The parameters, and the result.
fn signature(command: &Command) -> (String, String) {
    let parameters =
        command.parameters.iter().enumerate().map(|(i, parameter)| format!("p{i}: {}, ", rust_type(parameter)));
    (parameters.collect(), if command.result.pointer_depth > 0 { "usize".into() } else { rust_type(&command.result) })
}

fn entry_point(
    out: &mut String,
    registry: &Registry,
    command: &Command,
    providers: &BTreeSet<&str>,
) -> Result<(), Error> {
    let name = command.result.name;
    let ((parameters, result), mut arguments) = (signature(command), String::new());
    for (i, parameter) in command.parameters.iter().enumerate() {
        write!(arguments, ", p{i}{}", if is_boolean(parameter) { " != 0" } else { "" })?;
    }
    let failure = match (name, result.as_str()) {
        ("glClientWaitSync", _) => "gl::WAIT_FAILED",
        ("glGetUniformBlockIndex", _) => "gl::INVALID_INDEX",
        ("glRenderMode", _) => "0",
        (_, "i32") => "-1",
        (_, "()") => "()",
        _ => "0",
    };
    let conversion = if is_boolean(&command.result) { ".map(u8::from)" } else { "" };
    let call = attributes::call(command).unwrap_or_else(|| {
        format!("{}api::{}(context{arguments}){conversion}", enum_check(command), function_name(name))
    });
    let is_for_desktop = providers.iter().any(|provider| has(registry, "gl", provider));
    let detour = if is_for_desktop { listing::detour(command, &call, &arguments) } else { String::new() };
    let providers: Vec<_> = providers.iter().map(|provider| format!("Features::{}", &provider[3..])).collect();
    let mode = if only_moves_numbers(command) { "" } else { "let _mode = float_mode::Guard::if_needed(); " };
    let room = if listing::starts_with_any(&name[2..], GROWING) { "heap::check()?; " } else { "" };
    let may_share = !sets_attribute(name);
    let export = if WRAPPED.contains(&name) { "" } else { EXPORTED };
    writeln!(
        out,
        "{export} #[inline(never)] unsafe extern \"C\" fn {name}({parameters}) -> {result} {{\n    \
         dispatch::<_, {may_share}>({name:?}, const {{ Features::NONE.union({}) }}, {failure}, move |context| {{ {mode}{room}{detour}{call} }})\n}}",
        providers.join(").union("),
    )
}

pub fn all(registry: &Registry) -> Result<String, Error> {
    let mut providers = BTreeMap::<&str, BTreeSet<&str>>::new();
    let mut implemented_as = BTreeMap::new();
    for feature in implemented().filter_map(|name| registry.feature(name)) {
        for &name in feature.commands.iter().filter(|name| !CONDITIONAL_COMMANDS.contains(name)) {
            let provider = if is_deprecated(registry, feature, name) { "GL_ARB_compatibility" } else { feature.name };
            providers.entry(registry.canonical(name)).or_default().insert(provider);
            implemented_as.insert(registry.unaliased(name), registry.canonical(name));
            implemented_as.insert(registry.canonical(name), registry.canonical(name));
        }
    }
    let mut out = String::new();
    for (name, providers) in &providers {
        entry_point(&mut out, registry, &registry.commands[name], providers)?;
    }

    writeln!(out, "static COMMANDS: NameList = {};", name_list(registry.commands.keys().copied()))?;
    let mut addresses = String::new();
    for (index, &name) in registry.commands.keys().enumerate() {
        let function = implemented_as.get(registry.unaliased(name)).copied();
        match function {
            _ if providers.contains_key(name) => {}
            Some(function) => alias(&mut out, name, &registry.commands[function])?,
            // In every C calling convention of interest the caller pops the arguments, so this suits any signature.
            None => writeln!(out, "{EXPORTED} extern \"C\" fn {name}() -> usize {{ refuse({index}) }}")?,
        }
        writeln!(addresses, "        {index} => {} as _,", function.unwrap_or(name))?;
    }
    writeln!(out, "pub fn address(command: usize) -> *mut c_void {{\n    match command {{\n{addresses}")?;
    Ok(out + "        _ => ptr::null_mut(),\n    }\n}\n")
}

/// For a program that links to another name of `command`.
fn alias(out: &mut String, name: &str, command: &Command) -> Result<(), Error> {
    let ((parameters, result), function) = (signature(command), command.result.name);
    let arguments: String = (0..command.parameters.len()).map(|i| format!("p{i}, ")).collect();
    writeln!(
        out,
        "{EXPORTED} unsafe extern \"C\" fn {name}({parameters}) -> {result} {{ unsafe {{ {function}({arguments}) }} }}"
    )
}
