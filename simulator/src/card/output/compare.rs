//! The eight comparisons that the alpha, depth and stencil tests and the samplers share.

use std::cmp::Ordering;

use tepui_r600::registers::compare;

/// Its bits allow less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compare(pub u32);

impl Compare {
    pub const NOT_EQUAL: Self = Self(compare::NOTEQUAL);
    pub const ALWAYS: Self = Self(compare::ALWAYS);

    #[inline]
    pub fn passes<T: PartialOrd>(self, incoming: T, stored: T) -> bool {
        let needed = match incoming.partial_cmp(&stored) {
            Some(Ordering::Less) => compare::LESS,
            Some(Ordering::Equal) => compare::EQUAL,
            Some(Ordering::Greater) => compare::GREATER,
            None => compare::NOTEQUAL,
        };
        self.0 & needed == needed
    }
}
