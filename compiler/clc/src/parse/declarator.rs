//! Declarators: the stars, brackets and parameters around a name.

use tepui_syntax::{Diagnostic, Punct, Result, Span, Symbol, bail};

use super::Parser;
use super::attribute::{Attributes, VectorSize};
use super::scope::Meaning;
use crate::AddressSpace;
use crate::keywords::{Keyword, Specifier, Storage};
use crate::types::{Flags, Kind, Layout, Type};

pub struct Declarator {
    pub name: Option<Symbol>,
    /// Of the name, or of what stands where it would.
    pub span: Span,
    pub ty: Type,
}

#[derive(Clone)]
pub struct Signature {
    pub result: Type,
    pub params: Vec<Parameter>,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Option<Symbol>,
    pub span: Span,
    pub ty: Type,
    /// What the specifiers said, and their [`super::specifier::Specifiers::alias`].
    pub base: Kind,
    pub alias: Option<(&'static str, Symbol)>,
}

/// Makes one type of another.
enum Step {
    /// With the qualifiers of this type.
    Pointer(Type),
    Array(Option<u64>),
    Function(Vec<Parameter>),
}

impl Parser<'_> {
    /// It need have no name.
    pub(super) fn declarator(&mut self, mut ty: Type, attributes: &mut Attributes) -> Result<Declarator> {
        let mut declarator = Declarator { name: None, span: self.peek().span, ty };
        let steps = self.nested(|this| this.steps(&mut declarator, attributes))?;
        let span = declarator.span;
        if self.eat_keyword(Keyword::Asm) {
            self.skip_parentheses()?;
        }
        self.attributes(attributes)?;
        if let Some(size) = attributes.vector {
            ty.kind = vector_of(ty.kind, size, span)?;
        }
        for step in steps {
            ty = match step {
                Step::Pointer(qualified) => Type { kind: self.tree.types.pointer(ty, span)?, ..qualified },
                Step::Array(length) => self.tree.types.array(ty, length, span)?,
                Step::Function(params) => {
                    if let Kind::Array(..) | Kind::Function(_) | Kind::Image(..) = ty.kind {
                        bail!(span, "a function cannot return {}", self.describe(ty.kind));
                    }
                    Kind::Function(self.signatures.push(Signature { result: ty, params })).into()
                }
            };
        }
        Ok(Declarator { ty, ..declarator })
    }

    pub(super) fn name_in(&self, declarator: &Declarator) -> Result<Symbol> {
        declarator.name.ok_or_else(|| self.expected("a name"))
    }

    pub(super) fn complete(&self, ty: Type, span: Span) -> Result<Layout> {
        let incomplete = || Diagnostic::error(span, format_args!("{} has no size", self.describe(ty.kind)));
        self.tree.types.layout(ty).ok_or_else(incomplete)
    }

    /// In the order in which they apply.
    fn steps(&mut self, declarator: &mut Declarator, attributes: &mut Attributes) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        self.attributes(attributes)?;
        while self.eat(Punct::Star) {
            steps.push(Step::Pointer(self.qualifiers(attributes)?));
        }
        let mut inner = Vec::new();
        if self.is(Punct::LeftParen) && !self.starts_type(1) && !self.ahead(1).is(Punct::RightParen) {
            inner = self.nested(|this| this.parenthesized(|this| this.steps(declarator, attributes)))?;
        } else {
            (declarator.span, declarator.name) = (self.peek().span, self.eat_name());
        }
        let pointers = steps.len();
        loop {
            if self.eat(Punct::LeftBracket) {
                self.eat_keyword(Keyword::Specifier(Specifier::Storage(Storage::Static)));
                self.qualifiers(attributes)?;
                steps.push(Step::Array(if self.is(Punct::RightBracket) { None } else { Some(self.count()?) }));
                self.expect(Punct::RightBracket)?;
            } else if self.is(Punct::LeftParen) {
                steps.push(Step::Function(self.parenthesized(Self::parameters)?));
            } else {
                break;
            }
        }
        steps[pointers..].reverse();
        steps.append(&mut inner);
        Ok(steps)
    }

    fn qualifiers(&mut self, attributes: &mut Attributes) -> Result<Type> {
        let mut ty = Type::from(Kind::Void);
        loop {
            self.attributes(attributes)?;
            match self.keyword() {
                Some(Keyword::Specifier(Specifier::Flag(flag))) => ty.flags |= flag,
                Some(Keyword::Specifier(Specifier::Space(space))) => ty.space = Some(space),
                _ => return Ok(ty),
            }
            self.advance();
        }
    }

    fn parameters(&mut self) -> Result<Vec<Parameter>> {
        let mut params: Vec<Parameter> = Vec::new();
        self.scopes.open();
        while !self.is(Punct::RightParen) {
            if !params.is_empty() {
                self.expect(Punct::Comma)?;
            }
            // A program may declare `printf`, which it then does not define.
            if self.is(Punct::Ellipsis) && params.len() == 1 && params[0].ty.kind.is_pointer() {
                self.advance();
                params.push(Parameter { name: None, ty: Kind::Void.into(), ..params[0] });
                break;
            }
            if self.is(Punct::Ellipsis) {
                bail!(self.peek().span, "OpenCL C has no variadic functions");
            }
            let param = self.parameter()?;
            if param.ty.kind == Kind::Void {
                if params.is_empty() && param.name.is_none() {
                    break;
                }
                bail!(param.span, "a parameter cannot be `void`");
            }
            params.push(param);
        }
        self.scopes.close();
        Ok(params)
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let mut specifiers = self.specifiers()?;
        let Declarator { name, span, mut ty } = self.declarator(specifiers.ty, &mut specifiers.attributes)?;
        match ty.kind {
            Kind::Array(element, _) => {
                ty = self.tree.types.pointer(ty.qualify(self.tree.types.get(element)), span)?.into()
            }
            Kind::Function(_) => bail!(span, "OpenCL C has no pointers to a function"),
            Kind::Image(..) | Kind::Sampler => ty = Type { flags: Flags::CONST, ..ty.kind.into() },
            _ if ty.space() != AddressSpace::Private => bail!(span, "a parameter itself is always `private`"),
            _ => {}
        }
        if specifiers.storage.is_some() {
            bail!(span, "a parameter cannot have a storage class");
        }
        // It hides a type of that name from the parameters after it.
        if let Some(name) = name {
            self.declare(name, Meaning::Constant(Kind::Void, 0), span)?;
        }
        Ok(Parameter { name, span, ty, base: specifiers.ty.kind, alias: specifiers.alias })
    }
}

fn vector_of(element: Kind, size: VectorSize, span: Span) -> Result<Kind> {
    let Some(shape) = element.shape().filter(|shape| shape.width == 1) else {
        bail!(span, "a vector's components must be numbers");
    };
    let width = match size {
        VectorSize::Components(count) => count,
        VectorSize::Bytes(size) => size / u64::from(shape.scalar.ty().bytes()),
    };
    if !matches!(width, 1..=4 | 8 | 16) {
        bail!(span, "a vector has 2, 3, 4, 8 or 16 components");
    }
    Ok(Kind::vector(shape.scalar, width as u8))
}
