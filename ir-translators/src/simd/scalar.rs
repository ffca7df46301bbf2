//! Integer arithmetic in general registers, and conditions in the flags.

use tepui_ir::{Alu, Signature, Value};
use tepui_x86::{Address, Condition, Form, Inst, Reg, View, forms};

use super::SimdTranslator;
use super::leaf::Leaf;
use super::plan::Test;

/// What a comparison tests, or when a minimum or a maximum is its first operand.
pub(super) fn condition_of(op: Alu) -> Condition {
    match op {
        Alu::IEq => Condition::Equal,
        Alu::INe => Condition::NotEqual,
        Alu::SLt | Alu::SMin => Condition::Less,
        Alu::SLe => Condition::LessOrEqual,
        Alu::ULt | Alu::UMin => Condition::Below,
        Alu::ULe => Condition::BelowOrEqual,
        Alu::SMax => Condition::Greater,
        _ => Condition::Above,
    }
}

impl<L: Leaf> SimdTranslator<'_, L> {
    /// The scalar form, if it is a constant that an instruction can hold.
    pub(super) fn immediate(&self, value: Value) -> Option<i32> {
        let bits = self.plan.first_lane(value)?;
        if self.view(value) == View::R64 { i32::try_from(bits as i64).ok() } else { Some(bits as i32) }
    }

    /// Sets the flags from a uniform `bool`, and gives the condition that means true.
    pub(super) fn test(&mut self, condition: Value) -> Condition {
        let (test, negated) = self.plan.test(condition);
        let holds = match test {
            Test::Compare(op, a, b) => self.compare(op, a, b),
            Test::NonZero(value) => {
                let value = self.scalar(value);
                self.asm.effect(Inst::new(forms::TEST, &[value, value]));
                Condition::NotEqual
            }
        };
        if negated { !holds } else { holds }
    }

    fn compare(&mut self, op: Alu, a: Value, b: Value) -> Condition {
        let holds = condition_of(op);
        let (a, b, holds) = if self.immediate(a).is_some() { (b, a, holds.mirrored()) } else { (a, b, holds) };
        if let (Some(&mask), Alu::IEq | Alu::INe, Some(0)) = (self.ballots.get(&a), op, self.immediate(b)) {
            let any = L::test_any(&mut self.asm, mask);
            return if op == Alu::INe { any } else { !any };
        }
        let first = self.scalar(a);
        let inst = match self.immediate(b) {
            // It leaves the flags as a comparison with zero would.
            Some(0) => Inst::new(forms::TEST, &[first, first]),
            Some(immediate) => Inst::new(forms::CMP_IMMEDIATE, &[first]).immediate(immediate),
            None => Inst::new(forms::CMP, &[first, self.scalar(b)]),
        };
        self.asm.effect(inst);
        holds
    }

    fn choose(&mut self, holds: Condition, then: Value, other: Value) -> Reg {
        let (then, other) = (self.scalar(then), self.scalar(other));
        self.op(then.view, holds.select(), &[other, then])
    }

    fn binary(&mut self, form: Form, with_immediate: Form, a: Value, b: Value) -> Reg {
        let first = self.scalar(a);
        if let Some(immediate) = self.immediate(b) {
            return self.op_with(first.view, with_immediate, &[first], immediate);
        }
        let second = self.scalar(b);
        self.op(first.view, form, &[first, second])
    }

    pub(super) fn scalar_alu(&mut self, op: Alu, args: &[Value], result: Value) -> Reg {
        let view = self.view(result);
        let (mut a, mut b) = (args[0], args[args.len() - 1]);
        if op.commutes() && self.plan.is_known(a) {
            (a, b) = (b, a);
        }
        match op {
            Alu::Select => {
                let holds = self.test(args[0]);
                self.choose(holds, args[1], args[2])
            }
            Alu::SMin | Alu::SMax | Alu::UMin | Alu::UMax => {
                let holds = self.compare(op, a, b);
                self.choose(holds, a, b)
            }
            _ if op.signature() == Signature::IntCompare => {
                let holds = self.compare(op, a, b);
                let byte = self.op(View::R8, holds.set(), &[]);
                self.op(View::R32, forms::MOVZX8, &[byte])
            }
            Alu::IAdd if let Some((base, index, scale)) = self.plan.scaled_sum(a, b) => {
                let sum = Address::at(self.scalar(base)).indexed(self.scalar(index)).scaled(scale);
                self.asm.define(view, Inst::new(forms::LEA, &[]).memory(sum))
            }
            Alu::IAdd | Alu::ISub => {
                let (first, second) = (self.scalar(a), self.scalar(b));
                let sum = match self.immediate(b).and_then(|b| if op == Alu::IAdd { Some(b) } else { b.checked_neg() })
                {
                    Some(0) => return first,
                    Some(addend) => Address::at(first).plus(addend),
                    None if op == Alu::IAdd => Address::at(first).indexed(second),
                    None => return self.op(view, forms::SUB, &[first, second]),
                };
                self.asm.define(view, Inst::new(forms::LEA, &[]).memory(sum))
            }
            Alu::IMul => self.binary(forms::IMUL, forms::IMUL_IMMEDIATE, a, b),
            Alu::SDiv | Alu::UDiv => {
                let (dividend, divisor) = (self.scalar(a), self.scalar(b));
                self.scalar_quotient(op == Alu::SDiv, dividend, divisor)
            }
            Alu::SMulHigh | Alu::UMulHigh => {
                let (a, b) = (self.scalar(a), self.scalar(b));
                self.scalar_high_product(op == Alu::SMulHigh, a, b)
            }
            Alu::RotateLeft => {
                let (value, count) = (self.scalar(a), self.scalar(b));
                if let Some(count) = self.immediate(b) {
                    return self.op_with(view, forms::RORX, &[value], count.wrapping_neg() & 31);
                }
                let back = self.op(view, forms::NEG, &[count]);
                let parts = [self.op(view, forms::SHLX, &[value, count]), self.op(view, forms::SHRX, &[value, back])];
                self.op(view, forms::OR, &parts)
            }
            Alu::And => self.binary(forms::AND, forms::AND_IMMEDIATE, a, b),
            Alu::Or => self.binary(forms::OR, forms::OR_IMMEDIATE, a, b),
            Alu::Xor => self.binary(forms::XOR, forms::XOR_IMMEDIATE, a, b),
            Alu::Shl => self.binary(forms::SHLX, forms::SHL, a, b),
            Alu::UShr => self.binary(forms::SHRX, forms::SHR, a, b),
            Alu::SShr => self.binary(forms::SARX, forms::SAR, a, b),
            Alu::Rare => self.scalar(a),
            Alu::Not => {
                let operand = self.scalar(a);
                self.op_with(view, forms::XOR_IMMEDIATE, &[operand], if self.is_bool(a) { 1 } else { -1 })
            }
            Alu::UResize | Alu::SResize => {
                let operand = self.scalar(a);
                match (operand.view, view) {
                    (View::R64, View::R32) => self.op(view, forms::MOV, &[operand.viewed(view)]),
                    (View::R32, View::R64) if op == Alu::SResize => self.op(view, forms::MOVSXD, &[operand]),
                    _ => operand.viewed(view),
                }
            }
            _ => unreachable!("{op} has no scalar form"),
        }
    }
}
