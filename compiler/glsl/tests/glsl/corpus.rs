//! Shaders that others wrote: those in Debian's `piglit` and `glmark2-data`, which `tests/run` installs.

use std::process::Command;

use tepui_glsl::{Extensions, Stage};

use crate::{compile, link};

/// The name and text of each of a package's files that `wanted` picks.
fn files(package: &str, wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let listing = Command::new("dpkg").args(["-L", package]).output().expect("dpkg runs");
    assert!(listing.status.success(), "the package {package} is not installed");
    let read = |path: &str| (path.into(), String::from_utf8_lossy(&std::fs::read(path).unwrap()).into());
    String::from_utf8(listing.stdout).unwrap().lines().filter(|path| wanted(path)).map(read).collect()
}

fn stage_of(path: &str) -> Option<Stage> {
    match path.rsplit_once('.')?.1 {
        "vert" => Some(Stage::Vertex),
        "frag" => Some(Stage::Fragment),
        _ => None,
    }
}

/// The words after `key` in a parser test's configuration.
fn setting<'a>(text: &'a str, key: &str) -> Vec<&'a str> {
    text.lines().find_map(|line| line.split_once(key)).map_or(Vec::new(), |(_, rest)| rest.split_whitespace().collect())
}

#[test]
fn piglit_parser_tests() {
    let is_es = |path: &str| {
        ["/glsl-es-1", "/glsl-es-3.00", "/oes_", "/ext_draw_", "/glslparsertest/"]
            .iter()
            .any(|part| path.contains(part))
    };
    let (mut run, mut wrong) = (0, Vec::new());
    for (path, text) in files("piglit", |path| stage_of(path).is_some() && is_es(path)) {
        let met =
            |name: &&str| Extensions::from_gl_names([name.trim_start_matches('!')]).is_empty() == name.starts_with('!');
        if !matches!(setting(&text, "glsl_version:")[..], ["1.00" | "3.00", ..])
            || !setting(&text, "require_extensions:").iter().all(met)
        {
            continue;
        }
        run += 1;
        let result = compile(stage_of(&path).unwrap(), &text);
        if result.is_ok() != (setting(&text, "expect_result:") == ["pass"]) {
            wrong.push(format!("{path}\n{}", result.err().map_or(String::new(), |failure| failure.log)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(run > 250, "only {run} tests were found");
}

#[test]
fn piglit_shader_tests_link_as_they_expect() {
    let tests = files("piglit", |path| {
        path.ends_with(".shader_test") && (path.contains("/glsl-es-1") || path.contains("/glsl-es-3.00"))
    });
    assert!(tests.len() > 40);
    for (path, text) in tests {
        let section = |name: &str| {
            let body = text.split_once(&format!("[{name} shader]\n"))?.1.split("\n[").next()?;
            let needs_version = text.contains("GLSL ES >= 3") && !body.contains("#version");
            Some(format!("{}{body}\n", if needs_version { "#version 300 es\n" } else { "" }))
        };
        let version = if text.contains("GLSL ES >= 3") { "300 es" } else { "100" };
        let vertex = section("vertex").unwrap_or(format!("#version {version}\nvoid main() {{}}"));
        let result = link(&vertex, &section("fragment").expect(&path));
        assert_eq!(result.is_err(), text.contains("\nlink error"), "{path}: {:?}", result.err());
    }
}

/// What glmark2 puts before a shader when it runs.
const GLMARK2_PRELUDE: &str =
    "#define HIGHP_OR_DEFAULT highp\n#define MEDIUMP_OR_DEFAULT mediump\nprecision mediump float;\n";
const GLMARK2_CONSTANTS: [(&str, &str); 6] = [
    ("vec4", "LightSourcePosition"),
    ("vec3", "LightSourceHalfVector"),
    ("vec4", "MaterialDiffuse"),
    ("float", "RefractiveIndex"),
    ("float", "TextureStepX"),
    ("float", "TextureStepY"),
];

#[test]
fn glmark2_shaders_link() {
    let complete = |text: &str| {
        let missing = GLMARK2_CONSTANTS
            .iter()
            .filter(|(_, name)| !["vec3", "vec4"].iter().any(|ty| text.contains(&format!("{ty} {name}"))));
        let constants: String = missing.map(|(ty, name)| format!("const {ty} {name} = {ty}(0.5);\n")).collect();
        format!("{GLMARK2_PRELUDE}{constants}{text}")
    };
    // A `$` marks a hole that the program fills in.
    let mut shaders = files("glmark2-data", |path| path.contains("/shaders/") && stage_of(path).is_some());
    shaders.retain(|(_, text)| !text.contains('$'));
    let mut linked = 0;
    for (path, vertex) in shaders.iter().filter(|(path, _)| stage_of(path) == Some(Stage::Vertex)) {
        if let Some((_, fragment)) = shaders.iter().find(|(other, _)| *other == path.replace(".vert", ".frag")) {
            link(&complete(vertex), &complete(fragment)).unwrap_or_else(|failure| panic!("{path}: {failure}"));
            linked += 1;
        }
    }
    assert!(linked >= 20, "only {linked} programs were found");
}
