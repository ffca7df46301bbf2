//! The `__builtin_*` functions of GCC and clang that kernels use.

use tepui_builtins::{Builtin, Scalar};
use tepui_syntax::{Punct, Result, Span, bail};

use super::{Call, Parser};
use crate::tree::{ExprId, Intrinsic, Node};
use crate::types::{Kind, Type};

const PREFIX: &str = "__builtin_";
const SPECIAL: &[&str] = &[
    "assume",
    "assume_aligned",
    "astype",
    "bswap16",
    "bswap32",
    "bswap64",
    "constant_p",
    "convertvector",
    "expect",
    "huge_val",
    "huge_valf",
    "inf",
    "inff",
    "memcpy",
    "memset",
    "nan",
    "nanf",
    "offsetof",
    "prefetch",
    "trap",
    "types_compatible_p",
    "unreachable",
];

/// OpenCL's function for one of C's, and the type that C gives its arguments.
fn counterpart(name: &str) -> Option<(Builtin, Option<Scalar>)> {
    let (plain, scalar) = match name {
        "abs" => return None,
        "clz" | "ctz" | "popcount" => (name, Some(Scalar::UInt)),
        "clzl" | "clzll" | "ctzl" | "ctzll" | "popcountl" | "popcountll" => {
            (name.trim_end_matches('l'), Some(Scalar::ULong))
        }
        _ if Builtin::named(name).is_some() => (name, None),
        _ => (name.strip_suffix('f')?, None),
    };
    Some((Builtin::named(plain)?, scalar))
}

pub fn is_extension(name: &str) -> bool {
    name.strip_prefix(PREFIX).is_some_and(|name| SPECIAL.contains(&name) || counterpart(name).is_some())
}

impl Parser<'_> {
    /// Those that have a type among their arguments, at the `(`.
    pub(in crate::parse) fn call_with_types(&mut self, name: &str, start: Span) -> Result<Option<ExprId>> {
        let Some(name @ ("astype" | "convertvector" | "offsetof" | "types_compatible_p")) = name.strip_prefix(PREFIX)
        else {
            return Ok(None);
        };
        self.nested(|this| this.parenthesized(|this| this.typed_arguments(name, start))).map(Some)
    }

    fn typed_arguments(&mut self, name: &str, start: Span) -> Result<ExprId> {
        if name == "astype" || name == "convertvector" {
            let value = self.assignment()?;
            self.expect(Punct::Comma)?;
            let (value, to, span) = (self.value(value)?, self.type_name()?.kind, self.since(start));
            return match self.tree.kind(value) {
                _ if name == "astype" => self.reinterpret(value, to, span),
                from if from.is_vector() && from.width() == to.width() => self.convert(value, to),
                _ => Err(self.mismatch(value, to)),
            };
        }
        let ty = self.type_name()?;
        self.expect(Punct::Comma)?;
        if name == "types_compatible_p" {
            let other = self.type_name()?;
            return self.integer(self.tree.types.compatible(ty.kind, other.kind).into(), start);
        }
        let null = self.push(Node::Constant(0), self.size_kind(), start)?;
        let (whole, name) = (self.lvalue(Node::Deref(null), ty, start)?, self.expect_name()?);
        let member = self.member(whole, name, self.since(start))?;
        let member = self.postfix(member, start)?;
        let address = self.address_of(member, self.since(start))?;
        self.convert(address, self.size_kind())
    }

    fn reverse_bytes(&mut self, value: ExprId, scalar: Scalar, span: Span) -> Result<ExprId> {
        let (kind, count) = (Kind::scalar(scalar), scalar.ty().bytes());
        let (value, vector) = (self.assignable(value, kind)?, Kind::vector(Scalar::UChar, count as u8));
        let bytes = self.reinterpret(value, vector, span)?;
        let reversed = self.push(Node::Swizzle(bytes, 0x0123_4567 >> (4 * (8 - count))), vector, span)?;
        self.reinterpret(reversed, kind, span)
    }

    fn fill_bytes(&mut self, call: Call, copies: bool, [to, from, count]: [ExprId; 3]) -> Result<ExprId> {
        if !self.tree.kind(to).is_pointer() || copies != self.tree.kind(from).is_pointer() {
            return Err(self.misuse(call));
        }
        let from = if copies { from } else { self.assignable(from, Kind::scalar(Scalar::UChar))? };
        let count = self.assignable(count, self.size_kind())?;
        self.intrinsic(Intrinsic::Fill { copies }, &[to, from, count], self.tree.kind(to), call.span)
    }

    pub(super) fn extension_call(&mut self, call: Call) -> Result<Option<ExprId>> {
        let (Some(name), span) = (call.name.strip_prefix(PREFIX), call.span) else { return Ok(None) };
        let mut float = |value: f64| {
            let scalar = if matches!(name, "inff" | "nanf" | "huge_valf") { Scalar::Float } else { Scalar::Double };
            self.push(Node::Constant(scalar.ty().round(value)), Type::from(Kind::scalar(scalar)), span)
        };
        Ok(Some(match (name, call.args) {
            ("inf" | "inff" | "huge_val" | "huge_valf", []) => float(f64::INFINITY)?,
            ("nan" | "nanf", [_]) => float(f64::NAN)?,
            ("expect" | "assume_aligned", [value, ignored @ ..]) => self.ignoring(ignored, *value)?,
            ("unreachable" | "trap", []) | ("assume", [_]) => self.push(Node::Constant(0), Kind::Void, span)?,
            ("prefetch", [pointer, ..]) => self.convert(*pointer, Kind::Void)?,
            ("bswap16", [value]) => self.reverse_bytes(*value, Scalar::UShort, span)?,
            ("bswap32", [value]) => self.reverse_bytes(*value, Scalar::UInt, span)?,
            ("bswap64", [value]) => self.reverse_bytes(*value, Scalar::ULong, span)?,
            ("memcpy" | "memset", &[to, from, count]) => self.fill_bytes(call, name == "memcpy", [to, from, count])?,
            ("constant_p", [value]) => self.integer(self.tree.exprs[*value].is_constant.into(), span)?,
            _ if SPECIAL.contains(&name) => bail!(span, "`{}` has the wrong number of arguments", call.name),
            _ => match counterpart(name) {
                None => return Ok(None),
                Some((builtin, None)) => self.builtin(call.name, builtin, call.args, span)?,
                Some((builtin, Some(scalar))) => {
                    let [value] = self.exactly(call)?;
                    let value = self.assignable(value, Kind::scalar(scalar))?;
                    let count = self.builtin(call.name, builtin, &[value], span)?;
                    self.convert(count, Kind::INT)?
                }
            },
        }))
    }
}
