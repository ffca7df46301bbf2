//! Conversions, implicit and explicit.

use tepui_builtins::{Scalar, Shape};
use tepui_syntax::{Diagnostic, Result, Span, bail};

use super::Parser;
use crate::AddressSpace;
use crate::tree::{Expr, ExprId, Node};
use crate::types::{Flags, Kind, Type};

/// How well a value suits a type, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    Promoted,
    Converted,
    Spread,
    /// It is allowed with a warning.
    Doubtful,
}

pub fn promoted(scalar: Scalar) -> Scalar {
    scalar.max(Scalar::Int)
}

impl Parser<'_> {
    /// Reads an lvalue, and makes a pointer of an array.
    pub(super) fn value(&mut self, id: ExprId) -> Result<ExprId> {
        let Expr { node, ty, span, is_lvalue, .. } = self.tree.exprs[id];
        match ty.kind {
            Kind::Array(element, _) => self.address(id, ty.qualify(self.tree.types.get(element)), span),
            _ if !is_lvalue => Ok(id),
            Kind::Record(_) => {
                self.complete(ty, span)?;
                self.push(Node::Member(id, 0), ty.kind, span)
            }
            Kind::Void => self.push(Node::Convert(id, None), ty.kind, span),
            _ => match node {
                Node::Variable(variable) if let Some(known) = self.tree.variables[variable].known => {
                    Ok(self.tree.exprs.push(Expr { span, ..self.tree.exprs[known] }))
                }
                _ => self.push(Node::Load(id), ty.kind, span),
            },
        }
    }

    /// A pointer to a place, as a pointer to `to`.
    pub(super) fn address(&mut self, place: ExprId, to: Type, span: Span) -> Result<ExprId> {
        if let Some(variable) = self.root(place) {
            self.tree.variables[variable].is_addressed = true;
        }
        let kind = self.tree.types.pointer(to, span)?;
        self.push(Node::AddressOf(place), kind, span)
    }

    /// Of a value that is known to allow it.
    pub(super) fn convert(&mut self, id: ExprId, to: Kind) -> Result<ExprId> {
        let Expr { node, ty: Type { kind: from, .. }, span, .. } = self.tree.exprs[id];
        match node {
            _ if from == to => Ok(id),
            // A comparison is a `bool` that was made an `int`.
            Node::Convert(inner, _) if to == Kind::Bool && self.tree.kind(inner) == to => Ok(inner),
            Node::Constant(bits) if from.is_integer() && to.is_integer() && to != Kind::Bool => {
                let (from, into) = (self.tree.types.component(from), self.tree.types.component(to));
                let wide = if from.is_unsigned() { bits } else { from.ty().signed(bits) as u64 };
                self.push(Node::Constant(wide & into.ty().mask()), to, span)
            }
            _ => self.push(Node::Convert(id, None), to, span),
        }
    }

    /// Zero, or zero cast to `void*`.
    pub(super) fn is_null(&self, id: ExprId) -> bool {
        match (self.tree.exprs[id].node, self.tree.types.pointee(self.tree.kind(id))) {
            (Node::Convert(inner, _), Some(to)) => to == Kind::Void.into() && self.evaluate(inner) == Some(0),
            _ => self.evaluate(id) == Some(0),
        }
    }

    /// Whether a pointer to `from` may become a pointer to `to`.
    pub(super) fn spaces_agree(&self, from: Type, to: Type) -> bool {
        // In OpenCL C 2.0, a pointer with no address space points into any but the constant one.
        let is_generic = |ty: Type| self.options.version() == 200 && ty.space.is_none();
        let either_constant = [from, to].iter().any(|ty| ty.space() == AddressSpace::Constant);
        from.space() == to.space() || (is_generic(from) || is_generic(to)) && !either_constant
    }

    /// `None` if the value cannot be assigned to the type.
    pub(super) fn fit(&self, id: ExprId, to: Kind) -> Option<Fit> {
        let (from, types) = (self.tree.kind(id), &self.tree.types);
        if from == to {
            return Some(Fit::Exact);
        }
        Some(match (from.shape(), to.shape(), types.pointee(from), types.pointee(to)) {
            (Some(Shape { width: 1, scalar }), Some(into), ..) => match (scalar, to) {
                _ if into.width > 1 => Fit::Spread,
                (_, Kind::INT) if scalar <= Scalar::Int => Fit::Promoted,
                (Scalar::Float | Scalar::Half, _) if into.scalar > scalar => Fit::Promoted,
                _ => Fit::Converted,
            },
            (.., Some(from), Some(to)) if self.spaces_agree(from, to) => {
                let dropped = (from.flags - to.flags).intersects(Flags::CONST | Flags::VOLATILE);
                match types.compatible(from.kind, to.kind) {
                    _ if dropped && from.space() != AddressSpace::Constant => Fit::Doubtful,
                    true if from.flags == to.flags && from.space() == to.space() => Fit::Exact,
                    true => Fit::Promoted,
                    false if from.kind == Kind::Void || to.kind == Kind::Void => Fit::Converted,
                    false => Fit::Doubtful,
                }
            }
            _ if (to.is_pointer() || to == Kind::Event) && self.is_null(id) => Fit::Converted,
            _ if to == Kind::Bool && from.is_pointer() || to == Kind::Sampler && from.is_integer() => Fit::Converted,
            _ if to.is_pointer() && from.is_integer() || to.is_integer() && from.is_pointer() => Fit::Doubtful,
            _ => return None,
        })
    }

    #[cold]
    pub(super) fn mismatch(&self, id: ExprId, to: Kind) -> Box<Diagnostic> {
        let message = format!("{} cannot be converted to {}", self.describe(self.tree.kind(id)), self.describe(to));
        Diagnostic::error(self.span(id), message)
    }

    /// Converts as an assignment does. Anything can be assigned to `void`, and is dropped.
    pub(super) fn assignable(&mut self, id: ExprId, to: Kind) -> Result<ExprId> {
        let id = self.value(id)?;
        match self.fit(id, to) {
            None if to != Kind::Void => return Err(self.mismatch(id, to)),
            Some(Fit::Doubtful) => {
                let (from, to) = (self.tree.kind(id), to);
                let message = match self.tree.types.compatible(from, to) {
                    true => "this drops a qualifier of what the pointer points to".into(),
                    false => format!("{} is converted to {} without a cast", self.describe(from), self.describe(to)),
                };
                self.warn(self.span(id), message);
            }
            _ => {}
        }
        self.convert(id, to)
    }

    pub(super) fn cast(&mut self, id: ExprId, to: Kind, span: Span) -> Result<ExprId> {
        let mut id = self.value(id)?;
        let from = self.tree.kind(id);
        if to != Kind::Void && self.fit(id, to).is_none() && !(from == Kind::Sampler && to.is_integer()) {
            self.tree.exprs[id].span = span;
            return Err(self.mismatch(id, to));
        }
        // `true` fills every bit of a vector of integers.
        if from == Kind::Bool && to.shape().is_some_and(|shape| shape.width > 1 && !shape.scalar.is_float()) {
            let one = self.convert(id, Kind::INT)?;
            id = self.push(Node::Negate(one), Kind::INT, span)?;
        }
        let id = self.convert(id, to)?;
        self.tree.exprs[id].span = span;
        Ok(id)
    }

    /// The same bits as another type.
    pub(super) fn reinterpret(&mut self, id: ExprId, to: Kind, span: Span) -> Result<ExprId> {
        let id = self.value(id)?;
        let from = self.tree.kind(id);
        let has_bits = |kind: Kind| matches!(kind, Kind::Number(_) | Kind::Pointer(_));
        if !has_bits(from) || !has_bits(to) || self.tree.types.size_of(from) != self.tree.types.size_of(to) {
            bail!(span, "{} cannot be reinterpreted as {}", self.describe(from), self.describe(to));
        }
        self.push(Node::Reinterpret(id), to, span)
    }

    /// A scalar as a `bool`.
    pub(super) fn truth(&mut self, id: ExprId) -> Result<ExprId> {
        let id = self.value(id)?;
        if !self.tree.kind(id).is_scalar() {
            bail!(self.span(id), "a condition must be a scalar, not {}", self.describe(self.tree.kind(id)));
        }
        self.convert(id, Kind::Bool)
    }

    pub(super) fn promoted_integer(&mut self, id: ExprId) -> Result<ExprId> {
        let id = self.value(id)?;
        let kind = self.tree.kind(id);
        if !kind.is_integer() {
            bail!(self.span(id), "expected an integer, not {}", self.describe(kind));
        }
        self.convert(id, Kind::scalar(promoted(self.tree.types.component(kind))))
    }

    /// The usual arithmetic conversions. A scalar takes a vector's type unless that would lose its kind or,
    /// unless it is a constant, its rank.
    pub(super) fn common_shape(&self, left: ExprId, right: ExprId) -> Option<Shape> {
        let (a, b) = (self.tree.kind(left).shape()?, self.tree.kind(right).shape()?);
        let spreads = |id: ExprId, scalar: Scalar, vector: Shape| {
            let fits = scalar <= vector.scalar || !scalar.is_float() && scalar.ty() == vector.scalar.ty();
            let forgiven = self.tree.exprs[id].is_constant && scalar.is_float() == vector.scalar.is_float();
            (fits || forgiven || self.tree.kind(id) == Kind::Bool).then_some(vector)
        };
        match (a.width, b.width) {
            (1, 1) => Some(Shape { scalar: promoted(a.scalar.max(b.scalar)), width: 1 }),
            (1, _) => spreads(left, a.scalar, b),
            (_, 1) => spreads(right, b.scalar, a),
            _ => (a == b).then_some(a),
        }
    }
}
