//! Shaders that others wrote: those in Debian's `piglit` and `glmark2-data`, which `tests/run` installs.

use std::process::Command;

use tepui_glsl::{CompileOptions, Extensions, Limits, LinkOptions, Profile, Stage};

use crate::{compile, link, link_desktop};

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
        "geom" => Some(Stage::Geometry),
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

/// The profile that piglit runs a test of this GLSL version in, if Tepui has that and the test's other needs.
fn desktop_profile(version: &str, needs: &[&str]) -> Option<Profile> {
    let is_compatible =
        ["1.10", "1.20", "1.30"].contains(&version) || needs.iter().any(|need| need.to_lowercase().contains("compat"));
    let is_met = |need: &&str| match need.strip_prefix('!').unwrap_or(need) {
        "GL_ARB_compatibility" | "compatibility" | "COMPAT" => true,
        name => name.starts_with("GL_ARB") && Extensions::from_gl_names([name]).is_empty() == need.starts_with('!'),
    };
    let is_known = ["1.10", "1.20", "1.30", "1.40", "1.50", "3.30"].contains(&version);
    let is_core = !is_compatible || needs.contains(&"!GL_ARB_compatibility");
    (is_known && needs.iter().all(is_met)).then_some(if is_core { Profile::Core } else { Profile::Compatibility })
}

fn is_desktop_test(path: &str) -> bool {
    let folders = [
        "glslparsertest",
        "shaders",
        "spec/glsl-1",
        "spec/glsl-3.30",
        "spec/arb_gpu_shader5",
        "spec/arb_uniform_buffer_object",
    ];
    folders.iter().any(|folder| path.contains(&format!("/tests/{folder}")))
}

fn check_outcomes(outcomes: impl Iterator<Item = (String, bool, Option<String>)>, at_least: usize) {
    let (mut run, mut wrong) = (0, Vec::new());
    for (path, should_pass, log) in outcomes {
        run += 1;
        if log.is_none() != should_pass {
            wrong.push(format!("{path}\n{}", log.unwrap_or_default()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(run >= at_least, "only {run} tests were found");
}

fn desktop_limits() -> Limits {
    let limits = Limits {
        max_draw_buffers: 8,
        max_vertex_uniform_vectors: 4096,
        max_fragment_uniform_vectors: 4096,
        ..Limits::default()
    };
    Limits {
        max_varying_vectors: 32,
        max_vertex_output_vectors: 32,
        max_fragment_input_vectors: 32,
        max_geometry_input_vectors: 32,
        ..limits
    }
}

#[test]
fn piglit_desktop_parser_tests() {
    let tests = files("piglit", |path| stage_of(path).is_some() && is_desktop_test(path));
    let outcomes = tests.into_iter().filter_map(|(path, text)| {
        let version = setting(&text, "glsl_version:");
        let profile =
            desktop_profile(version.first()?, &[&version[1..], &setting(&text, "require_extensions:")].concat())?;
        let (stage, limits) = (stage_of(&path)?, desktop_limits());
        let failure = match setting(&text, "check_link:") == ["true"] && stage != Stage::Geometry {
            true => link_desktop(profile, &[(stage, &text)], &LinkOptions { limits, ..Default::default() }).err(),
            false => tepui_glsl::compile(
                stage,
                &[text.as_bytes()],
                &CompileOptions { profile, limits, extensions: Extensions::all() },
            )
            .err(),
        };
        Some((path, setting(&text, "expect_result:") == ["pass"], failure.map(|failure| failure.log)))
    });
    check_outcomes(outcomes, 1600);
}

#[test]
fn piglit_desktop_shader_tests_link_as_they_expect() {
    // An explosion is past the limit on calls.
    let tests =
        files("piglit", |path| path.ends_with(".shader_test") && is_desktop_test(path) && !path.contains("explosion"));
    let outcomes = tests.into_iter().filter_map(|(path, text)| {
        let lines = format!("\n{text}");
        let sections: Vec<(&str, &str)> =
            lines.split("\n[").skip(1).filter_map(|section| section.split_once(']')).collect();
        let words = sections.first()?.1.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let needs: Vec<&str> = words.filter(|word| word.contains("GL_") || ["COMPAT", "ES"].contains(word)).collect();
        let version = *setting(sections[0].1, "GLSL >=").first()?;
        let source = |&(name, body): &(&str, &str)| {
            let (stage, body) = match name {
                "vertex shader" => (Stage::Vertex, body),
                "vertex shader passthrough" => (Stage::Vertex, "attribute vec4 a; void main() { gl_Position = a; }"),
                "geometry shader" => (Stage::Geometry, body),
                "fragment shader" => (Stage::Fragment, body),
                _ => return None,
            };
            let directive = if body.contains("#version") {
                String::new()
            } else {
                format!("#version {}", version.replace('.', ""))
            };
            Some((stage, format!("{directive}\n{body}")))
        };
        let sources: Vec<_> = sections.iter().filter_map(source).collect();
        let options = LinkOptions { limits: desktop_limits(), ..Default::default() };
        let failure = link_desktop(desktop_profile(version, &needs)?, &sources, &options).err();
        Some((path, !text.contains("\nlink error"), failure.map(|failure| failure.log)))
    });
    check_outcomes(outcomes, 1200);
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
