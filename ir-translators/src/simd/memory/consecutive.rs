//! Lanes whose memory is one run, or nearly, move as whole vectors and are sorted in registers.

use smallvec::smallvec;
use tepui_ir::Alu;
use tepui_x86::{Address, Inst, Reg, forms};

use super::{Scatter, Shape};
use crate::simd::SimdTranslator;
use crate::simd::leaf::{Leaf, Mask};
use crate::simd::vector::Regs;

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(super) fn is_consecutive(at: Scatter, shape: Shape, mask: Option<Reg>) -> bool {
        let (stride, size) = (at.stride as usize, shape.size());
        at.offsets.is_none()
            && match shape.bytes {
                1 | 2 => stride == size && L::PREDICATED,
                _ if L::PREDICATED => (size..=16).contains(&stride) && stride.is_multiple_of(4),
                // Without a shuffle of two whole vectors, several words are better sorted by rows.
                _ => stride == size && (shape.count == 1 || mask.is_some()),
            }
    }

    /// Lane `l` of the result is word `pick(l)` of all the sources together.
    fn shuffle(&mut self, sources: &[Reg], pick: impl Fn(usize) -> usize) -> Reg {
        (1..sources.len()).fold(sources[0], |sorted, index| {
            L::shuffle(&mut self.asm, [sorted, sources[index]], |lane| match pick(lane) {
                word if word / L::LANES == index => L::LANES + word % L::LANES,
                word if index == 1 => word % L::LANES,
                _ => lane,
            })
        })
    }

    /// From vectors as they are in memory, a vector for each of a lane's words.
    pub(in crate::simd) fn deinterleave(&mut self, chunks: &[Reg]) -> Regs {
        if let [a, b, c, d] = *chunks {
            let [first, second] = [[a, b], [c, d]].map(|pair| self.deinterleave(&pair));
            let [even, odd] = [0, 1].map(|parity| self.deinterleave(&[first[parity], second[parity]]));
            return smallvec![even[0], odd[0], even[1], odd[1]];
        }
        (0..chunks.len()).map(|word| self.shuffle(chunks, |lane| lane * chunks.len() + word)).collect()
    }

    /// The reverse of [`Self::deinterleave`].
    pub(in crate::simd) fn interleave(&mut self, words: &[Reg]) -> Regs {
        if let [a, b, c, d] = *words {
            let [even, odd] = [[a, c], [b, d]].map(|pair| self.interleave(&pair));
            return (0..2).flat_map(|half| self.interleave(&[even[half], odd[half]])).collect();
        }
        let source = |at: usize| at % words.len() * L::LANES + at / words.len();
        (0..words.len()).map(|chunk| self.shuffle(words, |lane| source(chunk * L::LANES + lane))).collect()
    }

    /// For each vector in memory, the words that may be touched if not all may. Each lane has `used` of
    /// `spacing` words.
    fn chunk_masks(&mut self, mask: Option<Reg>, used: usize, spacing: usize) -> Vec<Option<Reg>> {
        if spacing == 1 {
            return vec![mask];
        }
        let (zero, ones) = (self.asm.splat(0), self.asm.splat(u32::MAX));
        let truths = mask.map(|mask| L::keep(&mut self.asm, mask.into(), ones));
        let chunk_mask = |first: usize| {
            let pattern = (0..L::LANES).map(|lane| u32::from((first + lane) % spacing < used) << lane).sum();
            let pattern = (used < spacing).then(|| L::constant_mask(&mut self.asm, pattern));
            let Some(truths) = truths else { return pattern };
            let owners = self.asm.vector(|lane| ((first + lane) / spacing) as u32);
            let spread = self.op(L::VECTOR, forms::VPERMD, &[owners, truths]);
            let active = L::compare_integers(&mut self.asm, Alu::SLt, spread, zero);
            Some(pattern.map_or(active, |pattern| self.both(active, Mask::from(pattern))).reg)
        };
        (0..spacing * L::LANES).step_by(L::LANES).map(chunk_mask).collect()
    }

    fn chunk(start: Address, index: usize) -> Address {
        start.plus((index * L::ISA.vector_bytes()) as i32)
    }

    pub(super) fn load_vector(&mut self, from: Address) -> Reg {
        self.asm.define(L::VECTOR, Inst::new(forms::LOAD_VECTOR, &[]).memory(from))
    }

    pub(super) fn store_vectors(&mut self, to: Address, vectors: &[Reg]) {
        for (index, &vector) in vectors.iter().enumerate() {
            self.asm.effect(Inst::new(forms::STORE_VECTOR, &[vector]).memory(Self::chunk(to, index)));
        }
    }

    pub(super) fn read_consecutive(&mut self, at: Scatter, shape: Shape, mask: Option<Reg>) -> Regs {
        if shape.bytes < 4 {
            let load =
                Inst::new(if shape.bytes == 1 { forms::VPMOVZXBD } else { forms::VPMOVZXWD }, &[]).memory(at.start);
            return smallvec![self.asm.define(L::VECTOR, mask.map_or(load, |mask| load.zero_masked(mask)))];
        }
        let (used, spacing) = (shape.size() / 4, at.stride as usize / 4);
        let chunks: Regs = match mask {
            Some(mask) if (used, spacing) == (2, 2) => {
                let masks = L::half_masks(&mut self.asm, mask);
                (0..2).map(|half| L::load_doubles(&mut self.asm, masks[half], Self::chunk(at.start, half))).collect()
            }
            _ => (self.chunk_masks(mask, used, spacing).into_iter().enumerate())
                .map(|(index, mask)| match mask {
                    Some(mask) => L::load_masked(&mut self.asm, mask, Self::chunk(at.start, index)),
                    None => self.load_vector(Self::chunk(at.start, index)),
                })
                .collect(),
        };
        if shape == Shape::DOUBLE && spacing == 2 {
            return chunks;
        }
        let words = self.deinterleave(&chunks);
        self.joined_words(shape, &words[..used])
    }

    pub(super) fn write_consecutive(&mut self, at: Scatter, shape: Shape, mask: Option<Reg>, regs: &[Reg]) {
        if shape.bytes < 4 {
            let store =
                Inst::new(if shape.bytes == 1 { forms::VPMOVDB } else { forms::VPMOVDW }, regs).memory(at.start);
            return self.asm.effect(mask.map_or(store, |mask| store.masked(mask)));
        }
        let (used, spacing) = (shape.size() / 4, at.stride as usize / 4);
        let chunks = if shape == Shape::DOUBLE && spacing == 2 {
            regs.into()
        } else {
            let mut words = self.words_of(shape, regs);
            words.resize(spacing, words[0]);
            self.interleave(&words)
        };
        if let Some(mask) = mask.filter(|_| (used, spacing) == (2, 2)) {
            for (half, mask) in L::half_masks(&mut self.asm, mask).into_iter().enumerate() {
                L::store_doubles(&mut self.asm, mask, Self::chunk(at.start, half), chunks[half]);
            }
            return;
        }
        for (index, mask) in self.chunk_masks(mask, used, spacing).into_iter().enumerate() {
            match mask {
                Some(mask) => L::store_masked(&mut self.asm, mask, Self::chunk(at.start, index), chunks[index]),
                None => self.store_vectors(Self::chunk(at.start, index), &chunks[index..=index]),
            }
        }
    }

    /// A vector for each word, which for a double are its low words and its high.
    pub(super) fn words_of(&mut self, shape: Shape, regs: &[Reg]) -> Regs {
        if shape == Shape::DOUBLE { self.deinterleave(regs) } else { regs.into() }
    }

    /// The reverse of [`Self::words_of`].
    pub(super) fn joined_words(&mut self, shape: Shape, words: &[Reg]) -> Regs {
        if shape == Shape::DOUBLE { self.interleave(words) } else { words.into() }
    }
}
