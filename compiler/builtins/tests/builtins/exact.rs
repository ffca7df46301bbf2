//! The float functions whose results are exact, against plain Rust.

use tepui_builtins::Scalar;
use tepui_ir::{Precision, Type};

use crate::conversions::nearest;
use crate::machine::{FLOATS, Machine, one};
use crate::samples::{format, rows, sign_bit};

/// `wanted` takes the type and the arguments' values, and gives those of the results.
fn check<const N: usize>(name: &str, wanted: impl Fn(Type, [f64; N]) -> Vec<f64>) {
    for scalar in FLOATS {
        let machine = Machine::new(name, &[one(scalar); N]);
        let types: Vec<Type> = machine.overload.params.iter().map(|param| param.scalar.ty()).collect();
        let results = [Some(machine.overload.result), machine.overload.output];
        machine.check(&rows(1, &types, 2000), |args| {
            let value = |i: usize| if types[i].is_int() { f64::from(args[i] as i32) } else { types[i].float(args[i]) };
            let values = wanted(scalar.ty(), std::array::from_fn(value));
            let types = results.iter().flatten().map(|shape| shape.scalar.ty());
            types
                .zip(values)
                .map(|(ty, value)| if ty.is_int() { ty.number(value) } else { nearest(ty, value) })
                .collect()
        });
    }
}

fn truth(holds: bool) -> Vec<f64> {
    vec![f64::from(holds)]
}

/// A mantissa in [1/2, 1) and an exponent, for a finite number other than zero.
fn frexp(x: f64) -> Option<(f64, f64)> {
    let (mut mantissa, mut exponent) = (x, 0.0);
    (x != 0.0 && x.is_finite()).then(|| {
        while !(0.5..1.0).contains(&mantissa.abs()) {
            let step: f64 = if mantissa.abs() < 0.5 { -1.0 } else { 1.0 };
            (mantissa, exponent) = (mantissa / step.exp2(), exponent + step);
        }
        (mantissa, exponent)
    })
}

#[test]
fn rounding() {
    check("ceil", |_, [x]| vec![x.ceil()]);
    check("floor", |_, [x]| vec![x.floor()]);
    check("rint", |_, [x]| vec![x.round_ties_even()]);
    check("round", |_, [x]| vec![x.round()]);
    check("trunc", |_, [x]| vec![x.trunc()]);
    check("modf", |_, [x]| vec![if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x), x.trunc()]);
    check("fract", |ty, [x]| match x {
        _ if x == 0.0 || x.is_infinite() => vec![0f64.copysign(x), x],
        _ if x.is_nan() => vec![x, x],
        _ => vec![(x - x.floor()).min(ty.float(ty.round(1.0) - 1)), x.floor()],
    });
}

#[test]
fn fields() {
    check("fabs", |_, [x]| vec![x.abs()]);
    check("copysign", |_, [x, y]| vec![x.copysign(y)]);
    check("frexp", |_, [x]| frexp(x).map_or(vec![x, 0.0], |(mantissa, exponent)| vec![mantissa, exponent]));
    check("logb", |_, [x]| vec![frexp(x).map_or(x.abs().log2(), |(_, exponent)| exponent - 1.0)]);
    check("ilogb", |_, [x]| {
        vec![frexp(x).map_or(if x == 0.0 { i32::MIN } else { i32::MAX }.into(), |(_, exponent)| exponent - 1.0)]
    });
    check("ldexp", |_, [x, n]| {
        let Some((mantissa, exponent)) = frexp(x) else { return vec![x] };
        let half = ((exponent + n).clamp(-1200.0, 1200.0) / 2.0).trunc();
        vec![mantissa * half.exp2() * (exponent + n - half).clamp(-700.0, 700.0).exp2()]
    });
    check("nextafter", |ty, [x, y]| {
        let bits = ty.round(x);
        let around = [bits.wrapping_sub(1), bits + 1, 1, 1 | sign_bit(ty)].map(|bits| ty.float(bits & ty.mask()));
        let ahead = around.into_iter().filter(|&next| if y > x { next > x } else { next < x });
        let next = ahead.reduce(if y > x { f64::min } else { f64::max });
        vec![if x.is_nan() || y.is_nan() { f64::NAN } else { next.filter(|_| x != y).unwrap_or(y) }]
    });
    for (code, ty) in [(Scalar::UShort, Type::F16), (Scalar::UInt, Type::F32), (Scalar::ULong, Type::F64)] {
        Machine::new("nan", &[one(code)]).check(&rows(1, &[code.ty()], 16), |_| vec![ty.round(f64::NAN)]);
    }
}

#[test]
fn remainders() {
    let remquo = |_, [x, y]: [f64; 2]| {
        let (mut rest, divisor, mut quotient) = (x.abs() % (y.abs() * 128.0), y.abs(), 0);
        for bit in (0..7).rev().map(|bit| 1 << bit) {
            if rest >= divisor * f64::from(bit) {
                (rest, quotient) = (rest - divisor * f64::from(bit), quotient + bit);
            }
        }
        if rest * 2.0 > divisor || rest * 2.0 == divisor && quotient % 2 == 1 {
            (rest, quotient) = (rest - divisor, quotient + 1);
        }
        vec![rest * x.signum(), f64::from(quotient % 128) * x.signum() * y.signum()]
    };
    check("fmod", |_, [x, y]| vec![x % y]);
    check("remainder", remquo);
    check("remquo", remquo);
}

#[test]
fn arithmetic() {
    check("sqrt", |_, [x]| vec![x.sqrt()]);
    check("fdim", |_, [x, y]| vec![if x <= y { 0.0 } else { x - y }]);
    check("fma", |ty, [x, y, z]| match ty {
        Type::F32 => vec![(x as f32).mul_add(y as f32, z as f32).into()],
        _ => vec![x.mul_add(y, z)],
    });
    // Rounding this to a float first would leave a tie.
    let [x, y, z] = [1.0 + 3.0 / 1024.0, 1.5 * 1024.0, 2f64.powi(-20)].map(|value| Type::F16.round(value));
    assert_eq!(Machine::new("fma", &[one(Scalar::Half); 3]).run(&[x, y, z]), [Type::F16.round(1541.0)]);
}

#[test]
fn choices() {
    // Either zero may win against the other.
    let fmin = |x: f64, y: f64| if x == y { y } else { x.min(y) };
    let fmax = |x: f64, y: f64| if x == y { y } else { x.max(y) };
    check("fmin", |_, [x, y]| vec![fmin(x, y)]);
    check("fmax", |_, [x, y]| vec![fmax(x, y)]);
    check("clamp", |_, [x, low, high]| vec![fmin(fmax(x, low), high)]);
    check("minmag", |_, [x, y]| {
        vec![if x.abs() < y.abs() {
            x
        } else if y.abs() < x.abs() {
            y
        } else {
            fmin(x, y)
        }]
    });
    check("maxmag", |_, [x, y]| {
        vec![if x.abs() > y.abs() {
            x
        } else if y.abs() > x.abs() {
            y
        } else {
            fmax(x, y)
        }]
    });
    check("step", |_, [edge, x]| vec![if x < edge { 0.0 } else { 1.0 }]);
    check("sign", |_, [x]| {
        vec![if x.is_nan() {
            0.0
        } else if x == 0.0 {
            x
        } else {
            x.signum()
        }]
    });
    let machine = Machine::with("fmax", &[one(Scalar::Float); 2], Precision::Contract, Some(0.5));
    machine.check(&rows(1, &[Type::F32; 2], 0), |args| vec![Type::F32.round(Type::F32.float(args[0]).max(0.5))]);
}

#[test]
fn relations() {
    check("isfinite", |_, [x]| truth(x.is_finite()));
    check("isinf", |_, [x]| truth(x.is_infinite()));
    check("isnan", |_, [x]| truth(x.is_nan()));
    check("isnormal", |ty, [x]| truth(x.is_finite() && x.abs() >= ty.float(1 << format(ty).0)));
    check("signbit", |_, [x]| truth(x.is_sign_negative()));
    check("isequal", |_, [x, y]| truth(x == y));
    check("isnotequal", |_, [x, y]| truth(x != y));
    check("isgreater", |_, [x, y]| truth(x > y));
    check("isgreaterequal", |_, [x, y]| truth(x >= y));
    check("isless", |_, [x, y]| truth(x < y));
    check("islessequal", |_, [x, y]| truth(x <= y));
    check("islessgreater", |_, [x, y]| truth(x.partial_cmp(&y).is_some_and(|order| order.is_ne())));
    check("isordered", |_, [x, y]| truth(x.partial_cmp(&y).is_some()));
    check("isunordered", |_, [x, y]| truth(x.partial_cmp(&y).is_none()));
}
