//! Sums of products whose order is free. Each attempt at scheduling gives each a shape.
//!
//! ```text
//! a*b + c*d + e*f + g     Chain: muladd(e, f, muladd(c, d, muladd(a, b, g)))
//!                         Halves: add(muladd(c, d, g), muladd(e, f, mul(a, b)))
//!                         Dots: dot4(g, 1, a, b, c, d, e, f)
//! ```

use smallvec::SmallVec;

use super::inst::{Inst, Kind, Modifiers};
use super::legalize::fit_together;
use super::operand::{Reg, Src};
use super::shader::Shader;
use crate::{AluOp, Omod};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// The fewest slots.
    #[default]
    Chain,
    Halves,
    /// The fewest groups from the last operand to the result, for a short sum.
    Dots,
}

type Term = [Src; 2];

/// Puts the terms of each sum in the order in which their operands can be ready, with plain addends first among equals.
pub fn order_terms(shader: &mut Shader) {
    let mut times = vec![0; shader.regs];
    let mut start = 0;
    for block in &mut shader.blocks {
        let mut end = start;
        for inst in &mut block.insts {
            let time_of = |srcs: &[Src]| {
                srcs.iter().filter_map(|src| src.reg()).map(|reg| times[reg.index()]).fold(start, u32::max)
            };
            if inst.is_free_sum() {
                inst.srcs.as_chunks_mut::<2>().0.sort_by_key(|term| (time_of(term), term[1] != Src::ONE));
            }
            let done = time_of(&inst.srcs) + inst.latency();
            inst.writes().for_each(|reg| times[reg.index()] = done);
            end = end.max(done);
        }
        start = end;
    }
}

struct Expansion<'a> {
    /// The dot product, the multiply and the multiply-add.
    ops: [AluOp; 3],
    out: &'a mut Vec<Inst>,
    new_reg: &'a mut dyn FnMut() -> Reg,
}

impl Expansion<'_> {
    fn push(&mut self, kind: Kind, srcs: &[Src]) -> Src {
        let dst = (self.new_reg)();
        self.out.push(Inst::new(kind, srcs, &[Some(dst)]));
        dst.into()
    }

    fn alu(&mut self, op: AluOp, srcs: &[Src]) -> Src {
        self.push(Kind::Alu { op, modifiers: Modifiers::default() }, srcs)
    }

    fn add(&mut self, sum: Option<Src>, [a, b]: Term) -> Src {
        let [_, mul, muladd] = self.ops;
        let product = match sum {
            _ if b == Src::ONE => a,
            Some(sum) if [a, b, sum].iter().all(|src| !src.abs) && fit_together(&[a, b, sum]) => {
                return self.alu(muladd, &[a, b, sum]);
            }
            _ => self.alu(mul, &[a, b]),
        };
        sum.map_or(product, |sum| self.alu(AluOp::Add, &[sum, product]))
    }

    fn dots(&mut self, mut terms: &[Term]) {
        let mut sum = None;
        while let [next, ..] = *terms {
            let mut srcs: SmallVec<[Src; 10]> = sum.into_iter().flat_map(|sum| [sum, Src::ONE]).collect();
            let fits = |term: &&Term| {
                srcs.extend(**term);
                srcs.len() <= 8 && fit_together(&srcs)
            };
            let count = terms.iter().take_while(fits).count();
            srcs.truncate(2 * (count + usize::from(sum.is_some())));
            let is_worthwhile = count > 1 && (srcs.len() > 4 || (srcs[1] != Src::ONE && srcs[3] != Src::ONE));
            let dot = Kind::Dot { op: self.ops[0], modifiers: Modifiers::default(), may_split: false };
            sum = Some(if is_worthwhile { self.push(dot, &srcs) } else { self.add(sum, next) });
            terms = &terms[if is_worthwhile { count } else { 1 }..];
        }
    }
}

/// Appends the instructions of a sum of two terms or more.
pub fn expand(sum: &Inst, shape: Shape, out: &mut Vec<Inst>, new_reg: &mut dyn FnMut() -> Reg) {
    let (dot, wanted) = sum.opcode();
    let ops =
        if dot == AluOp::Dot4 { [dot, AluOp::Mul, AluOp::Muladd] } else { [dot, AluOp::MulIeee, AluOp::MuladdIeee] };
    let mut expansion = Expansion { ops, out, new_reg };
    let terms = sum.srcs.as_chunks().0;
    match shape {
        Shape::Dots => expansion.dots(terms),
        Shape::Halves if terms.len() > 2 => {
            // Side by side, so that the terms are used in their order.
            let mut halves = [None; 2];
            for (index, &term) in terms.iter().enumerate() {
                halves[index % 2] = Some(expansion.add(halves[index % 2], term));
            }
            expansion.alu(AluOp::Add, &halves.map(|half| half.unwrap_or(Src::ZERO)));
        }
        _ => _ = terms.iter().fold(None, |sum, &term| Some(expansion.add(sum, term))),
    }
    let last = expansion.out.last().expect("two terms take an instruction");
    if let (true, Some(unscaled)) = (wanted.omod != Omod::None && last.opcode().0.is_op3(), last.dsts[0]) {
        expansion.alu(AluOp::Mov, &[unscaled.into()]);
    }
    if let Some(Inst { kind: Kind::Alu { modifiers, .. } | Kind::Dot { modifiers, .. }, dsts, .. }) = out.last_mut() {
        (*modifiers, dsts[0]) = (wanted, sum.dsts[0]);
    }
}
