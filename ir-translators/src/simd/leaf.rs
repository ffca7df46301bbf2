//! What differs between instruction sets, beyond their encodings: how they keep and use masks.

use tepui_ir::{Alu, ROW_LANES};
use tepui_x86::{Address, Assembly, Condition, Form, Inst, Isa, Reg, View};

/// A `bool` for each lane. Negation is left for whatever uses it to absorb.
#[derive(Clone, Copy)]
pub(crate) struct Mask {
    pub reg: Reg,
    pub inverted: bool,
}

impl From<Reg> for Mask {
    fn from(reg: Reg) -> Self {
        Self { reg, inverted: false }
    }
}

impl std::ops::Not for Mask {
    type Output = Self;

    fn not(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }
}

pub(crate) trait Leaf: Sized {
    const ISA: Isa;
    const LANES: usize = Self::ISA.lanes();
    const VECTOR: View = Self::ISA.vector();
    const MASK: View;
    const MASK_AND: Form;
    /// Complements its first source.
    const MASK_AND_NOT: Form;
    const MASK_OR: Form;
    const MASK_XOR: Form;
    /// Of a mask with itself: sets the zero flag if no lane is true.
    const MASK_TEST: Form;
    /// To a general register, as a bit for each lane.
    const MASK_BITS: Form;
    /// The immediate with which `SHUFFLE_ROWS` exchanges neighbouring rows.
    const SWAP_ROWS: i32;
    /// An access of any size can take a mask at no cost, and there are gathers and scatters.
    const PREDICATED: bool;
    /// The operations on an `i32` that only some instruction sets have.
    const NATIVE: &[Alu];

    fn constant_mask(asm: &mut Assembly, bits: u32) -> Reg;
    /// The reverse of `MASK_BITS`.
    fn mask_from_bits(asm: &mut Assembly, bits: Reg) -> Reg;
    /// From a general register that is zero or all ones.
    fn uniform_mask(asm: &mut Assembly, truth: Reg) -> Reg;
    fn broadcast(asm: &mut Assembly, scalar: Reg) -> Reg;
    fn compare_integers(asm: &mut Assembly, op: Alu, a: Reg, b: Reg) -> Mask;
    fn select(asm: &mut Assembly, mask: Reg, then: Reg, other: Reg) -> Reg;
    /// Zero in the lanes where `mask` is false.
    fn keep(asm: &mut Assembly, mask: Mask, value: Reg) -> Reg;
    /// Zero in the lanes where `mask` is false, whose memory is not touched.
    fn load_masked(asm: &mut Assembly, mask: Reg, address: Address) -> Reg;
    fn store_masked(asm: &mut Assembly, mask: Reg, address: Address, value: Reg);

    /// Lane `l` of the result is word `pick(l)` of both sources together.
    fn shuffle(asm: &mut Assembly, sources: [Reg; 2], pick: impl Fn(usize) -> usize) -> Reg;

    /// The masks of the two vectors that hold doubles, for the three methods that follow its reverse.
    fn half_masks(asm: &mut Assembly, mask: Reg) -> [Reg; 2];
    fn whole_mask(asm: &mut Assembly, halves: [Reg; 2]) -> Reg;

    fn select_doubles(asm: &mut Assembly, mask: Reg, then: Reg, other: Reg) -> Reg {
        Self::select(asm, mask, then, other)
    }

    fn load_doubles(asm: &mut Assembly, mask: Reg, address: Address) -> Reg {
        Self::load_masked(asm, mask, address)
    }

    fn store_doubles(asm: &mut Assembly, mask: Reg, address: Address, value: Reg) {
        Self::store_masked(asm, mask, address, value);
    }

    /// Sets the flags, and gives the condition that means that some lane is true.
    fn test_any(asm: &mut Assembly, mask: Mask) -> Condition;

    /// Replaces one row with copies of what `broadcast` reads at `address`.
    fn merge_row(asm: &mut Assembly, vector: Reg, row: usize, broadcast: Form, address: Address) -> Reg {
        blend_row::<Self>(asm, vector, row, broadcast, address)
    }

    /// As [`Self::select`], by a constant with a bit for each lane.
    fn blend(asm: &mut Assembly, lanes: u32, then: Reg, other: Reg) -> Reg {
        let mask = Self::constant_mask(asm, lanes);
        Self::select(asm, mask, then, other)
    }
}

/// [`Leaf::merge_row`] in two instructions.
pub(super) fn blend_row<L: Leaf>(
    asm: &mut Assembly,
    vector: Reg,
    row: usize,
    broadcast: Form,
    address: Address,
) -> Reg {
    let copies = asm.define(L::VECTOR, Inst::new(broadcast, &[]).memory(address));
    L::blend(asm, 0xf << (ROW_LANES * row), copies, vector)
}
