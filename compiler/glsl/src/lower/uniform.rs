//! Reads uniforms, from the default block and from named ones.

use rustc_hash::FxHashSet;
use tepui_ir::{self as ir, Access, Val};
use tepui_syntax::Result;

use super::Lowerer;
use super::place::{advance, choose, plus};
use crate::math::{self, Scalars, scalar};
use crate::tree::{Storage, VariableId};
use crate::types::layout::{Offset, Rules};
use crate::types::{Field, Shape, Type};

/// Where the members of built-in uniforms that are read start, in words of the default block. With each, whether
/// that is for a subscript of 0 in place of one that varies.
pub type StateReads = FxHashSet<(u32, bool)>;

#[derive(Clone, Copy)]
pub struct Uniform<'b> {
    buffer: u32,
    /// For an array of blocks that starts at `buffer`: its length, and a subscript that varies.
    choice: Option<(u32, Val<'b>)>,
    byte: Val<'b>,
    texture_slot: Val<'b>,
    /// `None` in the default block.
    rules: Option<Rules>,
    /// For a built-in uniform, its entry in [`StateReads`].
    state: Option<(u32, bool)>,
}

impl<'b> Uniform<'b> {
    pub fn moved(self, count: Val<'b>, stride: Offset) -> Self {
        let bytes = self.rules.map_or(4 * stride.words(), |rules| stride.bytes(rules));
        let texture_slot = advance(self.texture_slot, count, stride.samplers);
        let state = self.state.map(|(word, varies)| match count.constant() {
            Some(count) => (word + count as u32 * stride.words(), varies),
            None => (word, true),
        });
        Self { byte: advance(self.byte, count, bytes), texture_slot, state, ..self }
    }

    pub fn within(self, field: &Field) -> Self {
        Self { rules: self.rules.map(|rules| rules.within(field)), ..self }
    }

    /// One of an array of blocks.
    pub fn among(self, length: u32, index: Val<'b>) -> Self {
        match index.constant() {
            Some(index) => Self { buffer: self.buffer + index as u32, ..self },
            None => Self { choice: Some((length, index)), ..self },
        }
    }

    fn load_numeric(self, shape @ Shape { scalar, columns, rows }: Shape, into: &mut Scalars<'b>) {
        let builder = self.byte.builder();
        let transposed = self.rules.is_some_and(|rules| rules.row_major) && columns > 1;
        let (vectors, length) = if transposed { (rows, columns) } else { (columns, rows) };
        let stride = self.rules.map_or(4 * u32::from(length), |rules| rules.alignment(shape));
        let ty = scalar::ir_type(scalar);
        let stored = if ty == ir::Type::Bool { ir::Type::I32 } else { ty };
        let (buffer, first) = (builder.i32(self.buffer as i32), into.len());
        for vector in 0..u32::from(vectors) {
            let words = builder.load(Access::uniform(length), stored, buffer, plus(self.byte, vector * stride));
            into.extend(words.into_iter().map(|word| scalar::reinterpret(word, ty)));
        }
        if transposed {
            let matrix = math::transpose(&into[first..], length.into());
            into[first..].copy_from_slice(&matrix);
        }
    }
}

impl<'b> Lowerer<'b> {
    pub(super) fn uniform(&self, id: VariableId) -> Uniform<'b> {
        let (variable, binding) = (&self.tree.variables[id], self.interface.uniforms[id]);
        Uniform {
            buffer: binding.buffer,
            choice: None,
            byte: self.builder.i32(4 * binding.word as i32),
            texture_slot: self.builder.i32(binding.texture_slot as i32),
            rules: (variable.storage == Storage::Block).then(|| variable.packing.rules()),
            state: variable.special.map(|_| (binding.word, false)),
        }
    }

    /// A buffer's number is always constant, so a subscript that varies chooses among what each block holds.
    #[inline(never)]
    pub(super) fn load_uniform(&mut self, uniform: Uniform<'b>, ty: Type) -> Result<Scalars<'b>> {
        let (count, blocks) = (self.tree.types.scalars(ty) as usize, uniform.choice.map_or(1, |(length, _)| length));
        self.charge(count * (blocks as usize - 1))?;
        let mut values = Scalars::with_capacity(count);
        for buffer in uniform.buffer..uniform.buffer + blocks {
            self.append_uniform(Uniform { buffer, ..uniform }, ty, &mut values);
        }
        Ok(match uniform.choice {
            Some((_, index)) => choose(&values, count, index),
            None => values,
        })
    }

    fn append_uniform(&mut self, uniform: Uniform<'b>, ty: Type, into: &mut Scalars<'b>) {
        let types = &self.tree.types;
        if let Some(shape) = ty.shape() {
            self.state_reads.extend(uniform.state);
            uniform.load_numeric(shape, into);
        } else if let (element, Some(length)) = types.split_array(ty) {
            for index in 0..length {
                self.append_uniform(
                    uniform.moved(self.builder.i32(index as i32), types.stride(element)),
                    element,
                    into,
                );
            }
        } else if let Type::Struct(_) = ty {
            for field in types.fields(ty) {
                self.append_uniform(uniform.moved(self.builder.i32(1), field.offset), field.ty, into);
            }
        } else {
            into.push(uniform.texture_slot);
        }
    }
}
