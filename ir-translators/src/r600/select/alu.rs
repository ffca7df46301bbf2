//! Arithmetic, with the modifiers of operands and results.

use smallvec::SmallVec;
use tepui_ir::{Alu, InstData, Precision, Type, Value};
use tepui_r600::backend::{Modifiers, Src};
use tepui_r600::{AluOp, Omod};

use super::Selector;
use crate::r600::is_evergreen;
use crate::translator::{Error, Result};

/// One instruction, or with `Dot4Ieee` the factors of several products.
#[derive(Clone)]
pub(super) struct Form {
    pub op: AluOp,
    pub sources: SmallVec<[Src; 3]>,
    modifiers: Modifiers,
}

impl Form {
    pub fn new(op: AluOp, sources: &[Src]) -> Self {
        Self { op, sources: sources.into(), modifiers: Modifiers::default() }
    }
}

/// The operations that are one instruction on the same operands.
fn counterpart(op: Alu) -> Option<AluOp> {
    Some(match op {
        Alu::IAdd => AluOp::AddInt,
        Alu::ISub => AluOp::SubInt,
        Alu::IMul => AluOp::MulloInt,
        Alu::UMulHigh => AluOp::MulhiUint,
        Alu::SMulHigh => AluOp::MulhiInt,
        Alu::SMin => AluOp::MinInt,
        Alu::SMax => AluOp::MaxInt,
        Alu::UMin => AluOp::MinUint,
        Alu::UMax => AluOp::MaxUint,
        Alu::Shl => AluOp::LshlInt,
        Alu::UShr => AluOp::LshrInt,
        Alu::SShr => AluOp::AshrInt,
        Alu::CountOnes => AluOp::BcntInt,
        Alu::And => AluOp::AndInt,
        Alu::Or => AluOp::OrInt,
        Alu::Xor => AluOp::XorInt,
        Alu::Not => AluOp::NotInt,
        Alu::FMul => AluOp::MulIeee,
        Alu::Fma => AluOp::Fma,
        Alu::FMin => AluOp::Min,
        Alu::FMax => AluOp::Max,
        Alu::Sqrt => AluOp::SqrtIeee,
        Alu::Floor => AluOp::Floor,
        Alu::Ceil => AluOp::Ceil,
        Alu::Trunc => AluOp::Trunc,
        Alu::RoundEven => AluOp::Rndne,
        Alu::Fract => AluOp::Fract,
        Alu::Rsqrt => AluOp::RecipsqrtIeee,
        Alu::Exp2 => AluOp::ExpIeee,
        Alu::Log2 => AluOp::LogIeee,
        Alu::SToF => AluOp::IntToFlt,
        Alu::UToF => AluOp::UintToFlt,
        Alu::PackHalf => AluOp::Flt32ToFlt16,
        Alu::UnpackHalf => AluOp::Flt16ToFlt32,
        _ => return None,
    })
}

impl<'a> Selector<'a> {
    pub(super) fn arithmetic(&mut self, op: Alu, inst: &InstData) -> Result {
        let (result, first) = (inst.result(), self.source(inst.args[0]));
        self.sources[result] = Some(match op {
            Alu::Bitcast | Alu::UResize | Alu::SResize | Alu::FResize => first,
            Alu::FMax if self.is_redundant_clamp(inst) => first,
            Alu::FNeg => -first,
            Alu::FAbs => first.abs(),
            _ => {
                let form = self.form(op, inst)?;
                let made = self.emit(&form);
                self.forms[result] =
                    (self.uses[result] == 1 && form.op.output() == tepui_r600::Type::Float).then_some(form);
                made
            }
        });
        Ok(())
    }

    fn emit(&mut self, Form { op, sources, modifiers }: &Form) -> Src {
        match op {
            AluOp::Dot4Ieee => self.b.dot(*op, sources.as_chunks().0, *modifiers, true).into(),
            _ => self.b.alu_with(*op, sources, *modifiers).into(),
        }
    }

    /// The operands of `value`, if `op` computes it.
    pub(super) fn operands(&self, value: Value, op: Alu) -> Option<&'a [Value]> {
        self.function.operands_of(value, op)
    }

    /// The same, if nothing else needs `value`.
    pub(super) fn absorbed(&self, value: Value, op: Alu) -> Option<&'a [Value]> {
        self.operands(value, op).filter(|_| self.uses[value] == 1)
    }

    pub(super) fn is(&self, value: Value, number: f64) -> bool {
        self.function.constant_of(value) == Some(self.function.ty(value).number(number))
    }

    fn form(&mut self, op: Alu, inst: &InstData) -> Result<Form> {
        let sources: SmallVec<[Src; 3]> = inst.args.iter().map(|&arg| self.source(arg)).collect();
        if let Some((base, exponent)) = self.long_power(inst.result()) {
            return Ok(self.power(base, Src::float(exponent)));
        }
        if let Some(form) = self.combined(op, inst).or_else(|| counterpart(op).map(|op| Form::new(op, &sources))) {
            return Ok(form);
        }
        let (a, b) = (sources[0], sources[sources.len() - 1]);
        Ok(match op {
            Alu::FAdd | Alu::FSub | Alu::Mad => self.sum(op, inst),
            Alu::Select => self.choice(inst),
            Alu::Saturate => {
                let form = self.forms[inst.args[0]].clone().unwrap_or_else(|| Form::new(AluOp::Mov, &[a]));
                Form { modifiers: Modifiers { clamp: true, ..form.modifiers }, ..form }
            }
            Alu::FDiv => Form::new(AluOp::RecipIeee, &[b]),
            Alu::Sin => Form::new(AluOp::Sin, &[self.angle(a)]),
            Alu::Cos => Form::new(AluOp::Cos, &[self.angle(a)]),
            Alu::Pow => self.power(inst.args[0], b),
            Alu::FToS | Alu::FToSRound | Alu::FToU => self.integer(op, inst),
            Alu::LeadingZeros => Form::new(AluOp::MinUint, &[self.op(AluOp::FfbhUint, &[a]), Src::literal(32)]),
            Alu::RotateLeft => {
                let right = match self.function.constant_of(inst.args[1]) {
                    Some(left) => Src::literal(left.wrapping_neg() as u32 % 32),
                    None => self.op(AluOp::SubInt, &[Src::ZERO, b]),
                };
                if is_evergreen(self.chip) {
                    return Ok(Form::new(AluOp::BitAlignInt, &[a, a, right]));
                }
                Form::new(AluOp::OrInt, &[self.op(AluOp::LshlInt, &[a, b]), self.op(AluOp::LshrInt, &[a, right])])
            }
            _ => {
                let (comparison, operands) = self.comparison(op, &inst.args).ok_or_else(|| Error::unsupported(op))?;
                Form::new(comparison.mask, &operands)
            }
        })
    }

    /// The operations that can take their operand's work with them.
    fn combined(&self, op: Alu, inst: &InstData) -> Option<Form> {
        let (&first, bits) = (inst.args.first()?, self.function.constant_of(*inst.args.get(1)?)?);
        match op {
            Alu::FMul if inst.precision == Precision::Relaxed && !self.invariant.contains(inst.result()) => {
                let scales = [(2.0, Omod::Mul2), (4.0, Omod::Mul4), (0.5, Omod::Div2)];
                let (_, omod) = scales.into_iter().find(|&(scale, _)| Type::F32.float(bits) == scale)?;
                let form = self.forms[first].clone().filter(|form| !form.op.is_op3())?;
                let is_plain = form.modifiers.omod == Omod::None && !form.modifiers.clamp;
                is_plain.then_some(Form { modifiers: Modifiers { omod, clamp: false }, ..form })
            }
            Alu::And if is_evergreen(self.chip) && (bits + 1).is_power_of_two() && bits.count_ones() < 32 => {
                let &[word, shift] = self.absorbed(first, Alu::UShr)? else { return None };
                let width = Src::literal(bits.count_ones());
                Some(Form::new(AluOp::BfeUint, &[self.source(word), self.source(shift), width]))
            }
            _ => None,
        }
    }

    /// The conversions round in some generations and saturate in all, where the IR gives the least integer.
    fn integer(&mut self, op: Alu, inst: &InstData) -> Form {
        let (value, float) = (inst.args[0], self.source(inst.args[0]));
        let whole = match op {
            _ if [Alu::Floor, Alu::Ceil].iter().any(|&op| self.operands(value, op).is_some()) => float,
            Alu::FToSRound => self.op(AluOp::Rndne, &[float]),
            _ if is_evergreen(self.chip) => self.op(AluOp::Trunc, &[float]),
            _ => float,
        };
        let converted = Form::new(if op == Alu::FToU { AluOp::FltToUint } else { AluOp::FltToInt }, &[whole]);
        if inst.precision == Precision::Relaxed {
            return converted;
        }
        let fits = self.op(AluOp::SetgtDx10, &[Src::float(2f32.powi(31)), float.abs()]);
        Form::new(AluOp::CndeInt, &[fits, Src::literal(1 << 31), self.emit(&converted)])
    }
}
