//! The instructions that look beyond their own slot or lane: reductions, cube maps and interpolation.

use tepui_r600::{Alu, AluOp, Group, Rule, Sel};

use super::Datapath;
use super::float::{self, add, bits, f, multiply, multiply_legacy};
use crate::shader::run::Runner;
use crate::shader::word::{each, whole_quads};
use crate::shader::{Fault, Lanes, Origin, Parameter, Word};

impl Runner<'_, '_> {
    /// The slots above `slot` have their results already.
    pub(super) fn compute_across(&mut self, group: &Group, slot: usize, alu: &Alu, lanes: Lanes) -> Result<(), Fault> {
        let filled_above = slot < 3 && group.slots[slot + 1].is_some();
        if alu.op.is_reduction() && filled_above {
            self.core.datapath.results[slot] = self.core.datapath.results[slot + 1];
            return Ok(());
        }
        if matches!(alu.op, AluOp::InterpXy | AluOp::InterpZw | AluOp::InterpX | AluOp::InterpZ) {
            return self.interpolate(slot, alu, lanes);
        }
        for lane in each(lanes) {
            let above = filled_above.then(|| self.core.datapath.results[slot + 1][lane]);
            self.core.datapath.results[slot][lane] = match alu.op {
                AluOp::InterpLoadP0 => self.load_parameter(alu, 0, lane)?,
                AluOp::InterpLoadP10 => self.load_parameter(alu, 1, lane)?,
                AluOp::InterpLoadP20 => self.load_parameter(alu, 2, lane)?,
                op => self.combine_slots(op, slot, lane, above.unwrap_or(Word::undefined(Origin::Result)))?,
            };
        }
        Ok(())
    }

    fn combine_slots(&self, op: AluOp, slot: usize, lane: usize, above: Word) -> Result<Word, Fault> {
        let operand = |slot: usize, index: usize| self.core.datapath.operands[slot][index][lane];
        let product = |slot| {
            let factors = [operand(slot, 0), operand(slot, 1)];
            match op {
                AluOp::Dot4Ieee | AluOp::DotIeee => Word::combine(factors, |[a, b]| multiply(a, b)),
                // A zero pads the terms that are not wanted, whatever the other factor holds.
                _ if factors.iter().any(|factor| factor.get().is_ok_and(|bits| f(bits) == 0.0)) => Word::new(0),
                _ => Word::combine(factors, |[a, b]| multiply_legacy(a, b)),
            }
        };
        let lower_lanes: Lanes = (1 << lane) - 1;
        Ok(match op {
            AluOp::Dot4 | AluOp::Dot4Ieee => {
                Word::combine([0, 1, 2, 3].map(product), |[x, y, z, w]| add(add(add(x, y), z), w))
            }
            AluOp::Dot | AluOp::DotIeee => Word::combine([product(slot), above], |[a, b]| add(a, b)),
            AluOp::Max4 => Word::combine([0, 1, 2, 3].map(|slot| operand(slot, 0)), |[x, y, z, w]| {
                float::max(float::max(x, y), float::max(z, w))
            }),
            // The operands are the direction's zzxy and yxzz.
            AluOp::Cube => Word::combine([operand(2, 0), operand(3, 0), operand(0, 0)], |xyz| cube(xyz)[slot % 4]),
            AluOp::Mbcnt32hiInt => {
                Word::combine([operand(slot, 0)], |[a]| (a & (lower_lanes >> 32) as u32).count_ones())
            }
            AluOp::Mbcnt32loAccumPrevInt => {
                Word::combine([operand(slot, 0), above], |[a, b]| (a & lower_lanes as u32).count_ones().wrapping_add(b))
            }
            AluOp::BcntAccumPrevInt => {
                Word::combine([operand(slot, 0), above], |[a, b]| a.count_ones().wrapping_add(b))
            }
            _ => return Err(Fault::not_modelled(op)),
        })
    }

    fn parameter(&mut self, selector: Sel, lane: usize) -> Result<Parameter, Fault> {
        match selector {
            Sel::Param(index) => self.bus.parameter(index.into(), lane),
            _ => Err(Fault::rule(Rule::Encoding, "interpolation needs a parameter as its operand")),
        }
    }

    fn load_parameter(&mut self, alu: &Alu, part: usize, lane: usize) -> Result<Word, Fault> {
        Ok(Word::new(self.parameter(alu.src[0].sel, lane)?[part][usize::from(alu.src[0].chan)]))
    }

    /// Each result takes a pair of slots, of which the first reads J and the second I.
    fn interpolate(&mut self, slot: usize, alu: &Alu, lanes: Lanes) -> Result<(), Fault> {
        let pair = match (alu.op, slot) {
            (AluOp::InterpXy, 0 | 1) | (AluOp::InterpZw, 2 | 3) => slot % 2 * 2,
            (AluOp::InterpX, 0) | (AluOp::InterpZ, 2) => slot,
            _ => {
                self.core.datapath.results[slot].fill(Word::undefined(Origin::Result));
                return Ok(());
            }
        };
        // A quad lies in one primitive.
        for quad in each(whole_quads(lanes)).step_by(4) {
            let [first, to_second, to_third] = self.parameter(alu.src[1].sel, quad)?.map(|vector| vector[slot]);
            let Datapath { operands, results } = &mut *self.core.datapath;
            for lane in quad..quad + 4 {
                results[slot][lane] =
                    Word::combine([operands[pair][0][lane], operands[pair + 1][0][lane]], |[j, i]| {
                        add(add(first, multiply(i, to_second)), multiply(j, to_third))
                    });
            }
        }
        Ok(())
    }
}

/// The coordinates t and s on the face, not yet divided; twice the major axis; and the face.
fn cube(direction: [u32; 3]) -> [u32; 4] {
    let [x, y, z] = direction.map(f);
    let (major, face, if_positive, if_negative) = if z.abs() >= x.abs() && z.abs() >= y.abs() {
        (z, 4.0, [-y, x], [-y, -x])
    } else if y.abs() >= x.abs() {
        (y, 2.0, [z, x], [-z, x])
    } else {
        (x, 0.0, [-y, -z], [-y, z])
    };
    let ([t, s], face) = if major < 0.0 { (if_negative, face + 1.0) } else { (if_positive, face) };
    [t, s, 2.0 * major, face].map(bits)
}
