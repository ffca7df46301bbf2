//! Bitwise functions of up to three registers, as `vpternlogd`'s tables.

use smallvec::SmallVec;

use crate::forms::{VPAND, VPANDN, VPOR, VPTERNLOGD, VPXOR};
use crate::inst::{BASE, MASK, SOURCES};
use crate::{Inst, Reg};

/// The tables of the functions that give the first source, the second and the third.
pub(crate) const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// The table of a function whose inputs are themselves functions.
pub(crate) fn substitute(table: u8, [a, b, c]: [u8; 3]) -> u8 {
    let row = |bit: u8| (a >> bit & 1) << 2 | (b >> bit & 1) << 1 | c >> bit & 1;
    (0..8).map(|bit| (table >> row(bit) & 1) << bit).sum()
}

pub(crate) struct Logic {
    table: u8,
    pub sources: SmallVec<[Reg; 3]>,
}

impl Logic {
    pub fn of(inst: &Inst) -> Option<Self> {
        let [a, b, _] = INPUTS;
        let table = match inst.form? {
            _ if inst.uses[BASE].is_some() || inst.uses[MASK].is_some() => return None,
            VPAND => a & b,
            VPANDN => !a & b,
            VPOR => a | b,
            VPXOR => a ^ b,
            VPTERNLOGD => inst.immediate? as u8,
            _ => return None,
        };
        Some(Self { table, sources: inst.uses[..SOURCES].iter().flatten().copied().collect() })
    }

    /// With `inner` in place of the source `reg`, if three sources are enough. `ones` needs none.
    pub fn absorbing(&self, reg: Reg, inner: &Self, ones: Reg) -> Option<Self> {
        let mut sources: SmallVec<[Reg; 3]> = SmallVec::new();
        for &source in self.sources.iter().filter(|&&source| source != reg).chain(&inner.sources) {
            if source != ones && !sources.contains(&source) {
                sources.push(source);
            }
        }
        if !(1..=SOURCES).contains(&sources.len()) {
            return None;
        }
        let input = |source: Reg| sources.iter().position(|&each| each == source).map_or(0xff, |at| INPUTS[at]);
        let inner = inner.on(input);
        Some(Self { table: self.on(|source| if source == reg { inner } else { input(source) }), sources })
    }

    fn on(&self, input: impl Fn(Reg) -> u8) -> u8 {
        substitute(self.table, [0, 1, 2].map(|at| self.sources.get(at).map_or(0, |&source| input(source))))
    }

    /// The last source stands in for any that are missing.
    pub fn inst(&self) -> Inst {
        let sources = [0, 1, 2].map(|at: usize| self.sources[at.min(self.sources.len() - 1)]);
        Inst::new(VPTERNLOGD, &sources).immediate(self.table.into())
    }
}
