//! The device, and what its contexts share.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use tepui_ir::ComputeShader;
use tepui_pipe::{
    self as pipe, BufferRange, BufferRef, Caps, DeviceRef, Format, KernelRef, ProgramDesc, ProgramRef, Result,
    Settings, TextureDesc, TextureRef, Usage, float_mode,
};
use tepui_radeon::{Card, Domain, Memory, Stream, Submission};
use tepui_translators::r600::MAX_CONSTANT_BUFFER_SIZE;

use crate::buffer::BufferView;
use crate::commands::{COPY_DWORDS, Commands};
use crate::context::{Context, MAX_POINT_SIZE};
use crate::emit::Packed;
use crate::hardware::Hardware;
use crate::program::Program;
use crate::{blit, compute, image, lock, pci, pipe_error, start};

pub const PATTERN_BYTES: usize = 256 << 10;
const MOST_PATTERNS: usize = 8;

pub fn create_device(_: &Settings) -> std::result::Result<DeviceRef, String> {
    let card = Card::open(|id| pci::chip_of(id).is_some())
        .map_err(|error| format!("{error}; `tepui simulate barts -- COMMAND` gives a command a simulated card"))?;
    let chip = pci::chip_of(card.info().pci_id).expect("only such a card is opened");
    let hardware = Hardware::new(chip, card.info());
    let shared = Shared {
        start: start::pack(&hardware),
        setup: Mutex::new(Setup { commands: Commands::new(&card, chip), failure: None }),
        patterns: Mutex::default(),
        buffer_moves: AtomicU64::new(0),
        blit_programs: blit::Programs::default(),
        card,
        hardware,
    };
    let caps = Caps {
        name: format!("Radeon ({})", chip.name().to_uppercase()),
        max_texture_size: hardware.max_size(),
        max_3d_texture_size: 2048,
        max_array_layers: 2048,
        max_buffer_texels: 1 << 27,
        max_texture_bytes: shared.card.budget(Domain::Vram),
        sample_counts: &[2, 4, 8],
        // They hang the earlier chips.
        integer_sample_counts: if hardware.is_evergreen() { &[2, 4, 8] } else { &[] },
        max_anisotropy: 16.0,
        max_lod_bias: 16.0,
        max_point_size: MAX_POINT_SIZE,
        max_line_width: 1024.0,
        subpixel_bits: 8,
        max_varying_components: 128,
        max_textures: 16,
        max_uniform_buffers: 13,
        max_uniform_buffer_size: MAX_CONSTANT_BUFFER_SIZE,
        uniform_buffer_alignment: 256,
        has_separate_stencil: false,
        cuts_polygons_itself: true,
        compute: compute::caps(&shared),
    };
    Ok(Arc::new(Device { caps, shared: Arc::new(shared) }))
}

/// Gives new memory its first contents, which no context can be left to do.
struct Setup {
    commands: Commands,
    /// Why some of it was not done. The next submission takes the blame.
    failure: Option<tepui_radeon::Error>,
}

impl Setup {
    fn submit(&mut self) {
        if !self.commands.is_empty() {
            self.failure = self.commands.restart(Stream::submit).error().or(self.failure);
        }
    }
}

pub struct Shared {
    pub card: Arc<Card>,
    pub hardware: Hardware,
    pub start: Packed,
    /// Counts the times that a buffer has moved to new memory.
    pub buffer_moves: AtomicU64,
    pub blit_programs: blit::Programs,
    setup: Mutex<Setup>,
    patterns: Mutex<FxHashMap<u32, Arc<Memory>>>,
}

impl Shared {
    pub fn allocate(&self, bytes: usize, alignment: usize, domain: Domain) -> Result<Arc<Memory>> {
        self.card.allocate(bytes, alignment, domain).map_err(pipe_error)
    }

    /// Host memory that starts with `data`.
    pub fn store(&self, data: &[u8]) -> Result<Arc<Memory>> {
        let memory = self.allocate(data.len(), 1, Domain::Gtt)?;
        memory.write(0, data).map_err(pipe_error)?;
        Ok(memory)
    }

    /// [`PATTERN_BYTES`] of one word, which are never written.
    pub fn pattern(&self, word: u32) -> Result<Arc<Memory>> {
        let patterns = &mut lock(&self.patterns);
        if let Some(pattern) = patterns.get(&word) {
            return Ok(pattern.clone());
        }
        if patterns.len() == MOST_PATTERNS {
            patterns.retain(|&word, _| word == 0);
        }
        let pattern = self.store(bytemuck::cast_slice(&vec![word; PATTERN_BYTES / 4]))?;
        Ok(patterns.entry(word).or_insert(pattern).clone())
    }

    /// Fills new memory before any later submission runs.
    pub fn initialize(&self, memory: &Arc<Memory>, range: Range<usize>, word: u32) -> Result<()> {
        let (pattern, setup) = (self.pattern(word)?, &mut lock(&self.setup));
        for at in range.clone().step_by(PATTERN_BYTES) {
            if !setup.commands.stream.has_room(COPY_DWORDS) {
                setup.submit();
            }
            setup.commands.copy(&pattern, 0, memory, at, PATTERN_BYTES.min(range.end - at));
        }
        // Holding on to much would keep textures alive that are long deleted.
        if range.len() > 16 * PATTERN_BYTES {
            setup.submit();
        }
        Ok(())
    }

    pub fn submit(&self, commands: &mut Commands) -> Arc<Submission> {
        let mut setup = lock(&self.setup);
        setup.submit();
        let failure = setup.failure.take();
        drop(setup);
        match failure {
            Some(error) => commands.restart(|stream| stream.abandon(error)),
            None => commands.restart(Stream::submit),
        }
    }

    pub fn nanoseconds(&self, ticks: u64) -> u64 {
        (u128::from(ticks) * 1_000_000 / u128::from(self.card.info().crystal_khz)) as u64
    }

    pub fn timestamp(&self) -> u64 {
        self.nanoseconds(self.card.ticks().unwrap_or(0))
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
        image::supports(format, usage)
    }

    fn create_buffer(&self, size: usize) -> Result<BufferRef> {
        self.shared.create_buffer(size)
    }

    fn create_texture(&self, desc: &TextureDesc) -> Result<TextureRef> {
        Ok(Arc::new(image::Texture::new(&self.shared, desc)?))
    }

    fn view_buffer(&self, range: BufferRange, format: Format) -> Result<TextureRef> {
        Ok(Arc::new(BufferView::new(range, format)))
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

    fn timestamp(&self) -> u64 {
        self.shared.timestamp()
    }
}
