//! Random calls with wild arguments, for the seeded tests and for the targets in `fuzz/`.

pub mod desktop;
pub mod es;
pub mod opencl;

use std::iter::{self, Peekable};

/// The bytes that decide each call and each argument. When they run out, every choice is the first.
pub struct Choices(Peekable<Box<dyn Iterator<Item = u8>>>);

impl Choices {
    fn of(bytes: Box<dyn Iterator<Item = u8>>) -> Self {
        Self(bytes.peekable())
    }

    /// These never run out.
    pub fn seeded(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self::of(Box::new(iter::repeat_with(move || random.u8(..))))
    }

    pub fn scripted(bytes: &[u8]) -> Self {
        Self::of(Box::new(Vec::from(bytes).into_iter()))
    }

    pub fn are_spent(&mut self) -> bool {
        self.0.peek().is_none()
    }

    fn below(&mut self, limit: usize) -> usize {
        let bytes = self.0.by_ref().take(if limit <= 256 { 1 } else { 2 });
        bytes.fold(0, |number, byte| number << 8 | usize::from(byte)) % limit
    }

    fn one_in(&mut self, cases: usize) -> bool {
        self.below(cases) == cases - 1
    }

    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len())]
    }
}
