//! The built-in functions that are too long for their table.

use std::f32::consts::{LN_2, LOG2_E};

use tepui_ir::{Alu, Precision, Val};

use crate::Scalar;
use crate::math::{self, Operand, Scalars};

pub fn alu<'b>(op: Alu, arguments: &[Val<'b>]) -> Val<'b> {
    arguments[0].builder().alu(op, arguments)
}

/// Keeps inexact rewrites from what `compute` builds beside `x`.
pub fn exactly<'b>(x: Val<'b>, compute: impl FnOnce() -> Val<'b>) -> Val<'b> {
    let precision = x.builder().set_precision(Precision::Exact);
    let result = compute();
    x.builder().set_precision(precision);
    result
}

pub fn exp(x: Val) -> Val {
    (x * LOG2_E).exp2()
}

pub fn tanh(x: Val) -> Val {
    // Beyond 10 the result rounds to 1, and the exponential would soon overflow.
    let power = exp(x.clamp(-10.0, 10.0) * 2.0);
    (power - 1.0) / (power + 1.0)
}

pub fn asinh(x: Val) -> Val {
    // From the magnitude, because the sum would cancel for a negative argument.
    let magnitude = (x.abs() + (x * x + 1.0).sqrt()).log2() * LN_2;
    x.lt(0.0).select(-magnitude, magnitude)
}

pub fn sign(x: Val) -> Val {
    x.gt(0).select(x.like(1), x.lt(0).select(x.like(-1), 0))
}

pub fn modulo<'b>(x: Val<'b>, y: Val<'b>) -> Val<'b> {
    // A multiplication by the reciprocal can fall just short of a whole quotient, and `mod(y, y)` would be `y`.
    let quotient = exactly(x, || x / y);
    x - y * quotient.floor()
}

pub fn modf<'b>(x: &[Val<'b>]) -> Scalars<'b> {
    let wholes: Scalars = x.iter().map(|x| x.trunc()).collect();
    let mut results = difference(x, &wholes);
    results.extend(wholes);
    results
}

pub fn min<'b>(x: Val<'b>, y: Val<'b>, scalar: Scalar) -> Val<'b> {
    if scalar == Scalar::Uint { x.apply(Alu::UMin, y) } else { x.min(y) }
}

pub fn max<'b>(x: Val<'b>, y: Val<'b>, scalar: Scalar) -> Val<'b> {
    if scalar == Scalar::Uint { x.apply(Alu::UMax, y) } else { x.max(y) }
}

/// The least or the greatest, or whichever is not a NaN. Desktop programs rely on that, though GLSL does not promise it.
pub fn ignoring_nan<'b>(op: Alu, x: Val<'b>, y: Val<'b>) -> Val<'b> {
    // Where one is a NaN, the operation gives its second operand.
    let is_number = |value: Val| value.constant().is_some_and(|bits| !f32::from_bits(bits as u32).is_nan());
    match (is_number(x), is_number(y)) {
        (_, true) => x.apply(op, y),
        (true, _) => y.apply(op, x),
        _ => x.apply(op, exactly(y, || y.equals(y)).select(y, x)),
    }
}

pub fn smoothstep<'b>(low: Val<'b>, high: Val<'b>, x: Val<'b>) -> Val<'b> {
    let t = ((x - low) / (high - low)).saturate();
    t * t * (3.0 - 2.0 * t)
}

/// Tests on these bits survive the rewrites that assume real numbers.
pub fn magnitude_bits(x: Val) -> Val {
    x.bits() & i32::MAX
}

pub fn dot<'b>(x: &[Val<'b>], y: &[Val<'b>]) -> Val<'b> {
    math::sum(x.iter().zip(y).map(|(&x, &y)| x * y))
}

pub fn difference<'b>(x: &[Val<'b>], y: &[Val<'b>]) -> Scalars<'b> {
    x.iter().zip(y).map(|(&x, &y)| x - y).collect()
}

pub fn length<'b>(x: &[Val<'b>]) -> Val<'b> {
    if let [only] = x { only.abs() } else { dot(x, x).sqrt() }
}

pub fn normalize<'b>(x: &[Val<'b>]) -> Scalars<'b> {
    if let &[only] = x {
        return math::one(sign(only));
    }
    let scale = dot(x, x).rsqrt();
    x.iter().map(|&x| x * scale).collect()
}

pub fn cross<'b>(x: &[Val<'b>], y: &[Val<'b>]) -> Scalars<'b> {
    [(1, 2), (2, 0), (0, 1)].into_iter().map(|(i, j)| x[i] * y[j] - y[i] * x[j]).collect()
}

pub fn face_forward<'b>(normal: &[Val<'b>], incident: &[Val<'b>], reference: &[Val<'b>]) -> Scalars<'b> {
    let facing = dot(reference, incident).lt(0.0);
    normal.iter().map(|&n| facing.select(n, -n)).collect()
}

pub fn reflect<'b>(incident: &[Val<'b>], normal: &[Val<'b>]) -> Scalars<'b> {
    let twice = dot(normal, incident) * 2.0;
    incident.iter().zip(normal).map(|(&i, &n)| i - twice * n).collect()
}

pub fn refract<'b>(incident: &[Val<'b>], normal: &[Val<'b>], eta: Val<'b>) -> Scalars<'b> {
    let cosine = dot(normal, incident);
    let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    let (reflected, along_normal) = (k.lt(0.0), eta * cosine + k.sqrt());
    incident.iter().zip(normal).map(|(&i, &n)| reflected.select(k.like(0.0), eta * i - along_normal * n)).collect()
}

pub fn outer_product<'b>(column: &[Val<'b>], row: &[Val<'b>]) -> Scalars<'b> {
    row.iter().flat_map(|&r| column.iter().map(move |&c| c * r)).collect()
}

/// The determinant of the columns and rows whose bits are set, by expansion along the first column.
/// Value numbering merges the minors that recur.
fn minor<'b>(matrix: &Operand<'b>, columns: u32, rows: u32) -> Val<'b> {
    let size = usize::from(matrix.shape().rows);
    let column = &matrix[columns.trailing_zeros() as usize * size..];
    let other_columns = columns & (columns - 1);
    if other_columns == 0 {
        return column[rows.trailing_zeros() as usize];
    }
    let terms = (0..size).filter(|row| rows >> row & 1 == 1);
    let terms = terms.map(|row| column[row] * minor(matrix, other_columns, rows & !(1 << row)));
    let signed =
        terms.enumerate().reduce(|(_, sum), (at, term)| (at, if at % 2 == 0 { sum + term } else { sum - term }));
    signed.expect("a minor has a row").1
}

pub fn determinant<'b>(matrix: &Operand<'b>) -> Val<'b> {
    let all = (1 << matrix.shape().rows) - 1;
    minor(matrix, all, all)
}

pub fn inverse<'b>(matrix: &Operand<'b>) -> Scalars<'b> {
    let size = u32::from(matrix.shape().rows);
    let without = |index: u32| ((1 << size) - 1) & !(1 << index);
    let scale = 1.0 / determinant(matrix);
    let scales = [scale, -scale];
    let element = |column, row| minor(matrix, without(row), without(column)) * scales[(column + row) as usize % 2];
    (0..size * size).map(|at| element(at / size, at % size)).collect()
}
