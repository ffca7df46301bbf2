//! What every stage tells its driver.

use tepui_ir::Module;
pub use tepui_r600::backend::CLAUSE_TEMPORARIES;
use tepui_r600::{CfKind, Program};

use crate::translator::{Error, Result};

/// The constant buffer that holds [`Bindings::preamble`]'s results.
pub const PREAMBLE_BUFFER: u8 = 14;
/// The constant buffer that holds [`Bindings::driver_words`].
pub const DRIVER_BUFFER: u8 = 15;
/// In bytes.
pub const MAX_CONSTANT_BUFFER_SIZE: u32 = 1 << 16;
/// The resource of the first texture or image. Those below it are the constant buffers, with a stride of one byte.
pub const FIRST_TEXTURE_RESOURCE: u8 = 18;
/// A kernel's buffers all lie in one pool, which is this resource, with a stride of one byte, and [`POOL_RAT`].
pub const POOL_RESOURCE: u8 = 16;
pub const POOL_RAT: u8 = 0;
/// They are the RATs after the pool's, and `CB_TARGET_MASK` covers eight.
pub const MAX_WRITTEN_IMAGES: usize = 7;
/// The resource that reads [`POOL_RAT`]'s return buffer, with a stride of four bytes.
pub const RETURN_RESOURCE: u8 = 17;
/// The ring that a geometry shader or its copy shader reads, with a stride of four bytes.
pub const RING_RESOURCE: u8 = 17;

#[derive(Clone, Debug)]
pub struct Binary {
    pub program: Program,
    pub bytes: Vec<u8>,
    /// `NUM_GPRS`.
    pub gprs: u32,
    /// `STACK_SIZE`.
    pub stack_entries: u32,
    /// Of scratch memory, for each thread.
    pub scratch_vec4s: u32,
}

impl Binary {
    pub(super) fn new(program: Program, gprs: u32, stack_entries: u32, scratch_vec4s: u32) -> Result<Self> {
        let bytes = tepui_r600::encode(&program).map_err(|error| Error(error.to_string()))?;
        Ok(Self { program, bytes, gprs, stack_entries, scratch_vec4s })
    }

    pub fn groups(&self) -> usize {
        self.program.alu_clauses().map(|clause| clause.groups.len()).sum()
    }

    pub fn fetches(&self) -> usize {
        let count = |kind: &CfKind| if let CfKind::Fetch(clause) = kind { clause.fetches.len() } else { 0 };
        self.program.cf.iter().map(|cf| count(&cf.kind)).sum()
    }

    pub fn dwords(&self) -> usize {
        self.bytes.len() / 4
    }

    pub fn listing(&self) -> String {
        self.program.to_string()
    }
}

/// What a driver binds for one stage.
#[derive(Clone, Debug, Default)]
pub struct Bindings {
    /// The program's uniform block in each constant buffer from 1 on. The default block is in buffer 0.
    pub blocks: Vec<u32>,
    /// The least size in bytes of each of those buffers; zero if it is not read.
    pub uniform_sizes: Vec<u32>,
    /// A bit for each constant buffer that is also read as a resource, at offsets that vary.
    pub fetched_buffers: u16,
    /// What each word of [`DRIVER_BUFFER`] holds.
    pub driver_words: Vec<DriverWord>,
    /// The texture slot that each sampler, and each resource from [`FIRST_TEXTURE_RESOURCE`] on, is bound to.
    pub textures: Vec<u32>,
    /// A bit for each of those whose shadow lookups want the comparison itself in x, whatever the texture's swizzle.
    pub raw_comparisons: u32,
    /// A bit for each of those whose resource must be a buffer, even if its slot has no texture.
    pub buffer_textures: u32,
    /// A bit for each of those that emulated gathers use. Its sampler takes the nearest texel of the first
    /// level, and has a border where [`DriverWord::StopsAtEdge`]. The slot may have an ordinary unit too.
    pub gathered: u32,
    /// Takes nothing, reads uniform buffer 0, and returns the words of [`PREAMBLE_BUFFER`].
    pub preamble: Option<Module>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriverWord {
    /// Of a constant buffer, in bytes.
    UniformSize(u8),
    /// Of the buffer texture in a slot.
    BufferTexels(u32),
    /// Before Evergreen, where a channel of a buffer texture comes from: 0 to 3 for a stored one, 4 for zero and 5
    /// for one.
    BufferSwizzle {
        slot: u32,
        channel: u8,
    },
    /// A float: the texels along an axis of the first level of the texture in a slot.
    TextureSize {
        slot: u32,
        axis: u8,
    },
    /// One if that coordinate stops at the edge, where a filter takes half of the border, and otherwise zero.
    StopsAtEdge {
        slot: u32,
        axis: u8,
    },
    /// One if filters cross the edges of the cube map in a slot, and otherwise zero.
    IsSeamless(u32),
    /// Before Evergreen, the stream that a geometry shader passes on. Only that stream's buffers may be enabled.
    Stream,
    /// One if the draw is a strip of triangles with adjacency, and otherwise zero. The strip must have no restarts.
    IsAdjacentStrip,
    /// A float: the width of a smooth line. The hardware must draw it wider, by a pixel at a right angle to it.
    LineWidth,
    /// Floats, as the viewport's registers have them.
    ViewportScale(u8),
    ViewportOffset(u8),
    LocalSize(u8),
    GroupCount(u8),
    GlobalOffset(u8),
    Dimensions,
    /// Where a kernel's binding starts: in the pool, or zero if it is null; or in the local data share, after
    /// [`super::CompiledKernel::local_bytes`]. It is a multiple of 128.
    BindingStart(u32),
    /// In bytes.
    BindingSize(u32),
    /// Where in the pool a refused access stores its site, and then one more than its object's number, doubled,
    /// plus one if it writes. An access with no object stores `u32::MAX` or one less.
    FaultReport,
    /// One of the five answers of an image's query.
    ImageQuery {
        image: u32,
        answer: u8,
    },
    /// One if an image's third coordinate is a layer, and otherwise zero.
    ImageIsArray(u32),
}
