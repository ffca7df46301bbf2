//! What operators and constructors mean, as IR.
//!
//! The IR's builder folds constants, so this same code evaluates constant expressions.

pub mod scalar;

use std::ops::Deref;

use smallvec::SmallVec;
use tepui_ir::{Builder, Val};

use crate::tree::{BinaryOp, ExprId, ExprKind, Tree, UnaryOp};
use crate::types::{Shape, Type};

/// All the scalars of a value. It is on the heap to keep the frames of recursive walks small.
pub type Scalars<'b> = Vec<Val<'b>>;

pub struct Operand<'b> {
    pub ty: Type,
    pub scalars: Scalars<'b>,
}

pub type Operands<'b> = SmallVec<[Operand<'b>; 2]>;

impl<'b> Deref for Operand<'b> {
    type Target = [Val<'b>];

    fn deref(&self) -> &Self::Target {
        &self.scalars
    }
}

impl<'b> Operand<'b> {
    pub fn shape(&self) -> Shape {
        self.ty.shape().expect("the operand was checked to be numeric")
    }

    /// One component. A scalar stands for all.
    pub fn broadcast(&self, at: usize) -> Val<'b> {
        self[at.min(self.len() - 1)]
    }
}

pub fn one(value: Val) -> Scalars {
    vec![value]
}

pub fn reduce<'b>(values: impl Iterator<Item = Val<'b>>, join: fn(Val<'b>, Val<'b>) -> Val<'b>) -> Val<'b> {
    values.reduce(join).expect("a value has a scalar")
}

pub fn sum<'b>(terms: impl Iterator<Item = Val<'b>>) -> Val<'b> {
    reduce(terms, |sum, term| sum + term)
}

pub fn transpose<'b>(matrix: &[Val<'b>], rows: usize) -> Scalars<'b> {
    (0..rows).flat_map(|row| matrix[row..].iter().step_by(rows).copied()).collect()
}

pub fn swizzle<'b>(vector: &[Val<'b>], components: &[u8]) -> Scalars<'b> {
    components.iter().map(|&component| vector[usize::from(component)]).collect()
}

/// With both operands evaluated, so `&&` and `||` take no short cut.
pub fn binary<'b>(op: BinaryOp, left: &Operand<'b>, right: &Operand<'b>) -> Scalars<'b> {
    let pairs = || left.iter().zip(right.iter());
    match op {
        BinaryOp::Sequence => right.to_vec(),
        BinaryOp::Equal => one(reduce(pairs().map(|(&a, &b)| scalar::equal(a, b)), |a, b| a & b)),
        BinaryOp::NotEqual => one(reduce(pairs().map(|(&a, &b)| scalar::differ(a, b)), |a, b| a | b)),
        BinaryOp::Mul if left.shape().multiplies_as_matrix(right.shape()) => {
            let inner = usize::from(right.shape().rows);
            let rows = left.len() / inner;
            let element = |column: &[Val<'b>], row| sum((0..inner).map(|at| left[at * rows + row] * column[at]));
            right.chunks(inner).flat_map(|column| (0..rows).map(move |row| element(column, row))).collect()
        }
        _ => {
            let component = |at| scalar::binary(op, left.shape().scalar, left.broadcast(at), right.broadcast(at));
            (0..left.len().max(right.len())).map(component).collect()
        }
    }
}

pub fn construct<'b>(ty: Type, arguments: &[Operand<'b>]) -> Scalars<'b> {
    let Some(shape) = ty.shape() else {
        return arguments.iter().flat_map(|argument| argument.iter().copied()).collect();
    };
    let given = arguments.iter().flat_map(|argument| {
        argument.iter().map(move |&value| scalar::convert(value, argument.shape().scalar, shape.scalar))
    });
    let (rows, count) = (usize::from(shape.rows), shape.components());
    let given: Scalars = given.take(count.max(if shape.is_matrix() { 16 } else { 0 })).collect();
    let by_position =
        |element: &dyn Fn(usize, usize) -> Val<'b>| (0..count).map(|at| element(at / rows, at % rows)).collect();
    match arguments {
        [only] if only.len() == 1 && shape.is_matrix() => {
            by_position(&|column, row| if column == row { given[0] } else { given[0].like(0) })
        }
        [only] if only.len() == 1 => vec![given[0]; count],
        [only] if only.shape().is_matrix() && shape.is_matrix() => by_position(&|column, row| {
            let kept = given.chunks(only.shape().rows.into()).nth(column).and_then(|column| column.get(row));
            kept.copied().unwrap_or_else(|| given[0].like(i32::from(column == row)))
        }),
        _ => given[..count].to_vec(),
    }
}

/// The value of an expression that does nothing but compute, given its operands.
pub fn apply<'b>(kind: &ExprKind, ty: Type, operands: &[Operand<'b>]) -> Scalars<'b> {
    match *kind {
        ExprKind::Swizzle(_, components) => swizzle(&operands[0], components.as_slice()),
        ExprKind::Unary(UnaryOp::Plus, _) => operands[0].to_vec(),
        ExprKind::Unary(UnaryOp::Negate, _) => operands[0].iter().map(|&value| -value).collect(),
        ExprKind::Unary(UnaryOp::Not, _) => operands[0].iter().map(|&value| !value).collect(),
        ExprKind::Binary(op, ..) => binary(op, &operands[0], &operands[1]),
        ExprKind::Construct(_) => construct(ty, operands),
        ExprKind::BuiltIn(overload, _) => overload.apply(operands),
        ExprKind::Texture(lookup, _) => lookup.apply(operands),
        _ => unreachable!("{kind:?} does more than compute"),
    }
}

/// The scalars of a constant expression.
pub fn constant<'b>(builder: &'b Builder, tree: &Tree, expr: ExprId) -> Operand<'b> {
    let (ty, bits) = (tree.exprs[expr].ty, tree.constant(expr).expect("the expression is constant"));
    let mut scalars = Scalars::with_capacity(bits.len());
    tree.types.for_each_scalar(ty, &mut |scalar| {
        scalars.push(builder.constant(scalar::ir_type(scalar), bits[scalars.len()].into()));
    });
    Operand { ty, scalars }
}

/// The bits of [`apply`], for constant operands.
pub fn fold(tree: &Tree, kind: &ExprKind, ty: Type, operands: &[ExprId]) -> Vec<u32> {
    let builder = Builder::new();
    let operands: Operands = operands.iter().map(|&operand| constant(&builder, tree, operand)).collect();
    apply(kind, ty, &operands).iter().map(|value| value.constant().expect("constants fold") as u32).collect()
}
