//! Declarations of variables and types.

use tepui_syntax::{Punct, Result, Span, Symbol, bail};

use super::Parser;
use super::attribute::Attributes;
use super::declarator::Declarator;
use super::scope::Meaning;
use super::specifier::Specifiers;
use crate::keywords::{Keyword, Storage};
use crate::tree::{ExprId, Home, Initializer, Node, Stmt, StmtKind, Variable, VariableId};
use crate::types::{Flags, Kind, Type};
use crate::{AddressSpace, limits, lower};

/// The depth of the scope of a function's parameters and outermost block.
const FUNCTION_SCOPE: usize = 2;

impl Parser<'_> {
    pub(super) fn declaration(&mut self, block: &mut Vec<Stmt>) -> Result<()> {
        if self.keyword() == Some(Keyword::StaticAssert) {
            return self.static_assert();
        }
        let specifiers = self.specifiers()?;
        while !self.is(Punct::Semicolon) {
            let mut attributes = specifiers.attributes.clone();
            let declarator = self.declarator(specifiers.ty, &mut attributes)?;
            let name = self.name_in(&declarator)?;
            match declarator.ty.kind {
                _ if specifiers.storage == Some(Storage::Typedef) => {
                    let align = attributes.align.map(|align| align.ilog2() as u8).or(declarator.ty.align);
                    self.declare(name, Meaning::Type(Type { align, ..declarator.ty }), declarator.span)?;
                }
                Kind::Function(signature) => {
                    if self.function(name, signature, declarator.span, &specifiers, attributes)? {
                        return Ok(());
                    }
                }
                _ => self.variable(name, &declarator, &specifiers, &attributes, block)?,
            }
            if !self.eat(Punct::Comma) {
                break;
            }
            if self.is(Punct::Semicolon) {
                return Err(self.expected("a name"));
            }
        }
        self.expect(Punct::Semicolon)
    }

    pub(super) fn static_assert(&mut self) -> Result<()> {
        let start = self.advance();
        self.expect(Punct::LeftParen)?;
        let holds = self.constant_integer()? != 0;
        let message = if self.eat(Punct::Comma) { self.strings()? } else { Vec::new() };
        self.expect(Punct::RightParen)?;
        if !holds {
            bail!(self.since(start), "this assertion fails: {}", String::from_utf8_lossy(&message));
        }
        self.expect(Punct::Semicolon)
    }

    pub(super) fn add_variable(&mut self, name: Option<Symbol>, ty: Type, span: Span, home: Home) -> VariableId {
        let (is_external, is_addressed, is_assigned) = (false, false, false);
        self.tree.variables.push(Variable { name, ty, span, home, is_external, is_addressed, is_assigned, known: None })
    }

    /// Checks that a variable's address space is allowed where it is declared.
    fn home(&self, ty: &mut Type, storage: Option<Storage>, span: Span) -> Result<Home> {
        let lasts = self.function.is_none() || storage.is_some();
        let in_kernel = self.function.is_some_and(|(id, _)| self.tree.functions[id].is_kernel);
        let outermost = in_kernel && self.scopes.depth() == FUNCTION_SCOPE;
        let is_fixed = ty.flags.contains(Flags::CONST);
        Ok(match (ty.kind, ty.space()) {
            (Kind::Image(..), _) => bail!(span, "only a parameter can be an image"),
            (Kind::Sampler, AddressSpace::Local | AddressSpace::Global) => {
                bail!(span, "a sampler cannot be `local` or `global`");
            }
            (Kind::Sampler, _) => {
                ty.flags |= Flags::CONST;
                if lasts { Home::Constant(None) } else { Home::Private }
            }
            (Kind::Event, space) if lasts || space != AddressSpace::Private => {
                bail!(span, "an event must be `private`")
            }
            (_, AddressSpace::Constant) if lasts || outermost => Home::Constant(None),
            (_, AddressSpace::Private | AddressSpace::Global) if lasts && is_fixed && self.options.version() >= 200 => {
                Home::Constant(None)
            }
            _ if lasts => bail!(span, "a variable that outlives a kernel must be `constant`"),
            (_, AddressSpace::Private) => Home::Private,
            (_, AddressSpace::Local) if outermost => Home::Local,
            (_, AddressSpace::Global) => bail!(span, "a variable in a function cannot be `global`"),
            _ => bail!(span, "`local` and `constant` variables belong in the outermost block of a kernel"),
        })
    }

    fn variable(
        &mut self,
        name: Symbol,
        declarator: &Declarator,
        specifiers: &Specifiers,
        attributes: &Attributes,
        block: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Declarator { mut ty, span, .. } = *declarator;
        if specifiers.is_kernel {
            bail!(span, "only a function can be a kernel");
        }
        let home = self.home(&mut ty, specifiers.storage, span)?;
        let is_extern = specifiers.storage == Some(Storage::Extern);
        let id = if is_extern || self.function.is_none() {
            self.linked_variable(name, ty, span, specifiers.storage != Some(Storage::Static))?
        } else {
            self.add_variable(Some(name), ty, span, home)
        };
        self.declare(name, Meaning::Variable(id), span)?;
        let initializer = if self.eat(Punct::Assign) { Some(self.initializer(id)?) } else { None };
        if initializer.is_none() && is_extern {
            return Ok(());
        }
        let layout = self.complete(self.tree.variables[id].ty, span)?;
        if let Some(align) = attributes.align {
            self.tree.variables[id].ty.align = Some(align.max(layout.align).ilog2() as u8);
        }
        match (&self.tree.variables[id].home, &initializer) {
            (Home::Local, Some(_)) => bail!(span, "a `local` variable cannot have an initialiser"),
            (Home::Local, None) => {}
            (Home::Constant(Some(_)), _) => bail!(span, "`{}` is already defined", self.text(name)),
            (Home::Constant(None), None) => bail!(span, "a `constant` variable needs an initialiser"),
            _ => block.extend(self.define(id, initializer)?.map(|kind| self.leaf(kind))),
        }
        Ok(())
    }

    fn linked_variable(&mut self, name: Symbol, ty: Type, span: Span, is_external: bool) -> Result<VariableId> {
        match self.linked.get(&name) {
            Some(&Meaning::Variable(id)) if self.tree.types.compatible(self.tree.variables[id].ty.kind, ty.kind) => {
                if !matches!(ty.kind, Kind::Array(_, None)) {
                    self.tree.variables[id].ty = ty;
                }
                Ok(id)
            }
            Some(_) => bail!(span, "`{}` was declared before with another type", self.text(name)),
            None => {
                let id = self.add_variable(Some(name), ty, span, Home::Constant(None));
                self.tree.variables[id].is_external = is_external && ty.kind != Kind::Sampler;
                self.linked.insert(name, Meaning::Variable(id));
                Ok(id)
            }
        }
    }

    /// Makes data of what can never change, and returns the statement that sets up anything else.
    pub(super) fn define(&mut self, id: VariableId, initializer: Option<Initializer>) -> Result<Option<StmtKind>> {
        let Variable { ty, span, ref home, .. } = self.tree.variables[id];
        let must = matches!(home, Home::Constant(_));
        let is_fixed = ty.is_read_only() && !ty.flags.contains(Flags::VOLATILE);
        let Some(initializer) = initializer else { return Ok(Some(StmtKind::Declare(id, None))) };
        let varying = initializer.parts.iter().find(|part| !self.tree.exprs[part.1].is_constant);
        if let (true, Some(&(_, part))) = (must, varying) {
            bail!(self.tree.exprs[part].span, "this is not a constant");
        }
        if varying.is_none() && (must || is_fixed) {
            if let ([(_, value)], false) = (&initializer.parts[..], ty.kind.is_aggregate()) {
                self.tree.variables[id].known = self.folded(*value)?;
            }
            if must || ty.kind.is_aggregate() {
                let size = self.tree.types.size_of(ty.kind);
                self.spend_constant_bytes(size as usize, span)?;
                match lower::data(&self.tree, &initializer, size) {
                    Ok(data) => {
                        self.tree.variables[id].home = Home::Constant(Some(data));
                        return Ok(None);
                    }
                    Err(part) if must => bail!(self.tree.exprs[part].span, "this is not a constant"),
                    Err(_) => {}
                }
            }
        }
        Ok(Some(StmtKind::Declare(id, Some(Box::new(initializer)))))
    }

    pub(super) fn spend_constant_bytes(&mut self, bytes: usize, span: Span) -> Result<()> {
        self.constant_bytes += bytes;
        limits::CONSTANT_BYTES.check(self.constant_bytes, span)
    }

    /// At the `{` after a type in parentheses.
    pub(super) fn compound_literal(&mut self, ty: Type, start: Span) -> Result<ExprId> {
        let lasts = self.function.is_none() || ty.space() == AddressSpace::Constant;
        let id = self.add_variable(None, ty, start, if lasts { Home::Constant(None) } else { Home::Private });
        let mark = self.begin_statements();
        let initializer = self.initializer(id)?;
        let (ty, span) = (self.tree.variables[id].ty, self.since(start));
        self.complete(ty, span)?;
        let setup = self.define(id, Some(initializer))?.map(|kind| self.leaf(kind));
        let place = self.lvalue(Node::Variable(id), ty, span)?;
        self.after(setup, place, mark)
    }
}
