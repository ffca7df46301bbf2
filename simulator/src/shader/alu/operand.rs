//! Where ALU operands come from.

use tepui_r600::{Alu, AluClause, Group, IndexMode, KCACHE_LINE, KcacheMode, Rule, Sel, Special, Src, TRANS};

use crate::shader::run::Runner;
use crate::shader::word::each;
use crate::shader::{CONSTANT_FILE, Fault, Lanes, Origin, Wavefront, Word};

const SIGN: u32 = 1 << 31;

impl Wavefront<'_> {
    pub(super) fn address(&self, channel: usize, lane: usize) -> Word {
        self.clause.address[channel].get(lane).copied().unwrap_or(Word::undefined(Origin::AddressRegister))
    }

    pub(super) fn relative_index(&self, mode: IndexMode, lane: usize) -> Result<i64, Fault> {
        match mode {
            IndexMode::Loop => self.stack.loop_index().map(i64::from),
            IndexMode::Global | IndexMode::GlobalArX => Err(Fault::not_modelled("GPRs that wavefronts share")),
            _ => Ok((self.address(mode as usize, lane).get()? as i32).into()),
        }
    }
}

impl Runner<'_, '_> {
    /// Fills one operand of the datapath, at least in `lanes`.
    pub(super) fn read_operand(
        &mut self,
        clause: &AluClause,
        group: &Group,
        (slot, index): (usize, usize),
        alu: &Alu,
        lanes: Lanes,
    ) -> Result<(), Fault> {
        let source = alu.src[index];
        let wave = &*self.wave;
        let width = wave.width;
        let row = &mut self.core.datapath.operands[slot][index][..width];
        match source.sel {
            _ if lanes == 0 => {}
            Sel::Gpr(gpr) if !source.rel => {
                row.copy_from_slice(&wave.registers[wave.row(wave.place(gpr)?, source.chan)])
            }
            Sel::Pv | Sel::Ps => {
                let from = if source.sel == Sel::Ps { TRANS } else { source.chan.into() };
                row.copy_from_slice(&wave.clause.previous[from * width..][..width]);
                for lane in each(lanes & !wave.clause.previous_lanes[from]) {
                    row[lane] = Word::undefined(Origin::PreviousResult);
                }
            }
            Sel::Special(name @ (Special::LdsOqA | Special::LdsOqAPop | Special::LdsOqB | Special::LdsOqBPop)) => {
                let head =
                    wave.clause.queues[usize::from(matches!(name, Special::LdsOqB | Special::LdsOqBPop))].front();
                let head = head.ok_or_else(|| Fault::rule(Rule::LdsQueue, "an LDS queue is read while it is empty"))?;
                row.copy_from_slice(&head[..width]);
            }
            _ if source.rel => {
                for lane in each(lanes) {
                    let offset = self.wave.relative_index(alu.index_mode, lane)?;
                    self.core.datapath.operands[slot][index][lane] =
                        self.scalar(clause, group, source, offset, lane)?;
                }
            }
            _ => {
                let word = self.scalar(clause, group, source, 0, 0)?;
                self.core.datapath.operands[slot][index][..width].fill(word);
            }
        }
        if source.abs || source.neg {
            let (kept, flipped) = (if source.abs { !SIGN } else { !0 }, if source.neg { SIGN } else { 0 });
            for word in &mut self.core.datapath.operands[slot][index][..width] {
                word.bits = word.bits & kept ^ flipped;
            }
        }
        Ok(())
    }

    fn scalar(
        &mut self,
        clause: &AluClause,
        group: &Group,
        source: Src,
        offset: i64,
        lane: usize,
    ) -> Result<Word, Fault> {
        let channel = usize::from(source.chan);
        let bits = match source.sel {
            Sel::Gpr(gpr) => return Ok(self.wave.vector(self.wave.lasting(i64::from(gpr) + offset)?, lane)[channel]),
            Sel::Kcache { set, index } => {
                let set = clause.kcache[usize::from(set)];
                let (index, line) = (i64::from(index) + offset, KCACHE_LINE as i64);
                let (first_line, lines) = match set.mode {
                    KcacheMode::LockLoopIndex => (i64::from(self.wave.stack.loop_index()?) / line, 2),
                    mode => (0, mode as i64),
                };
                if !(0..lines * line).contains(&(index - first_line * line)) {
                    return Err(Fault::rule(Rule::Kcache, "the constant is in no line that the clause has locked"));
                }
                let buffer = self.wave.indexed(set.bank, set.index)?;
                self.constant(buffer, i64::from(set.line) * line + index, channel)?
            }
            Sel::Cfile(index) => self.constant(CONSTANT_FILE, i64::from(index) + offset, channel)?,
            Sel::Literal => {
                *group.literals.get(channel).ok_or_else(|| Fault::rule(Rule::Literals, "no such literal"))?
            }
            Sel::Special(name) => self.special(name)?,
            // Interpolation reads its parameter itself.
            other => return Ok(other.inline_value().map_or(Word::undefined(Origin::Result), Word::new)),
        };
        Ok(Word::new(bits))
    }

    fn constant(&mut self, buffer: u32, vector: i64, channel: usize) -> Result<u32, Fault> {
        let dword = vector * 4 + channel as i64;
        match u32::try_from(dword).map_or(Ok(None), |dword| self.bus.constant(buffer, dword))? {
            Some(bits) => Ok(bits),
            None => self.core.out_of_bounds("the constant buffer", dword).map(|()| 0),
        }
    }

    fn special(&self, name: Special) -> Result<u32, Fault> {
        let (active, time) = (self.wave.stack.active, self.core.statistics.groups);
        Ok(match name {
            Special::MaskLo => active as u32,
            Special::MaskHi => (active >> 32) as u32,
            Special::TimeLo => time as u32,
            Special::TimeHi => (time >> 32) as u32,
            // There is one SIMD, which holds one group at a time.
            Special::SeId | Special::SimdId | Special::HwThreadgrpId => 0,
            Special::HwWaveId | Special::WaveIdInGrp => self.wave_id,
            Special::NumThreadgrpWaves => self.group_waves,
            Special::LoopIdx => self.wave.stack.loop_index()? as u32,
            _ => return Err(Fault::not_modelled(name)),
        })
    }
}
