//! A device: what it can do, and the objects that its contexts share.

use std::fmt;
use std::ptr::NonNull;
use std::sync::Arc;

use tepui_ir::ComputeShader;

use crate::{
    BufferRange, BufferRef, ComputeCaps, Context, Format, KernelRef, ProgramDesc, ProgramRef, ReadBack, Surface,
    TextureDesc, TextureRef,
};

/// Why a valid call could not be carried out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    OutOfMemory,
    /// A program passes a limit of the compiler, which the text names.
    Compile(String),
    /// Commands of this context were refused or lost, for this reason. It runs no more.
    Lost(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::Compile(reason) | Self::Lost(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Error {}

pub type Result<T> = std::result::Result<T, Error>;

/// A device's name and limits.
#[derive(Clone, Debug)]
pub struct Caps {
    /// Such as `CPU (AVX2, 8 threads)`.
    pub name: String,
    /// For 2D and cube textures, render targets and the viewport.
    pub max_texture_size: u32,
    pub max_3d_texture_size: u32,
    pub max_array_layers: u32,
    pub max_buffer_texels: u32,
    /// A texture whose pixels take more than this is sure to be [`Error::OutOfMemory`].
    pub max_texture_bytes: u64,
    /// The counts above 1, ascending. They hold for every format that can be rendered to, but for integers.
    pub sample_counts: &'static [u32],
    pub integer_sample_counts: &'static [u32],
    pub max_anisotropy: f32,
    pub max_lod_bias: f32,
    pub max_point_size: f32,
    pub max_line_width: f32,
    pub subpixel_bits: u32,
    pub max_varying_components: u32,
    /// For one stage. A program may use as many for each of its stages, up to 64 slots.
    pub max_textures: u32,
    /// For one stage, besides the default block.
    pub max_uniform_buffers: u32,
    pub max_uniform_buffer_size: u32,
    pub uniform_buffer_alignment: u32,
    /// A framebuffer's depth and stencil may be different images.
    pub has_separate_stencil: bool,
    /// Quads and polygons may be cut into other triangles than [`crate::Topology::corners`] gives, or in another order.
    pub cuts_polygons_itself: bool,
    /// `None` if it runs no kernels.
    pub compute: Option<ComputeCaps>,
}

impl Caps {
    pub fn sample_counts_of(&self, format: Format) -> &'static [u32] {
        if format.is_integer() { self.integer_sample_counts } else { self.sample_counts }
    }
}

/// A way of using a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Sample,
    Render,
}

pub type DeviceRef = Arc<dyn Device>;

/// One driver's device. Creating it is cheap and starts no thread.
pub trait Device: Send + Sync + 'static {
    fn caps(&self) -> &Caps;

    /// Where this is false, [`Format::fallback`] leads to a format that holds the same values.
    fn supports(&self, format: Format, usage: Usage) -> bool;

    /// `size` may be zero.
    fn create_buffer(&self, size: usize) -> Result<BufferRef>;

    /// A buffer whose bytes are the caller's own, if the device can work on them where they are. Its
    /// mappings then point at them.
    ///
    /// # Safety
    /// They stay valid until the buffer is dropped and the commands that use it have finished.
    unsafe fn import_buffer(&self, _start: NonNull<u8>, _size: usize) -> Option<BufferRef> {
        None
    }

    fn create_texture(&self, desc: &TextureDesc) -> Result<TextureRef>;

    /// A texture whose texels are whatever a range of a buffer holds when it is sampled. The range is
    /// from one to [`Caps::max_buffer_texels`] whole texels of a colour format.
    fn view_buffer(&self, range: BufferRange, format: Format) -> Result<TextureRef>;

    /// Takes the shaders as the front end's linker left them, and optimises them.
    fn create_program(&self, desc: ProgramDesc) -> Result<ProgramRef>;

    /// Takes a kernel as the front end left it. It is quick: it checks the compiler's limits, and leaves
    /// the rest to the first dispatch.
    fn create_kernel(&self, shader: ComputeShader) -> Result<KernelRef>;

    fn create_context(&self) -> Result<Box<dyn Context>>;

    /// `desc` is one 2D image, in a colour format that can be rendered to.
    fn create_surface(self: Arc<Self>, desc: &TextureDesc) -> Result<Box<dyn Surface>> {
        Ok(Box::new(ReadBack::new(self, desc)?))
    }

    /// Nanoseconds on the clock of timer queries.
    fn timestamp(&self) -> u64;
}
