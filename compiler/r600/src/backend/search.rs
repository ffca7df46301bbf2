//! Schedules a shader in several ways and keeps the best: a few fixed strategies, then small changes to the best so far.
//! The number of attempts falls as the shader grows, and the same shader always gets the same result.

use super::allocate::{Allocation, allocate};
use super::liveness::live_out;
use super::operand::Reg;
use super::schedule::{Item, Schedule, schedule};
use super::shader::Shader;
use super::strategy::{Bystanders, Choice, Strategy};
use super::sums::Shape;
use super::survey::{Sum, Survey, survey};
use super::vectors::Constraints;

/// Instructions scheduled in all attempts together.
const WORK: usize = 1500;
/// The search ends after this many changes in a row that gain nothing.
const PATIENCE: usize = 8;

const WINDOWS: [usize; 4] = [256, 64, 24, 8];
const BYSTANDERS: [Bystanders; 3] = [Bystanders::Fill, Bystanders::First, Bystanders::Wait];

/// What each costs. A group in a loop counts for more.
const GROUP: u64 = 64;
const GPR: u64 = 48;
const ALU_CLAUSE: u64 = 24;
const FETCH_CLAUSE: u64 = 64;

pub struct Attempt {
    pub schedule: Schedule,
    pub allocation: Allocation,
    strategy: Strategy,
    cost: u64,
}

type Rule = fn(Sum) -> Shape;

struct Search<'a> {
    shader: &'a Shader,
    constraints: &'a Constraints,
    live_out: Vec<Vec<Reg>>,
    /// For each instruction.
    sums: Vec<Option<Sum>>,
    best: Option<Attempt>,
    random: u64,
}

impl Search<'_> {
    fn attempt(&mut self, strategy: Strategy) {
        let mut schedule = schedule(self.shader, self.constraints, &self.live_out, &strategy);
        let mut cost = 0;
        for (block, source) in schedule.blocks.iter().zip(&self.shader.blocks) {
            let is_fetch = |item: &Item| matches!(*item, Item::Single(node) if block.insts[node as usize].is_fetch());
            let price = |run: &[Item]| match &run[0] {
                Item::Clause(clause) => ALU_CLAUSE + GROUP * clause.groups.len() as u64,
                item => FETCH_CLAUSE * u64::from(is_fetch(item)),
            };
            let runs = block.items.chunk_by(|a, b| is_fetch(a) && is_fetch(b));
            cost += runs.map(price).sum::<u64>() << source.loop_depth.min(3);
        }
        if cost + GPR * u64::from(self.shader.input_gprs) > self.cost() {
            return;
        }
        let Some(allocation) = allocate(self.shader, self.constraints, &self.live_out, &mut schedule) else { return };
        cost += GPR * u64::from(allocation.gpr_count) + u64::from(allocation.highest_tenants.min(8));
        if cost <= self.cost() {
            self.best = Some(Attempt { schedule, allocation, strategy, cost });
        }
    }

    fn cost(&self) -> u64 {
        self.best.as_ref().map_or(u64::MAX, |best| best.cost)
    }

    /// Whether straight arithmetic has reached its fewest groups, in no more GPRs than it is given.
    fn is_perfect(&self, least_groups: u32) -> bool {
        self.cost() <= ALU_CLAUSE + GROUP * u64::from(least_groups) + GPR * u64::from(self.shader.input_gprs.max(1))
    }

    fn preset(&self, window: usize, bystanders: Bystanders, wide_bias: i8, shape: Rule) -> Strategy {
        let choices = self.sums.iter().map(|sum| Choice { bias: 0, shape: sum.map(shape).unwrap_or_default() });
        Strategy { window, bystanders, wide_bias, choices: choices.collect() }
    }

    /// Marsaglia's xorshift.
    fn below(&mut self, limit: usize) -> usize {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 7;
        self.random ^= self.random << 17;
        (self.random >> 16) as usize % limit
    }

    fn varied(&mut self, mut strategy: Strategy) -> Strategy {
        let dots = self.sums.iter().flatten().count();
        match self.below(8) {
            0 => strategy.window = WINDOWS[self.below(WINDOWS.len())],
            1 => strategy.bystanders = BYSTANDERS[self.below(BYSTANDERS.len())],
            2 => strategy.wide_bias = self.below(12) as i8,
            3 | 4 if dots > 0 => {
                let (first, count) = (self.below(dots), 1 + self.below(4));
                let shape = [Shape::Chain, Shape::Dots, Shape::Halves][self.below(5) % 3];
                let choices = strategy.choices.iter_mut().zip(&self.sums).filter(|(_, sum)| sum.is_some());
                choices.skip(first).take(count).for_each(|(choice, _)| choice.shape = shape);
            }
            _ => {
                for choice in &mut strategy.choices {
                    if self.below(4) == 0 {
                        choice.bias = self.below(13) as i8 - 6;
                    }
                }
            }
        }
        strategy
    }
}

/// `None` if no attempt fits the GPRs.
pub fn search(shader: &Shader, constraints: &Constraints) -> Option<Attempt> {
    let (live_out, Survey { sums, least_groups }) = (live_out(shader), survey(shader));
    let mut search = Search { shader, constraints, live_out, sums, best: None, random: 0x9e37_79b9_7f4a_7c15 };
    // A handful of instructions has few schedules.
    let attempts = (WORK / shader.size().max(1)).min(shader.size() / 2).max(2);
    let presets: [(_, _, _, Rule); _] = [
        (WINDOWS[0], Bystanders::Fill, 2, Sum::by_urgency),
        (WINDOWS[1], Bystanders::Fill, 2, |_| Shape::Chain),
        (WINDOWS[0], Bystanders::First, 6, Sum::by_operands),
        (WINDOWS[2], Bystanders::Wait, 2, Sum::by_urgency),
        (WINDOWS[0], Bystanders::Wait, 6, |_| Shape::Dots),
    ];
    for (window, bystanders, wide_bias, shape) in presets.into_iter().take(attempts) {
        search.attempt(search.preset(window, bystanders, wide_bias, shape));
        if search.is_perfect(least_groups) {
            return search.best;
        }
    }
    if search.best.is_none() {
        search.attempt(search.preset(WINDOWS[3], Bystanders::First, 0, |_| Shape::Chain));
    }
    let mut failures = 0;
    for _ in presets.len()..attempts {
        let (cost, strategy) = (search.cost(), search.best.as_ref()?.strategy.clone());
        let strategy = search.varied(strategy);
        search.attempt(strategy);
        failures = if search.cost() < cost { 0 } else { failures + 1 };
        if failures == PATIENCE || search.is_perfect(least_groups) {
            break;
        }
    }
    search.best
}
