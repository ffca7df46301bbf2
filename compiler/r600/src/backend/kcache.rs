//! The lines of constants that an ALU clause reads, and the locks that cover them.

use smallvec::SmallVec;

use super::operand::{Src, Value};
use crate::{Generation, KCACHE_LINE, Kcache, KcacheMode, Sel};

/// Buffers and lines, in order.
#[derive(Clone, Debug, Default)]
pub struct Lines(SmallVec<[(u8, u8); 8]>);

fn line_of(index: u16) -> u8 {
    (usize::from(index) / KCACHE_LINE) as u8
}

impl Lines {
    /// With the lines of these sources too, if the clause can lock them all.
    pub fn with(&self, generation: Generation, srcs: &[Src]) -> Option<Self> {
        let mut lines = self.clone();
        for src in srcs {
            if let Value::Constant { buffer, index, .. } = src.value
                && let Err(at) = lines.0.binary_search(&(buffer, line_of(index)))
            {
                lines.0.insert(at, (buffer, line_of(index)));
            }
        }
        (lines.0.len() == self.0.len() || lines.locks().len() <= generation.kcache_sets()).then_some(lines)
    }

    pub fn locks(&self) -> SmallVec<[Kcache; 4]> {
        let mut locks = SmallVec::<[Kcache; 4]>::new();
        for &(bank, line) in &self.0 {
            match locks.last_mut() {
                Some(lock) if lock.bank == bank && line - lock.line == 1 => lock.mode = KcacheMode::Lock2,
                _ => locks.push(Kcache { mode: KcacheMode::Lock1, bank, line, ..Kcache::default() }),
            }
        }
        locks
    }
}

/// How a clause with these locks names a constant.
pub fn selector(locks: &[Kcache], buffer: u8, index: u16) -> Sel {
    let set = locks.iter().rposition(|lock| lock.bank == buffer && lock.line <= line_of(index));
    let set = set.expect("the clause locks every constant that it reads");
    Sel::Kcache { set: set as u8, index: (usize::from(index) - usize::from(locks[set].line) * KCACHE_LINE) as u8 }
}
