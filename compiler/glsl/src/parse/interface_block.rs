//! Blocks of inputs or outputs.

use tepui_syntax::{Punct, Result, bail};

use super::layout::Topics;
use super::qualifiers::{Kinds, Qualifiers};
use super::scope::Binding;
use super::specifier::Member;
use super::{Name, Parser};
use crate::Stage;
use crate::keywords::StorageWord;
use crate::tree::{Block, BlockId, ExprId, PER_VERTEX, Storage, Variable};
use crate::types::Type;
use crate::version::Feature;

/// A member's qualifiers, with its block's for whatever they leave open.
fn inherit(member: &Qualifiers, block: &Qualifiers) -> Result<Qualifiers> {
    if member.storage.is_some_and(|storage| Some(storage) != block.storage) {
        bail!(member.span, "a member cannot have another storage qualifier than its block");
    }
    if member.layout.stream.is_some_and(|stream| Some(stream) != block.layout.stream) {
        bail!(member.span, "a member cannot be in another stream than its block");
    }
    let mode = if member.kinds.contains(Kinds::INTERPOLATION) { member } else { block };
    let mut merged = Qualifiers { flat: mode.flat, linear: mode.linear, storage: block.storage, ..*member };
    (merged.kinds, merged.place) = (member.kinds | block.kinds, member.place.or(block.place));
    merged.layout.stream = block.layout.stream;
    Ok(merged)
}

impl Parser<'_> {
    /// From a block's name to its `;`.
    pub(super) fn interface_block(&mut self, mut qualifiers: Qualifiers, word: StorageWord) -> Result<()> {
        let (stage, span) = (self.language.stage, qualifiers.span);
        self.require(Feature::IN_OUT_BLOCKS, span)?;
        let storage = self.interface_storage(&qualifiers, word)?;
        qualifiers.layout.allow(Topics::STREAM, "this block", span)?;
        if matches!((stage, storage), (Stage::Vertex, Storage::Input) | (Stage::Fragment, Storage::Output)) {
            bail!(span, "only what passes between stages can be in a block");
        }
        qualifiers.layout.stream.get_or_insert(self.stream);
        let name = self.name()?;
        let mut members = self.members(true)?;
        for member in &mut members {
            member.qualifiers = inherit(&member.qualifiers, &qualifiers)?;
            member.qualifiers.layout.allow(Topics::STREAM, "a member of this block", member.qualifiers.span)?;
            self.interface_storage(&member.qualifiers, word)?;
        }
        let instance = self.optional_name();
        let mut length = match instance {
            Some(instance) => {
                let ty = self.declarator_type(Type::INT, instance.span)?;
                self.tree.types.split_array(ty).1
            }
            None => None,
        };
        if (stage, storage) == (Stage::Geometry, Storage::Input) {
            length = Some(self.corners(length, name.span)?);
        }
        let instance_name = instance.map_or("", |name| self.text(name)).into();
        let block = Block {
            name: self.text(name).into(),
            storage,
            instance: instance_name,
            length,
            members: Vec::new(),
            implicit: false,
        };
        if &*block.name == PER_VERTEX && stage != Stage::Fragment {
            self.redeclare_per_vertex(name, &block, &members)?;
        } else {
            self.declare_block(name, storage)?;
            let id = self.tree.blocks.push(block);
            instance.map(|instance| self.declare(instance, Binding::Instance(id))).transpose()?;
            members.iter().try_for_each(|member| self.add_member(id, member))?;
        }
        self.expect(Punct::Semicolon)
    }

    fn add_member(&mut self, block: BlockId, Member { name, field, qualifiers }: &Member) -> Result<()> {
        self.check_new_name(*name)?;
        let mut variable = Variable::new(&field.name, field.ty, self.tree.blocks[block].storage);
        self.qualify_interface(&mut variable, qualifiers, name.span)?;
        if let Some(length) = self.tree.blocks[block].length {
            variable.ty = self.tree.types.array_of(field.ty, length, name.span)?;
        }
        let id = self.tree.variables.push(Variable { block: Some(block), ..variable });
        self.tree.blocks[block].members.push(id);
        if self.tree.blocks[block].instance.is_empty() {
            return self.declare(*name, Binding::Variable(id));
        }
        self.members.insert((block, name.symbol), id);
        Ok(())
    }

    fn redeclare_per_vertex(&mut self, name: Name, declared: &Block, members: &[Member]) -> Result<()> {
        if self.per_vertex[usize::from(declared.storage == Storage::Output)].is_some() {
            bail!(name.span, "`{PER_VERTEX}` can be declared only once, and before any of its members is named");
        }
        let block = self.per_vertex(declared.storage);
        if self.tree.blocks[block].instance != declared.instance {
            bail!(name.span, "the instance name of `{PER_VERTEX}` is `gl_in` for inputs, and nothing for outputs");
        }
        self.tree.blocks[block].length = declared.length;
        for Member { name, field, qualifiers } in members {
            let id = self.per_vertex_member(*name, declared.storage)?;
            self.amend_built_in(id, qualifiers, field.ty, name.span)?;
        }
        self.tree.blocks[block].implicit = false;
        Ok(())
    }

    /// What follows a block's instance name in an expression.
    pub(super) fn instance_member(&mut self, block: BlockId, instance: Name) -> Result<ExprId> {
        let length = self.tree.blocks[block].length;
        let mut index = None;
        if length.is_some() && self.eat(Punct::LeftBracket) {
            index = Some(self.nested(Self::expression)?);
            self.expect(Punct::RightBracket)?;
        }
        if !self.eat(Punct::Dot) {
            bail!(instance.span, "a block can only be used through its members");
        }
        let name = self.name()?;
        if length.is_some() && index.is_none() {
            return self.array_length(length, name, instance.span);
        }
        let id = match self.members.get(&(block, name.symbol)) {
            Some(&id) => id,
            None if Some(block) == self.per_vertex[0] => self.per_vertex_member(name, Storage::Input)?,
            None => bail!(name.span, "`{}` has no `.{}`", self.tree.blocks[block].name, self.text(name)),
        };
        let whole = self.use_variable(id, self.since(instance.span))?;
        index.map_or(Ok(whole), |index| self.subscript(whole, index))
    }
}
