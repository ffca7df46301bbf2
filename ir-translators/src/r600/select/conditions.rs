//! Comparisons, folded into the selects, branches and discards that read them.

use tepui_ir::{Alu, InstData, Op, Precision, Type, Value};
use tepui_r600::AluOp::{self, *};
use tepui_r600::backend::Src;

use super::Selector;
use super::alu::Form;

/// The instructions that test one relation.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    /// Gives a `bool`.
    pub mask: AluOp,
    pub predicate: AluOp,
    pub kill: AluOp,
    /// Gives 1.0 or 0.0.
    float: Option<AluOp>,
    /// Picks its second operand if the relation holds between the first and zero.
    pick: Option<AluOp>,
}

const fn forms(mask: AluOp, predicate: AluOp, kill: AluOp, float: Option<AluOp>, pick: Option<AluOp>) -> Comparison {
    Comparison { mask, predicate, kill, float, pick }
}

const INT_EQUAL: Comparison = forms(SeteInt, PredSeteInt, KilleInt, None, Some(CndeInt));
const INT_UNEQUAL: Comparison = forms(SetneInt, PredSetneInt, KillneInt, None, None);

impl Selector<'_> {
    /// The hardware has only "greater", so the operands of an ordering change places.
    pub(super) fn comparison(&self, op: Alu, args: &[Value]) -> Option<(Comparison, [Src; 2])> {
        let comparison = match op {
            Alu::IEq => INT_EQUAL,
            Alu::INe => INT_UNEQUAL,
            Alu::SLt => forms(SetgtInt, PredSetgtInt, KillgtInt, None, Some(CndgtInt)),
            Alu::SLe => forms(SetgeInt, PredSetgeInt, KillgeInt, None, Some(CndgeInt)),
            Alu::ULt => forms(SetgtUint, PredSetgtUint, KillgtUint, None, None),
            Alu::ULe => forms(SetgeUint, PredSetgeUint, KillgeUint, None, None),
            Alu::FEq => forms(SeteDx10, PredSete, Kille, Some(Sete), Some(Cnde)),
            Alu::FNe => forms(SetneDx10, PredSetne, Killne, Some(Setne), None),
            Alu::FLt => forms(SetgtDx10, PredSetgt, Killgt, Some(Setgt), Some(Cndgt)),
            Alu::FLe => forms(SetgeDx10, PredSetge, Killge, Some(Setge), Some(Cndge)),
            _ => return None,
        };
        let [a, b] = [self.source(args[0]), self.source(args[1])];
        Some((comparison, if op.commutes() { [a, b] } else { [b, a] }))
    }

    fn comparison_behind(&self, condition: Value) -> Option<(Comparison, [Src; 2])> {
        let inst = self.function.inst_of(condition)?;
        if let Op::Alu(op) = inst.op { self.comparison(op, &inst.args) } else { None }
    }

    /// What holds where `condition` is true.
    pub(super) fn test(&self, condition: Value) -> (Comparison, [Src; 2]) {
        match self.operands(condition, Alu::Not) {
            Some(&[inverse]) => (INT_EQUAL, [self.source(inverse), Src::ZERO]),
            _ => self.comparison_behind(condition).unwrap_or((INT_UNEQUAL, [self.source(condition), Src::ZERO])),
        }
    }

    pub(super) fn choice(&self, inst: &InstData) -> Form {
        let [condition, then, other] = [0, 1, 2].map(|index| self.source(inst.args[index]));
        let is_float = self.function.ty(inst.result()) == Type::F32;
        // `step` asks for the opposite relation, which differs only for a NaN.
        if let Some(&[a, b]) = self.operands(inst.args[0], Alu::FLt)
            && inst.precision == Precision::Relaxed
            && [then, other] == [Src::ZERO, Src::ONE]
        {
            return Form::new(Setge, &self.sources(&[a, b]));
        }
        self.comparison_behind(inst.args[0])
            .and_then(|(comparison, operands)| fused_choice(comparison, operands, [then, other], is_float))
            // All ones are a NaN, which is not zero, and only the float form takes a negated operand.
            .unwrap_or_else(|| Form::new(if then.neg || other.neg { Cnde } else { CndeInt }, &[condition, other, then]))
    }
}

fn fused_choice(comparison: Comparison, [a, b]: [Src; 2], [then, other]: [Src; 2], is_float: bool) -> Option<Form> {
    if [then, other] == [Src::ONE, Src::ZERO] && comparison.float.is_some() {
        return comparison.float.map(|op| Form::new(op, &[a, b]));
    }
    // A float instruction may flush what it picks.
    if comparison.float.is_some() && !is_float {
        return None;
    }
    let (op, operands) = match (comparison.mask, a == Src::ZERO, b == Src::ZERO) {
        (SetneInt, _, true) => (CndeInt, [a, other, then]),
        (SetneDx10, _, true) => (Cnde, [a, other, then]),
        (_, _, true) => (comparison.pick?, [a, then, other]),
        (SetgtInt, true, _) => (CndgeInt, [b, other, then]),
        (SetgeInt, true, _) => (CndgtInt, [b, other, then]),
        (SetgtDx10 | SetgeDx10, true, _) => (comparison.pick?, [-b, then, other]),
        _ => return None,
    };
    Some(Form::new(op, &operands))
}
