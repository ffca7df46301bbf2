//! A reciprocal square root takes two turns of the divider. A kernel that would wait for those has the multipliers
//! compute its roots instead.

use tepui_ir::{Alu, Block, Function, Node, Op, Val};

/// For one vector, in quarters of a cycle on a Zen 5.
const DIVISION: usize = 12;
const SQUARE_ROOT: usize = 18;
const ITERATION: usize = 22;
const SIMPLE: usize = 2;

/// The two ways may differ in the last bit, so this looks only at the kernel, and never at a target or a dispatch.
pub fn should_iterate(kernel: &Function) -> bool {
    let (mut load, loops) = (Load::default(), kernel.body.innermost_loops());
    let whole = loops.is_empty().then_some(&kernel.body);
    loops.iter().map(|node| &node.body).chain(whole).for_each(|block| load.add(kernel, block));
    load.roots > 0 && load.other + load.roots * ITERATION < load.divider
}

#[derive(Default)]
struct Load {
    roots: usize,
    divider: usize,
    other: usize,
}

impl Load {
    fn add(&mut self, function: &Function, block: &Block) {
        for node in &block.nodes {
            let inst = match node {
                Node::Inst(inst) => &function.insts[*inst],
                Node::If(node) if function.operands_of(node.condition, Alu::Rare).is_some() => {
                    self.add(function, &node.branches[1]);
                    continue;
                }
                _ => {
                    node.blocks().iter().for_each(|inner| self.add(function, inner));
                    continue;
                }
            };
            match inst.op {
                Op::Alu(Alu::FDiv) => self.divider += DIVISION,
                Op::Alu(Alu::Sqrt) => self.divider += SQUARE_ROOT,
                Op::Alu(Alu::Rsqrt) => {
                    (self.roots, self.divider) = (self.roots + 1, self.divider + DIVISION + SQUARE_ROOT)
                }
                Op::Alu(_) if function.ty(inst.result()).is_float() => {
                    self.other += SIMPLE * tepui_opt::op_cost(inst.op)
                }
                _ => {}
            }
        }
    }
}

/// Within an ulp for a normal `f32`. The seed has 15 bits (Kokosiński and others, "Fast and accurate approximation
/// algorithms for computing floating point square root"), and a step of Newton's method does the rest.
pub fn iterated(x: Val<'_>) -> Val<'_> {
    let rough = (0x5f11_10a0 - (x.bits() >> 1)).float_from_bits();
    let square = x * rough * rough;
    let seed = rough * (-square).fma(2.253_305 - square, 2.282_518_6);
    let half_seed = (seed.bits() - (1 << 23)).float_from_bits();
    let usual = seed.fma((-(x * seed)).fma(half_seed, 0.5), seed);

    let (b, [least, end]) = (x.builder(), [f32::MIN_POSITIVE, f32::INFINITY].map(f32::to_bits));
    let is_special = x.bits().like(end - least).apply(Alu::ULe, x.bits() - least);
    b.if_else(b.alu(Alu::Rare, &[is_special]), || [1.0 / x.sqrt()][..].into(), || [usual][..].into())[0]
}
