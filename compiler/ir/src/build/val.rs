//! A value that knows its builder, with operators that choose an operation by its type.

use std::ops;

use smallvec::SmallVec;

use crate::{Alu, Builder, Lanes, Op, Type, Value};

/// Integers count as signed, except by `>>`; [`Val::apply`] reaches the other operations.
#[derive(Clone, Copy)]
pub struct Val<'b> {
    pub(super) builder: &'b Builder,
    pub value: Value,
}

pub type Vals<'b> = SmallVec<[Val<'b>; 4]>;

/// A value, or a literal that takes the type of the value beside it.
pub trait Operand<'b>: Copy {
    fn beside(self, other: Val<'b>) -> Val<'b>;
}

impl<'b> Operand<'b> for Val<'b> {
    fn beside(self, _: Val<'b>) -> Val<'b> {
        self
    }
}

macro_rules! literal_operands {
    ($($literal:ty),*) => {$(
        impl<'b> Operand<'b> for $literal {
            fn beside(self, other: Val<'b>) -> Val<'b> {
                let ty = other.ty();
                other.builder.constant(ty, ty.number(self.into()))
            }
        }
    )*};
}
literal_operands!(f32, f64, i32, u32);

macro_rules! unary_methods {
    ($($method:ident => $op:ident,)*) => {$(
        pub fn $method(self) -> Self {
            self.builder.alu(Alu::$op, &[self])
        }
    )*};
}

macro_rules! binary_methods {
    ($($method:ident => $float:ident, $int:ident;)*) => {$(
        pub fn $method(self, other: impl Operand<'b>) -> Self {
            self.apply(self.by_type(Alu::$float, Alu::$int), other)
        }
    )*};
}

impl<'b> Val<'b> {
    pub fn builder(self) -> &'b Builder {
        self.builder
    }

    pub fn ty(self) -> Type {
        self.builder.raw().function.ty(self.value)
    }

    /// The bits, if this is a constant.
    pub fn constant(self) -> Option<u64> {
        self.builder.raw().function.constant_of(self.value)
    }

    /// A literal of this value's type.
    pub fn like(self, literal: impl Operand<'b>) -> Self {
        literal.beside(self)
    }

    pub fn apply(self, op: Alu, other: impl Operand<'b>) -> Self {
        self.builder.alu(op, &[self, other.beside(self)])
    }

    pub fn convert(self, op: Alu, to: Type) -> Self {
        self.builder.typed_alu(op, to, &[self])
    }

    fn by_type(self, float: Alu, int: Alu) -> Alu {
        if self.ty().is_float() { float } else { int }
    }

    unary_methods! {
        floor => Floor,
        ceil => Ceil,
        trunc => Trunc,
        round_even => RoundEven,
        fract => Fract,
        saturate => Saturate,
        sqrt => Sqrt,
        rsqrt => Rsqrt,
        exp2 => Exp2,
        log2 => Log2,
        pack_half => PackHalf,
        unpack_half => UnpackHalf,
    }

    binary_methods! {
        min => FMin, SMin;
        max => FMax, SMax;
        equals => FEq, IEq;
        differs => FNe, INe;
        lt => FLt, SLt;
        le => FLe, SLe;
    }

    pub fn gt(self, other: impl Operand<'b>) -> Self {
        other.beside(self).lt(self)
    }

    pub fn ge(self, other: impl Operand<'b>) -> Self {
        other.beside(self).le(self)
    }

    pub fn abs(self) -> Self {
        self.builder.alu(self.by_type(Alu::FAbs, Alu::IAbs), &[self])
    }

    /// A NaN becomes `low`.
    pub fn clamp(self, low: impl Operand<'b>, high: impl Operand<'b>) -> Self {
        self.max(low).min(high)
    }

    pub fn fma(self, factor: impl Operand<'b>, addend: impl Operand<'b>) -> Self {
        self.builder.alu(Alu::Fma, &[self, factor.beside(self), addend.beside(self)])
    }

    /// Of a `bool`.
    pub fn select(self, then: Self, other: impl Operand<'b>) -> Self {
        self.builder.alu(Alu::Select, &[self, then, other.beside(then)])
    }

    /// A 32-bit value as an `i32`.
    pub fn bits(self) -> Self {
        self.bitcast(Type::I32)
    }

    pub fn float_from_bits(self) -> Self {
        self.bitcast(Type::F32)
    }

    pub fn bitcast(self, to: Type) -> Self {
        if self.ty() == to { self } else { self.convert(Alu::Bitcast, to) }
    }

    /// Of a signed integer.
    pub fn to_f32(self) -> Self {
        self.convert(Alu::SToF, Type::F32)
    }

    /// Towards zero.
    pub fn to_i32(self) -> Self {
        self.convert(Alu::FToS, Type::I32)
    }

    pub fn round_to_i32(self) -> Self {
        self.convert(Alu::FToSRound, Type::I32)
    }

    pub fn ballot(self) -> Self {
        self.builder.inst(Op::Lanes(Lanes::Ballot), &[self], &[Type::I32])[0]
    }

    /// Whether this `bool` is true in some active lane.
    pub fn any(self) -> Self {
        self.ballot().differs(0)
    }

    pub fn read_lane(self, lane: usize) -> Self {
        self.builder.inst(Op::ReadLane(lane as u8), &[self], &[self.ty()])[0]
    }

    pub fn permute_row(self, index: Self) -> Self {
        self.builder.inst(Op::Lanes(Lanes::PermuteRow), &[self, index], &[self.ty()])[0]
    }

    pub fn swap_rows(self) -> Self {
        self.builder.inst(Op::Lanes(Lanes::SwapRows), &[self], &[self.ty()])[0]
    }
}

macro_rules! binary_operators {
    ($($operator:ident $method:ident => $float:ident, $int:ident;)*) => {$(
        impl<'b, T: Operand<'b>> ops::$operator<T> for Val<'b> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.apply(self.by_type(Alu::$float, Alu::$int), other)
            }
        }

        binary_operators!(@literal $operator $method f32 i32);
    )*};
    (@literal $operator:ident $method:ident $($literal:ty)*) => {$(
        impl<'b> ops::$operator<Val<'b>> for $literal {
            type Output = Val<'b>;

            fn $method(self, other: Val<'b>) -> Val<'b> {
                ops::$operator::$method(self.beside(other), other)
            }
        }
    )*};
}

binary_operators! {
    Add add => FAdd, IAdd;
    Sub sub => FSub, ISub;
    Mul mul => FMul, IMul;
    Div div => FDiv, SDiv;
    BitAnd bitand => And, And;
    BitOr bitor => Or, Or;
    BitXor bitxor => Xor, Xor;
    Shl shl => Shl, Shl;
    Shr shr => UShr, UShr;
}

impl ops::Neg for Val<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.builder.alu(self.by_type(Alu::FNeg, Alu::INeg), &[self])
    }
}

impl ops::Not for Val<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.builder.alu(Alu::Not, &[self])
    }
}
