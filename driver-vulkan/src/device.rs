//! The device, and what its contexts share.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use ash::vk;
use tepui_ir::ComputeShader;
use tepui_pipe::{
    self as pipe, BufferRange, BufferRef, Caps, DeviceRef, Format, KernelRef, ProgramDesc, ProgramRef, Result,
    Settings, Surface, TextureDesc, TextureRef, Usage, float_mode,
};

use tepui_translators::spirv::MAX_UNIFORM_BUFFER_SIZE;

use crate::adapter::Loader;
use crate::context::{Context, VertexFormats};
use crate::gpu::Gpu;
use crate::memory::Memory;
use crate::program::{DefaultBlockLayouts, Program};
use crate::queue::Queue;
use crate::{blit, compute, image, retire, surface};

/// For lines that are drawn as triangles.
const WIDEST_BAND: f32 = 255.0;

pub fn create_device(settings: &Settings) -> std::result::Result<DeviceRef, String> {
    let loader = Loader::open()?;
    let adapter = loader.choose(settings)?;
    let name = adapter.name.clone();
    let start = || {
        let gpu = Gpu::new(loader, adapter)?;
        let zeros = Memory::new(gpu, MAX_UNIFORM_BUFFER_SIZE as usize)?;
        zeros.write(0, &vec![0; zeros.size()]);
        Ok(Arc::new(Shared {
            gpu,
            queue: Queue::new(gpu),
            buffer_moves: AtomicU64::new(0),
            default_block_layouts: DefaultBlockLayouts::new(gpu)?,
            vertex_formats: VertexFormats::new(gpu),
            zeros,
            kernels: compute::Common::new(gpu)?,
            images: image::Common::new(gpu),
            blit_programs: blit::Programs::default(),
            has_swapchains: surface::wants_swapchains(gpu, settings),
        }))
    };
    let shared = start().map_err(|error: pipe::Error| format!("cannot start {name}: {error}"))?;
    retire::watch(&shared);
    Ok(Arc::new(Device { caps: caps(&shared), shared }))
}

fn sample_counts(flags: vk::SampleCountFlags) -> &'static [u32] {
    [2, 4, 8].into_iter().filter(|&count| flags.as_raw() & count != 0).collect::<Vec<_>>().leak()
}

fn caps(shared: &Shared) -> Caps {
    let (gpu, limits, features) = (shared.gpu, shared.gpu.limits(), &shared.gpu.adapter.features);
    let samples = limits.framebuffer_color_sample_counts
        & limits.framebuffer_depth_sample_counts
        & limits.framebuffer_stencil_sample_counts
        & limits.sampled_image_color_sample_counts
        & limits.sampled_image_depth_sample_counts;
    let varyings = [limits.max_vertex_output_components, limits.max_fragment_input_components, 128];
    Caps {
        name: format!("Vulkan ({})", gpu.adapter.name),
        max_texture_size: limits.max_image_dimension2_d.min(limits.max_framebuffer_width).min(16384),
        max_3d_texture_size: limits.max_image_dimension3_d.min(2048),
        max_array_layers: limits.max_image_array_layers.min(limits.max_framebuffer_layers),
        max_buffer_texels: limits.max_texel_buffer_elements.min(1 << 27),
        max_texture_bytes: gpu.max_allocation,
        sample_counts: sample_counts(samples),
        integer_sample_counts: sample_counts(samples & limits.sampled_image_integer_sample_counts),
        max_anisotropy: limits.max_sampler_anisotropy,
        max_lod_bias: limits.max_sampler_lod_bias,
        max_point_size: limits.point_size_range[1],
        max_line_width: if features.wide_lines == vk::FALSE { WIDEST_BAND } else { limits.line_width_range[1] },
        subpixel_bits: limits.sub_pixel_precision_bits,
        max_varying_components: varyings.into_iter().min().unwrap_or(0),
        max_textures: limits.max_per_stage_descriptor_samplers.min(16),
        max_uniform_buffers: limits.max_per_stage_descriptor_uniform_buffers.min(15) - 1,
        max_uniform_buffer_size: limits.max_uniform_buffer_range.min(MAX_UNIFORM_BUFFER_SIZE),
        uniform_buffer_alignment: limits.min_uniform_buffer_offset_alignment.max(16) as u32,
        has_separate_stencil: false,
        cuts_polygons_itself: false,
        compute: compute::caps(gpu),
    }
}

pub struct Shared {
    pub gpu: &'static Gpu,
    pub queue: Queue,
    /// Counts the times that a buffer has moved to new memory.
    pub buffer_moves: AtomicU64,
    pub default_block_layouts: DefaultBlockLayouts,
    pub vertex_formats: VertexFormats,
    /// As many as any uniform buffer has.
    pub zeros: Arc<Memory>,
    pub kernels: compute::Common,
    pub images: image::Common,
    pub blit_programs: blit::Programs,
    pub has_swapchains: bool,
}

impl Shared {
    /// Tries again once the submissions have let go of their memory.
    pub fn patiently<T>(&self, allocate: impl Fn() -> Result<T>) -> Result<T> {
        allocate().or_else(|_| self.queue.drain().and_then(|()| allocate()))
    }

    pub fn allocate(&self, size: usize) -> Result<Arc<Memory>> {
        self.patiently(|| Memory::new(self.gpu, size))
    }
}

struct Device {
    caps: Caps,
    shared: Arc<Shared>,
}

impl pipe::Device for Device {
    fn caps(&self) -> &Caps {
        &self.caps
    }

    fn supports(&self, format: Format, usage: Usage) -> bool {
        image::supports(&self.shared, format, usage)
    }

    fn create_buffer(&self, size: usize) -> Result<BufferRef> {
        self.shared.create_buffer(size)
    }

    fn create_texture(&self, desc: &TextureDesc) -> Result<TextureRef> {
        image::create(&self.shared, desc)
    }

    fn view_buffer(&self, range: BufferRange, format: Format) -> Result<TextureRef> {
        image::view_buffer(&self.shared, range, format)
    }

    fn create_program(&self, desc: ProgramDesc) -> Result<ProgramRef> {
        let _mode = float_mode::Guard::new();
        Ok(Arc::new(Program::new(&self.shared, desc)?))
    }

    fn create_kernel(&self, shader: ComputeShader) -> Result<KernelRef> {
        Ok(Arc::new(compute::Kernel::new(&self.shared, shader)?))
    }

    fn create_context(&self) -> Result<Box<dyn pipe::Context>> {
        Ok(Box::new(Context::new(self.shared.clone())?))
    }

    fn create_surface(self: Arc<Self>, desc: &TextureDesc) -> Result<Box<dyn Surface>> {
        surface::create(self.shared.clone(), self, desc)
    }

    fn timestamp(&self) -> u64 {
        self.shared.gpu.timestamp()
    }
}
