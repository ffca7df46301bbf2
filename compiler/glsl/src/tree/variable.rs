//! Variables, and the blocks that group inputs and outputs.

use cranelift_entity::entity_impl;
use smallvec::SmallVec;
use tepui_ir::Interpolation;

use super::{ExprId, VariableId};
use crate::builtins::variables::Special;
use crate::types::layout::Rules;
use crate::types::{Precision, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// A local variable or a parameter.
    Local,
    Global,
    /// A global `const`. Only a stage of several units keeps them, to compare them.
    Constant,
    Input,
    Output,
    Uniform,
    /// A uniform block or an array of them. Its type is a structure with the block's name.
    Block,
    /// An input, read at another place in the pixel than it declares.
    Resampled(VariableId),
    /// Another unit's variable has taken its place.
    Merged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Packing {
    #[default]
    Shared,
    Packed,
    Std140,
}

impl Packing {
    /// The other layouts are std430, as on llvmpipe.
    pub fn rules(self) -> Rules {
        Rules { std140: self == Self::Std140, row_major: false }
    }
}

/// What `gl_FragCoord` is declared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conventions {
    pub origin_upper_left: bool,
    pub pixel_center_integer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId(u32);
entity_impl!(BlockId);

pub const PER_VERTEX: &str = "gl_PerVertex";

/// A block of inputs or outputs. Each member is a variable, which is an array if the block is.
#[derive(Debug)]
pub struct Block {
    pub name: Box<str>,
    pub storage: Storage,
    /// Empty if it has none.
    pub instance: Box<str>,
    /// `None` if it is no array, and 0 while it has no size.
    pub length: Option<u32>,
    pub members: Vec<VariableId>,
    /// It is a `gl_PerVertex` that the shader did not declare, and `members` are those that the shader names.
    pub implicit: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty for a parameter or a block without one.
    pub name: Box<str>,
    pub ty: Type,
    pub storage: Storage,
    pub special: Option<Special>,
    pub block: Option<BlockId>,
    pub initialiser: Option<ExprId>,
    pub precision: Option<Precision>,
    pub interpolation: Interpolation,
    /// It has `smooth`, `flat` or `noperspective`.
    pub qualified: bool,
    pub location: Option<u32>,
    /// Of a fragment shader's output, for blending.
    pub index: Option<u32>,
    pub stream: u32,
    /// `None` unless it is a `gl_FragCoord` that the shader declares.
    pub conventions: Option<Conventions>,
    pub packing: Packing,
    pub invariant: bool,
    pub precise: bool,
    pub read_only: bool,
    /// Some expression names it, whether or not that can run.
    pub used: bool,
    /// `main`, or a function that it reaches, names it. Not kept for local variables.
    pub active: bool,
    /// A bit for each element that something other than its initialiser writes, modulo 32.
    /// If it is no array, all or none.
    pub written: u32,
    /// The same for the elements that are named at all.
    pub named: u32,
    /// How many of its first elements include all that are named. It can be more than there are.
    pub named_length: u32,
    /// How long constant subscripts need its arrays of no size to be: itself, and then its elements or members.
    pub reaches: SmallVec<[u32; 2]>,
    /// Its subscripts gave it its size.
    pub sized_by_use: bool,
    /// The values of its initialiser cannot stand for it, even if it is never written.
    pub needs_memory: bool,
}

impl Variable {
    pub fn new(name: &str, ty: Type, storage: Storage) -> Self {
        Self {
            name: name.into(),
            ty,
            storage,
            special: None,
            block: None,
            initialiser: None,
            precision: None,
            interpolation: Interpolation::SMOOTH,
            qualified: false,
            location: None,
            index: None,
            stream: 0,
            conventions: None,
            packing: Packing::default(),
            invariant: false,
            precise: false,
            read_only: matches!(storage, Storage::Input | Storage::Uniform | Storage::Block),
            used: false,
            active: false,
            written: 0,
            named: 0,
            named_length: 0,
            reaches: SmallVec::new(),
            sized_by_use: false,
            needs_memory: false,
        }
    }

    pub fn is_written(&self) -> bool {
        self.written != 0
    }

    pub fn writes_element(&self, index: u32) -> bool {
        self.written.rotate_right(index) & 1 == 1
    }

    /// `None` for all of them, or one that varies.
    pub fn name_element(&mut self, index: Option<u32>) {
        self.named |= index.map_or(u32::MAX, |index| 1u32.rotate_left(index));
        self.named_length = self.named_length.max(index.map_or(u32::MAX, |index| index.saturating_add(1)));
    }

    pub fn names_element(&self, index: u32) -> bool {
        self.named.rotate_right(index) & 1 == 1
    }

    pub fn reach(&self, array: usize) -> u32 {
        self.reaches.get(array).copied().unwrap_or(0)
    }

    pub fn extend_reach(&mut self, array: usize, length: u32) {
        self.reaches.resize(self.reaches.len().max(array + 1), 0);
        self.reaches[array] = self.reaches[array].max(length);
    }
}
