//! Arithmetic whose result is a vector of numbers.

use smallvec::SmallVec;
use tepui_ir::{Alu, ROW_LANES, Val, Value};
use tepui_x86::{Form, Reg, View, forms};

use super::SimdTranslator;
use super::leaf::Leaf;
use crate::translator::{Error, Result};

pub(super) type Regs = SmallVec<[Reg; 4]>;

const SIGN: u32 = 1 << 31;

/// Through a signed division of half the dividend (Warren, "Hacker's Delight", chapter 9).
pub(super) fn unsigned_quotient<'b>(a: Val<'b>, b: Val<'b>) -> Val<'b> {
    let estimate = b.lt(0).select(a.like(0), ((a >> 1) / b) << 1);
    let quotient = b.apply(Alu::ULe, a - estimate * b).select(estimate + 1, estimate);
    b.equals(0).select(a.like(-1), quotient)
}

/// The operations that are one instruction with the same operands.
fn direct_form(op: Alu) -> Option<Form> {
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
        Alu::FToS => forms::VCVTTPS2DQ,
        Alu::FToSRound => forms::VCVTPS2DQ,
        Alu::Add16 => forms::VPADDW,
        Alu::Sub16 => forms::VPSUBW,
        Alu::Mul16 => forms::VPMULLW,
        Alu::MulHigh16 => forms::VPMULHUW,
        Alu::AddSaturate8 => forms::VPADDUSB,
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

    pub(super) fn vector_alu(&mut self, op: Alu, args: &[Value]) -> Result<Reg> {
        // These do not read all their operands as vectors.
        match (op, args) {
            (Alu::Select, &[condition, then, other]) => return Ok(self.select(condition, then, other)),
            (Alu::Fma | Alu::Mad, &[a, b, c]) => {
                let [a, b, c] = [a, b, c].map(|arg| self.plan.beneath(arg, Alu::FNeg));
                let sources = [a.0, b.0, c.0].map(|arg| self.vector(arg));
                return Ok(self.op(L::VECTOR, forms::fused(a.1 != b.1, c.1), &sources));
            }
            (Alu::And, &[a, b]) if let Some((a, b)) = self.plan.and_not(a, b) => {
                let sources = [a, b].map(|arg| self.vector(arg));
                return Ok(self.op(L::VECTOR, forms::VPANDN, &sources));
            }
            _ => {}
        }
        let (a, b) = (self.vector(args[0]), self.vector(args[args.len() - 1]));
        if let Some(form) = direct_form(op) {
            return Ok(self.op(L::VECTOR, form, &[a, b][..args.len()]));
        }
        // Rounding modes, with the bit that suppresses the inexact exception.
        let mut round = |mode: i32| self.op_with(L::VECTOR, forms::VROUNDPS, &[a], 8 | mode);
        Ok(match op {
            Alu::RoundEven => round(0),
            Alu::Floor => round(1),
            Alu::Ceil => round(2),
            Alu::Trunc => round(3),
            Alu::Bitcast | Alu::UResize | Alu::SResize | Alu::FResize => a,
            Alu::Not => self.with_splat(forms::VPXOR, a, u32::MAX),
            Alu::FNeg => self.with_splat(forms::VXORPS, a, SIGN),
            Alu::FAbs => self.with_splat(forms::VANDPS, a, !SIGN),
            Alu::Shl => self.shift(forms::VPSLLVD, forms::VPSLLD, a, args[1]),
            Alu::UShr => self.shift(forms::VPSRLVD, forms::VPSRLD, a, args[1]),
            Alu::SShr => self.shift(forms::VPSRAVD, forms::VPSRAD, a, args[1]),
            Alu::SDiv => self.signed_quotient(a, b, args[1]),
            Alu::PermuteBytes => self.permute_bytes(a, args[1]),
            Alu::PackHalf => {
                let halves = self.op_with(L::ISA.half_vector(), forms::VCVTPS2PH, &[a], 0);
                self.op(L::VECTOR, forms::VPMOVZXWD, &[halves])
            }
            Alu::UnpackHalf => {
                let (rows, order) =
                    (self.narrow(a, 2), self.asm.vector(|lane| (lane / 2 * ROW_LANES + lane % 2) as u32));
                let halves = self.op(L::VECTOR, forms::VPERMD, &[order, rows]);
                self.op(L::VECTOR, forms::VCVTPH2PS, &[halves.viewed(L::ISA.half_vector())])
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

    /// Doubles are exact enough for any quotient of 32-bit integers.
    fn signed_quotient(&mut self, a: Reg, b: Reg, divisor: Value) -> Reg {
        let half = L::ISA.half_vector();
        let high = [a, b].map(|whole| self.op_with(half, forms::EXTRACT_HALF, &[whole], 1));
        let [low, high] = [[a.viewed(half), b.viewed(half)], high].map(|operands| {
            let doubles = operands.map(|operand| self.op(L::VECTOR, forms::VCVTDQ2PD, &[operand]));
            let quotient = self.op(L::VECTOR, forms::VDIVPD, &doubles);
            self.op(half, forms::VCVTTPD2DQ, &[quotient])
        });
        let quotient = self.op_with(L::VECTOR, forms::INSERT_HALF, &[low.viewed(L::VECTOR), high], 1);
        if self.function.constant_of(divisor).is_some_and(|divisor| divisor != 0) {
            return quotient;
        }
        let (zero, ones) = (self.asm.splat(0), self.asm.splat(u32::MAX));
        let by_zero = L::compare_integers(&mut self.asm, Alu::IEq, b, zero);
        let by_zero = self.upright(by_zero);
        L::select(&mut self.asm, by_zero, ones, quotient)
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
