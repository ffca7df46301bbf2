//! Declares built-in variables when they are first named, and lets a shader declare some of them again.

use tepui_syntax::{Result, Span, bail};

use super::qualifiers::{Kinds, Qualifiers};
use super::scope::Binding;
use super::{Name, Parser};
use crate::Stage;
use crate::builtins::state::{self, State};
use crate::builtins::variables::{self, BuiltIn, Special};
use crate::keywords::Word;
use crate::tree::{Block, BlockId, PER_VERTEX, Storage, Variable, VariableId};
use crate::types::{Type, Types};
use crate::version::{Feature, Language};

/// A word that starts with `gl_`.
pub fn classify(text: &str, language: &Language, types: &mut Types) -> Result<Word> {
    match state::find_by_type(text).filter(|state| language.offers(state.availability())) {
        Some(state) => state.element_type(types).map(Word::Type),
        None => Ok(Word::Identifier),
    }
}

impl Parser<'_> {
    /// What a name means.
    pub(super) fn binding(&mut self, name: Name) -> Result<Binding> {
        match self.scopes.get(name.symbol) {
            Some(binding) => Ok(binding),
            None => self.bind_built_in(name),
        }
    }

    #[inline(never)]
    fn bind_built_in(&mut self, name: Name) -> Result<Binding> {
        let (text, language) = (self.text(name), self.language);
        let binding = if let Some(found) = variables::find(text, language.stage, self.limits) {
            language.offers(found.availability).then(|| {
                self.note_use(found.availability, name);
                self.built_in(text, found, name.span).map(Binding::Variable)
            })
        } else if let Some((availability, value)) = variables::constant(text, self.limits) {
            language.offers(availability).then(|| {
                self.note_use(availability, name);
                Ok(Binding::Constant(Type::INT, self.store_constant([value])))
            })
        } else if let Some(state) = state::find(text) {
            language.offers(state.availability()).then(|| self.state(&state).map(Binding::Variable))
        } else {
            (text == "gl_in" && language.stage == Stage::Geometry)
                .then(|| Ok(Binding::Instance(self.per_vertex(Storage::Input))))
        };
        let Some(binding) = binding.transpose()? else { bail!(name.span, "`{text}` is not declared") };
        self.scopes.bind_built_in(name.symbol, binding);
        Ok(binding)
    }

    fn declared(&self, name: &str, storage: Storage) -> Option<VariableId> {
        let is_it = |variable: &Variable| variable.storage == storage && &*variable.name == name;
        self.built_ins.iter().copied().find(|&id| is_it(&self.tree.variables[id]))
    }

    fn add_built_in(&mut self, variable: Variable, special: Special) -> VariableId {
        let id = self.tree.variables.push(Variable { special: Some(special), ..variable });
        self.built_ins.push(id);
        id
    }

    fn state(&mut self, state: &State) -> Result<VariableId> {
        if let Some(id) = self.declared(state.name, Storage::Uniform) {
            return Ok(id);
        }
        let ty = state.ty(&mut self.tree.types, self.limits)?;
        Ok(self.add_built_in(Variable::new(state.name, ty, Storage::Uniform), Special::State))
    }

    pub(super) fn state_named(&mut self, name: &str) -> Result<VariableId> {
        self.state(&state::find(name).expect("the uniform is built in"))
    }

    pub(super) fn built_in(&mut self, name: &str, found: BuiltIn, span: Span) -> Result<VariableId> {
        let BuiltIn { special, storage, mut ty, length, .. } = found;
        if let Some(id) = self.declared(name, storage) {
            return Ok(id);
        }
        if let Some(length) = length {
            let full = special.most_elements(self.limits).filter(|_| !self.has(Feature::UNSIZED_ARRAYS));
            ty = self.tree.types.array_of(ty, full.unwrap_or(length), span)?;
        }
        if !special.is_per_vertex() || self.language.stage == Stage::Fragment || !self.has(Feature::IN_OUT_BLOCKS) {
            return Ok(self.add_built_in(Variable::new(name, ty, storage), special));
        }
        let block = self.per_vertex(storage);
        if !self.tree.blocks[block].implicit {
            bail!(span, "`{name}` is not in the `{PER_VERTEX}` that the shader declares");
        }
        if let Some(corners) = self.tree.blocks[block].length {
            ty = self.tree.types.array_of(ty, corners, span)?;
        }
        let id = self.add_built_in(Variable { block: Some(block), ..Variable::new(name, ty, storage) }, special);
        self.tree.blocks[block].members.push(id);
        Ok(id)
    }

    pub(super) fn per_vertex(&mut self, storage: Storage) -> BlockId {
        let is_input = storage == Storage::Input;
        let length = is_input.then(|| self.tree.geometry.input.map_or(0, |primitive| primitive.corners() as u32));
        let instance = if is_input { "gl_in" } else { "" };
        *self.per_vertex[usize::from(!is_input)].get_or_insert_with(|| {
            let (name, members) = (PER_VERTEX.into(), Vec::new());
            self.tree.blocks.push(Block { name, storage, instance: instance.into(), length, members, implicit: true })
        })
    }

    pub(super) fn per_vertex_member(&mut self, name: Name, storage: Storage) -> Result<VariableId> {
        let found = variables::find(self.text(name), Stage::Vertex, self.limits);
        let Some(found) =
            found.filter(|found| found.special.is_per_vertex() && self.language.offers(found.availability))
        else {
            bail!(name.span, "`{PER_VERTEX}` has no member `{}`", self.text(name));
        };
        self.built_in(self.text(name), BuiltIn { storage, ..found }, name.span)
    }

    /// A declaration outside any block, of a name that starts with `gl_`.
    pub(super) fn redeclare(&mut self, name: Name, qualifiers: &Qualifiers, storage: Storage, ty: Type) -> Result<()> {
        let text = self.text(name);
        let found = variables::find(text, self.language.stage, self.limits);
        let Some(found) = found.filter(|found| found.storage == storage && self.language.offers(found.availability))
        else {
            return self.check_new_name(name);
        };
        if !self.has(Feature::UNSIZED_ARRAYS) && self.declared(text, storage).is_some() {
            bail!(name.span, "`{text}` can be declared only once, and before it is used");
        }
        let id = self.built_in(text, found, name.span)?;
        match found.special {
            _ if self.tree.variables[id].block.is_some_and(|block| !self.tree.blocks[block].implicit) => {
                bail!(name.span, "`{text}` is already declared in `{PER_VERTEX}`");
            }
            Special::FragCoord => self.set_conventions(id, qualifiers, name.span)?,
            special if special.is_color() => self.require(Feature::INTERPOLATED_COLORS, name.span)?,
            special if special.most_elements(self.limits).is_some() => {}
            _ => bail!(name.span, "`{text}` cannot be declared again"),
        }
        self.amend_built_in(id, qualifiers, ty, name.span)
    }

    fn set_conventions(&mut self, id: VariableId, qualifiers: &Qualifiers, span: Span) -> Result<()> {
        self.require(Feature::COORDINATE_CONVENTIONS, span)?;
        let (variable, conventions) = (&mut self.tree.variables[id], qualifiers.layout.conventions);
        match variable.conventions.replace(conventions) {
            None if variable.used => bail!(span, "`gl_FragCoord` must be declared before it is used"),
            Some(earlier) if earlier != conventions => bail!(span, "`gl_FragCoord` was declared with another layout"),
            _ => {}
        }
        if conventions.origin_upper_left {
            let height = self.state_named(state::FRAMEBUFFER_HEIGHT)?;
            self.tree.variables[height].active = true;
        }
        Ok(())
    }

    /// Takes a size and qualifiers from a declaration. In `gl_in`, `ty` is for one corner.
    pub(super) fn amend_built_in(
        &mut self,
        id: VariableId,
        qualifiers: &Qualifiers,
        ty: Type,
        span: Span,
    ) -> Result<()> {
        let (types, mut variable) = (&self.tree.types, self.tree.variables[id].clone());
        let corners = variable.block.and_then(|block| self.tree.blocks[block].length);
        let old = if corners.is_some() { types.split_array(variable.ty).0 } else { variable.ty };
        let most = variable.special.and_then(|special| special.most_elements(self.limits));
        match (types.split_array(old), types.split_array(ty), most) {
            _ if old == ty => {}
            ((a, Some(earlier)), (b, Some(length)), Some(most))
                if a == b && (earlier == 0 || !self.has(Feature::UNSIZED_ARRAYS)) =>
            {
                if length > most || length < variable.reach(0) {
                    bail!(span, "`{}` needs from {} to {most} elements here", variable.name, variable.reach(0).max(1));
                }
                let ty = if length == 0 { old } else { ty };
                variable.ty = corners.map_or(Ok(ty), |corners| self.tree.types.array_of(ty, corners, span))?;
            }
            _ => bail!(span, "`{}` is `{}`, not `{}`", variable.name, types.name(old), types.name(ty)),
        }
        if variable.qualified
            && qualifiers.kinds.contains(Kinds::INTERPOLATION)
            && variable.interpolation != qualifiers.interpolation()
        {
            bail!(span, "`{}` was declared with another interpolation qualifier", variable.name);
        }
        self.record_qualifiers(&mut variable, qualifiers)?;
        self.tree.variables[id] = variable;
        Ok(())
    }
}
