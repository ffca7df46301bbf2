//! Reads the program of one of piglit's `.shader_test` files.

use tepui_ir::Stage;

const PASSTHROUGH: &str = "#if __VERSION__ >= 130
in vec4 piglit_vertex;
#else
attribute vec4 piglit_vertex;
#endif
void main() { gl_Position = piglit_vertex; }
";

struct Section<'a> {
    name: &'a str,
    /// Of its heading, from 1.
    line: usize,
    text: String,
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    for (index, line) in text.lines().enumerate() {
        match (line.trim_end().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')), sections.last_mut()) {
            (Some(name), _) => sections.push(Section { name, line: index + 1, text: String::new() }),
            (_, Some(section)) => section.text.extend([line, "\n"]),
            _ => {}
        }
    }
    sections
}

/// The directive for a requirement such as `GLSL ES >= 3.00`.
fn version(requirement: &str) -> Option<String> {
    let (language, number) = requirement.split_once(">=")?;
    let (major, minor) = number.trim().split_once('.')?;
    let number = 100 * u32::from(major.parse::<u8>().ok()?) + u32::from(minor.parse::<u8>().ok()?);
    match language.trim() {
        "GLSL ES" if number >= 300 => Some(format!("#version {number} es\n")),
        "GLSL ES" | "GLSL" => Some(format!("#version {number}\n")),
        _ => None,
    }
}

pub fn has_version(shader: &str) -> bool {
    let mut directives = shader.split(['\n', '\r', '\u{feff}']).filter_map(|line| line.trim_start().strip_prefix('#'));
    directives.any(|directive| directive.trim_start().starts_with("version"))
}

/// A shader with no `#version` gets the one that the file requires, as in piglit.
pub fn sources(file: &[u8]) -> Result<Vec<(Stage, Vec<u8>)>, String> {
    let text = tepui_syntax::plain_text("the file", file).map_err(|error| error.message)?;
    let sections = sections(&text);
    let requirements =
        sections.iter().filter(|section| section.name == "require").flat_map(|section| section.text.lines());
    let required = { requirements }.find_map(version).unwrap_or_default();
    let mut sources = Vec::new();
    for Section { name, line, text } in &sections {
        let (stage, text) = match *name {
            "vertex shader" => (Stage::Vertex, &text[..]),
            "vertex shader passthrough" => (Stage::Vertex, PASSTHROUGH),
            "geometry shader" => (Stage::Geometry, &text[..]),
            "fragment shader" => (Stage::Fragment, &text[..]),
            _ if name.ends_with(" shader") || name.ends_with(" program") => {
                return Err(format!(
                    "line {line}: only vertex, geometry and fragment shaders can be compiled, not a {name}"
                ));
            }
            _ => continue,
        };
        // Empty lines keep the file's line numbers in messages.
        let source = match has_version(text) {
            true => "\n".repeat(*line) + text,
            false => [&required, &"\n".repeat(line - required.lines().count()), text].concat(),
        };
        sources.push((stage, source.into_bytes()));
    }
    if sources.is_empty() {
        Err("there is no [vertex shader] or [fragment shader] section".to_owned())
    } else {
        Ok(sources)
    }
}
