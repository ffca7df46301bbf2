//! Values that know which of their bits are defined, and sets of lanes.
//!
//! Compilers compute on registers that they never wrote: a byte is merged into a word, or a select drops one arm. So
//! undefined bits flow on, and are refused only where they decide a branch, an address or a result.

use std::fmt;

use super::Fault;

/// The most lanes that a wavefront has.
pub(super) const MAX_LANES: usize = 64;

/// One channel of all lanes.
pub(super) type Row = [Word; MAX_LANES];

/// A bit for each lane.
pub type Lanes = u64;

/// The lanes of a set, in order.
pub(super) fn each(mut lanes: Lanes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

/// All four lanes of each quad that has any.
pub(super) fn whole_quads(lanes: Lanes) -> Lanes {
    ((lanes | lanes >> 1 | lanes >> 2 | lanes >> 3) & 0x1111_1111_1111_1111) * 0xf
}

/// One channel of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// If none is defined, these may name the [`Origin`].
    pub(super) bits: u32,
    pub(super) undefined: u32,
}

/// Where an undefined value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Register {
        gpr: u8,
        channel: u8,
    },
    PreviousResult,
    AddressRegister,
    Predicate,
    LocalMemory,
    Scratch,
    /// An instruction gave no result in this slot, or for this operand.
    Result,
    /// It was mixed with defined bits on the way.
    Untraced,
}

const ORIGIN_TAG: u32 = 0x7fed_0000;
const PLAIN_ORIGINS: [Origin; 5] =
    [Origin::PreviousResult, Origin::AddressRegister, Origin::LocalMemory, Origin::Scratch, Origin::Result];

impl Word {
    pub const fn new(bits: u32) -> Self {
        Self { bits, undefined: 0 }
    }

    pub(super) fn float(value: f32) -> Self {
        Self::new(value.to_bits())
    }

    pub(super) fn undefined(origin: Origin) -> Self {
        let code = match origin {
            Origin::Register { gpr, channel } => 0x400 | u32::from(gpr) << 2 | u32::from(channel),
            _ => PLAIN_ORIGINS.iter().position(|&plain| plain == origin).unwrap_or(PLAIN_ORIGINS.len()) as u32,
        };
        Self { bits: ORIGIN_TAG | code, undefined: !0 }
    }

    /// The bits, if all are defined.
    #[inline]
    pub fn get(self) -> Result<u32, Fault> {
        if self.undefined == 0 { Ok(self.bits) } else { Err(Fault::Undefined(self.origin())) }
    }

    pub fn get_float(self) -> Result<f32, Fault> {
        self.get().map(f32::from_bits)
    }

    /// The bits, with garbage where they are undefined, as on a card.
    pub fn or_garbage(self) -> u32 {
        self.bits
    }

    /// `result` of the operands' bits, or wholly undefined if any of them is in part.
    #[inline]
    pub(super) fn combine<const N: usize>(operands: [Self; N], result: impl FnOnce([u32; N]) -> u32) -> Self {
        match operands.iter().find(|word| word.undefined != 0) {
            Some(word) => Self { bits: word.bits, undefined: !0 },
            None => Self::new(result(operands.map(|word| word.bits))),
        }
    }

    /// The bits of `field` where `mask` is set, and this word's elsewhere.
    pub(super) fn insert(self, field: Self, mask: u32) -> Self {
        Self { bits: self.bits & !mask | field.bits & mask, undefined: self.undefined & !mask | field.undefined & mask }
    }

    pub(super) fn not(self) -> Self {
        Self { bits: !self.bits, ..self }
    }

    /// A defined zero on either side gives a defined zero.
    pub(super) fn and(self, other: Self) -> Self {
        let may_be_one = (self.bits | self.undefined) & (other.bits | other.undefined);
        Self { bits: self.bits & other.bits, undefined: (self.undefined | other.undefined) & may_be_one }
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.not().and(other.not()).not()
    }

    /// One of two words, by a test of this one. The other need not be defined.
    pub(super) fn choose(self, test: impl FnOnce(u32) -> bool, then: Self, otherwise: Self) -> Self {
        match self.undefined {
            0 if test(self.bits) => then,
            0 => otherwise,
            _ => Self { undefined: !0, ..self },
        }
    }

    /// Applies a function that only moves, copies and clears bits.
    pub(super) fn shuffle(self, function: impl Fn(u32) -> u32) -> Self {
        Self { bits: function(self.bits), undefined: function(self.undefined) }
    }

    fn origin(self) -> Origin {
        match self.bits.wrapping_sub(ORIGIN_TAG) {
            code @ 0x400..0x800 => Origin::Register { gpr: (code >> 2) as u8, channel: code as u8 & 3 },
            code => PLAIN_ORIGINS.get(code as usize).copied().unwrap_or(Origin::Untraced),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match *self {
            Self::Register { gpr, channel } => {
                return write!(f, "R{gpr}.{}, which was not written", b"xyzw"[usize::from(channel & 3)] as char);
            }
            Self::PreviousResult => "a PV or PS that the previous group did not produce",
            Self::AddressRegister => "an address or index register that was not loaded",
            Self::Predicate => "a predicate that this clause has not set",
            Self::LocalMemory => "local memory that was not written",
            Self::Scratch => "scratch memory that was not written",
            Self::Result => "a result that the hardware does not define",
            Self::Untraced => "bits that were not written",
        })
    }
}
