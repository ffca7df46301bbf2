//! Every operation, in every type but doubles, against the table.

use std::f64::consts::FRAC_PI_2;

use fastrand::Rng;
use tepui_ir::Type::{F16, F32, F64};
use tepui_ir::{Alu, Type};
use tepui_translators::r600::{self, Chip, Options};

use super::CHIPS;
use super::card::{Function, as_shader};
use crate::arithmetic::typings;
use crate::functions::{self, evaluate, operation};
use crate::machine::alike;
use crate::random::generator::is_approximate;

fn results(op: Alu, types: &[Type], result: Type, chip: Chip, cases: &[[u64; 3]]) -> Vec<u64> {
    evaluate(&operation(op, types, result), cases, |module, calls| Function::new(module, chip, true).run(calls, &[]))
}

fn is_denormal(ty: Type, bits: u64) -> bool {
    ty == F32 && f32::from_bits(bits as u32).is_subnormal()
}

fn cases(types: &[Type], rng: &mut Rng) -> Vec<[u64; 3]> {
    let mut cases = functions::cases(types, rng);
    cases.retain(|case| !types.iter().zip(case).any(|(&ty, &bits)| is_denormal(ty, bits)));
    cases
}

#[test]
fn exact_operations_give_the_tables_bits_but_for_denormals() {
    let mut rng = Rng::with_seed(1);
    for &op in Alu::ALL.iter().filter(|&&op| !is_approximate(op)) {
        for (types, result) in typings(op).into_iter().filter(|(types, result)| !types.contains(&F64) && *result != F64)
        {
            let (cases, from) = (cases(&types, &mut rng), types[types.len() - 1]);
            for chip in CHIPS {
                for (&[a, b, c], got) in cases.iter().zip(results(op, &types, result, chip, &cases)) {
                    let product = Alu::FMul.evaluate(F32, F32, [a, b, 0]);
                    let unfused = op == Alu::Mad && result == F32;
                    let expected = if unfused {
                        Alu::FAdd.evaluate(F32, F32, [product, c, 0])
                    } else {
                        op.evaluate(from, result, [a, b, c])
                    };
                    let is_zero = |bits| result.is_float() && result.float(bits) == 0.0;
                    let either_zero = matches!(op, Alu::FMin | Alu::FMax | Alu::Saturate) && is_zero(expected);
                    let flushed = is_zero(got) && (is_denormal(result, expected) || either_zero);
                    let ty = if op == Alu::PackHalf { F16 } else { result };
                    assert!(
                        alike(ty, got, expected) || flushed || unfused && is_denormal(F32, product),
                        "{op} {types:?} of {:x?} on {chip} is {got:#x}, not {expected:#x}",
                        [a, b, c]
                    );
                }
            }
        }
    }
}

/// A product and an addend that nearly cancel show whether it was rounded first.
#[test]
fn a_fused_multiply_add_rounds_once_on_chips_without_one() {
    let mut rng = Rng::with_seed(2);
    let mut case = |_| {
        let [a, b] = [(); 2].map(|()| (rng.f32() - 0.5) * 2f32.powi(rng.i32(-20..20)));
        let c = f32::from_bits((-a * b * 2f32.powi(rng.i32(-3..4).pow(3))).to_bits() ^ rng.u32(..4));
        [a, b, c].map(|float| u64::from(float.to_bits()))
    };
    let cases: Vec<_> = (0..4096).map(&mut case).collect();
    let expected: Vec<_> = cases.iter().map(|&case| Alu::Fma.evaluate(F32, F32, case)).collect();
    assert!(results(Alu::Fma, &[F32; 3], F32, Chip::Barts, &cases) == expected);
}

#[test]
fn approximate_operations_are_as_accurate_as_their_languages_ask() {
    type Exact = fn(f64, f64) -> f64;
    // The range of the operands, the error in ULP, and an absolute error that will do instead.
    let table: [(Alu, Exact, [f64; 2], f64, f64); 13] = [
        (Alu::FDiv, |a, b| a / b, [-3e38, 3e38], 2.5, 0.0),
        (Alu::Sqrt, |a, _| a.sqrt(), [0.0, 1e9], 3.0, 0.0),
        (Alu::Rsqrt, |a, _| a.sqrt().recip(), [0.0, 1e9], 2.0, 0.0),
        (Alu::Exp2, |a, _| a.exp2(), [-100.0, 100.0], 3.0, 0.0),
        (Alu::Log2, |a, _| a.log2(), [0.0, 100.0], 3.0, 2f64.powi(-21)),
        (Alu::Pow, |a, b| a.max(0.0).powf(b), [0.0, 4.0], 32.0, 0.0),
        (Alu::Sin, |a, _| a.sin(), [-100.0, 100.0], 0.0, 2f64.powi(-11)),
        (Alu::Cos, |a, _| a.cos(), [-100.0, 100.0], 0.0, 2f64.powi(-11)),
        (Alu::Tan, |a, _| a.tan(), [-FRAC_PI_2 + 0.5, FRAC_PI_2 - 0.5], 0.0, 2f64.powi(-9)),
        (Alu::Asin, |a, _| a.asin(), [-1.0, 1.0], 4096.0, 0.0),
        (Alu::Acos, |a, _| a.acos(), [-1.0, 1.0], 4096.0, 0.0),
        (Alu::Atan, |a, _| a.atan(), [-50.0, 50.0], 4096.0, 0.0),
        (Alu::Atan2, f64::atan2, [-50.0, 50.0], 4096.0, 0.0),
    ];
    assert_eq!(table.len(), Alu::ALL.iter().filter(|&&op| is_approximate(op)).count());
    let mut rng = Rng::with_seed(3);
    for ((op, exact, [low, high], ulps, absolute), chip) in
        table.into_iter().flat_map(|row| CHIPS.map(|chip| (row, chip)))
    {
        let cases: Vec<_> = (0..512).map(|_| [(); 3].map(|()| F32.round(low + rng.f64() * (high - low)))).collect();
        for (case, got) in cases.iter().zip(results(op, &vec![F32; op.signature().arity()], F32, chip, &cases)) {
            let ([a, b, _], got) = (case.map(|bits| F32.float(bits)), F32.float(got));
            let expected = exact(a, b);
            let bound = absolute.max(ulps * (expected.abs().log2().floor() - 23.0).exp2());
            assert!((got - expected).abs() <= bound, "{op} of {a} and {b} on {chip} is {got}, not {expected}");
        }
    }
}

#[test]
fn doubles_are_refused_with_the_chips_name() {
    let error =
        |chip| r600::compile_shader(as_shader(&operation(Alu::FAdd, &[F64; 2], F64)), Options::new(chip)).unwrap_err();
    assert_eq!(error(Chip::Barts).to_string(), "barts has no double precision");
    assert_eq!(error(Chip::Cypress).to_string(), "Tepui cannot compile double precision for cypress");
}
