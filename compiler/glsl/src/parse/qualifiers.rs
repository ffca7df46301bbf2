//! The words before a type.

use tepui_syntax::{Punct, Result, Span, TokenKind, bail};

use super::Parser;
use crate::keywords::{StorageWord, Word};
use crate::tree::Packing;
use crate::types::Precision;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Layout {
    pub location: Option<u32>,
    pub packing: Option<Packing>,
    pub row_major: Option<bool>,
}

impl Layout {
    /// Itself, with `outer` for whatever it leaves open.
    pub fn within(self, outer: Layout) -> Layout {
        Layout { packing: self.packing.or(outer.packing), row_major: self.row_major.or(outer.row_major), ..self }
    }
}

bitflags::bitflags! {
    /// Kinds of qualifier, in the order in which they must be written.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Kinds: u16 {
        const INVARIANT = 1 << 0;
        const INTERPOLATION = 1 << 1;
        const LAYOUT = 1 << 2;
        const CENTROID = 1 << 3;
        const CONST = 1 << 4;
        const STORAGE = 1 << 5;
        const PRECISION = 1 << 6;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub kinds: Kinds,
    /// Never `const`, which is a kind of its own because it can precede a parameter's `in`.
    pub storage: Option<StorageWord>,
    pub flat: bool,
    pub layout: Layout,
    pub precision: Option<Precision>,
    pub span: Span,
}

impl Qualifiers {
    /// Refuses every kind but those `allowed` on `what`.
    pub fn allow(&self, allowed: Kinds, what: &str) -> Result<()> {
        let name = match (self.kinds - allowed).iter().next() {
            None => return Ok(()),
            Some(Kinds::INVARIANT) => "`invariant`",
            Some(Kinds::INTERPOLATION) => "an interpolation qualifier",
            Some(Kinds::LAYOUT) => "a layout qualifier",
            Some(Kinds::CENTROID) => "`centroid`",
            Some(Kinds::CONST) => "`const`",
            Some(Kinds::STORAGE) => "a storage qualifier",
            Some(_) => "a precision qualifier",
        };
        bail!(self.span, "{what} cannot have {name}")
    }
}

/// The kind of qualifier that a word is, if any.
pub fn kind_of(word: Word) -> Option<Kinds> {
    Some(match word {
        Word::Invariant => Kinds::INVARIANT,
        Word::Flat | Word::Smooth => Kinds::INTERPOLATION,
        Word::Layout => Kinds::LAYOUT,
        Word::Centroid => Kinds::CENTROID,
        Word::Storage(StorageWord::Const) => Kinds::CONST,
        Word::Storage(_) => Kinds::STORAGE,
        Word::Precision(_) => Kinds::PRECISION,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn qualifiers(&mut self) -> Result<Qualifiers> {
        let mut qualifiers = Qualifiers { span: self.peek().span, ..Qualifiers::default() };
        while let Some(word) = self.word()
            && let Some(kind) = kind_of(word)
        {
            let span = self.advance();
            if qualifiers.kinds.contains(kind) {
                bail!(span, "a qualifier of this kind was already given");
            }
            if qualifiers.kinds.bits() > kind.bits() {
                bail!(span, "qualifiers go in the order: invariant, interpolation, layout, storage, precision");
            }
            qualifiers.kinds |= kind;
            match word {
                Word::Flat => qualifiers.flat = true,
                Word::Layout => qualifiers.layout = self.layout()?,
                Word::Storage(storage) if kind == Kinds::STORAGE => qualifiers.storage = Some(storage),
                Word::Precision(precision) => qualifiers.precision = Some(precision),
                _ => {}
            }
            qualifiers.span = self.since(qualifiers.span);
        }
        Ok(qualifiers)
    }

    fn layout(&mut self) -> Result<Layout> {
        let mut layout = Layout::default();
        self.expect(Punct::LeftParen)?;
        loop {
            let name = self.name()?;
            match self.text(name) {
                "shared" => layout.packing = Some(Packing::Shared),
                "packed" => layout.packing = Some(Packing::Packed),
                "std140" => layout.packing = Some(Packing::Std140),
                "row_major" => layout.row_major = Some(true),
                "column_major" => layout.row_major = Some(false),
                "location" => {
                    self.expect(Punct::Assign)?;
                    let TokenKind::Number(symbol) = self.peek().kind else { return Err(self.expected("an integer")) };
                    let number = self.number(symbol)?;
                    layout.location = Some(self.natural_number(number, "a location")?);
                }
                unknown => bail!(name.span, "there is no layout qualifier `{unknown}`"),
            }
            if !self.eat(Punct::Comma) {
                self.expect(Punct::RightParen)?;
                return Ok(layout);
            }
        }
    }
}
