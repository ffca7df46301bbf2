//! Correctly rounded operations, from those of a device that is as loose as Vulkan allows.

use fastrand::Rng;
use tepui_ir::Type::{F32, F64};
use tepui_ir::{Alu, Module, Op, Type};
use tepui_translators::spirv::{Floats, Rounding, lower_arithmetic};

use super::device;
use crate::functions::{cases, evaluate, interpret, operation};
use crate::machine::alike;

/// Its estimates are wrong by two of a single's last places, and it fuses only if it says so.
fn on_loose_device(op: Alu, ty: Type, floats: Floats) -> Module {
    let mut module = operation(op, &vec![ty; op.signature().arity()], ty);
    lower_arithmetic(&mut module, floats);
    tepui_opt::rewrite(&mut module, |b, op, args, types| {
        let result = match op {
            Op::Alu(Alu::FDiv | Alu::Sqrt | Alu::Rsqrt) => b.inst(op, args, types)[0] * (1.0 - 2f64.powi(-23)),
            Op::Alu(Alu::Fma) if !floats.singles.fuses => args[0] * args[1] + args[2],
            _ => return None,
        };
        Some([result][..].into())
    });
    module
}

/// Of every binade, and often with few digits, so that ties are common.
fn float(rng: &mut Rng, ty: Type) -> u64 {
    let fraction = if ty == F32 { 23 } else { 52 };
    let bits = rng.u64(..) & ty.mask();
    let sparse = bits & u64::MAX << fraction | 1 << rng.u8(..fraction) | 1 << rng.u8(..fraction);
    [bits, sparse, bits | ((1 << fraction) - 1) >> rng.u8(..4)][rng.usize(..3)]
}

/// A third operand is near the product or near one of its digits, and the product is often near an end of the range.
fn hard_cases(op: Alu, ty: Type, rng: &mut Rng) -> Vec<[u64; 3]> {
    let (least, most) = if ty == F32 { (-149, 127) } else { (-1074, 1023) };
    let mut case = |_| {
        let [a, b] = [(); 2].map(|()| ty.float(float(rng, ty)));
        let wanted = [rng.i32(least - 2..least + 56), rng.i32(most - 3..=most), rng.i32(least..most)][rng.usize(..3)];
        let power = |exponent: f64| exponent.floor().exp2();
        let b = b / power(b.abs().log2()) * power(f64::from(wanted) - a.abs().log2().floor());
        let addend = ty.round(-a * b * 2f64.powi([0, rng.i32(-4..5), rng.i32(-120..60)][rng.usize(..3)]));
        let addend = [addend ^ rng.u64(..4), addend ^ 1 << (ty.bits() - 1), rng.u64(1..9)][rng.usize(..3)];
        [ty.round(a), ty.round(b), addend]
    };
    let hard: Vec<_> = (0..4096).map(&mut case).collect();
    [hard, cases(&vec![ty; op.signature().arity()], rng)].concat()
}

fn check(op: Alu, ty: Type, module: &Module, run: impl Fn(&Module, &[Vec<u32>]) -> Vec<Vec<u32>>) {
    let cases = hard_cases(op, ty, &mut Rng::with_seed(crate::random::seeds().start));
    for (&case, got) in cases.iter().zip(evaluate(module, &cases, run)) {
        let expected = op.evaluate(ty, ty, case);
        // OpenCL allows a single's quotient and root more than this, and a denormal quotient is rounded twice.
        let may_be_off = op != Alu::Fma && (ty == F32 || ty.float(expected).is_subnormal());
        let is_right = alike(ty, got, expected) || may_be_off && got.abs_diff(expected) == 1;
        assert!(is_right, "{op} of {ty} {case:x?} is {got:#x}, not {expected:#x}");
    }
}

fn check_loose(op: Alu, ty: Type, floats: Floats) {
    check(op, ty, &on_loose_device(op, ty, floats), |module, calls| interpret(module, calls, &[]));
}

#[test]
fn a_multiply_add_is_fused_with_doubles_and_without() {
    let with_doubles = Floats { doubles: Some(Rounding::default()), ..Floats::default() };
    for (ty, floats) in [(F32, Floats::default()), (F32, with_doubles), (F64, with_doubles)] {
        check_loose(Alu::Fma, ty, floats);
    }
}

#[test]
fn quotients_and_roots_are_refined() {
    let fusing = Rounding { fuses: true, ..Rounding::default() };
    for (op, ty) in [Alu::FDiv, Alu::Sqrt].into_iter().flat_map(|op| [(op, F32), (op, F64)]) {
        check_loose(op, ty, Floats { singles: fusing, doubles: Some(fusing) });
    }
}

#[test]
fn lavapipes_compiler_leaves_a_multiply_add_fused() {
    for ty in [F32, F64] {
        check(Alu::Fma, ty, &operation(Alu::Fma, &[ty; 3], ty), |module, calls| device::run(module, calls, &[]));
    }
}
