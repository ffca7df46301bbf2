//! Declarations, and those of variables in particular.

use tepui_syntax::{Punct, Result, bail};

use super::layout::Topics;
use super::qualifiers::{self, Kinds, Qualifiers};
use super::scope::Binding;
use super::specifier::Specifier;
use super::{Name, Parser};
use crate::Stage;
use crate::keywords::{StorageWord, Word};
use crate::tree::{ExprId, ExprKind, Stmt, Storage, Variable, VariableId};
use crate::types::{Holds, Type};
use crate::version::Feature;

impl Parser<'_> {
    /// Tells a declaration from an expression, which can also start with a type.
    pub(super) fn at_declaration(&self) -> bool {
        let Some(word) = self.word() else { return false };
        if matches!(word, Word::Struct | Word::DefaultPrecision) || qualifiers::kind_of(word).is_some() {
            return true;
        }
        if self.named_type().is_none() {
            return false;
        }
        let mut brackets = 0;
        let after_type = self.tokens[self.position + 1..].iter().find(|token| {
            let outside = brackets == 0 && !token.is(Punct::LeftBracket);
            brackets += i32::from(token.is(Punct::LeftBracket)) - i32::from(token.is(Punct::RightBracket));
            outside
        });
        !after_type.is_some_and(|token| token.is(Punct::LeftParen))
    }

    /// Any declaration or definition, with its `;`. Initialisers go to `into`.
    #[inline(never)]
    pub(super) fn declaration(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        if self.eat_word(Word::DefaultPrecision) {
            return self.default_precision();
        }
        let qualifiers = self.qualifiers()?;
        let at_name = self.word() == Some(Word::Identifier);
        let adds_qualifiers =
            !qualifiers.kinds.is_empty() && (Kinds::INVARIANT | Kinds::PRECISE).contains(qualifiers.kinds);
        if adds_qualifiers && at_name && self.named_type().is_none() {
            return self.requalify(&qualifiers);
        }
        if qualifiers.storage.is_some()
            && (self.peek().is(Punct::Semicolon) || at_name && self.peek_at(1).is(Punct::LeftBrace))
        {
            return self.block(&qualifiers);
        }
        let specifier = self.specifier()?;
        if self.peek_at(1).is(Punct::LeftParen) && self.word() == Some(Word::Identifier) {
            return self.function(&qualifiers, specifier);
        }
        let storage = self.storage(&qualifiers)?;
        if self.peek().is(Punct::Semicolon) {
            qualifiers.allow(!Kinds::PRECISE, "a declaration of nothing")?;
            if qualifiers.precision.is_some() {
                self.precision_of(&qualifiers, specifier)?;
            }
            specifier.sized()?;
        } else {
            self.variable(&qualifiers, storage, specifier, into)?;
        }
        while self.eat(Punct::Comma) {
            if qualifiers.layout.location.is_some() {
                bail!(qualifiers.span, "a location applies to one variable only");
            }
            self.variable(&qualifiers, storage, specifier, into)?;
        }
        self.expect(Punct::Semicolon)
    }

    /// Where variables with these qualifiers live, if they suit the scope and the stage.
    fn storage(&self, qualifiers: &Qualifiers) -> Result<Storage> {
        let plain = Kinds::CONST | Kinds::PRECISION | Kinds::PRECISE;
        match qualifiers.storage {
            _ if !self.scopes.is_global() => qualifiers.allow(plain, "a local variable").map(|()| Storage::Local),
            None => qualifiers.allow(plain, "a variable that is no input or output").map(|()| Storage::Global),
            Some(StorageWord::Uniform) => qualifiers
                .allow(Kinds::STORAGE | Kinds::PRECISION | Kinds::PRECISE, "a uniform outside a block")
                .map(|()| Storage::Uniform),
            Some(word) => self.interface_storage(qualifiers, word),
        }
    }

    /// One name, with its array size and its initialiser.
    fn variable(
        &mut self,
        qualifiers: &Qualifiers,
        storage: Storage,
        base: Specifier,
        into: &mut Vec<Stmt>,
    ) -> Result<()> {
        let name = self.name()?;
        if base.ty == Type::Void {
            bail!(base.span, "only a function's result can be `void`");
        }
        let precision = self.precision_of(qualifiers, base)?;
        let specifier = self.array_suffix(base)?;
        if self.text(name).starts_with("gl_") {
            let ty = if specifier.unsized_array {
                self.tree.types.array_of(specifier.ty, 0, name.span)?
            } else {
                specifier.ty
            };
            let topics = if self.text(name) == "gl_FragCoord" { Topics::CONVENTIONS } else { Topics::empty() };
            qualifiers.layout.allow(topics, "this built-in variable", qualifiers.span)?;
            return self.redeclare(name, qualifiers, storage, ty);
        }
        qualifiers.layout.allow(!Topics::CONVENTIONS, "this variable", qualifiers.span)?;
        if storage != Storage::Uniform && self.tree.types.holds(specifier.ty, Holds::SAMPLER) {
            bail!(name.span, "only a uniform or a parameter can be, or hold, a sampler");
        }
        let initialiser = self.eat(Punct::Assign).then(|| self.initialiser(name, specifier)).transpose()?;
        let ty = match initialiser {
            Some(value) => self.ty(value),
            None => self.open_type(specifier)?,
        };
        let precise = qualifiers.kinds.contains(Kinds::PRECISE);
        let mut variable = Variable { precision, initialiser, precise, ..Variable::new(self.text(name), ty, storage) };
        if qualifiers.kinds.contains(Kinds::CONST) {
            return self.constant(name, variable);
        }
        if (storage, self.language.stage) == (Storage::Input, Stage::Geometry) {
            let (element, length) = self.tree.types.split_array(ty);
            let corners = self.corners(length, name.span)?;
            variable.ty = self.tree.types.array_of(element, corners, name.span)?;
        }
        if matches!(storage, Storage::Input | Storage::Output) {
            self.qualify_interface(&mut variable, qualifiers, name.span)?;
        }
        let id = self.add_variable(name, variable)?;
        initialiser.map_or(Ok(()), |value| self.initialise(id, value, into))
    }

    fn constant(&mut self, name: Name, variable: Variable) -> Result<()> {
        let Some(value) = variable.initialiser else { bail!(name.span, "a constant needs an initialiser") };
        let ExprKind::Constant(start) = self.tree.exprs[value].kind else {
            bail!(self.span(value), "a constant's initialiser must be a constant expression");
        };
        self.declare(name, Binding::Constant(variable.ty, start))?;
        if self.is_part && self.scopes.is_global() {
            self.tree.variables.push(Variable { storage: Storage::Constant, ..variable });
        }
        Ok(())
    }

    /// Declares a variable, or gives a size to one that was declared without.
    fn add_variable(&mut self, name: Name, new: Variable) -> Result<VariableId> {
        if let Some(Binding::Variable(id)) = self.scopes.get_local(name.symbol)
            && let (element, Some(length)) = self.tree.types.split_array(new.ty)
            && let old = &mut self.tree.variables[id]
            && (old.storage, self.tree.types.split_array(old.ty)) == (new.storage, (element, Some(0)))
        {
            if (1..old.reach(0)).contains(&length) {
                bail!(name.span, "`{}` already has a subscript of {}", old.name, old.reach(0) - 1);
            }
            (old.ty, old.initialiser) = (new.ty, new.initialiser);
            return Ok(id);
        }
        let id = self.tree.variables.push(new);
        self.declare(name, Binding::Variable(id)).map(|()| id)
    }

    fn initialise(&mut self, id: VariableId, value: ExprId, into: &mut Vec<Stmt>) -> Result<()> {
        let (span, is_constant) = (self.span(value), self.tree.constant(value).is_some());
        match self.tree.variables[id].storage {
            Storage::Local => into.push(Stmt::Initialise(id, value)),
            Storage::Global if is_constant || self.has(Feature::VARIABLE_INITIALISERS) => self.tree.prologue.push(id),
            Storage::Global => bail!(span, "a global's initialiser must be a constant expression"),
            Storage::Uniform if is_constant => {
                self.require(Feature::UNIFORM_INITIALISERS, span)?;
                // Its value can be queried, so all of it is active.
                self.tree.variables[id].active = true;
                self.tree.variables[id].name_element(None);
            }
            Storage::Uniform => bail!(span, "a uniform's initialiser must be a constant expression"),
            _ => bail!(span, "an input or an output cannot have an initialiser"),
        }
        Ok(())
    }

    fn initialiser(&mut self, name: Name, specifier: Specifier) -> Result<ExprId> {
        let value = self.assignment()?;
        let value = self.convert(value, specifier.ty)?;
        let (ty, span) = (self.ty(value), self.span(value));
        let fits = match self.tree.types.split_array(ty) {
            (element, length) if specifier.unsized_array => element == specifier.ty && length.is_some(),
            _ => ty == specifier.ty,
        };
        if !fits {
            let wanted = self.type_name(specifier.ty) + if specifier.unsized_array { "[]" } else { "" };
            bail!(span, "`{}` is `{wanted}`, but its initialiser is `{}`", self.text(name), self.type_name(ty));
        }
        self.check_copyable(ty, span)?;
        Ok(value)
    }

    /// The `bool name = value` that a loop can have for its condition, as an assignment.
    pub(super) fn condition_declaration(&mut self) -> Result<ExprId> {
        let qualifiers = self.qualifiers()?;
        qualifiers.allow(Kinds::PRECISION, "a condition")?;
        let specifier = self.value_specifier()?;
        self.precision_of(&qualifiers, specifier)?;
        let name = self.name()?;
        self.expect(Punct::Assign)?;
        let value = self.initialiser(name, specifier)?;
        let id = self.tree.variables.push(Variable::new(self.text(name), self.ty(value), Storage::Local));
        self.declare(name, Binding::Variable(id))?;
        let target = self.identifier(name)?;
        self.assign(target, Punct::Assign, value, name.span)
    }
}
