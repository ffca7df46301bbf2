//! The rounded math functions against `pxfm`'s correctly rounded doubles, within the bounds of the
//! specification's section "Relative Error as ULPs", and exact in its edge cases.

use fastrand::Rng;
use pxfm::*;
use tepui_builtins::{Builtin, Scalar};
use tepui_ir::{Precision, Type};
use tepui_translators::Target;

use crate::machine::{FLOATS, Machine, one};
use crate::samples::{error, format, rows, ulp};

#[derive(Clone, Copy)]
enum Reference {
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    WithInt(fn(f64, f64) -> f64),
}
use Reference::{Binary, Unary, WithInt};

/// With the bound for floats and doubles.
const FUNCTIONS: &[(&str, f64, Reference)] = &[
    ("acos", 4.0, Unary(f_acos)),
    ("acosh", 4.0, Unary(f_acosh)),
    ("acospi", 5.0, Unary(f_acospi)),
    ("asin", 4.0, Unary(f_asin)),
    ("asinh", 4.0, Unary(f_asinh)),
    ("asinpi", 5.0, Unary(f_asinpi)),
    ("atan", 5.0, Unary(f_atan)),
    ("atan2", 6.0, Binary(f_atan2)),
    ("atan2pi", 6.0, Binary(f_atan2pi)),
    ("atanh", 5.0, Unary(f_atanh)),
    ("atanpi", 5.0, Unary(f_atanpi)),
    ("cbrt", 2.0, Unary(f_cbrt)),
    ("cos", 4.0, Unary(f_cos)),
    ("cosh", 4.0, Unary(f_cosh)),
    ("cospi", 4.0, Unary(cospi)),
    ("degrees", 2.0, Unary(f64::to_degrees)),
    ("erf", 16.0, Unary(f_erf)),
    ("erfc", 16.0, Unary(f_erfc)),
    ("exp", 3.0, Unary(f_exp)),
    ("exp10", 3.0, Unary(f_exp10)),
    ("exp2", 3.0, Unary(f_exp2)),
    ("expm1", 3.0, Unary(f_expm1)),
    ("hypot", 4.0, Binary(f_hypot)),
    // The specification sets no bound.
    ("lgamma", 16.0, Unary(f_lgamma)),
    ("log", 3.0, Unary(f_log)),
    ("log10", 3.0, Unary(f_log10)),
    ("log1p", 2.0, Unary(f_log1p)),
    ("log2", 3.0, Unary(f_log2)),
    ("pow", 16.0, Binary(f_pow)),
    ("pown", 16.0, WithInt(f_pow)),
    ("powr", 16.0, Binary(powr)),
    ("radians", 2.0, Unary(f64::to_radians)),
    ("rootn", 16.0, WithInt(rootn)),
    ("rsqrt", 2.0, Unary(f_rsqrt)),
    ("sin", 4.0, Unary(f_sin)),
    ("sincos", 4.0, Unary(f_sin)),
    ("sinh", 4.0, Unary(f_sinh)),
    ("sinpi", 4.0, Unary(sinpi)),
    ("tan", 5.0, Unary(f_tan)),
    ("tanh", 5.0, Unary(f_tanh)),
    ("tanpi", 6.0, Unary(tanpi)),
    ("tgamma", 16.0, Unary(f_tgamma)),
];

fn sinpi(x: f64) -> f64 {
    if x.fract() == 0.0 { 0f64.copysign(x) } else { f_sinpi(x) }
}

fn cospi(x: f64) -> f64 {
    if x.fract().abs() == 0.5 { 0.0 } else { f_cospi(x) }
}

fn tanpi(x: f64) -> f64 {
    if (x * 2.0).fract() == 0.0 || x.fract() == 0.0 { sinpi(x) / cospi(x) } else { f_tanpi(x) }
}

fn powr(x: f64, y: f64) -> f64 {
    if (f_log(x) * y).is_nan() { f64::NAN } else { f_pow(x.abs(), y) }
}

/// Corrects for the rounding of `1 / n`.
fn rootn(x: f64, n: f64) -> f64 {
    let (root, is_odd) = (f_pow(x.abs(), n.recip()), n % 2.0 != 0.0);
    let lack = n.recip().mul_add(-n, 1.0) / n * f_log(x.abs());
    let root = if lack.is_finite() && root.is_finite() { root.mul_add(lack, root) } else { root };
    match is_odd {
        true => root.copysign(x),
        false if n == 0.0 || x < 0.0 => f64::NAN,
        false => root,
    }
}

/// Makes half of the exponents such that the power is in range.
fn aim_powers(seed: u64, [base, exponent]: [Type; 2], rows: &mut [u64]) {
    let (mut rng, (digits, top)) = (Rng::with_seed(seed), format(base));
    for row in rows.chunks_mut(2) {
        let aimed = (rng.f64() * 2.0 - 1.0) * f64::from(top + digits) / base.float(row[0]).abs().log2();
        row[1] = exponent.number(if rng.bool() { aimed.round() } else { aimed });
    }
}

struct Case {
    name: &'static str,
    scalar: Scalar,
    reference: Reference,
    machine: Machine,
}

impl Case {
    fn new(name: &'static str, scalar: Scalar, reference: Reference) -> Self {
        let args = match reference {
            Unary(_) => vec![one(scalar)],
            Binary(_) => vec![one(scalar); 2],
            WithInt(_) => vec![one(scalar), one(Scalar::Int)],
        };
        Self { name, scalar, reference, machine: Machine::new(name, &args) }
    }

    fn input(&self, seed: u64, count: usize) -> Vec<u64> {
        let types: Vec<Type> = self.machine.overload.params.iter().map(|param| param.scalar.ty()).collect();
        let mut input = rows(seed, &types, count);
        if self.name.contains("pow") {
            let start = input.len() - count / 2 * 2;
            aim_powers(seed, [types[0], types[1]], &mut input[start..]);
        }
        input
    }

    /// The greatest error, which must be within `bound`.
    fn worst(&self, bound: f64, input: &[u64], output: &[u64]) -> f64 {
        let (ty, overload) = (self.scalar.ty(), &self.machine.overload);
        let results = output.iter().step_by(1 + usize::from(overload.output.is_some()));
        let errors = input.chunks(overload.params.len()).zip(results).map(|(args, &got)| {
            let (x, last, got) = (ty.float(args[0]), args[args.len() - 1], ty.float(got));
            let (y, wanted) = match self.reference {
                Unary(f) => (x, f(x)),
                Binary(f) => (ty.float(last), f(x, ty.float(last))),
                WithInt(f) => (f64::from(last as i32), f(x, f64::from(last as i32))),
            };
            let is_edge = x.abs() == 1.0 || [x, y].iter().any(|arg| *arg == 0.0 || arg.is_infinite());
            let is_plain = wanted.is_infinite() || wanted.abs() <= 2.0 && (wanted * 4.0).fract() == 0.0;
            let mut error = error(ty, got, wanted);
            if self.name == "lgamma" && x < 0.0 && wanted.abs() < 8.0 {
                // It has many zeros here, near which only the absolute error is small.
                error *= ulp(ty, wanted) / ulp(ty, 8.0);
            }
            let signs_agree = wanted.is_nan()
                || got.is_sign_negative() == wanted.is_sign_negative()
                || x < 0.0 && self.name == "lgamma";
            // A double's reference is rounded itself.
            let error = if ty == Type::F64 { error + 0.5 } else { error };
            assert!(
                error <= bound && signs_agree && (got == wanted || !(is_edge && is_plain)),
                "{}({x:e}, {y:e}) in {ty} is {got:e}, not {wanted:e}: {error:.2} ulps",
                self.name
            );
            error
        });
        errors.fold(0.0, f64::max)
    }

    fn check(&self, bound: f64) {
        let input = self.input(1, 3000);
        self.worst(bound, &input, &self.machine.run(&input));
    }
}

/// Halves are computed as floats, and so do better than any of their own bounds.
fn bound_for(scalar: Scalar, bound: f64) -> f64 {
    if scalar == Scalar::Half { 0.51 } else { bound }
}

#[test]
fn within_the_bounds() {
    for &(name, bound, reference) in FUNCTIONS {
        FLOATS.into_iter().for_each(|scalar| Case::new(name, scalar, reference).check(bound_for(scalar, bound)));
    }
}

#[test]
fn second_results() {
    for scalar in FLOATS {
        let (ty, input) = (scalar.ty(), rows(2, &[scalar.ty()], 2000));
        let sincos = Machine::new("sincos", &[one(scalar)]).run(&input);
        let lgamma_r = Machine::new("lgamma_r", &[one(scalar)]).run(&input);
        let (cosines, signs) = (sincos.chunks(2).map(|row| row[1]), lgamma_r.chunks(2).map(|row| row[1] as i32));
        Case::new("cos", scalar, Unary(f_cos)).worst(4.0, &input, &cosines.collect::<Vec<_>>());
        for (x, sign) in input.iter().map(|&bits| ty.float(bits)).zip(signs).filter(|(x, _)| x.is_finite()) {
            let wanted = if x <= 0.0 && x.fract() == 0.0 { 0 } else { f_tgamma(x).signum() as i32 };
            assert_eq!(sign, wanted, "the sign of gamma({x:e}) in {ty}");
        }
    }
}

#[test]
fn constant_exponents() {
    for (scalar, y) in FLOATS.into_iter().flat_map(|scalar| (-12..=12).map(move |y| (scalar, f64::from(y) / 2.0))) {
        let (ty, mut case) = (scalar.ty(), Case::new("pow", scalar, Binary(f_pow)));
        case.machine = Machine::with("pow", &[one(scalar); 2], Precision::Contract, Some(y));
        let input: Vec<u64> = rows(3, &[ty], 300).into_iter().flat_map(|x| [x, ty.round(y)]).collect();
        case.worst(bound_for(scalar, 16.0), &input, &case.machine.run(&input));
    }
}

#[test]
fn relaxed_and_reduced_functions() {
    let mut rng = Rng::with_seed(4);
    let input: Vec<u64> = (0..2000).map(|_| Type::F32.round(rng.f64() * 3.0 + 0.01)).collect();
    for prefix in ["", "half_", "native_"] {
        for &(name, _, reference) in FUNCTIONS {
            let full_name = format!("{prefix}{name}");
            let Some(builtin) = Builtin::named(&full_name) else { continue };
            let arity = match reference {
                Unary(_) if !builtin.has_output() => 1,
                Binary(_) => 2,
                _ => continue,
            };
            let mut case = Case::new(name, Scalar::Float, reference);
            case.machine = Machine::with(&full_name, &vec![one(Scalar::Float); arity], Precision::Relaxed, None);
            case.worst(8192.0, &input, &case.machine.run(&input));
        }
    }
}

#[test]
fn sines_never_pass_one() {
    let top = Type::F32.round(std::f64::consts::FRAC_PI_2);
    let sines = Machine::new("sin", &[one(Scalar::Float)]).run(&(top - 8000..top + 8000).collect::<Vec<_>>());
    assert_eq!(sines.into_iter().max(), Some(Type::F32.round(1.0)));
}

#[test]
#[ignore = "takes minutes; prints the table in docs/opencl-builtins.md"]
fn sweep() {
    for &(name, bound, reference) in FUNCTIONS {
        let [half, single, double] = FLOATS.map(|scalar| {
            let case = Case::new(name, scalar, reference);
            let errors = (0..if scalar == Scalar::Half { 1 } else { 2 }).map(|seed| case.input(seed, 100_000));
            let worst = errors.map(|input| case.worst(1e4, &input, &case.machine.run_on(Target::Interpreter, &input)));
            worst.fold(0.0, f64::max)
        });
        println!("| `{name}` | {bound} | {single:.2} | {double:.1} | {half:.2}");
    }
}
