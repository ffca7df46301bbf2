//! `__attribute__((...))`.

use tepui_syntax::{Punct, Result, TokenKind, bail};

use super::Parser;
use crate::keywords::{Keyword, Specifier};
use crate::limits;
use crate::tree::Hints;

/// Hints that can change no result.
const WITHOUT_EFFECT: &[&str] = &[
    "always_inline",
    "cold",
    "const",
    "convergent",
    "deprecated",
    "endian",
    "fallthrough",
    "flatten",
    "format",
    "hot",
    "may_alias",
    "noduplicate",
    "noinline",
    "nonnull",
    "noreturn",
    "nosvm",
    "nothrow",
    "opencl_unroll_hint",
    "optnone",
    "pure",
    "unused",
    "used",
    "visibility",
    "warn_unused_result",
];
const WITH_EFFECT: &[&str] = &[
    "aligned",
    "ext_vector_type",
    "overloadable",
    "packed",
    "reqd_work_group_size",
    "vec_type_hint",
    "vector_size",
    "weak",
    "work_group_size_hint",
];
/// That of the largest vector.
const GREATEST_ALIGNMENT: u32 = 128;

pub fn is_known(name: &str) -> bool {
    [WITH_EFFECT, WITHOUT_EFFECT].iter().any(|names| names.contains(&name.trim_matches('_')))
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub align: Option<u32>,
    pub packed: bool,
    pub overloadable: bool,
    pub weak: bool,
    pub vector: Option<VectorSize>,
    pub hints: Hints,
}

#[derive(Clone, Copy)]
pub enum VectorSize {
    Components(u64),
    Bytes(u64),
}

impl Parser<'_> {
    /// Reads as many as there are.
    pub(super) fn attributes(&mut self, found: &mut Attributes) -> Result<()> {
        while self.eat_keyword(Keyword::Specifier(Specifier::Attribute)) {
            self.expect(Punct::LeftParen)?;
            self.expect(Punct::LeftParen)?;
            while !self.eat(Punct::RightParen) {
                if !self.eat(Punct::Comma) {
                    self.nested(|this| this.attribute(found))?;
                }
            }
            self.expect(Punct::RightParen)?;
        }
        Ok(())
    }

    fn attribute(&mut self, found: &mut Attributes) -> Result<()> {
        let TokenKind::Word(name) = self.peek().kind else { return Err(self.expected("the name of an attribute")) };
        let (name, span) = (self.text(name).trim_matches('_'), self.advance());
        match name {
            "aligned" if self.is(Punct::LeftParen) => {
                found.align = found.align.max(Some(self.parenthesized(Self::alignment)?));
            }
            "aligned" => found.align = found.align.max(Some(GREATEST_ALIGNMENT)),
            "packed" => found.packed = true,
            "overloadable" => found.overloadable = true,
            "weak" => found.weak = true,
            "ext_vector_type" => found.vector = Some(VectorSize::Components(self.parenthesized(Self::count)?)),
            "vector_size" => found.vector = Some(VectorSize::Bytes(self.parenthesized(Self::count)?)),
            "reqd_work_group_size" | "work_group_size_hint" => {
                let [x, y, z] = self.parenthesized(Self::group_size)?;
                found.hints.spellings.push(format!("{name}({x},{y},{z})"));
                if name == "reqd_work_group_size" {
                    found.hints.required_group_size = Some([x, y, z]);
                }
            }
            "vec_type_hint" => {
                let kind = self.parenthesized(Self::type_name)?.kind;
                if kind.shape().is_none() {
                    bail!(self.since(span), "{} is neither a number nor a vector", self.describe(kind));
                }
                found.hints.spellings.push(format!("{name}({})", self.tree.types.spell(kind)));
            }
            _ => {
                if !is_known(name) {
                    self.warn(span, format_args!("the attribute `{name}` is unknown, and ignored"));
                }
                if self.is(Punct::LeftParen) {
                    self.skip_parentheses()?;
                }
            }
        }
        Ok(())
    }

    fn group_size(&mut self) -> Result<[u32; 3]> {
        let mut sizes = [0; 3];
        for (axis, size) in sizes.iter_mut().enumerate() {
            if axis > 0 {
                self.expect(Punct::Comma)?;
            }
            let start = self.peek().span;
            let Ok(count @ 1..) = u32::try_from(self.count()?) else {
                bail!(self.since(start), "the size of a work-group must be from 1 to {}", u32::MAX);
            };
            *size = count;
        }
        Ok(sizes)
    }

    /// A number, or a type whose alignment is meant.
    pub(super) fn alignment(&mut self) -> Result<u32> {
        let start = self.peek().span;
        if self.starts_type(0) {
            let ty = self.type_name()?;
            return Ok(self.complete(ty, self.since(start))?.align);
        }
        let align = self.count()?;
        if !align.is_power_of_two() {
            bail!(self.since(start), "an alignment must be a power of two");
        }
        limits::ALIGNMENT.check(align as usize, self.since(start))?;
        Ok(align as u32)
    }
}
