//! Inexact rewrites that shorten chains of dependent instructions, which cost a group each.
//!
//! ```text
//! ((a * x + b * y) + c * z) + uniform    =>    ((uniform + a * x) + b * y) + c * z
//! ```
//!
//! Each looks only at its own expression, before anything is unrolled, so position stays invariant.

use tepui_ir::{Alu, Op, Precision, Shader, Val};

use crate::legalize::expand_all;
use crate::r600::too_large;
use crate::translator::Result;

/// The longest sum that is reordered: that of a matrix's row.
const MAX_PRODUCTS: usize = 4;

pub(in crate::r600) fn reorder(shader: &mut Shader) -> Result {
    tepui_opt::expose_expressions(&mut shader.module).map_err(too_large)?;
    expand_all(shader.module.main_mut(), |op, _, args| match (op, args) {
        _ if args[0].builder().precision() != Precision::Relaxed => None,
        (Alu::FAdd, &[a, b]) => added_first(a, b).or_else(|| added_first(b, a)),
        _ => None,
    });
    Ok(())
}

fn operands(value: Val<'_>, op: Alu) -> Option<[Val<'_>; 2]> {
    let (b, raw) = (value.builder(), value.builder().raw());
    let inst = raw.function.inst_of(value.value)?;
    (inst.op == Op::Alu(op) && inst.precision == Precision::Relaxed)
        .then(|| [0, 1].map(|index| b.val(inst.args[index])))
}

/// Whether a value is there from the start.
fn is_given(value: Val<'_>) -> bool {
    let function = &value.builder().raw().function;
    function.constant_of(value.value).is_some()
        || function.inst_of(value.value).is_some_and(|inst| matches!(inst.op, Op::Load(_)))
}

fn added_first<'b>(sum: Val<'b>, addend: Val<'b>) -> Option<Val<'b>> {
    let (mut rest, mut products) = (Some(sum).filter(|_| is_given(addend))?, Vec::new());
    while let Some([earlier, last]) = operands(rest, Alu::FAdd).filter(|_| products.len() < MAX_PRODUCTS) {
        products.push(last);
        rest = earlier;
    }
    products.push(rest);
    let suits = products.len() > 1 && products.iter().all(|&product| operands(product, Alu::FMul).is_some());
    suits.then(|| products.into_iter().rfold(addend, |sum, product| sum + product))
}
