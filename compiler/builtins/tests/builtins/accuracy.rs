//! The rounded math functions are within their bounds, and exact in the specification's edge cases.

use fastrand::Rng;
use pxfm::{f_cos, f_pow, f_tgamma};
use tepui_builtins::{Builtin, Scalar};
use tepui_ir::{Precision, Type};
use tepui_translators::Target;

use crate::machine::{FLOATS, Machine, one};
use crate::references::FUNCTIONS;
use crate::references::Reference::{self, Binary, Unary, WithInt};
use crate::samples::{error, format, rows, ulp};

/// Makes half of the exponents such that the power is in range.
fn aim_powers(seed: u64, [base, exponent]: [Type; 2], rows: &mut [u64]) {
    let (mut rng, (digits, top)) = (Rng::with_seed(seed), format(base));
    for row in rows.chunks_mut(2) {
        let aimed = (rng.f64() * 2.0 - 1.0) * f64::from(top + digits) / base.float(row[0]).abs().log2();
        row[1] = exponent.number(if rng.bool() { aimed.round() } else { aimed });
    }
}

struct Case {
    name: String,
    scalar: Scalar,
    reference: Reference,
    machine: Machine,
}

impl Case {
    fn new(name: &str, scalar: Scalar, reference: Reference) -> Self {
        let args = match reference {
            Unary(_) => vec![one(scalar)],
            Binary(_) => vec![one(scalar); 2],
            WithInt(_) => vec![one(scalar), one(Scalar::Int)],
        };
        Self { name: name.into(), scalar, reference, machine: Machine::new(name, &args) }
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
            // The reference treats signalling NaNs apart, and OpenCL does not.
            let quiet = |bits| Some(ty.float(bits)).filter(|x| !x.is_nan()).unwrap_or(f64::NAN);
            let (x, last, got) = (quiet(args[0]), args[args.len() - 1], ty.float(got));
            let (y, wanted) = match self.reference {
                Unary(f) => (x, f(x)),
                Binary(f) => (quiet(last), f(x, quiet(last))),
                WithInt(f) => (f64::from(last as i32), f(x, f64::from(last as i32))),
            };
            let is_edge = x.abs() == 1.0 && !self.name.starts_with("atan2")
                || [x, y].iter().any(|arg| *arg == 0.0 || arg.is_infinite());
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
fn half_functions_are_within_theirs() {
    for &(name, _, reference) in FUNCTIONS {
        let name = format!("half_{name}");
        if Builtin::named(&name).is_some() {
            Case::new(&name, Scalar::Float, reference).check(8192.0);
        }
    }
}

/// Programs truncate these to integers.
#[test]
fn whole_results_are_exact() {
    for scalar in FLOATS {
        let ty = scalar.ty();
        let expect = |name: &str, args: &[f64], wanted: f64| {
            let input: Vec<u64> = args.iter().map(|&x| ty.round(x)).collect();
            let got = Machine::new(name, &vec![one(scalar); args.len()]).run(&input)[0];
            assert_eq!(ty.float(got), wanted, "{name} of {args:?} in {ty}");
        };
        for (base, n) in [2.0, 3.0, 5.0, 7.0, 10.0].into_iter().flat_map(|base: f64| (0..11).map(move |n| (base, n))) {
            let (power, n) = (base.powi(n), f64::from(n));
            if ty.float(ty.round(power)) == power {
                expect("pow", &[base, n], power);
                if base == 2.0 || base == 10.0 {
                    expect(&format!("exp{base}"), &[n], power);
                    expect(&format!("log{base}"), &[power], n);
                }
            }
        }
        for n in (1..8).map(f64::from) {
            expect("cbrt", &[n * n * n], n);
            expect("tgamma", &[n], f_tgamma(n));
        }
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
fn relaxed_and_native_functions() {
    let mut rng = Rng::with_seed(4);
    let input: Vec<u64> = (0..2000).map(|_| Type::F32.round(rng.f64() * 3.0 + 0.01)).collect();
    for prefix in ["", "native_"] {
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
#[ignore = "takes over a minute; prints the table in docs/opencl-builtins.md"]
fn sweep() {
    for &(name, bound, reference) in FUNCTIONS {
        let [single, double] = [Scalar::Float, Scalar::Double].map(|scalar| {
            let case = Case::new(name, scalar, reference);
            let inputs = (0..100).map(|seed| case.input(seed, 100_000));
            inputs
                .map(|input| case.worst(bound, &input, &case.machine.run_on(Target::best(), &input)))
                .fold(0.0, f64::max)
        });
        println!("| `{name}` | {bound} | {single:.2} | {double:.1} |");
    }
}
