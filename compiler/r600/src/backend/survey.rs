//! What is known before scheduling: the fewest groups that could do, and how much time each sum has to spare.

use std::collections::HashSet;

use super::graph::Tracker;
use super::legalize::CONSTANT_PAIRS;
use super::operand::{Src, Value};
use super::shader::{Block, Shader};
use super::sums::Shape;

#[derive(Default)]
pub struct Survey {
    /// For each instruction of the shader.
    pub sums: Vec<Option<Sum>>,
    /// As its longest paths, its slots and its constants demand, with a fetch's latency on a path as groups.
    pub least_groups: u32,
}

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

fn survey_block(shader: &Shader, block: &Block, tracker: &mut Tracker, times: &mut [u32], survey: &mut Survey) {
    let nodes = tracker.graph(&block.insts, shader.regs);
    let generation = shader.chip.generation();
    let slots = block.insts.iter().filter(|inst| inst.is_alu()).map(|inst| inst.least_slots(generation));
    let busy = slots.sum::<u32>().div_ceil(4 + u32::from(generation.has_trans_slot()));
    let length = nodes.iter().map(|node| node.height).fold(busy, u32::max);
    let pairs = block.insts.iter().flat_map(|inst| &inst.srcs).filter_map(|src| match src.value {
        Value::Constant { buffer, index, chan } => Some((buffer, index, chan / 2)),
        _ => None,
    });
    survey.least_groups += length.max(pairs.collect::<HashSet<_>>().len().div_ceil(CONSTANT_PAIRS) as u32);
    for (inst, node) in block.insts.iter().zip(&nodes) {
        let time_of =
            |srcs: &[Src]| srcs.iter().filter_map(|src| src.reg()).map(|reg| times[reg.index()]).fold(0, u32::max);
        let start = time_of(&inst.srcs);
        survey.sums.push(inst.is_free_sum().then(|| {
            let terms = &inst.srcs[if inst.srcs[1] == Src::ONE { 2 } else { 0 }..];
            let end = terms.chunks(2).fold(0, |end, term| time_of(term).max(end) + 1);
            let (delay, slack) = (end.saturating_sub(start + 1), length.saturating_sub(start + node.height));
            Sum { steps: terms.len() as u32 / 2, delay, slack }
        }));
        inst.writes().for_each(|reg| times[reg.index()] = start + inst.latency());
    }
    block.insts.iter().flat_map(|inst| inst.writes()).for_each(|reg| times[reg.index()] = 0);
}

pub fn survey(shader: &Shader) -> Survey {
    let (mut tracker, mut times, mut survey) = (Tracker::new(shader), vec![0; shader.regs], Survey::default());
    shader.blocks.iter().for_each(|block| survey_block(shader, block, &mut tracker, &mut times, &mut survey));
    survey
}
