//! Reserved words, and the names that are declared before a program starts.

use tepui_builtins::{Scalar, Shape};

use crate::types::{Flags, Kind, Type};
use crate::{AddressSpace, ImageAccess, ImageKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    /// A word that can start a declaration.
    Specifier(Specifier),
    If,
    Else,
    For,
    While,
    Do,
    Switch,
    Case,
    Default,
    Break,
    Continue,
    Goto,
    Return,
    SizeOf,
    AlignOf,
    VecStep,
    StaticAssert,
    Asm,
    Extension,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Specifier {
    Void,
    Bool,
    Scalar(Scalar),
    Signed,
    Unsigned,
    Struct,
    Union,
    Enum,
    TypeOf,
    Flag(Flags),
    Space(AddressSpace),
    Access(ImageAccess),
    Storage(Storage),
    /// `auto` and `register`.
    Forbidden,
    Inline,
    Kernel,
    Attribute,
    AlignAs,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Typedef,
    Static,
    Extern,
}

pub fn keyword(text: &str) -> Option<Keyword> {
    Some(match text {
        "if" => Keyword::If,
        "else" => Keyword::Else,
        "for" => Keyword::For,
        "while" => Keyword::While,
        "do" => Keyword::Do,
        "switch" => Keyword::Switch,
        "case" => Keyword::Case,
        "default" => Keyword::Default,
        "break" => Keyword::Break,
        "continue" => Keyword::Continue,
        "goto" => Keyword::Goto,
        "return" => Keyword::Return,
        "sizeof" => Keyword::SizeOf,
        "_Alignof" | "__alignof" | "__alignof__" => Keyword::AlignOf,
        "vec_step" => Keyword::VecStep,
        "_Static_assert" => Keyword::StaticAssert,
        "__asm" | "__asm__" => Keyword::Asm,
        "__extension__" => Keyword::Extension,
        _ => Keyword::Specifier(specifier(text)?),
    })
}

fn specifier(text: &str) -> Option<Specifier> {
    Some(match text {
        "void" => Specifier::Void,
        "bool" | "_Bool" => Specifier::Bool,
        "char" => Specifier::Scalar(Scalar::Char),
        "short" => Specifier::Scalar(Scalar::Short),
        "int" => Specifier::Scalar(Scalar::Int),
        "long" => Specifier::Scalar(Scalar::Long),
        "float" => Specifier::Scalar(Scalar::Float),
        "double" => Specifier::Scalar(Scalar::Double),
        "signed" | "__signed" | "__signed__" => Specifier::Signed,
        "unsigned" => Specifier::Unsigned,
        "struct" => Specifier::Struct,
        "union" => Specifier::Union,
        "enum" => Specifier::Enum,
        "__typeof" | "__typeof__" => Specifier::TypeOf,
        "const" | "__const" | "__const__" => Specifier::Flag(Flags::CONST),
        "volatile" | "__volatile" | "__volatile__" => Specifier::Flag(Flags::VOLATILE),
        "restrict" | "__restrict" | "__restrict__" => Specifier::Flag(Flags::RESTRICT),
        "global" | "__global" => Specifier::Space(AddressSpace::Global),
        "local" | "__local" => Specifier::Space(AddressSpace::Local),
        "constant" | "__constant" => Specifier::Space(AddressSpace::Constant),
        "private" | "__private" => Specifier::Space(AddressSpace::Private),
        "read_only" | "__read_only" => Specifier::Access(ImageAccess::ReadOnly),
        "write_only" | "__write_only" => Specifier::Access(ImageAccess::WriteOnly),
        "read_write" | "__read_write" => Specifier::Access(ImageAccess::ReadWrite),
        "typedef" => Specifier::Storage(Storage::Typedef),
        "static" => Specifier::Storage(Storage::Static),
        "extern" => Specifier::Storage(Storage::Extern),
        "auto" | "register" => Specifier::Forbidden,
        "inline" | "__inline" | "__inline__" | "_Noreturn" => Specifier::Inline,
        "kernel" | "__kernel" => Specifier::Kernel,
        "__attribute" | "__attribute__" => Specifier::Attribute,
        "_Alignas" => Specifier::AlignAs,
        _ => return None,
    })
}

pub const IMAGES: [(&str, ImageKind); 6] = [
    ("image1d_t", ImageKind::D1),
    ("image1d_buffer_t", ImageKind::D1Buffer),
    ("image1d_array_t", ImageKind::D1Array),
    ("image2d_t", ImageKind::D2),
    ("image2d_array_t", ImageKind::D2Array),
    ("image3d_t", ImageKind::D3),
];

/// Of the digits that end a name such as `float4`, which may be none.
pub fn width(digits: &str) -> Option<u8> {
    [("", 1), ("2", 2), ("3", 3), ("4", 4), ("8", 8), ("16", 16)]
        .iter()
        .find(|each| each.0 == digits)
        .map(|each| each.1)
}

/// These are not reserved: programs define `uint` again, and call variables `half`.
pub fn predeclared_type(text: &str, size: Scalar) -> Option<Type> {
    let of_size = |scalar| Some(Type { flags: Flags::ADDRESS_SIZED, ..Kind::scalar(scalar).into() });
    let kind = match text {
        "size_t" | "uintptr_t" => return of_size(size),
        "ptrdiff_t" | "intptr_t" => return of_size(crate::types::with_sign(size, true)),
        "sampler_t" => Kind::Sampler,
        "event_t" => Kind::Event,
        "cl_mem_fence_flags" | "memory_order" | "memory_scope" | "atomic_uint" => Kind::UINT,
        "atomic_flag" => Kind::INT,
        _ => match text.strip_prefix("atomic_") {
            Some(plain @ ("int" | "long" | "ulong" | "float" | "double")) => return predeclared_type(plain, size),
            Some(plain @ ("size_t" | "uintptr_t" | "ptrdiff_t" | "intptr_t")) => return predeclared_type(plain, size),
            _ if text.starts_with("image") => {
                Kind::Image(IMAGES.iter().find(|each| each.0 == text)?.1, ImageAccess::ReadOnly)
            }
            _ => {
                let (name, digits) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len());
                Kind::Number(Shape {
                    scalar: Scalar::ALL.into_iter().find(|each| each.name() == name)?,
                    width: width(digits)?,
                })
            }
        },
    };
    Some(kind.into())
}

pub fn predeclared_constant(text: &str) -> Option<(Kind, u64)> {
    let value = match text {
        "false" => return Some((Kind::Bool, 0)),
        "true" => return Some((Kind::Bool, 1)),
        "memory_order_relaxed" | "memory_scope_work_item" => 0,
        "memory_scope_work_group" => 1,
        "memory_order_acquire" | "memory_scope_device" => 2,
        "memory_order_release" | "memory_scope_all_devices" | "memory_scope_all_svm_devices" => 3,
        "memory_order_acq_rel" => 4,
        "memory_order_seq_cst" => 5,
        _ => return None,
    };
    Some((Kind::INT, value))
}
