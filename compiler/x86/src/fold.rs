//! Folds an instruction into the one that alone reads its result.
//!
//! ```text
//! vpbroadcastd b, [p]    vmulps c, b, a           =>    vmulps c, a, [p]{1to16}
//! vpxor c, a, b          vpand e, c, d            =>    vpternlogd e, a, b, d
//! vaddps c, a, b         vblendmps e{k}, d, c     =>    vaddps d{k}, a, b
//! vcmpps j, a, b         kandw l, k, j            =>    vcmpps l{k}, a, b
//! vpand c, a, b          vpcmpneqd k, c, 0        =>    vptestmd k, a, b
//! ```
//!
//! AVX2 has only the first kind, for whole vectors. What was folded is left with no reader, for the
//! allocator to drop.

use crate::forms::{self, BINARY, BROADCASTS, BROADCASTS_DOUBLE, COMMUTING, FUSED, FUSED_ORDERS, GENERAL, TIED, UNARY};
use crate::inst::{BASE, INDEX, MASK, SOURCES};
use crate::logic::Logic;
use crate::{Assembly, Inst, Isa, Reg, View};

/// Further apart, an address would hold its registers for too long.
const MAX_LOAD_DISTANCE: usize = 8;
/// Likewise for the sources of arithmetic, of which interleaved code has several runs at once.
const MAX_DISTANCE: usize = 64;

struct Folder<'a> {
    insts: &'a mut [Inst],
    isa: Isa,
    funnel_shifts: bool,
    zeros: Reg,
    ones: Reg,
    reads: Vec<u32>,
    written_at: Vec<Option<usize>>,
    block_start: usize,
    /// Loads before this may not move down.
    barrier: usize,
    position: usize,
}

pub(crate) fn fold(assembly: &mut Assembly) {
    let [zeros, ones] = [0, u32::MAX].map(|word| assembly.splat(word));
    let mut reads = vec![0u32; assembly.regs.len()];
    // Only copies write a register that the listing has read before.
    for inst in assembly.insts.iter().rev() {
        let is_vector = |reg: &Reg| !matches!(reg.view, View::R32 | View::R64);
        if inst.form.is_none() || inst.destination.filter(is_vector).is_none_or(|reg| reads[reg.index()] > 0) {
            inst.uses.iter().flatten().for_each(|reg| reads[reg.index()] += 1);
        }
    }
    let (insts, written_at) = (&mut assembly.insts, vec![None; assembly.regs.len()]);
    let mut folder = Folder {
        insts,
        isa: assembly.isa,
        funnel_shifts: assembly.funnel_shifts,
        zeros,
        ones,
        reads,
        written_at,
        block_start: 0,
        barrier: 0,
        position: 0,
    };
    for block in &assembly.blocks {
        (folder.block_start, folder.barrier) = (block.insts.start, block.insts.start);
        block.insts.clone().for_each(|position| folder.visit(position));
    }
}

/// The opposite of a comparison of words.
fn negated(inst: Inst) -> Option<Inst> {
    Some(match inst.form? {
        // This bit of every predicate negates it.
        forms::VCMPPS | forms::VPCMPD | forms::VPCMPUD => inst.immediate(inst.immediate? ^ 4),
        forms::VPTESTMD => Inst { form: Some(forms::VPTESTNMD), ..inst },
        forms::VPTESTNMD => Inst { form: Some(forms::VPTESTMD), ..inst },
        _ => return None,
    })
}

impl Folder<'_> {
    fn visit(&mut self, position: usize) {
        self.position = position;
        let mut inst = self.insts[position];
        if inst.destination.is_some_and(|reg| self.reads[reg.index()] > 0) && inst.uses[BASE].is_none() {
            if self.isa == Isa::Avx512 {
                inst = self.with_shifts(inst).or_else(|| self.with_test(inst)).unwrap_or(inst);
                while let Some(merged) = self.with_logic(inst) {
                    inst = merged;
                }
                inst = self.with_mask(inst).unwrap_or(inst);
            }
            inst = self.with_load(inst).unwrap_or(inst);
            self.insts[position] = inst;
        }
        inst.destination.inspect(|reg| self.written_at[reg.index()] = Some(position));
        if inst.writes_memory() {
            self.barrier = position;
        }
    }

    /// The unmasked instruction that wrote `reg`, if only `reader` needs it and it could be here instead.
    fn source(&self, reader: &Inst, reg: Reg) -> Option<Inst> {
        let at = self.written_at[reg.index()].filter(|&at| at >= self.block_start)?;
        let inst = &self.insts[at];
        let near = match inst.uses[BASE] {
            Some(_) => at >= self.barrier && self.position - at <= MAX_LOAD_DISTANCE,
            None => self.position - at <= MAX_DISTANCE,
        };
        let movable = near
            && self.reads[reg.index()] as usize == reader.uses.iter().filter(|&&used| used == Some(reg)).count()
            && inst.destination == Some(reg)
            && inst.uses[MASK].is_none()
            && inst.uses.iter().flatten().all(|used| self.written_at[used.index()] < Some(at));
        movable.then_some(*inst)
    }

    /// As [`Self::source`], where `reader` reads it once.
    fn only_source(&self, reader: &Inst, slot: usize) -> Option<Inst> {
        self.source(reader, reader.uses[slot].filter(|reg| self.reads[reg.index()] == 1)?)
    }

    /// Two shifts that make one word of a 64-bit shift or rotation.
    fn with_shifts(&self, inst: Inst) -> Option<Inst> {
        let shift = |slot, form| self.only_source(&inst, slot).filter(|inner| inner.form == Some(form));
        let funnel = |slot: usize| {
            let (left, right) = (shift(slot, forms::VPSLLD)?, shift(1 - slot, forms::VPSRLD)?);
            let joined = Inst::new(forms::VPSHLDD, &[left.uses[0]?, right.uses[0]?]).immediate(left.immediate?);
            (left.immediate? + right.immediate? == 32).then_some(Inst { destination: inst.destination, ..joined })
        };
        (self.funnel_shifts && inst.form == Some(forms::VPOR)).then(|| funnel(0).or_else(|| funnel(1)))?
    }

    fn with_test(&self, inst: Inst) -> Option<Inst> {
        let form = match (inst.form?, inst.immediate?) {
            _ if inst.uses[1] != Some(self.zeros) || inst.uses[MASK].is_some() => return None,
            (forms::VPCMPD, 0) => forms::VPTESTNMD,
            (forms::VPCMPD, 4) => forms::VPTESTMD,
            _ => return None,
        };
        let and = self.only_source(&inst, 0).filter(|inner| inner.form == Some(forms::VPAND))?;
        Some(Inst { form: Some(form), destination: inst.destination, ..and })
    }

    fn with_logic(&mut self, inst: Inst) -> Option<Inst> {
        let outer = Logic::of(&inst)?;
        let (inner, merged) = outer.sources.iter().find_map(|&reg| {
            let inner = self.source(&inst, reg)?;
            Some((inner, outer.absorbing(reg, &Logic::of(&inner)?, self.ones)?.inst()))
        })?;
        merged.uses.iter().flatten().for_each(|reg| self.reads[reg.index()] += 1);
        inst.uses.iter().chain(&inner.uses).flatten().for_each(|reg| self.reads[reg.index()] -= 1);
        Some(Inst { destination: inst.destination, ..merged })
    }

    fn with_mask(&self, inst: Inst) -> Option<Inst> {
        let is_comparison = |inner: &Inst| negated(*inner).is_some();
        let source =
            |slot, shape| self.only_source(&inst, slot).filter(|inner| inner.form.is_some_and(|form| form.is(shape)));
        let folded = match inst.form? {
            forms::KANDW => [1, 0].into_iter().find_map(|slot| {
                Some(self.only_source(&inst, slot).filter(is_comparison)?.masked(inst.uses[1 - slot]?))
            })?,
            forms::KANDNW => negated(self.only_source(&inst, 0)?)?.masked(inst.uses[1]?),
            forms::LOAD_VECTOR => source(0, BROADCASTS)?.zero_masked(inst.uses[MASK]?),
            blend @ (forms::VBLENDMPS | forms::VBLENDMPD) => {
                let mut inner = source(1, if blend == forms::VBLENDMPS { BROADCASTS } else { BROADCASTS_DOUBLE })?;
                if inner.form?.is(TIED) {
                    return None;
                }
                inner.uses[..SOURCES].rotate_right(1);
                inner.uses[0] = inst.uses[0];
                Inst { merging: true, ..inner.masked(inst.uses[MASK]?) }
            }
            _ => return None,
        };
        Some(Inst { destination: inst.destination, ..folded })
    }

    fn with_load(&self, mut inst: Inst) -> Option<Inst> {
        let form = inst.form.filter(|form| !form.is(GENERAL) && inst.uses[BASE].is_none() && !inst.merging)?;
        let slots: &[usize] = match form {
            _ if form.is(FUSED) => &[0, 1, 2],
            _ if form.is(COMMUTING) => &[1, 0],
            _ if form.is(BINARY) && inst.uses[2].is_none() => &[1],
            _ if form.is(UNARY) => &[0],
            _ => &[],
        };
        let fits = |load: &Inst| match load.form {
            _ if load.uses[BASE].is_none() => false,
            Some(forms::LOAD_VECTOR) => true,
            Some(forms::VPBROADCASTD) => self.isa == Isa::Avx512 && form.is(BROADCASTS),
            Some(forms::VPBROADCASTQ) => self.isa == Isa::Avx512 && form.is(BROADCASTS_DOUBLE),
            _ => false,
        };
        let (slot, load) = slots.iter().find_map(|&slot| Some((slot, self.only_source(&inst, slot).filter(fits)?)))?;
        if slot == 2 {
            inst.form = Some(FUSED_ORDERS.iter().find(|orders| orders[0] == form)?[1]);
        }
        inst.uses[slot] = None;
        inst.uses[slot..SOURCES].rotate_left(1);
        (inst.uses[BASE], inst.uses[INDEX]) = (load.uses[BASE], load.uses[INDEX]);
        let broadcast = load.form != Some(forms::LOAD_VECTOR);
        Some(Inst { displacement: load.displacement, scale: load.scale, broadcast, ..inst })
    }
}
