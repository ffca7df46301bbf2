//! Integers of 64 bits, in pairs of `i32`s.

use std::ops::{Add, Mul, Neg, Sub};

use tepui_ir::{Alu, Type, Val};

use super::floats;

#[derive(Clone, Copy)]
pub(super) struct Pair<'b> {
    pub low: Val<'b>,
    pub high: Val<'b>,
}

fn sign_of(word: Val<'_>) -> Val<'_> {
    word.apply(Alu::SShr, 31)
}

/// `kept` shifted by `count` modulo 32, with the bits of `next` coming in behind it.
fn funnel<'b>(kept: Val<'b>, next: Val<'b>, count: Val<'b>, [forth, back]: [Alu; 2]) -> Val<'b> {
    let incoming = match count.constant().map(|count| count as u32 % 32) {
        Some(0) => return kept,
        Some(count) => next.apply(back, 32 - count),
        None => next.apply(back, 1).apply(back, !count),
    };
    kept.apply(forth, count) | incoming
}

const LEFT: [Alu; 2] = [Alu::Shl, Alu::UShr];
const RIGHT: [Alu; 2] = [Alu::UShr, Alu::Shl];

impl<'b> Pair<'b> {
    pub fn extend(word: Val<'b>, signed: bool) -> Self {
        Self { low: word, high: if signed { sign_of(word) } else { word.like(0) } }
    }

    pub fn constant(like: Val<'b>, bits: u64) -> Self {
        let [low, high] = [bits, bits >> 32].map(|word| like.builder().constant(Type::I32, word));
        Self { low, high }
    }

    /// Whether it is plain to see that the high word only extends the low one.
    pub fn is_extended(self, signed: bool) -> bool {
        if let Some(high) = self.high.constant() {
            let sign = if signed { self.low.constant().map(|low| (low as i32 >> 31) as u32) } else { Some(0) };
            return sign == Some(high as u32);
        }
        let function = &self.low.builder().raw().function;
        let shift = function.operands_of(self.high.value, Alu::SShr);
        signed && shift.is_some_and(|args| args[0] == self.low.value && function.constant_of(args[1]) == Some(31))
    }

    pub fn select(condition: Val<'b>, then: Self, other: Self) -> Self {
        Self { low: condition.select(then.low, other.low), high: condition.select(then.high, other.high) }
    }

    pub fn compare(self, op: Alu, other: Self) -> Val<'b> {
        let (on_low, on_high) = match op {
            _ if self.is_extended(true) && other.is_extended(true) => return self.low.apply(op, other.low),
            Alu::IEq => return self.low.equals(other.low) & self.high.equals(other.high),
            Alu::INe => return self.low.differs(other.low) | self.high.differs(other.high),
            Alu::SLt => (Alu::ULt, Alu::SLt),
            Alu::SLe => (Alu::ULe, Alu::SLt),
            _ => (op, Alu::ULt),
        };
        self.high.apply(on_high, other.high) | self.high.equals(other.high) & self.low.apply(on_low, other.low)
    }

    /// Any operation from `i64`s to an `i64`.
    pub fn apply(op: Alu, a: Self, b: Self) -> Self {
        use Alu::*;
        let unary = |word: Val<'b>| word.builder().alu(op, &[word]);
        let pick = |test, first, second| Self::select(a.compare(test, b), first, second);
        match op {
            IAdd => a + b,
            ISub => a - b,
            IMul => a * b,
            INeg => -a,
            IAbs if a.is_extended(false) => a,
            IAbs if a.is_extended(true) => Self::extend(unary(a.low), false),
            IAbs => a.negated_if(a.high.lt(0)),
            And | Or | Xor => Self { low: a.low.apply(op, b.low), high: a.high.apply(op, b.high) },
            Not => Self { low: !a.low, high: !a.high },
            SMin => pick(SLt, a, b),
            SMax => pick(SLt, b, a),
            UMin => pick(ULt, a, b),
            UMax => pick(ULt, b, a),
            Shl | UShr | SShr | RotateLeft => a.shift(op, b.low),
            LeadingZeros => Self::extend(a.high.equals(0).select(unary(a.low) + 32, unary(a.high)), false),
            CountOnes => Self::extend(unary(a.low) + unary(a.high), false),
            UMulHigh => a.high_product(b),
            SMulHigh => {
                let where_negative = |one: Self, other| Self::apply(And, Self::extend(sign_of(one.high), true), other);
                a.high_product(b) - where_negative(a, b) - where_negative(b, a)
            }
            UDiv => a.quotient(b).or_ones_if_zero(b),
            SDiv => {
                let [dividend, divisor] = [a, b].map(|each| Self::apply(IAbs, each, each));
                dividend.quotient(divisor).negated_if((a.high ^ b.high).lt(0)).or_ones_if_zero(b)
            }
            URem if a.is_extended(false) => {
                Self::extend(b.high.equals(0).select(a.low.apply(URem, b.low), a.low), false)
            }
            URem => a - a.quotient(b) * b,
            SRem => a - Self::apply(SDiv, a, b) * b,
            _ => unreachable!("{op} does not keep an integer's type"),
        }
    }

    fn negated_if(self, condition: Val<'b>) -> Self {
        Self::select(condition, -self, self)
    }

    fn or_ones_if_zero(self, divisor: Self) -> Self {
        Self::select((divisor.low | divisor.high).equals(0), Self::constant(self.low, u64::MAX), self)
    }

    fn shift(self, op: Alu, count: Val<'b>) -> Self {
        let (Self { low, high }, zero) = (self, count.like(0));
        let (near, far) = match op {
            Alu::Shl => {
                let near = Self { low: low << count, high: funnel(high, low, count, LEFT) };
                (near, Self { low: zero, high: near.low })
            }
            Alu::RotateLeft => {
                let near = Self { low: funnel(low, high, count, LEFT), high: funnel(high, low, count, LEFT) };
                (near, Self { low: near.high, high: near.low })
            }
            _ => {
                let near = Self { low: funnel(low, high, count, RIGHT), high: high.apply(op, count) };
                (near, Self { low: near.high, high: if op == Alu::SShr { sign_of(high) } else { zero } })
            }
        };
        Self::select((count & 32).equals(0), near, far)
    }

    fn high_product(self, other: Self) -> Self {
        let word = |word| Self::extend(word, false);
        let first = word(self.low) * word(other.high) + word(self.low.apply(Alu::UMulHigh, other.low));
        let second = word(self.high) * word(other.low) + word(first.low);
        word(self.high) * word(other.high) + word(first.high) + word(second.high)
    }

    /// Unsigned; anything for a divisor of zero. A reciprocal that errs on the low side gives all but
    /// the last 17 bits, and then on the remainder all but the last one.
    fn quotient(self, divisor: Self) -> Self {
        if self.is_extended(false) {
            return Self::extend(divisor.high.equals(0).select(self.low.apply(Alu::UDiv, divisor.low), 0), false);
        }
        let almost_one = self.low.builder().constant(Type::F64, (1.0 - 0.5f64.powi(49)).to_bits());
        let reciprocal = almost_one / floats::pair_to_double(divisor, false);
        let estimate = |dividend| floats::pair_to_double(dividend, false) * reciprocal;
        let most = floats::whole_double_to_pair(estimate(self).trunc());
        let rest = self - most * divisor;
        let more = estimate(rest).to_i32();
        let short = divisor.compare(Alu::ULe, rest - Self::extend(more, false) * divisor);
        most + Self::extend(short.select(more + 1, more), false)
    }
}

impl Add for Pair<'_> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (low, high) = (self.low + other.low, self.high + other.high);
        Self { low, high: low.apply(Alu::ULt, other.low).select(high + 1, high) }
    }
}

impl Sub for Pair<'_> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let high = self.high - other.high;
        Self { low: self.low - other.low, high: self.low.apply(Alu::ULt, other.low).select(high - 1, high) }
    }
}

impl Neg for Pair<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::constant(self.low, 0) - self
    }
}

impl Mul for Pair<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = if self.is_extended(true) && other.is_extended(true) {
            self.low.apply(Alu::SMulHigh, other.low)
        } else {
            self.low.apply(Alu::UMulHigh, other.low) + self.low * other.high + self.high * other.low
        };
        Self { low: self.low * other.low, high }
    }
}
