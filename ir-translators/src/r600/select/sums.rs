//! Sums of products: `MULADD`, which rounds twice and so changes nothing, and `DOT4`.
//!
//! A dot product takes one group where a chain takes one for each term. The rows of a matrix stay chains, which
//! run side by side in as few groups and read their constants in pairs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_ir::{Alu, Function, InstData, Op, Precision, Value};
use tepui_r600::AluOp;
use tepui_r600::backend::Src;

use super::Selector;
use super::alu::Form;

/// How many chains must run side by side for dot products to gain nothing.
const WIDE: u32 = 3;

/// For two values, how many chains with constant or uniform weights have them as factors of neighbouring products.
pub(super) struct Siblings(FxHashMap<[Value; 2], u32>);

impl Siblings {
    pub fn of(function: &Function) -> Self {
        let mut counts = FxHashMap::default();
        function.body.for_each_inst(|inst| {
            for result in function.insts[inst].results() {
                Self::keys(function, result).into_iter().for_each(|key| *counts.entry(key).or_default() += 1);
            }
        });
        Self(counts)
    }

    fn keys(function: &Function, sum: Value) -> SmallVec<[[Value; 2]; 4]> {
        let mut keys = SmallVec::new();
        if let Some(&[a, b, rest]) = function.operands_of(sum, Alu::Mad)
            && let Some(&[c, d, ..]) = function.operands_of(rest, Alu::Mad).or(function.operands_of(rest, Alu::FMul))
        {
            let is_weight = |value| {
                function.constant_of(value).is_some()
                    || function.inst_of(value).is_some_and(|inst| matches!(inst.op, Op::Load(_)))
            };
            keys.extend([[a, c], [a, d], [b, c], [b, d]].into_iter().filter(|_| is_weight(a) || is_weight(b)));
            keys.sort_unstable();
            keys.dedup();
        }
        keys
    }

    fn are_many(&self, function: &Function, sum: Value) -> bool {
        Self::keys(function, sum).iter().any(|key| self.0[key] >= WIDE)
    }
}

impl Selector<'_> {
    /// `FAdd`, `FSub` or `Mad`.
    pub(super) fn sum(&self, op: Alu, inst: &InstData) -> Form {
        let [a, b] = [inst.args[0], inst.args[1]];
        if op == Alu::Mad {
            return self.dot(inst).unwrap_or_else(|| Form::new(AluOp::MuladdIeee, &self.sources(&inst.args)));
        }
        let signed = |source: Src| if op == Alu::FSub { -source } else { source };
        let fused = |x: Src, y: Value, addend: Src| Form::new(AluOp::MuladdIeee, &[x, self.source(y), addend]);
        match (self.absorbed(a, Alu::FMul), self.absorbed(b, Alu::FMul)) {
            (_, Some(&[x, y])) => fused(signed(self.source(x)), y, self.source(a)),
            (Some(&[x, y]), _) => fused(self.source(x), y, signed(self.source(b))),
            _ => Form::new(AluOp::Add, &[self.source(a), signed(self.source(b))]),
        }
    }

    fn dot(&self, inst: &InstData) -> Option<Form> {
        let (mut sum, mut factors) = (inst.result(), SmallVec::<[Value; 8]>::new());
        if self.siblings.are_many(self.function, sum) {
            return None;
        }
        let is_free = |value: Value| {
            let is_relaxed = self.function.inst_of(value).is_some_and(|inst| inst.precision == Precision::Relaxed);
            is_relaxed && !self.invariant.contains(value) && (value == inst.result() || self.uses[value] == 1)
        };
        while let Some(&[a, b, rest]) = self.operands(sum, Alu::Mad).filter(|_| is_free(sum) && factors.len() < 6) {
            factors.extend([a, b]);
            sum = rest;
        }
        let last = self.operands(sum, Alu::FMul).filter(|_| is_free(sum) && !factors.is_empty())?;
        let terms = factors.chunks(2).chain([last]).rev();
        Some(Form::new(AluOp::Dot4Ieee, &terms.flatten().map(|&factor| self.source(factor)).collect::<Vec<_>>()))
    }
}
