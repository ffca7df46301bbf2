//! The grammar of expressions.

use tepui_builtins::Shape;
use tepui_syntax::{Punct, Result, Span, Symbol, TokenKind, bail};

use super::Parser;
use super::scope::Meaning;
use crate::keywords::Keyword;
use crate::tree::{ExprId, Node};
use crate::types::{Kind, Type};

/// The operator that a compound assignment applies.
fn compound(punct: Punct) -> Option<Punct> {
    Some(match punct {
        Punct::PlusAssign => Punct::Plus,
        Punct::MinusAssign => Punct::Minus,
        Punct::StarAssign => Punct::Star,
        Punct::SlashAssign => Punct::Slash,
        Punct::PercentAssign => Punct::Percent,
        Punct::AndAssign => Punct::And,
        Punct::OrAssign => Punct::Or,
        Punct::XorAssign => Punct::Xor,
        Punct::ShlAssign => Punct::Shl,
        Punct::ShrAssign => Punct::Shr,
        _ => return None,
    })
}

impl Parser<'_> {
    fn punct(&self) -> Option<Punct> {
        if let TokenKind::Punct(punct) = self.peek().kind { Some(punct) } else { None }
    }

    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let mut left = self.assignment()?;
        while self.eat(Punct::Comma) {
            let right = self.assignment()?;
            left = self.sequence(left, right)?;
        }
        Ok(left)
    }

    pub(super) fn sequence(&mut self, left: ExprId, right: ExprId) -> Result<ExprId> {
        let right = self.value(right)?;
        self.push(Node::Sequence(left, right), self.tree.kind(right), self.span(left).to(self.span(right)))
    }

    pub(super) fn assignment(&mut self) -> Result<ExprId> {
        self.nested(|this| {
            let left = this.conditional()?;
            let Some(punct) = this.punct().filter(|&punct| punct == Punct::Assign || compound(punct).is_some()) else {
                return Ok(left);
            };
            this.advance();
            let right = this.assignment()?;
            match compound(punct) {
                Some(op) => this.update(op, left, right),
                None => this.assign(left, right),
            }
        })
    }

    pub(super) fn conditional(&mut self) -> Result<ExprId> {
        let condition = self.binary(0)?;
        if !self.eat(Punct::Question) {
            return Ok(condition);
        }
        let then = if self.is(Punct::Colon) { None } else { Some(self.expression()?) };
        self.expect(Punct::Colon)?;
        let other = self.nested(Self::conditional)?;
        if let Some(then) = then {
            return self.conditional_operator(condition, then, other);
        }
        // GNU's `a ?: b`.
        let condition = self.value(condition)?;
        if self.tree.exprs[condition].is_constant
            && let Some(known) = self.folded(condition)?
        {
            return self.conditional_operator(known, known, other);
        }
        let (test, then) = (self.held(condition, 0)?, self.held(condition, 0)?);
        let choice = self.conditional_operator(test, then, other)?;
        self.hold(condition, choice)
    }

    fn binary(&mut self, above: u8) -> Result<ExprId> {
        let mut left = self.unary()?;
        while let Some(op) = self.punct()
            && let Some(precedence) = op.precedence().filter(|&precedence| precedence > above)
        {
            self.advance();
            let right = self.nested(|this| this.binary(precedence))?;
            left = self.binary_operator(op, left, right)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<ExprId> {
        while self.eat_keyword(Keyword::Extension) {}
        let start = self.peek().span;
        match self.punct() {
            Some(Punct::LeftParen) if self.starts_type(1) => self.nested(Self::cast_expression),
            Some(
                op @ (Punct::Plus | Punct::Minus | Punct::Tilde | Punct::Not | Punct::Star | Punct::And)
                | op @ (Punct::Increment | Punct::Decrement),
            ) => {
                self.advance();
                let operand = self.nested(Self::unary)?;
                let span = self.since(start);
                match op {
                    Punct::Star => self.deref(operand, span),
                    Punct::And => self.address_of(operand, span),
                    Punct::Increment | Punct::Decrement => self.increment(op, operand, false, span),
                    _ => self.unary_operator(op, operand, span),
                }
            }
            _ if matches!(self.keyword(), Some(Keyword::SizeOf | Keyword::AlignOf | Keyword::VecStep)) => {
                self.nested(Self::measure)
            }
            _ => {
                let primary = self.primary()?;
                self.postfix(primary, start)
            }
        }
    }

    fn measure(&mut self) -> Result<ExprId> {
        let (keyword, start) = (self.keyword(), self.advance());
        let ty = if self.is(Punct::LeftParen) && self.starts_type(1) {
            let ty = self.parenthesized(Self::type_name)?;
            if self.is(Punct::LeftBrace) {
                self.compound_literal(ty, start).map(|id| self.tree.exprs[id].ty)?
            } else {
                ty
            }
        } else {
            self.unevaluated(Self::unary)?
        };
        let (span, size) = (self.since(start), self.size_kind());
        let (value, kind) = match keyword {
            Some(Keyword::VecStep) if ty.kind.shape().is_none() && ty.kind != Kind::Void => {
                bail!(span, "`vec_step` cannot take {}", self.describe(ty.kind));
            }
            Some(Keyword::VecStep) => (ty.kind.width().next_power_of_two().into(), Kind::INT),
            _ if ty.kind == Kind::Void => (1, size),
            Some(Keyword::SizeOf) => (self.complete(ty, span)?.size, size),
            _ => (self.complete(ty, span)?.align, size),
        };
        self.push(Node::Constant(value.into()), kind, span)
    }

    /// What starts with a type in parentheses.
    fn cast_expression(&mut self) -> Result<ExprId> {
        let start = self.peek().span;
        let ty = self.parenthesized(Self::type_name)?;
        if self.is(Punct::LeftBrace) {
            let literal = self.compound_literal(ty, start)?;
            return self.postfix(literal, start);
        }
        let in_parentheses = self.is(Punct::LeftParen) && !self.starts_type(1) && !self.ahead(1).is(Punct::LeftBrace);
        match ty.kind {
            Kind::Number(shape) if shape.width > 1 && in_parentheses => self.vector_literal(shape, start),
            kind => {
                let operand = self.unary()?;
                self.cast(operand, kind, self.since(start))
            }
        }
    }

    fn vector_literal(&mut self, shape: Shape, start: Span) -> Result<ExprId> {
        let (open, parts) = (self.peek().span, self.arguments()?);
        let literal = match parts[..] {
            [only] if self.tree.kind(only).shape().is_some_and(|shape| shape.width == 1) => {
                self.cast(only, Kind::Number(shape), self.since(start))?
            }
            // This is a cast after all, which applies last.
            [only] => {
                let operand = self.postfix(only, open)?;
                return self.cast(operand, Kind::Number(shape), self.since(start));
            }
            _ => self.vector(shape, &parts, self.since(start))?,
        };
        self.postfix(literal, start)
    }

    /// A list in parentheses.
    pub(super) fn arguments(&mut self) -> Result<Vec<ExprId>> {
        self.expect(Punct::LeftParen)?;
        let mut arguments = Vec::new();
        while !self.eat(Punct::RightParen) {
            if !arguments.is_empty() && !self.eat(Punct::Comma) {
                return Err(self.expected("`,` or `)`"));
            }
            arguments.push(self.assignment()?);
        }
        Ok(arguments)
    }

    pub(super) fn postfix(&mut self, mut left: ExprId, start: Span) -> Result<ExprId> {
        loop {
            left = match self.punct() {
                Some(Punct::LeftBracket) => {
                    self.advance();
                    let index = self.expression()?;
                    self.expect(Punct::RightBracket)?;
                    self.subscript(left, index, self.since(start))?
                }
                Some(op @ (Punct::Dot | Punct::Arrow)) => {
                    self.advance();
                    let name = self.expect_name()?;
                    let whole = if op == Punct::Arrow { self.deref(left, self.since(start))? } else { left };
                    self.member(whole, name, self.since(start))?
                }
                Some(op @ (Punct::Increment | Punct::Decrement)) => {
                    self.advance();
                    self.increment(op, left, true, self.since(start))?
                }
                Some(Punct::LeftParen) => bail!(self.since(start), "this is not a function"),
                _ => return Ok(left),
            };
        }
    }

    fn primary(&mut self) -> Result<ExprId> {
        match self.peek().kind {
            TokenKind::Number(text) => self.number(self.text(text)),
            TokenKind::Quoted(text) => self.quoted(self.text(text)),
            TokenKind::Word(name) if self.keyword().is_none() => {
                let span = self.advance();
                self.named(name, span)
            }
            TokenKind::Punct(Punct::LeftParen) if self.ahead(1).is(Punct::LeftBrace) => {
                self.parenthesized(Self::statement_expression)
            }
            TokenKind::Punct(Punct::LeftParen) => {
                // A function's name in parentheses, which keeps a macro from replacing it.
                if let Some(name) = self.name_of(self.ahead(1))
                    && self.ahead(2).is(Punct::RightParen)
                    && self.ahead(3).is(Punct::LeftParen)
                {
                    self.at += 3;
                    return self.named(name, self.tokens[self.at - 2].span);
                }
                self.parenthesized(Self::expression)
            }
            _ => Err(self.expected("an expression")),
        }
    }

    fn named(&mut self, name: Symbol, span: Span) -> Result<ExprId> {
        match self.scopes.find(name) {
            Some(Meaning::Function(id)) if self.is(Punct::LeftParen) => {
                self.nested(|this| this.call(name, Some(id), span))
            }
            // A variable that is named after a built-in function does not keep it from being called.
            _ if self.is(Punct::LeftParen) => self.nested(|this| this.call(name, None, span)),
            Some(Meaning::Variable(id)) => self.lvalue(Node::Variable(id), self.tree.variables[id].ty, span),
            Some(Meaning::Constant(kind, bits)) => self.push(Node::Constant(bits), Type::from(kind), span),
            Some(Meaning::Function(_)) => bail!(span, "OpenCL C has no pointers to a function"),
            Some(_) => bail!(span, "`{}` is a type, not a value", self.text(name)),
            None => match (self.text(name), self.function) {
                ("__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__", Some((_, function))) => {
                    self.string(self.text(function).into(), span)
                }
                (text, _) => bail!(span, "`{text}` is not declared"),
            },
        }
    }
}
