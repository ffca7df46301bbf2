//! Texture, vertex, memory and GDS instructions, and their clauses.

use crate::ops::{FetchClauseOp, GdsOp, MemReadOp, TexOp, VtxOp, choices};
use crate::{CfIndex, Select};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FetchClause {
    pub op: FetchClauseOp,
    pub fetches: Vec<Fetch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fetch {
    Tex(Tex),
    Vtx(Vtx),
    Mem(MemRead),
    Gds(Gds),
}

impl Fetch {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Tex(tex) => tex.op.name(),
            Self::Vtx(vtx) => vtx.op.name(),
            Self::Mem(read) => read.op.name(),
            Self::Gds(gds) => gds.op.name(),
        }
    }

    /// The GPR that it reads, with a bit for each channel.
    pub fn reads(&self) -> Option<(u8, u8)> {
        let channels = |select: &[Select]| select.iter().filter_map(|s| s.chan()).fold(0, |mask, c| mask | 1 << c);
        let read = match self {
            Self::Tex(tex) => (tex.src.gpr, channels(&tex.src.select)),
            Self::Vtx(vtx) => (vtx.src_gpr, u8::from(vtx.op != VtxOp::GetBufferResinfo) << (vtx.src_chan % 4)),
            Self::Mem(read) => (read.src_gpr, u8::from(read.indexed) << (read.src_chan % 4)),
            Self::Gds(gds) => (gds.src.gpr, channels(&gds.src.select[..3])),
        };
        Some(read).filter(|read| read.1 != 0)
    }

    /// The first GPR that it writes, with a bit for each channel. Only a table of the driver's knows `SEMFETCH`'s.
    pub fn writes(&self) -> Option<(u8, u8)> {
        use TexOp::{KeepGradients, SetCubemapIndex, SetGradientsH, SetGradientsV, SetTextureOffsets};
        let dst = match self {
            Self::Tex(Tex { op: SetGradientsH | SetGradientsV | SetTextureOffsets, .. })
            | Self::Tex(Tex { op: KeepGradients | SetCubemapIndex, .. })
            | Self::Vtx(Vtx { op: VtxOp::Semantic, .. }) => return None,
            Self::Gds(gds) if !gds.op.name().ends_with("_RET") => return None,
            Self::Tex(Tex { dst, .. })
            | Self::Vtx(Vtx { dst, .. })
            | Self::Mem(MemRead { dst, .. })
            | Self::Gds(Gds { dst, .. }) => dst,
        };
        let channels = (0..4).filter(|&chan| dst.select[chan] != Select::Mask).fold(0, |mask, chan| mask | 1 << chan);
        (channels != 0).then_some((dst.gpr, channels))
    }
}

/// A register with a swizzle. As a destination, `select[c]` is the part of the result that channel `c` gets. As a
/// source, it is the channel that gives component `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzled {
    pub gpr: u8,
    /// Adds the loop index.
    pub rel: bool,
    pub select: [Select; 4],
}

impl Swizzled {
    pub const fn new(gpr: u8, select: [Select; 4]) -> Self {
        Self { gpr, rel: false, select }
    }
}

impl Default for Swizzled {
    fn default() -> Self {
        Self::new(0, Select::XYZW)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tex {
    pub op: TexOp,
    pub dst: Swizzled,
    pub src: Swizzled,
    pub resource: u8,
    pub sampler: u8,
    /// For each coordinate: from 0 to 1, rather than in texels.
    pub normalized: [bool; 4],
    /// In half texels, from -16 to 15.
    pub offset: [i8; 3],
    /// Fixed point, from -64 to 63.
    pub lod_bias: i8,
    /// From Evergreen on: the component to gather, 1 for fine gradients, or 1 for `LD` to read FMASK.
    pub modifier: u8,
    pub whole_quad: bool,
    pub alt_const: bool,
    pub resource_index: CfIndex,
    pub sampler_index: CfIndex,
}

choices! {
    /// Which base is added to a vertex fetch's index.
    FetchType { Vertex = 0, Instance = 1, NoIndexOffset = 2 }
}

choices! {
    NumFormat { Norm = 0, Int = 1, Scaled = 2 }
}

/// How the bytes that are fetched become values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// The hardware's `FMT_*` number.
    pub data: u8,
    pub number: NumFormat,
    pub signed: bool,
    /// `SRF_MODE_ALL`: signed normalised values have no exact zero, instead of being clamped at -1.
    pub no_zero: bool,
    pub endian_swap: u8,
}

impl Format {
    /// `data` for one to four 32-bit integers.
    pub const DWORDS: [u8; 4] = [0x0d, 0x1d, 0x2f, 0x22];
    /// `data` for one to four 32-bit floats.
    pub const FLOATS: [u8; 4] = [0x0e, 0x1e, 0x30, 0x23];
    pub const BYTE: u8 = 0x01;
    pub const SHORT: u8 = 0x05;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Vtx {
    pub op: VtxOp,
    /// For `SEMFETCH`, `gpr` is the low seven bits of the semantic and `rel` the eighth.
    pub dst: Swizzled,
    pub src_gpr: u8,
    pub src_chan: u8,
    pub src_rel: bool,
    pub buffer: u8,
    pub fetch_type: FetchType,
    /// In bytes.
    pub offset: u16,
    pub format: Format,
    /// Takes the format from the resource instead.
    pub use_const_fields: bool,
    pub no_stride: bool,
    /// Before Cayman.
    pub mega_fetch: bool,
    /// Before Cayman: the bytes to fetch at once, less one.
    pub mega_fetch_count: u8,
    /// On Cayman: the channel of the offset in a structured read.
    pub src_chan_y: u8,
    pub structured_read: u8,
    pub lds_request: bool,
    pub coalesced: bool,
    pub whole_quad: bool,
    pub alt_const: bool,
    pub buffer_index: CfIndex,
}

/// A read of scratch or scatter memory, from R700 on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemRead {
    pub op: MemReadOp,
    pub dst: Swizzled,
    /// Whether the source is added to `array_base`.
    pub indexed: bool,
    pub src_gpr: u8,
    pub src_chan: u8,
    pub src_rel: bool,
    pub array_base: u16,
    pub array_size: u16,
    /// Dwords in an element, less one.
    pub elem_size: u8,
    /// Further elements, for the registers that follow.
    pub burst: u8,
    pub format: Format,
    pub uncached: bool,
    pub whole_quad: bool,
}

/// An operation on the global data share, or a write of tessellation factors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gds {
    pub op: GdsOp,
    pub dst: Swizzled,
    /// The address and two operands. The fourth component is not encoded.
    pub src: Swizzled,
    pub src_gpr2: u8,
    pub uav: u8,
    pub uav_index: CfIndex,
    pub alloc_consume: bool,
    pub broadcast_first: bool,
}
