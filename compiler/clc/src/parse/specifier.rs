//! The words that start a declaration.

use tepui_builtins::Scalar;
use tepui_syntax::{Punct, Result, Span, Symbol, bail};

use super::Parser;
use super::attribute::Attributes;
use super::scope::Meaning;
use crate::keywords::{Keyword, Specifier, Storage};
use crate::types::{Flags, Kind, Type, with_sign};
use crate::{AddressSpace, ImageAccess};

pub struct Specifiers {
    pub ty: Type,
    /// The `typedef` or the enumeration that named the type, and which it was.
    pub alias: Option<(&'static str, Symbol)>,
    pub storage: Option<Storage>,
    pub is_inline: bool,
    pub is_kernel: bool,
    pub attributes: Attributes,
}

/// The parts of a type, which come in any order.
#[derive(Default)]
struct Parts {
    whole: Option<Type>,
    scalar: Option<Scalar>,
    has_int: bool,
    signed: Option<bool>,
    flags: Flags,
    space: Option<AddressSpace>,
    access: Option<ImageAccess>,
}

impl Parts {
    fn has_type(&self) -> bool {
        self.whole.is_some() || self.scalar.is_some() || self.has_int || self.signed.is_some()
    }

    /// Returns whether it agrees with the earlier ones.
    fn add(&mut self, specifier: Specifier) -> bool {
        let fresh = !self.has_type();
        match specifier {
            Specifier::Void => self.whole.replace(Kind::Void.into()).is_none() && fresh,
            Specifier::Bool => self.whole.replace(Kind::Bool.into()).is_none() && fresh,
            Specifier::Scalar(scalar) if scalar.is_float() => {
                self.whole.replace(Kind::scalar(scalar).into()).is_none() && fresh
            }
            Specifier::Flag(flag) => {
                self.flags |= flag;
                true
            }
            Specifier::Space(space) => self.space.replace(space).is_none_or(|old| old == space),
            Specifier::Access(access) => self.access.replace(access).is_none_or(|old| old == access),
            _ if self.whole.is_some() => false,
            Specifier::Scalar(Scalar::Int) => !std::mem::replace(&mut self.has_int, true),
            // `long long` is a `long`.
            Specifier::Scalar(scalar) => {
                self.scalar.replace(scalar).is_none_or(|old| (old, scalar) == (Scalar::Long, Scalar::Long))
            }
            _ => self.signed.replace(specifier == Specifier::Signed).is_none(),
        }
    }
}

impl Parser<'_> {
    /// Whether the token so far ahead starts a type.
    pub(super) fn starts_type(&self, distance: usize) -> bool {
        let token = self.ahead(distance);
        match self.name_of(token).map(|name| self.scopes.find(name)) {
            Some(Some(meaning)) => matches!(meaning, Meaning::Type(_)),
            Some(None) => self.is_plain_typeof(distance),
            None => matches!(self.keyword_of(token), Some(Keyword::Specifier(_))),
        }
    }

    /// `typeof` is a keyword unless the program declares it.
    fn is_plain_typeof(&self, distance: usize) -> bool {
        self.symbols.spell(self.ahead(distance).kind) == "typeof" && self.ahead(distance + 1).is(Punct::LeftParen)
    }

    pub(super) fn specifiers(&mut self) -> Result<Box<Specifiers>> {
        let (start, mut parts) = (self.peek().span, Parts::default());
        let mut found = Box::new(Specifiers {
            ty: Kind::Void.into(),
            alias: None,
            storage: None,
            is_inline: false,
            is_kernel: false,
            attributes: Attributes::default(),
        });
        loop {
            let specifier = match (self.keyword(), self.name_of(self.peek())) {
                (Some(Keyword::Specifier(specifier)), _) => specifier,
                (Some(Keyword::Extension), _) => Specifier::Flag(Flags::empty()),
                (_, Some(name)) if !parts.has_type() => match self.scopes.find(name) {
                    Some(Meaning::Type(ty)) => {
                        (parts.whole, found.alias) = (Some(ty), Some(("", name)));
                        self.advance();
                        continue;
                    }
                    None if self.is_plain_typeof(0) => Specifier::TypeOf,
                    _ => break,
                },
                _ => break,
            };
            self.specifier(specifier, &mut parts, &mut found)?;
        }
        found.ty = self.assemble(&parts, start)?;
        Ok(found)
    }

    fn specifier(&mut self, specifier: Specifier, parts: &mut Parts, found: &mut Specifiers) -> Result<()> {
        if specifier == Specifier::Attribute {
            return self.attributes(&mut found.attributes);
        }
        let (word, fresh) = (self.peek(), !parts.has_type());
        self.advance();
        let mut agrees = true;
        match specifier {
            Specifier::Struct | Specifier::Union | Specifier::Enum | Specifier::TypeOf if !fresh => agrees = false,
            Specifier::Struct | Specifier::Union => {
                parts.whole = Some(self.nested(|this| this.record(specifier == Specifier::Union))?.into());
            }
            Specifier::Enum => {
                found.alias = self.name_of(self.peek()).map(|tag| ("enum ", tag));
                parts.whole = Some(self.nested(Self::enumeration)?.into());
            }
            Specifier::TypeOf => parts.whole = Some(self.nested(Self::operand_type)?),
            Specifier::AlignAs => {
                let align = self.nested(|this| this.parenthesized(Self::alignment))?;
                found.attributes.align = found.attributes.align.max(Some(align));
            }
            Specifier::Storage(storage) => agrees = found.storage.replace(storage).is_none_or(|old| old == storage),
            Specifier::Forbidden => bail!(word.span, "OpenCL C has no `{}`", self.symbols.spell(word.kind)),
            Specifier::Inline => found.is_inline = true,
            Specifier::Kernel => found.is_kernel = true,
            _ => agrees = parts.add(specifier),
        }
        if !agrees {
            bail!(word.span, "`{}` conflicts with what precedes it", self.symbols.spell(word.kind));
        }
        Ok(())
    }

    fn assemble(&mut self, parts: &Parts, start: Span) -> Result<Type> {
        if !parts.has_type() {
            let next = self.ahead(1);
            let is_declared = self.peek().span != start || next.is(Punct::LeftParen);
            match self.name_of(self.peek()) {
                Some(name) if !is_declared || self.name_of(next).is_some() || next.is(Punct::Star) => {
                    bail!(self.peek().span, "`{}` is not a type", self.text(name));
                }
                Some(_) => self.warn(self.peek().span, "this has no type, and is taken to be an `int`"),
                None => return Err(self.expected("a type")),
            }
        }
        let scalar = with_sign(parts.scalar.unwrap_or(Scalar::Int), parts.signed != Some(false));
        let mut ty = parts.whole.unwrap_or(Kind::scalar(scalar).into());
        let span = self.since(start);
        match (&mut ty.kind, parts.access) {
            (Kind::Image(_, access), Some(written)) => *access = written,
            (_, Some(_)) => bail!(span, "only an image can have an access qualifier"),
            _ => {}
        }
        if parts.flags.contains(Flags::RESTRICT) && !ty.kind.is_pointer() {
            bail!(span, "only a pointer can be `restrict`");
        }
        if ty.space.zip(parts.space).is_some_and(|(old, new)| old != new) {
            bail!(span, "this type has two address spaces");
        }
        Ok(Type { flags: ty.flags | parts.flags, space: ty.space.or(parts.space), ..ty })
    }

    /// As in a cast.
    pub(super) fn type_name(&mut self) -> Result<Type> {
        let start = self.peek().span;
        let mut specifiers = self.nested(Self::specifiers)?;
        let declarator = self.declarator(specifiers.ty, &mut specifiers.attributes)?;
        if declarator.name.is_some() || specifiers.storage.is_some() {
            bail!(self.since(start), "expected only a type");
        }
        Ok(declarator.ty)
    }

    /// Of a type or an expression, in parentheses.
    fn operand_type(&mut self) -> Result<Type> {
        self.parenthesized(
            |this| if this.starts_type(0) { this.type_name() } else { this.unevaluated(Self::expression) },
        )
    }
}
