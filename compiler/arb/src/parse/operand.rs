//! The registers that an instruction reads and writes.

use std::array::from_fn;

use tepui_ir::Val;

use super::interface::Destination;
use super::{Parser, Result, Symbol};
use crate::LIMITS;
use crate::lex::Kind;
use crate::math::Vec4;

#[derive(Clone, Copy)]
pub enum Register {
    Temporary(usize),
    Output(Destination),
}

/// What an instruction reads, and from which temporary if it is one.
pub type Source<'b> = (Vec4<'b>, Option<usize>);

impl<'b> Parser<'b, '_> {
    /// The components that letters of one alphabet name.
    fn components(&self, letters: &str) -> Option<Vec<usize>> {
        let alphabets = &["xyzw", "rgba"][..if self.is_vertex() { 1 } else { 2 }];
        let components =
            alphabets.iter().find_map(|alphabet| letters.chars().map(|letter| alphabet.find(letter)).collect());
        components.filter(|_| !letters.is_empty())
    }

    /// Takes a dot and letters whose components `is_allowed`.
    fn suffix(&mut self, what: &str, is_allowed: impl FnOnce(&[usize]) -> bool) -> Result<Vec<usize>> {
        self.expect(".")?;
        let components = self.components(self.lexer.token()).filter(|components| is_allowed(components));
        self.take(what, |_| components)
    }

    pub(super) fn address_register(&mut self) -> Result<usize> {
        let index =
            self.symbol(
                "an address register",
                |symbol| if let Symbol::Address(index) = symbol { Some(index) } else { None },
            )?;
        self.member(&["x"]).map(|_| index)
    }

    fn element(&mut self, array: usize) -> Result<Vec4<'b>> {
        self.expect("[")?;
        let value = if self.lexer.kind == Kind::Word && self.is_vertex() {
            let register = self.address_register()?;
            let mut index = self.addresses[register];
            if self.lexer.token() != "]" {
                let sign = self.take("`+`, `-` or `]`", |token| ["-", "+"].iter().position(|&sign| sign == token))?;
                // The specification stops at 64, and programs count on more.
                index = index + (2 * sign as i32 - 1) * self.integer_below(4 * LIMITS.parameters + 1)? as i32;
            }
            self.read_relative(array, index)?
        } else {
            let index = self.integer_below(self.arrays[array].elements.len())?;
            self.read_parameter(self.arrays[array].elements[index])
        };
        self.expect("]").map(|()| value)
    }

    fn source_register(&mut self) -> Result<Source<'b>> {
        let token = self.lexer.token();
        if token == if self.is_vertex() { "vertex" } else { "fragment" } {
            return Ok((self.attribute()?, None));
        }
        let symbol = if matches!(token, "program" | "state" | "{") || self.lexer.kind == Kind::Number {
            Symbol::Parameter(self.single_parameter()?)
        } else {
            let is_readable = |symbol: &Symbol| !matches!(symbol, Symbol::Address(_) | Symbol::Output(_));
            self.symbol("a register that can be read", |symbol| Some(symbol).filter(is_readable))?
        };
        Ok(match symbol {
            Symbol::Temporary(index) => (self.temporaries[index].value, Some(index)),
            Symbol::Attribute(value) => (value, None),
            Symbol::Parameter(parameter) => (self.read_parameter(parameter), None),
            Symbol::Array(index) => (self.element(index)?, None),
            Symbol::Address(_) | Symbol::Output(_) => unreachable!("they were refused"),
        })
    }

    /// With its sign and its swizzle.
    pub(super) fn source(&mut self, is_scalar: bool) -> Result<Source<'b>> {
        let is_negated = self.sign();
        let (mut value, temporary) = self.source_register()?;
        if is_scalar || self.lexer.token() == "." {
            let what = if is_scalar { "one component" } else { "one component or four" };
            let picks = self.suffix(what, |picks| picks.len() == 1 || (picks.len() == 4 && !is_scalar))?;
            value = from_fn(|i| value[picks[i % picks.len()]]);
        }
        Ok((if is_negated { value.map(|part| -part) } else { value }, temporary))
    }

    /// The source of `SWZ`, with its four selectors.
    pub(super) fn extended_swizzle(&mut self) -> Result<Source<'b>> {
        let (value, temporary) = self.source_register()?;
        let (mut result, mut letters) = (value, String::new());
        for part in &mut result {
            self.expect(",")?;
            let (is_negated, token) = (self.sign(), self.lexer.token());
            let picked: Option<Val<'b>> = if let "0" | "1" = token {
                Some(self.b.f32(f32::from(token == "1")))
            } else {
                letters += token;
                self.components(&letters).filter(|_| token.len() == 1).map(|picks| value[picks[picks.len() - 1]])
            };
            *part =
                self.take("0, 1 or a component", |_| picked.map(|picked| if is_negated { -picked } else { picked }))?;
        }
        Ok((result, temporary))
    }

    /// With the components that are written.
    pub(super) fn destination(&mut self) -> Result<(Register, Vec<usize>)> {
        let register = if self.lexer.token() == "result" {
            Register::Output(self.result()?)
        } else {
            self.symbol("a register that can be written", |symbol| match symbol {
                Symbol::Temporary(index) => Some(Register::Temporary(index)),
                Symbol::Output(destination) => Some(Register::Output(destination)),
                _ => None,
            })?
        };
        if self.lexer.token() != "." {
            return Ok((register, vec![0, 1, 2, 3]));
        }
        Ok((register, self.suffix("components in their order", |mask| mask.is_sorted_by(|a, b| a < b))?))
    }
}
