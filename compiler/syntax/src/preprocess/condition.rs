//! The integer expressions of `#if`, `#elif` and `#line`.
//!
//! Each function takes the next token by reference and leaves there the first that it did not use. `live` is
//! false in an operand that `&&` or `||` does not evaluate, where only the syntax can be wrong.

use super::Preprocessor;
use crate::{Punct, Result, Span, Token, TokenKind, bail, character_value, split_integer};

#[derive(Clone, Copy)]
struct Integer {
    value: i64,
    /// Never in GLSL.
    unsigned: bool,
}

impl From<i64> for Integer {
    fn from(value: i64) -> Self {
        Self { value, unsigned: false }
    }
}

impl Preprocessor<'_, '_> {
    /// Expands and evaluates from one to `most` expressions.
    pub(super) fn evaluate(&mut self, mut operands: Vec<Token>, most: usize, directive: Span) -> Result<Vec<i64>> {
        operands.push(Token::new(TokenKind::End, operands.last().map_or(directive, |last| last.span)));
        self.push_tokens(operands);
        let mut next = self.next_expanded()?;
        let mut values = vec![self.conditional(&mut next, true)?.value];
        while next.kind != TokenKind::End {
            if values.len() == most {
                bail!(next.span, "unexpected `{}` in this directive", self.symbols().spell(next.kind));
            }
            values.push(self.conditional(&mut next, true)?.value);
        }
        // A directive is read only when no expansion is pending, and its own are used up.
        self.expansions.clear();
        Ok(values)
    }

    fn conditional(&mut self, next: &mut Token, live: bool) -> Result<Integer> {
        let condition = self.binary(next, 0, live)?;
        if !(self.is_c() && next.is(Punct::Question)) {
            return Ok(condition);
        }
        let holds = condition.value != 0;
        *next = self.next_expanded()?;
        let then = self.nested(next.span, |this| this.conditional(next, live && holds))?;
        if !next.is(Punct::Colon) {
            bail!(next.span, "expected `:`");
        }
        *next = self.next_expanded()?;
        let other = self.nested(next.span, |this| this.conditional(next, live && !holds))?;
        Ok(Integer { unsigned: then.unsigned || other.unsigned, ..if holds { then } else { other } })
    }

    fn binary(&mut self, next: &mut Token, above: u8, live: bool) -> Result<Integer> {
        let mut left = self.nested(next.span, |this| this.unary(next, live))?;
        while let TokenKind::Punct(operator) = next.kind
            && let Some(precedence) = operator.precedence().filter(|&precedence| precedence > above)
            && operator != Punct::XorXor
        {
            let span = next.span;
            *next = self.next_expanded()?;
            let decided = operator == if left.value == 0 { Punct::AndAnd } else { Punct::OrOr };
            let right = self.nested(span, |this| this.binary(next, precedence, live && !decided))?;
            left = match apply(operator, left, right) {
                Some(value) => value,
                None if live => bail!(span, "division by zero"),
                None => 0.into(),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, next: &mut Token, live: bool) -> Result<Integer> {
        let Token { kind, span, .. } = *next;
        let value = match kind {
            TokenKind::Punct(operator @ (Punct::Plus | Punct::Minus | Punct::Not | Punct::Tilde)) => {
                *next = self.next_expanded()?;
                let operand = self.nested(span, |this| this.unary(next, live))?;
                return Ok(match operator {
                    Punct::Minus => Integer { value: operand.value.wrapping_neg(), ..operand },
                    Punct::Not => i64::from(operand.value == 0).into(),
                    Punct::Tilde => Integer { value: !operand.value, ..operand },
                    _ => operand,
                });
            }
            TokenKind::Punct(Punct::LeftParen) => {
                *next = self.next_expanded()?;
                let value = self.conditional(next, live)?;
                if !next.is(Punct::RightParen) {
                    bail!(next.span, "expected `)`");
                }
                value
            }
            TokenKind::Number(number) => match split_integer(self.symbols().text(number)) {
                Some((value, suffix)) if self.is_c() && suffix.bytes().all(|letter| b"uUlL".contains(&letter)) => {
                    Integer { value: value as i64, unsigned: suffix.contains(['u', 'U']) || (value as i64) < 0 }
                }
                Some((value, "" | "u" | "U")) => (value as i64).into(),
                _ => bail!(span, "`{}` is not an integer", self.symbols().text(number)),
            },
            TokenKind::Quoted(text) => match character_value(self.symbols().text(text)) {
                Some(value) => i64::from(value).into(),
                None => bail!(span, "expected an integer expression"),
            },
            TokenKind::Word(word) if self.symbols().text(word) == "defined" => i64::from(self.defined(span)?).into(),
            TokenKind::Word(word) if live && self.dialect.undefined_is_error => {
                bail!(span, "`{}` is not defined as a macro", self.symbols().text(word));
            }
            TokenKind::Word(word) => i64::from(self.is_c() && self.symbols().text(word) == "true").into(),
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
        Ok(self.is_defined(name))
    }
}

/// `None` for a division by zero.
fn apply(operator: Punct, left: Integer, right: Integer) -> Option<Integer> {
    let unsigned = left.unsigned || right.unsigned && !matches!(operator, Punct::Shl | Punct::Shr);
    let widen = |operand: Integer| if unsigned { i128::from(operand.value as u64) } else { operand.value.into() };
    let (left, right) = (widen(left), widen(right));
    let value = match operator {
        Punct::Slash | Punct::Percent if right == 0 => return None,
        Punct::Star => left.wrapping_mul(right),
        Punct::Slash => left.wrapping_div(right),
        Punct::Percent => left.wrapping_rem(right),
        Punct::Plus => left.wrapping_add(right),
        Punct::Minus => left.wrapping_sub(right),
        Punct::Shl => left.wrapping_shl(right as u32 % 64),
        Punct::Shr => left.wrapping_shr(right as u32 % 64),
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
    };
    Some(Integer { value: value as i64, unsigned: unsigned && !operator.gives_truth() })
}
