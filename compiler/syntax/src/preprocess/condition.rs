//! The integer expressions of `#if`, `#elif` and `#line`.
//!
//! Each function takes the next token by reference and leaves there the first that it did not use. `live` is
//! false in an operand that `&&` or `||` does not evaluate, where only the syntax can be wrong.

use super::Preprocessor;
use crate::{Punct, Result, Span, Token, TokenKind, bail, split_integer};

impl Preprocessor<'_> {
    /// Expands and evaluates from one to `most` expressions.
    pub(super) fn evaluate(&mut self, mut operands: Vec<Token>, most: usize, directive: Span) -> Result<Vec<i64>> {
        operands.push(Token::new(TokenKind::End, operands.last().map_or(directive, |last| last.span)));
        self.push_tokens(operands);
        let mut next = self.next_expanded()?;
        let mut values = vec![self.binary(&mut next, 0, true)?];
        while next.kind != TokenKind::End {
            if values.len() == most {
                self.expect_nothing(&[next])?;
            }
            values.push(self.binary(&mut next, 0, true)?);
        }
        // A directive is read only when no expansion is pending, and its own are used up.
        self.expansions.clear();
        Ok(values)
    }

    fn binary(&mut self, next: &mut Token, above: u8, live: bool) -> Result<i64> {
        let mut left = self.nested(next.span, |this| this.unary(next, live))?;
        while let TokenKind::Punct(operator) = next.kind
            && let Some(precedence) = operator.precedence().filter(|&precedence| precedence > above)
            && operator != Punct::XorXor
        {
            let span = next.span;
            *next = self.next_expanded()?;
            let decided = operator == if left == 0 { Punct::AndAnd } else { Punct::OrOr };
            let right = self.nested(span, |this| this.binary(next, precedence, live && !decided))?;
            left = match apply(operator, left, right) {
                Some(value) => value,
                None if live => bail!(span, "division by zero"),
                None => 0,
            };
        }
        Ok(left)
    }

    fn unary(&mut self, next: &mut Token, live: bool) -> Result<i64> {
        let Token { kind, span, .. } = *next;
        let value = match kind {
            TokenKind::Punct(operator @ (Punct::Plus | Punct::Minus | Punct::Not | Punct::Tilde)) => {
                *next = self.next_expanded()?;
                let operand = self.nested(span, |this| this.unary(next, live))?;
                return Ok(match operator {
                    Punct::Minus => operand.wrapping_neg(),
                    Punct::Not => (operand == 0).into(),
                    Punct::Tilde => !operand,
                    _ => operand,
                });
            }
            TokenKind::Punct(Punct::LeftParen) => {
                *next = self.next_expanded()?;
                let value = self.binary(next, 0, live)?;
                if !next.is(Punct::RightParen) {
                    bail!(next.span, "expected `)`");
                }
                value
            }
            TokenKind::Number(number) => match split_integer(self.symbols().text(number)) {
                Some((value, "" | "u" | "U")) => value as i64,
                _ => bail!(span, "`{}` is not an integer", self.symbols().text(number)),
            },
            TokenKind::Word(word) if self.symbols().text(word) == "defined" => self.defined(span)?.into(),
            TokenKind::Word(word) if live && self.dialect.undefined_is_error => {
                bail!(span, "`{}` is not defined as a macro", self.symbols().text(word));
            }
            TokenKind::Word(_) => 0,
            _ => bail!(span, "expected an integer expression"),
        };
        *next = self.next_expanded()?;
        Ok(value)
    }

    fn defined(&mut self, span: Span) -> Result<bool> {
        let first = self.next_unexpanded()?;
        let parenthesised = first.is(Punct::LeftParen);
        let operand = if parenthesised { self.next_unexpanded()? } else { first };
        let TokenKind::Word(name) = operand.kind else { bail!(span, "`defined` needs the name of a macro") };
        if parenthesised && !self.next_unexpanded()?.is(Punct::RightParen) {
            bail!(operand.span, "expected `)` after this name");
        }
        Ok(self.macros.is_defined(name))
    }
}

/// `None` for a division by zero.
fn apply(operator: Punct, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        Punct::Slash | Punct::Percent if right == 0 => return None,
        Punct::Star => left.wrapping_mul(right),
        Punct::Slash => left.wrapping_div(right),
        Punct::Percent => left.wrapping_rem(right),
        Punct::Plus => left.wrapping_add(right),
        Punct::Minus => left.wrapping_sub(right),
        Punct::Shl => left.wrapping_shl(right as u32),
        Punct::Shr => left.wrapping_shr(right as u32),
        Punct::Less => (left < right).into(),
        Punct::Greater => (left > right).into(),
        Punct::LessEqual => (left <= right).into(),
        Punct::GreaterEqual => (left >= right).into(),
        Punct::Equal => (left == right).into(),
        Punct::NotEqual => (left != right).into(),
        Punct::And => left & right,
        Punct::Xor => left ^ right,
        Punct::Or => left | right,
        Punct::AndAnd => (left != 0 && right != 0).into(),
        Punct::OrOr => (left != 0 || right != 0).into(),
        _ => unreachable!("`{}` is not a binary operator", operator.text()),
    })
}
