//! OpenCL's arithmetic from Vulkan's, which is looser.
//!
//! A relaxed instruction stands for the device's own. Quotients and roots are refined as in Markstein, "IA-64 and
//! Elementary Functions".

use tepui_ir::Type::F32;
use tepui_ir::{Alu, Module, Op, Precision, Type, Val, expand};

use super::fused::{self, is_ordinary, step};
use super::{Floats, Rounding};
use crate::legalize::expand_all;
use crate::packed;
use crate::spirv::arithmetic;

/// Leaves the arithmetic that the translator takes, on no type narrower than 32 bits. Exact `fma`s are fused, and halves
/// rounded correctly, whatever the device does.
pub fn lower_arithmetic(module: &mut Module, floats: Floats) {
    tepui_opt::lower_narrow_types(module);
    let expand = |module: &mut Module| {
        expand_all(module.main_mut(), |op, to, args| {
            strict(floats, op, to, args)
                .or_else(|| packed::expand(op, args))
                .or_else(|| arithmetic::expand(op, to, args))
        });
    };
    expand(module);
    tepui_opt::finish(module);
    // That has put some operations together again.
    expand(module);
    // Contraction is done. A device that was left free to do more would also reorder sums.
    for inst in module.main_mut().insts.values_mut().filter(|inst| inst.precision != Precision::Relaxed) {
        inst.precision = Precision::Exact;
        if inst.op == Op::Alu(Alu::Mad) {
            inst.op = Op::Alu(Alu::Fma);
        }
    }
}

fn strict<'b>(floats: Floats, op: Alu, to: Type, args: &[Val<'b>]) -> Option<Val<'b>> {
    let Rounding { fuses, divides, takes_roots } = if to == F32 { floats.singles } else { floats.doubles? };
    let (b, precision) = (args[0].builder(), args[0].builder().precision());
    if precision == Precision::Relaxed {
        return None;
    }
    b.set_precision(Precision::Exact);
    let expansion = match (op, args) {
        (Alu::Fma, _) if fuses || precision != Precision::Exact => None,
        (Alu::Fma, &[x, y, z]) if to == F32 && floats.doubles.is_some() => Some(fused::in_doubles(x, y, z)),
        (Alu::Fma, &[x, y, z]) => Some(fused::in_parts(x, y, z)),
        (Alu::FDiv, &[x, y]) if !divides => Some(quotient(x, y)),
        (Alu::Sqrt, &[x]) if !takes_roots => Some(root(x)),
        (Alu::Rsqrt, _) if to != F32 => expand::expand(op, to, args),
        _ => None,
    };
    b.set_precision(precision);
    expansion
}

fn estimate<'b>(op: Alu, args: &[Val<'b>]) -> Val<'b> {
    let b = args[0].builder();
    let outer = b.set_precision(Precision::Relaxed);
    let result = b.alu(op, args);
    b.set_precision(outer);
    result
}

/// Vulkan's estimates for doubles need be no better than those for singles.
fn refinements(x: Val<'_>) -> usize {
    if x.ty() == F32 { 1 } else { 2 }
}

/// The power of two that takes a very small number near to 1.
fn lift(x: Val<'_>) -> f64 {
    2f64.powi(if x.ty() == F32 { 96 } else { 768 })
}

/// A denormal quotient is rounded twice.
fn quotient<'b>(dividend: Val<'b>, divisor: Val<'b>) -> Val<'b> {
    let (up, limit) = (lift(divisor), lift(divisor).sqrt());
    let scale = |x: Val<'b>, up: f64| {
        x.abs().lt(limit.recip()).select(x.like(up), x.abs().gt(limit).select(x.like(up.recip()), 1.0))
    };
    let (x_scale, y_scale) = (scale(dividend, up), scale(divisor, up));
    let (x, y) = (dividend * x_scale, divisor * y_scale);
    let rough = estimate(Alu::FDiv, &[y.like(1), y]);
    let inverse = (0..refinements(x)).fold(rough, |inverse, _| inverse.fma((-y).fma(inverse, 1), inverse));
    let lack = |quotient| (-y).fma(quotient, x);
    let mut refined = lack(x * inverse).fma(inverse, x * inverse);
    if x.ty() != F32 {
        let neighbour = step(refined, lack(refined) * inverse);
        refined = lack(neighbour).abs().lt(lack(refined).abs()).select(neighbour, refined);
    }
    let scaled = (is_ordinary(x) & is_ordinary(y)).select(refined, x * rough);
    x_scale.equals(y_scale).select(scaled, scaled * y_scale * scale(dividend, up.recip()))
}

fn root(square: Val<'_>) -> Val<'_> {
    let up = lift(square);
    let is_small = square.lt(up.sqrt().recip());
    let x = is_small.select(square * up, square);
    let inverse = estimate(Alu::Rsqrt, &[x]);
    let (mut root, mut half_inverse) = (x * inverse, inverse * 0.5);
    for _ in 0..refinements(x) {
        let error = (-root).fma(half_inverse, 0.5);
        (root, half_inverse) = (root.fma(error, root), half_inverse.fma(error, half_inverse));
    }
    root = (-root).fma(root, x).fma(half_inverse, root);
    if x.ty() != F32 {
        // Tuckerman's test.
        let [below, above] = [-1, 1].map(|way| step(root, x.like(way)));
        root = (-root).fma(above, x).gt(0).select(above, (-root).fma(below, x).le(0).select(below, root));
    }
    (x.equals(0) | x.equals(f64::INFINITY)).select(x, is_small.select(root * up.sqrt().recip(), root))
}
