//! The rules for a stage's inputs and outputs.

use tepui_ir::Place;
use tepui_syntax::{Punct, Result, Span, bail};

use super::Parser;
use super::layout::Topics;
use super::qualifiers::{Kinds, Qualifiers};
use super::scope::Binding;
use crate::Stage;
use crate::builtins::variables::Special;
use crate::keywords::StorageWord;
use crate::tree::{Storage, Variable};
use crate::types::Holds;
use crate::version::Feature;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Attribute,
    Varying,
    Color,
}

impl Role {
    fn description(self) -> &'static str {
        match self {
            Self::Attribute => "a vertex shader's input",
            Self::Varying => "a variable that passes between stages",
            Self::Color => "a fragment shader's output",
        }
    }
}

impl Parser<'_> {
    fn role(&self, storage: Storage) -> Role {
        match (self.language.stage, storage) {
            (Stage::Vertex, Storage::Input) => Role::Attribute,
            (Stage::Fragment, Storage::Output) => Role::Color,
            _ => Role::Varying,
        }
    }

    pub(super) fn interface_storage(&self, qualifiers: &Qualifiers, word: StorageWord) -> Result<Storage> {
        let span = qualifiers.span;
        if matches!(word, StorageWord::In | StorageWord::Out) {
            self.require(Feature::IN_OUT_VARIABLES, span)?;
        }
        let storage = match (word, self.language.stage) {
            (StorageWord::In, _) | (StorageWord::Attribute, Stage::Vertex) => Storage::Input,
            (StorageWord::Out, _) | (StorageWord::Varying, Stage::Vertex | Stage::Geometry) => Storage::Output,
            (StorageWord::Varying, _) => Storage::Input,
            (StorageWord::Attribute, _) => bail!(span, "only a vertex shader has attributes"),
            _ => bail!(span, "only a parameter can be `inout`"),
        };
        let (role, stage) = (self.role(storage), self.language.stage);
        let particular = match role {
            Role::Varying if word == StorageWord::Varying => Kinds::PLACE,
            Role::Varying => Kinds::INTERPOLATION | Kinds::PLACE,
            _ => Kinds::empty(),
        };
        let common = Kinds::INVARIANT | Kinds::PRECISE | Kinds::LAYOUT | Kinds::STORAGE | Kinds::PRECISION;
        qualifiers.allow(common | particular, role.description())?;
        if qualifiers.place == Some(Place::Sample) && (stage, storage) == (Stage::Geometry, Storage::Input) {
            bail!(span, "a geometry shader's input cannot have `sample`");
        }
        let topics = match (role, stage) {
            (Role::Attribute, _) if word == StorageWord::In => Topics::LOCATION,
            (Role::Color, _) if qualifiers.layout.location.is_some() => Topics::LOCATION | Topics::INDEX,
            (Role::Varying, Stage::Fragment) => Topics::CONVENTIONS,
            (Role::Varying, Stage::Geometry) if storage == Storage::Output => Topics::STREAM,
            _ => Topics::empty(),
        };
        qualifiers.layout.allow(topics, role.description(), span)?;
        Ok(storage)
    }

    /// Checks an input's or an output's type, and records its qualifiers.
    pub(super) fn qualify_interface(&self, variable: &mut Variable, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let types = &self.tree.types;
        let holds = |what| types.holds(variable.ty, what);
        let role = self.role(variable.storage);
        let compound = Holds::ARRAY | Holds::STRUCT;
        let forbidden = match role {
            Role::Attribute => holds(Holds::STRUCT) || holds(Holds::ARRAY) && !self.has(Feature::ATTRIBUTE_ARRAYS),
            Role::Color => holds(Holds::STRUCT | Holds::MATRIX),
            Role::Varying if self.has(Feature::COMPOUND_VARYINGS) => false,
            Role::Varying if variable.ty.is_array() => holds(Holds::STRUCT),
            Role::Varying => types.fields(variable.ty).iter().any(|field| types.holds(field.ty, compound)),
        };
        if forbidden || holds(Holds::BOOL | Holds::SAMPLER) {
            bail!(span, "{} cannot have the type `{}`", role.description(), self.type_name(variable.ty));
        }
        if holds(Holds::STRUCT) {
            self.require(Feature::STRUCTURE_VARYINGS, span)?;
        }
        if holds(Holds::INTEGER) {
            self.require(Feature::INTEGER_INTERFACES, span)?;
            let is_interpolated = self.language.stage == Stage::Fragment || !self.has(Feature::SMOOTH_INTEGER_OUTPUTS);
            if role == Role::Varying && is_interpolated && !qualifiers.flat {
                bail!(span, "an integer that passes between stages must be `flat`");
            }
        }
        (variable.location, variable.index) = (qualifiers.layout.location, qualifiers.layout.index);
        variable.stream = qualifiers.layout.stream.unwrap_or(self.stream);
        self.record_qualifiers(variable, qualifiers)
    }

    /// Those that a built-in input or output can have too.
    pub(super) fn record_qualifiers(&self, variable: &mut Variable, qualifiers: &Qualifiers) -> Result<()> {
        if qualifiers.kinds.contains(Kinds::INVARIANT) {
            self.check_can_be_invariant(variable, qualifiers.span)?;
            variable.invariant = true;
        }
        if qualifiers.kinds.intersects(Kinds::INTERPOLATION | Kinds::PLACE) {
            variable.interpolation = qualifiers.interpolation();
        }
        variable.qualified |= qualifiers.kinds.contains(Kinds::INTERPOLATION);
        variable.precise |= qualifiers.kinds.contains(Kinds::PRECISE);
        Ok(())
    }

    fn check_can_be_invariant(&self, variable: &Variable, span: Span) -> Result<()> {
        match (variable.storage, self.role(variable.storage)) {
            (Storage::Output, Role::Color) => self.require(Feature::INVARIANT_COLORS, span),
            (Storage::Output, _) => Ok(()),
            (Storage::Input, Role::Varying) if variable.special != Some(Special::FrontFacing) => {
                self.require(Feature::INVARIANT_INPUTS, span)
            }
            _ => bail!(span, "`{}` cannot be invariant", variable.name),
        }
    }

    /// The names after an `invariant` or a `precise` that declares nothing.
    pub(super) fn requalify(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        let is_invariant = qualifiers.kinds.contains(Kinds::INVARIANT);
        let word = if is_invariant { "invariant" } else { "precise" };
        loop {
            let name = self.name()?;
            if is_invariant && !self.scopes.is_global() {
                bail!(name.span, "`invariant` is allowed only outside functions");
            }
            let Binding::Variable(id) = self.binding(name)? else {
                bail!(name.span, "`{}` cannot be {word}", self.text(name));
            };
            let mut variable = self.tree.variables[id].clone();
            self.record_qualifiers(&mut variable, &Qualifiers { span: name.span, ..*qualifiers })?;
            if variable.used {
                bail!(name.span, "`{}` must be made {word} before it is used", self.text(name));
            }
            if variable.special.is_none() && self.scopes.get_local(name.symbol).is_none() {
                bail!(name.span, "`{}` must be made {word} in its own scope", self.text(name));
            }
            self.tree.variables[id] = variable;
            if !self.eat(Punct::Comma) {
                return self.expect(Punct::Semicolon);
            }
        }
    }
}
