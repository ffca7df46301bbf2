//! Structures, unions and enumerations.

use tepui_builtins::Scalar;
use tepui_syntax::{Punct, Result, Span, Symbol, bail};

use super::Parser;
use super::attribute::Attributes;
use super::scope::Meaning;
use crate::keywords::Keyword;
use crate::limits;
use crate::types::{Flags, Kind, Layout, Member, Record, RecordId, Type, with_sign};

/// A member that has no offset yet.
struct Field {
    name: Option<Symbol>,
    ty: Type,
    span: Span,
    attributes: Attributes,
}

impl Parser<'_> {
    /// After the keyword.
    pub(super) fn record(&mut self, is_union: bool) -> Result<Kind> {
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let span = self.peek().span;
        let id = self.record_tag(is_union)?;
        if self.eat(Punct::LeftBrace) {
            let mut fields = Vec::new();
            while !self.eat(Punct::RightBrace) {
                self.fields(&mut fields)?;
            }
            self.attributes(&mut attributes)?;
            self.lay_out(id, &fields, &attributes, span)?;
        }
        Ok(Kind::Record(id))
    }

    fn record_tag(&mut self, is_union: bool) -> Result<RecordId> {
        let (span, tag) = (self.peek().span, self.eat_name());
        if tag.is_none() && !self.is(Punct::LeftBrace) {
            return Err(self.expected("a name or `{`"));
        }
        let declares = self.is(Punct::LeftBrace) || self.is(Punct::Semicolon);
        match tag.and_then(|tag| self.scopes.find_tag(tag)).filter(|&(_, here)| here || !declares) {
            Some((Meaning::Record(id), _)) if self.tree.types.records[id].is_union == is_union => return Ok(id),
            Some(_) => bail!(span, "this tag already names another kind of type"),
            None => {}
        }
        let name = [if is_union { "union" } else { "struct" }, tag.map_or("(unnamed)", |tag| self.text(tag))].join(" ");
        let id = self.tree.types.records.push(Record { name, is_union, ..Record::default() });
        if let Some(tag) = tag {
            self.scopes.bind(tag, Meaning::Record(id));
        }
        Ok(id)
    }

    /// Up to a semicolon.
    fn fields(&mut self, fields: &mut Vec<Field>) -> Result<()> {
        if self.eat(Punct::Semicolon) {
            return Ok(());
        }
        if self.keyword() == Some(Keyword::StaticAssert) {
            return self.static_assert();
        }
        let start = self.peek().span;
        let specifiers = self.specifiers()?;
        if specifiers.storage.is_some() {
            bail!(self.since(start), "a member cannot have a storage class");
        }
        if self.eat(Punct::Semicolon) {
            if let (Kind::Record(id), None) = (specifiers.ty.kind, specifiers.alias)
                && self.tree.types.records[id].name.ends_with(')')
            {
                fields.push(Field { name: None, ty: specifiers.ty, span: start, attributes: specifiers.attributes });
            }
            return Ok(());
        }
        loop {
            let mut attributes = specifiers.attributes.clone();
            let declarator = self.declarator(specifiers.ty, &mut attributes)?;
            if self.is(Punct::Colon) {
                bail!(self.peek().span, "OpenCL C has no bit-fields");
            }
            let name = Some(self.name_in(&declarator)?);
            fields.push(Field { name, ty: declarator.ty, span: declarator.span, attributes });
            if !self.eat(Punct::Comma) {
                return if self.is(Punct::RightBrace) { Ok(()) } else { self.expect(Punct::Semicolon) };
            }
        }
    }

    fn lay_out(&mut self, id: RecordId, fields: &[Field], attributes: &Attributes, span: Span) -> Result<()> {
        if self.tree.types.records[id].layout.is_some() {
            bail!(span, "{} is already defined", self.describe(Kind::Record(id)));
        }
        let (mut size, mut whole_align) = (0usize, attributes.align.unwrap_or(1));
        for (index, field) in fields.iter().enumerate() {
            let mut ty = field.ty;
            match ty.kind {
                Kind::Array(element, None) if index + 1 == fields.len() => ty.kind = Kind::Array(element, Some(0)),
                Kind::Image(..) | Kind::Sampler | Kind::Event | Kind::Function(_) => {
                    bail!(field.span, "a member cannot be {}", self.describe(ty.kind));
                }
                _ if ty.space.is_some() => bail!(field.span, "a member cannot have an address space"),
                _ => {}
            }
            let layout = self.complete(ty, field.span)?;
            let natural = if attributes.packed || field.attributes.packed { 1 } else { layout.align };
            let align = natural.max(field.attributes.align.unwrap_or(1));
            self.name_member(id, index, field.name, ty.kind, field.span)?;
            let (depth, holds) = (self.tree.types.depth(ty.kind) + 1, self.holds(ty));
            limits::TYPE_NESTING.check(depth, field.span)?;
            let record = &mut self.tree.types.records[id];
            let offset = if record.is_union { 0 } else { size.next_multiple_of(align as usize) };
            (size, whole_align) = (size.max(offset + layout.size as usize), whole_align.max(align));
            (record.depth, record.holds) = (record.depth.max(depth), record.holds | holds);
            record.members.push(Member { name: field.name, ty, offset: offset as u32 });
        }
        let size = size.next_multiple_of(whole_align as usize);
        limits::TYPE_SIZE.check(size, span)?;
        self.tree.types.records[id].layout = Some(Layout { size: size as u32, align: whole_align });
        Ok(())
    }

    /// The flags of a type and of all its parts. The size of a `bool` is as unknown to the host as a `size_t`'s.
    pub(super) fn holds(&self, ty: Type) -> Flags {
        let inner = match ty.kind {
            Kind::Array(element, _) => self.holds(self.tree.types.get(element)),
            Kind::Record(id) => self.tree.types.records[id].holds,
            Kind::Bool | Kind::Event => Flags::ADDRESS_SIZED,
            _ => Flags::empty(),
        };
        ty.flags | inner
    }

    fn name_member(&mut self, id: RecordId, index: usize, name: Option<Symbol>, kind: Kind, span: Span) -> Result<()> {
        match (name, kind) {
            (Some(name), _) if self.members.insert((id, name), index).is_some() => {
                bail!(span, "two members are named `{}`", self.text(name));
            }
            (None, Kind::Record(inner)) => (self.tree.types.records[inner].members.clone().into_iter())
                .try_for_each(|member| self.name_member(id, index, member.name, member.ty.kind, span)),
            _ => Ok(()),
        }
    }

    /// After the keyword. Its type is the first of `uint`, `int` and the longs that holds all its values.
    pub(super) fn enumeration(&mut self) -> Result<Kind> {
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let (span, tag) = (self.peek().span, self.eat_name());
        let known = tag.and_then(|tag| self.scopes.find_tag(tag));
        if !self.eat(Punct::LeftBrace) {
            return match known {
                Some((Meaning::Enum(kind), _)) => Ok(kind),
                Some(_) => bail!(span, "this tag already names another kind of type"),
                None if tag.is_some() => Ok(Kind::UINT),
                None => Err(self.expected("a name or `{`")),
            };
        }
        if known.is_some_and(|(_, here)| here) {
            bail!(span, "this tag is already defined");
        }
        let (mut next, mut least, mut most) = (0i128, 0, 0);
        loop {
            let (span, name) = (self.peek().span, self.expect_name()?);
            self.attributes(&mut Attributes::default())?;
            let value = if self.eat(Punct::Assign) { self.constant_integer()? } else { next };
            let scalar = smallest(&[Scalar::Int, Scalar::UInt, Scalar::Long], value, value);
            self.declare(name, Meaning::Constant(Kind::scalar(scalar), value as u64 & scalar.ty().mask()), span)?;
            (next, least, most) = (value + 1, least.min(value), most.max(value));
            if !self.eat(Punct::Comma) || self.is(Punct::RightBrace) {
                break;
            }
        }
        self.expect(Punct::RightBrace)?;
        self.attributes(&mut attributes)?;
        let sizes = [Scalar::Char, Scalar::Short, Scalar::Int, Scalar::Long].map(|size| with_sign(size, least < 0));
        let kind = Kind::scalar(smallest(&sizes[if attributes.packed { 0 } else { 2 }..], least, most));
        if let Some(tag) = tag {
            self.scopes.bind(tag, Meaning::Enum(kind));
        }
        Ok(kind)
    }
}

/// The first of `choices` that holds both values, or else `ulong`.
pub(super) fn smallest(choices: &[Scalar], least: i128, most: i128) -> Scalar {
    let holds = |scalar: &Scalar| least >= scalar.range().0 && most <= scalar.range().1;
    choices.iter().copied().find(holds).unwrap_or(Scalar::ULong)
}
