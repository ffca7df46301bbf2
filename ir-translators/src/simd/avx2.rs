//! AVX2: eight lanes, and masks that are vectors of zeros and all ones.

use tepui_ir::Alu;
use tepui_x86::{Address, Assembly, Condition, Form, Inst, Isa, Reg, View, forms};

use super::leaf::{Leaf, Mask};

pub(crate) struct Avx2;

fn vector(asm: &mut Assembly, form: Form, sources: &[Reg]) -> Reg {
    asm.define(View::Ymm, Inst::new(form, sources))
}

impl Leaf for Avx2 {
    const ISA: Isa = Isa::Avx2;
    const MASK: View = View::Ymm;
    const MASK_AND: Form = forms::VPAND;
    const MASK_AND_NOT: Form = forms::VPANDN;
    const MASK_OR: Form = forms::VPOR;
    const MASK_XOR: Form = forms::VPXOR;
    const MASK_TEST: Form = forms::VTESTPS;
    const MASK_BITS: Form = forms::VMOVMSKPS;
    const SWAP_ROWS: i32 = 0x01;
    const PREDICATED: bool = false;
    const NATIVE: &[Alu] = &[];

    fn constant_mask(asm: &mut Assembly, bits: u32) -> Reg {
        asm.vector(|lane| (bits >> lane & 1).wrapping_neg())
    }

    fn mask_from_bits(asm: &mut Assembly, bits: Reg) -> Reg {
        let (bits, own) = (Self::broadcast(asm, bits), asm.vector(|lane| 1 << lane));
        let set = vector(asm, forms::VPAND, &[bits, own]);
        vector(asm, forms::VPCMPEQD, &[set, own])
    }

    fn uniform_mask(asm: &mut Assembly, truth: Reg) -> Reg {
        Self::broadcast(asm, truth)
    }

    fn broadcast(asm: &mut Assembly, scalar: Reg) -> Reg {
        let first = asm.define(View::Xmm, Inst::new(forms::VMOVD_IN, &[scalar]));
        vector(asm, forms::VPBROADCASTD, &[first])
    }

    fn compare_integers(asm: &mut Assembly, op: Alu, a: Reg, b: Reg) -> Mask {
        match op {
            Alu::IEq => vector(asm, forms::VPCMPEQD, &[a, b]).into(),
            Alu::SLt => vector(asm, forms::VPCMPGTD, &[b, a]).into(),
            Alu::ULe => {
                let least = vector(asm, forms::VPMINUD, &[a, b]);
                Self::compare_integers(asm, Alu::IEq, least, a)
            }
            Alu::INe => !Self::compare_integers(asm, Alu::IEq, a, b),
            Alu::SLe => !Self::compare_integers(asm, Alu::SLt, b, a),
            _ => !Self::compare_integers(asm, Alu::ULe, b, a),
        }
    }

    fn select(asm: &mut Assembly, mask: Reg, then: Reg, other: Reg) -> Reg {
        vector(asm, forms::VBLENDVPS, &[other, then, mask])
    }

    fn keep(asm: &mut Assembly, mask: Mask, value: Reg) -> Reg {
        vector(asm, if mask.inverted { forms::VPANDN } else { forms::VPAND }, &[mask.reg, value])
    }

    fn load_masked(asm: &mut Assembly, mask: Reg, address: Address) -> Reg {
        asm.define(View::Ymm, Inst::new(forms::VMASKMOVPS_LOAD, &[mask]).memory(address))
    }

    fn store_masked(asm: &mut Assembly, mask: Reg, address: Address, value: Reg) {
        asm.effect(Inst::new(forms::VMASKMOVPS_STORE, &[mask, value]).memory(address));
    }

    fn shuffle(asm: &mut Assembly, sources: [Reg; 2], pick: impl Fn(usize) -> usize) -> Reg {
        let picks = asm.vector(|lane| (pick(lane) % Self::LANES) as u32);
        let [first, second] = sources.map(|source| vector(asm, forms::VPERMD, &[picks, source]));
        Self::blend(asm, (0..Self::LANES).map(|lane| u32::from(pick(lane) >= Self::LANES) << lane).sum(), second, first)
    }

    fn half_masks(asm: &mut Assembly, mask: Reg) -> [Reg; 2] {
        let upper = asm.define(View::Xmm, Inst::new(forms::EXTRACT_HALF, &[mask]).immediate(1));
        [mask.viewed(View::Xmm), upper].map(|half| vector(asm, forms::VPMOVSXDQ, &[half]))
    }

    fn whole_mask(asm: &mut Assembly, halves: [Reg; 2]) -> Reg {
        Self::shuffle(asm, halves, |lane| 2 * lane)
    }

    fn test_any(asm: &mut Assembly, mask: Mask) -> Condition {
        let bits = asm.define(View::R32, Inst::new(Self::MASK_BITS, &[mask.reg]));
        asm.effect(Inst::new(forms::CMP_IMMEDIATE, &[bits]).immediate(if mask.inverted { 0xff } else { 0 }));
        Condition::NotEqual
    }

    fn blend(asm: &mut Assembly, lanes: u32, then: Reg, other: Reg) -> Reg {
        asm.define(View::Ymm, Inst::new(forms::VBLENDPS, &[other, then]).immediate(lanes as i32 & 0xff))
    }
}
