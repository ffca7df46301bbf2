//! Writes the enums, and the versions and extensions of each kind of context.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Error, Write};

use crate::registry::{Feature, Registry};
use crate::supported::{COMPATIBILITY_EXTENSIONS, DESKTOP_EXTENSIONS, ES_EXTENSIONS, ES1_EXTENSIONS, VERSIONS};

/// The kinds of context, as the registry names them.
const APIS: [&str; 4] = ["gles1", "gles2", "glcore", "gl"];
/// Every enum that one of our commands takes is below this.
const ENUM_LIMIT: usize = 0x9400;

fn extensions() -> BTreeSet<&'static str> {
    [ES_EXTENSIONS, ES1_EXTENSIONS, DESKTOP_EXTENSIONS, COMPATIBILITY_EXTENSIONS].concat().into_iter().collect()
}

pub fn implemented() -> impl Iterator<Item = &'static str> {
    VERSIONS.iter().copied().chain(extensions())
}

/// Whether a kind of context has one of our versions or extensions.
pub fn has(registry: &Registry, api: &str, name: &str) -> bool {
    // Those of OpenGL ES that the registry crate lacks are all for version 2, and add no command or enum.
    let is_allowed = |api| registry.feature(name).map_or(api == "gles2", |feature| feature.apis.contains(&api));
    match api {
        "gl" | "glcore" if VERSIONS.contains(&name) => is_allowed("gl"),
        "gl" => DESKTOP_EXTENSIONS.contains(&name) || COMPATIBILITY_EXTENSIONS.contains(&name),
        "glcore" => DESKTOP_EXTENSIONS.contains(&name),
        "gles1" if ES1_EXTENSIONS.contains(&name) => true,
        _ => (VERSIONS.contains(&name) || ES_EXTENSIONS.contains(&name)) && is_allowed(api),
    }
}

/// Whether the core profile has dropped one of a desktop feature's commands or enums.
pub fn is_deprecated(registry: &Registry, feature: &Feature, item: &str) -> bool {
    let judge = if feature.name.starts_with("GL_VERSION") { registry.feature("GL_VERSION_3_2") } else { None };
    feature.apis.contains(&"gl") && judge.unwrap_or(feature).not_in_core.contains(&item)
}

/// The names that messages and the code may use: all of OpenGL ES, and what we have of desktop OpenGL.
fn features_in_view<'a>(registry: &'a Registry<'a>) -> impl Iterator<Item = &'a Feature<'a>> {
    let is_for_es = |feature: &Feature| feature.apis.iter().any(|api| api.starts_with("gles"));
    let ours: BTreeSet<_> = implemented().collect();
    registry.features.iter().filter(move |f| is_for_es(f) || f.name.starts_with("GL_VERSION") || ours.contains(f.name))
}

/// One string and its cut points, which unlike a table of strings costs the loader no relocations.
pub fn name_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let (mut text, mut bounds) = (String::new(), vec![0]);
    for name in names {
        text += name;
        bounds.push(text.len());
    }
    format!("NameList {{ text: {text:?}, bounds: &{bounds:?} }}")
}

pub fn enums(registry: &Registry) -> Result<String, Error> {
    let (mut out, mut seen, mut names) = (String::new(), BTreeSet::new(), BTreeMap::new());
    for &name in features_in_view(registry).flat_map(|feature| &feature.enums) {
        if let Some(&value) = registry.enums.get(name)
            && seen.insert(name)
        {
            // A name that would start with a digit keeps the underscore.
            let start = if name.as_bytes()[3].is_ascii_digit() { 2 } else { 3 };
            writeln!(out, "pub const {}: u32 = {value:#x};", &name[start..])?;
            // Small values and bits have many meanings, so messages show them as numbers.
            if value > 0xff && !name.contains("_BIT_") && !name.ends_with("_BIT") {
                names.entry(value).or_insert(name);
            }
        }
    }
    writeln!(out, "static NAMED_VALUES: &[u32] = &{:?};", names.keys().collect::<Vec<_>>())?;
    writeln!(out, "static NAMES: NameList = {};", name_list(names.values().copied()))?;
    Ok(out)
}

/// A bit for each value that some enum of a kind of context has.
fn enum_set(registry: &Registry, api: &str) -> Vec<u32> {
    let mut words = vec![0; ENUM_LIMIT / 32];
    for feature in implemented().filter(|name| has(registry, api, name)).filter_map(|name| registry.feature(name)) {
        let names = feature.enums.iter().filter(|name| api != "glcore" || !is_deprecated(registry, feature, name));
        for &value in names.filter_map(|name| registry.enums.get(name)) {
            if let Some(word) = words.get_mut(value as usize / 32) {
                *word |= 1 << (value % 32);
            }
        }
    }
    words
}

pub fn features(registry: &Registry) -> Result<String, Error> {
    let mut out = format!("const WORDS: usize = {};\n", implemented().count().div_ceil(64));
    writeln!(out, "type EnumSet = [u32; {}];", ENUM_LIMIT / 32)?;
    writeln!(out, "#[allow(dead_code, non_upper_case_globals)]\nimpl Features {{")?;
    for (bit, name) in implemented().enumerate() {
        writeln!(out, "pub const {}: Self = Self::bit({bit});", &name[3..])?;
    }
    writeln!(out, "}}\nconst FIRST_EXTENSION: usize = {};", VERSIONS.len())?;
    let terminated: Vec<_> = extensions().iter().map(|name| format!("{name}\0")).collect();
    writeln!(out, "static EXTENSIONS: NameList = {};", name_list(terminated.iter().map(String::as_str)))?;
    for api in APIS {
        let flags = implemented().filter(|name| has(registry, api, name));
        let flags: String = flags.map(|name| format!(".union(Features::{})", &name[3..])).collect();
        writeln!(out, "const {}: Features = Features::NONE{flags};", api.to_uppercase())?;
        writeln!(out, "static {}_ENUMS: EnumSet = {:?};", api.to_uppercase(), enum_set(registry, api))?;
    }
    Ok(out)
}
