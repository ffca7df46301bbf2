//! Makes a program's statements and control flow. Every loop counts its trips, and so ends.

use tepui_ir::Type::{Bool, F32, I32};
use tepui_ir::{Alu, Exit, Type, Val};

use super::generator::{Coupling, Entry, Generator};

const MAX_DEPTH: usize = 6;
const MAX_LOOP_DEPTH: usize = 3;

#[derive(Clone)]
struct Loop<'b> {
    /// The counter's next value, if the body may continue.
    next: Option<Val<'b>>,
    params: Vec<Type>,
    results: Vec<Type>,
    /// All lanes must leave it together, with uniform arguments.
    uniform: bool,
}

#[derive(Clone, Default)]
pub struct Context<'b> {
    depth: usize,
    loop_depth: usize,
    /// The loop that a block here may leave.
    around: Option<Loop<'b>>,
    /// What a block here may return.
    returns: Option<Vec<Type>>,
}

impl Context<'_> {
    pub fn returning(types: &[Type]) -> Self {
        Self { returns: Some(types.into()), ..Self::default() }
    }
}

impl<'b> Generator<'_, 'b> {
    pub fn statement(&mut self, context: &Context<'b>) {
        self.fuel = self.fuel.saturating_sub(1);
        match self.rng.u8(..32) {
            0..5 if context.depth < MAX_DEPTH => self.branch(context),
            5..7 if context.depth < MAX_DEPTH && context.loop_depth < MAX_LOOP_DEPTH => self.repeat(context),
            7..10 => self.load(),
            10..12 => self.store(),
            12..15 => self.variable(),
            15..17 => self.across_lanes(),
            17 if context.loop_depth < 2 => self.call(),
            19 => self.atomic(),
            18 if self.one_in(3) => self.crowd(),
            _ => self.arithmetic(),
        }
    }

    /// Makes more values of one kind than there are registers for it.
    fn crowd(&mut self) {
        let (ty, uniform) = (self.one_of(&[Bool, I32, F32]), self.rng.bool());
        for step in 1..self.rng.i32(8..40) {
            let word = self.pick(if ty == Bool { I32 } else { ty }, uniform).val;
            self.add(if ty == Bool { (word & step).equals(0) } else { word + step }, uniform);
        }
    }

    fn condition(&mut self, uniform: bool) -> Entry<'b> {
        if self.one_in(3) {
            return self.pick(Bool, uniform);
        }
        if self.coupling == Coupling::Any && self.one_in(4) {
            // Conditions that hold in all lanes, or in none, must be common.
            let vote = if self.rng.bool() { self.condition(uniform).val } else { self.pick(Bool, false).val };
            let votes = if self.rng.bool() { vote } else { !vote }.ballot();
            return Entry { val: if self.rng.bool() { votes.equals(0) } else { votes.differs(0) }, uniform: true };
        }
        let Entry { val, uniform } = self.pick(I32, uniform);
        let bits = (val * 0x2c1b_3c6d) >> self.rng.i32(29..32);
        Entry { val: if self.rng.bool() { bits.equals(0) } else { bits.differs(0) }, uniform }
    }

    fn types(&mut self, uniform: bool) -> Vec<Type> {
        let most = if self.one_in(10) { 40 } else { 4 };
        (0..self.rng.u8(..most)).map(|_| self.ty(uniform)).collect()
    }

    fn statements(&mut self, context: &Context<'b>, start: usize) {
        let count = self.one_of(&[0, 1, 2, 4, 8, 12]);
        (0..count.min(self.fuel)).for_each(|_| self.statement(context));
        if self.one_in(3) {
            self.observe(start);
        }
    }

    fn leave(&mut self, around: &Loop<'b>, continues: bool) {
        let next = around.next.filter(|_| continues);
        let values = self.picks(if next.is_some() { &around.params } else { &around.results }, around.uniform);
        let args: Vec<Val<'b>> = next.into_iter().chain(values).collect();
        self.b.exit(if next.is_some() { Exit::Continue } else { Exit::Break }, &args);
    }

    fn arm(&mut self, context: &Context<'b>, types: &[Type], uniform: bool) -> Vec<Val<'b>> {
        let start = self.pool.len();
        self.statements(context, start);
        match (self.rng.u8(..8), &context.around, &context.returns) {
            (kind @ 0..2, Some(around), _) => self.leave(around, kind == 0),
            (2, _, Some(results)) => {
                let values = self.picks(results, false);
                self.b.exit(Exit::Return, &values);
            }
            _ => {}
        }
        let yielded = self.picks(types, uniform);
        self.pool.truncate(start);
        yielded
    }

    fn branch(&mut self, outer: &Context<'b>) {
        let only_uniform = self.one_in(3);
        let condition = self.condition(only_uniform);
        let uniform = condition.uniform && self.rng.bool();
        let around = outer.around.clone().filter(|around| condition.uniform || !around.uniform);
        let context = Context { depth: outer.depth + 1, around, ..outer.clone() };
        let types = self.types(uniform);
        self.b.begin_if(if self.one_in(4) { self.b.alu(Alu::Rare, &[condition.val]) } else { condition.val });
        self.b.begin_else(&self.arm(&context, &types, uniform));
        let results = self.b.end_if(&self.arm(&context, &types, uniform));
        results.into_iter().for_each(|val| self.add(val, uniform));
    }

    /// The counter is tested at the top or at the bottom, or the loop has one trip.
    fn repeat(&mut self, outer: &Context<'b>) {
        let (uniform, shape, start) = (self.one_in(3), self.rng.u8(..4), self.pool.len());
        let limit = if self.one_in(3) { self.b.i32(self.rng.i32(0..4)) } else { self.pick(I32, uniform).val & 3 };
        let (params, results) = (self.types(uniform), self.types(uniform));
        let inits: Vec<Val<'b>> = [self.b.i32(0)].into_iter().chain(self.picks(&params, uniform)).collect();
        let carried = self.b.begin_loop(&inits);
        carried.iter().for_each(|&val| self.add(val, uniform));
        let around = Loop { next: Some(carried[0] + 1), params, results, uniform };
        let (b, done) = (self.b, limit.le(carried[0]));
        if shape < 2 {
            b.if_then(done, || self.leave(&around, false));
        }
        let context = Context {
            depth: outer.depth + 1,
            loop_depth: outer.loop_depth + 1,
            around: Some(Loop { next: around.next.filter(|_| shape < 2), ..around.clone() }),
            returns: outer.returns.clone().filter(|_| !uniform),
        };
        self.statements(&context, start);
        if shape == 2 {
            b.if_then(!done, || self.leave(&around, true));
        }
        self.leave(&around, shape < 2);
        self.pool.truncate(start);
        b.end_loop(&[], &around.results).into_iter().for_each(|val| self.add(val, uniform));
    }
}
