//! The versions of the language, and what sets them apart.
//!
//! No other code asks which version it compiles. It asks for a [`Feature`] or an [`Availability`].

use crate::types::Type;
use crate::{Extensions, Scalar, Stage};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Versions: u8 {
        const ES100 = 1 << 0;
        const ES300 = 1 << 1;
        const V110 = 1 << 2;
        const V120 = 1 << 3;
        const V130 = 1 << 4;
        const V140 = 1 << 5;
        const V150 = 1 << 6;
        const V330 = 1 << 7;
    }
}

pub const NEVER: Versions = Versions::empty();
pub const ALWAYS: Versions = Versions::all();
pub const ES100: Versions = Versions::ES100;
pub const ES300: Versions = Versions::ES300;
pub const ES: Versions = ES100.union(ES300);
pub const DESKTOP: Versions = ES.complement();
pub const FROM_120: Versions = DESKTOP.difference(Versions::V110);
pub const FROM_130: Versions = FROM_120.difference(Versions::V120);
pub const FROM_140: Versions = FROM_130.difference(Versions::V130);
pub const FROM_150: Versions = FROM_140.difference(Versions::V140);
pub const BEFORE_130: Versions = DESKTOP.difference(FROM_130);
pub const BEFORE_140: Versions = DESKTOP.difference(FROM_140);
/// Those with `attribute`, `varying` and `texture2D`.
pub const LEGACY: Versions = ES100.union(DESKTOP);
/// Those with `in`, `out`, unsigned integers and `texture`.
pub const MODERN: Versions = ES300.union(FROM_130);

#[derive(Debug, PartialEq, Eq)]
pub struct Version {
    pub flag: Versions,
    pub number: u32,
    pub name: &'static str,
}

pub static VERSIONS: [Version; 8] = [
    Version { flag: ES100, number: 100, name: "GLSL ES 1.00" },
    Version { flag: ES300, number: 300, name: "GLSL ES 3.00" },
    Version { flag: Versions::V110, number: 110, name: "GLSL 1.10" },
    Version { flag: Versions::V120, number: 120, name: "GLSL 1.20" },
    Version { flag: Versions::V130, number: 130, name: "GLSL 1.30" },
    Version { flag: Versions::V140, number: 140, name: "GLSL 1.40" },
    Version { flag: Versions::V150, number: 150, name: "GLSL 1.50" },
    Version { flag: Versions::V330, number: 330, name: "GLSL 3.30" },
];

impl Version {
    pub fn is_in(&self, versions: Versions) -> bool {
        versions.intersects(self.flag)
    }
}

/// Where a keyword, a built-in or a rule exists.
#[derive(Clone, Copy, Debug)]
pub struct Availability {
    versions: Versions,
    /// Those that have it if any of `extensions` is enabled.
    extended: Versions,
    extensions: Extensions,
    stage: Option<Stage>,
}

/// The fixed-function built-ins.
pub const COMPATIBILITY: Availability = Availability::of(BEFORE_140).or(Extensions::ARB_compatibility);
pub const GPU_SHADER5: Availability = Availability::of(DESKTOP).with(Extensions::ARB_gpu_shader5);

impl Availability {
    pub const fn of(versions: Versions) -> Self {
        Self { versions, extended: NEVER, extensions: Extensions::empty(), stage: None }
    }

    pub const fn only_in(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    /// Its versions need one of these as well.
    pub const fn with(self, extensions: Extensions) -> Self {
        Self { versions: NEVER, extended: self.versions, extensions, ..self }
    }

    /// Any other version has it with one of these.
    pub const fn or(self, extensions: Extensions) -> Self {
        Self { extended: ALWAYS, extensions, ..self }
    }
}

/// Something that only some versions allow.
#[derive(Clone, Copy)]
pub struct Feature {
    availability: Availability,
    /// Completes "this version does not allow ...".
    pub description: &'static str,
}

macro_rules! features {
    ($($name:ident [$($versions:expr),* $(; $($extension:ident)|+)?] $description:literal,)+) => {
        impl Feature {
            $(pub const $name: Self = Self {
                availability: Availability::of(NEVER$(.union($versions))*)
                    $(.or(Extensions::empty()$(.union(Extensions::$extension))+))?,
                description: $description,
            };)+
        }
    };
}

features! {
    ARRAY_LENGTH [ES300, FROM_120] "`length()`",
    ARRAY_OUT_PARAMETERS [ES, FROM_120] "an array to be `out` or `inout`",
    ARRAY_VALUES [ES300, FROM_120] "an array, or a structure that holds one, to be used as a whole",
    ATTRIBUTE_ALIASES [LEGACY] "two attributes at one location",
    ATTRIBUTE_ARRAYS [FROM_150] "a vertex shader's input to be an array",
    BLOCKS [ES300, FROM_140; ARB_uniform_buffer_object] "interface blocks",
    BLOCK_INSTANCES [ES300, FROM_150] "a block to have an instance name",
    COMPOUND_VARYINGS [FROM_150] "a varying to nest structures and arrays",
    CONSTANT_CALLS [ES, FROM_120] "a built-in function in a constant expression",
    CONSTANT_SEQUENCES [LEGACY] "`,` in a constant expression",
    CONTINUED_COMMENTS [ES300, DESKTOP] "a backslash to continue a comment",
    CONVERSIONS [FROM_120] "an integer to become a `float` by itself",
    COORDINATE_CONVENTIONS [FROM_150; ARB_fragment_coord_conventions] "`gl_FragCoord` to be declared",
    COPYING_NESTED_ARRAYS [DESKTOP] "a structure that holds an array to be used as a whole",
    DEAD_CALLS [DESKTOP] "a call under `if (false)` of a function that is never defined",
    DUAL_SOURCE [Versions::V330; ARB_explicit_attrib_location] "an output to have an index",
    EMPTY_SHADERS [DESKTOP] "a shader to be empty",
    GEOMETRY_LAYOUTS [FROM_150] "the layout of a geometry shader",
    HIDING_BUILT_INS [BEFORE_130] "a function to hide every built-in one of its name",
    HIDING_PARAMETERS [ES100] "a function's outermost scope to hide its parameters",
    INNER_PRAGMAS [ES] "this pragma inside a function",
    INTEGER_INTERFACES [MODERN] "an attribute or a varying to be an integer",
    INTEGER_OPERATORS [MODERN] "`%`, shifts or bitwise operators",
    INTERPOLATED_COLORS [FROM_130] "a built-in colour to be declared",
    INVARIANT_COLORS [ES, FROM_130] "an invariant output in a fragment shader",
    INVARIANT_INPUTS [LEGACY] "invariant inputs",
    IN_OUT_BLOCKS [FROM_150] "blocks of inputs or outputs",
    IN_OUT_VARIABLES [MODERN; ARB_explicit_attrib_location | ARB_fragment_coord_conventions] "`in` and `out` on global variables",
    LATE_EXTENSIONS [DESKTOP] "`#extension` after a declaration",
    LITERAL_SUFFIXES [ES300, DESKTOP] "a suffix on a number",
    LOCAL_PROTOTYPES [Versions::V110] "a function to be declared inside another",
    LOCATIONS [ES300, Versions::V330; ARB_explicit_attrib_location] "an explicit location",
    LOOSE_LAYOUTS [DESKTOP] "a layout qualifier in any case and any place",
    LOOSE_UNIFORM_PRECISION [ES100] "a uniform to have two precisions",
    MATRICES_FROM_MATRICES [ES, FROM_120] "a matrix to be made from a matrix",
    NESTED_DEFINITIONS [Versions::V110] "a structure to be defined inside another",
    OPTIONAL_POSITION [ES, FROM_140] "a vertex shader that never writes `gl_Position`",
    OVERLOADING_BUILT_INS [LEGACY] "a built-in function to be overloaded",
    PRECISIONS [ES] "precision to matter",
    RANKED_OVERLOADS [NEVER; ARB_gpu_shader5] "a call that fits several functions",
    REDEFINING_BUILT_INS [DESKTOP] "a built-in function to be redefined",
    REPEATED_PROTOTYPES [ES300, DESKTOP] "a function to be declared twice",
    SAMPLER_PRECISION_DEFAULTS [LEGACY] "every sampler to go without a precision",
    SEPARATE_FUNCTION_NAMES [Versions::V110] "a function and a variable to share a name",
    SEQUENCE_SIZES [ES] "`,` in an array's size",
    SMOOTH_INTEGER_OUTPUTS [DESKTOP] "an integer output that is not `flat`",
    STREAMS [NEVER; ARB_gpu_shader5] "streams or invocations",
    STRUCTURES_IN_PROTOTYPES [LEGACY] "a structure to be defined in a function's prototype",
    STRUCTURE_VARYINGS [ES300, FROM_150] "a varying to be a structure",
    TRIMMED_UNIFORMS [DESKTOP] "an array of uniforms to end at the last element that is used",
    UNIFORM_INITIALISERS [FROM_120] "a uniform to have an initialiser",
    UNNAMED_PARAMETERS [ES] "a definition to leave a parameter without a name",
    UNSIGNED [MODERN] "unsigned integers",
    UNSIGNED_CONVERSIONS [NEVER; ARB_gpu_shader5] "an `int` to become a `uint` by itself",
    UNSIZED_ARRAYS [DESKTOP] "an array with no size",
    UNWRITTEN_VARYINGS [ES, FROM_130] "a varying to be read and never written",
    VARIABLE_BLOCK_INDICES [NEVER; ARB_gpu_shader5] "an array of blocks to have an index that is not constant",
    VARIABLE_INITIALISERS [DESKTOP] "a global's initialiser that is not a constant expression",
    VARIABLE_OUTPUT_INDICES [DESKTOP] "an array of fragment outputs to have an index that is not constant",
    VARIABLE_SAMPLER_INDICES [ES100, BEFORE_130; ARB_gpu_shader5] "an array of samplers to have an index that is not constant",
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
        let Availability { versions, extended, extensions, stage } = availability;
        (self.version.is_in(versions) || self.version.is_in(extended) && self.enabled.intersects(extensions))
            && stage.is_none_or(|stage| stage == self.stage)
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.offers(feature.availability)
    }

    /// Whether a value of one type can stand for one of another.
    pub fn converts(&self, from: Type, to: Type) -> bool {
        let scalars = from.shape().zip(to.shape()).map(|(from, to)| (from.scalar, to.scalar));
        from == to
            || match scalars.filter(|&(_, scalar)| from.made_of(scalar) == to) {
                Some((Scalar::Int | Scalar::Uint, Scalar::Float)) => self.has(Feature::CONVERSIONS),
                Some((Scalar::Int, Scalar::Uint)) => self.has(Feature::UNSIGNED_CONVERSIONS),
                _ => false,
            }
    }

    /// The extensions that ask for a warning when something with this availability is used.
    pub fn warnings_for(&self, availability: Availability) -> Extensions {
        if self.version.is_in(availability.versions) {
            Extensions::empty()
        } else {
            availability.extensions & self.warned
        }
    }
}
