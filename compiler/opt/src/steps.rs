//! Guesses how much an integer changes from one lane to the next, where [`Uniformity`] cannot be certain.

use cranelift_entity::SecondaryMap;
use tepui_ir::{Alu, Function, InstData, Op, Value};

use crate::{Class, Uniformity};

pub struct Steps {
    uniformity: Uniformity,
    lanes: u64,
    guesses: SecondaryMap<Value, Option<i32>>,
}

impl Steps {
    pub fn guess(function: &Function, params: &[Class], lanes: u32) -> Self {
        let uniformity = Uniformity::analyze(function, params);
        let (mut steps, flows) =
            (Self { uniformity, lanes: lanes.into(), guesses: SecondaryMap::new() }, function.flows());
        function.settle(&flows, |value| {
            steps.guesses[value] = match function.inst_of(value).map(|inst| (inst.op, inst)) {
                _ if !function.ty(value).is_int() => None,
                Some((Op::Alu(op), inst)) => steps.step_of(function, op, inst),
                Some(_) => None,
                // A join is taken to be like its first argument that differs between lanes.
                None => {
                    flows[value].iter().find(|&&arg| !steps.uniformity.is_uniform(arg)).and_then(|&arg| steps.of(arg))
                }
            };
            false
        });
        steps
    }

    pub fn is_certain(&self, value: Value) -> bool {
        self.uniformity.class(value) != Class::Varying
    }

    pub fn of(&self, value: Value) -> Option<i32> {
        self.uniformity.class(value).stride().or(self.guesses[value])
    }

    fn step_of(&self, function: &Function, op: Alu, inst: &InstData) -> Option<i32> {
        let Some(&[a, b]) = inst.args.last_chunk() else {
            return self.of(inst.args[0]).filter(|&step| step == 0 || matches!(op, Alu::UResize | Alu::SResize));
        };
        let (first, second, constant) = (self.of(a)?, self.of(b)?, function.constant_of(b));
        // Whether a period, or a divisor, is likely to span a whole vector.
        let spans = |period: fn(u64) -> u64| {
            constant.is_none_or(|bits| period(bits) >= self.lanes * u64::from(first.unsigned_abs()))
        };
        let low_bits_kept = |bits: u64| 1 << (bits as u32).trailing_ones();
        let low_bits_clear = |bits: u64| 1 << (bits as u32).trailing_zeros();
        match op {
            _ if first == 0 && second == 0 => Some(0),
            Alu::IAdd => first.checked_add(second),
            Alu::ISub => first.checked_sub(second),
            Alu::IMul => first.checked_mul(constant? as i32),
            Alu::Shl => first.checked_mul(1 << (constant? % 32)),
            Alu::SMin | Alu::SMax | Alu::UMin | Alu::UMax | Alu::Select => {
                Some(if first == 0 { second } else { first })
            }
            Alu::And | Alu::Or | Alu::Xor if first == 0 => Some(second),
            _ if second != 0 => None,
            Alu::And if spans(low_bits_kept) => Some(first),
            Alu::And if spans(low_bits_clear) => Some(0),
            Alu::Or | Alu::Xor if spans(low_bits_clear) => Some(first),
            Alu::SRem | Alu::URem if spans(|bits| bits) => Some(first),
            Alu::SDiv | Alu::UDiv if spans(|bits| bits) => Some(0),
            Alu::SShr | Alu::UShr if spans(|bits| 1 << (bits % 32)) => Some(0),
            // What is left of a division by a constant.
            Alu::SMulHigh | Alu::UMulHigh => Some(0),
            _ => None,
        }
    }
}
