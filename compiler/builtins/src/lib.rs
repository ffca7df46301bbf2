//! OpenCL's built-in functions that only compute on values, built as scalar IR when they are called.

#![forbid(unsafe_code)]

use tepui_ir::{Builder, Type, Val, Vals};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub fn ty(self) -> Type {
        match self {
            Self::Char | Self::UChar => Type::I8,
            Self::Short | Self::UShort => Type::I16,
            Self::Int | Self::UInt => Type::I32,
            Self::Long | Self::ULong => Type::I64,
            Self::Half => Type::F16,
            Self::Float => Type::F32,
            Self::Double => Type::F64,
        }
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::UChar | Self::UShort | Self::UInt | Self::ULong)
    }
}

/// A scalar, or a vector of 2, 3, 4, 8 or 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub scalar: Scalar,
    pub width: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}

/// The caller converts each argument to its parameter's shape, spreading a scalar over a vector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Overload {
    pub params: Vec<Shape>,
    pub result: Shape,
    /// A second result, which the caller stores through one more argument, a pointer.
    pub output: Option<Shape>,
}

/// All the overloads of one name, `convert_*` among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Builtin(());

impl Builtin {
    pub fn named(_name: &str) -> Option<Self> {
        None
    }

    /// Whether its last argument is a pointer for [`Overload::output`].
    pub fn has_output(self) -> bool {
        todo!()
    }

    /// `args` leave out the pointer. The error says why none fits.
    pub fn resolve(self, _args: &[Shape]) -> Result<Overload, String> {
        todo!()
    }

    /// Gives the result's components and then the output's. Under [`tepui_ir::Precision::Relaxed`], the
    /// builder's precision allows the accuracy of `-cl-fast-relaxed-math`.
    pub fn emit<'b>(self, _b: &'b Builder, _overload: &Overload, _args: &[Vals<'b>]) -> Vals<'b> {
        todo!()
    }
}

/// With no rounding given, as a C cast rounds.
pub fn convert(_value: Val<'_>, _from: Scalar, _to: Scalar, _rounding: Option<Rounding>, _saturate: bool) -> Val<'_> {
    todo!()
}
