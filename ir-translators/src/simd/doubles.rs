//! Doubles take two vectors: one for the lower half of the lanes and one for the upper. A uniform
//! double has the same register for both.

use tepui_ir::{Alu, Type, Value};
use tepui_x86::{Form, Reg, forms};

use super::leaf::{Leaf, Mask};
use super::vector::rounding_mode;
use super::{Place, SimdTranslator};

pub(super) type Halves = [Reg; 2];

const SIGN: u64 = 1 << 63;

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(super) fn is_double(&self, value: Value) -> bool {
        self.function.ty(value) == Type::F64
    }

    fn constant_doubles(&mut self, bits: impl Fn(usize) -> u64) -> Reg {
        self.asm.vector(|word| (bits(word / 2) >> (word % 2 * 32)) as u32)
    }

    pub(super) fn doubles(&mut self, value: Value) -> Halves {
        let place = self.places[value];
        if let Some(lower) = place.vector {
            return [lower.reg, place.upper.unwrap_or(lower.reg)];
        }
        let lanes = self.plan.known(value).expect("the plan asked for a vector");
        [0, L::LANES / 2].map(|first| self.constant_doubles(|lane| lanes[first + lane]))
    }

    pub(super) fn define_doubles(&mut self, value: Value, [lower, upper]: Halves) {
        self.places[value] = Place { vector: Some(lower.into()), upper: Some(upper), ..Place::default() };
    }

    /// Builds from the lower halves and then, unless they are the same, from the upper.
    pub(super) fn on_halves<const N: usize>(
        &mut self,
        sources: [Halves; N],
        mut build: impl FnMut(&mut Self, [Reg; N]) -> Reg,
    ) -> Halves {
        let [lower, upper] = [0, 1].map(|half| sources.map(|source| source[half]));
        let first = build(self, lower);
        [first, if lower == upper { first } else { build(self, upper) }]
    }

    pub(super) fn with_double(&mut self, form: Form, halves: Halves, bits: u64) -> Halves {
        let constant = self.constant_doubles(|_| bits);
        self.on_halves([halves], |this, [half]| this.op(L::VECTOR, form, &[half, constant]))
    }

    /// `form` makes doubles from half a vector of words.
    pub(super) fn widen_to_doubles(&mut self, form: Form, words: Reg) -> Halves {
        let half = L::ISA.half_vector();
        [words.viewed(half), self.op_with(half, forms::EXTRACT_HALF, &[words], 1)]
            .map(|part| self.op(L::VECTOR, form, &[part]))
    }

    /// The reverse of [`Self::widen_to_doubles`].
    pub(super) fn narrow_doubles(&mut self, form: Form, halves: Halves) -> Reg {
        let [lower, upper] = self.on_halves([halves], |this, half| this.op(L::ISA.half_vector(), form, &half));
        self.op_with(L::VECTOR, forms::INSERT_HALF, &[lower.viewed(L::VECTOR), upper], 1)
    }

    pub(super) fn select_doubles(&mut self, mask: Mask, then: Halves, other: Halves) -> Halves {
        let (then, other) = if mask.inverted { (other, then) } else { (then, other) };
        let masks = L::half_masks(&mut self.asm, mask.reg);
        [0, 1].map(|half| L::select_doubles(&mut self.asm, masks[half], then[half], other[half]))
    }

    pub(super) fn double_alu(&mut self, op: Alu, args: &[Value], result: Value) -> Halves {
        let halves = self.both_halves(op, args);
        if self.plan.uniformity.is_uniform(result) { [halves[0]; 2] } else { halves }
    }

    fn both_halves(&mut self, op: Alu, args: &[Value]) -> Halves {
        match (op, args) {
            (Alu::Select, &[condition, then, other]) => {
                let (mask, then, other) = (self.mask(condition), self.doubles(then), self.doubles(other));
                self.select_doubles(mask, then, other)
            }
            (Alu::Fma | Alu::Mad, &[a, b, c]) => {
                let [a, b, c] = [a, b, c].map(|arg| self.plan.beneath(arg, Alu::FNeg));
                let sources = [a.0, b.0, c.0].map(|arg| self.doubles(arg));
                self.on_halves(sources, |this, sources| {
                    this.op(L::VECTOR, forms::fused(true, a.1 != b.1, c.1), &sources)
                })
            }
            (Alu::JoinWords, &[low, high]) if let Some(double) = self.plan.low_word_of(low) => {
                let (halves, high) = (self.doubles(double), self.vector(high));
                [0, 1].map(|half| {
                    let pick = |word| if word % 2 == 0 { word } else { L::LANES + (half * L::LANES + word) / 2 };
                    L::shuffle(&mut self.asm, [halves[half], high], pick)
                })
            }
            (Alu::JoinWords, _) => {
                let words = self.vectors(args);
                let chunks = self.interleave(&words);
                [chunks[0], chunks[1]]
            }
            (_, &[word]) if !self.is_double(word) => {
                let form = match op {
                    Alu::SToF => forms::VCVTDQ2PD,
                    Alu::UToF => forms::VCVTUDQ2PD,
                    _ => forms::VCVTPS2PD,
                };
                let words = self.vector(word);
                self.widen_to_doubles(form, words)
            }
            _ => self.arithmetic_on_doubles(op, args),
        }
    }

    fn arithmetic_on_doubles(&mut self, op: Alu, args: &[Value]) -> Halves {
        let (a, b) = (self.doubles(args[0]), self.doubles(args[args.len() - 1]));
        let form = match op {
            Alu::Bitcast | Alu::FResize => return a,
            Alu::FNeg => return self.with_double(forms::VXORPS, a, SIGN),
            Alu::FAbs => return self.with_double(forms::VANDPS, a, !SIGN),
            Alu::FAdd => forms::VADDPD,
            Alu::FSub => forms::VSUBPD,
            Alu::FMul => forms::VMULPD,
            Alu::FDiv => forms::VDIVPD,
            Alu::FMin => forms::VMINPD,
            Alu::FMax => forms::VMAXPD,
            Alu::Sqrt => forms::VSQRTPD,
            _ => return self.round_doubles(op, a),
        };
        self.on_halves([a, b], |this, sources| this.op(L::VECTOR, form, &sources[..args.len()]))
    }

    pub(super) fn round_doubles(&mut self, op: Alu, halves: Halves) -> Halves {
        self.on_halves([halves], |this, half| this.op_with(L::VECTOR, forms::VROUNDPD, &half, rounding_mode(op)))
    }

    /// A conversion from a double to a word.
    pub(super) fn word_of_double(&mut self, op: Alu, value: Value) -> Reg {
        let halves = self.doubles(value);
        match op {
            Alu::FToS => self.narrow_doubles(forms::VCVTTPD2DQ, halves),
            Alu::FToSRound => self.narrow_doubles(forms::VCVTPD2DQ, halves),
            Alu::FResize => self.narrow_doubles(forms::VCVTPD2PS, halves),
            _ => self.deinterleave(&halves)[usize::from(op == Alu::HighWord)],
        }
    }
}
