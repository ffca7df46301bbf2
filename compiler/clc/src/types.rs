//! C's types, and their layout in memory.

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use tepui_builtins::{Scalar, Shape};
use tepui_syntax::{Result, Span, Symbol, bail};

use crate::keywords::IMAGES;
use crate::{AddressSpace, ImageAccess, ImageKind, limits};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordId(u32);
entity_impl!(RecordId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SignatureId(u32);
entity_impl!(SignatureId);

/// A type without its qualifiers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Void,
    Bool,
    Number(Shape),
    Pointer(TypeId),
    /// The qualifiers of its elements are the array's.
    Array(TypeId, Option<u32>),
    Record(RecordId),
    Function(SignatureId),
    Image(ImageKind, ImageAccess),
    Sampler,
    Event,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        const CONST = 1;
        const VOLATILE = 2;
        const RESTRICT = 4;
        /// It was named as `size_t` or the like, which the host cannot pass.
        const ADDRESS_SIZED = 8;
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type {
    pub kind: Kind,
    pub flags: Flags,
    /// As written.
    pub space: Option<AddressSpace>,
    /// The logarithm of the alignment that a `typedef` gave it.
    pub align: Option<u8>,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kind, flags: Flags::empty(), space: None, align: None }
    }
}

impl Type {
    pub fn space(self) -> AddressSpace {
        self.space.unwrap_or(AddressSpace::Private)
    }

    pub fn is_read_only(self) -> bool {
        self.flags.contains(Flags::CONST) || self.space == Some(AddressSpace::Constant)
    }

    /// The type of `part` as a part of this.
    pub fn qualify(self, part: Type) -> Type {
        Type { flags: part.flags | self.flags, space: self.space, ..part }
    }
}

/// The integer of the same size.
pub fn with_sign(scalar: Scalar, signed: bool) -> Scalar {
    Scalar::ALL[2 * scalar.ty().bytes().ilog2() as usize + usize::from(!signed)]
}

impl Kind {
    pub const INT: Self = Self::scalar(Scalar::Int);
    pub const UINT: Self = Self::scalar(Scalar::UInt);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self::vector(scalar, 1)
    }

    pub const fn vector(scalar: Scalar, width: u8) -> Self {
        Self::Number(Shape { scalar, width })
    }

    /// Of an arithmetic type, with `bool` as the `int` that it is promoted to.
    pub fn shape(self) -> Option<Shape> {
        match self {
            Self::Number(shape) => Some(shape),
            Self::Bool => Self::INT.shape(),
            _ => None,
        }
    }

    pub fn width(self) -> u8 {
        self.shape().map_or(1, |shape| shape.width)
    }

    pub fn is_vector(self) -> bool {
        self.width() > 1
    }

    pub fn is_integer(self) -> bool {
        self.shape().is_some_and(|shape| shape.width == 1 && !shape.scalar.is_float())
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    pub fn is_scalar(self) -> bool {
        self.is_pointer() || self.shape().is_some_and(|shape| shape.width == 1)
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Self::Array(..) | Self::Record(_))
    }
}

#[derive(Clone, Copy)]
pub struct Member {
    pub name: Option<Symbol>,
    pub ty: Type,
    pub offset: u32,
}

/// A structure or a union.
#[derive(Default)]
pub struct Record {
    /// With its keyword.
    pub name: String,
    pub is_union: bool,
    pub members: Vec<Member>,
    /// `None` until it is complete.
    pub layout: Option<Layout>,
    pub depth: usize,
    /// What any of its members has, at any depth, of `CONST` and `ADDRESS_SIZED`.
    pub holds: Flags,
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
}

pub struct Types {
    /// That of `size_t`.
    pub size: Scalar,
    /// With the depth of each.
    interned: PrimaryMap<TypeId, (Type, usize)>,
    ids: FxHashMap<Type, TypeId>,
    pub records: PrimaryMap<RecordId, Record>,
}

impl Types {
    pub fn new(address_bits: u32) -> Self {
        let size = if address_bits == 32 { Scalar::UInt } else { Scalar::ULong };
        Self { size, interned: PrimaryMap::new(), ids: FxHashMap::default(), records: PrimaryMap::new() }
    }

    pub fn get(&self, id: TypeId) -> Type {
        self.interned[id].0
    }

    pub fn depth(&self, kind: Kind) -> usize {
        match kind {
            Kind::Pointer(inner) if matches!(self.get(inner).kind, Kind::Record(_)) => 1,
            Kind::Pointer(inner) | Kind::Array(inner, _) => self.interned[inner].1 + 1,
            Kind::Record(id) => self.records[id].depth,
            _ => 0,
        }
    }

    fn intern(&mut self, ty: Type, span: Span) -> Result<TypeId> {
        let depth = self.depth(ty.kind);
        limits::TYPE_NESTING.check(depth + 1, span)?;
        Ok(*self.ids.entry(ty).or_insert_with(|| self.interned.push((ty, depth))))
    }

    pub fn pointer(&mut self, to: Type, span: Span) -> Result<Kind> {
        if let Kind::Function(_) | Kind::Image(..) | Kind::Sampler = to.kind {
            bail!(span, "OpenCL C has no pointers to {}", self.describe(to.kind));
        }
        Ok(Kind::Pointer(self.intern(to, span)?))
    }

    pub fn array(&mut self, element: Type, length: Option<u64>, span: Span) -> Result<Type> {
        let layout = self.layout(element).filter(|_| !matches!(element.kind, Kind::Image(..) | Kind::Sampler));
        let Some(layout) = layout else { bail!(span, "an array cannot hold {}", self.describe(element.kind)) };
        limits::TYPE_SIZE.check(u64::from(layout.size.max(1)).saturating_mul(length.unwrap_or(0)) as usize, span)?;
        let id = self.intern(Type { align: element.align, ..element.kind.into() }, span)?;
        Ok(Type { kind: Kind::Array(id, length.map(|length| length as u32)), align: None, ..element })
    }

    pub fn pointee(&self, kind: Kind) -> Option<Type> {
        if let Kind::Pointer(id) = kind { Some(self.get(id)) } else { None }
    }

    /// What each component of a value of this kind is in memory.
    pub fn component(&self, kind: Kind) -> Scalar {
        match kind {
            Kind::Number(shape) => shape.scalar,
            Kind::Bool => Scalar::UChar,
            Kind::Image(..) | Kind::Sampler => Scalar::UInt,
            _ => self.size,
        }
    }

    /// `None` if the type is incomplete.
    pub fn layout(&self, ty: impl Into<Type>) -> Option<Layout> {
        let ty = ty.into();
        let layout = match ty.kind {
            Kind::Void | Kind::Function(_) => return None,
            Kind::Record(id) => self.records[id].layout?,
            Kind::Array(element, length) => {
                let element = self.layout(self.get(element))?;
                Layout { size: element.size * length?, ..element }
            }
            kind => {
                let size = self.component(kind).ty().bytes() * u32::from(kind.width()).next_power_of_two();
                Layout { size, align: size }
            }
        };
        Some(Layout { align: ty.align.map_or(layout.align, |power| 1 << power), ..layout })
    }

    /// Zero if the type is incomplete.
    pub fn size_of(&self, kind: Kind) -> u32 {
        self.layout(kind).map_or(0, |layout| layout.size)
    }

    /// Whether they are the same but for qualifiers other than address spaces, and lengths that one lacks.
    pub fn compatible(&self, a: Kind, b: Kind) -> bool {
        match (a, b) {
            (Kind::Pointer(a), Kind::Pointer(b)) => {
                let (a, b) = (self.get(a), self.get(b));
                a.space() == b.space() && self.compatible(a.kind, b.kind)
            }
            (Kind::Array(a, m), Kind::Array(b, n)) => {
                m.zip(n).is_none_or(|(m, n)| m == n) && self.compatible(self.get(a).kind, self.get(b).kind)
            }
            _ => a == b,
        }
    }

    pub fn spell(&self, kind: Kind) -> String {
        match kind {
            Kind::Void => "void".into(),
            Kind::Bool => "bool".into(),
            Kind::Number(shape) => shape.to_string(),
            Kind::Pointer(id) => {
                let space = match self.get(id).space() {
                    AddressSpace::Private => "",
                    AddressSpace::Global => "global ",
                    AddressSpace::Constant => "constant ",
                    AddressSpace::Local => "local ",
                };
                format!("{space}{}*", self.spell(self.get(id).kind))
            }
            Kind::Array(id, length) => {
                format!("{}[{}]", self.spell(self.get(id).kind), length.map_or(String::new(), |n| n.to_string()))
            }
            Kind::Record(id) => self.records[id].name.clone(),
            Kind::Function(_) => "function".into(),
            Kind::Image(kind, _) => IMAGES[kind as usize].0.into(),
            Kind::Sampler => "sampler_t".into(),
            Kind::Event => "event_t".into(),
        }
    }

    /// For messages.
    pub fn describe(&self, kind: Kind) -> String {
        match kind {
            Kind::Function(_) => "a function".into(),
            Kind::Image(_, ImageAccess::WriteOnly) => format!("`write_only {}`", self.spell(kind)),
            Kind::Image(_, ImageAccess::ReadWrite) => format!("`read_write {}`", self.spell(kind)),
            _ => format!("`{}`", self.spell(kind)),
        }
    }
}
