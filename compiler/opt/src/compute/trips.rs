//! Gives the lanes to the trips of a loop, in a kernel that runs one work-item at a time.
//!
//! ```text
//! loop (k) = (first) {                   from = if no trip can touch what a near one writes {
//!   if end <= k { break }                  loop (k) = (first) {
//!   write (4 * k, f (k))          =>         if any (end <= k + lane_index) { break (k) }
//!   continue (k + 1)                         write (4 * k + 4 * lane_index, f (k + lane_index))
//! }                                          continue (k + lanes)
//!                                          }
//!                                        } else { yield (first) }
//!                                        loop (k) = (from) { as before }
//! ```
//!
//! Only counters pass from trip to trip, so results are the same to the bit for any number of lanes.

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::{
    Action, Alu, Block, Builder, Exit, Function, If, InstData, Lanes, Loop, MemoryOp, Module, Node, Object, Op,
    Storage, Type, Val, Vals, Value,
};

use super::{Objects, moved_by};
use crate::edit::edit_body;

/// In one loop. Every write is compared with all of them.
const MAX_ACCESSES: usize = 32;

pub fn spread(module: &mut Module, objects: &Objects, lanes: u32) -> bool {
    edit_body(module.main_mut(), |function, body| visit(function, objects, lanes, body))
}

fn visit(function: &mut Function, objects: &Objects, lanes: u32, block: &mut Block) -> bool {
    let mut found = false;
    for mut node in std::mem::take(&mut block.nodes) {
        if let Node::Loop(node) = &mut node
            && let Some(trips) = Trips::find(function, node)
        {
            let (b, result_types) = (Builder::new(), function.result_types.clone());
            b.raw().function = std::mem::take(function);
            node.inits = trips.build(&b, node, objects, lanes).iter().map(|counter| counter.value).collect();
            *function = std::mem::take(&mut *b.raw()).finish(&result_types);
            block.nodes.append(&mut function.body.nodes);
            found = true;
        } else {
            node.blocks_mut().iter_mut().for_each(|inner| found |= visit(function, objects, lanes, inner));
        }
        block.nodes.push(node);
    }
    found
}

/// How a value that follows from the counters alone changes from one trip to the next.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    /// Of the low 32 bits, which are all that an offset has if it is in bounds.
    Step(i32),
    Other,
}

struct Access {
    object: Object,
    offset: Value,
    bytes: u32,
    writes: bool,
}

#[derive(Default)]
struct Trips {
    /// What each trip adds to each parameter.
    steps: Vec<u64>,
    inside: FxHashSet<Value>,
    changes: FxHashMap<Value, Change>,
    /// The arithmetic that has a [`Change`], in order.
    derived: Vec<InstData>,
    /// Each condition, and the value of it that ends the loop.
    exits: Vec<(Value, bool)>,
    accesses: Vec<Access>,
}

/// The branch that stays in the loop, if the other breaks it.
fn staying_branch(node: &If) -> Option<usize> {
    node.branches.iter().position(|branch| branch.exit == Exit::Break).map(|breaking| 1 - breaking)
}

impl Trips {
    fn find(function: &Function, node: &Loop) -> Option<Self> {
        let mut trips = Self::default();
        if node.body.exit != Exit::Continue {
            return None;
        }
        for (&param, &next) in node.params.iter().zip(&node.body.args) {
            let sum = function.operands_of(next, Alu::IAdd).filter(|sum| sum[0] == param)?;
            let step = function.constant_of(sum[1]).filter(|_| function.ty(param).bits() >= 32)?;
            trips.steps.push(step);
            trips.changes.insert(param, Change::Step(step as i32));
        }
        trips.read(function, &node.body, true)?;
        let mut writes = trips.accesses.iter().filter(|access| access.writes).peekable();
        let moves_on = |write: &Access| {
            let mut others = trips.accesses.iter().filter(|other| other.object == write.object);
            trips.stride(write.offset).is_some_and(|stride| stride.unsigned_abs() >= write.bytes)
                && others.all(|other| trips.stride(other.offset) == trips.stride(write.offset))
        };
        (trips.accesses.len() <= MAX_ACCESSES && writes.peek().is_some() && writes.all(moves_on)).then_some(trips)
    }

    /// `None` if the block does something that trips cannot do side by side.
    fn read(&mut self, function: &Function, block: &Block, may_break: bool) -> Option<()> {
        for node in &block.nodes {
            self.inside.extend(function.results_of(node));
            match node {
                Node::Inst(inst) => self.read_inst(function, &function.insts[*inst])?,
                Node::If(node) => {
                    let staying = staying_branch(node).filter(|_| may_break && self.change(node.condition).is_some());
                    self.exits.extend(staying.map(|staying| (node.condition, staying == 1)));
                    for branch in staying.map_or(&node.branches[..], |staying| &node.branches[staying..=staying]) {
                        (branch.exit == Exit::Yield).then_some(())?;
                        self.read(function, branch, staying.is_some())?;
                    }
                }
                Node::Loop(_) => return None,
            }
        }
        Some(())
    }

    fn read_inst(&mut self, function: &Function, inst: &InstData) -> Option<()> {
        match inst.op {
            Op::Alu(op) => {
                if let Some(change) = self.change_of(function, op, inst) {
                    self.changes.insert(inst.result(), change);
                    self.derived.push(inst.clone());
                }
            }
            Op::Memory(MemoryOp { action: action @ (Action::Read | Action::Write), object: Some(object), .. }) => {
                let (ty, count) = moved_by(function, action, inst);
                let (offset, writes) = (inst.args[0], action == Action::Write);
                self.accesses.push(Access { object, offset, bytes: ty.bytes() * count, writes });
            }
            Op::SizeOf(_) | Op::Fault(_) => {}
            _ => return None,
        }
        Some(())
    }

    fn change(&self, value: Value) -> Option<Change> {
        self.changes.get(&value).copied().or((!self.inside.contains(&value)).then_some(Change::None))
    }

    fn stride(&self, value: Value) -> Option<i32> {
        match self.change(value)? {
            Change::None => Some(0),
            Change::Step(step) => Some(step),
            Change::Other => None,
        }
    }

    fn change_of(&self, function: &Function, op: Alu, inst: &InstData) -> Option<Change> {
        let changes = inst.args.iter().map(|&arg| self.change(arg)).collect::<Option<Vec<Change>>>()?;
        if changes.iter().all(|&change| change == Change::None) {
            return Some(Change::None);
        }
        let (first, last) = (inst.args[0], inst.args[inst.args.len() - 1]);
        let bits = function.ty(inst.result()).bits();
        let step = || {
            let stride = self.stride(first).filter(|_| bits >= 32)?;
            Some(match op {
                Alu::IAdd => stride.wrapping_add(self.stride(last)?),
                Alu::ISub => stride.wrapping_sub(self.stride(last)?),
                Alu::IMul => stride.wrapping_mul(function.constant_of(last)? as i32),
                Alu::Shl => stride.unbounded_shl(function.constant_of(last)? as u32 % bits),
                Alu::UResize | Alu::SResize => stride,
                _ => return None,
            })
        };
        Some(step().map_or(Change::Other, Change::Step))
    }

    /// Gives the counters from which the loop itself must go on.
    fn build<'b>(&self, b: &'b Builder, node: &Loop, objects: &Objects, lanes: u32) -> Vals<'b> {
        let inits: Vals<'b> = node.inits.iter().map(|&init| b.val(init)).collect();
        let lane = b.inst(Op::Lanes(Lanes::Index), &[], &[Type::I32])[0];
        let later = |counters: &[Val<'b>], trips: Val<'b>| -> Vals<'b> {
            let moved = |(&counter, &step): (&Val<'b>, &u64)| {
                counter + trips.convert(Alu::UResize, counter.ty()) * b.constant(counter.ty(), step)
            };
            counters.iter().zip(&self.steps).map(moved).collect()
        };
        let spread = || {
            let counters = b.begin_loop(&inits);
            let (first, mut all) = (self.trip(b, node, &counters), self.trip(b, node, &later(&counters, lane)));
            let ends = |&(condition, ends): &(Value, bool)| if ends { all.of(condition) } else { !all.of(condition) };
            let ends = self.exits.iter().map(ends).fold(b.bool(false), |any, ends| any | ends);
            b.exit_if(ends.any(), Exit::Break, &counters);
            all.block(&node.body, &|offset| self.stride(offset).map(|stride| first.offset(offset) + lane * stride));
            let types: Vec<Type> = counters.iter().map(|counter| counter.ty()).collect();
            b.end_loop(&later(&counters, b.i32(lanes as i32)), &types)
        };
        b.if_else(self.are_independent(&self.trip(b, node, &inits), objects, lanes), spread, || inits.clone())
    }

    /// All that follows from these counters.
    fn trip<'b>(&self, b: &'b Builder, node: &Loop, counters: &[Val<'b>]) -> Trip<'b> {
        let mut trip = Trip { b, copies: node.params.iter().copied().zip(counters.iter().copied()).collect() };
        self.derived.iter().for_each(|inst| trip.inst(inst, None));
        trip
    }

    /// Whether no trip touches what another among the same `lanes` writes.
    fn are_independent<'b>(&self, first: &Trip<'b>, objects: &Objects, lanes: u32) -> Val<'b> {
        let b = first.b;
        let number = |value: u64| b.constant(Type::I64, value);
        let extent = |object| {
            let start = b.inst(Op::AddressOf(object), &[], &[Type::I64])[0];
            [start, start + b.inst(Op::SizeOf(object), &[], &[Type::I32])[0].convert(Alu::UResize, Type::I64)]
        };
        let is_bound = |access: &Access| matches!(objects[access.object].storage, Storage::Bound { .. });
        let mut all = b.bool(true);
        for write in self.accesses.iter().filter(|access| access.writes) {
            let stride = u64::from(self.stride(write.offset).unwrap_or(0).unsigned_abs());
            for other in &self.accesses {
                if other.object == write.object {
                    let gap =
                        (first.offset(other.offset) - first.offset(write.offset)).convert(Alu::SResize, Type::I64);
                    let span = (gap + other.bytes).max(write.bytes) - gap.min(0);
                    all = all
                        & (span.le(number(stride))
                            | gap.abs().ge(number(stride * u64::from(lanes) + u64::from(other.bytes))));
                } else if is_bound(write) && is_bound(other) {
                    let ([start, end], [other_start, other_end]) = (extent(write.object), extent(other.object));
                    all = all & (end.le(other_start) | other_end.le(start));
                }
            }
        }
        all
    }
}

/// A copy of the loop's body, as far as it has been made.
struct Trip<'b> {
    b: &'b Builder,
    copies: FxHashMap<Value, Val<'b>>,
}

impl<'b> Trip<'b> {
    fn of(&self, value: Value) -> Val<'b> {
        self.copies.get(&value).copied().unwrap_or(self.b.val(value))
    }

    fn all_of(&self, values: &[Value]) -> Vals<'b> {
        values.iter().map(|&value| self.of(value)).collect()
    }

    fn offset(&self, value: Value) -> Val<'b> {
        self.of(value).convert(Alu::UResize, Type::I32)
    }

    fn inst(&mut self, inst: &InstData, offset: Option<Val<'b>>) {
        let (mut args, types) = (self.all_of(&inst.args), self.b.raw().function.types_of(inst.results()));
        if let Some(offset) = offset {
            args[0] = offset;
        }
        let outer = self.b.set_precision(inst.precision);
        self.copies.extend(inst.results().zip(self.b.inst(inst.op, &args, &types)));
        self.b.set_precision(outer);
    }

    /// Leaves out the exits. `affine` gives an offset anew, if the lanes' offsets are evenly spaced.
    fn block(&mut self, block: &Block, affine: &impl Fn(Value) -> Option<Val<'b>>) -> Vals<'b> {
        let b = self.b;
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let inst = b.raw().function.insts[*inst].clone();
                    let offset = matches!(inst.op, Op::Memory(_))
                        .then(|| affine(inst.args[0]).unwrap_or_else(|| self.offset(inst.args[0])));
                    self.inst(&inst, offset);
                }
                Node::If(node) => {
                    let results = if let Some(staying) = staying_branch(node) {
                        self.block(&node.branches[staying], affine)
                    } else {
                        b.begin_if(self.of(node.condition));
                        b.begin_else(&self.block(&node.branches[0], affine));
                        b.end_if(&self.block(&node.branches[1], affine))
                    };
                    self.copies.extend(node.results.iter().copied().zip(results));
                }
                Node::Loop(_) => unreachable!("only innermost loops are spread"),
            }
        }
        self.all_of(&block.args)
    }
}
