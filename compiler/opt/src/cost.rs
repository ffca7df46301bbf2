//! A rough price for code, in simple operations, for passes that trade size against branches.

use tepui_ir::{Alu, Block, Function, Node, Op, Space};

pub fn cost(function: &Function, block: &Block) -> usize {
    let mut total = 0;
    block.for_each_node(&mut |node| {
        total += match node {
            Node::Inst(inst) => op_cost(function.insts[*inst].op),
            _ => 2,
        }
    });
    total
}

pub fn op_cost(op: Op) -> usize {
    use Alu::*;
    match op {
        Op::Alu(Bitcast) => 0,
        Op::Alu(FDiv | Sqrt | Rsqrt) => 4,
        Op::Alu(SDiv | UDiv | SRem | URem | Exp2 | Log2 | Sin | Cos) => 12,
        Op::Alu(Pow | Tan | Asin | Acos | Atan | Atan2) => 24,
        Op::Load(access) if access.space == Space::Uniform => 1,
        Op::Load(_) | Op::Store(_) | Op::LoadRows(_) | Op::StoreRows(_) => 8,
        Op::Memory(_) => 2,
        Op::Texture(_) | Op::Image(_) => 50,
        _ => 1,
    }
}
