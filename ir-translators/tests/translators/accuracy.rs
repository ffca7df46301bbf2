//! The compound functions against the standard library's doubles. Where GLSL ES 3.00 sets a bound
//! (section 4.5.1), that is the one here.

use std::f64::consts::PI;

use fastrand::Rng;
use tepui_ir::{Access, Alu, Builder, Type};

use crate::machine::{LANE_COUNTS, Machine, lane_index};

const ROUNDS: usize = 256;

/// The gap between `f32`s of this size.
fn ulp(value: f64) -> f64 {
    (value.abs().log2().floor().max(-126.0) - 23.0).exp2()
}

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

/// As likely to be near 2^-`range` as near 2^`range`.
fn magnitude(rng: &mut Rng, range: f64) -> f64 {
    between(rng, -range, range).exp2()
}

fn signed(rng: &mut Rng, range: f64) -> f64 {
    magnitude(rng, range).copysign(rng.f64() - 0.5)
}

/// `exact` gives the true result and the error allowed.
fn check(op: Alu, sample: impl Fn(&mut Rng) -> [f64; 2], exact: impl Fn(f64, f64) -> (f64, f64)) {
    let b = Builder::new();
    let (input, output, lane) = (b.param(Type::I64), b.param(Type::I64), lane_index(&b));
    let args = b.load(Access::host(4, 2), Type::F32, input, lane * 8);
    b.store(Access::host(4, 1), output, lane * 4, &[b.alu(op, &args[..op.signature().arity()])]);
    let (module, mut rng) = (b.finish(&[]), Rng::with_seed(1));
    for lanes in LANE_COUNTS {
        for mut machine in Machine::all(&module, lanes) {
            for _ in 0..ROUNDS {
                let input: Vec<u32> = (0..lanes).flat_map(|_| sample(&mut rng)).map(|x| (x as f32).to_bits()).collect();
                let mut output = vec![0; lanes];
                machine.run(&input, &mut output, [0; 2]);
                for (args, got) in input.chunks(2).zip(output) {
                    let [x, y, got] = [args[0], args[1], got].map(|bits| f64::from(f32::from_bits(bits)));
                    let ((wanted, bound), target) = (exact(x, y), machine.target);
                    assert!(
                        (got - wanted).abs() <= bound,
                        "{target:?}: {op} ({x:e}, {y:e}) is {got:e}, not {wanted:e}"
                    );
                }
            }
        }
    }
}

fn within(ulps: f64, value: f64) -> (f64, f64) {
    (value, ulps * ulp(value))
}

fn exp2(x: f64) -> (f64, f64) {
    within(3.0 + 2.0 * x.abs(), x.exp2())
}

fn log2(x: f64) -> (f64, f64) {
    if (0.5..=2.0).contains(&x) { (x.log2(), (-21.0f64).exp2()) } else { within(3.0, x.log2()) }
}

#[test]
fn powers_and_logarithms() {
    check(Alu::Rsqrt, |rng| [magnitude(rng, 125.0); 2], |x, _| within(2.0, x.sqrt().recip()));
    for range in [1.0, 125.0] {
        check(Alu::Exp2, |rng| [between(rng, -range, range); 2], |x, _| exp2(x));
        check(Alu::Log2, |rng| [magnitude(rng, range); 2], |x, _| log2(x));
    }
    // The bound is that of exp2 (y * log2 (x)).
    let power = |x: f64, y: f64| {
        let (logarithm, error) = log2(x);
        let (power, bound) = exp2(y * logarithm);
        (power, bound + power * ((y.abs() * error + ulp(y * logarithm)).exp2() - 1.0))
    };
    check(Alu::Pow, |rng| [magnitude(rng, 6.0), between(rng, -16.0, 16.0)], power);
}

#[test]
fn trigonometry() {
    for range in [PI, 1000.0] {
        check(Alu::Sin, |rng| [between(rng, -range, range); 2], |x, _| (x.sin(), 3e-7));
        check(Alu::Cos, |rng| [between(rng, -range, range); 2], |x, _| (x.cos(), 3e-7));
    }
    check(Alu::Sin, |rng| [signed(rng, 20.0) / 1e6; 2], |x, _| within(4.0, x.sin()));
    check(Alu::Tan, |rng| [between(rng, -PI, PI); 2], |x, _| within(8.0, x.tan()));
}

#[test]
fn inverse_trigonometry() {
    check(Alu::Asin, |rng| [between(rng, -1.0, 1.0); 2], |x, _| within(8.0, x.asin()));
    check(Alu::Acos, |rng| [between(rng, -1.0, 1.0); 2], |x, _| within(8.0, x.acos()));
    for range in [2.0, 50.0] {
        check(Alu::Atan, |rng| [signed(rng, range); 2], |x, _| within(8.0, x.atan()));
        check(Alu::Atan2, |rng| [signed(rng, range), signed(rng, range)], |y, x| within(8.0, y.atan2(x)));
    }
}
