//! Uniform blocks.

use tepui_syntax::{Punct, Result, bail};

use super::layout::Topics;
use super::qualifiers::{Kinds, Qualifiers};
use super::scope::Binding;
use super::specifier::{Member, Specifier};
use super::{Name, Parser};
use crate::keywords::StorageWord;
use crate::tree::{Storage, Variable};
use crate::types::{Field, Holds, Type};
use crate::version::Feature;

impl Parser<'_> {
    /// What follows the qualifiers of any block, or of a declaration that only sets a layout.
    pub(super) fn block(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        match qualifiers.storage.filter(|_| self.scopes.is_global()) {
            Some(StorageWord::Uniform) => self.uniform_block(qualifiers),
            Some(StorageWord::In | StorageWord::Out) if self.eat(Punct::Semicolon) => self.geometry_layout(qualifiers),
            Some(word @ (StorageWord::In | StorageWord::Out)) => self.interface_block(*qualifiers, word),
            _ => bail!(qualifiers.span, "a block must be `uniform`, `in` or `out`, and outside any function"),
        }
    }

    fn uniform_block(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        self.require(Feature::BLOCKS, qualifiers.span)?;
        qualifiers.allow(Kinds::LAYOUT | Kinds::STORAGE, "a block")?;
        qualifiers.layout.allow(Topics::PACKING | Topics::MAJORITY, "a uniform block", qualifiers.span)?;
        let layout = qualifiers.layout.within(self.block_defaults);
        if self.eat(Punct::Semicolon) {
            self.block_defaults = layout;
            return Ok(());
        }

        let name = self.name()?;
        self.declare_block(name, Storage::Block)?;
        let (mut member_names, mut fields) = (Vec::new(), Vec::new());
        for Member { name, field, qualifiers: member } in self.members(true)? {
            self.check_new_name(name)?;
            member.allow(Kinds::LAYOUT | Kinds::STORAGE | Kinds::PRECISION, "a member of a block")?;
            member.layout.allow(Topics::MAJORITY, "a member of a uniform block", member.span)?;
            if member.storage.is_some_and(|storage| storage != StorageWord::Uniform) {
                bail!(member.span, "a member of a uniform block can only be `uniform`");
            }
            if self.tree.types.holds(field.ty, Holds::SAMPLER) {
                bail!(name.span, "a block cannot hold a sampler");
            }
            member_names.push(name);
            fields.push(Field { row_major: member.layout.within(layout).row_major.unwrap_or(false), ..field });
        }
        let mut ty = Type::Struct(self.tree.types.add_struct(self.text(name), fields, name.span)?);

        let instance = self.optional_name();
        if let Some(Name { span, .. }) = instance {
            self.require(Feature::BLOCK_INSTANCES, span)?;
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
