//! Numbers, characters, strings and vectors.

use tepui_builtins::{Scalar, Shape};
use tepui_syntax::{Result, Span, TokenKind, bail, character_value, split_integer, unescape};

use super::Parser;
use super::record::smallest;
use crate::AddressSpace;
use crate::tree::{Data, ExprId, Home, Node};
use crate::types::{Kind, Type};

fn integer(text: &str) -> Option<(Scalar, u64)> {
    let (value, suffix) = match text.as_bytes() {
        [b'0', b'b' | b'B', ..] => {
            let digits = text[2..].trim_end_matches(['u', 'U', 'l', 'L']);
            (u64::from_str_radix(digits, 2).ok()?, &text[2 + digits.len()..])
        }
        _ => split_integer(text)?,
    };
    let choices: &[Scalar] = match &*suffix.to_ascii_lowercase() {
        "" if text.starts_with('0') => &[Scalar::Int, Scalar::UInt, Scalar::Long],
        "" => &[Scalar::Int, Scalar::Long],
        "u" => &[Scalar::UInt],
        "l" | "ll" => &[Scalar::Long],
        "ul" | "lu" | "ull" | "llu" => &[],
        _ => return None,
    };
    Some((smallest(choices, 0, value.into()), value))
}

/// The nearest double to what follows a `0x`. It is rounded to odd if it is to be rounded again.
fn hexadecimal(text: &str, narrower: bool) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut value = (whole.len() + fraction.len() > 0).then_some(0u128)?;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if value >> 64 == 0 {
            value = value << 4 | digit;
        } else {
            (value, exponent) = (value | u128::from(digit != 0), exponent + 4);
        }
    }
    // Drop what a double cannot hold at this magnitude, so that the scaling below is exact.
    let dropped = (i64::from(128 - value.leading_zeros()) - 53).max(-1074 - exponent).clamp(0, 100);
    let (kept, rest) = (value >> dropped, value & ((1 << dropped) - 1));
    let up = if narrower { rest != 0 && kept & 1 == 0 } else { 2 * rest + (kept & 1) > 1 << dropped };
    let exponent = (exponent + dropped).clamp(-2000, 2000) as i32;
    Some((kept + u128::from(up)) as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

fn float(text: &str, plain: Scalar) -> Option<(Scalar, u64)> {
    let (scalar, digits) = match text.split_at(text.len() - 1) {
        (digits, "f" | "F") => (Scalar::Float, digits),
        (digits, "h" | "H") => (Scalar::Half, digits),
        (digits, "l" | "L") => (plain, digits),
        _ => (plain, text),
    };
    let value = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => hexadecimal(&digits[2..], scalar != Scalar::Double)?,
        _ if !digits.contains(['.', 'e', 'E']) => return None,
        _ if scalar == Scalar::Float => digits.parse::<f32>().ok()?.into(),
        _ => digits.parse().ok()?,
    };
    Some((scalar, scalar.ty().round(value)))
}

impl Parser<'_> {
    pub(super) fn number(&mut self, text: &str) -> Result<ExprId> {
        let span = self.advance();
        let is_single = self.options.single_precision_constants || !self.target.offers("cl_khr_fp64");
        let plain = if is_single { Scalar::Float } else { Scalar::Double };
        let Some((scalar, bits)) = integer(text).or_else(|| float(text, plain)) else {
            bail!(span, "`{text}` is not a number that any type holds");
        };
        self.push(Node::Constant(bits), Kind::scalar(scalar), span)
    }

    pub(super) fn is_string(&self) -> bool {
        matches!(self.peek().kind, TokenKind::Quoted(text) if self.text(text).starts_with('"'))
    }

    /// One or more in a row, joined.
    pub(super) fn strings(&mut self) -> Result<Vec<u8>> {
        if !self.is_string() {
            return Err(self.expected("a string"));
        }
        let mut bytes = Vec::new();
        while self.is_string() {
            let piece = unescape(&self.symbols.spell(self.peek().kind));
            let span = self.advance();
            self.spend_constant_bytes(piece.len(), span)?;
            bytes.extend(piece);
        }
        Ok(bytes)
    }

    pub(super) fn quoted(&mut self, text: &str) -> Result<ExprId> {
        let start = self.peek().span;
        if self.is_string() {
            let bytes = self.strings()?;
            return self.string(bytes, self.since(start));
        }
        let Some(value) = character_value(text) else { bail!(start, "this holds no character") };
        self.advance();
        self.integer(value as u32, start)
    }

    pub(super) fn string(&mut self, mut bytes: Vec<u8>, span: Span) -> Result<ExprId> {
        bytes.push(0);
        let element = Type { space: Some(AddressSpace::Constant), ..Kind::scalar(Scalar::Char).into() };
        let ty = self.tree.types.array(element, Some(bytes.len() as u64), span)?;
        let data = Data { bytes: bytes.into(), pointers: Vec::new() };
        let id = self.add_variable(None, ty, span, Home::Constant(Some(data)));
        self.lvalue(Node::Variable(id), ty, span)
    }

    /// The bytes of a string literal, with its terminator.
    pub(super) fn string_of(&self, id: ExprId) -> Option<&[u8]> {
        let (Node::Variable(id), Kind::Array(element, _)) = (self.tree.exprs[id].node, self.tree.kind(id)) else {
            return None;
        };
        let is_text = self.tree.types.get(element).kind == Kind::scalar(Scalar::Char);
        match &self.tree.variables[id].home {
            Home::Constant(Some(data)) if is_text && self.tree.variables[id].name.is_none() => Some(&data.bytes),
            _ => None,
        }
    }

    /// From scalars of any type, and vectors of the same components.
    pub(super) fn vector(&mut self, shape: Shape, parts: &[ExprId], span: Span) -> Result<ExprId> {
        let (mut converted, mut given) = (Vec::with_capacity(parts.len()), 0);
        for &part in parts {
            let width = self.tree.kind(part).width();
            converted.push(self.assignable(part, Kind::vector(shape.scalar, width))?);
            given += usize::from(width);
        }
        if given != usize::from(shape.width) {
            bail!(span, "{} has {} components, not {given}", self.describe(Kind::Number(shape)), shape.width);
        }
        let list = self.list_of(&converted);
        self.push(Node::Vector(list), Kind::Number(shape), span)
    }
}
