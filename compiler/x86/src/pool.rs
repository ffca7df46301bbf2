//! Constants, and the read-only bytes that hold those which instructions take from memory.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    /// For a general register or a mask.
    Scalar(u64),
    /// One word in every lane.
    Splat(u32),
    /// An index into [`Pool::vectors`].
    Vector(u32),
}

pub(crate) type Words = [u32; 16];

#[derive(Default)]
pub(crate) struct Pool {
    pub vectors: Vec<Words>,
    pub bytes: Vec<u8>,
    offsets: FxHashMap<(Constant, usize), u32>,
    /// The unused part of the last chunk that was set aside for small entries.
    gap: std::ops::Range<usize>,
}

impl Pool {
    /// The offset of an aligned entry that holds the first `size` bytes of `constant`.
    pub fn offset(&mut self, constant: Constant, size: usize, vector_bytes: usize) -> u32 {
        *self.offsets.entry((constant, size)).or_insert_with(|| {
            let mut start = self.gap.start.next_multiple_of(size);
            if start + size > self.gap.end {
                start = self.bytes.len();
                self.bytes.resize(start + vector_bytes, 0);
            }
            if size < vector_bytes {
                self.gap = start + size..(start + 1).next_multiple_of(vector_bytes);
            }
            for (index, bytes) in self.bytes[start..start + size].chunks_exact_mut(4).enumerate() {
                let word = match constant {
                    Constant::Scalar(bits) => (bits >> (32 * index)) as u32,
                    Constant::Splat(word) => word,
                    Constant::Vector(vector) => self.vectors[vector as usize][index],
                };
                bytes.copy_from_slice(&word.to_le_bytes());
            }
            start as u32
        })
    }
}
