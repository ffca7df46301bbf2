//! Adds expressions to the tree, and asks what constant ones come to.

use tepui_syntax::{Result, Span, bail};

use super::Parser;
use crate::tree::{Expr, ExprId, Home, List, Node, Stmt};
use crate::types::{Kind, Type};
use crate::{limits, lower};

impl Parser<'_> {
    pub(super) fn span(&self, id: ExprId) -> Span {
        self.tree.exprs[id].span
    }

    pub(super) fn push(&mut self, node: Node, ty: impl Into<Type>, span: Span) -> Result<ExprId> {
        self.push_typed(node, ty.into(), span)
    }

    #[inline(never)]
    fn push_typed(&mut self, node: Node, ty: Type, span: Span) -> Result<ExprId> {
        let (mut is_constant, list) = match node {
            Node::Variable(id) => (matches!(self.tree.variables[id].home, Home::Constant(_)), None),
            Node::Load(place) => (self.tree.exprs[place].is_constant && self.root(place).is_some(), None),
            Node::Assign(..) | Node::After(..) | Node::Hold(..) | Node::Held(_) => (false, None),
            Node::Call(_, list) | Node::Intrinsic(_, list) => (false, Some(list)),
            Node::Builtin(index, list) => (self.tree.builtins[index as usize].1.output.is_none(), Some(list)),
            Node::Vector(list) => (true, Some(list)),
            _ => (true, None),
        };
        let [first, second, third] = node.operands();
        let mut depth = 0;
        let mut note = |id: ExprId, levels: u16| {
            is_constant &= self.tree.exprs[id].is_constant;
            depth = depth.max(self.tree.exprs[id].depth + levels);
        };
        first.into_iter().for_each(|id| note(id, 0));
        second.into_iter().chain(third).for_each(|id| note(id, 1));
        list.into_iter().flat_map(|list| self.tree.list(list)).for_each(|&id| note(id, 1));
        limits::NESTING.check(depth.into(), span)?;
        self.deepest = self.deepest.max(self.nesting + usize::from(depth));
        let precision = self.precision;
        Ok(self.tree.exprs.push(Expr { node, ty, span, is_lvalue: false, is_constant, precision, depth }))
    }

    pub(super) fn lvalue(&mut self, node: Node, ty: Type, span: Span) -> Result<ExprId> {
        let id = self.push(node, ty, span)?;
        self.tree.exprs[id].is_lvalue = true;
        Ok(id)
    }

    pub(super) fn list_of(&mut self, items: &[ExprId]) -> List {
        let start = self.tree.lists.len() as u32;
        self.tree.lists.extend_from_slice(items);
        List { start, end: self.tree.lists.len() as u32 }
    }

    pub(super) fn integer(&mut self, value: u32, span: Span) -> Result<ExprId> {
        self.push(Node::Constant(value.into()), Kind::INT, span)
    }

    pub(super) fn size_kind(&self) -> Kind {
        Kind::scalar(self.tree.types.size)
    }

    /// Before statements that are part of an expression, for [`Self::after`].
    pub(super) fn begin_statements(&mut self) -> usize {
        std::mem::replace(&mut self.deepest, self.nesting)
    }

    pub(super) fn after(&mut self, statement: Option<Stmt>, value: ExprId, mark: usize) -> Result<ExprId> {
        let depth = self.deepest - self.nesting + 2;
        self.deepest = self.deepest.max(mark);
        let Some(statement) = statement else { return Ok(value) };
        let Expr { ty, span, is_lvalue, .. } = self.tree.exprs[value];
        self.tree.statements.push(statement);
        let id = self.push(Node::After(self.tree.statements.len() as u32 - 1, value), ty, span)?;
        limits::NESTING.check(depth, span)?;
        self.deepest = self.deepest.max(self.nesting + depth);
        let expr = &mut self.tree.exprs[id];
        (expr.is_lvalue, expr.depth) = (is_lvalue, expr.depth.max(depth as u16));
        Ok(id)
    }

    /// The type of what `read` reads, which never runs.
    pub(super) fn unevaluated(&mut self, read: fn(&mut Self) -> Result<ExprId>) -> Result<Type> {
        let calls = self.calls.len();
        let operand = read(self)?;
        self.calls.truncate(calls);
        Ok(self.tree.exprs[operand].ty)
    }

    /// The value of a constant integer.
    pub(super) fn evaluate(&self, id: ExprId) -> Option<i128> {
        let kind = Some(self.tree.kind(id)).filter(|kind| kind.is_integer())?;
        let (bits, scalar) = (*lower::components(&self.tree, id)?.first()?, self.tree.types.component(kind));
        Some(if scalar.is_unsigned() { bits.into() } else { scalar.ty().signed(bits).into() })
    }

    /// The same value as plain constants, if it is known.
    pub(super) fn folded(&mut self, id: ExprId) -> Result<Option<ExprId>> {
        let (kind, span) = (self.tree.kind(id), self.span(id));
        let Some(components) = lower::components(&self.tree, id) else { return Ok(None) };
        if components.iter().all(|&bits| bits == components[0]) {
            return self.push(Node::Constant(components[0]), kind, span).map(Some);
        }
        let scalar = Kind::scalar(self.tree.types.component(kind));
        let parts = components.iter().map(|&bits| self.push(Node::Constant(bits), scalar, span));
        let parts = parts.collect::<Result<Vec<_>>>()?;
        let list = self.list_of(&parts);
        self.push(Node::Vector(list), kind, span).map(Some)
    }

    pub(super) fn constant_integer(&mut self) -> Result<i128> {
        let id = self.nested(Self::conditional)?;
        let id = self.value(id)?;
        let Some(value) = self.evaluate(id) else { bail!(self.span(id), "this is not a constant integer") };
        Ok(value)
    }

    /// A constant that is not negative.
    pub(super) fn count(&mut self) -> Result<u64> {
        let start = self.peek().span;
        let Ok(count) = self.constant_integer()?.try_into() else { bail!(self.since(start), "this is negative") };
        Ok(count)
    }
}
