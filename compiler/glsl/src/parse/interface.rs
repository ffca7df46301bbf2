//! The rules for a stage's inputs and outputs.

use tepui_ir::Interpolation;
use tepui_syntax::{Punct, Result, Span, bail};

use super::qualifiers::{Kinds, Qualifiers};
use super::scope::Binding;
use super::specifier::Specifier;
use super::{Name, Parser};
use crate::Stage;
use crate::builtins::variables::Special;
use crate::keywords::StorageWord;
use crate::tree::{Storage, Variable};
use crate::types::{Holds, Type};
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
            (StorageWord::Out, _) | (StorageWord::Varying, Stage::Vertex) => Storage::Output,
            (StorageWord::Varying, _) => Storage::Input,
            (StorageWord::Attribute, _) => bail!(span, "only a vertex shader has attributes"),
            _ => bail!(span, "only a parameter can be `inout`"),
        };
        let role = self.role(storage);
        let particular = if role == Role::Varying { Kinds::INTERPOLATION | Kinds::CENTROID } else { Kinds::LAYOUT };
        qualifiers.allow(Kinds::INVARIANT | Kinds::STORAGE | Kinds::PRECISION | particular, role.description())?;
        if qualifiers.layout.packing.is_some() || qualifiers.layout.row_major.is_some() {
            bail!(span, "this layout qualifier applies only to uniform blocks");
        }
        Ok(storage)
    }

    /// Checks an input's or an output's type, and records its qualifiers.
    pub(super) fn qualify_interface(&self, variable: &mut Variable, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        let types = &self.tree.types;
        let holds = |what| types.holds(variable.ty, what);
        let role = self.role(variable.storage);
        let compound = Holds::ARRAY | Holds::STRUCT;
        let forbidden = match role {
            Role::Attribute => holds(compound),
            Role::Color => holds(Holds::STRUCT | Holds::MATRIX),
            Role::Varying if variable.ty.is_array() => holds(Holds::STRUCT),
            Role::Varying => types.fields(variable.ty).iter().any(|field| types.holds(field.ty, compound)),
        };
        if forbidden || holds(Holds::BOOL) {
            bail!(span, "{} cannot have the type `{}`", role.description(), self.type_name(variable.ty));
        }
        if holds(Holds::STRUCT) {
            self.require(Feature::STRUCTURE_VARYINGS, span)?;
        }
        if holds(Holds::INTEGER) {
            self.require(Feature::INTEGER_INTERFACES, span)?;
            if role == Role::Varying && !qualifiers.flat {
                bail!(span, "an integer that passes between stages must be `flat`");
            }
        }
        if qualifiers.kinds.contains(Kinds::INVARIANT) {
            self.check_can_be_invariant(variable, qualifiers.span)?;
            variable.invariant = true;
        }
        variable.location = qualifiers.layout.location;
        variable.interpolation = match qualifiers.kinds.contains(Kinds::CENTROID) {
            _ if qualifiers.flat => Interpolation::Flat,
            true => Interpolation::Perspective(tepui_ir::Place::Centroid),
            false => Interpolation::SMOOTH,
        };
        Ok(())
    }

    /// A shader may declare `gl_ClipDistance` again to give it a size.
    pub(super) fn redeclare_clip_distances(&mut self, name: Name, specifier: Specifier) -> Result<()> {
        let is_first_mention = self.tree.special(Special::ClipDistance).is_none();
        let (Binding::Variable(id), true) = (self.binding(name)?, is_first_mention) else {
            bail!(name.span, "`gl_ClipDistance` can be declared only once, and before it is used");
        };
        let most = self.limits.max_clip_distances;
        match self.tree.types.split_array(specifier.ty) {
            (Type::FLOAT, None) if specifier.unsized_array => {}
            (Type::FLOAT, Some(length)) if length <= most => self.tree.variables[id].ty = specifier.ty,
            _ => bail!(name.span, "`gl_ClipDistance` must be an array of at most {most} floats"),
        }
        Ok(())
    }

    fn check_can_be_invariant(&self, variable: &Variable, span: Span) -> Result<()> {
        match variable.storage {
            Storage::Output => Ok(()),
            Storage::Input
                if self.language.stage == Stage::Fragment && variable.special != Some(Special::FrontFacing) =>
            {
                self.require(Feature::INVARIANT_INPUTS, span)
            }
            _ => bail!(span, "`{}` cannot be invariant", variable.name),
        }
    }

    /// The names after an `invariant` that declares nothing.
    pub(super) fn make_invariant(&mut self) -> Result<()> {
        loop {
            let name = self.name()?;
            if !self.scopes.is_global() {
                bail!(name.span, "`invariant` is allowed only outside functions");
            }
            let Binding::Variable(id) = self.binding(name)? else {
                bail!(name.span, "`{}` cannot be invariant", self.text(name));
            };
            self.check_can_be_invariant(&self.tree.variables[id], name.span)?;
            if self.tree.variables[id].used {
                bail!(name.span, "`{}` must be made invariant before it is used", self.text(name));
            }
            self.tree.variables[id].invariant = true;
            if !self.eat(Punct::Comma) {
                return self.expect(Punct::Semicolon);
            }
        }
    }
}
