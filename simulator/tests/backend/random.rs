//! Random programs that mix everything the back end orders, packs or spills.

use std::array;

use fastrand::Rng;
use tepui_r600::backend::{Reg, Src};
use tepui_r600::{AluOp, Chip, Generation};

use crate::model::{CELLS, CONSTANT_BUFFERS, CONSTANT_VECTORS, Leave, Step, run};
use crate::program::Twin;

struct Generator {
    twin: Twin,
    rng: Rng,
    has_memory: bool,
    /// The values in scope, and those of them that are small whole floats.
    values: Vec<Src>,
    floats: Vec<Src>,
    array_lengths: Vec<u32>,
    /// The innermost loop's parameters, its results, and its counter's next value.
    exits: Option<(Vec<Reg>, Vec<Reg>, Src)>,
    budget: usize,
}

impl Generator {
    fn value(&mut self) -> Src {
        let value = self.plain_value();
        [-value, value.abs()].get(self.rng.usize(..24)).copied().unwrap_or(value)
    }

    fn plain_value(&mut self) -> Src {
        let (rng, count) = (&mut self.rng, self.values.len());
        match rng.u8(..16) {
            0 => [Src::ZERO, Src::ONE, Src::literal(1)][rng.usize(..3)],
            1 => Src::literal(rng.u32(..)),
            2 | 3 => Src::constant(rng.u8(..CONSTANT_BUFFERS), rng.u16(..CONSTANT_VECTORS), rng.u8(..4)),
            4..8 => self.values[rng.usize(..count)],
            _ => self.values[rng.usize(count - 6..count)],
        }
    }

    fn several(&mut self, count: usize) -> Vec<Src> {
        (0..count).map(|_| self.value()).collect()
    }

    /// Never zero, whose sign would depend on the order of a sum.
    fn float(&mut self) -> Src {
        match self.rng.u8(..8) {
            0 => Src::float(self.rng.u8(1..9).into()),
            1.. if self.floats.len() > 8 => self.floats[self.rng.usize(..self.floats.len())],
            _ => {
                let value = self.value();
                let small = self.twin.alu(AluOp::AndInt, [value, Src::literal(15)]);
                let positive = self.twin.alu(AluOp::AddInt, [small, Src::literal(1)]);
                let float = self.twin.alu(AluOp::IntToFlt, [positive]);
                self.floats.push(float);
                [float, -float, float.abs()][self.rng.usize(..3)]
            }
        }
    }

    fn element(&mut self) -> (usize, Src) {
        let array = self.rng.usize(..self.array_lengths.len());
        let (len, value) = (self.array_lengths[array], self.value());
        if self.rng.u8(..4) == 0 {
            return (array, Src::literal(self.rng.u32(..len)));
        }
        let small = self.twin.alu(AluOp::AndInt, [value, Src::literal(len.next_power_of_two() - 1)]);
        (array, self.twin.alu(AluOp::MinUint, [small, Src::literal(len - 1)]))
    }

    fn statement(&mut self, depth: u32) {
        let [a, b, c, d] = array::from_fn(|_| self.value());
        let cell = self.rng.u32(..CELLS);
        let value = match self.rng.u8(..40) {
            0 | 1 if depth < 5 => return self.branch(depth),
            2 if depth < 3 => return self.repeat(depth),
            3 | 4 => return self.values.extend(self.twin.sample([a, b, c, d])),
            24 => {
                // The taps of a filter share a coordinate.
                for _ in 0..self.rng.u8(2..8) {
                    let moved = self.value();
                    let moved = self.twin.alu(AluOp::AddInt, [b, moved]);
                    self.values.extend(self.twin.sample([moved, a, Src::ZERO, Src::ZERO]));
                }
                return;
            }
            5 | 6 => {
                let may_split = self.rng.bool();
                let count = self.rng.u8(2..=if may_split { 11 } else { 4 });
                let term = |_| [self.float(), if self.rng.u8(..4) == 0 { Src::ONE } else { self.float() }];
                let terms = (0..count).map(term).collect();
                self.twin.dot(terms, may_split)
            }
            7 => {
                let operands = array::from_fn::<_, 3, _>(|_| self.float());
                self.twin.alu(AluOp::MuladdIeee, operands)
            }
            8..12 if !self.array_lengths.is_empty() => {
                let (array, index) = self.element();
                if self.rng.bool() {
                    return self.twin.set(array, index, a);
                }
                self.twin.get(array, index)
            }
            12 if self.has_memory => return self.twin.store_global(cell, a),
            13 if self.has_memory => self.twin.load_global(cell),
            14 if self.has_memory => return self.twin.store_local(cell, a),
            15 if self.has_memory => self.twin.load_local(cell),
            16 if self.has_memory && depth == 0 => return self.twin.builder.barrier(),
            17 => self.twin.alu(AluOp::Mov, [a]),
            18..22 => self.twin.alu(AluOp::CndgtInt, [a, b, c]),
            22..24 => self.twin.alu(AluOp::MulloInt, [a, b]),
            other => self.twin.alu([AluOp::AddInt, AluOp::SubInt, AluOp::XorInt][usize::from(other % 3)], [a, b]),
        };
        self.values.push(value);
    }

    fn statements(&mut self, most: usize, depth: u32) {
        let count = self.rng.usize(..=most).min(self.budget);
        self.budget -= count;
        (0..count).for_each(|_| self.statement(depth));
    }

    /// The steps of a scope that `fill` writes.
    fn scope(&mut self, fill: impl FnOnce(&mut Self)) -> Vec<Step> {
        let (outer, values, floats) = (std::mem::take(&mut self.twin.steps), self.values.len(), self.floats.len());
        fill(self);
        self.values.truncate(values);
        self.floats.truncate(floats);
        std::mem::replace(&mut self.twin.steps, outer)
    }

    fn leave(&mut self, how: Leave) {
        let (params, results, next) = self.exits.clone().expect("a loop is open");
        let dsts = if how == Leave::Break { results } else { params };
        let mut args = self.several(dsts.len());
        if how == Leave::Break {
            self.twin.builder.break_(&args);
        } else {
            args[0] = next;
            self.twin.builder.continue_(&args);
        }
        self.twin.steps.push(Box::new(move |lane| {
            lane.assign(&dsts, &args);
            Some(how)
        }));
    }

    /// An `if` on `a > b`, where `fill` writes each branch, given whether it is the first and the results.
    fn choose(&mut self, [a, b]: [Src; 2], results: usize, mut fill: impl FnMut(&mut Self, bool, &[Reg])) {
        let results = self.twin.builder.begin_if(AluOp::PredSetgtInt, a, b, results);
        let first = self.scope(|this| fill(this, true, &results));
        self.twin.builder.begin_else();
        let second = self.scope(|this| fill(this, false, &results));
        self.twin.builder.end_if();
        let holds = move |lane: &crate::model::Lane| lane.get(a) as i32 > lane.get(b) as i32;
        self.twin.steps.push(Box::new(move |lane| run(if holds(lane) { &first } else { &second }, lane)));
        self.values.extend(results.into_iter().map(Src::from));
    }

    fn branch(&mut self, depth: u32) {
        let (operands, results) = ([self.value(), self.value()], self.rng.usize(..4));
        let leaving = (self.exits.is_some() && self.rng.bool()).then(|| self.rng.bool());
        self.choose(operands, results, |this, is_first, results| {
            this.statements(8, depth + 1);
            if leaving == Some(is_first) {
                let how = if this.rng.bool() { Leave::Break } else { Leave::Continue };
                return this.leave(how);
            }
            let (results, args) = (results.to_vec(), this.several(results.len()));
            this.twin.builder.yield_(&args);
            this.twin.step(move |lane| lane.assign(&results, &args));
        });
    }

    fn repeat(&mut self, depth: u32) {
        let (count, results) = (self.rng.usize(1..6), self.rng.usize(..4));
        let mut inits = self.several(count);
        inits[0] = self.twin.alu(AluOp::AndInt, [inits[0], Src::literal(3)]);
        let (params, results) = self.twin.builder.begin_loop(&inits, results);
        let outer = self.exits.take();
        let body = self.scope(|this| {
            this.values.extend(params.iter().map(|&param| Src::from(param)));
            let next = this.twin.alu(AluOp::AddInt, [params[0].into(), Src::literal(1)]);
            this.exits = Some((params.clone(), results.clone(), next));
            this.choose([next, Src::literal(3)], 0, |this, is_done, _| {
                if is_done {
                    this.leave(Leave::Break);
                }
            });
            this.statements(12, depth + 1);
            this.leave(Leave::Continue);
        });
        self.exits = outer;
        self.twin.builder.end_loop();
        self.twin.step(move |lane| {
            lane.assign(&params, &inits);
            while run(&body, lane) != Some(Leave::Break) {}
        });
        self.values.extend(results.into_iter().map(Src::from));
    }
}

/// A program of up to `size` statements. With `keeps_all`, every outer value is live until the end.
pub fn generate(chip: Chip, seed: u64, size: usize, keeps_all: bool) -> Twin {
    let (mut twin, mut rng) = (Twin::new(chip), Rng::with_seed(seed));
    let array_lengths: Vec<_> = (0..rng.u8(..4)).map(|_| [3, 8, 20, 130][rng.usize(..4)]).collect();
    array_lengths.iter().for_each(|&len| _ = twin.array(len));
    let has_memory = chip.generation() >= Generation::Evergreen && rng.bool();
    (0..CELLS).filter(|_| has_memory).for_each(|cell| twin.store_local(cell, Src::ZERO));
    let values = twin.inputs.iter().map(|&input| input.into()).collect();
    let mut generator =
        Generator { twin, rng, has_memory, values, floats: Vec::new(), array_lengths, exits: None, budget: size };
    while generator.budget > 0 {
        generator.statements(8, 0);
    }
    for _ in 0..generator.rng.u8(1..6) {
        let lanes = array::from_fn(|_| generator.value());
        generator.twin.export(lanes);
    }
    if keeps_all {
        let mut sums = generator.twin.sample([generator.values[generator.values.len() - 1]; 4]);
        for (index, &value) in generator.values.iter().rev().enumerate() {
            sums[index % 4] = generator.twin.alu(AluOp::SubInt, [value, sums[index % 4]]);
        }
        generator.twin.export(sums);
    }
    generator.twin
}
