//! Arithmetic whose result is a vector of numbers.

use smallvec::SmallVec;
use tepui_ir::{Alu, ROW_LANES, Value};
use tepui_x86::{Form, Reg, View, forms};

use super::SimdTranslator;
use super::leaf::Leaf;
use crate::translator::{Error, Result};

pub(super) type Regs = SmallVec<[Reg; 4]>;

const SIGN: u32 = 1 << 31;

/// The immediate of a rounding instruction, with the bit that suppresses the inexact exception.
pub(super) fn rounding_mode(op: Alu) -> i32 {
    8 | match op {
        Alu::RoundEven => 0,
        Alu::Floor => 1,
        Alu::Ceil => 2,
        Alu::Trunc => 3,
        _ => unreachable!("{op} does not round"),
    }
}

/// The operations that are one instruction with the same operands.
pub(super) fn direct_form(op: Alu) -> Option<Form> {
    Some(match op {
        Alu::IAdd => forms::VPADDD,
        Alu::ISub => forms::VPSUBD,
        Alu::IMul => forms::VPMULLD,
        Alu::SMin => forms::VPMINSD,
        Alu::SMax => forms::VPMAXSD,
        Alu::UMin => forms::VPMINUD,
        Alu::UMax => forms::VPMAXUD,
        Alu::And => forms::VPAND,
        Alu::Or => forms::VPOR,
        Alu::Xor => forms::VPXOR,
        Alu::FAdd => forms::VADDPS,
        Alu::FSub => forms::VSUBPS,
        Alu::FMul => forms::VMULPS,
        Alu::FDiv => forms::VDIVPS,
        Alu::FMin => forms::VMINPS,
        Alu::FMax => forms::VMAXPS,
        Alu::Sqrt => forms::VSQRTPS,
        Alu::SToF => forms::VCVTDQ2PS,
        Alu::UToF => forms::VCVTUDQ2PS,
        Alu::LeadingZeros => forms::VPLZCNTD,
        Alu::FToS => forms::VCVTTPS2DQ,
        Alu::FToSRound => forms::VCVTPS2DQ,
        Alu::Add16 => forms::VPADDW,
        Alu::Sub16 => forms::VPSUBW,
        Alu::Mul16 => forms::VPMULLW,
        Alu::MulHigh16 => forms::VPMULHUW,
        Alu::AddSaturate8 => forms::VPADDUSB,
        Alu::Add8 => forms::VPADDB,
        Alu::Sub8 => forms::VPSUBB,
        Alu::UMin8 => forms::VPMINUB,
        Alu::UMax8 => forms::VPMAXUB,
        Alu::SMin8 => forms::VPMINSB,
        Alu::SMax8 => forms::VPMAXSB,
        Alu::UMin16 => forms::VPMINUW,
        Alu::UMax16 => forms::VPMAXUW,
        Alu::SMin16 => forms::VPMINSW,
        Alu::SMax16 => forms::VPMAXSW,
        _ => return None,
    })
}

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(super) fn vectors(&mut self, values: &[Value]) -> Regs {
        values.iter().map(|&value| self.vector(value)).collect()
    }

    pub(super) fn with_splat(&mut self, form: Form, vector: Reg, word: u32) -> Reg {
        let constant = self.asm.splat(word);
        self.op(L::VECTOR, form, &[vector, constant])
    }

    pub(super) fn vector_alu(&mut self, op: Alu, args: &[Value], result: Value) -> Result<Reg> {
        // These do not read all their operands as vectors.
        match (op, args) {
            (Alu::Select, &[condition, then, other]) => return Ok(self.select(condition, then, other)),
            (Alu::Fma | Alu::Mad, &[a, b, c]) => {
                let [a, b, c] = [a, b, c].map(|arg| self.plan.beneath(arg, Alu::FNeg));
                let sources = [a.0, b.0, c.0].map(|arg| self.vector(arg));
                return Ok(self.op(L::VECTOR, forms::fused(false, a.1 != b.1, c.1), &sources));
            }
            (Alu::And, &[a, b]) if let Some((a, b)) = self.plan.and_not(a, b) => {
                let sources = [a, b].map(|arg| self.vector(arg));
                return Ok(self.op(L::VECTOR, forms::VPANDN, &sources));
            }
            (_, &[double]) if self.is_double(double) => return Ok(self.word_of_double(op, double)),
            _ => {}
        }
        let (a, b) = (self.vector(args[0]), self.vector(args[args.len() - 1]));
        if let Some(form) = direct_form(op) {
            return Ok(self.op(L::VECTOR, form, &[a, b][..args.len()]));
        }
        Ok(match op {
            Alu::RoundEven | Alu::Floor | Alu::Ceil | Alu::Trunc => {
                self.op_with(L::VECTOR, forms::VROUNDPS, &[a], rounding_mode(op))
            }
            Alu::Bitcast | Alu::UResize | Alu::SResize | Alu::FResize => a,
            Alu::Not => self.with_splat(forms::VPXOR, a, u32::MAX),
            Alu::FNeg => self.with_splat(forms::VXORPS, a, SIGN),
            Alu::FAbs => self.with_splat(forms::VANDPS, a, !SIGN),
            Alu::Shl => self.shift(forms::VPSLLVD, forms::VPSLLD, a, args[1]),
            Alu::UShr => self.shift(forms::VPSRLVD, forms::VPSRLD, a, args[1]),
            Alu::SShr => self.shift(forms::VPSRAVD, forms::VPSRAD, a, args[1]),
            Alu::RotateLeft => match self.function.constant_of(args[1]) {
                Some(count) => self.op_with(L::VECTOR, forms::VPROLD, &[a], count as i32 & 31),
                None => self.op(L::VECTOR, forms::VPROLVD, &[a, b]),
            },
            Alu::SDiv | Alu::UDiv => self.vector_quotient(op == Alu::SDiv, args[0], args[1]),
            Alu::SMulHigh | Alu::UMulHigh => self.vector_high_product(op == Alu::SMulHigh, args[0], args[1]),
            Alu::PermuteBytes => self.permute_bytes(a, args[1]),
            Alu::PackHalf => {
                let halves = self.op_with(L::ISA.half_vector(), forms::VCVTPS2PH, &[a], 0);
                self.halves.insert(result, halves);
                self.op(L::VECTOR, forms::VPMOVZXWD, &[halves])
            }
            Alu::UnpackHalf => {
                let halves = self.packed_halves(args[0], a);
                self.op(L::VECTOR, forms::VCVTPH2PS, &[halves])
            }
            _ => return Err(Error::unsupported(format_args!("`{op}` in vectors"))),
        })
    }

    fn select(&mut self, condition: Value, then: Value, other: Value) -> Reg {
        let mask = self.mask(condition);
        let zeros = [then, other].map(|value| self.function.constant_of(value) == Some(0));
        let (then, other) = (self.vector(then), self.vector(other));
        match (zeros, self.plan.known(condition)) {
            ([_, true], _) => L::keep(&mut self.asm, mask, then),
            ([true, _], _) => L::keep(&mut self.asm, !mask, other),
            (_, Some(lanes)) => {
                L::blend(&mut self.asm, (0..16).map(|lane| (lanes[lane] as u32) << lane).sum(), then, other)
            }
            _ if mask.inverted => L::select(&mut self.asm, mask.reg, other, then),
            _ => L::select(&mut self.asm, mask.reg, then, other),
        }
    }

    fn shift(&mut self, form: Form, by_immediate: Form, value: Reg, count: Value) -> Reg {
        if let Some(count) = self.function.constant_of(count) {
            return self.op_with(L::VECTOR, by_immediate, &[value], count as i32 & 31);
        }
        let count = match self.plan.known(count) {
            Some(counts) => self.asm.vector(|lane| counts[lane] as u32 & 31),
            None => {
                let count = self.vector(count);
                self.with_splat(forms::VPAND, count, 31)
            }
        };
        self.op(L::VECTOR, form, &[value, count])
    }

    /// The low halves of the words, side by side.
    fn packed_halves(&mut self, value: Value, words: Reg) -> Reg {
        if let Some(&halves) = self.halves.get(&value) {
            return halves;
        }
        if L::PREDICATED {
            return self.op(L::ISA.half_vector(), forms::VPMOVDW, &[words]);
        }
        let (rows, order) = (self.narrow(words, 2), self.asm.vector(|lane| (lane / 2 * ROW_LANES + lane % 2) as u32));
        self.op(L::VECTOR, forms::VPERMD, &[order, rows]).viewed(L::ISA.half_vector())
    }

    /// Adds `stride` times each lane's index.
    pub(super) fn plus_lanes(&mut self, vector: Reg, stride: i32) -> Reg {
        if stride == 0 {
            return vector;
        }
        let steps = self.asm.vector(|lane| stride.wrapping_mul(lane as i32) as u32);
        self.op(L::VECTOR, forms::VPADDD, &[vector, steps])
    }

    fn permute_bytes(&mut self, value: Reg, picks: Value) -> Reg {
        const MEANINGFUL: u32 = 0x8383_8383;
        let own_bytes = |lane: usize| (lane % ROW_LANES) as u32 * 0x0404_0404;
        let picks = match self.plan.known(picks) {
            Some(picks) => self.asm.vector(|lane| picks[lane] as u32 & MEANINGFUL | own_bytes(lane)),
            None => {
                let (picks, own_bytes) = (self.vector(picks), self.asm.vector(own_bytes));
                let picks = self.with_splat(forms::VPAND, picks, MEANINGFUL);
                self.op(L::VECTOR, forms::VPOR, &[picks, own_bytes])
            }
        };
        self.op(L::VECTOR, forms::VPSHUFB, &[value, picks])
    }

    pub(super) fn permute_row(&mut self, value: Value, picks: Value) -> Reg {
        let value = self.vector(value);
        let repeats =
            |picks: &[u64; 16]| (ROW_LANES..L::LANES).all(|lane| picks[lane] % 4 == picks[lane - ROW_LANES] % 4);
        if let Some(picks) = self.plan.known(picks).filter(repeats) {
            return self.permute(value, |lane| picks[lane] as usize);
        }
        let picks = self.vector(picks);
        self.op(L::VECTOR, forms::VPERMILPS, &[value, picks])
    }

    /// One lane, in a general register.
    pub(super) fn extract(&mut self, vector: Reg, lane: usize) -> Reg {
        let row = self.row(vector, lane / ROW_LANES);
        match lane % ROW_LANES {
            0 => self.op(View::R32, forms::VMOVD_OUT, &[row]),
            lane => self.op_with(View::R32, forms::VPEXTRD, &[row], lane as i32),
        }
    }

    /// One lane, in all lanes.
    pub(super) fn spread(&mut self, vector: Reg, lane: usize) -> Reg {
        if lane == 0 {
            return self.op(L::VECTOR, forms::VPBROADCASTD, &[vector.viewed(View::Xmm)]);
        }
        let picks = self.asm.splat(lane as u32);
        self.op(L::VECTOR, forms::VPERMD, &[picks, vector])
    }
}
