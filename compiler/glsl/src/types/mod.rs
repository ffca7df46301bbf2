//! The language's types.
//!
//! A value of any type is a flat list of scalars: members and elements in order, matrices column by column,
//! and a sampler as the number of its texture slot.

mod basic;
pub mod layout;
pub mod matching;
mod shape;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use tepui_syntax::{Result, Span};

use crate::limits;
pub use basic::{BasicType, SamplerDim, SamplerType, Scalar};
pub use shape::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(u32);
entity_impl!(StructId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayId(u32);
entity_impl!(ArrayId);

/// Within one shader's [`Types`], equal types compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Basic(BasicType),
    Struct(StructId),
    Array(ArrayId),
}

pub type TypeList = smallvec::SmallVec<[Type; 4]>;

impl From<BasicType> for Type {
    fn from(basic: BasicType) -> Self {
        Self::Basic(basic)
    }
}

impl Type {
    pub const BOOL: Self = Self::vector(Scalar::Bool, 1);
    pub const INT: Self = Self::vector(Scalar::Int, 1);
    pub const UINT: Self = Self::vector(Scalar::Uint, 1);
    pub const FLOAT: Self = Self::vector(Scalar::Float, 1);
    pub const VEC2: Self = Self::vector(Scalar::Float, 2);
    pub const VEC4: Self = Self::vector(Scalar::Float, 4);

    /// A vector of one is a scalar.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self::Basic(BasicType::Numeric { scalar, columns: 1, rows })
    }

    pub const fn matrix(columns: u8, rows: u8) -> Self {
        Self::Basic(BasicType::Numeric { scalar: Scalar::Float, columns, rows })
    }

    pub fn shape(self) -> Option<Shape> {
        match self {
            Self::Basic(BasicType::Numeric { scalar, columns, rows }) => Some(Shape { scalar, columns, rows }),
            _ => None,
        }
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::Array(_))
    }

    /// The same shape, made of another scalar type.
    pub fn made_of(self, scalar: Scalar) -> Self {
        self.shape().filter(|shape| !shape.is_matrix()).map_or(self, |shape| Self::vector(scalar, shape.rows))
    }

    pub fn is_integer_scalar(self) -> bool {
        self == Self::INT || self == Self::UINT
    }
}

bitflags::bitflags! {
    /// What a type is or holds, at any depth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Holds: u8 {
        const ARRAY = 1 << 0;
        const STRUCT = 1 << 1;
        const SAMPLER = 1 << 2;
        const BOOL = 1 << 3;
        const INTEGER = 1 << 4;
        const FLOAT = 1 << 5;
        const MATRIX = 1 << 6;
    }
}

/// What would otherwise take a walk over a type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// Counting samplers.
    pub scalars: u32,
    pub samplers: u32,
    pub holds: Holds,
    depth: u8,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Box<str>,
    pub ty: Type,
    pub precision: Option<Precision>,
    /// For a member of a block. It applies to every matrix within.
    pub row_major: bool,
    /// Where it starts in its structure. [`Types::add_struct`] fills it in.
    pub offset: layout::Offset,
}

impl Field {
    pub fn new(name: &str, ty: Type, precision: Option<Precision>) -> Self {
        Self { name: name.into(), ty, precision, row_major: false, offset: layout::Offset::default() }
    }
}

#[derive(Debug)]
pub struct Struct {
    /// Empty if it has none.
    pub name: Box<str>,
    pub fields: Vec<Field>,
    /// Indices into `fields`, sorted by name.
    by_name: Vec<u32>,
    summary: Summary,
    size: layout::Offset,
}

impl Struct {
    pub fn field_number(&self, name: &str) -> Option<u32> {
        let found = self.by_name.binary_search_by_key(&name, |&number| &self.fields[number as usize].name);
        found.ok().map(|at| self.by_name[at])
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Array {
    pub element: Type,
    /// 0 if it has no size yet.
    pub length: u32,
    summary: Summary,
}

#[derive(Debug, Default)]
pub struct Types {
    pub structs: PrimaryMap<StructId, Struct>,
    pub arrays: PrimaryMap<ArrayId, Array>,
    array_ids: FxHashMap<(Type, u32), ArrayId>,
    pub has_unsized_arrays: bool,
}

impl Types {
    pub fn array_of(&mut self, element: Type, length: u32, span: Span) -> Result<Type> {
        let inner = self.summary(element);
        self.has_unsized_arrays |= length == 0;
        limits::TYPE_SIZE.check((inner.scalars as usize).saturating_mul(length as usize), span)?;
        limits::TYPE_NESTING.check(usize::from(inner.depth) + 1, span)?;
        let summary = Summary {
            scalars: inner.scalars * length,
            samplers: inner.samplers * length,
            holds: inner.holds | Holds::ARRAY,
            depth: inner.depth + 1,
        };
        let add = || self.arrays.push(Array { element, length, summary });
        Ok(Type::Array(*self.array_ids.entry((element, length)).or_insert_with(add)))
    }

    pub fn add_struct(&mut self, name: &str, mut fields: Vec<Field>, span: Span) -> Result<StructId> {
        let mut summary = Summary { holds: Holds::STRUCT, ..Summary::default() };
        for field in &fields {
            let inner = self.summary(field.ty);
            summary.scalars += inner.scalars;
            summary.samplers += inner.samplers;
            summary.holds |= inner.holds;
            summary.depth = summary.depth.max(inner.depth + 1);
            limits::TYPE_SIZE.check(summary.scalars as usize, span)?;
        }
        limits::TYPE_NESTING.check(summary.depth.into(), span)?;
        let size = self.lay_out(&mut fields);
        let mut by_name: Vec<u32> = (0..fields.len() as u32).collect();
        by_name.sort_unstable_by_key(|&number| &fields[number as usize].name);
        Ok(self.structs.push(Struct { name: name.into(), fields, by_name, summary, size }))
    }

    pub fn summary(&self, ty: Type) -> Summary {
        match ty {
            Type::Void => Summary::default(),
            Type::Basic(BasicType::Sampler(_)) => Summary { scalars: 1, samplers: 1, holds: Holds::SAMPLER, depth: 0 },
            Type::Basic(basic @ BasicType::Numeric { scalar, columns, .. }) => {
                let holds = match scalar {
                    Scalar::Bool => Holds::BOOL,
                    Scalar::Int | Scalar::Uint => Holds::INTEGER,
                    Scalar::Float if columns > 1 => Holds::FLOAT | Holds::MATRIX,
                    Scalar::Float => Holds::FLOAT,
                };
                Summary { scalars: basic.components(), holds, ..Summary::default() }
            }
            Type::Struct(id) => self.structs[id].summary,
            Type::Array(id) => self.arrays[id].summary,
        }
    }

    pub fn scalars(&self, ty: Type) -> u32 {
        self.summary(ty).scalars
    }

    /// Whether it is or holds any of `what`.
    pub fn holds(&self, ty: Type, what: Holds) -> bool {
        self.summary(ty).holds.intersects(what)
    }

    /// An array's element type and length; any other type, with no length.
    pub fn split_array(&self, ty: Type) -> (Type, Option<u32>) {
        match ty {
            Type::Array(id) => (self.arrays[id].element, Some(self.arrays[id].length)),
            _ => (ty, None),
        }
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        self.split_array(ty).1 == Some(0)
    }

    /// What a subscript gives, and how many there are.
    pub fn subscript(&self, ty: Type) -> Option<(Type, u32)> {
        match ty {
            Type::Array(id) => Some((self.arrays[id].element, self.arrays[id].length)),
            _ => ty.shape().filter(|shape| !shape.is_scalar()).map(|Shape { scalar, columns, rows }| match columns {
                1 => (Type::vector(scalar, 1), rows.into()),
                _ => (Type::vector(scalar, rows), columns.into()),
            }),
        }
    }

    /// The members of a structure; none for any other type.
    pub fn fields(&self, ty: Type) -> &[Field] {
        match ty {
            Type::Struct(id) => &self.structs[id].fields,
            _ => &[],
        }
    }

    /// Calls `visit` with the type of each scalar in turn. A sampler is an integer.
    pub fn for_each_scalar(&self, ty: Type, visit: &mut impl FnMut(Scalar)) {
        match ty {
            Type::Void => {}
            Type::Basic(BasicType::Sampler(_)) => visit(Scalar::Int),
            Type::Basic(basic @ BasicType::Numeric { scalar, .. }) => {
                (0..basic.components()).for_each(|_| visit(scalar))
            }
            Type::Struct(_) => self.fields(ty).iter().for_each(|field| self.for_each_scalar(field.ty, visit)),
            Type::Array(id) => {
                (0..self.arrays[id].length).for_each(|_| self.for_each_scalar(self.arrays[id].element, visit));
            }
        }
    }

    /// As a message spells it.
    pub fn name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Basic(basic) => basic.to_string(),
            Type::Struct(id) if self.structs[id].name.is_empty() => "struct".into(),
            Type::Struct(id) => self.structs[id].name.to_string(),
            Type::Array(id) if self.is_unsized(ty) => format!("{}[]", self.name(self.arrays[id].element)),
            Type::Array(id) => format!("{}[{}]", self.name(self.arrays[id].element), self.arrays[id].length),
        }
    }
}
