//! The device, and what its contexts share.

use std::num::NonZero;
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tepui_ir::ComputeShader;
use tepui_pipe::format::Numeric;
use tepui_pipe::{
    self as pipe, BufferRange, BufferRef, Caps, DeviceRef, Format, Isa, KernelRef, ProgramDesc, ProgramRef, Result,
    Settings, TextureDesc, TextureKind, TextureRef, Usage, float_mode,
};
use tepui_translators::Target;

use crate::abi::{MAX_SIZE, SUBPIXEL_BITS};
use crate::arena::Arena;
use crate::buffer::Buffer;
use crate::chunk::Chunks;
use crate::codegen::blit::BlitKey;
use crate::codegen::setup;
use crate::compute;
use crate::context::Context;
use crate::geometry::{MAX_LINE_WIDTH, MAX_POINT_SIZE};
use crate::memory::{self, Memory};
use crate::pool::Pool;
use crate::program::{MAX_UNIFORM_BUFFER_SIZE, Program};
use crate::texture::{BufferView, Handle, Texture};
use crate::variant::{Backend, Variant, VariantCache};

const SHADER_SECONDS: u64 = 10;

pub fn target_of(isa: Isa) -> Target {
    match isa {
        Isa::Avx512 => Target::Avx512,
        Isa::Avx2 => Target::Avx2,
        Isa::Interp => Target::Interpreter,
    }
}

/// Fails if the settings name an instruction set that this processor lacks.
pub fn create_device(settings: &Settings) -> std::result::Result<DeviceRef, String> {
    let target = settings.isa.map_or_else(Target::best, target_of);
    if !target.is_supported() {
        return Err(format!("TEPUI_ISA is {}, which this processor lacks", target.name()));
    }
    // This follows both the affinity mask and the cgroup's quota.
    let pool =
        Pool::get(|| settings.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get)));
    if settings.dump.contains(pipe::Dump::FRAMES) {
        crate::timing::turn_on();
    }
    let backend = Backend { target, dump: settings.dump };
    let shared = Shared {
        backend,
        pool,
        shader_limit: Duration::from_secs(settings.shader_seconds.map_or(SHADER_SECONDS, NonZero::get)),
        setup: Arc::new(Variant::new("setup", backend, setup::build)),
        blits: VariantCache::default(),
        spare_passes: Mutex::default(),
        buffer_moves: AtomicU64::new(0),
        started: Instant::now(),
    };
    let threads = pool.threads();
    let caps = Caps {
        name: format!("CPU ({}, {threads} thread{})", target.name(), if threads == 1 { "" } else { "s" }),
        max_texture_size: MAX_SIZE,
        max_3d_texture_size: 2048,
        max_array_layers: 2048,
        max_buffer_texels: 1 << 27,
        max_texture_bytes: memory::MAX_SIZE as u64,
        sample_counts: &[2, 4, 8],
        integer_sample_counts: &[2, 4, 8],
        max_anisotropy: 16.0,
        max_lod_bias: 16.0,
        max_point_size: MAX_POINT_SIZE,
        max_line_width: MAX_LINE_WIDTH,
        subpixel_bits: SUBPIXEL_BITS,
        max_varying_components: 128,
        max_textures: u64::BITS / 2,
        max_uniform_buffers: 15,
        max_uniform_buffer_size: MAX_UNIFORM_BUFFER_SIZE,
        uniform_buffer_alignment: 16,
        has_separate_stencil: true,
        cuts_polygons_itself: false,
        compute: Some(compute::caps(target, threads)),
    };
    Ok(Arc::new(Device { caps, shared: Arc::new(shared) }))
}

pub struct Shared {
    pub backend: Backend,
    pub pool: &'static Pool,
    /// For one call of a shader.
    pub shader_limit: Duration,
    pub setup: Arc<Variant>,
    pub blits: VariantCache<BlitKey>,
    /// Left by finished passes, so that later ones touch no new pages.
    pub spare_passes: Mutex<Vec<(Arena, Arc<Chunks>)>>,
    /// Counts the times that a buffer has moved to new memory.
    pub buffer_moves: AtomicU64,
    started: Instant,
}

impl Shared {
    pub fn timestamp(&self) -> u64 {
        self.started.elapsed().as_nanos() as u64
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
        format.fallback().is_none() && (usage == Usage::Sample || format.info().numeric != Numeric::SharedExponent)
    }

    fn create_buffer(&self, size: usize) -> Result<BufferRef> {
        Ok(Arc::new(Buffer::new(size)?))
    }

    unsafe fn import_buffer(&self, start: NonNull<u8>, size: usize) -> Option<BufferRef> {
        // SAFETY: the caller's promise, and commands hold the memory that they use.
        Some(Arc::new(Buffer::of(unsafe { Memory::borrowed(start, size) }?)))
    }

    fn create_texture(&self, desc: &TextureDesc) -> Result<TextureRef> {
        Ok(Arc::new(Handle(Arc::new(Texture::new(desc)?))))
    }

    fn view_buffer(&self, range: BufferRange, format: Format) -> Result<TextureRef> {
        let row = TextureDesc::image(format, (range.size / format.info().bytes) as u32, 1, 1);
        Ok(Arc::new(BufferView { desc: TextureDesc { kind: TextureKind::Buffer, ..row }, range }))
    }

    fn create_program(&self, desc: ProgramDesc) -> Result<ProgramRef> {
        let _mode = float_mode::Guard::new();
        Ok(Arc::new(Program::new(desc)?))
    }

    fn create_kernel(&self, shader: ComputeShader) -> Result<KernelRef> {
        Ok(Arc::new(compute::Kernel::new(shader)?))
    }

    fn create_context(&self) -> Result<Box<dyn pipe::Context>> {
        Ok(Box::new(Context::new(self.shared.clone())))
    }

    fn timestamp(&self) -> u64 {
        self.shared.timestamp()
    }
}
