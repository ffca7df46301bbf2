//! Sums of products. `MULADD` rounds twice and so changes nothing. A relaxed sum goes to the back end whole, which
//! orders its terms and chooses between chains and `DOT4`.

use cranelift_entity::SecondaryMap;
use smallvec::{SmallVec, smallvec};
use tepui_ir::{Alu, Block, Function, InstData, Node, Op, Precision, Value};
use tepui_r600::AluOp;
use tepui_r600::backend::{MAX_TERMS, Src};

use super::Selector;
use super::alu::Form;

type Counts = SecondaryMap<Value, u32>;

/// A use in a loop that the value comes from outside counts twice, so that its work is never folded into the loop.
pub(super) fn count_uses(function: &Function, block: &Block, depth: u32, depths: &mut Counts, uses: &mut Counts) {
    let count = |args: &[Value], depths: &Counts, uses: &mut Counts| {
        args.iter().for_each(|&arg| uses[arg] += 1 + u32::from(depths[arg] < depth));
    };
    for node in &block.nodes {
        count(tepui_opt::operands(function, node), depths, uses);
        let inner = depth + u32::from(matches!(node, Node::Loop(_)));
        node.blocks().iter().for_each(|block| count_uses(function, block, inner, depths, uses));
        function.results_of(node).into_iter().for_each(|result| depths[result] = depth);
    }
    count(&block.args, depths, uses);
}

impl Selector<'_> {
    /// `FAdd`, `FSub` or `Mad`.
    pub(super) fn sum(&self, op: Alu, inst: &InstData) -> Form {
        let terms = self.terms(inst.result());
        if terms.len() > 2 || terms.iter().filter(|term| term[1] != Src::ONE).count() == 2 {
            return Form::new(AluOp::Dot4Ieee, terms.as_flattened());
        }
        if op == Alu::Mad {
            return Form::new(AluOp::MuladdIeee, &self.sources(&inst.args));
        }
        let [a, b] = [inst.args[0], inst.args[1]];
        let signed = |source: Src| if op == Alu::FSub { -source } else { source };
        let fused = |x: Src, y: Value, addend: Src| Form::new(AluOp::MuladdIeee, &[x, self.source(y), addend]);
        match (self.absorbed(a, Alu::FMul), self.absorbed(b, Alu::FMul)) {
            (_, Some(&[x, y])) => fused(signed(self.source(x)), y, self.source(a)),
            (Some(&[x, y]), _) => fused(self.source(x), y, signed(self.source(b))),
            _ => Form::new(AluOp::Add, &[self.source(a), signed(self.source(b))]),
        }
    }

    /// The pairs of factors that may be added in any order to give `sum`. An exact sum has none.
    fn terms(&self, sum: Value) -> SmallVec<[[Src; 2]; 8]> {
        let mut terms = SmallVec::new();
        let mut parts: SmallVec<[_; 8]> = smallvec![(sum, false)];
        while let Some((value, is_negated)) = parts.pop() {
            let signed = |source: Src| if is_negated { -source } else { source };
            let is_free = |inst: &&InstData| {
                let has_room = terms.len() + parts.len() + 2 <= MAX_TERMS;
                let is_private = value == sum || self.uses[value] == 1;
                inst.precision == Precision::Relaxed && !self.invariant.contains(value) && is_private && has_room
            };
            match self.function.inst_of(value).filter(is_free).map(|inst| (&inst.op, &inst.args[..])) {
                Some((Op::Alu(Alu::FAdd), &[a, b])) => parts.extend([(a, is_negated), (b, is_negated)]),
                Some((Op::Alu(Alu::FSub), &[a, b])) => parts.extend([(a, is_negated), (b, !is_negated)]),
                Some((Op::Alu(Alu::FMul | Alu::Mad), &[a, b, ref rest @ ..])) => {
                    terms.push([signed(self.source(a)), self.source(b)]);
                    parts.extend(rest.iter().map(|&rest| (rest, is_negated)));
                }
                _ if value == sum => {}
                _ => terms.push([signed(self.source(value)), Src::ONE]),
            }
        }
        terms.reverse();
        terms
    }
}
