//! Integer quotients and the high halves of products, in vectors and in general registers.

use tepui_ir::{Alu, Value};
use tepui_x86::{Condition, Inst, Reg, View, forms};

use super::SimdTranslator;
use super::doubles::Halves;
use super::leaf::Leaf;

impl<L: Leaf> SimdTranslator<'_, L> {
    fn exact_doubles(&mut self, value: Value, signed: bool) -> Halves {
        let words = self.vector(value);
        let halves = if signed {
            self.widen_to_doubles(forms::VCVTDQ2PD, words)
        } else if L::NATIVE.contains(&Alu::UToF) {
            self.widen_to_doubles(forms::VCVTUDQ2PD, words)
        } else {
            let lowered = self.with_splat(forms::VPXOR, words, 1 << 31);
            let halves = self.widen_to_doubles(forms::VCVTDQ2PD, lowered);
            self.with_double(forms::VADDPD, halves, 2f64.powi(31).to_bits())
        };
        if self.plan.uniformity.is_uniform(value) { [halves[0]; 2] } else { halves }
    }

    /// Doubles are exact enough for any quotient of 32-bit integers.
    pub(super) fn vector_quotient(&mut self, signed: bool, dividend: Value, divisor: Value) -> Reg {
        let operands = [dividend, divisor].map(|operand| self.exact_doubles(operand, signed));
        let exact = self.on_halves(operands, |this, sources| this.op(L::VECTOR, forms::VDIVPD, &sources));
        let quotient = if signed {
            self.narrow_doubles(forms::VCVTTPD2DQ, exact)
        } else {
            // The sum has the integer in its low word.
            let whole = self.round_doubles(Alu::Trunc, exact);
            let aligned = self.with_double(forms::VADDPD, whole, 2f64.powi(52).to_bits());
            self.deinterleave(&aligned)[0]
        };
        if self.function.constant_of(divisor).is_some_and(|divisor| divisor != 0) {
            return quotient;
        }
        let (divisor, zero, ones) = (self.vector(divisor), self.asm.splat(0), self.asm.splat(u32::MAX));
        let by_zero = L::compare_integers(&mut self.asm, Alu::IEq, divisor, zero);
        let by_zero = self.upright(by_zero);
        L::select(&mut self.asm, by_zero, ones, quotient)
    }

    /// The instruction multiplies the even lanes, so the odd ones move there for a second.
    pub(super) fn vector_high_product(&mut self, signed: bool, a: Value, b: Value) -> Reg {
        let form = if signed { forms::VPMULDQ } else { forms::VPMULUDQ };
        let even = [a, b].map(|factor| self.vector(factor));
        let odd = [(a, even[0]), (b, even[1])].map(|(factor, vector)| {
            if self.plan.uniformity.is_uniform(factor) { vector } else { self.permute(vector, |lane| lane | 1) }
        });
        let [even, odd] = [even, odd].map(|factors| self.op(L::VECTOR, form, &factors));
        let even = self.permute(even, |lane| lane | 1);
        L::blend(&mut self.asm, 0x5555, even, odd)
    }

    /// The divisors that would trap are replaced by one.
    pub(super) fn scalar_quotient(&mut self, signed: bool, dividend: Reg, divisor: Reg) -> Reg {
        let view = dividend.view;
        let [one, ones] =
            [1, if view == View::R64 { u64::MAX } else { u32::MAX.into() }].map(|bits| self.asm.constant(view, bits));
        let unless = |this: &mut Self, special: i32, usual: Reg, instead: Reg| {
            this.asm.effect(Inst::new(forms::CMP_IMMEDIATE, &[divisor]).immediate(special));
            this.op(view, Condition::Equal.select(), &[usual, instead])
        };
        let safe = unless(self, 0, divisor, one);
        let quotient = if signed {
            let safe = unless(self, -1, safe, one);
            let (quotient, negated) =
                (self.op(view, forms::IDIV, &[dividend, safe]), self.op(view, forms::NEG, &[dividend]));
            unless(self, -1, quotient, negated)
        } else {
            self.op(view, forms::DIV, &[dividend, safe])
        };
        unless(self, 0, quotient, ones)
    }

    /// Only one of 32 bits may be signed.
    pub(super) fn scalar_high_product(&mut self, signed: bool, a: Reg, b: Reg) -> Reg {
        if a.view == View::R64 {
            return self.op(View::R64, forms::MUL, &[a, b]);
        }
        let factors = [a, b]
            .map(|factor| if signed { self.op(View::R64, forms::MOVSXD, &[factor]) } else { factor.viewed(View::R64) });
        let product = self.op(View::R64, forms::IMUL, &factors);
        self.op_with(View::R64, forms::SHR, &[product], 32).viewed(View::R32)
    }
}
