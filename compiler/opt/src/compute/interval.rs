//! What is known of an integer: its bounds as a signed number, and something that divides it.

use tepui_ir::{Alu, Type};

/// A `bool` is 0 or 1. Of a float nothing is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
    /// Every value is a multiple of it.
    step: u64,
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

impl Interval {
    pub fn new(low: i128, high: i128) -> Self {
        Self { low, high, step: if low == high { low.unsigned_abs() as u64 } else { 1 } }
    }

    pub fn exactly(value: i128) -> Self {
        Self::new(value, value)
    }

    pub(super) fn of_bits(ty: Type, bits: u64) -> Self {
        Self::exactly(if ty == Type::Bool { bits.into() } else { ty.signed(bits).into() })
    }

    pub(super) fn any(ty: Type) -> Self {
        let half = 1 << (ty.bits() - 1);
        if ty == Type::Bool { Self::new(0, 1) } else { Self::new(-half, half - 1) }
    }

    pub(super) fn single(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    /// What arithmetic that wraps makes of it.
    pub(super) fn wrapped(self, ty: Type) -> Self {
        if self.is_within(Self::any(ty)) { self } else { Self::any(ty) }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), step: gcd(self.step, other.step) }
    }

    /// As [`Self::union`], in leaps, so that a loop's parameter soon stops growing.
    pub(super) fn widened(self, other: Self, ty: Type) -> Self {
        let (mut wide, any) = (self.union(other), Self::any(ty));
        if wide.low < self.low {
            wide.low = if wide.low >= 0 { 0 } else { any.low };
        }
        if wide.high > self.high {
            wide.high = any.high;
        }
        wide
    }

    /// `None` if no value is left.
    pub(super) fn limited(self, low: i128, high: i128) -> Option<Self> {
        let (mut low, mut high) = (low.max(self.low), high.min(self.high));
        if self.step > 1 {
            let step = i128::from(self.step);
            (low, high) = (low + (-low).rem_euclid(step), high - high.rem_euclid(step));
        }
        (low <= high).then_some(Self { low, high, step: self.step })
    }

    fn corners(self, other: Self, f: impl Fn(i128, i128) -> i128) -> Self {
        let corners =
            [f(self.low, other.low), f(self.low, other.high), f(self.high, other.low), f(self.high, other.high)];
        Self::new(corners.into_iter().fold(i128::MAX, i128::min), corners.into_iter().fold(i128::MIN, i128::max))
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high, step: gcd(self.step, other.step) }
    }

    pub(super) fn negated(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }

    fn times(self, other: Self) -> Self {
        Self { step: self.step.checked_mul(other.step).unwrap_or(1), ..self.corners(other, |a, b| a * b) }
    }

    fn unsigned(self, ty: Type) -> Self {
        if self.low >= 0 { self } else { Self::new(0, ty.mask().into()) }
    }

    fn truth(always: bool, never: bool) -> Self {
        Self::new(always.into(), (!never).into())
    }

    /// The result of an operation on `a`, of type `from`, and on `b` if it takes two.
    pub(super) fn apply(op: Alu, from: Type, to: Type, a: Self, b: Self) -> Self {
        let is_shift = b.is_within(Self::new(0, i128::from(from.bits()) - 1)) && b.high < 63;
        let power = || Self::new(1 << b.low, 1 << b.high);
        let natural = a.low >= 0 && b.low >= 0;
        let bitwise = || (1 << (128 - a.high.max(b.high).leading_zeros())) - 1;
        let result = match op {
            _ if from.is_float() || to.is_float() => Self::any(to),
            Alu::IAdd => a.plus(b),
            Alu::ISub => a.plus(b.negated()),
            Alu::INeg => a.negated(),
            Alu::IAbs => Self::new(a.low.max(0), a.high.max(-a.low)),
            Alu::IMul => a.times(b),
            Alu::Shl if is_shift => a.times(power()),
            Alu::SShr if is_shift => a.corners(b, |a, b| a >> b),
            Alu::UShr if is_shift => a.unsigned(from).corners(b, |a, b| a >> b),
            Alu::SDiv if b.low > 0 => a.corners(b, |a, b| a / b),
            Alu::UDiv if b.low > 0 => a.unsigned(from).corners(b, |a, b| a / b),
            Alu::SRem if b.low > 0 => Self::new(a.low.clamp(1 - b.high, 0), a.high.clamp(0, b.high - 1)),
            Alu::URem if b.low > 0 => Self::new(0, a.unsigned(from).high.min(b.high - 1)),
            Alu::SMin => a.corners(b, i128::min),
            Alu::SMax => a.corners(b, i128::max),
            Alu::UMin => a.unsigned(from).corners(b.unsigned(from), i128::min),
            Alu::UMax if natural => a.corners(b, i128::max),
            Alu::And if to == Type::Bool => a.corners(b, i128::min),
            Alu::Or if to == Type::Bool => a.corners(b, i128::max),
            Alu::Not if to == Type::Bool => Self::exactly(1).plus(a.negated()),
            Alu::And => Self::new(0, a.unsigned(from).high.min(b.unsigned(from).high)),
            Alu::Or | Alu::Xor if natural => Self::new(0, bitwise().min(a.high + b.high)),
            Alu::UResize if to.bits() > from.bits() => a.unsigned(from),
            Alu::UResize | Alu::SResize => a,
            Alu::IEq => Self::truth(a.single().is_some() && a.single() == b.single(), a.high < b.low || b.high < a.low),
            Alu::INe => Self::exactly(1).plus(Self::apply(Alu::IEq, from, to, a, b).negated()),
            Alu::SLt => Self::truth(a.high < b.low, a.low >= b.high),
            Alu::SLe => Self::truth(a.high <= b.low, a.low > b.high),
            Alu::ULt => Self::apply(Alu::SLt, from, to, a.unsigned(from), b.unsigned(from)),
            Alu::ULe => Self::apply(Alu::SLe, from, to, a.unsigned(from), b.unsigned(from)),
            _ => Self::any(to),
        };
        result.wrapped(to)
    }
}
