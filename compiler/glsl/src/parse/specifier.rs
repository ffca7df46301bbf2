//! Types as they are written: names, structures, array sizes and precisions.

use rustc_hash::FxHashSet;
use tepui_syntax::{Punct, Result, Span, TokenKind, bail};

use super::qualifiers::{Kinds, Qualifiers};
use super::scope::{self, Binding};
use super::{Name, Parser};
use crate::keywords::Word;
use crate::tree::ExprId;
use crate::types::{Field, Holds, Precision, Type};
use crate::version::Feature;

#[derive(Clone, Copy)]
pub struct Specifier {
    /// The type of an element, if `unsized_array`.
    pub ty: Type,
    /// It has `[]`, so an initialiser or a constructor's arguments give its length.
    pub unsized_array: bool,
    pub defines_struct: bool,
    pub span: Span,
}

/// Of a structure or a block.
pub struct Member {
    pub name: Name,
    pub field: Field,
    pub qualifiers: Qualifiers,
}

impl Specifier {
    pub fn sized(self) -> Result<Type> {
        if self.unsized_array {
            bail!(self.span, "this array needs a size");
        }
        Ok(self.ty)
    }
}

impl Parser<'_> {
    /// The type that the next token names, if any.
    pub(super) fn named_type(&self) -> Option<Type> {
        let TokenKind::Word(symbol) = self.peek().kind else { return None };
        match (self.words[symbol.index()], self.scopes.get(symbol)) {
            (Word::Type(ty), _) => Some(ty),
            (_, Some(Binding::Struct(id))) => Some(Type::Struct(id)),
            _ => None,
        }
    }

    pub(super) fn specifier(&mut self) -> Result<Specifier> {
        let start = self.peek().span;
        let defines_struct = self.eat_word(Word::Struct);
        let ty = if defines_struct {
            self.structure(start)?
        } else {
            let ty = self.named_type().ok_or_else(|| self.expected("a type"))?;
            self.advance();
            ty
        };
        self.array_suffix(Specifier { ty, unsized_array: false, defines_struct, span: start })
    }

    /// Applies the `[size]` or `[]` that may follow a type or a name.
    pub(super) fn array_suffix(&mut self, mut specifier: Specifier) -> Result<Specifier> {
        while self.peek().is(Punct::LeftBracket) {
            let open = self.advance();
            if specifier.unsized_array || specifier.ty.is_array() {
                bail!(open, "{} has no arrays of arrays", self.language.version.name);
            }
            if specifier.ty == Type::Void {
                bail!(open, "there are no arrays of `void`");
            }
            if self.peek().is(Punct::RightBracket) {
                specifier.unsized_array = true;
            } else {
                let sequences = self.sequences;
                let size = self.nested(Self::conditional)?;
                if self.sequences != sequences {
                    self.require(Feature::SEQUENCE_SIZES, self.span(size))?;
                }
                let length = self.natural_number(size, "an array's size")?;
                if length == 0 {
                    bail!(self.span(size), "an array's size cannot be zero");
                }
                specifier.ty = self.tree.types.array_of(specifier.ty, length, self.tree.exprs[size].span)?;
            }
            self.expect(Punct::RightBracket)?;
            specifier.span = self.since(specifier.span);
        }
        Ok(specifier)
    }

    /// The type of a variable with no initialiser, which can be an array with no size.
    pub(super) fn open_type(&mut self, specifier: Specifier) -> Result<Type> {
        match specifier.unsized_array && self.has(Feature::UNSIZED_ARRAYS) {
            true => self.tree.types.array_of(specifier.ty, 0, specifier.span),
            false => specifier.sized(),
        }
    }

    /// [`Self::open_type`], after any `[]` that follows a name.
    pub(super) fn declarator_type(&mut self, ty: Type, span: Span) -> Result<Type> {
        let specifier = self.array_suffix(Specifier { ty, unsized_array: false, defines_struct: false, span })?;
        self.open_type(specifier)
    }

    /// The value of a constant integer.
    pub(super) fn integer(&self, expr: ExprId) -> Option<i64> {
        match (self.ty(expr), self.tree.constant(expr)?) {
            (Type::INT, &[bits]) => Some(bits.cast_signed().into()),
            (Type::UINT, &[bits]) => Some(bits.into()),
            _ => None,
        }
    }

    pub(super) fn natural_number(&self, expr: ExprId, what: &str) -> Result<u32> {
        let Some(value) = self.integer(expr) else { bail!(self.span(expr), "{what} must be a constant integer") };
        let Ok(value) = u32::try_from(value) else { bail!(self.span(expr), "{what} cannot be negative") };
        Ok(value)
    }

    /// The precision of something declared with these qualifiers; none for a type that takes none.
    pub(super) fn precision_of(&self, qualifiers: &Qualifiers, specifier: Specifier) -> Result<Option<Precision>> {
        match self.tree.types.split_array(specifier.ty).0 {
            Type::Basic(basic) if scope::takes_precision(basic) && !self.has(Feature::PRECISIONS) => Ok(None),
            Type::Basic(basic) if scope::takes_precision(basic) => {
                let precision = qualifiers.precision.or(self.scopes.precision(basic));
                if precision.is_none() {
                    bail!(specifier.span, "`{basic}` needs a precision here: no `precision` statement gives it one");
                }
                Ok(precision)
            }
            ty if qualifiers.precision.is_some() => {
                bail!(qualifiers.span, "`{}` cannot have a precision", self.type_name(ty));
            }
            _ => Ok(None),
        }
    }

    /// What follows `precision`.
    pub(super) fn default_precision(&mut self) -> Result<()> {
        let Some(Word::Precision(precision)) = self.word() else {
            return Err(self.expected("`lowp`, `mediump` or `highp`"));
        };
        self.advance();
        let specifier = self.specifier()?;
        match specifier.sized()? {
            ty @ Type::Basic(basic) if ty == Type::FLOAT || ty == Type::INT || ty.shape().is_none() => {
                self.scopes.set_precision(basic, precision);
            }
            _ => bail!(specifier.span, "only `float`, `int` and samplers have a default precision"),
        }
        self.expect(Punct::Semicolon)
    }

    /// What follows `struct`.
    fn structure(&mut self, start: Span) -> Result<Type> {
        let name = self.optional_name();
        let mut fields = Vec::new();
        for member in self.members(false)? {
            self.check_new_name(member.name)?;
            member.qualifiers.allow(Kinds::PRECISION, "a member of a structure")?;
            fields.push(member.field);
        }
        let id = self.tree.types.add_struct(name.map_or("", |name| self.symbols.text(name.symbol)), fields, start)?;
        if let Some(name) = name {
            if self.scopes.is_global() && self.functions_named.contains_key(&name.symbol) {
                bail!(name.span, "`{}` is already declared in this scope", self.text(name));
            }
            self.declare(name, Binding::Struct(id))?;
        }
        Ok(Type::Struct(id))
    }

    /// The braces of a structure or a block.
    pub(super) fn members(&mut self, in_block: bool) -> Result<Vec<Member>> {
        let mut members = Vec::new();
        let mut names = FxHashSet::default();
        self.expect(Punct::LeftBrace)?;
        while members.is_empty() || !self.eat(Punct::RightBrace) {
            let qualifiers = self.qualifiers()?;
            if self.word() == Some(Word::Struct) && !self.has(Feature::NESTED_DEFINITIONS) {
                bail!(self.peek().span, "a structure cannot be defined inside another, or inside a block");
            }
            let specifier = self.nested(Self::value_specifier)?;
            let precision = self.precision_of(&qualifiers, specifier)?;
            loop {
                let name = self.name()?;
                if !names.insert(name.symbol) {
                    bail!(name.span, "two members are named `{}`", self.text(name));
                }
                let specifier = self.array_suffix(specifier)?;
                let ty = if in_block { self.open_type(specifier) } else { specifier.sized() }?;
                members.push(Member { name, field: Field::new(self.text(name), ty, precision), qualifiers });
                if !self.eat(Punct::Comma) {
                    break;
                }
            }
            self.expect(Punct::Semicolon)?;
        }
        Ok(members)
    }

    /// Any type but `void`.
    pub(super) fn value_specifier(&mut self) -> Result<Specifier> {
        let specifier = self.specifier()?;
        if specifier.ty == Type::Void {
            bail!(specifier.span, "only a function's result can be `void`");
        }
        Ok(specifier)
    }

    /// Checks that a value of this type can be assigned, compared, chosen or returned.
    pub(super) fn check_copyable(&self, ty: Type, span: Span) -> Result<()> {
        if self.tree.types.holds(ty, Holds::SAMPLER) {
            bail!(span, "a sampler, or anything that holds one, can only be passed to a function");
        }
        if ty.is_array() || self.tree.types.holds(ty, Holds::ARRAY) && !self.has(Feature::COPYING_NESTED_ARRAYS) {
            self.require(Feature::ARRAY_VALUES, span)?;
        }
        Ok(())
    }
}
