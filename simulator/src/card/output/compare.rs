//! The eight comparisons that the alpha, depth and stencil tests and the samplers share.

use std::cmp::Ordering;

/// Its bits allow less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compare(pub u32);

impl Compare {
    pub const NOT_EQUAL: Self = Self(5);
    pub const ALWAYS: Self = Self(7);

    #[inline]
    pub fn passes<T: PartialOrd>(self, incoming: T, stored: T) -> bool {
        let needed = match incoming.partial_cmp(&stored) {
            Some(Ordering::Less) => 1,
            Some(Ordering::Equal) => 2,
            Some(Ordering::Greater) => 4,
            None => Self::NOT_EQUAL.0,
        };
        self.0 & needed == needed
    }
}
