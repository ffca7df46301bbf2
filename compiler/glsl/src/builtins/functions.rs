//! The table of built-in functions, other than those that read textures.

use std::f32::consts::{LN_2, PI};

use tepui_ir::{Alu, Op};

use super::signature::Body::{Each, Whole, Zeros};
use super::signature::Pattern::{Any, AnyOf, Exactly, Matrix, One, Output, OutputOf, Row, Square, Transposed, Vector};
use super::signature::{Overload, Pattern};
use super::{bits, formulas as f};
use crate::math::{self, scalar};
use crate::tree::BinaryOp;
use crate::types::Type;
use crate::version::{self, Availability, GPU_SHADER5};
use crate::{Extensions, Scalar, Stage};

const ALL: Availability = Availability::of(version::ALWAYS);
const MODERN: Availability = Availability::of(version::MODERN);
const DESKTOP: Availability = Availability::of(version::DESKTOP);
const ES: Availability = Availability::of(version::ES);
const ES300: Availability = Availability::of(version::ES300);
const FROM_120: Availability = Availability::of(version::ES300.union(version::FROM_120));
const FROM_140: Availability = Availability::of(version::ES300.union(version::FROM_140));
const FROM_150: Availability = Availability::of(version::ES300.union(version::FROM_150));
/// GLSL 1.10 and 1.20 lack these forms, but shaders written on Mesa use them.
const INTEGERS: Availability = Availability::of(version::ES300.union(version::DESKTOP));
const PACKING: Availability = ES300.or(Extensions::ARB_gpu_shader5);
const BIT_CASTS: Availability = Availability::of(version::ES300.union(version::Versions::V330))
    .or(Extensions::ARB_shader_bit_encoding.union(Extensions::ARB_gpu_shader5));
const DERIVATIVES: Availability =
    Availability::of(version::ES100.complement()).or(Extensions::OES_standard_derivatives).only_in(Stage::Fragment);

const FLOAT: &[Scalar] = &[Scalar::Float];
const INT: &[Scalar] = &[Scalar::Int];
const UINT: &[Scalar] = &[Scalar::Uint];
const BOOL: &[Scalar] = &[Scalar::Bool];
const INTEGER: &[Scalar] = &[Scalar::Int, Scalar::Uint];
const NUMBER: &[Scalar] = &[Scalar::Float, Scalar::Int, Scalar::Uint];
const EVERY: &[Scalar] = &[Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Bool];

const BOOLS: Pattern = AnyOf(Scalar::Bool);
const VEC2: Pattern = Exactly(Type::vector(Scalar::Float, 2));
const VEC3: Pattern = Exactly(Type::vector(Scalar::Float, 3));
const VEC4: Pattern = Exactly(Type::VEC4);
const INTS: Pattern = AnyOf(Scalar::Int);
const INTS_OUT: Pattern = OutputOf(Scalar::Int);
const COUNT: Pattern = Exactly(Type::INT);
const WORD: Pattern = Exactly(Type::UINT);

/// A row is `name: forms => body;`, and a form is `availability scalars (parameters) -> result`.
macro_rules! table {
    ($($name:literal: $($availability:ident $scalars:ident ($($parameter:ident),+) -> $result:expr),+ => $body:expr
        $(, or $($availability2:ident $scalars2:ident ($($parameter2:ident),+) -> $result2:expr),+ => $body2:expr)?;)+
    ) => {
        pub fn overloads(name: &str) -> &'static [Overload] {
            match name {
                $($name => const { &[
                    $(table!(@form $availability $scalars [$($parameter),+] $result, $body),)+
                    $($(table!(@form $availability2 $scalars2 [$($parameter2),+] $result2, $body2),)+)?
                ] },)+
                _ => &[],
            }
        }
    };
    (@form $availability:ident $scalars:ident $parameters:tt $result:expr, $body:expr) => {
        Overload {
            availability: $availability,
            scalars: $scalars,
            parameters: &$parameters,
            result: $result,
            body: $body,
        }
    };
}

table! {
    "radians": ALL FLOAT (Any) -> Any => Each(|a, _| a[0] * (PI / 180.0));
    "degrees": ALL FLOAT (Any) -> Any => Each(|a, _| a[0] * (180.0 / PI));
    "sin": ALL FLOAT (Any) -> Any => Each(|a, _| f::alu(Alu::Sin, a));
    "cos": ALL FLOAT (Any) -> Any => Each(|a, _| f::alu(Alu::Cos, a));
    "tan": ALL FLOAT (Any) -> Any => Each(|a, _| f::alu(Alu::Tan, a));
    "asin": ALL FLOAT (Any) -> Any => Each(|a, _| f::alu(Alu::Asin, a));
    "acos": ALL FLOAT (Any) -> Any => Each(|a, _| f::alu(Alu::Acos, a));
    "atan": ALL FLOAT (Any) -> Any => Each(|a, _| f::alu(Alu::Atan, a)),
        or ALL FLOAT (Any, Any) -> Any => Each(|a, _| f::alu(Alu::Atan2, a));
    "sinh": MODERN FLOAT (Any) -> Any => Each(|a, _| (f::exp(a[0]) - f::exp(-a[0])) * 0.5);
    "cosh": MODERN FLOAT (Any) -> Any => Each(|a, _| (f::exp(a[0]) + f::exp(-a[0])) * 0.5);
    "tanh": MODERN FLOAT (Any) -> Any => Each(|a, _| f::tanh(a[0]));
    "asinh": MODERN FLOAT (Any) -> Any => Each(|a, _| f::asinh(a[0]));
    "acosh": MODERN FLOAT (Any) -> Any => Each(|a, _| (a[0] + (a[0] * a[0] - 1.0).sqrt()).log2() * LN_2);
    "atanh": MODERN FLOAT (Any) -> Any => Each(|a, _| ((1.0 + a[0]) / (1.0 - a[0])).log2() * (LN_2 / 2.0));

    "pow": ALL FLOAT (Any, Any) -> Any => Each(|a, _| f::alu(Alu::Pow, a));
    "exp": ALL FLOAT (Any) -> Any => Each(|a, _| f::exp(a[0]));
    "log": ALL FLOAT (Any) -> Any => Each(|a, _| a[0].log2() * LN_2);
    "exp2": ALL FLOAT (Any) -> Any => Each(|a, _| a[0].exp2());
    "log2": ALL FLOAT (Any) -> Any => Each(|a, _| a[0].log2());
    "sqrt": ALL FLOAT (Any) -> Any => Each(|a, _| a[0].sqrt());
    "inversesqrt": ALL FLOAT (Any) -> Any => Each(|a, _| a[0].rsqrt());

    "abs": ALL FLOAT (Any) -> Any, INTEGERS INT (Any) -> Any => Each(|a, _| a[0].abs());
    "sign": ALL FLOAT (Any) -> Any, INTEGERS INT (Any) -> Any => Each(|a, _| f::sign(a[0]));
    "floor": ALL FLOAT (Any) -> Any => Each(|a, _| a[0].floor());
    "ceil": ALL FLOAT (Any) -> Any => Each(|a, _| a[0].ceil());
    "trunc": MODERN FLOAT (Any) -> Any => Each(|a, _| a[0].trunc());
    "round": MODERN FLOAT (Any) -> Any => Each(|a, _| a[0].round_even());
    "roundEven": MODERN FLOAT (Any) -> Any => Each(|a, _| a[0].round_even());
    "fract": ALL FLOAT (Any) -> Any => Each(|a, _| a[0].fract());
    "mod": ALL FLOAT (Any, Any) -> Any, ALL FLOAT (Any, One) -> Any => Each(|a, _| f::modulo(a[0], a[1]));
    "modf": MODERN FLOAT (Any, Output) -> Any => Whole(|a| f::modf(&a[0]));
    "min": ES FLOAT (Any, Any) -> Any, ES FLOAT (Any, One) -> Any,
        INTEGERS INTEGER (Any, Any) -> Any, INTEGERS INTEGER (Any, One) -> Any => Each(|a, t| f::min(a[0], a[1], t)),
        or DESKTOP FLOAT (Any, Any) -> Any, DESKTOP FLOAT (Any, One) -> Any
        => Each(|a, _| f::ignoring_nan(Alu::FMin, a[0], a[1]));
    "max": ES FLOAT (Any, Any) -> Any, ES FLOAT (Any, One) -> Any,
        INTEGERS INTEGER (Any, Any) -> Any, INTEGERS INTEGER (Any, One) -> Any => Each(|a, t| f::max(a[0], a[1], t)),
        or DESKTOP FLOAT (Any, Any) -> Any, DESKTOP FLOAT (Any, One) -> Any
        => Each(|a, _| f::ignoring_nan(Alu::FMax, a[0], a[1]));
    "clamp": ALL FLOAT (Any, Any, Any) -> Any, ALL FLOAT (Any, One, One) -> Any,
        INTEGERS INTEGER (Any, Any, Any) -> Any, INTEGERS INTEGER (Any, One, One) -> Any
        => Each(|a, t| f::min(f::max(a[0], a[1], t), a[2], t));
    "mix": ALL FLOAT (Any, Any, Any) -> Any, ALL FLOAT (Any, Any, One) -> Any
        => Each(|a, _| a[0] * (1.0 - a[2]) + a[1] * a[2]),
        or MODERN FLOAT (Any, Any, BOOLS) -> Any => Each(|a, _| a[2].select(a[1], a[0]));
    "step": ALL FLOAT (Any, Any) -> Any, ALL FLOAT (One, Any) -> Any
        => Each(|a, _| a[1].lt(a[0]).select(a[0].like(0.0), 1.0));
    "smoothstep": ALL FLOAT (Any, Any, Any) -> Any, ALL FLOAT (One, One, Any) -> Any
        => Each(|a, _| f::smoothstep(a[0], a[1], a[2]));
    "isnan": MODERN FLOAT (Any) -> BOOLS => Each(|a, _| f::magnitude_bits(a[0]).gt(f32::INFINITY.to_bits()));
    "isinf": MODERN FLOAT (Any) -> BOOLS => Each(|a, _| f::magnitude_bits(a[0]).equals(f32::INFINITY.to_bits()));
    "floatBitsToInt": BIT_CASTS FLOAT (Any) -> AnyOf(Scalar::Int) => Each(|a, _| a[0].bits());
    "floatBitsToUint": BIT_CASTS FLOAT (Any) -> AnyOf(Scalar::Uint) => Each(|a, _| a[0].bits());
    "intBitsToFloat": BIT_CASTS INT (Any) -> AnyOf(Scalar::Float) => Each(|a, _| a[0].float_from_bits());
    "uintBitsToFloat": BIT_CASTS UINT (Any) -> AnyOf(Scalar::Float) => Each(|a, _| a[0].float_from_bits());

    "packSnorm2x16": ES300 FLOAT (VEC2) -> WORD
        => Whole(|a| bits::pack(&a[0], |x| (x.clamp(-1.0, 1.0) * 32767.0).round_to_i32() & 0xffff));
    "packUnorm2x16": PACKING FLOAT (VEC2) -> WORD
        => Whole(|a| bits::pack(&a[0], |x| (x.saturate() * 65535.0).round_to_i32()));
    "packHalf2x16": ES300 FLOAT (VEC2) -> WORD => Whole(|a| bits::pack(&a[0], |x| x.pack_half()));
    "unpackSnorm2x16": ES300 UINT (WORD) -> VEC2
        => Whole(|a| bits::unpack(a[0][0], 16, Alu::SShr, |x| (x.to_f32() / 32767.0).max(-1.0)));
    "unpackUnorm2x16": PACKING UINT (WORD) -> VEC2 => Whole(|a| bits::unpack(a[0][0], 16, Alu::UShr, |x| x.to_f32() / 65535.0));
    "unpackHalf2x16": ES300 UINT (WORD) -> VEC2 => Whole(|a| bits::unpack(a[0][0], 16, Alu::UShr, |x| x.unpack_half()));
    "packSnorm4x8": GPU_SHADER5 FLOAT (VEC4) -> WORD
        => Whole(|a| bits::pack(&a[0], |x| (x.clamp(-1.0, 1.0) * 127.0).round_to_i32() & 0xff));
    "packUnorm4x8": GPU_SHADER5 FLOAT (VEC4) -> WORD
        => Whole(|a| bits::pack(&a[0], |x| (x.saturate() * 255.0).round_to_i32()));
    "unpackSnorm4x8": GPU_SHADER5 UINT (WORD) -> VEC4
        => Whole(|a| bits::unpack(a[0][0], 8, Alu::SShr, |x| (x.to_f32() / 127.0).max(-1.0)));
    "unpackUnorm4x8": GPU_SHADER5 UINT (WORD) -> VEC4
        => Whole(|a| bits::unpack(a[0][0], 8, Alu::UShr, |x| x.to_f32() / 255.0));

    "fma": GPU_SHADER5 FLOAT (Any, Any, Any) -> Any => Each(|a, _| f::alu(Alu::Mad, a));
    "frexp": GPU_SHADER5 FLOAT (Any, INTS_OUT) -> Any => Whole(|a| bits::frexp(&a[0]));
    "ldexp": GPU_SHADER5 FLOAT (Any, INTS) -> Any => Each(|a, _| bits::ldexp(a[0], a[1]));
    "bitfieldExtract": GPU_SHADER5 INTEGER (Any, COUNT, COUNT) -> Any => Each(|a, t| bits::extract(a[0], a[1], a[2], t));
    "bitfieldInsert": GPU_SHADER5 INTEGER (Any, Any, COUNT, COUNT) -> Any
        => Each(|a, _| bits::insert(a[0], a[1], a[2], a[3]));
    "bitfieldReverse": GPU_SHADER5 INTEGER (Any) -> Any => Each(|a, _| bits::reverse(a[0]));
    "bitCount": GPU_SHADER5 INTEGER (Any) -> INTS => Each(|a, _| f::alu(Alu::CountOnes, a));
    "findLSB": GPU_SHADER5 INTEGER (Any) -> INTS => Each(|a, _| bits::highest(a[0] & -a[0], Scalar::Uint));
    "findMSB": GPU_SHADER5 INTEGER (Any) -> INTS => Each(|a, t| bits::highest(a[0], t));
    "uaddCarry": GPU_SHADER5 UINT (Any, Any, Output) -> Any
        => Whole(|a| bits::pairs(a, |x, y| [x + y, bits::is_below(x + y, x)]));
    "usubBorrow": GPU_SHADER5 UINT (Any, Any, Output) -> Any
        => Whole(|a| bits::pairs(a, |x, y| [x - y, bits::is_below(x, y)]));
    "umulExtended": GPU_SHADER5 UINT (Any, Any, Output, Output) -> Exactly(Type::Void)
        => Whole(|a| bits::pairs(a, |x, y| [x.apply(Alu::UMulHigh, y), x * y]));
    "imulExtended": GPU_SHADER5 INT (Any, Any, Output, Output) -> Exactly(Type::Void)
        => Whole(|a| bits::pairs(a, |x, y| [x.apply(Alu::SMulHigh, y), x * y]));

    "noise1": DESKTOP FLOAT (Any) -> One => Zeros(1);
    "noise2": DESKTOP FLOAT (Any) -> VEC2 => Zeros(2);
    "noise3": DESKTOP FLOAT (Any) -> VEC3 => Zeros(3);
    "noise4": DESKTOP FLOAT (Any) -> VEC4 => Zeros(4);

    "length": ALL FLOAT (Any) -> One => Whole(|a| math::one(f::length(&a[0])));
    "distance": ALL FLOAT (Any, Any) -> One => Whole(|a| math::one(f::length(&f::difference(&a[0], &a[1]))));
    "dot": ALL FLOAT (Any, Any) -> One => Whole(|a| math::one(f::dot(&a[0], &a[1])));
    "cross": ALL FLOAT (VEC3, VEC3) -> VEC3 => Whole(|a| f::cross(&a[0], &a[1]));
    "normalize": ALL FLOAT (Any) -> Any => Whole(|a| f::normalize(&a[0]));
    "faceforward": ALL FLOAT (Any, Any, Any) -> Any => Whole(|a| f::face_forward(&a[0], &a[1], &a[2]));
    "reflect": ALL FLOAT (Any, Any) -> Any => Whole(|a| f::reflect(&a[0], &a[1]));
    "refract": ALL FLOAT (Any, Any, One) -> Any => Whole(|a| f::refract(&a[0], &a[1], a[2][0]));

    "matrixCompMult": ALL FLOAT (Matrix, Matrix) -> Matrix => Each(|a, _| a[0] * a[1]);
    "outerProduct": FROM_120 FLOAT (Vector, Row) -> Matrix => Whole(|a| f::outer_product(&a[0], &a[1]));
    "transpose": FROM_120 FLOAT (Matrix) -> Transposed => Whole(|a| math::transpose(&a[0], a[0].shape().rows.into()));
    "determinant": FROM_150 FLOAT (Square) -> One => Whole(|a| math::one(f::determinant(&a[0])));
    "inverse": FROM_140 FLOAT (Square) -> Square => Whole(|a| f::inverse(&a[0]));

    "lessThan": ALL NUMBER (Vector, Vector) -> BOOLS => Each(|a, t| scalar::binary(BinaryOp::Less, t, a[0], a[1]));
    "lessThanEqual": ALL NUMBER (Vector, Vector) -> BOOLS
        => Each(|a, t| scalar::binary(BinaryOp::LessEqual, t, a[0], a[1]));
    "greaterThan": ALL NUMBER (Vector, Vector) -> BOOLS
        => Each(|a, t| scalar::binary(BinaryOp::Greater, t, a[0], a[1]));
    "greaterThanEqual": ALL NUMBER (Vector, Vector) -> BOOLS
        => Each(|a, t| scalar::binary(BinaryOp::GreaterEqual, t, a[0], a[1]));
    "equal": ALL EVERY (Vector, Vector) -> BOOLS => Each(|a, _| scalar::equal(a[0], a[1]));
    "notEqual": ALL EVERY (Vector, Vector) -> BOOLS => Each(|a, _| scalar::differ(a[0], a[1]));
    "any": ALL BOOL (Vector) -> One => Whole(|a| math::one(math::reduce(a[0].iter().copied(), |x, y| x | y)));
    "all": ALL BOOL (Vector) -> One => Whole(|a| math::one(math::reduce(a[0].iter().copied(), |x, y| x & y)));
    "not": ALL BOOL (Vector) -> Any => Each(|a, _| !a[0]);

    "dFdx": DERIVATIVES FLOAT (Any) -> Any => Each(|a, _| scalar::derivative(Op::DerivativeX, a[0]));
    "dFdy": DERIVATIVES FLOAT (Any) -> Any => Each(|a, _| scalar::derivative(Op::DerivativeY, a[0]));
    "fwidth": DERIVATIVES FLOAT (Any) -> Any => Each(|a, _| scalar::derivative(Op::DerivativeX, a[0]).abs() + scalar::derivative(Op::DerivativeY, a[0]).abs());
}
