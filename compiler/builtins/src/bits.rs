//! What the functions share: the fields of a float of any width, and choices made without branches.

use tepui_ir::{Alu, Type, Val, Vals};

/// The significant bits of a float type, with the hidden one.
pub fn precision_of(ty: Type) -> u32 {
    match ty {
        Type::F16 => 11,
        Type::F32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    }
}

pub fn integer_like(like: Val<'_>, value: i128) -> Val<'_> {
    like.builder().constant(like.ty(), value as u64 & like.ty().mask())
}

/// Signs and exponents are handled in a float's top 32 bits, since wider integers are slow.
pub trait Float<'b>: Copy {
    fn val(self) -> Val<'b>;

    /// The first for a float, the second for a double.
    fn by_width<T>(self, single: T, double: T) -> T {
        if self.val().ty() == Type::F64 { double } else { single }
    }

    /// The stored bits of the significand.
    fn fraction_bits(self) -> i32 {
        precision_of(self.val().ty()) as i32 - 1
    }

    /// Also the greatest exponent.
    fn bias(self) -> i32 {
        (1 << (self.val().ty().bits() as i32 - self.fraction_bits() - 2)) - 1
    }

    fn least_normal(self) -> f64 {
        2f64.powi(1 - self.bias())
    }

    /// Where the exponent starts in [`Self::top_word`].
    fn exponent_shift(self) -> i32 {
        self.by_width(23, 20)
    }

    fn to_bits(self) -> Val<'b> {
        self.val().bitcast(if self.val().ty() == Type::F16 { Type::I16 } else { self.by_width(Type::I32, Type::I64) })
    }

    fn top_word(self) -> Val<'b> {
        let bits = self.to_bits();
        if bits.ty() == Type::I64 { (bits >> 32).convert(Alu::UResize, Type::I32) } else { bits }
    }

    fn low_word(self) -> Val<'b> {
        let bits = self.to_bits();
        if bits.ty() == Type::I64 { bits.convert(Alu::UResize, Type::I32) } else { bits }
    }

    /// Bits as wide as this float, with `word` at the top and zeros below.
    fn at_top(self, word: Val<'b>) -> Val<'b> {
        if self.val().ty() == Type::F64 { word.convert(Alu::UResize, Type::I64) << 32 } else { word }
    }

    /// A float of this type, from an exponent in the normal range.
    fn power_of_two(self, exponent: Val<'b>) -> Val<'b> {
        self.at_top((exponent + self.bias()) << self.exponent_shift()).bitcast(self.val().ty())
    }

    /// A float of this type, from a signed integer.
    fn float_like(self, integer: Val<'b>) -> Val<'b> {
        integer.convert(Alu::SToF, self.val().ty())
    }

    /// Added to a far smaller float, this leaves the nearest integer in the low bits of the sum.
    fn rounder(self) -> f64 {
        1.5 * 2f64.powi(self.fraction_bits())
    }

    fn sign_bit(self) -> Val<'b> {
        let bits = self.to_bits();
        bits & integer_like(bits, 1 << (bits.ty().bits() - 1))
    }

    fn is_negative(self) -> Val<'b> {
        self.top_word().lt(0)
    }

    /// Negates it where `other` has its sign bit set.
    fn times_sign_of(self, other: Val<'b>) -> Val<'b> {
        (self.to_bits() ^ other.sign_bit()).bitcast(other.ty())
    }

    fn copysign(self, other: Val<'b>) -> Val<'b> {
        (self.val().abs().to_bits() | other.sign_bit()).bitcast(other.ty())
    }

    fn negated_if(self, condition: Val<'b>) -> Val<'b> {
        condition.select(-self.val(), self.val())
    }

    /// Replaces it with a literal where `condition` holds.
    fn unless(self, condition: Val<'b>, literal: f64) -> Val<'b> {
        condition.select(self.val().like(literal), self.val())
    }

    /// Unlike [`Val::min`], keeps a NaN.
    fn at_most(self, limit: f64) -> Val<'b> {
        self.val().like(limit).min(self.val())
    }

    fn at_least(self, limit: f64) -> Val<'b> {
        self.val().like(limit).max(self.val())
    }

    fn mad(self, factor: Val<'b>, addend: Val<'b>) -> Val<'b> {
        factor.builder().alu(Alu::Mad, &[self.val(), factor, addend])
    }

    fn is_nan(self) -> Val<'b> {
        self.val().differs(self.val())
    }

    fn is_infinite(self) -> Val<'b> {
        self.val().abs().equals(f64::INFINITY)
    }

    fn is_finite(self) -> Val<'b> {
        self.val().abs().lt(f64::INFINITY)
    }
}

impl<'b> Float<'b> for Val<'b> {
    fn val(self) -> Self {
        self
    }
}

/// Gives `usual`, except where `condition` holds. The code of `rare` runs only if some lane needs it.
pub fn rarely<'b>(condition: Val<'b>, usual: &[Val<'b>], rare: impl FnOnce() -> Vals<'b>) -> Vals<'b> {
    let b = condition.builder();
    b.if_else(b.alu(Alu::Rare, &[condition]), rare, || usual.into())
}

/// `count` neighbours from `values`, starting at `index`, by one round of selects for each of its bits.
pub fn pick<'b>(values: &[Val<'b>], index: Val<'b>, count: usize) -> Vals<'b> {
    let rounds = (values.len() - count + 1).next_power_of_two().ilog2();
    (0..rounds).rev().map(|bit| 1 << bit).fold(values.into(), |values: Vals<'b>, step| {
        let shifts = (index & step as u32).differs(0);
        let shifted = |at: usize| values.get(at + step).map_or(values[at], |&far| shifts.select(far, values[at]));
        (0..step + count - 1).map(shifted).collect()
    })
}
