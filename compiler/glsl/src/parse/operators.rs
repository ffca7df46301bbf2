//! The types that operators take and give.

use tepui_syntax::{Punct, Result, Span, bail};

use super::Parser;
use crate::Scalar;
use crate::tree::{BinaryOp, ExprId, ExprKind, UnaryOp};
use crate::types::{Shape, Type};
use crate::version::Feature;

/// `punct` must have a precedence, or be a compound assignment.
fn binary_operator(punct: Punct) -> BinaryOp {
    match punct {
        Punct::Plus | Punct::PlusAssign => BinaryOp::Add,
        Punct::Minus | Punct::MinusAssign => BinaryOp::Sub,
        Punct::Star | Punct::StarAssign => BinaryOp::Mul,
        Punct::Slash | Punct::SlashAssign => BinaryOp::Div,
        Punct::Percent | Punct::PercentAssign => BinaryOp::Rem,
        Punct::Shl | Punct::ShlAssign => BinaryOp::Shl,
        Punct::Shr | Punct::ShrAssign => BinaryOp::Shr,
        Punct::And | Punct::AndAssign => BinaryOp::BitAnd,
        Punct::Or | Punct::OrAssign => BinaryOp::BitOr,
        Punct::Xor | Punct::XorAssign => BinaryOp::BitXor,
        Punct::Less => BinaryOp::Less,
        Punct::LessEqual => BinaryOp::LessEqual,
        Punct::Greater => BinaryOp::Greater,
        Punct::GreaterEqual => BinaryOp::GreaterEqual,
        Punct::Equal => BinaryOp::Equal,
        Punct::NotEqual => BinaryOp::NotEqual,
        Punct::AndAnd => BinaryOp::And,
        Punct::OrOr => BinaryOp::Or,
        Punct::XorXor => BinaryOp::Xor,
        _ => unreachable!("`{}` is not a binary operator", punct.text()),
    }
}

pub fn is_assignment(punct: Punct) -> bool {
    punct.precedence().is_none() && punct.text().ends_with('=')
}

/// Equal shapes, or a scalar and anything.
fn componentwise(left: Shape, right: Shape) -> Option<Shape> {
    match (left.is_scalar(), right.is_scalar()) {
        _ if left.scalar != right.scalar => None,
        (true, _) => Some(right),
        (_, true) => Some(left),
        _ => (left == right).then_some(left),
    }
}

/// The product of linear algebra, in which a vector on the left is a row.
fn product(left: Shape, right: Shape) -> Option<Shape> {
    if left.scalar != right.scalar {
        None
    } else if left.is_matrix() {
        (left.columns == right.rows).then_some(Shape { rows: left.rows, ..right })
    } else {
        (left.rows == right.rows).then_some(Shape { rows: right.columns, ..left })
    }
}

fn numeric_result(op: BinaryOp, left: Shape, right: Shape) -> Option<Shape> {
    let boolean = Shape { scalar: Scalar::Bool, columns: 1, rows: 1 };
    let integers = left.scalar.is_integer() && right.scalar.is_integer();
    match op {
        BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => (left == boolean && right == boolean).then_some(boolean),
        _ if left.scalar == Scalar::Bool => None,
        BinaryOp::Mul if left.multiplies_as_matrix(right) => product(left, right),
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div => componentwise(left, right),
        BinaryOp::Rem | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => {
            componentwise(left, right).filter(|_| integers)
        }
        BinaryOp::Shl | BinaryOp::Shr => (integers && (right.is_scalar() || left.rows == right.rows)).then_some(left),
        _ => (left == right && left.is_scalar()).then_some(boolean),
    }
}

impl Parser<'_> {
    #[inline(never)]
    pub(super) fn binary(&mut self, punct: Punct, left: ExprId, right: ExprId, span: Span) -> Result<ExprId> {
        let right = self.convert_operand(punct, right, left)?;
        let left = self.convert_operand(punct, left, right)?;
        let ty = self.binary_type(punct, self.ty(left), self.ty(right), span)?;
        self.add(ExprKind::Binary(binary_operator(punct), left, right), ty, self.span(left).to(self.span(right)))
    }

    /// A shift's operands need not agree.
    fn convert_operand(&mut self, punct: Punct, operand: ExprId, other: ExprId) -> Result<ExprId> {
        let is_shift = matches!(punct, Punct::Shl | Punct::Shr | Punct::ShlAssign | Punct::ShrAssign);
        if is_shift { Ok(operand) } else { self.convert_like(operand, other) }
    }

    fn binary_type(&self, punct: Punct, left: Type, right: Type, span: Span) -> Result<Type> {
        use BinaryOp::{BitAnd, BitOr, BitXor, Equal, NotEqual, Rem, Shl, Shr};
        let op = binary_operator(punct);
        if matches!(op, Rem | Shl | Shr | BitAnd | BitOr | BitXor) {
            self.require(Feature::INTEGER_OPERATORS, span)?;
        }
        let result = if matches!(op, Equal | NotEqual) {
            self.check_copyable(left, span)?;
            (left == right && left != Type::Void).then_some(Type::BOOL)
        } else {
            left.shape().zip(right.shape()).and_then(|(left, right)| numeric_result(op, left, right)).map(Type::from)
        };
        let Some(result) = result else {
            bail!(
                span,
                "`{}` does not apply to `{}` and `{}`",
                punct.text(),
                self.type_name(left),
                self.type_name(right)
            );
        };
        Ok(result)
    }

    /// Checks that the operand of `punct` is numeric, with scalars that `fits` accepts.
    fn check_operand(&self, punct: Punct, operand: ExprId, span: Span, fits: impl Fn(Shape) -> bool) -> Result<()> {
        if !self.ty(operand).shape().is_some_and(fits) {
            bail!(span, "`{}` does not apply to `{}`", punct.text(), self.type_name(self.ty(operand)));
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn prefix(&mut self, punct: Punct, operand: ExprId, span: Span) -> Result<ExprId> {
        if punct == Punct::Tilde {
            self.require(Feature::INTEGER_OPERATORS, span)?;
        }
        self.check_operand(punct, operand, span, |shape| match punct {
            Punct::Not => Type::from(shape) == Type::BOOL,
            Punct::Tilde => shape.scalar.is_integer(),
            _ => shape.scalar != Scalar::Bool,
        })?;
        let op = match punct {
            Punct::Plus => UnaryOp::Plus,
            Punct::Minus => UnaryOp::Negate,
            _ => UnaryOp::Not,
        };
        self.add(ExprKind::Unary(op, operand), self.ty(operand), span.to(self.span(operand)))
    }

    #[inline(never)]
    pub(super) fn step(&mut self, punct: Punct, target: ExprId, yields_old: bool, span: Span) -> Result<ExprId> {
        self.check_operand(punct, target, span, |shape| shape.scalar != Scalar::Bool)?;
        self.mark_written(target)?;
        let op = if punct == Punct::Increment { BinaryOp::Add } else { BinaryOp::Sub };
        self.add(ExprKind::Step { target, op, yields_old }, self.ty(target), span.to(self.span(target)))
    }

    #[inline(never)]
    pub(super) fn assign(&mut self, target: ExprId, punct: Punct, value: ExprId, span: Span) -> Result<ExprId> {
        self.mark_written(target)?;
        let (ty, value) = (self.ty(target), self.convert_operand(punct, value, target)?);
        let op = (punct != Punct::Assign).then(|| binary_operator(punct));
        let stored = if op.is_some() { self.binary_type(punct, ty, self.ty(value), span)? } else { self.ty(value) };
        if stored != ty {
            bail!(span, "`{}` cannot be assigned to `{}`", self.type_name(stored), self.type_name(ty));
        }
        self.check_copyable(ty, span)?;
        self.add(ExprKind::Assign { target, op, value }, ty, self.span(target).to(self.span(value)))
    }

    #[inline(never)]
    pub(super) fn choose(&mut self, condition: ExprId, if_true: ExprId, if_false: ExprId) -> Result<ExprId> {
        self.check_condition(condition)?;
        let if_true = self.convert_like(if_true, if_false)?;
        let if_false = self.convert_like(if_false, if_true)?;
        let (ty, other) = (self.ty(if_true), self.ty(if_false));
        let span = self.span(condition).to(self.span(if_false));
        if ty != other {
            bail!(span, "the branches of `?:` differ: `{}` and `{}`", self.type_name(ty), self.type_name(other));
        }
        self.check_copyable(ty, span)?;
        self.add(ExprKind::Conditional(condition, if_true, if_false), ty, span)
    }
}
