//! Operations on single values. The IR's integers have no sign, so some need the language's type.

use tepui_ir::{Alu, Op, Type, Val};

use crate::Scalar;
use crate::tree::BinaryOp;

pub fn ir_type(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Float => Type::F32,
        Scalar::Int | Scalar::Uint => Type::I32,
        Scalar::Bool => Type::Bool,
    }
}

pub fn equal<'b>(a: Val<'b>, b: Val<'b>) -> Val<'b> {
    if a.ty() == Type::Bool { !(a ^ b) } else { a.equals(b) }
}

pub fn differ<'b>(a: Val<'b>, b: Val<'b>) -> Val<'b> {
    if a.ty() == Type::Bool { a ^ b } else { a.differs(b) }
}

/// `scalar` is the type of `a`.
pub fn binary<'b>(op: BinaryOp, scalar: Scalar, a: Val<'b>, b: Val<'b>) -> Val<'b> {
    let unsigned = scalar == Scalar::Uint;
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div if unsigned => a.apply(Alu::UDiv, b),
        BinaryOp::Div => a / b,
        BinaryOp::Rem => a.apply(if unsigned { Alu::URem } else { Alu::SRem }, b),
        BinaryOp::Shl => a << b,
        BinaryOp::Shr => a.apply(if unsigned { Alu::UShr } else { Alu::SShr }, b),
        BinaryOp::BitAnd | BinaryOp::And => a & b,
        BinaryOp::BitOr | BinaryOp::Or => a | b,
        BinaryOp::BitXor | BinaryOp::Xor => a ^ b,
        BinaryOp::Less if unsigned => a.apply(Alu::ULt, b),
        BinaryOp::Less => a.lt(b),
        BinaryOp::LessEqual if unsigned => a.apply(Alu::ULe, b),
        BinaryOp::LessEqual => a.le(b),
        BinaryOp::Greater => binary(BinaryOp::Less, scalar, b, a),
        BinaryOp::GreaterEqual => binary(BinaryOp::LessEqual, scalar, b, a),
        BinaryOp::Equal => equal(a, b),
        BinaryOp::NotEqual => differ(a, b),
        BinaryOp::Sequence => b,
    }
}

pub fn derivative(op: Op, x: Val) -> Val {
    if x.constant().is_some() { x.like(0.0) } else { x.builder().inst(op, &[x], &[x.ty()])[0] }
}

/// What a constructor makes of a value.
pub fn convert(value: Val, from: Scalar, to: Scalar) -> Val {
    let ty = ir_type(to);
    let number = |number| value.builder().constant(ty, ty.number(number));
    match (from, to) {
        _ if ir_type(from) == ty => value,
        (Scalar::Bool, _) => value.select(number(1.0), number(0.0)),
        (_, Scalar::Bool) => value.differs(0),
        (Scalar::Int, _) => value.convert(Alu::SToF, ty),
        (Scalar::Uint, _) => value.convert(Alu::UToF, ty),
        (_, Scalar::Int) => value.convert(Alu::FToS, ty),
        _ => value.convert(Alu::FToU, ty),
    }
}

/// Moves a value into or out of storage of another type, without loss.
pub fn reinterpret(value: Val, to: Type) -> Val {
    match (value.ty(), to) {
        (Type::Bool, Type::I32) => convert(value, Scalar::Bool, Scalar::Int),
        (Type::I32, Type::Bool) => convert(value, Scalar::Int, Scalar::Bool),
        _ => value.bitcast(to),
    }
}
