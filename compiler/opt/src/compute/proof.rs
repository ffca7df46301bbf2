//! Proves, for one dispatch, that accesses stay inside their objects, so that they need no check.
//!
//! It runs the kernel's address arithmetic on intervals, with the dispatch's own arguments and sizes. Loops
//! are widened and then narrowed, as in Cousot and Cousot, "Abstract interpretation: a unified lattice model
//! for static analysis of programs by construction or approximation of fixpoints".

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use tepui_ir::{
    Action, Alu, Block, ComputeShader, Exit, Function, If, InstData, Loop, MemoryOp, Module, Node, Object, Op, Storage,
    Type, Vals, Value,
};

use super::{Interval, little_endian, moved};
use crate::edit::rewrite;

const MAX_PASSES: usize = 24;
/// Of the expressions that are followed back from a condition or an offset.
const MAX_DEPTH: usize = 7;

/// What a dispatch fixes.
pub struct Facts<'a> {
    /// One for each of the kernel's inputs.
    pub inputs: &'a [Interval],
    pub values: &'a [u8],
    pub size_of: &'a dyn Fn(Object) -> u32,
}

/// Accesses count from zero, in the order of the optimised kernel's text.
pub struct Prover {
    /// Only what addresses depend on. Each access has become a write of its size, whose site is its number.
    slice: Module,
    accesses: usize,
    /// Where each object that is an argument lies among the values.
    values: SecondaryMap<Object, Option<Range<usize>>>,
    relevant: Vec<Range<usize>>,
    has_barriers: bool,
}

impl Prover {
    pub fn new(shader: &ComputeShader) -> Self {
        let (mut slice, mut accesses, mut has_barriers) = (shader.module.clone(), 0, false);
        rewrite(&mut slice, |b, op, args, types| {
            has_barriers |= op == Op::Barrier;
            let Op::Memory(access) = op else {
                return (op.has_effect() && !matches!(op, Op::Set(_))).then(Vals::new);
            };
            let (ty, count) = moved(access.action, args, types);
            let marker = MemoryOp { action: Action::Write, site: accesses, ..access };
            b.inst(Op::Memory(marker), &[args[0], b.i32((ty.bytes() * count) as i32)], &[]);
            accesses += 1;
            // Nothing is known of what an atomic gives.
            let object = access.object.filter(|_| access.action == Action::Read);
            let read = Op::Memory(MemoryOp { action: Action::Read, object, ..access });
            Some(if types.is_empty() { Vals::new() } else { b.inst(read, &args[..1], types) })
        });
        crate::dead_code::remove_dead_code(&mut slice);
        let mut values = SecondaryMap::new();
        for (object, data) in &shader.objects {
            if let Storage::Value { offset } = data.storage {
                values[object] = Some(offset as usize..offset as usize + data.size as usize);
            }
        }
        let mut prover = Self { slice, accesses: accesses as usize, values, relevant: Vec::new(), has_barriers };
        let (function, mut relevant) = (prover.slice.main(), Vec::new());
        function.body.for_each_inst(|inst| relevant.extend(prover.argument(&function.insts[inst])));
        prover.relevant = relevant;
        prover
    }

    pub fn accesses(&self) -> usize {
        self.accesses
    }

    /// The parts of [`Facts::values`] that can change what is proven.
    pub fn relevant_values(&self) -> &[Range<usize>] {
        &self.relevant
    }

    /// The bytes of the integer arguments that an instruction reads.
    fn argument(&self, inst: &InstData) -> Option<Range<usize>> {
        let function = self.slice.main();
        let Op::Memory(MemoryOp { action: Action::Read, object, .. }) = inst.op else { return None };
        let (ty, whole) = (function.ty(inst.result()), self.values[object?].as_ref()?);
        let start = whole.start.checked_add(function.constant_of(inst.args[0])?.try_into().ok()?)?;
        let end = start.checked_add(ty.bytes() as usize * inst.results().len())?;
        (ty.is_int() && end <= whole.end).then_some(start..end)
    }

    /// For each access, whether it is safe.
    pub fn prove(&self, facts: &Facts<'_>) -> Vec<bool> {
        let function = self.slice.main();
        let (known, carried, log, proven) = Default::default();
        let mut run = Run { prover: self, function, facts, known, carried, log, proven, widens: true, grew: true };
        for (&param, &input) in function.params.iter().zip(facts.inputs) {
            run.known[param] = Some(Known { interval: input.wrapped(function.ty(param)), racy: false });
        }
        if !(0..MAX_PASSES).any(|_| !run.pass()) {
            return vec![false; self.accesses];
        }
        run.widens = false;
        for _ in 0..2 {
            if run.proven.contains(&false) {
                run.pass();
            }
        }
        run.proven
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Known {
    interval: Interval,
    /// It depends on memory. A driver may read a group's shared value more than once, so where a barrier
    /// can come between, a test of one reading says nothing about another.
    racy: bool,
}

impl Known {
    fn union(self, other: Self) -> Self {
        Self { interval: self.interval.union(other.interval), racy: self.racy || other.racy }
    }
}

/// What the exits of one kind pass on; `None` while none is reached.
type Arrived = Option<SmallVec<[Known; 4]>>;

#[derive(Default)]
struct Trip {
    breaks: Arrived,
    continues: Arrived,
    /// Memory decides when it ends.
    racy: bool,
}

struct Run<'a> {
    prover: &'a Prover,
    function: &'a Function,
    facts: &'a Facts<'a>,
    known: SecondaryMap<Value, Option<Known>>,
    /// For a loop's parameter: all that it has been while widening, and what the last pass continued with.
    carried: SecondaryMap<Value, [Option<Known>; 2]>,
    /// What conditions have narrowed, to be undone at the end of the block.
    log: Vec<(Value, Known)>,
    proven: Vec<bool>,
    widens: bool,
    grew: bool,
}

impl Run<'_> {
    /// Returns whether some loop's parameter outgrew what was assumed of it.
    fn pass(&mut self) -> bool {
        (self.proven, self.grew) = (vec![true; self.prover.accesses], false);
        self.block(&self.function.body, &mut None, &mut Trip::default());
        self.grew
    }

    fn of(&self, value: Value) -> Known {
        let ty = self.function.ty(value);
        match self.function.constant_of(value) {
            Some(bits) => Known { interval: Interval::of_bits(ty, bits), racy: false },
            None => self.known[value].unwrap_or(Known { interval: Interval::any(ty), racy: true }),
        }
    }

    fn undo(&mut self, mark: usize) {
        self.log.drain(mark..).rev().for_each(|(value, old)| self.known[value] = Some(old));
    }

    /// Runs `visit` on the assumption that `condition` is `holds`, unless it cannot be.
    fn given<R>(&mut self, condition: Value, holds: bool, visit: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let mark = self.log.len();
        let result = self.assume(condition, holds).map(|()| visit(self));
        self.undo(mark);
        result
    }

    fn assume(&mut self, condition: Value, holds: bool) -> Option<()> {
        if self.prover.has_barriers && self.of(condition).racy {
            return Some(());
        }
        self.limit(condition, holds.into(), holds.into(), MAX_DEPTH)
    }

    /// Narrows a value, and then what it was computed from. `None` if that leaves nothing.
    fn limit(&mut self, value: Value, low: i128, high: i128, depth: usize) -> Option<()> {
        let old = self.of(value);
        let interval = old.interval.limited(low, high)?;
        if interval == old.interval {
            return Some(());
        }
        self.log.push((value, old));
        self.known[value] = Some(Known { interval, ..old });
        let Some((Op::Alu(op), args)) = self.function.inst_of(value).map(|inst| (inst.op, &inst.args)) else {
            return Some(());
        };
        let (Some(depth), ty) = (depth.checked_sub(1), self.function.ty(value)) else { return Some(()) };
        let (a, b) = (args[0], args[args.len() - 1]);
        let [first, second] = [a, b].map(|arg| self.of(arg).interval);
        let Interval { low, high, .. } = interval;
        match (op, ty, low == 1) {
            (Alu::Not, Type::Bool, _) => self.limit(a, 1 - high, 1 - low, depth),
            (Alu::And, Type::Bool, true) | (Alu::Or, Type::Bool, false) => {
                self.limit(a, low, high, depth)?;
                self.limit(b, low, high, depth)
            }
            (Alu::IEq, _, true) | (Alu::INe, _, false) => self.limit(a, second.low, second.high, depth),
            (Alu::IEq | Alu::INe, ..) if second.single() == Some(first.low) => {
                self.limit(a, first.low + 1, first.high, depth)
            }
            (Alu::IEq | Alu::INe, ..) if second.single() == Some(first.high) => {
                self.limit(a, first.low, first.high - 1, depth)
            }
            (Alu::SLt | Alu::SLe | Alu::ULt | Alu::ULe, _, holds) => {
                let (less, more) = if holds { (a, b) } else { (b, a) };
                let gap = i128::from(matches!(op, Alu::SLt | Alu::ULt) == holds);
                let bound = self.of(more).interval;
                match op {
                    Alu::ULt | Alu::ULe if bound.low < 0 => return Some(()),
                    Alu::ULt | Alu::ULe => self.limit(less, 0, bound.high - gap, depth)?,
                    _ => self.limit(less, i128::MIN, bound.high - gap, depth)?,
                }
                self.limit(more, self.of(less).interval.low + gap, i128::MAX, depth)
            }
            (Alu::IAdd, ..) if first.plus(second).is_within(Interval::any(ty)) => {
                self.limit(a, low - second.high, high - second.low, depth)
            }
            (Alu::SResize, ..) if first.is_within(Interval::any(ty)) => self.limit(a, low, high, depth),
            (Alu::UResize, ..) if first.low >= 0 && first.is_within(Interval::any(ty)) => {
                self.limit(a, low, high, depth)
            }
            _ => Some(()),
        }
    }

    fn compute(&self, op: Alu, inst: &InstData, of: impl Fn(Value) -> Interval) -> Interval {
        let (from, to) = (self.function.ty(inst.args[0]), self.function.ty(inst.result()));
        let first = of(inst.args[0]);
        Interval::apply(op, from, to, first, inst.args.get(1).map_or(first, |&second| of(second)))
    }

    /// With what conditions have shown since the value was computed.
    fn afresh(&self, value: Value, depth: usize) -> Interval {
        let old = self.of(value).interval;
        match self.function.inst_of(value).filter(|_| depth > 0).map(|inst| (inst.op, inst)) {
            Some((Op::Alu(op), inst)) if op != Alu::Select => {
                let new = self.compute(op, inst, |arg| self.afresh(arg, depth - 1));
                old.limited(new.low, new.high).unwrap_or(old)
            }
            _ => old,
        }
    }

    fn inst(&mut self, inst: &InstData) {
        let racy = inst.args.iter().any(|&arg| self.of(arg).racy);
        let interval = match (inst.op, &inst.args[..]) {
            (Op::Alu(Alu::Select), &[condition, then, other]) => {
                let arms = [(true, then), (false, other)]
                    .map(|(holds, arm)| self.given(condition, holds, |run| run.afresh(arm, 1)));
                arms.into_iter().flatten().reduce(Interval::union).unwrap_or(self.of(then).interval)
            }
            (Op::Alu(op), _) => self.compute(op, inst, |arg| self.of(arg).interval),
            (Op::SizeOf(object), _) => Interval::exactly((self.facts.size_of)(object).into()),
            (Op::Memory(MemoryOp { action: Action::Write, object: Some(object), site }), &[offset, bytes]) => {
                let room = Interval::new(0, i128::from((self.facts.size_of)(object)) - self.of(bytes).interval.low);
                self.proven[site as usize] =
                    self.of(offset).interval.is_within(room) || self.afresh(offset, MAX_DEPTH).is_within(room);
                return;
            }
            _ => return self.read(inst),
        };
        self.known[inst.result()] = Some(Known { interval, racy });
    }

    fn read(&mut self, inst: &InstData) {
        let Some(bytes) = self.prover.argument(inst).and_then(|range| self.facts.values.get(range)) else {
            return inst.results().for_each(|result| self.known[result] = None);
        };
        let ty = self.function.ty(inst.result());
        for (result, bytes) in inst.results().zip(bytes.chunks(ty.bytes() as usize)) {
            let bits = little_endian(bytes.iter());
            self.known[result] = Some(Known { interval: Interval::of_bits(ty, bits), racy: false });
        }
    }

    fn block(&mut self, block: &Block, yields: &mut Arrived, trip: &mut Trip) {
        let mark = self.log.len();
        let ends = block.nodes.iter().try_for_each(|node| match node {
            Node::Inst(inst) => {
                self.inst(&self.function.insts[*inst]);
                Some(())
            }
            Node::If(node) => self.branch(node, trip),
            Node::Loop(node) => self.repeat(node),
        });
        let arrived = match block.exit {
            Exit::Break => &mut trip.breaks,
            Exit::Continue => &mut trip.continues,
            _ => yields,
        };
        if ends.is_some() {
            let all = arrived.get_or_insert_with(|| block.args.iter().map(|&arg| self.of(arg)).collect());
            all.iter_mut().zip(&block.args).for_each(|(known, &arg)| *known = known.union(self.of(arg)));
        }
        self.undo(mark);
    }

    fn define(&mut self, values: &[Value], arrived: Arrived, racy: bool) -> Option<()> {
        for (&value, known) in values.iter().zip(arrived?) {
            self.known[value] = Some(Known { racy: known.racy || racy, ..known });
        }
        Some(())
    }

    /// `None` if what follows is never reached, as for [`Self::repeat`].
    fn branch(&mut self, node: &If, trip: &mut Trip) -> Option<()> {
        let (mut yields, racy) = (None, self.of(node.condition).racy);
        for (branch, holds) in node.branches.iter().zip([true, false]) {
            self.given(node.condition, holds, |run| run.block(branch, &mut yields, trip));
            trip.racy |= racy && (branch.leaves_by(Exit::Break) || branch.leaves_by(Exit::Continue));
        }
        self.define(&node.results, yields, racy)?;
        match node.branches.iter().position(|branch| branch.exit != Exit::Yield) {
            Some(leaving) => self.assume(node.condition, leaving == 1),
            None => Some(()),
        }
    }

    fn repeat(&mut self, node: &Loop) -> Option<()> {
        for (&param, &init) in node.params.iter().zip(&node.inits) {
            let (init, [widest, last]) = (self.of(init), self.carried[param]);
            let other = if self.widens { widest } else { last };
            self.known[param] = Some(other.map_or(init, |other| init.union(other)));
        }
        let mut trip = Trip::default();
        self.block(&node.body, &mut None, &mut trip);
        for (index, &param) in node.params.iter().enumerate() {
            let next = trip.continues.as_ref().map(|next| Known { racy: next[index].racy || trip.racy, ..next[index] });
            let assumed = self.of(param);
            let widest = next.map_or(assumed, |next| Known {
                interval: assumed.interval.widened(next.interval, self.function.ty(param)),
                racy: assumed.racy || next.racy,
            });
            self.grew |= widest != assumed;
            self.carried[param] = [Some(widest), next];
        }
        self.define(&node.results, trip.breaks, trip.racy)
    }
}
