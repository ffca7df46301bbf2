//! The words that each version keeps for itself.

use crate::types::{Precision, Type};
use crate::version::{
    ALWAYS, Availability, DESKTOP, ES, ES100, ES300, FROM_120, FROM_130, FROM_140, FROM_150, GPU_SHADER5, LEGACY,
    Language, MODERN, NEVER, Versions,
};
use crate::{BasicType, Extensions, SamplerDim, SamplerType, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Identifier,
    Reserved,
    Type(Type),
    Bool(bool),
    Precision(Precision),
    Storage(StorageWord),
    Flat,
    Smooth,
    NoPerspective,
    Centroid,
    Sample,
    Invariant,
    Precise,
    Layout,
    DefaultPrecision,
    Struct,
    If,
    Else,
    Switch,
    Case,
    Default,
    For,
    While,
    Do,
    Break,
    Continue,
    Return,
    Discard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StorageWord {
    Const,
    Uniform,
    Attribute,
    Varying,
    In,
    Out,
    InOut,
}

pub fn classify(text: &str, language: &Language) -> Word {
    match entry(text) {
        (word, keyword_in, _) if language.offers(keyword_in) => word,
        (_, _, reserved_in) if language.version.is_in(reserved_in) => Word::Reserved,
        _ => Word::Identifier,
    }
}

/// A word's meaning, where it has that, and the other versions in which it is reserved.
#[rustfmt::skip]
fn entry(text: &str) -> (Word, Availability, Versions) {
    let of = Availability::of;
    let always = |word| (word, of(ALWAYS), NEVER);
    let reserved = |versions| (Word::Reserved, of(NEVER), versions);
    let precision = |word| (word, of(ES | FROM_130), FROM_120);
    match text {
        "void" => always(Word::Type(Type::Void)),
        "true" => always(Word::Bool(true)),
        "false" => always(Word::Bool(false)),
        "lowp" => precision(Word::Precision(Precision::Low)),
        "mediump" => precision(Word::Precision(Precision::Medium)),
        "highp" => precision(Word::Precision(Precision::High)),
        "precision" => precision(Word::DefaultPrecision),
        "const" => always(Word::Storage(StorageWord::Const)),
        "uniform" => always(Word::Storage(StorageWord::Uniform)),
        "in" => always(Word::Storage(StorageWord::In)),
        "out" => always(Word::Storage(StorageWord::Out)),
        "inout" => always(Word::Storage(StorageWord::InOut)),
        "struct" => always(Word::Struct),
        "if" => always(Word::If),
        "else" => always(Word::Else),
        "for" => always(Word::For),
        "while" => always(Word::While),
        "do" => always(Word::Do),
        "break" => always(Word::Break),
        "continue" => always(Word::Continue),
        "return" => always(Word::Return),
        "discard" => always(Word::Discard),
        "attribute" => (Word::Storage(StorageWord::Attribute), of(LEGACY), MODERN),
        "varying" => (Word::Storage(StorageWord::Varying), of(LEGACY), MODERN),
        "invariant" => (Word::Invariant, of(ES | FROM_120), NEVER),
        "precise" => (Word::Precise, GPU_SHADER5, NEVER),
        "flat" => (Word::Flat, of(MODERN), ES100),
        "smooth" => (Word::Smooth, of(MODERN), NEVER),
        "noperspective" => (Word::NoPerspective, of(FROM_130), ES300),
        "centroid" => (Word::Centroid, of(ES300 | FROM_120), NEVER),
        "sample" => (Word::Sample, GPU_SHADER5, ES300),
        "layout" => (Word::Layout, of(ES300 | FROM_140).or(WITH_LAYOUTS), NEVER),
        "switch" => (Word::Switch, of(MODERN), ALWAYS),
        "case" => (Word::Case, of(MODERN), NEVER),
        "default" => (Word::Default, of(MODERN), ALWAYS),

        "asm" | "cast" | "class" | "double" | "dvec2" | "dvec3" | "dvec4" | "enum" | "extern" | "external" | "fixed"
        | "fvec2" | "fvec3" | "fvec4" | "goto" | "half" | "hvec2" | "hvec3" | "hvec4" | "inline" | "input"
        | "interface" | "long" | "namespace" | "noinline" | "output" | "public" | "sampler3DRect" | "short"
        | "sizeof" | "static" | "template" | "this" | "typedef" | "union" | "unsigned" | "using"
        | "volatile" => reserved(ALWAYS),
        "packed" => reserved(LEGACY),
        "superp" => reserved(ES | FROM_130),
        "active" | "common" | "filter" | "partition" => reserved(MODERN),
        "row_major" | "image1DShadow" | "image2DShadow" | "image1DArrayShadow" | "image2DArrayShadow" => {
            reserved(FROM_130)
        }
        "atomic_uint" | "coherent" | "patch" | "readonly" | "resource" | "restrict" | "subroutine"
        | "writeonly" => reserved(ES300),

        _ => match BasicType::named(text) {
            Some(ty) => {
                let (keyword_in, reserved_in) = type_versions(ty, text);
                (Word::Type(ty.into()), keyword_in, reserved_in)
            }
            None if is_image(text) => reserved(MODERN),
            None => reserved(NEVER),
        },
    }
}

const WITH_LAYOUTS: Extensions = Extensions::ARB_explicit_attrib_location
    .union(Extensions::ARB_fragment_coord_conventions)
    .union(Extensions::ARB_uniform_buffer_object);

fn type_versions(ty: BasicType, text: &str) -> (Availability, Versions) {
    use SamplerDim::{Buffer, Cube, D1, D1Array, D2, D2Array, D3, Multisample, MultisampleArray, Rectangle};
    let of = Availability::of;
    let SamplerType { dim, scalar, shadow } = match ty {
        BasicType::Numeric { scalar: Scalar::Uint, .. } => return (of(MODERN), NEVER),
        BasicType::Numeric { .. } if text.contains('x') => return (of(ES300 | FROM_120), NEVER),
        BasicType::Numeric { .. } => return (of(ALWAYS), NEVER),
        BasicType::Sampler(sampler) => sampler,
    };
    match (dim, scalar == Scalar::Float, shadow) {
        (D2 | Cube, true, false) => (of(ALWAYS), NEVER),
        (D2, true, true) => (of(ES300 | DESKTOP).or(Extensions::EXT_shadow_samplers), ES100),
        (D3, true, _) => (of(ES300 | DESKTOP).or(Extensions::OES_texture_3D), ES100),
        (D1, true, _) => (of(DESKTOP), ES),
        (D2Array, true, _) => (of(MODERN).or(Extensions::EXT_texture_array), NEVER),
        (D1Array, true, _) => (of(FROM_130).or(Extensions::EXT_texture_array), ES300),
        (Rectangle, true, _) => (of(FROM_140).or(Extensions::ARB_texture_rectangle), ALWAYS),
        (Buffer, true, _) => (of(FROM_140), MODERN),
        (Rectangle | Buffer, ..) => (of(FROM_140), ES300),
        (Multisample | MultisampleArray, ..) => (of(FROM_150).or(Extensions::ARB_texture_multisample), ES300),
        (D1 | D1Array, ..) => (of(FROM_130), ES300),
        (D2 | D2Array | Cube | D3, ..) => (of(MODERN), NEVER),
    }
}

fn is_image(text: &str) -> bool {
    let shape = ["image", "iimage", "uimage"].iter().find_map(|prefix| text.strip_prefix(prefix));
    matches!(shape, Some("1D" | "2D" | "3D" | "Cube" | "1DArray" | "2DArray" | "Buffer"))
}
