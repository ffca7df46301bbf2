//! Uniform blocks.

use tepui_syntax::{Punct, Result, bail};

use super::qualifiers::{Kinds, Qualifiers};
use super::scope::Binding;
use super::specifier::Specifier;
use super::{Name, Parser};
use crate::keywords::StorageWord;
use crate::tree::{Storage, Variable};
use crate::types::{Holds, Type};
use crate::version::Feature;

impl Parser<'_> {
    /// What follows the qualifiers of a block, or of the `layout(...) uniform;` that sets their defaults.
    pub(super) fn block(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        self.require(Feature::BLOCKS, qualifiers.span)?;
        qualifiers.allow(Kinds::LAYOUT | Kinds::STORAGE, "a block")?;
        if qualifiers.storage != Some(StorageWord::Uniform) || !self.scopes.is_global() {
            bail!(qualifiers.span, "a block must be `uniform`, and outside any function");
        }
        if qualifiers.layout.location.is_some() {
            bail!(qualifiers.span, "a block cannot have a location");
        }
        let layout = qualifiers.layout.within(self.block_defaults);
        if self.eat(Punct::Semicolon) {
            self.block_defaults = layout;
            return Ok(());
        }

        let name = self.name()?;
        self.declare(name, Binding::Block)?;
        let members = self.members(|member| {
            member.allow(Kinds::LAYOUT | Kinds::STORAGE | Kinds::PRECISION, "a member of a block")?;
            if member.storage.is_some_and(|storage| storage != StorageWord::Uniform) {
                bail!(member.span, "a member of a uniform block can only be `uniform`");
            }
            if member.layout.location.is_some() || member.layout.packing.is_some() {
                bail!(member.span, "the layout of a member can only be `row_major` or `column_major`");
            }
            Ok(member.layout.within(layout).row_major.unwrap_or(false))
        })?;
        for (name, field) in &members {
            if self.tree.types.holds(field.ty, Holds::SAMPLER) {
                bail!(name.span, "a block cannot hold a sampler");
            }
        }
        let (member_names, fields): (Vec<Name>, _) = members.into_iter().unzip();
        let mut ty = Type::Struct(self.tree.types.add_struct(self.text(name), fields, name.span)?);

        let instance = self.optional_name();
        if let Some(Name { span, .. }) = instance {
            ty = self.array_suffix(Specifier { ty, unsized_array: false, defines_struct: false, span })?.sized()?;
        }
        let variable = Variable::new(instance.map_or("", |name| self.text(name)), ty, Storage::Block);
        let id = self.tree.variables.push(Variable { packing: layout.packing.unwrap_or_default(), ..variable });
        match instance {
            Some(instance) => self.declare(instance, Binding::Variable(id))?,
            None => (0..)
                .zip(member_names)
                .try_for_each(|(number, name)| self.declare(name, Binding::Member(id, number)))?,
        }
        self.expect(Punct::Semicolon)
    }
}
