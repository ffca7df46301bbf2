//! Takes whole quarter turns out of an angle.

use std::f64::consts::FRAC_2_PI;

use smallvec::smallvec;
use tepui_ir::{Alu, Type, Val, Vals};

use super::pair::{self, Pair};
use crate::bits::{Float, pick, rarely};

/// The binary fraction of `2 / pi`.
#[rustfmt::skip]
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
];

/// An angle as an `i32` count of quarter turns, whose two low bits are right, and about `pi / 4` at most.
#[derive(Clone, Copy)]
pub struct Quarters<'b> {
    pub count: Val<'b>,
    pub rest: Val<'b>,
}

/// Whether [`subtract_turns`] has too few digits of pi.
pub fn is_huge(x: Val<'_>) -> Val<'_> {
    match x.ty() {
        Type::F64 => (x.top_word() & i32::MAX).gt(x.like(2f64.powi(44)).top_word()),
        _ => x.abs().gt(2f64.powi(18)),
    }
}

/// `x - count * pi * scale`, as Cody and Waite do it. The parts of pi are all positive, so that
/// a zero keeps its sign.
pub fn subtract_turns<'b>(x: Val<'b>, count: Val<'b>, scale: f64) -> Val<'b> {
    let single = [3.141_592_5_f32, 1.509_957_9e-7, 1.078_060_6e-14].map(f64::from);
    let parts = x.by_width(single, [pair::PI[0], 1.224646799147353e-16, 2.165713347843828e-32]);
    parts.into_iter().fold(x, |rest, part| count.fma(-part * scale, rest))
}

impl<'b> Quarters<'b> {
    pub fn of_radians(x: Val<'b>, relaxed: bool) -> Self {
        let rounded = x.fma(FRAC_2_PI, x.rounder());
        let near = Self { count: rounded.low_word(), rest: subtract_turns(x, rounded - x.rounder(), 0.5) };
        if relaxed {
            return near;
        }
        let parts = rarely(is_huge(x), &[near.count, near.rest], || {
            let far = Self::of_huge(x);
            smallvec![far.count, far.rest]
        });
        Self { count: parts[0], rest: parts[1] }
    }

    pub fn of_half_turns(x: Val<'b>) -> Self {
        let x = (x * 0.5).round_even().fma(-2, x);
        let rounded = x.fma(2, x.rounder());
        let rest = (rounded - x.rounder()).fma(-0.5, x);
        Self { count: rounded.low_word(), rest: Pair::constant(x, pair::PI).times(rest) }
    }

    /// Multiplies the significand by only those bits of `2 / pi` that matter at its exponent (Payne and
    /// Hanek, "Radian reduction for trigonometric functions"). A word is as wide as the float.
    pub fn of_huge(x: Val<'b>) -> Self {
        let (b, bits) = (x.builder(), x.abs().to_bits());
        let (word, width) = (bits.ty(), bits.ty().bits() as i32);
        let significand = (bits & (bits.like(-1) >> (width - x.fraction_bits()))) | (bits.like(1) << x.fraction_bits());

        // One word of zeros stands before the binary point.
        let halves = TWO_OVER_PI.iter().flat_map(|&digits| [digits >> 32, digits & 0xffff_ffff]).take(7).collect();
        let digits: Vec<u64> = x.by_width(halves, TWO_OVER_PI.to_vec());
        let table: Vals<'b> = std::iter::once(0).chain(digits).map(|digits| b.constant(word, digits)).collect();
        let start = (x.abs().top_word() >> x.exponent_shift()) + (width - 2 - x.bias() - x.fraction_bits());
        let words = pick(&table, start >> width.ilog2(), 4);
        let shift = if word == Type::I64 { start.convert(Alu::UResize, word) } else { start };
        let window = [0, 1, 2].map(|i| (words[i] << shift) | (words[i + 1] >> 1 >> !shift));

        // The top two words of the product, with two bits before the point.
        let middle = significand * window[1];
        let low = middle + significand.apply(Alu::UMulHigh, window[2]);
        let high = significand * window[0] + significand.apply(Alu::UMulHigh, window[1]);
        let high = low.apply(Alu::ULt, middle).select(high + 1, high);

        // Both words count as signed, so that neither cancels the other.
        let high = high + (low >> (width - 1));
        let fraction = (high << 2).apply(Alu::SShr, 2);
        let count = ((high - fraction).bitcast(x.ty()).top_word()) >> 30;
        let leading = x.float_like(fraction);
        let trailing =
            x.float_like(low).fma(2f64.powi(-width), x.float_like(fraction - leading.convert(Alu::FToS, word)));
        let radians = (Pair { high: leading, low: trailing } * Pair::constant(x, pair::FRAC_PI_2)).rounded();
        // An infinite `x` gives a NaN.
        let rest = radians.fma(2f64.powi(2 - width), x * 0.0);
        Self { count: count.negated_if(x.lt(0)), rest: rest.times_sign_of(x) }
    }
}
