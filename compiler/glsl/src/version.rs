//! The versions of the language, and what sets them apart.
//!
//! No other code asks which version it compiles. It asks for a [`Feature`] or an [`Availability`].

use crate::{Extensions, Stage};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Versions: u32 {
        const ES100 = 1 << 0;
        const ES300 = 1 << 1;
    }
}

pub const NEVER: Versions = Versions::empty();
pub const ALWAYS: Versions = Versions::all();
/// Those with `attribute`, `varying` and `texture2D`.
pub const LEGACY: Versions = Versions::ES100;
/// Those with `in`, `out`, unsigned integers and `texture`.
pub const MODERN: Versions = Versions::ES300;

#[derive(Debug, PartialEq, Eq)]
pub struct Version {
    pub flag: Versions,
    pub number: u32,
    /// What follows the number in `#version`.
    pub profile: &'static str,
    pub name: &'static str,
}

/// The first is that of a shader with no `#version`.
pub static VERSIONS: [Version; 2] = [
    Version { flag: Versions::ES100, number: 100, profile: "", name: "GLSL ES 1.00" },
    Version { flag: Versions::ES300, number: 300, profile: "es", name: "GLSL ES 3.00" },
];

impl Version {
    pub fn has(&self, feature: Feature) -> bool {
        feature.versions.intersects(self.flag)
    }
}

/// Something that only some versions allow.
#[derive(Clone, Copy)]
pub struct Feature {
    versions: Versions,
    /// Completes "this version does not allow ...".
    pub description: &'static str,
}

macro_rules! features {
    ($($name:ident $versions:ident $description:literal,)+) => {
        impl Feature {
            $(pub const $name: Self = Self { versions: $versions, description: $description };)+
        }
    };
}

features! {
    ARRAY_VALUES MODERN "an array, or a structure that holds one, to be used as a whole",
    ARRAY_LENGTH MODERN "`length()`",
    BLOCKS MODERN "interface blocks",
    CONSTANT_SEQUENCES LEGACY "`,` in a constant expression",
    CONTINUED_COMMENTS MODERN "a backslash to continue a comment",
    EXTENSION_MACROS LEGACY "macros for the extensions that later versions absorbed",
    HIDING_PARAMETERS LEGACY "a function's outermost scope to hide its parameters",
    IN_OUT_VARIABLES MODERN "`in` and `out` on global variables",
    INTEGER_OPERATORS MODERN "`%`, shifts or bitwise operators",
    INVARIANT_INPUTS LEGACY "invariant inputs",
    LITERAL_SUFFIXES MODERN "a suffix on a number",
    LOOSE_UNIFORM_PRECISION LEGACY "a uniform to have two precisions",
    OVERLOADING_BUILT_INS LEGACY "a built-in function to be overloaded",
    REPEATED_PROTOTYPES MODERN "a function to be declared twice",
    SAMPLER_PRECISION_DEFAULTS LEGACY "every sampler to go without a precision",
    STRUCTURE_VARYINGS MODERN "a varying to be a structure",
    STRUCTURES_IN_PROTOTYPES LEGACY "a structure to be defined in a function's prototype",
    INTEGER_INTERFACES MODERN "an attribute or a varying to be an integer",
    ATTRIBUTE_ALIASES LEGACY "two attributes at one location",
    VARIABLE_SAMPLER_INDICES LEGACY "an array of samplers to have an index that is not constant",
}

/// Where a keyword or a built-in exists.
#[derive(Clone, Copy, Debug)]
pub struct Availability {
    versions: Versions,
    stage: Option<Stage>,
    /// Needed as well, if not empty.
    pub extension: Extensions,
}

impl Availability {
    pub const fn of(versions: Versions) -> Self {
        Self { versions, stage: None, extension: Extensions::empty() }
    }

    pub const fn only_in(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    pub const fn with(self, extension: Extensions) -> Self {
        Self { extension, ..self }
    }
}

/// What one shader is written in.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    pub version: &'static Version,
    pub stage: Stage,
    pub enabled: Extensions,
    /// Those of `enabled` whose use gets a warning.
    pub warned: Extensions,
    /// From `#pragma STDGL invariant(all)`.
    pub all_invariant: bool,
}

impl Language {
    pub fn offers(&self, availability: Availability) -> bool {
        availability.versions.intersects(self.version.flag)
            && availability.stage.is_none_or(|stage| stage == self.stage)
            && self.enabled.contains(availability.extension)
    }
}
