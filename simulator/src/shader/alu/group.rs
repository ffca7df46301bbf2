//! One instruction group: every slot reads, then computes, and only then do any write.

use tepui_r600::{Alu, AluClause, AluOp, GPR_LIMIT, Generation, Group, Omod, PredSel, Sel, Special, Type};

use super::{arithmetic, definedness, float};
use crate::shader::run::Runner;
use crate::shader::word::{MAX_LANES, Row, each};
use crate::shader::{Fault, Lanes, Origin, Word, lds};

/// The values in flight in a group.
pub struct Datapath {
    pub(super) operands: [[Row; 3]; 5],
    pub(super) results: [Row; 5],
}

impl Default for Datapath {
    fn default() -> Self {
        let row = [Word::new(0); MAX_LANES];
        Self { operands: [[row; 3]; 5], results: [row; 5] }
    }
}

impl Runner<'_, '_> {
    /// Says whether the group has a barrier.
    pub(super) fn group(&mut self, clause: &AluClause, group: &Group, active: Lanes) -> Result<bool, Fault> {
        let mut lanes = [0; 5];
        let mut pops = [false; 2];
        for (slot, alu) in group.instructions() {
            lanes[slot] = self.predicated(alu.pred, active)?;
            for (index, source) in alu.sources().iter().enumerate() {
                self.read_operand(clause, group, (slot, index), alu, lanes[slot])?;
                pops[0] |= source.sel == Sel::Special(Special::LdsOqAPop);
                pops[1] |= source.sel == Sel::Special(Special::LdsOqBPop);
            }
        }
        for (queue, _) in self.wave.clause.queues.iter_mut().zip(pops).filter(|&(_, pop)| pop) {
            queue.pop_front();
        }

        // Downwards, since some instructions add the result of the slot above.
        let mut produced = [0; 5];
        for slot in (0..5).rev() {
            if let Some(alu) = group.slots[slot].as_ref().filter(|alu| alu.op.output() != Type::None) {
                self.compute(group, slot, alu, lanes[slot])?;
                produced[slot] = lanes[slot];
            }
        }
        for (slot, alu) in group.instructions().filter(|&(slot, _)| produced[slot] != 0) {
            self.write_result(slot, alu, lanes[slot])?;
        }
        self.wave.clause.previous_lanes = produced;

        let mut barrier = false;
        for (slot, alu) in group.instructions() {
            match alu.op {
                AluOp::GroupBarrier => barrier = true,
                op if op.output() == Type::None => self.change_state(slot, alu, lanes[slot])?,
                op if alu.update_pred || alu.update_exec_mask || op.is_kill() => self.decide(slot, alu, lanes[slot])?,
                _ => {}
            }
        }
        Ok(barrier)
    }

    fn predicated(&self, select: PredSel, active: Lanes) -> Result<Lanes, Fault> {
        let state = &self.wave.clause;
        match select {
            PredSel::Off => Ok(active),
            _ if active & !state.predicate_lanes != 0 => Err(Fault::Undefined(Origin::Predicate)),
            PredSel::One => Ok(active & state.predicate),
            PredSel::Zero => Ok(active & !state.predicate),
        }
    }

    fn compute(&mut self, group: &Group, slot: usize, alu: &Alu, lanes: Lanes) -> Result<(), Fault> {
        let Some(function) = arithmetic::function(alu.op, self.generation) else {
            return self.compute_across(group, slot, alu, lanes);
        };
        let Datapath { operands, results } = &mut *self.core.datapath;
        let count = alu.op.operands();
        // Operands that the instruction does not have repeat one that it has.
        let [a, b, c] = [0, 1, 2].map(|index| &operands[slot][if index < count { index } else { 0 }]);
        let result = &mut results[slot];
        let is_full = lanes == Lanes::MAX >> (MAX_LANES - self.wave.width);
        if !(is_full && arithmetic::apply_to_rows(alu.op, [a, b, c], &mut result[..self.wave.width])) {
            for lane in each(lanes) {
                let (a, b, c) = (a[lane], b[lane], c[lane]);
                result[lane] = match a.undefined | b.undefined | c.undefined {
                    0 => Word::new(function(a.bits, b.bits, c.bits)),
                    _ => definedness::propagate(alu.op, function, [a, b, c]),
                };
            }
        }
        if self.generation == Generation::R600 && matches!(alu.op, AluOp::Sin | AluOp::Cos) {
            for lane in each(lanes).filter(|&lane| f32::from_bits(a[lane].bits).abs() > float::R600_LARGEST_ANGLE) {
                result[lane] = Word::undefined(Origin::Result);
            }
        }
        Ok(())
    }

    fn write_result(&mut self, slot: usize, alu: &Alu, lanes: Lanes) -> Result<(), Fault> {
        let wave = &mut *self.wave;
        let width = wave.width;
        let result = &mut wave.clause.previous[slot * width..][..width];
        result.copy_from_slice(&self.core.datapath.results[slot][..width]);
        if (alu.clamp || alu.omod != Omod::None) && alu.op.output() == Type::Float {
            for word in result {
                *word = Word::combine([*word], |[bits]| float::modify(bits, alu.omod, alu.clamp));
            }
        }
        if !alu.dst.write {
            return Ok(());
        }
        if alu.dst.rel {
            for lane in each(lanes) {
                let place = wave.lasting(i64::from(alu.dst.gpr) + wave.relative_index(alu.index_mode, lane)?)?;
                let row = wave.row(place, alu.dst.chan);
                wave.registers[row.start + lane] = wave.clause.previous[slot * width + lane];
            }
            return Ok(());
        }
        let place = wave.place(alu.dst.gpr)?;
        if place >= wave.shader.declared.gprs as usize {
            wave.clause.temporaries |= 1 << (GPR_LIMIT - 1 - alu.dst.gpr);
        }
        let row = wave.row(place, alu.dst.chan);
        let (register, result) = (&mut wave.registers[row], &wave.clause.previous[slot * width..][..width]);
        if lanes == wave.stack.launched {
            register.copy_from_slice(result);
        } else {
            each(lanes).for_each(|lane| register[lane] = result[lane]);
        }
        Ok(())
    }

    /// A `PRED_SET*` gives zero where its test holds, and a `KILL*` where it fails.
    fn decide(&mut self, slot: usize, alu: &Alu, lanes: Lanes) -> Result<(), Fault> {
        if !alu.op.is_kill() && !alu.op.is_pred_set() {
            return Ok(());
        }
        if self.generation == Generation::Cayman && alu.update_exec_mask && alu.omod != Omod::None {
            return Err(Fault::not_modelled("predicates that break, continue or kill"));
        }
        let pixels = self.wave.valid & self.wave.stack.active;
        let mut zero = 0;
        for lane in each(lanes) {
            let word = self.core.datapath.results[slot][lane];
            // Where a helper lane goes is of no consequence.
            let bits = if pixels >> lane & 1 == 1 { word.get()? } else { word.or_garbage() };
            zero |= Lanes::from(bits == 0) << lane;
        }
        let state = &mut self.wave.clause;
        if alu.op.is_kill() {
            state.killed |= lanes & !zero & pixels;
            return Ok(());
        }
        if alu.update_pred {
            state.predicate = state.predicate & !lanes | zero;
            state.predicate_lanes |= lanes;
        }
        if alu.update_exec_mask {
            state.failed = state.failed & !lanes | lanes & !zero;
        }
        Ok(())
    }

    /// The instructions that give no result.
    fn change_state(&mut self, slot: usize, alu: &Alu, lanes: Lanes) -> Result<(), Fault> {
        let operands = &self.core.datapath.operands[slot];
        let wave = &mut *self.wave;
        // The index registers are the wavefront's, and take the first active lane's value.
        let first = each(lanes).next();
        match alu.op {
            AluOp::Nop => {}
            AluOp::SetCfIdx0 | AluOp::SetCfIdx1 => {
                if let Some(lane) = first {
                    wave.cf_indices[usize::from(alu.op == AluOp::SetCfIdx1)] = wave.address(0, lane);
                }
            }
            AluOp::MovaInt if self.generation == Generation::Cayman && alu.dst.gpr != 0 => {
                let register = wave.cf_indices.get_mut(usize::from(alu.dst.gpr).wrapping_sub(2));
                let register = register.ok_or_else(|| Fault::not_modelled("this destination of MOVA_INT"))?;
                *register = first.map_or(*register, |lane| operands[0][lane]);
            }
            op if op.is_mova() => {
                let has_channels = self.generation < Generation::Evergreen && op != AluOp::MovaGprInt;
                let address = &mut wave.clause.address[if has_channels { slot % 4 } else { 0 }];
                address.resize(wave.width, Word::undefined(Origin::AddressRegister));
                for lane in each(lanes) {
                    address[lane] = Word::combine([operands[0][lane]], |[bits]| arithmetic::address(op, bits));
                }
            }
            op if op.is_lds() => {
                let answers = lds::execute(self.lds, alu, operands, lanes)?;
                for (queue, answer) in wave.clause.queues.iter_mut().zip(answers).take(op.lds_results()) {
                    queue.push_back(answer);
                }
            }
            op => return Err(Fault::not_modelled(op)),
        }
        Ok(())
    }
}
