//! The words before a type.

use tepui_ir::{Interpolation, Place};
use tepui_syntax::{Result, Span, bail};

use super::Parser;
use super::layout::Layout;
use crate::keywords::{StorageWord, Word};
use crate::types::Precision;
use crate::version::Feature;

bitflags::bitflags! {
    /// Kinds of qualifier, in the order in which they must be written.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Kinds: u16 {
        const INVARIANT = 1 << 0;
        const INTERPOLATION = 1 << 1;
        const LAYOUT = 1 << 2;
        /// `centroid` or `sample`.
        const PLACE = 1 << 3;
        const CONST = 1 << 4;
        const STORAGE = 1 << 5;
        const PRECISION = 1 << 6;
        /// It can go anywhere.
        const PRECISE = 1 << 7;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub kinds: Kinds,
    /// Never `const`, which is a kind of its own because it can precede a parameter's `in`.
    pub storage: Option<StorageWord>,
    pub flat: bool,
    pub linear: bool,
    pub place: Option<Place>,
    pub layout: Layout,
    pub precision: Option<Precision>,
    pub span: Span,
}

impl Qualifiers {
    pub fn interpolation(&self) -> Interpolation {
        let place = self.place.unwrap_or(Place::Center);
        match (self.flat, self.linear) {
            (true, _) => Interpolation::Flat,
            (_, true) => Interpolation::Linear(place),
            _ => Interpolation::Perspective(place),
        }
    }

    /// Refuses every kind but those `allowed` on `what`.
    pub fn allow(&self, allowed: Kinds, what: &str) -> Result<()> {
        let name = match (self.kinds - allowed).iter().next() {
            None => return Ok(()),
            Some(Kinds::INVARIANT) => "`invariant`",
            Some(Kinds::INTERPOLATION) => "an interpolation qualifier",
            Some(Kinds::LAYOUT) => "a layout qualifier",
            Some(Kinds::PLACE) if self.place == Some(Place::Sample) => "`sample`",
            Some(Kinds::PLACE) => "`centroid`",
            Some(Kinds::PRECISE) => "`precise`",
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
        Word::Precise => Kinds::PRECISE,
        Word::Flat | Word::Smooth | Word::NoPerspective => Kinds::INTERPOLATION,
        Word::Layout => Kinds::LAYOUT,
        Word::Centroid | Word::Sample => Kinds::PLACE,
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
            let mut ordered = qualifiers.kinds - Kinds::PRECISE;
            if self.has(Feature::LOOSE_LAYOUTS) {
                ordered -= if kind == Kinds::LAYOUT { Kinds::PLACE } else { Kinds::LAYOUT };
            }
            if ordered.bits() > kind.bits() {
                bail!(span, "qualifiers go in the order: invariant, interpolation, layout, storage, precision");
            }
            qualifiers.kinds |= kind;
            match word {
                Word::Flat => qualifiers.flat = true,
                Word::NoPerspective => qualifiers.linear = true,
                Word::Centroid => qualifiers.place = Some(Place::Centroid),
                Word::Sample => qualifiers.place = Some(Place::Sample),
                Word::Layout => qualifiers.layout = self.layout()?,
                Word::Storage(storage) if kind == Kinds::STORAGE => qualifiers.storage = Some(storage),
                Word::Precision(precision) => qualifiers.precision = Some(precision),
                _ => {}
            }
            qualifiers.span = self.since(qualifiers.span);
        }
        Ok(qualifiers)
    }
}
