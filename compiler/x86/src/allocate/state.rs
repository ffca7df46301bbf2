//! The machine's registers, and what they hold at one point.

use iced_x86::Register;

use crate::inst::Class;
use crate::{Isa, View};

/// A machine register: 16 general ones, then 32 vectors, then 8 masks.
pub(super) type Physical = usize;
/// A bit for each.
pub(super) type Set = u64;

const FIRST_VECTOR: Physical = 16;
const FIRST_MASK: Physical = 48;
const COUNT: usize = 56;

/// By their encodings, in the order of preference: first those that need no saving.
const GENERAL: [usize; 16] = [0, 1, 2, 6, 8, 9, 10, 11, 3, 5, 12, 13, 14, 15, 7, 4];
pub(super) const RAX: Physical = 0;
pub(super) const RDX: Physical = 2;
pub(super) const RESULT: Physical = RAX;
pub(super) const ARGUMENTS: [Physical; 4] = [3, 2, 1, 4];
pub(super) const CALLEE_SAVED: Set = 0x3f << 8;
pub(super) const ARENA: Physical = 14;

pub(super) fn allocatable(isa: Isa, class: Class) -> Set {
    match (class, isa) {
        (Class::General, _) => (1 << ARENA) - 1,
        (Class::Vector, Isa::Avx2) => 0xffff << FIRST_VECTOR,
        (Class::Vector, Isa::Avx512) => 0xffff_ffff << FIRST_VECTOR,
        // k0 cannot mask.
        (Class::Mask, _) => 0xfe << FIRST_MASK,
    }
}

pub(super) fn register(physical: Physical, view: View) -> Register {
    match view {
        // The four high bytes come before spl.
        View::R8 => Register::AL + (GENERAL[physical] + if GENERAL[physical] < 4 { 0 } else { 4 }) as u32,
        View::R16 => Register::AX + GENERAL[physical] as u32,
        View::R32 => Register::EAX + GENERAL[physical] as u32,
        View::R64 => Register::RAX + GENERAL[physical] as u32,
        View::Xmm => Register::XMM0 + (physical - FIRST_VECTOR) as u32,
        View::Ymm => Register::YMM0 + (physical - FIRST_VECTOR) as u32,
        View::Zmm => Register::ZMM0 + (physical - FIRST_VECTOR) as u32,
        View::K => Register::K0 + (physical - FIRST_MASK) as u32,
    }
}

pub(super) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = set.trailing_zeros() as usize;
        set &= set.wrapping_sub(1);
        (bit < 64).then_some(bit)
    })
}

/// A live value that no register holds is in its spill slot.
#[derive(Clone, Copy)]
pub(super) struct State {
    holders: [u32; COUNT],
    pub used: Set,
    /// The registers whose values are not in their slots too.
    pub dirty: Set,
}

impl State {
    pub const EMPTY: Self = Self { holders: [0; COUNT], used: 0, dirty: 0 };

    pub fn value(&self, physical: Physical) -> usize {
        self.holders[physical] as usize
    }

    pub fn entries(&self) -> impl Iterator<Item = (Physical, usize)> + '_ {
        bits(self.used).map(|physical| (physical, self.value(physical)))
    }

    pub fn find(&self, value: usize) -> Option<Physical> {
        bits(self.used).find(|&physical| self.value(physical) == value)
    }

    pub fn is_dirty(&self, physical: Physical) -> bool {
        self.dirty >> physical & 1 != 0
    }

    pub fn put(&mut self, physical: Physical, value: usize, dirty: bool) {
        self.holders[physical] = value as u32;
        self.used |= 1 << physical;
        self.dirty = self.dirty & !(1 << physical) | Set::from(dirty) << physical;
    }

    pub fn clear(&mut self, physical: Physical) {
        self.used &= !(1 << physical);
        self.dirty &= !(1 << physical);
    }
}
