//! Inexact rewrites that save instructions, or shorten chains of dependent ones, which cost a group each.
//!
//! ```text
//! (x * s) * a + (y * s) * b      =>    (x * a + y * b) * s
//! x * a + y * b + uniform        =>    uniform + x * a + y * b
//! ```
//!
//! Each looks only at its own expression, before anything is unrolled, so position stays invariant.

use tepui_ir::Alu::{self, FAdd, FDiv, FMul, FNeg, FSub, Sqrt};
use tepui_ir::{Op, Precision, Shader, Val, Vals};

use crate::legalize::expand_all;
use crate::r600::too_large;
use crate::translator::Result;

/// The longest sum that is reordered: that of a matrix's row.
const MAX_PRODUCTS: usize = 4;

pub(in crate::r600) fn reorder(shader: &mut Shader) -> Result {
    tepui_opt::expose_expressions(&mut shader.module).map_err(too_large)?;
    expand_all(shader.module.main_mut(), |op, _, args| match (op, args) {
        _ if args[0].builder().precision() != Precision::Relaxed => None,
        (FAdd, &[a, b]) => sum(a, b),
        (FSub, &[a, b]) if b.constant().is_some() => Some(a + -b),
        (FSub, &[a, b]) => Some(-(operand(a, FNeg)? + b)),
        (FMul, &[a, b]) => product(a, b),
        (FDiv, &[a, b]) => Some(a * operand(b, Sqrt)?.rsqrt()),
        (Sqrt, &[square]) => operands(square, FMul).filter(|&[a, b]| same(a, b)).map(|[a, _]| a.abs()),
        _ => None,
    });
    Ok(())
}

fn made_by(value: Val<'_>, op: Alu) -> Option<Vals<'_>> {
    let (b, raw) = (value.builder(), value.builder().raw());
    let inst = raw.function.inst_of(value.value)?;
    (inst.op == Op::Alu(op) && inst.precision == Precision::Relaxed)
        .then(|| inst.args.iter().map(|&arg| b.val(arg)).collect())
}

fn operand(value: Val<'_>, op: Alu) -> Option<Val<'_>> {
    made_by(value, op).map(|args| args[0])
}

fn operands(value: Val<'_>, op: Alu) -> Option<[Val<'_>; 2]> {
    made_by(value, op).map(|args| [args[0], args[1]])
}

fn same(a: Val<'_>, b: Val<'_>) -> bool {
    a.value == b.value
}

fn either_way<'b, R>([a, b]: [Val<'b>; 2], rule: impl Fn(Val<'b>, Val<'b>) -> Option<R>) -> Option<R> {
    rule(a, b).or_else(|| rule(b, a))
}

/// Whether a value is there from the start.
fn is_given(value: Val<'_>) -> bool {
    let function = &value.builder().raw().function;
    function.constant_of(value.value).is_some()
        || function.inst_of(value.value).is_some_and(|inst| matches!(inst.op, Op::Load(_)))
}

/// Brings two given operands together, where they are folded or go to the preamble.
fn gathered<'b>(op: Alu, a: Val<'b>, b: Val<'b>) -> Option<Val<'b>> {
    either_way([a, b], |inner, given| {
        let parts = operands(inner, op).filter(|_| is_given(given))?;
        either_way(parts, |x, other| {
            // Shaders round by adding a constant and taking it away.
            let cancels = op == FAdd && given.constant().zip(other.constant()).is_some_and(|(j, k)| j ^ k == 1 << 31);
            (is_given(other) && !is_given(x) && !cancels).then(|| x.apply(op, other.apply(op, given)))
        })
    })
}

/// Signs move outwards, so that a dot product and its negative are found to be one.
fn product<'b>(a: Val<'b>, b: Val<'b>) -> Option<Val<'b>> {
    either_way([a, b], |a, b| Some(-(operand(a, FNeg)? * b))).or_else(|| gathered(FMul, a, b))
}

fn sum<'b>(a: Val<'b>, b: Val<'b>) -> Option<Val<'b>> {
    if let (Some(a), Some(b)) = (operand(a, FNeg), operand(b, FNeg)) {
        return Some(-(a + b));
    }
    scaled_once(a, b).or_else(|| gathered(FAdd, a, b)).or_else(|| either_way([a, b], added_first))
}

/// A dot product with a scaled vector need not wait for the scale.
fn scaled_once<'b>(a: Val<'b>, b: Val<'b>) -> Option<Val<'b>> {
    // Finds `(x * scale) * y` for which `rule` holds.
    fn nested<'b, R>(term: Val<'b>, rule: impl Fn(Val<'b>, [Val<'b>; 2]) -> Option<R>) -> Option<R> {
        either_way(operands(term, FMul)?, |inner, y| either_way(operands(inner, FMul)?, |x, scale| rule(scale, [x, y])))
    }
    nested(b, |scale, [x, y]| {
        let outer = || either_way(operands(a, FMul)?, |rest, other| same(other, scale).then_some(rest));
        let rest = outer().or_else(|| nested(a, |other, [x, y]| same(other, scale).then(|| x * y)))?;
        Some((rest + x * y) * scale)
    })
}

/// Every product then has something to be added to.
fn added_first<'b>(sum: Val<'b>, addend: Val<'b>) -> Option<Val<'b>> {
    let (mut rest, mut products) = (Some(sum).filter(|_| is_given(addend))?, Vec::new());
    while let Some([earlier, last]) = operands(rest, FAdd).filter(|_| products.len() + 1 < MAX_PRODUCTS) {
        products.push(last);
        rest = earlier;
    }
    products.push(rest);
    let suits = products.len() > 1 && products.iter().all(|&product| operands(product, FMul).is_some());
    suits.then(|| products.into_iter().rfold(addend, |sum, product| sum + product))
}
