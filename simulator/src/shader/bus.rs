//! What lies outside the core.

use tepui_r600::{FetchType, FlowOp, Format, MemWriteOp, Tex};

use super::{Fault, Lanes, Word};

/// The number by which [`Bus::constant`] is asked for the constant file of R600 and R700.
pub const CONSTANT_FILE: u32 = u32::MAX;

/// What a vertex fetch reads.
pub struct Buffer<'a> {
    pub bytes: &'a [u8],
    pub stride: u32,
    /// For fetches that name none themselves.
    pub format: Format,
    /// What such fetches give for each component: a channel, or 4 and 5 for zero and one.
    pub swizzle: [u8; 4],
}

/// What one vertex fetch has read.
pub struct BufferFetch<'a> {
    pub resource: u32,
    pub in_fetch_shader: bool,
    pub through_texture_cache: bool,
    pub addresses: &'a [u32],
    /// At each address.
    pub bytes: usize,
}

/// One element of a random-access target.
pub struct Element<'a> {
    pub bytes: &'a mut [u8],
    pub format: &'a dyn ElementFormat,
}

/// How a typed store packs red, green, blue and alpha.
pub trait ElementFormat {
    fn has_component(&self, component: usize) -> bool;

    fn pack(&self, value: [u32; 4]) -> [u8; 16];
}

impl ElementFormat for tepui_pipe::Format {
    fn has_component(&self, component: usize) -> bool {
        let info = self.info();
        (0..info.channels.len()).any(|channel| info.component_of(channel) == Some(component))
    }

    fn pack(&self, value: [u32; 4]) -> [u8; 16] {
        self.encode(value)
    }
}

/// The bits of a varying at the first vertex, then its steps to the second and to the third.
pub type Parameter = [[u32; 4]; 3];

#[derive(Clone, Copy, Debug, Default)]
pub struct LoopConstant {
    pub trips: u32,
    pub first_index: i32,
    pub step: i32,
}

/// One lane's request to the sampler. Only the sampler knows which words matter, so it is the one to call
/// [`Word::get`].
#[derive(Clone, Copy, Debug)]
pub struct TextureFetch<'a> {
    pub instruction: &'a Tex,
    /// With the index register added, as is `sampler`.
    pub resource: u32,
    pub sampler: u32,
    /// The source register, swizzled.
    pub coordinates: [Word; 4],
    /// Those of the lane's whole quad.
    pub quad: [[Word; 4]; 4],
    /// Horizontal and vertical: those that were set for a `SAMPLE_G*`, and otherwise those across the quad.
    pub gradients: [[Word; 4]; 2],
    /// From `SET_TEXTURE_OFFSETS`.
    pub offsets: [Word; 4],
    pub lane: usize,
}

/// The memory and state that one stage sees. By default nothing is bound.
///
/// An `Ok(None)` stands for a place past the end of something that is bound.
#[allow(unused_variables)]
pub trait Bus {
    fn constant(&mut self, buffer: u32, dword: u32) -> Result<Option<u32>, Fault> {
        Err(Fault::Unbound("constant buffer", buffer))
    }

    fn bool_constant(&mut self, index: u32) -> Result<bool, Fault> {
        Err(Fault::Unbound("boolean constant", index))
    }

    fn loop_constant(&mut self, index: u32) -> Result<LoopConstant, Fault> {
        Err(Fault::Unbound("loop constant", index))
    }

    /// Of the primitive that `lane` belongs to.
    fn parameter(&mut self, index: u32, lane: usize) -> Result<Parameter, Fault> {
        Err(Fault::Unbound("parameter", index))
    }

    /// Fetch shaders have resources of their own.
    fn buffer(&mut self, resource: u32, in_fetch_shader: bool) -> Result<Buffer<'_>, Fault> {
        Err(Fault::Unbound("buffer", resource))
    }

    /// Tells which bytes of a [`Bus::buffer`] a fetch has read.
    fn fetched(&mut self, fetch: &BufferFetch) -> Result<(), Fault> {
        Ok(())
    }

    /// The base vertex or the first instance.
    fn index_base(&mut self, fetch_type: FetchType) -> Result<u32, Fault> {
        Ok(0)
    }

    fn sample(&mut self, fetch: &TextureFetch) -> Result<[u32; 4], Fault> {
        Err(Fault::Unbound("texture", fetch.resource))
    }

    /// A buffer needs only the first coordinate.
    fn element(&mut self, target: u32, coordinates: [Word; 3]) -> Result<Option<Element<'_>>, Fault> {
        Err(Fault::Unbound("RAT", target))
    }

    /// Leaves an element's old bytes in the target's return buffer, which is an array of such elements.
    fn give_back(&mut self, target: u32, slot: u32, bytes: &[u8]) -> Result<(), Fault> {
        Err(Fault::Unbound("the return buffer of RAT", target))
    }

    /// Of the global data share.
    fn shared_dword(&mut self, dword: u32) -> Result<&mut u32, Fault> {
        Err(Fault::Unbound("global data share dword", dword))
    }

    /// A write to a ring or a stream-out buffer, counted from the lane's own place in it.
    fn stream(&mut self, op: MemWriteOp, lane: usize, dword: u32, value: Word) -> Result<(), Fault> {
        Err(Fault::Unbound(op.name(), 0))
    }

    /// A geometry shader's `EMIT_VERTEX`, `CUT_VERTEX` or both.
    fn emit(&mut self, op: FlowOp, stream: u32, lanes: Lanes) -> Result<(), Fault> {
        Err(Fault::Unbound("geometry stream", stream))
    }
}
