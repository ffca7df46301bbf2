//! Writes the generated Rust.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Error, Write};

use crate::registry::{Command, Declaration, Feature, Registry, without_suffix};
use crate::supported::{CONDITIONAL_COMMANDS, ES1_EXTENSIONS, EXTENSIONS, VERSIONS};

fn implemented() -> impl Iterator<Item = &'static &'static str> {
    VERSIONS.iter().chain(EXTENSIONS).chain(ES1_EXTENSIONS)
}

/// The registry's names of the APIs that have one of our versions or extensions.
fn apis_of<'a>(registry: &'a Registry<'a>, name: &str) -> &'a [&'a str] {
    match registry.feature(name) {
        _ if ES1_EXTENSIONS.contains(&name) => &["gles1"],
        Some(feature) => &feature.apis,
        // Those that the registry crate lacks are all for OpenGL ES 2, and add no command or enum.
        None => &["gles2"],
    }
}

/// Every version and extension, implemented or not, of the APIs that the tracker has.
fn features_of_our_apis<'a>(registry: &'a Registry<'a>) -> impl Iterator<Item = &'a Feature<'a>> {
    let apis: Vec<_> = VERSIONS.iter().filter_map(|name| registry.feature(name)).map(|v| v.apis[0]).collect();
    registry.features.iter().filter(move |feature| feature.apis.iter().any(|api| apis.contains(api)))
}

/// One string and its cut points, which unlike a table of strings costs the loader no relocations.
fn name_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let (mut text, mut bounds) = (String::new(), vec![0]);
    for name in names {
        text += name;
        bounds.push(text.len());
    }
    format!("NameList {{ text: {text:?}, bounds: &{bounds:?} }}")
}

pub fn enums(registry: &Registry) -> Result<String, Error> {
    let (mut out, mut seen, mut names) = (String::new(), BTreeSet::new(), BTreeMap::new());
    for &name in features_of_our_apis(registry).flat_map(|feature| &feature.enums) {
        if let Some(&value) = registry.enums.get(name)
            && !name[3..].starts_with(|c: char| c.is_ascii_digit())
            && seen.insert(name)
        {
            writeln!(out, "pub const {}: u32 = {value:#x};", &name[3..])?;
            // Small values and bits have many meanings, so messages show them as numbers.
            if value > 0xff && !name.contains("_BIT_") && !name.ends_with("_BIT") {
                names.entry(value).or_insert(name);
            }
        }
    }
    let of_es1 = implemented().filter(|name| apis_of(registry, name).contains(&"gles1"));
    let of_es1 = of_es1.filter_map(|name| registry.feature(name)).flat_map(|feature| &feature.enums);
    let of_es1: BTreeSet<_> = of_es1.filter_map(|name| registry.enums.get(name)).collect();
    writeln!(out, "/// Sorted.\npub static OF_ES1: &[u32] = &{:?};", Vec::from_iter(of_es1))?;
    writeln!(out, "static NAMED_VALUES: &[u32] = &{:?};", names.keys().collect::<Vec<_>>())?;
    writeln!(out, "static NAMES: NameList = {};", name_list(names.values().copied()))?;
    Ok(out)
}

pub fn features(registry: &Registry) -> Result<String, Error> {
    let mut out = String::from("#[allow(dead_code, non_upper_case_globals)]\nimpl Features {\n");
    for (bit, name) in implemented().enumerate() {
        writeln!(out, "pub const {}: Self = Self(1 << {bit});", &name[3..])?;
    }
    writeln!(out, "}}\nstatic EXTENSIONS: &[Extension] = &[")?;
    for name in BTreeSet::from_iter(EXTENSIONS.iter().chain(ES1_EXTENSIONS)) {
        let apis = apis_of(registry, name);
        writeln!(out, "Extension {{ name: c{name:?}, flag: Features::{}, apis: &{apis:?} }},", &name[3..])?;
    }
    Ok(out + "];\n")
}

fn rust_type(declaration: &Declaration) -> String {
    let base = match declaration.base_type {
        None if declaration.pointer_depth == 0 => "()",
        None | Some("GLchar" | "GLubyte" | "GLboolean") => "u8",
        Some("GLenum" | "GLuint" | "GLbitfield") => "u32",
        Some("GLint" | "GLsizei") => "i32",
        Some("GLint64") => "i64",
        Some("GLuint64") => "u64",
        Some("GLfloat") => "f32",
        Some("GLshort") => "i16",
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
fn function_name(command: &str) -> String {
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

fn entry_point(
    out: &mut String,
    registry: &Registry,
    command: &Command,
    providers: &BTreeSet<&str>,
) -> Result<(), Error> {
    let name = command.result.name;
    let (mut parameters, mut arguments) = (String::new(), String::new());
    for (i, parameter) in command.parameters.iter().enumerate() {
        write!(parameters, "p{i}: {}, ", rust_type(parameter))?;
        write!(arguments, ", p{i}{}", if is_boolean(parameter) { " != 0" } else { "" })?;
    }
    let result = if command.result.pointer_depth > 0 { "usize".into() } else { rust_type(&command.result) };
    let failure = match (name, result.as_str()) {
        ("glClientWaitSync", _) => "gl::WAIT_FAILED",
        ("glGetUniformBlockIndex", _) => "gl::INVALID_INDEX",
        (_, "i32") => "-1",
        (_, "()") => "()",
        _ => "0",
    };
    // Most commands serve every API alike, so OpenGL ES 1's smaller set of enums is enforced here. Draws take the same.
    let enums =
        command.parameters.iter().enumerate().filter(|(_, p)| p.base_type == Some("GLenum") && p.pointer_depth == 0);
    let enums: Vec<_> = enums.map(|(i, _)| format!("p{i}")).collect();
    let is_in_es1 = providers.iter().any(|provider| apis_of(registry, provider).contains(&"gles1"));
    let is_shared = providers.iter().any(|provider| apis_of(registry, provider).contains(&"gles2"));
    let check = match is_in_es1 && is_shared && !enums.is_empty() && !name.contains("Draw") {
        true => format!("check_enums(context, [{}])?; ", enums.join(", ")),
        false => String::new(),
    };
    let providers: Vec<_> = providers.iter().map(|provider| format!("Features::{}", &provider[3..])).collect();
    let conversion = if is_boolean(&command.result) { ".map(u8::from)" } else { "" };
    writeln!(
        out,
        "unsafe extern \"C\" fn {name}({parameters}) -> {result} {{\n    \
         dispatch({name:?}, {}, {failure}, move |context| {{ {check}api::{}(context{arguments}){conversion} }})\n}}",
        providers.join(" | "),
        function_name(name),
    )
}

pub fn entry_points(registry: &Registry) -> Result<String, Error> {
    let mut providers = BTreeMap::<&str, BTreeSet<&str>>::new();
    let mut implemented_as = BTreeMap::new();
    for feature in implemented().filter_map(|name| registry.feature(name)) {
        for &name in feature.commands.iter().filter(|name| !CONDITIONAL_COMMANDS.contains(name)) {
            providers.entry(registry.canonical(name)).or_default().insert(feature.name);
            implemented_as.insert(registry.unaliased(name), registry.canonical(name));
            implemented_as.insert(registry.canonical(name), registry.canonical(name));
        }
    }
    let mut out = String::new();
    for (name, providers) in &providers {
        entry_point(&mut out, registry, &registry.commands[name], providers)?;
    }

    let plausible: BTreeSet<_> = features_of_our_apis(registry).flat_map(|feature| &feature.commands).collect();
    writeln!(out, "static COMMANDS: NameList = {};", name_list(registry.commands.keys().copied()))?;
    writeln!(out, "pub fn address(command: usize) -> *mut c_void {{\n    match command {{")?;
    for (index, name) in registry.commands.keys().enumerate() {
        if let Some(function) = implemented_as.get(registry.unaliased(name)) {
            writeln!(out, "        {index} => {function} as _,")?;
        } else if plausible.contains(name) {
            writeln!(out, "        {index} => unimplemented::<{index}> as _,")?;
        }
    }
    Ok(out + "        _ => of_another_api as _,\n    }\n}\n")
}
