//! Sets of numbers whose cost follows their size, not their range.

use smallvec::SmallVec;

/// The words of a bit set that are not zero, each after its index, in order.
#[derive(Clone, Default, PartialEq)]
pub(super) struct SparseSet(SmallVec<[(u32, u64); 2]>);

impl SparseSet {
    pub fn new(members: &mut [u32]) -> Self {
        members.sort_unstable();
        let word = |run: &[u32]| (run[0] / 64, run.iter().fold(0, |word, member| word | 1 << (member % 64)));
        Self(members.chunk_by(|a, b| a / 64 == b / 64).map(word).collect())
    }

    pub fn contains(&self, member: u32) -> bool {
        self.0
            .binary_search_by_key(&(member / 64), |word| word.0)
            .is_ok_and(|at| self.0[at].1 >> (member % 64) & 1 != 0)
    }

    /// How many members are also in a plain bit set.
    pub fn count_among(&self, others: &[u64]) -> usize {
        self.0.iter().map(|&(index, word)| (word & others[index as usize]).count_ones() as usize).sum()
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    fn combine(&self, other: &Self, op: impl Fn(u64, u64) -> u64) -> Self {
        let mut words = SmallVec::with_capacity(self.0.len());
        let mut sides = [self, other].map(|set| set.0.iter().peekable());
        while let Some(index) = sides.iter_mut().filter_map(|side| Some(side.peek()?.0)).min() {
            let [a, b] = sides.each_mut().map(|side| side.next_if(|word| word.0 == index).map_or(0, |word| word.1));
            words.extend(Some((index, op(a, b))).filter(|word| word.1 != 0));
        }
        Self(words)
    }
}
