//! The grammar of expressions.

use tepui_syntax::{Punct, Result, Span, Symbol, TokenKind, bail, split_integer};

use super::Parser;
use super::operators::is_assignment;
use crate::keywords::Word;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind};
use crate::types::Type;
use crate::version::Feature;
use crate::{limits, math};

/// What each scalar of a built-in function counts for, against one for an operator's.
const BUILT_IN_STEPS: usize = 16;

impl Parser<'_> {
    pub(super) fn ty(&self, expr: ExprId) -> Type {
        self.tree.exprs[expr].ty
    }

    pub(super) fn span(&self, expr: ExprId) -> Span {
        self.tree.exprs[expr].span
    }

    /// Adds a checked expression, or its value if it is constant.
    pub(super) fn add(&mut self, kind: ExprKind, ty: Type, span: Span) -> Result<ExprId> {
        let (operands, foldable): (&[ExprId], bool) = match kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) | ExprKind::Emit { .. } => (&[], false),
            ExprKind::Field(a, _) | ExprKind::Swizzle(a, _) | ExprKind::Unary(_, a) => (&[a], true),
            ExprKind::Binary(BinaryOp::Sequence, a, b) => (&[a, b], self.has(Feature::CONSTANT_SEQUENCES)),
            ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => (&[a, b], true),
            ExprKind::Conditional(a, b, c) => (&[a, b, c], true),
            ExprKind::Assign { target, value, .. } => (&[target, value], false),
            ExprKind::Step { target, .. } | ExprKind::Interpolate(_, target) => (&[target], false),
            ExprKind::Construct(ref list) => (list, true),
            ExprKind::BuiltIn(overload, ref list) => {
                (list, overload.is_foldable() && self.has(Feature::CONSTANT_CALLS))
            }
            ExprKind::Call(_, ref list) | ExprKind::Texture(_, ref list) => (list, false),
        };
        if foldable && operands.iter().all(|&operand| self.tree.constant(operand).is_some()) {
            let start = match self.constant_part(&kind, ty) {
                Some(start) => start,
                None => {
                    let read: usize = operands.iter().map(|&id| self.tree.types.scalars(self.ty(id)) as usize).sum();
                    let weight = if matches!(kind, ExprKind::BuiltIn(..)) { BUILT_IN_STEPS } else { 1 };
                    self.folding_steps += weight * (read + self.tree.types.scalars(ty) as usize);
                    limits::FOLDING_STEPS.check(self.folding_steps, span)?;
                    self.store_constant(math::fold(&self.tree, &kind, ty, operands))
                }
            };
            return self.add(ExprKind::Constant(start), ty, span);
        }
        let below = |id: &ExprId| usize::from(self.tree.exprs[*id].depth);
        let depth = match kind {
            ExprKind::Binary(_, left, right) if matches!(self.tree.exprs[left].kind, ExprKind::Binary(..)) => {
                below(&left).max(1 + below(&right))
            }
            _ => 1 + operands.iter().map(below).max().unwrap_or(0),
        };
        limits::NESTING.check(self.depth + depth - 1, span)?;
        Ok(self.tree.exprs.push(Expr { kind, ty, span, depth: depth as u8 }))
    }

    /// Where the value of an expression already is among the constants, if it only picks from constant operands.
    fn constant_part(&self, kind: &ExprKind, ty: Type) -> Option<u32> {
        let types = &self.tree.types;
        let (whole, distance) = match *kind {
            ExprKind::Field(base, number) => (base, types.fields(self.ty(base))[number as usize].offset.scalars),
            ExprKind::Index(base, index) => (base, self.integer(index)? as u32 * types.scalars(ty)),
            ExprKind::Conditional(condition, a, b) => (if self.tree.constant(condition)? == [0] { b } else { a }, 0),
            _ => return None,
        };
        let ExprKind::Constant(start) = self.tree.exprs[whole].kind else { return None };
        Some(start + distance)
    }

    /// Returns where the scalars start among the tree's constants.
    pub(super) fn store_constant(&mut self, scalars: impl IntoIterator<Item = u32>) -> u32 {
        let start = self.tree.constants.len() as u32;
        self.tree.constants.extend(scalars);
        start
    }

    pub(super) fn literal(&mut self, ty: Type, bits: u32, span: Span) -> Result<ExprId> {
        let start = self.store_constant([bits]);
        self.add(ExprKind::Constant(start), ty, span)
    }

    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let mut left = self.assignment()?;
        while self.eat(Punct::Comma) {
            self.sequences += 1;
            let right = self.assignment()?;
            let span = self.span(left).to(self.span(right));
            left = self.add(ExprKind::Binary(BinaryOp::Sequence, left, right), self.ty(right), span)?;
        }
        Ok(left)
    }

    pub(super) fn assignment(&mut self) -> Result<ExprId> {
        let target = self.conditional()?;
        let TokenKind::Punct(punct) = self.peek().kind else { return Ok(target) };
        if !is_assignment(punct) {
            return Ok(target);
        }
        let span = self.advance();
        let value = self.nested(Self::assignment)?;
        self.assign(target, punct, value, span)
    }

    pub(super) fn conditional(&mut self) -> Result<ExprId> {
        let condition = self.binary_above(0)?;
        if !self.eat(Punct::Question) {
            return Ok(condition);
        }
        let if_true = self.nested(Self::expression)?;
        self.expect(Punct::Colon)?;
        let if_false = self.nested(Self::assignment)?;
        self.choose(condition, if_true, if_false)
    }

    /// Operands, joined by operators that bind more tightly than `floor`.
    fn binary_above(&mut self, floor: u8) -> Result<ExprId> {
        let mut left = self.unary()?;
        while let TokenKind::Punct(punct) = self.peek().kind
            && let Some(precedence) = punct.precedence().filter(|&precedence| precedence > floor)
        {
            let span = self.advance();
            let right = self.nested(|this| this.binary_above(precedence))?;
            left = self.binary(punct, left, right, span)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ExprId> {
        use Punct::{Decrement, Increment, Minus, Not, Plus, Tilde};
        let TokenKind::Punct(punct @ (Plus | Minus | Not | Tilde | Increment | Decrement)) = self.peek().kind else {
            return self.postfix();
        };
        let span = self.advance();
        let operand = self.nested(Self::unary)?;
        match punct {
            Increment | Decrement => self.step(punct, operand, false, span),
            _ => self.prefix(punct, operand, span),
        }
    }

    fn postfix(&mut self) -> Result<ExprId> {
        let mut expr = self.primary()?;
        loop {
            expr = match self.peek().kind {
                TokenKind::Punct(Punct::LeftBracket) => {
                    self.advance();
                    let index = self.nested(Self::expression)?;
                    self.expect(Punct::RightBracket)?;
                    self.subscript(expr, index)?
                }
                TokenKind::Punct(Punct::Dot) => self.selection(expr)?,
                TokenKind::Punct(punct @ (Punct::Increment | Punct::Decrement)) => {
                    let span = self.advance();
                    self.step(punct, expr, true, span)?
                }
                _ => return self.check_is_value(expr),
            };
        }
    }

    fn primary(&mut self) -> Result<ExprId> {
        match (self.peek().kind, self.word()) {
            (TokenKind::Number(symbol), _) => self.number(symbol),
            (TokenKind::Punct(Punct::LeftParen), _) => {
                self.advance();
                let inner = self.nested(Self::expression)?;
                self.expect(Punct::RightParen)?;
                Ok(inner)
            }
            (_, Some(Word::Bool(value))) => {
                let span = self.advance();
                self.literal(Type::BOOL, value.into(), span)
            }
            _ if self.named_type().is_some() => self.constructor(),
            _ => match self.optional_name() {
                Some(name) if self.peek().is(Punct::LeftParen) => self.call(name),
                Some(name) => self.identifier(name),
                None => Err(self.expected("an expression")),
            },
        }
    }

    /// Takes the next token, which is this number.
    #[inline(never)]
    pub(super) fn number(&mut self, symbol: Symbol) -> Result<ExprId> {
        let span = self.advance();
        let text = self.symbols.text(symbol);
        let is_float =
            !matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]) && text.bytes().any(|byte| b".eE".contains(&byte));
        let (ty, bits, suffix) = if is_float {
            let digits = text.strip_suffix(['f', 'F']).unwrap_or(text);
            let Ok(value) = digits.parse::<f32>() else { bail!(span, "`{text}` is not a number") };
            (Type::FLOAT, value.to_bits(), &text[digits.len()..])
        } else {
            match split_integer(text).map(|(value, suffix)| (u32::try_from(value), suffix)) {
                Some((Ok(value), "")) => (Type::INT, value, ""),
                Some((Ok(value), suffix @ ("u" | "U"))) => (Type::UINT, value, suffix),
                _ => bail!(span, "`{text}` is not an integer of 32 bits"),
            }
        };
        if !suffix.is_empty() {
            self.require(Feature::LITERAL_SUFFIXES, span)?;
        }
        if ty == Type::UINT {
            self.require(Feature::UNSIGNED, span)?;
        }
        self.literal(ty, bits, span)
    }
}
