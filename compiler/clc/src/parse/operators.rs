//! The types of operators' operands and results.

use tepui_builtins::{Scalar, Shape};
use tepui_syntax::{Diagnostic, Punct, Result, Span, bail};

use super::Parser;
use super::convert::promoted;
use crate::tree::{Expr, ExprId, Node};
use crate::types::{Flags, Kind, with_sign};

fn mask_of(shape: Shape) -> Kind {
    Kind::vector(with_sign(shape.scalar, true), shape.width)
}

/// Vectors are not promoted.
fn promoted_shape(shape: Shape) -> Shape {
    Shape { scalar: if shape.width == 1 { promoted(shape.scalar) } else { shape.scalar }, ..shape }
}

impl Parser<'_> {
    /// `+`, `-`, `~` or `!`.
    pub(super) fn unary_operator(&mut self, op: Punct, operand: ExprId, span: Span) -> Result<ExprId> {
        let operand = self.value(operand)?;
        let kind = self.tree.kind(operand);
        if op == Punct::Not && kind.is_vector() {
            return self.test_vector(Punct::Equal, operand);
        }
        if op == Punct::Not {
            let truth = self.truth(operand)?;
            let result = self.push(Node::Not(truth), Kind::Bool, span)?;
            return self.convert(result, Kind::INT);
        }
        let Some(shape) = kind.shape().filter(|shape| op != Punct::Tilde || !shape.scalar.is_float()) else {
            bail!(span, "`{}` cannot take {}", op.text(), self.describe(kind));
        };
        let kind = Kind::Number(promoted_shape(shape));
        let operand = self.convert(operand, kind)?;
        match op {
            Punct::Minus => self.push(Node::Negate(operand), kind, span),
            Punct::Tilde => self.push(Node::Not(operand), kind, span),
            _ => Ok(operand),
        }
    }

    /// Compares with zero.
    fn test_vector(&mut self, op: Punct, vector: ExprId) -> Result<ExprId> {
        let zero = self.push(Node::Constant(0), self.tree.kind(vector), self.span(vector))?;
        self.binary_operator(op, vector, zero)
    }

    #[cold]
    fn wrong_operands(&self, op: &str, left: ExprId, right: ExprId) -> Box<Diagnostic> {
        let [a, b] = [left, right].map(|id| self.describe(self.tree.kind(id)));
        Diagnostic::error(self.span(left).to(self.span(right)), format_args!("`{op}` cannot take {a} and {b}"))
    }

    pub(super) fn binary_operator(&mut self, op: Punct, left: ExprId, right: ExprId) -> Result<ExprId> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        let (a, b, span) = (self.tree.kind(left), self.tree.kind(right), self.span(left).to(self.span(right)));
        let is_logical = matches!(op, Punct::AndAnd | Punct::OrOr);
        if is_logical && a.is_scalar() && b.is_scalar() {
            return self.logical(op == Punct::AndAnd, left, right, span);
        }
        if !is_logical && (a.is_pointer() || b.is_pointer()) {
            return self.pointer_operator(op, left, right, span);
        }
        let is_shift = matches!(op, Punct::Shl | Punct::Shr);
        let shape = match (a.shape(), b.shape()) {
            (Some(a), Some(b)) if is_shift => {
                (!b.scalar.is_float() && (b.width == 1 || b.width == a.width)).then_some(promoted_shape(a))
            }
            _ => self.common_shape(left, right),
        };
        let needs_integers = is_shift || matches!(op, Punct::Percent | Punct::And | Punct::Or | Punct::Xor);
        let Some(shape) = shape.filter(|shape| op != Punct::XorXor && !(needs_integers && shape.scalar.is_float()))
        else {
            return Err(self.wrong_operands(op.text(), left, right));
        };
        let (left, right) = (self.convert(left, Kind::Number(shape))?, self.convert(right, Kind::Number(shape))?);
        if is_logical {
            let (left, right) = (self.test_vector(Punct::NotEqual, left)?, self.test_vector(Punct::NotEqual, right)?);
            return self.binary_operator(if op == Punct::AndAnd { Punct::And } else { Punct::Or }, left, right);
        }
        let node = Node::Binary(op, left, right);
        match op.gives_truth() {
            false => self.push(node, Kind::Number(shape), span),
            true if shape.width > 1 => self.push(node, mask_of(shape), span),
            true => self.push(node, Kind::Bool, span).and_then(|result| self.convert(result, Kind::INT)),
        }
    }

    fn logical(&mut self, is_and: bool, left: ExprId, right: ExprId, span: Span) -> Result<ExprId> {
        let (left, right) = (self.truth(left)?, self.truth(right)?);
        let decided = self.push(Node::Constant((!is_and).into()), Kind::Bool, span)?;
        let (then, other) = if is_and { (right, decided) } else { (decided, right) };
        let result = self.choose(left, then, other, span)?;
        self.convert(result, Kind::INT)
    }

    /// It is a constant if its condition and the branch that is taken are.
    fn choose(&mut self, condition: ExprId, then: ExprId, other: ExprId, span: Span) -> Result<ExprId> {
        let [fixed, first, second] = [condition, then, other].map(|id| self.tree.exprs[id].is_constant);
        if fixed
            && first != second
            && let Some(holds) = self.evaluate(condition)
        {
            return Ok(if holds != 0 { then } else { other });
        }
        self.push(Node::Choose(condition, then, other), self.tree.kind(then), span)
    }

    /// The size of what a pointer points to. That of `void` is GNU's.
    fn stride(&self, pointer: ExprId) -> Result<i32> {
        match self.tree.types.pointee(self.tree.kind(pointer)) {
            Some(to) if to.kind != Kind::Void => Ok(self.complete(to, self.span(pointer))?.size as i32),
            _ => Ok(1),
        }
    }

    pub(super) fn offset(&mut self, pointer: ExprId, index: ExprId, stride: i32, span: Span) -> Result<ExprId> {
        let index = self.convert(index, self.size_kind())?;
        self.push(Node::Offset(pointer, index, stride), self.tree.kind(pointer), span)
    }

    fn pointer_operator(&mut self, op: Punct, left: ExprId, right: ExprId, span: Span) -> Result<ExprId> {
        let (a, b) = (self.tree.kind(left), self.tree.kind(right));
        match op {
            Punct::Plus if b.is_integer() => self.offset(left, right, self.stride(left)?, span),
            Punct::Plus if a.is_integer() => self.offset(right, left, self.stride(right)?, span),
            Punct::Minus if b.is_integer() => self.offset(left, right, -self.stride(left)?, span),
            Punct::Minus if a.is_pointer() && self.tree.types.compatible(a, b) => {
                let kind = Kind::scalar(with_sign(self.tree.types.size, true));
                let bytes = self.push(Node::Binary(op, left, right), kind, span)?;
                let stride = self.push(Node::Constant(self.stride(left)? as u64), kind, span)?;
                self.binary_operator(Punct::Slash, bytes, stride)
            }
            _ if op.gives_truth() && op != Punct::XorXor => {
                let Some(kind) = self.common_pointer(left, right) else {
                    return Err(self.wrong_operands(op.text(), left, right));
                };
                let node = Node::Binary(op, self.convert(left, kind)?, self.convert(right, kind)?);
                self.push(node, Kind::Bool, span).and_then(|result| self.convert(result, Kind::INT))
            }
            _ => Err(self.wrong_operands(op.text(), left, right)),
        }
    }

    /// The type of the operand that the other converts to best.
    fn common_pointer(&self, left: ExprId, right: ExprId) -> Option<Kind> {
        let choices = [(right, left), (left, right)].into_iter().filter_map(|(from, to)| {
            let kind = Some(self.tree.kind(to)).filter(|kind| kind.is_pointer())?;
            Some((self.fit(from, kind)?, self.is_null(to), kind))
        });
        choices.min_by_key(|&(fit, is_null, _)| (is_null, fit)).map(|choice| choice.2)
    }

    pub(super) fn conditional_operator(&mut self, condition: ExprId, then: ExprId, other: ExprId) -> Result<ExprId> {
        let (condition, then, other) = (self.value(condition)?, self.value(then)?, self.value(other)?);
        let (a, b, span) = (self.tree.kind(then), self.tree.kind(other), self.span(condition).to(self.span(other)));
        let mask = self.tree.kind(condition).shape().filter(|shape| shape.width > 1);
        let kind = match (self.common_shape(then, other), mask) {
            (Some(shape), Some(mask)) => {
                // Two scalars are spread, without being promoted.
                let narrow = self.tree.types.component(a).max(self.tree.types.component(b));
                let scalar = if shape.width == 1 && narrow.ty() == mask.scalar.ty() { narrow } else { shape.scalar };
                let sizes_agree = scalar.ty().bits() == mask.scalar.ty().bits();
                if mask.scalar.is_float() || !sizes_agree || shape.width > 1 && shape.width != mask.width {
                    let mask = self.describe(Kind::Number(mask));
                    bail!(span, "{mask} cannot choose among {}", self.describe(Kind::Number(shape)));
                }
                Some(Kind::vector(scalar, mask.width))
            }
            (Some(shape), None) => Some(Kind::Number(shape)),
            (None, Some(_)) => None,
            _ if a == Kind::Void || b == Kind::Void => Some(Kind::Void),
            _ if a == b => Some(a),
            _ => self.common_pointer(then, other),
        };
        let Some(kind) = kind else { return Err(self.wrong_operands("?:", then, other)) };
        let condition = if mask.is_some() { condition } else { self.truth(condition)? };
        let (then, other) = (self.convert(then, kind)?, self.convert(other, kind)?);
        self.choose(condition, then, other, span)
    }

    /// What a [`Node::Hold`] of `id` will give.
    pub(super) fn held(&mut self, id: ExprId, level: u8) -> Result<ExprId> {
        let Expr { ty, span, is_lvalue, .. } = self.tree.exprs[id];
        let held = self.push(Node::Held(level), ty, span)?;
        self.tree.exprs[held].is_lvalue = is_lvalue;
        Ok(held)
    }

    pub(super) fn hold(&mut self, held: ExprId, body: ExprId) -> Result<ExprId> {
        self.push(Node::Hold(held, body), self.tree.kind(body), self.span(held).to(self.span(body)))
    }

    fn modify(&mut self, place: ExprId) -> Result<Kind> {
        let Expr { ty, span, is_lvalue, .. } = self.tree.exprs[place];
        if !is_lvalue || matches!(ty.kind, Kind::Array(..)) {
            bail!(span, "this cannot be assigned to");
        }
        if ty.is_read_only() || self.holds(ty).contains(Flags::CONST) {
            bail!(span, "this is read-only");
        }
        self.complete(ty, span)?;
        if let Some(variable) = self.root(place) {
            self.tree.variables[variable].is_assigned = true;
        }
        Ok(ty.kind)
    }

    pub(super) fn assign(&mut self, place: ExprId, value: ExprId) -> Result<ExprId> {
        let kind = self.modify(place)?;
        let value = self.assignable(value, kind)?;
        self.push(Node::Assign(value, place), kind, self.span(place).to(self.span(value)))
    }

    /// `place op= operand`. The operand is evaluated first, since it may change what is in the place.
    pub(super) fn update(&mut self, op: Punct, place: ExprId, operand: ExprId) -> Result<ExprId> {
        self.modify(place)?;
        let operand = self.value(operand)?;
        let is_constant = self.tree.exprs[operand].is_constant;
        let (target, change) = (self.held(place, 0)?, if is_constant { operand } else { self.held(operand, 1)? });
        let new = self.binary_operator(op, target, change)?;
        let store = self.assign(target, new)?;
        let whole = self.hold(place, store)?;
        if is_constant { Ok(whole) } else { self.hold(operand, whole) }
    }

    /// `++` or `--`.
    pub(super) fn increment(&mut self, op: Punct, place: ExprId, gives_old: bool, span: Span) -> Result<ExprId> {
        let op = if op == Punct::Increment { Punct::Plus } else { Punct::Minus };
        let one = self.push(Node::Constant(1), Kind::scalar(Scalar::Char), span)?;
        if !gives_old {
            return self.update(op, place, one);
        }
        let kind = self.modify(place)?;
        let read = self.held(place, 0)?;
        let read = self.value(read)?;
        let (target, old) = (self.held(place, 1)?, self.held(read, 0)?);
        let new = self.binary_operator(op, old, one)?;
        let store = self.assign(target, new)?;
        let result = self.push(Node::Sequence(store, old), kind, span)?;
        let inner = self.hold(read, result)?;
        self.hold(place, inner)
    }
}
