//! The integer functions. Each takes the type, for its sign.

use tepui_ir::{Alu, Type, Val};

use crate::Scalar;
use crate::bits::integer_like;

/// The operations that depend on whether a type is signed.
pub trait Signedness: Copy {
    fn by_sign(self, signed: Alu, unsigned: Alu) -> Alu;

    fn smaller<'b>(self, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        x.apply(self.by_sign(Alu::SMin, Alu::UMin), y)
    }

    fn larger<'b>(self, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        x.apply(self.by_sign(Alu::SMax, Alu::UMax), y)
    }

    fn mul_hi<'b>(self, x: Val<'b>, y: Val<'b>) -> Val<'b> {
        x.apply(self.by_sign(Alu::SMulHigh, Alu::UMulHigh), y)
    }

    fn halve(self, x: Val<'_>) -> Val<'_> {
        x.apply(self.by_sign(Alu::SShr, Alu::UShr), 1)
    }

    fn resize(self, x: Val<'_>, to: Type) -> Val<'_> {
        match x.ty() {
            from if from == to => x,
            from if from > to => x.convert(Alu::UResize, to),
            _ => x.convert(self.by_sign(Alu::SResize, Alu::UResize), to),
        }
    }

    fn magnitude(self, x: Val<'_>) -> Val<'_>;
}

impl Signedness for Scalar {
    fn by_sign(self, signed: Alu, unsigned: Alu) -> Alu {
        if self.is_unsigned() { unsigned } else { signed }
    }

    fn magnitude(self, x: Val<'_>) -> Val<'_> {
        if self.is_unsigned() { x } else { x.abs() }
    }
}

/// All ones where `x` is negative.
fn sign_mask(x: Val<'_>) -> Val<'_> {
    x.apply(Alu::SShr, x.ty().bits() - 1)
}

/// The end of a signed range on the side of `x`.
fn signed_limit(ty: Scalar, x: Val<'_>) -> Val<'_> {
    sign_mask(x) ^ integer_like(x, ty.range().1)
}

pub fn add_sat<'b>(ty: Scalar, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    if ty.is_unsigned() {
        return ty.smaller(x, !y) + y;
    }
    let sum = x + y;
    ((sum ^ x) & (sum ^ y)).lt(0).select(signed_limit(ty, x), sum)
}

pub fn sub_sat<'b>(ty: Scalar, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    if ty.is_unsigned() {
        return ty.larger(x, y) - y;
    }
    let difference = x - y;
    ((x ^ y) & (difference ^ x)).lt(0).select(signed_limit(ty, x), difference)
}

/// Works on both halves of the exact result.
pub fn mad_sat<'b>(ty: Scalar, x: Val<'b>, y: Val<'b>, z: Val<'b>) -> Val<'b> {
    let (high, low) = (ty.mul_hi(x, y), x * y + z);
    let carries = low.apply(Alu::ULt, z);
    if ty.is_unsigned() {
        return (high.differs(0) | carries).select(low.like(-1), low);
    }
    let high = carries.select(high + 1, high) + sign_mask(z);
    high.equals(sign_mask(low)).select(low, signed_limit(ty, high))
}

pub fn clz(x: Val<'_>) -> Val<'_> {
    x.builder().alu(Alu::LeadingZeros, &[x])
}

pub fn ctz(x: Val<'_>) -> Val<'_> {
    x.like(x.ty().bits()) - clz(!x & (x - 1))
}

pub fn upsample<'b>(ty: Scalar, high: Val<'b>, low: Val<'b>) -> Val<'b> {
    let wide = Scalar::integer(2 * ty.bits(), true).expect("the overload has a result").ty();
    (high.convert(Alu::UResize, wide) << ty.bits()) | low.convert(Alu::UResize, wide)
}
