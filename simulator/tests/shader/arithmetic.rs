//! Where the hardware's arithmetic is not the host's.

use tepui_r600::AluOp::{self, *};
use tepui_r600::{Chip, Dst, Generation, Omod};

use crate::assemble::*;

const DENORMAL: f32 = f32::MIN_POSITIVE / 2.0;
const INFINITY: f32 = f32::INFINITY;

#[track_caller]
fn gives_bits(chip: Chip, opcode: AluOp, operands: &[u32], expected: u32) {
    let operands: Vec<_> = operands.iter().copied().map(Literal).collect();
    expect(chip, vec![alu([op(chip, opcode, Dst::gpr(1, 0), &operands)])], |_| expected);
}

#[track_caller]
fn gives(chip: Chip, opcode: AluOp, operands: &[f32], expected: f32) {
    gives_bits(chip, opcode, &operands.iter().map(|value| value.to_bits()).collect::<Vec<_>>(), expected.to_bits());
}

#[test]
fn denormals_are_flushed_but_moved() {
    for chip in CHIPS {
        gives(chip, MulIeee, &[DENORMAL, 4.0], 0.0);
        gives(chip, MulIeee, &[-f32::MIN_POSITIVE, 0.5], -0.0);
        gives(chip, Sete, &[DENORMAL, 0.0], 1.0);
        gives(chip, Mov, &[DENORMAL], DENORMAL);
        gives(chip, Cnde, &[DENORMAL, DENORMAL, 1.0], DENORMAL);
    }
}

#[test]
fn legacy_instructions_avoid_infinities() {
    for chip in CHIPS {
        gives(chip, Mul, &[0.0, INFINITY], 0.0);
        gives(chip, Muladd, &[f32::NAN, 0.0, 3.0], 3.0);
        gives(chip, RecipIeee, &[-0.0], -INFINITY);
        gives(chip, RecipClamped, &[-0.0], f32::MIN);
        gives(chip, RecipsqrtFf, &[0.0], 0.0);
        gives(chip, LogClamped, &[0.0], f32::MIN);
    }
}

#[test]
fn only_fma_is_fused() {
    let near_one = 1.0 + 1.0 / 8192.0;
    let operands = [near_one, near_one, -(near_one * near_one)];
    for chip in CHIPS {
        gives(chip, MuladdIeee, &operands, 0.0);
    }
    gives(Chip::Cypress, Fma, &operands, 2f32.powi(-26));
}

#[test]
fn nans_lose_in_dx10_and_clamp_to_zero() {
    for chip in CHIPS {
        gives(chip, MaxDx10, &[2.0, f32::NAN], 2.0);
        gives(chip, MinDx10, &[f32::NAN, 2.0], 2.0);
        gives(chip, MinDx10, &[0.0, -0.0], -0.0);
        gives(chip, Max, &[2.0, f32::NAN], f32::NAN);
        for (value, expected) in [(f32::NAN, 0f32), (0.375, 0.75), (0.75, 1.0), (-0.25, 0.0)] {
            let group =
                edited(mov(chip, 1, 0, Literal(value.to_bits())), |alu| (alu.omod, alu.clamp) = (Omod::Mul2, true));
            expect(chip, vec![alu([group])], |_| expected.to_bits());
        }
    }
}

#[test]
fn conversions_saturate_and_round_by_generation() {
    for chip in CHIPS {
        let rounds = chip.generation() == Generation::Evergreen;
        gives_bits(chip, FltToInt, &[2.75f32.to_bits()], if rounds { 3 } else { 2 });
        gives_bits(chip, FltToInt, &[1e20f32.to_bits()], i32::MAX as u32);
        gives_bits(chip, FltToUint, &[f32::NAN.to_bits()], 0);
        gives(chip, Fract, &[-1e-20], 1f32.next_down());
    }
}

#[test]
fn angles_are_turns_from_r700_on() {
    gives(Chip::R600, Sin, &[std::f32::consts::FRAC_PI_2], 1.0);
    for chip in &CHIPS[1..] {
        gives(*chip, Sin, &[3.25], 1.0);
        gives(*chip, Cos, &[-0.5], -1.0);
        gives(*chip, Sin, &[300.25], 0.0);
    }
}

#[test]
fn bit_fields_take_five_bits_of_each_count() {
    let chip = Chip::Barts;
    gives_bits(chip, BfeInt, &[0x0000_0f00, 8, 4], u32::MAX);
    gives_bits(chip, BfeInt, &[0x8000_0000, 28, 8], -8i32 as u32);
    gives_bits(chip, BfeUint, &[u32::MAX, 0, 32], 0);
    gives_bits(chip, BfmInt, &[4, 40], 0xf00);
    gives_bits(chip, LshlInt, &[1, 33], 2);
    gives_bits(chip, FfbhInt, &[u32::MAX], u32::MAX);
    gives_bits(chip, FfbhInt, &[0xf000_0000], 4);
}
