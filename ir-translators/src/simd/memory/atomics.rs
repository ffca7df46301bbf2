//! Atomics. Lanes take turns with scalar instructions, which are locked if the memory is shared.
//! Lanes that share an address combine their operands first, and make one update.

use smallvec::SmallVec;
use tepui_ir::{Access, Alu, Atomic, InstData, Value};
use tepui_x86::{Address, Condition, Inst, Reg, View, forms};

use super::OPERANDS_AT;
use super::lanes::Lane;
use crate::simd::SimdTranslator;
use crate::simd::leaf::Leaf;
use crate::simd::scalar::condition_of;
use crate::simd::vector::{Regs, direct_form};

#[derive(Clone, Copy)]
struct Update {
    op: Atomic,
    shared: bool,
    /// Something uses the old value.
    wanted: bool,
}

impl<L: Leaf> SimdTranslator<'_, L> {
    /// A locked instruction is a quicker fence than `mfence`.
    pub(in crate::simd) fn translate_fence(&mut self) {
        let zero = self.asm.constant(View::R32, 0);
        self.asm.effect(Inst::new(forms::OR_TO, &[zero]).memory(Address::at(Reg::ARENA)).locked(true));
    }

    pub(in crate::simd) fn translate_atomic(&mut self, op: Atomic, shared: bool, once: bool, inst: &InstData) {
        let update = Update { op, shared, wanted: inst.results().any(|result| self.plan.needs(result) != 0) };
        if once {
            return self.update_for_all(update, inst);
        }
        let olds = match op.alu() {
            Some(alu) if inst.results().len() == 1 && self.plan.uniformity.is_uniform(inst.args[1]) => {
                let at = self.scatter(Access::host(4, 1), inst).start;
                self.update_once(update, alu, at, inst.args[2]).into_iter().collect()
            }
            _ => self.update_in_turns(update, inst),
        };
        for (result, old) in inst.results().zip(olds) {
            let old = self.flow.active.map_or(old, |active| L::keep(&mut self.asm, active.into(), old));
            self.define_vector(result, old);
        }
    }

    fn update_for_all(&mut self, update: Update, inst: &InstData) {
        let at = self.scatter(Access::host(4, 1), inst).start;
        let whole = |parts: &[Value]| match *parts {
            [low, high] => {
                let [low, high] = [low, high].map(|part| self.scalar(part).viewed(View::R64));
                let high = self.op_with(View::R64, forms::SHL, &[high], 32);
                self.op(View::R64, forms::OR, &[high, low])
            }
            _ => self.scalar(parts[0]),
        };
        let operands: Regs = inst.args[2..].chunks(inst.results().len()).map(whole).collect();
        let Some(old) = self.update(update, at, &operands) else { return };
        for (result, shift) in inst.results().zip([0, 32]) {
            let part = if shift == 0 { old } else { self.op_with(View::R64, forms::SHR, &[old], shift) };
            let view = self.view(result);
            let part = if view == old.view { part } else { self.op(view, forms::MOV, &[part.viewed(view)]) };
            self.define_scalar(result, part);
        }
    }

    fn update_in_turns(&mut self, update: Update, inst: &InstData) -> Regs {
        let words = inst.results().len();
        let (bytes, at) = (4 * words, self.scatter(Access::host(4, 1), inst));
        // Each operand is one register for all lanes, or has its place in the arena.
        let (mut operands, mut vectors) = (SmallVec::<[Result<Reg, i32>; 2]>::new(), Regs::new());
        for operand in inst.args[2..].chunks(words) {
            if self.plan.updates_with_scalar(inst, operand[0]) {
                operands.push(Ok(self.scalar(operand[0])));
            } else {
                operands.push(Err(OPERANDS_AT + (vectors.len() * L::ISA.vector_bytes()) as i32));
                let parts = self.vectors(operand);
                vectors.extend(self.interleave(&parts));
            }
        }
        self.store_operands(&vectors);
        let turns = |this: &mut Self, mask: Option<Reg>| {
            let turn = |this: &mut Self, lane: Lane, address| {
                let load = |operand: &Result<Reg, i32>| {
                    operand.unwrap_or_else(|start| this.load_scalar(lane.slot(start, bytes), bytes))
                };
                let operands: Regs = operands.iter().map(load).collect();
                if let Some(old) = this.update(update, address, &operands) {
                    this.store_scalar(lane.slot(OPERANDS_AT, bytes), old, bytes);
                }
            };
            if update.shared || mask.is_some() {
                this.for_each_lane(at, mask, turn);
            } else {
                this.for_all_lanes(at, turn);
            }
            Regs::new()
        };
        match self.flow.active {
            Some(active) if !update.shared => self.by_fullness(active, turns),
            active => turns(self, active),
        };
        if !update.wanted {
            return Regs::new();
        }
        let chunk = |index| Address::at(Reg::ARENA).plus(OPERANDS_AT + (index * L::ISA.vector_bytes()) as i32);
        let chunks: Regs = (0..words).map(|index| self.load_vector(chunk(index))).collect();
        self.deinterleave(&chunks)
    }

    /// Each lane's old value is memory's, combined with the operands of the lanes before it.
    fn update_once(&mut self, update: Update, alu: Alu, at: Address, operand: Value) -> Option<Reg> {
        let form = direct_form(alu).expect("every update has a vector form");
        let identity = self.asm.splat(match alu {
            Alu::And | Alu::UMin => u32::MAX,
            Alu::SMin => i32::MAX as u32,
            Alu::SMax => i32::MIN as u32,
            _ => 0,
        });
        let moved_up = |this: &mut Self, vector, lanes: usize| {
            L::shuffle(&mut this.asm, [vector, identity], |lane| lane.checked_sub(lanes).unwrap_or(L::LANES))
        };
        let scalar = self.plan.uniformity.is_uniform(operand).then(|| self.scalar(operand));
        let mut sums = match scalar {
            Some(scalar) => L::broadcast(&mut self.asm, scalar),
            None => self.vector(operand),
        };
        if let Some(active) = self.flow.active {
            sums = L::select(&mut self.asm, active, sums, identity);
        }
        for step in 0..L::LANES.ilog2() {
            let earlier = moved_up(self, sums, 1 << step);
            sums = self.op(L::VECTOR, form, &[sums, earlier]);
        }
        let total = match scalar {
            Some(scalar) if alu == Alu::IAdd => {
                let active = self.mask_or_all(self.flow.active);
                let bits = self.bits(active.into());
                let count = self.op(View::R32, forms::POPCNT, &[bits]);
                self.op(View::R32, forms::IMUL, &[count, scalar])
            }
            _ => self.extract(sums, L::LANES - 1),
        };
        let old = self.update(update, at, &[total])?;
        let (old, before) = (L::broadcast(&mut self.asm, old), moved_up(self, sums, 1));
        Some(self.op(L::VECTOR, form, &[old, before]))
    }

    /// One lane's turn. Gives the old value if it is wanted.
    fn update(&mut self, Update { op, shared, wanted }: Update, at: Address, operands: &[Reg]) -> Option<Reg> {
        let (view, operand) = (operands[0].view, operands[0]);
        let bytes = if view == View::R64 { 8 } else { 4 };
        let on_memory = |form, sources: &[Reg]| Inst::new(form, sources).memory(at).locked(shared);
        let in_place = match op {
            Atomic::Add => Some(forms::ADD_TO),
            Atomic::And => Some(forms::AND_TO),
            Atomic::Or => Some(forms::OR_TO),
            Atomic::Xor => Some(forms::XOR_TO),
            _ => None,
        };
        if let Some(form) = in_place.filter(|_| !wanted) {
            self.asm.effect(on_memory(form, operands));
            return None;
        }
        let old = match op {
            _ if !shared => {
                let old = self.load_scalar(at, bytes);
                let new = self.combine(op, old, operands);
                self.store_scalar(at, new, bytes);
                old
            }
            Atomic::Add => self.asm.define(view, on_memory(forms::XADD, operands)),
            Atomic::Exchange => self.asm.define(view, on_memory(forms::XCHG, operands)),
            Atomic::CompareExchange => self.asm.define(view, on_memory(forms::CMPXCHG, &[operands[1], operand])),
            _ => {
                let (top, done) = (self.asm.begin_loop(), self.asm.label());
                let old = self.load_scalar(at, bytes);
                let new = self.combine(op, old, operands);
                self.asm.effect(Inst::new(forms::CMP, &[new, old]));
                self.asm.branch(Condition::Equal, done);
                let found = self.asm.define(view, on_memory(forms::CMPXCHG, &[old, new]));
                self.asm.effect(Inst::new(forms::CMP, &[found, old]));
                self.asm.branch(Condition::NotEqual, top);
                self.asm.bind(done);
                old
            }
        };
        wanted.then_some(old)
    }

    fn combine(&mut self, op: Atomic, old: Reg, operands: &[Reg]) -> Reg {
        let (view, operand) = (old.view, operands[0]);
        let form = match op {
            Atomic::Exchange => return operand,
            Atomic::Add => {
                return self.asm.define(view, Inst::new(forms::LEA, &[]).memory(Address::at(old).indexed(operand)));
            }
            Atomic::And => forms::AND,
            Atomic::Or => forms::OR,
            Atomic::Xor => forms::XOR,
            _ => {
                self.asm.effect(Inst::new(forms::CMP, &[operands[operands.len() - 1], old]));
                condition_of(op.alu().unwrap_or(Alu::IEq)).select()
            }
        };
        self.op(view, form, &[old, operand])
    }
}
