//! AVX-512: sixteen lanes, and masks in the k registers.

use tepui_ir::Alu;
use tepui_x86::{Address, Assembly, Condition, Form, Inst, Isa, Reg, View, forms};

use super::leaf::{Leaf, Mask, blend_row};

pub(crate) struct Avx512;

impl Leaf for Avx512 {
    const ISA: Isa = Isa::Avx512;
    const MASK: View = View::K;
    const MASK_AND: Form = forms::KANDW;
    const MASK_AND_NOT: Form = forms::KANDNW;
    const MASK_OR: Form = forms::KORW;
    const MASK_XOR: Form = forms::KXORW;
    const MASK_TEST: Form = forms::KORTESTW;
    const MASK_BITS: Form = forms::KMOVW_OUT;
    const SWAP_ROWS: i32 = 0b10_11_00_01;
    const PREDICATED: bool = true;
    const NATIVE: &[Alu] = &[Alu::RotateLeft, Alu::LeadingZeros, Alu::UToF];

    fn constant_mask(asm: &mut Assembly, bits: u32) -> Reg {
        asm.constant(View::K, u64::from(bits & 0xffff))
    }

    fn mask_from_bits(asm: &mut Assembly, bits: Reg) -> Reg {
        asm.define(View::K, Inst::new(forms::KMOVW_IN, &[bits]))
    }

    fn uniform_mask(asm: &mut Assembly, truth: Reg) -> Reg {
        Self::mask_from_bits(asm, truth)
    }

    fn broadcast(asm: &mut Assembly, scalar: Reg) -> Reg {
        asm.define(View::Zmm, Inst::new(forms::VPBROADCASTD_GENERAL, &[scalar]))
    }

    fn compare_integers(asm: &mut Assembly, op: Alu, a: Reg, b: Reg) -> Mask {
        let form = if matches!(op, Alu::ULt | Alu::ULe) { forms::VPCMPUD } else { forms::VPCMPD };
        let predicate = match op {
            Alu::IEq => 0,
            Alu::SLt | Alu::ULt => 1,
            Alu::SLe | Alu::ULe => 2,
            _ => 4,
        };
        asm.define(View::K, Inst::new(form, &[a, b]).immediate(predicate)).into()
    }

    fn select(asm: &mut Assembly, mask: Reg, then: Reg, other: Reg) -> Reg {
        asm.define(View::Zmm, Inst::new(forms::VBLENDMPS, &[other, then]).masked(mask))
    }

    fn keep(asm: &mut Assembly, mask: Mask, value: Reg) -> Reg {
        if mask.inverted {
            let zero = asm.splat(0);
            return Self::select(asm, mask.reg, zero, value);
        }
        asm.define(View::Zmm, Inst::new(forms::LOAD_VECTOR, &[value]).zero_masked(mask.reg))
    }

    fn shuffle(asm: &mut Assembly, [a, b]: [Reg; 2], pick: impl Fn(usize) -> usize) -> Reg {
        let picks = asm.vector(|lane| pick(lane) as u32);
        asm.define(View::Zmm, Inst::new(forms::VPERMT2D, &[a, picks, b]))
    }

    fn half_masks(asm: &mut Assembly, mask: Reg) -> [Reg; 2] {
        [mask, asm.define(View::K, Inst::new(forms::KSHIFTRW, &[mask]).immediate(8))]
    }

    fn whole_mask(asm: &mut Assembly, [lower, upper]: [Reg; 2]) -> Reg {
        asm.define(View::K, Inst::new(forms::KUNPCKBW, &[upper, lower]))
    }

    fn select_doubles(asm: &mut Assembly, mask: Reg, then: Reg, other: Reg) -> Reg {
        asm.define(View::Zmm, Inst::new(forms::VBLENDMPD, &[other, then]).masked(mask))
    }

    fn load_doubles(asm: &mut Assembly, mask: Reg, address: Address) -> Reg {
        asm.define(View::Zmm, Inst::new(forms::LOAD_DOUBLES, &[]).memory(address).zero_masked(mask))
    }

    fn store_doubles(asm: &mut Assembly, mask: Reg, address: Address, value: Reg) {
        asm.effect(Inst::new(forms::STORE_DOUBLES, &[value]).memory(address).masked(mask));
    }

    fn test_any(asm: &mut Assembly, mask: Mask) -> Condition {
        asm.effect(Inst::new(forms::KORTESTW, &[mask.reg; 2]));
        // It sets the carry flag if all lanes are true.
        if mask.inverted { Condition::AboveOrEqual } else { Condition::NotEqual }
    }

    fn merge_row(asm: &mut Assembly, vector: Reg, row: usize, broadcast: Form, address: Address) -> Reg {
        let (form, elements) = match broadcast {
            forms::VPBROADCASTD => (forms::MERGE_BROADCASTD, 0xf << (4 * row)),
            forms::VPBROADCASTQ => (forms::MERGE_BROADCASTQ, 0x3 << (2 * row)),
            // Smaller elements would need masks of more than 16 bits.
            _ => return blend_row::<Self>(asm, vector, row, broadcast, address),
        };
        let mask = Self::constant_mask(asm, elements);
        asm.define(View::Zmm, Inst::new(form, &[vector]).memory(address).masked(mask))
    }

    fn load_masked(asm: &mut Assembly, mask: Reg, address: Address) -> Reg {
        asm.define(View::Zmm, Inst::new(forms::LOAD_VECTOR, &[]).memory(address).zero_masked(mask))
    }

    fn store_masked(asm: &mut Assembly, mask: Reg, address: Address, value: Reg) {
        asm.effect(Inst::new(forms::STORE_VECTOR, &[value]).memory(address).masked(mask));
    }
}
