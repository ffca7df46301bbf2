//! The hundreds of commands such as `glColor3ubv`, whose names say how to turn their arguments into a vector.
//! Each family has one function in `api`, which takes that vector.

use crate::entry_points::function_name;
use crate::registry::{Command, without_suffix};

/// Each with whether it normalises integers.
const FAMILIES: &[(&str, bool)] = &[
    ("glColor", true),
    ("glEvalCoord", false),
    ("glFogCoord", false),
    ("glIndex", false),
    ("glMultiTexCoord", false),
    ("glNormal", true),
    ("glRasterPos", false),
    ("glSecondaryColor", true),
    ("glTexCoord", false),
    ("glVertex", false),
    ("glVertexAttrib", false),
    ("glVertexAttribI", false),
    ("glWindowPos", false),
];
const TYPES: &[&str] = &["b", "s", "i", "f", "d", "ub", "us", "ui", "x"];

pub struct Form {
    pub family: &'static str,
    pub count: usize,
    is_normalized: bool,
    is_packed: bool,
    is_pointer: bool,
}

fn eat(text: &mut &str, prefix: &str) -> bool {
    text.strip_prefix(prefix).map(|rest| *text = rest).is_some()
}

pub fn form(name: &str) -> Option<Form> {
    FAMILIES.iter().find_map(|&(family, normalizes)| {
        let mut rest = without_suffix(name).strip_prefix(family)?;
        let is_packed = eat(&mut rest, "P");
        let count = (1..=4).find(|count| eat(&mut rest, &count.to_string())).unwrap_or(1);
        let is_normalized = eat(&mut rest, "N") || normalizes;
        let kind = rest.strip_suffix('v');
        let is_pointer = kind.is_some();
        TYPES.contains(&kind.unwrap_or(rest)).then_some(Form { family, count, is_normalized, is_packed, is_pointer })
    })
}

/// `None` for any other command.
pub fn call(command: &Command) -> Option<String> {
    let Form { family, count, is_normalized, is_packed, is_pointer } = form(command.result.name)?;
    let has_index = family.starts_with("glVertexAttrib") || family == "glMultiTexCoord";
    let (first, last) = (usize::from(has_index), command.parameters.len() - 1);
    let vector = if is_packed {
        let is_normalized = if family == "glVertexAttrib" { "p2 != 0".into() } else { is_normalized.to_string() };
        let word = if is_pointer { format!("p{last}.array::<1>()?[0]") } else { format!("p{last}") };
        format!("api::unpack::<{count}>(p{first}, {is_normalized}, {word})?")
    } else {
        let given = match is_pointer {
            true => format!("p{last}.array::<{count}>()?"),
            false => format!("[{}]", (first..=last).map(|i| format!("p{i}, ")).collect::<String>()),
        };
        match (family, is_normalized) {
            ("glVertexAttribI", _) => given,
            (_, true) => given + ".map(api::Component::normalized)",
            (_, false) => given + ".map(api::Component::float)",
        }
    };
    Some(format!("api::{}(context, {}{vector})", function_name(family), if has_index { "p0, " } else { "" }))
}
