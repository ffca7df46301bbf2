//! What an instruction can do besides arithmetic.

use crate::{Action, Alu, Atomic, FunctionId, ImageOp, MemoryOp, Object, Variable};

crate::named_enum! {
    /// Which rewrites may change a float operation's result.
    Precision {
        /// None.
        Exact = "exact",
        /// Fusing a multiply with an add.
        Contract = "contract",
        /// Any that hold for real numbers.
        Relaxed = "relaxed",
    }
}

crate::named_enum! {
    /// Where memory is, and so what an access's first operand means.
    Space {
        /// A read-only buffer, by its `i32` number.
        Uniform = "uniform",
        /// The process's own memory, from an `i64` address that is the same in all lanes. Only a
        /// driver makes such accesses, and nothing checks them.
        Host = "host",
    }
}

/// The shape of a load or store. Its address is a resource, plus an `i32` byte offset below 2^31, plus
/// `displacement`, and needs no alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub space: Space,
    /// Of each value: its type's size, or 1 or 2 for the low part of an `i32`, which loads zero-extend.
    pub bytes: u8,
    /// Consecutive values: 1, or up to 4 of four bytes.
    pub count: u8,
    /// For a load: nothing writes the memory while the function runs, and the address is valid in
    /// every lane wherever the operands are in scope. It may then be moved and ignore the lane mask.
    pub invariant: bool,
    pub displacement: i32,
}

impl Access {
    /// `count` 32-bit words of a uniform buffer.
    pub fn uniform(count: u8) -> Self {
        Self { space: Space::Uniform, bytes: 4, count, invariant: true, displacement: 0 }
    }

    pub fn host(bytes: u8, count: u8) -> Self {
        Self { space: Space::Host, bytes, count, invariant: false, displacement: 0 }
    }

    pub fn invariant(self) -> Self {
        Self { invariant: true, ..self }
    }

    pub fn at(self, displacement: usize) -> Self {
        Self { displacement: displacement as i32, ..self }
    }

    /// Bytes for one lane.
    pub fn size(self) -> u32 {
        u32::from(self.bytes) * u32::from(self.count)
    }
}

crate::named_enum! {
    /// An operation across the lanes of a SIMD target. Lanes come in rows of [`ROW_LANES`].
    Lanes {
        /// Each lane's number.
        Index = "lane_index",
        /// From a `bool`, the `i32` with a bit for each lane that is active and true.
        Ballot = "ballot",
        /// From an `i32` that is the same in all lanes, each lane's bit as a `bool`.
        FromBits = "from_bits",
        /// Each lane takes the 32-bit first operand of the lane in its own row that the low two bits
        /// of its second operand pick.
        PermuteRow = "permute_row",
        /// Each lane takes the 32-bit operand of the same lane in the other row of its pair of rows.
        SwapRows = "swap_rows",
        /// Each lane takes the 32-bit first operand of the lane that its second picks, modulo the number of lanes.
        Permute = "permute",
    }
}

pub const ROW_LANES: usize = 4;

crate::named_enum! {
    /// How a texture instruction finds its level of detail, or what it asks instead.
    Lookup {
        /// From derivatives in a fragment shader; the first level elsewhere.
        Sample = "sample",
        Bias = "bias",
        Lod = "lod",
        Gradient = "gradient",
        /// One component of each of the four texels that a linear filter of the first level would read.
        Gather = "gather",
        /// One texel, by integer coordinates and level.
        Fetch = "fetch",
        /// The `i32` size of a level: one result for each dimension (two for a cube) and the layers.
        Size = "size",
    }
}

crate::named_enum! {
    Dimension {
        D2 = "2d",
        D3 = "3d",
        Cube = "cube",
        /// Coordinates count texels, and there is one level.
        Rectangle = "rectangle",
        /// One coordinate and one level, for `Fetch` and `Size` only.
        Buffer = "buffer",
        /// For `Fetch`, which takes a sample in place of a level, and `Size` only.
        Multisample = "multisample",
    }
}

/// A texture instruction. It gives four `f32`s or `i32`s, or one `f32` if `shadow`, except from `Gather`.
/// A shadow lookup may also take four results, which are the comparison through the texture's swizzle.
///
/// A one-dimensional texture is a 2D one of one row, read at t = 0.5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextureOp {
    pub lookup: Lookup,
    pub dimension: Dimension,
    pub array: bool,
    pub shadow: bool,
    pub offset: bool,
}

/// A texture instruction's operands, in their order. Projection has already been divided out.
#[derive(Clone, Copy, Debug)]
pub struct TextureArgs<'a, T> {
    /// `i32`.
    pub slot: T,
    /// With the layer last; none for `Size`.
    pub coords: &'a [T],
    /// For `shadow`, but not for `Size`.
    pub reference: Option<T>,
    /// The bias or level, which is an `i32` for `Fetch` and `Size`; every d/dx and then every d/dy; or
    /// the component to gather, a constant `i32`.
    pub detail: &'a [T],
    /// `i32` texels. They need not be constant.
    pub offsets: &'a [T],
}

impl TextureOp {
    /// Coordinates, without the layer.
    pub fn axes(self) -> usize {
        match self.dimension {
            Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Rectangle | Dimension::Multisample => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    pub fn result_count(self) -> usize {
        match self.lookup {
            Lookup::Size => self.axes() - usize::from(self.dimension == Dimension::Cube) + usize::from(self.array),
            _ if self.shadow && self.lookup != Lookup::Gather => 1,
            _ => 4,
        }
    }

    /// `None` if there are too many operands or too few.
    pub fn split<T: Copy>(self, args: &[T]) -> Option<TextureArgs<'_, T>> {
        let reads = usize::from(self.lookup != Lookup::Size);
        let detail = match self.lookup {
            Lookup::Sample => 0,
            Lookup::Gradient => 2 * self.axes(),
            _ => 1,
        };
        let (&slot, rest) = args.split_first()?;
        let (coords, rest) = rest.split_at_checked(reads * (self.axes() + usize::from(self.array)))?;
        let (reference, rest) = rest.split_at_checked(reads * usize::from(self.shadow))?;
        let (detail, offsets) = rest.split_at_checked(detail)?;
        let args = TextureArgs { slot, coords, reference: reference.first().copied(), detail, offsets };
        (offsets.len() == usize::from(self.offset) * self.axes()).then_some(args)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Alu(Alu),
    /// Takes an `i32` index. Until the bounds pass has run, one out of range is allowed.
    Get(Variable),
    /// Takes an index and a value.
    Set(Variable),
    /// Takes a resource and an offset.
    Load(Access),
    /// Takes a resource, an offset and the values. Where lanes overlap, the highest wins.
    Store(Access),
    /// Takes a host address and, for each row of lanes, an offset that is the same in all lanes. The
    /// lanes of a row read one after another from there. Every lane reads, active or not.
    LoadRows(Access),
    /// The reverse of `LoadRows`, with the values last. Every lane writes.
    StoreRows(Access),
    /// The `i32` size in bytes of a resource.
    BufferSize(Space),
    Lanes(Lanes),
    /// One lane's 32-bit operand, active or not, for all lanes.
    ReadLane(u8),
    Texture(TextureOp),
    /// The rate of change of an `f32` along window x.
    DerivativeX,
    DerivativeY,
    /// If its `bool` operand is true the fragment is dropped, and keeps no loop going. The code after
    /// it may still run, to serve its neighbours' derivatives.
    Discard,
    /// In a geometry shader, adds a vertex to a stream's strip. It takes each of the shader's outputs.
    Emit(u8),
    /// Ends a stream's strip.
    EndStrip(u8),
    Call(FunctionId),
    /// Takes a host address, an aligned offset and the operands. Active lanes take turns, lowest first.
    /// Unless it is `shared`, no other thread touches the memory. An `i64` may come and go as two `i32`s,
    /// the low one first.
    Atomic {
        op: Atomic,
        shared: bool,
        /// All lanes are one invocation, with the same operands. They make one update, and share its result.
        once: bool,
    },
    /// A pointer to the start of an object, which is null if nothing is bound to it.
    AddressOf(Object),
    /// An object's size in bytes, as an `i32`.
    SizeOf(Object),
    Memory(MemoryOp),
    /// Reports an access that is not made. It has no operands.
    Fault(MemoryOp),
    Image(ImageOp),
    /// Waits for the work-items of the group that have not returned, and orders all their accesses.
    Barrier,
    /// Keeps a work-item's accesses before it from being seen after those that follow it.
    Fence,
    /// Takes a host address and an offset, which need not be valid. The first lane will soon want what is there.
    Prefetch,
}

impl Op {
    /// Whether it must run even if nothing uses its results.
    pub fn has_effect(self) -> bool {
        match self {
            Self::Memory(op) => op.action != Action::Read,
            Self::Image(op) => op == ImageOp::Write,
            Self::Set(_) | Self::Store(_) | Self::StoreRows(_) | Self::Atomic { .. } | Self::Prefetch => true,
            Self::Emit(_) | Self::EndStrip(_) => true,
            _ => matches!(self, Self::Discard | Self::Call(_) | Self::Fault(_) | Self::Barrier | Self::Fence),
        }
    }

    /// Whether it gives the same results for the same operands anywhere, and is safe anywhere.
    pub fn is_pure(self) -> bool {
        match self {
            Self::Load(access) | Self::LoadRows(access) => access.invariant,
            Self::Get(_) | Self::Lanes(Lanes::Ballot) | Self::Memory(_) | Self::Image(ImageOp::Read) => false,
            _ => !self.has_effect(),
        }
    }

    /// Whether it reads other lanes, so that it must not move into code that they may skip.
    pub fn crosses_lanes(self) -> bool {
        match self {
            Self::Texture(texture) => matches!(texture.lookup, Lookup::Sample | Lookup::Bias),
            Self::Lanes(op) => !matches!(op, Lanes::Index | Lanes::FromBits),
            _ => matches!(self, Self::ReadLane(_) | Self::DerivativeX | Self::DerivativeY),
        }
    }
}
