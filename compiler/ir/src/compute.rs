//! Compute kernels: the memory that they point into, and the operations that only they have.
//!
//! A pointer is an integer of the target's address width. It starts as [`crate::Op::AddressOf`], and
//! ordinary arithmetic moves it. The optimiser traces it back to its object, after which an access
//! names that object and takes an offset into it.

use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};

use crate::{Alu, Module, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Object(u32);
entity_impl!(Object, "o");

/// A run of bytes that pointers can point into.
#[derive(Clone, Debug)]
pub struct ObjectData {
    pub storage: Storage,
    /// In bytes; unused for [`Storage::Bound`].
    pub size: u32,
    /// A power of two.
    pub align: u32,
    /// For messages.
    pub name: String,
}

#[derive(Clone, Debug)]
pub enum Storage {
    /// Each work-item has its own, whose first contents are unspecified.
    Private,
    /// Each work-group has its own, likewise.
    Local,
    /// Read-only. At each listed offset the driver adds an object's address to the pointer-sized integer there.
    Constant { bytes: Arc<[u8]>, pointers: Vec<(u32, Object)> },
    /// Read-only: an argument among the bytes that a dispatch passes by value.
    Value { offset: u32 },
    /// The buffer, or the local memory, that a dispatch binds at this index.
    Bound { index: u32, local: bool },
}

/// What one parameter of a kernel's entry function receives. Each has the address type, and an axis below 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WorkItem {
    /// With the offset.
    GlobalId(u8),
    LocalId(u8),
    GroupId(u8),
    LocalSize(u8),
    GroupCount(u8),
    GlobalOffset(u8),
    Dimensions,
}

/// A kernel, with only the functions and objects that it can reach. Its entry function has no results.
#[derive(Clone, Debug)]
pub struct ComputeShader {
    pub name: String,
    /// `i32` or `i64`.
    pub address: Type,
    /// One for each parameter of the entry function.
    pub inputs: Vec<WorkItem>,
    pub objects: PrimaryMap<Object, ObjectData>,
    pub module: Module,
}

crate::named_enum! {
    /// An indivisible update of an `i32` or an `i64`. It takes an operand, and gives the old value.
    Atomic {
        Add = "add",
        And = "and",
        Or = "or",
        Xor = "xor",
        SMin = "smin",
        SMax = "smax",
        UMin = "umin",
        UMax = "umax",
        Exchange = "exchange",
        /// Takes the value to store, and then the one that memory must hold for that to happen.
        CompareExchange = "compare_exchange",
    }
}

impl Atomic {
    pub fn operand_count(self) -> usize {
        1 + usize::from(self == Self::CompareExchange)
    }

    /// What combines the old value with the operand; none for the exchanges.
    pub fn alu(self) -> Option<Alu> {
        Some(match self {
            Self::Add => Alu::IAdd,
            Self::And => Alu::And,
            Self::Or => Alu::Or,
            Self::Xor => Alu::Xor,
            Self::SMin => Alu::SMin,
            Self::SMax => Alu::SMax,
            Self::UMin => Alu::UMin,
            Self::UMax => Alu::UMax,
            Self::Exchange | Self::CompareExchange => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Gives 1 to 16 consecutive values of one type, which is not `bool`.
    Read,
    /// Takes such values.
    Write,
    Atomic(Atomic),
}

/// An access through a pointer, which is its first operand and needs no alignment. A value that lies outside
/// the pointer's object reads as zero, is not written, and is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryOp {
    pub action: Action,
    /// If there is one, the first operand is a signed offset into it instead. Front ends give none.
    pub object: Option<Object>,
    /// The front end's number for the place in the source.
    pub site: u32,
}

crate::named_enum! {
    /// The first operand is an image's `i32` index in the dispatch. Coordinates are x, y, and z or the
    /// layer, with zeros for those that the image lacks. A colour is four `f32`s or four `i32`s.
    ImageOp {
        /// Takes [`sampler`] bits as an `i32`, and coordinates that are all `f32` or all `i32`. Gives a colour.
        Read = "image_read",
        /// Takes `i32` coordinates and a colour. Outside the image it does nothing.
        Write = "image_write",
        /// Gives five `i32`s: the size along each coordinate, and the two tags of the image's binding.
        Query = "image_query",
    }
}

/// The bits of a sampler. They are those of OpenCL C's `CLK_*` constants, which programs store.
pub mod sampler {
    pub const NORMALIZED: u32 = 1;
    pub const ADDRESS_MASK: u32 = 0xe;
    pub const ADDRESS_NONE: u32 = 0;
    pub const CLAMP_TO_EDGE: u32 = 2;
    pub const CLAMP_TO_BORDER: u32 = 4;
    pub const REPEAT: u32 = 6;
    pub const MIRRORED_REPEAT: u32 = 8;
    pub const NEAREST: u32 = 0x10;
    pub const LINEAR: u32 = 0x20;
}
