//! A first guess at the shape of each sum, from how much time it has to spare.

use super::graph::Tracker;
use super::operand::Src;
use super::shader::{Block, Shader};
use super::sums::Shape;

#[derive(Clone, Copy)]
pub struct Sum {
    /// The instructions of its chain.
    steps: u32,
    /// How many groups later than with dot products its chain would end.
    delay: u32,
    /// How many groups it may be late without making its block longer.
    slack: u32,
}

impl Sum {
    /// The quickest shape, whatever else there is to do.
    pub fn by_operands(self) -> Shape {
        match self {
            Self { delay: 0, .. } => Shape::Chain,
            Self { steps: ..=4, .. } => Shape::Dots,
            _ => Shape::Halves,
        }
    }

    pub fn by_urgency(self) -> Shape {
        if self.delay <= self.slack { Shape::Chain } else { self.by_operands() }
    }
}

fn survey_block(shader: &Shader, block: &Block, tracker: &mut Tracker, times: &mut [u32], sums: &mut Vec<Option<Sum>>) {
    let nodes = tracker.graph(&block.insts, shader.regs);
    let generation = shader.chip.generation();
    let slots = block.insts.iter().filter(|inst| inst.is_alu()).map(|inst| inst.least_slots(generation));
    let busy = slots.sum::<u32>() / (4 + u32::from(generation.has_trans_slot()));
    let length = nodes.iter().map(|node| node.height).fold(busy, u32::max);
    for (inst, node) in block.insts.iter().zip(&nodes) {
        let time_of =
            |srcs: &[Src]| srcs.iter().filter_map(|src| src.reg()).map(|reg| times[reg.index()]).fold(0, u32::max);
        let start = time_of(&inst.srcs);
        sums.push(inst.is_free_sum().then(|| {
            let terms = &inst.srcs[if inst.srcs[1] == Src::ONE { 2 } else { 0 }..];
            let end = terms.chunks(2).fold(0, |end, term| time_of(term).max(end) + 1);
            let (delay, slack) = (end.saturating_sub(start + 1), length.saturating_sub(start + node.height));
            Sum { steps: terms.len() as u32 / 2, delay, slack }
        }));
        inst.writes().for_each(|reg| times[reg.index()] = start + inst.latency());
    }
    block.insts.iter().flat_map(|inst| inst.writes()).for_each(|reg| times[reg.index()] = 0);
}

/// An entry for each instruction of the shader.
pub fn survey(shader: &Shader) -> Vec<Option<Sum>> {
    let (mut tracker, mut times, mut sums) = (Tracker::new(shader), vec![0; shader.regs], Vec::new());
    shader.blocks.iter().for_each(|block| survey_block(shader, block, &mut tracker, &mut times, &mut sums));
    sums
}
