//! Integer division by a constant, through a multiplication (Granlund and Montgomery, "Division by
//! invariant integers using multiplication").

use tepui_ir::{Alu, Precision, Type, Value};

use crate::simplify::Emitter;

struct Integers<'a> {
    emitter: &'a mut Emitter,
    ty: Type,
}

/// `op` is a quotient or a remainder, and `divisor` is not zero.
pub(super) fn by_constant(emitter: &mut Emitter, op: Alu, ty: Type, dividend: Value, divisor: u64) -> Value {
    let function = &emitter.builder.function;
    let extension = if matches!(op, Alu::UDiv | Alu::URem) { Alu::UResize } else { Alu::SResize };
    // An index that was widened is divided before that.
    if let Some(&[word]) = function.operands_of(dividend, extension)
        && (function.ty(word), ty) == (Type::I32, Type::I64)
        && divisor <= i32::MAX as u64
    {
        let narrow = Integers { emitter, ty: Type::I32 }.with(op, word, divisor);
        return emitter.alu(extension, Precision::Exact, ty, &[narrow]);
    }
    let mut integers = Integers { emitter, ty };
    match op {
        Alu::UDiv => integers.unsigned_quotient(dividend, divisor),
        Alu::SDiv => integers.signed_quotient(dividend, ty.signed(divisor)),
        _ => {
            let quotient = integers.with(if op == Alu::URem { Alu::UDiv } else { Alu::SDiv }, dividend, divisor);
            let multiple = integers.with(Alu::IMul, quotient, divisor);
            integers.apply(Alu::ISub, dividend, multiple)
        }
    }
}

/// The least shift, with its multiplier, for which `x * multiplier >> (width + shift)` is `x / divisor`
/// for every `x` up to `2^precision`. The multiplier may have one bit more than `precision`.
fn multiplier(divisor: u64, width: u32, precision: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let candidate = |shift: u32| {
        let below = u128::MAX >> (128 - width - shift);
        let excess = divisor - 1 - below % divisor;
        (excess <= 1 << (width + shift - precision)).then_some((below / divisor + 1, shift))
    };
    (0..=width).find_map(candidate).expect("the divisor's logarithm is such a shift")
}

impl Integers<'_> {
    fn apply(&mut self, op: Alu, a: Value, b: Value) -> Value {
        self.emitter.alu(op, Precision::Exact, self.ty, &[a, b])
    }

    fn with(&mut self, op: Alu, a: Value, bits: u64) -> Value {
        let constant = self.emitter.builder.function.constant(self.ty, bits);
        self.apply(op, a, constant)
    }

    /// For a divisor that is no power of two.
    fn unsigned_quotient(&mut self, dividend: Value, divisor: u64) -> Value {
        let width = self.ty.bits();
        let (multiplier, shift) = multiplier(divisor, width, width);
        let high = self.with(Alu::UMulHigh, dividend, multiplier as u64);
        if multiplier >> width == 0 {
            return self.with(Alu::UShr, high, shift.into());
        }
        // The multiplier's top bit adds the dividend, which is done as a mean so that nothing overflows.
        let difference = self.apply(Alu::ISub, dividend, high);
        let half = self.with(Alu::UShr, difference, 1);
        let mean = self.apply(Alu::IAdd, half, high);
        self.with(Alu::UShr, mean, (shift - 1).into())
    }

    fn signed_quotient(&mut self, dividend: Value, divisor: i64) -> Value {
        let (width, magnitude) = (self.ty.bits(), divisor.unsigned_abs());
        let sign = self.with(Alu::SShr, dividend, (width - 1).into());
        let quotient = if magnitude.is_power_of_two() {
            let bias = self.with(Alu::And, sign, magnitude - 1);
            let biased = self.apply(Alu::IAdd, dividend, bias);
            self.with(Alu::SShr, biased, magnitude.ilog2().into())
        } else {
            let (multiplier, shift) = multiplier(magnitude, width, width - 1);
            let mut high = self.with(Alu::SMulHigh, dividend, multiplier as u64);
            if multiplier >> (width - 1) != 0 {
                high = self.apply(Alu::IAdd, high, dividend);
            }
            let floor = self.with(Alu::SShr, high, shift.into());
            self.apply(Alu::ISub, floor, sign)
        };
        if divisor < 0 { self.emitter.alu(Alu::INeg, Precision::Exact, self.ty, &[quotient]) } else { quotient }
    }
}
