//! The operations that local memory and RATs both apply to a dword.

use super::Word;

#[derive(Clone, Copy)]
pub(super) enum Atomic {
    Read,
    Write,
    Add,
    Subtract,
    SubtractFrom,
    Increment,
    Decrement,
    Min,
    Max,
    MinUnsigned,
    MaxUnsigned,
    And,
    Or,
    Xor,
    /// Clears the bits of a mask, then sets those of the value.
    MaskedOr(Word),
    /// Writes if the old value is this one.
    WriteIf(Word),
}

impl Atomic {
    /// The value that replaces `old`.
    pub fn apply(self, old: Word, value: Word) -> Word {
        let function: fn(u32, u32) -> u32 = match self {
            Self::Read => return old,
            Self::Write => return value,
            Self::And => return old.and(value),
            Self::Or => return old.or(value),
            Self::MaskedOr(mask) => return old.and(mask.not()).or(value),
            Self::WriteIf(expected) => {
                return Word::combine([old, expected], |[a, b]| (a == b).into()).choose(|bits| bits != 0, value, old);
            }
            Self::Add => u32::wrapping_add,
            Self::Subtract => u32::wrapping_sub,
            Self::SubtractFrom => |old, value| value.wrapping_sub(old),
            Self::Increment => |old, limit| if old >= limit { 0 } else { old + 1 },
            Self::Decrement => |old, limit| if old == 0 || old > limit { limit } else { old - 1 },
            Self::Min => |old, value| (old as i32).min(value as i32) as u32,
            Self::Max => |old, value| (old as i32).max(value as i32) as u32,
            Self::MinUnsigned => u32::min,
            Self::MaxUnsigned => u32::max,
            Self::Xor => |old, value| old ^ value,
        };
        Word::combine([old, value], |[old, value]| function(old, value))
    }
}
