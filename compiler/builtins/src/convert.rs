//! Conversions between all arithmetic types, with every rounding and with saturation.

use tepui_ir::{Alu, Type, Val};

use crate::bits::{Float, integer_like, precision_of};
use crate::integer::Signedness;
use crate::overload::{no_overload, wrong_count};
use crate::{Overload, Scalar, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    NearestEven,
    TowardZero,
    Up,
    Down,
}

/// One of the `convert_*` functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Conversion {
    to: Shape,
    rounding: Option<Rounding>,
    saturate: bool,
}

impl Conversion {
    /// From what follows `convert_`.
    pub fn named(name: &str) -> Option<Self> {
        let (ty, suffix) = name.split_at(name.find('_').unwrap_or(name.len()));
        let (scalar, width) = Scalar::ALL.into_iter().find_map(|each| Some((each, ty.strip_prefix(each.name())?)))?;
        let width = match width {
            "" => 1,
            "2" | "3" | "4" | "8" | "16" => width.parse().ok()?,
            _ => return None,
        };
        let after_sat = suffix.strip_prefix("_sat").filter(|_| !scalar.is_float());
        let rounding = match after_sat.unwrap_or(suffix) {
            "" => None,
            "_rte" => Some(Rounding::NearestEven),
            "_rtz" => Some(Rounding::TowardZero),
            "_rtp" => Some(Rounding::Up),
            "_rtn" => Some(Rounding::Down),
            _ => return None,
        };
        Some(Self { to: Shape { scalar, width }, rounding, saturate: after_sat.is_some() })
    }

    pub fn resolve(self, args: &[Shape]) -> Result<Overload, String> {
        match *args {
            [Shape { scalar, width }] if width == 1 || width == self.to.width => {
                Ok(Overload { params: vec![Shape { scalar, ..self.to }], result: self.to, output: None })
            }
            [_] => Err(no_overload(args)),
            _ => Err(wrong_count(1, args.len())),
        }
    }

    pub fn emit(self, value: Val<'_>, from: Scalar) -> Val<'_> {
        convert(value, from, self.to.scalar, self.rounding, self.saturate)
    }
}

/// With no rounding given, as a C cast rounds.
pub fn convert(value: Val<'_>, from: Scalar, to: Scalar, rounding: Option<Rounding>, saturate: bool) -> Val<'_> {
    let rounding = rounding.unwrap_or(if to.is_float() { Rounding::NearestEven } else { Rounding::TowardZero });
    match (from.is_float(), to.is_float()) {
        (false, false) => from.resize(if saturate { clamp_integer(value, from, to) } else { value }, to.ty()),
        (false, true) => integer_to_float(value, from, to.ty(), rounding),
        (true, true) => resize_float(value, to.ty(), rounding),
        (true, false) => {
            let value = if from == Scalar::Half { value.convert(Alu::FResize, Type::F32) } else { value };
            if saturate { saturate_float(value, to, rounding) } else { float_to_integer(value, to, rounding) }
        }
    }
}

fn clamp_integer(mut value: Val<'_>, from: Scalar, to: Scalar) -> Val<'_> {
    let (least, greatest) = to.range();
    if from.range().0 < least {
        value = from.larger(value, integer_like(value, least));
    }
    if from.range().1 > greatest {
        value = from.smaller(value, integer_like(value, greatest));
    }
    value
}

fn float_to_integer(value: Val<'_>, to: Scalar, rounding: Rounding) -> Val<'_> {
    let (op, wide) = match to {
        Scalar::UInt | Scalar::ULong => (Alu::FToU, to.ty()),
        _ => (Alu::FToS, to.ty().max(Type::I32)),
    };
    let whole = match rounding {
        Rounding::NearestEven if op == Alu::FToS => value.convert(Alu::FToSRound, wide),
        Rounding::NearestEven => value.round_even().convert(op, wide),
        Rounding::TowardZero => value.convert(op, wide),
        Rounding::Up => value.ceil().convert(op, wide),
        Rounding::Down => value.floor().convert(op, wide),
    };
    to.resize(whole, to.ty())
}

/// A NaN becomes zero.
fn saturate_float(value: Val<'_>, to: Scalar, rounding: Rounding) -> Val<'_> {
    let (least, greatest) = to.range();
    // Below a signed range of 32 bits or more, the conversion itself gives the least integer.
    let bounded = match to {
        Scalar::Int | Scalar::Long => value.unless(value.is_nan(), 0.0),
        Scalar::Char | Scalar::Short => value.at_least(least as f64).unless(value.is_nan(), 0.0),
        _ => value.max(0),
    };
    if to.bits() <= precision_of(value.ty()) {
        return float_to_integer(bounded.min(greatest as f64), to, rounding);
    }
    let whole = float_to_integer(bounded, to, rounding);
    value.ge((greatest + 1) as f64).select(integer_like(whole, greatest), whole)
}

fn integer_to_float(value: Val<'_>, from: Scalar, to: Type, rounding: Rounding) -> Val<'_> {
    if to == Type::F16 {
        // An integer that a float cannot hold is far beyond every half.
        return resize_float(integer_to_float(value, from, Type::F32, Rounding::NearestEven), to, rounding);
    }
    let nearest = match from {
        Scalar::UInt | Scalar::ULong => value.convert(Alu::UToF, to),
        _ => from.resize(value, from.ty().max(Type::I32)).convert(Alu::SToF, to),
    };
    if rounding == Rounding::NearestEven || from.bits() <= precision_of(to) {
        return nearest;
    }
    let magnitude = from.magnitude(value);
    let back = nearest.abs().convert(Alu::FToU, from.ty());
    let wraps = nearest.ge(2f64.powi(from.bits() as i32));
    redirect(nearest, wraps | magnitude.apply(Alu::ULt, back), !wraps & back.apply(Alu::ULt, magnitude), rounding)
}

fn resize_float(value: Val<'_>, to: Type, rounding: Rounding) -> Val<'_> {
    let from = value.ty();
    if (from, to) == (Type::F64, Type::F16) {
        let single = value.convert(Alu::FResize, Type::F32);
        let (too_large, too_small) = compare_magnitudes(single, value);
        return resize_float(round_to_odd(single, too_large, too_small), to, rounding);
    }
    let nearest = if from == to { value } else { value.convert(Alu::FResize, to) };
    if rounding == Rounding::NearestEven || to.bits() >= from.bits() {
        return nearest;
    }
    let (too_large, too_small) = compare_magnitudes(nearest, value);
    redirect(nearest, too_large, too_small, rounding)
}

/// Whether `narrow` is larger than `exact`, and whether it is smaller.
fn compare_magnitudes<'b>(narrow: Val<'b>, exact: Val<'b>) -> (Val<'b>, Val<'b>) {
    let (back, exact) = (narrow.convert(Alu::FResize, exact.ty()).abs(), exact.abs());
    (back.gt(exact), back.lt(exact))
}

/// Turns the nearest float into that of a directed rounding, given which way its magnitude errs.
fn redirect<'b>(nearest: Val<'b>, too_large: Val<'b>, too_small: Val<'b>, rounding: Rounding) -> Val<'b> {
    let bits = nearest.to_bits();
    let (inward, outward) = (too_large.select(bits - 1, bits), too_small.select(bits + 1, bits));
    let rounded = match rounding {
        Rounding::NearestEven => bits,
        Rounding::TowardZero => inward,
        Rounding::Up => bits.lt(0).select(inward, outward),
        Rounding::Down => bits.lt(0).select(outward, inward),
    };
    rounded.bitcast(nearest.ty())
}

/// Of the two floats around an inexact value, the odd one. Rounding that again to a narrower type is
/// as good as rounding once (Boldo and Melquiond, "When double rounding is odd").
pub fn round_to_odd<'b>(nearest: Val<'b>, too_large: Val<'b>, too_small: Val<'b>) -> Val<'b> {
    let truncated = redirect(nearest, too_large, too_small, Rounding::TowardZero);
    (too_large | too_small).select((truncated.to_bits() | 1).bitcast(nearest.ty()), nearest)
}
