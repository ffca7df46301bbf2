//! The transcendental instructions, and what their operands need.

use std::f32::consts::{PI, TAU};

use tepui_ir::{Alu, InstData, Op, Precision, Type, Value};
use tepui_r600::backend::Src;
use tepui_r600::{AluOp, Generation};

use super::Selector;
use super::alu::Form;

/// A logarithm, a product and an exponential take this many groups.
const POWER_GROUPS: usize = 3;
/// More multiplies than the optimiser makes of a whole exponent.
const MAX_POWER_STEPS: usize = 16;

impl Selector<'_> {
    /// Brings an angle into the one turn that `SIN` and `COS` take.
    pub(super) fn angle(&mut self, radians: Src) -> Src {
        let turns = self.op(AluOp::MuladdIeee, &[radians, Src::float(TAU.recip()), Src::float(0.5)]);
        let fraction = self.op(AluOp::Fract, &[turns]);
        match self.chip.generation() {
            Generation::R600 => self.op(AluOp::MuladdIeee, &[fraction, Src::float(TAU), Src::float(-PI)]),
            _ => self.op(AluOp::Add, &[fraction, -Src::float(0.5)]),
        }
    }

    fn is_never_negative(&self, value: Value) -> bool {
        let is_positive = |value| self.function.constant_of(value).is_some_and(|bits| Type::F32.float(bits) >= 0.0);
        match self.function.inst_of(value).map(|inst| (inst.op, &inst.args[..])) {
            Some((Op::Alu(Alu::FMax), args)) => args.iter().copied().any(is_positive),
            Some((Op::Alu(Alu::FMul), &[a, b])) => a == b,
            Some((Op::Alu(op), _)) => matches!(op, Alu::FAbs | Alu::Saturate | Alu::Exp2 | Alu::Fract | Alu::Sqrt),
            _ => is_positive(value),
        }
    }

    pub(super) fn is_redundant_clamp(&self, max: &InstData) -> bool {
        max.precision == Precision::Relaxed && self.is(max.args[1], 0.0) && self.is_never_negative(max.args[0])
    }

    pub(super) fn power(&mut self, base: Value, exponent: Src) -> Form {
        let source = self.source(base);
        let base = if self.is_never_negative(base) { source } else { self.op(AluOp::Max, &[source, Src::ZERO]) };
        let logarithm = self.op(AluOp::LogIeee, &[base]);
        // The legacy product is zero if the exponent is, even where the logarithm is infinite.
        Form::new(AluOp::ExpIeee, &[self.op(AluOp::Mul, &[logarithm, exponent])])
    }

    /// The base and the exponent of repeated squaring that [`Self::power`] would do sooner.
    pub(super) fn long_power(&self, value: Value) -> Option<(Value, f32)> {
        let factors = |value| {
            let inst = self.function.inst_of(value).filter(|inst| inst.precision == Precision::Relaxed)?;
            (inst.op == Op::Alu(Alu::FMul) && !self.invariant.contains(value)).then(|| [inst.args[0], inst.args[1]])
        };
        // `value` is `rest` to the `squared`, times `base` to the `single`.
        let (mut rest, mut base, mut squared, mut single) = (value, None, 1.0, 0.0);
        for steps in 0..MAX_POWER_STEPS {
            match factors(rest) {
                Some([a, b]) if a == b => (rest, squared) = (a, 2.0 * squared),
                Some([a, b]) if *base.get_or_insert(b) == b => (rest, single) = (a, single + squared),
                _ => {
                    let suits =
                        steps > POWER_GROUPS && base.is_none_or(|base| base == rest) && self.is_never_negative(rest);
                    return suits.then_some((rest, squared + single));
                }
            }
        }
        None
    }
}
