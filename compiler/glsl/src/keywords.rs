//! The words that each version keeps for itself.

use crate::types::{Precision, Type};
use crate::version::{ALWAYS, Availability, LEGACY, Language, MODERN, NEVER, Versions};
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
    Centroid,
    Invariant,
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
    let (word, keyword_in, reserved_in) = entry(text);
    let added_by = match text {
        "sampler3D" => Some(Extensions::OES_texture_3D),
        "sampler2DShadow" => Some(Extensions::EXT_shadow_samplers),
        _ => None,
    };
    if language.offers(Availability::of(keyword_in)) || added_by.is_some_and(|added| language.enabled.contains(added)) {
        word
    } else if language.offers(Availability::of(reserved_in)) {
        Word::Reserved
    } else {
        Word::Identifier
    }
}

/// A word's meaning, the versions in which it has that, and the others in which it is reserved.
#[rustfmt::skip]
fn entry(text: &str) -> (Word, Versions, Versions) {
    let always = |word| (word, ALWAYS, NEVER);
    let reserved = |versions| (Word::Reserved, NEVER, versions);
    match text {
        "void" => always(Word::Type(Type::Void)),
        "true" => always(Word::Bool(true)),
        "false" => always(Word::Bool(false)),
        "lowp" => always(Word::Precision(Precision::Low)),
        "mediump" => always(Word::Precision(Precision::Medium)),
        "highp" => always(Word::Precision(Precision::High)),
        "const" => always(Word::Storage(StorageWord::Const)),
        "uniform" => always(Word::Storage(StorageWord::Uniform)),
        "in" => always(Word::Storage(StorageWord::In)),
        "out" => always(Word::Storage(StorageWord::Out)),
        "inout" => always(Word::Storage(StorageWord::InOut)),
        "invariant" => always(Word::Invariant),
        "precision" => always(Word::DefaultPrecision),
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
        "attribute" => (Word::Storage(StorageWord::Attribute), LEGACY, MODERN),
        "varying" => (Word::Storage(StorageWord::Varying), LEGACY, MODERN),
        "flat" => (Word::Flat, MODERN, LEGACY),
        "smooth" => (Word::Smooth, MODERN, NEVER),
        "centroid" => (Word::Centroid, MODERN, NEVER),
        "layout" => (Word::Layout, MODERN, NEVER),
        "switch" => (Word::Switch, MODERN, LEGACY),
        "case" => (Word::Case, MODERN, NEVER),
        "default" => (Word::Default, MODERN, LEGACY),

        "asm" | "cast" | "class" | "double" | "dvec2" | "dvec3" | "dvec4" | "enum" | "extern" | "external" | "fixed"
        | "fvec2" | "fvec3" | "fvec4" | "goto" | "half" | "hvec2" | "hvec3" | "hvec4" | "inline" | "input"
        | "interface" | "long" | "namespace" | "noinline" | "output" | "public" | "sampler1D" | "sampler1DShadow"
        | "sampler2DRect" | "sampler2DRectShadow" | "sampler3DRect" | "short" | "sizeof" | "static" | "superp"
        | "template" | "this" | "typedef" | "union" | "unsigned" | "using" | "volatile" => reserved(ALWAYS),
        "packed" => reserved(LEGACY),
        "active" | "atomic_uint" | "coherent" | "common" | "filter" | "noperspective" | "partition" | "patch"
        | "readonly" | "resource" | "restrict" | "sample" | "subroutine" | "writeonly"
        | "sampler1DArray" | "sampler1DArrayShadow" | "isampler1D" | "usampler1D" | "isampler1DArray"
        | "usampler1DArray" | "isampler2DRect" | "usampler2DRect" => reserved(MODERN),

        _ if is_later_opaque_type(text) => reserved(MODERN),
        _ => match BasicType::named(text) {
            Some(ty) => {
                let (keyword_in, reserved_in) = type_versions(ty, text);
                (Word::Type(ty.into()), keyword_in, reserved_in)
            }
            None if is_later_opaque_type(text) => reserved(MODERN),
            None => reserved(NEVER),
        },
    }
}

fn type_versions(ty: BasicType, text: &str) -> (Versions, Versions) {
    match ty {
        BasicType::Numeric { scalar, .. } if scalar == Scalar::Uint || text.contains('x') => (MODERN, NEVER),
        BasicType::Numeric { .. } => (ALWAYS, NEVER),
        BasicType::Sampler(SamplerType { dim, scalar, shadow }) => match (scalar, dim, shadow) {
            (Scalar::Float, SamplerDim::D2 | SamplerDim::Cube, false) => (ALWAYS, NEVER),
            (Scalar::Float, SamplerDim::D2 | SamplerDim::D3, _) => (MODERN, LEGACY),
            _ => (MODERN, NEVER),
        },
    }
}

/// The images and the buffer and multisample samplers.
fn is_later_opaque_type(text: &str) -> bool {
    let is_one = |text: &str| {
        matches!(text, "samplerBuffer" | "sampler2DMS" | "sampler2DMSArray")
            || matches!(
                text.strip_prefix("image"),
                Some("1D" | "2D" | "3D" | "Cube" | "1DArray" | "2DArray" | "Buffer")
            )
    };
    is_one(text) || text.strip_prefix(['i', 'u']).is_some_and(is_one)
}
