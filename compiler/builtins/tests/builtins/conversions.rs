//! Every conversion, against a search among the values of the result's type.

use std::cmp::Ordering;

use tepui_builtins::Scalar;
use tepui_ir::Type;

use crate::integers::{range, value};
use crate::machine::{Machine, one};
use crate::samples::{rows, sign_bit};

/// Rounds a number that is known only by how it compares with a sum of two magnitudes, halved.
fn search(ty: Type, is_negative: bool, suffix: &str, compare: impl Fn(f64, f64) -> Ordering) -> u64 {
    let infinity = ty.round(f64::INFINITY);
    let versus = |bits| compare(ty.float(bits), ty.float(bits));
    let bits = (0..ty.bits() - 1).rev().map(|bit| 1 << bit);
    let below = bits
        .fold(0, |below, bit| if below + bit <= infinity && versus(below + bit).is_ge() { below + bit } else { below });
    let goes_out = versus(below).is_ne()
        && match suffix {
            "_rtz" => false,
            "_rtp" => !is_negative,
            "_rtn" => is_negative,
            _ => {
                let above = if below + 1 < infinity {
                    ty.float(below + 1)
                } else {
                    2.0 * ty.float(below) - ty.float(below - 1)
                };
                compare(ty.float(below), above).then((below % 2).cmp(&0)).is_gt()
            }
        };
    (below + u64::from(goes_out)) | if is_negative { sign_bit(ty) } else { 0 }
}

fn round_float(ty: Type, x: f64, suffix: &str) -> u64 {
    if ty == Type::F64 || x.is_nan() {
        return ty.round(x);
    }
    search(ty, x.is_sign_negative(), suffix, |low, high| x.abs().total_cmp(&low.midpoint(high)))
}

pub fn nearest(ty: Type, x: f64) -> u64 {
    round_float(ty, x, "_rte")
}

fn round_integer(ty: Type, x: i128, suffix: &str) -> u64 {
    search(ty, x < 0, suffix, |low, high| {
        let whole = (2 * x.abs()).cmp(&(low as i128).saturating_add(high as i128));
        whole.then(if low.fract() == 0.0 { Ordering::Equal } else { Ordering::Less })
    })
}

fn to_whole(x: f64, suffix: &str) -> f64 {
    match suffix {
        "_rte" => x.round_ties_even(),
        "_rtp" => x.ceil(),
        "_rtn" => x.floor(),
        _ => x.trunc(),
    }
}

/// Random values, and those around the ends of integer ranges and around ties in narrower floats.
fn arguments(from: Type, to: Type) -> Vec<u64> {
    let mut arguments = rows(1, &[from], 200);
    if from.is_float() {
        let ends =
            [-1.0, -0.5, 0.0, 0.5, 1.0].map(|offset| [1, 0].map(|sign| f64::from(to.bits() - sign).exp2() + offset));
        let ties = rows(2, &[to], 50).into_iter().filter(|_| to.is_float());
        let ties = ties.map(|bits| to.float(bits).midpoint(to.float(bits ^ 1)));
        let near =
            ends.into_iter().flatten().chain(ties).chain([65520.0]).flat_map(|x| [from.round(x), from.round(-x)]);
        arguments.extend(
            near.flat_map(|bits| [bits.wrapping_sub(1), bits, bits.wrapping_add(1)]).map(|bits| bits & from.mask()),
        );
    }
    arguments
}

fn check(from: Scalar, to: Scalar, saturation: &str, suffix: &str) {
    let name = format!("convert_{}{saturation}{suffix}", to.name());
    let (source, mut input) = (from.ty(), arguments(from.ty(), to.ty()));
    if source.is_float() && to.ty().is_int() && saturation.is_empty() {
        input.retain(|&bits| {
            source.float(bits).is_finite() && range(to).contains(&(to_whole(source.float(bits), suffix) as i128))
        });
    }
    let limit = |x: i128| if saturation.is_empty() { x } else { x.clamp(*range(to).start(), *range(to).end()) } as u64;
    Machine::new(&name, &[one(from)]).check(&input, |args| {
        vec![match (source.is_float(), to.ty().is_float()) {
            (true, true) => round_float(to.ty(), source.float(args[0]), suffix),
            (true, false) => limit(to_whole(source.float(args[0]), suffix) as i128),
            (false, true) => round_integer(to.ty(), value(from, args[0]), suffix),
            (false, false) => limit(value(from, args[0])),
        }]
    });
}

#[test]
fn every_conversion() {
    for (from, to) in Scalar::ALL.into_iter().flat_map(|from| Scalar::ALL.map(|to| (from, to))) {
        for suffix in ["", "_rte", "_rtz", "_rtp", "_rtn"] {
            check(from, to, "", suffix);
            if to.ty().is_int() {
                check(from, to, "_sat", suffix);
            }
        }
    }
}
