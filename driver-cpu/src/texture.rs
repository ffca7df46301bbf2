//! A texture's layout: plain rows of pixels, padded to whole blocks, with a plane for each sample.
//!
//! One layout serves sampling, rendering and the host, so nothing is ever converted between them.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};
use tepui_ir::ROW_LANES;
use tepui_pipe::{
    self as pipe, Aspects, BufferRange, Error, Format, Image, PixelLayout, Rect, Result, TextureDesc, TextureRef,
};

use crate::abi::{Address, BLOCK_WIDTH, LevelData, MAX_LANES, TargetData, TextureData};
use crate::lazy_clear::TileStates;
use crate::memory::Memory;
use crate::{lock, own};

pub const MAX_BLOCK_HEIGHT: u32 = (MAX_LANES / ROW_LANES) as u32;
const CACHE_LINE: u64 = 64;
/// A smaller target's pages all fit in the TLB.
const MIN_HUGE_TARGET: usize = 8 << 20;

/// The handle that `pipe` sees.
pub struct Handle(pub Arc<Texture>);

impl pipe::Texture for Handle {
    fn desc(&self) -> &TextureDesc {
        &self.0.desc
    }
}

/// A buffer's bytes, as a texture.
pub struct BufferView {
    pub desc: TextureDesc,
    pub range: BufferRange,
}

impl pipe::Texture for BufferView {
    fn desc(&self) -> &TextureDesc {
        &self.desc
    }
}

pub struct Texture {
    pub desc: TextureDesc,
    pub memory: Memory,
    pub levels: Vec<LevelData>,
    /// For the images, by level and layer, that have been framebuffer attachments.
    tiles: Mutex<FxHashMap<(u32, u32), Arc<TileStates>>>,
    /// Nothing but a pass has written to it.
    pub only_rendered: AtomicBool,
    /// The images in which a submitted pass may leave tiles whose clear has not reached memory.
    lazily_cleared: Mutex<FxHashSet<(u32, u32)>>,
    /// The ticket of the last submitted job that uses it.
    pub last_use: AtomicU64,
}

fn pitch(width: u32, format: Format) -> u64 {
    // Depth and stencil are also drawn in strips.
    let step = if format.aspects() == Aspects::COLOR { BLOCK_WIDTH } else { MAX_LANES as u32 };
    let row = u64::from(width.next_multiple_of(step)) * format.info().bytes as u64;
    // An odd number of lines spreads the rows of a tile over all the sets of a cache.
    if row <= 4 * CACHE_LINE { row } else { (row.div_ceil(CACHE_LINE) | 1) * CACHE_LINE }
}

impl Texture {
    pub fn new(desc: &TextureDesc) -> Result<Self> {
        let narrow = |bytes: u64| u32::try_from(bytes).map_err(|_| Error::OutOfMemory);
        let (mut levels, mut size) = (Vec::new(), 0);
        let samples = desc.samples;
        for level in 0..desc.levels {
            let [width, height, layers] = desc.level_size(level);
            let pitch = pitch(width, desc.format);
            let plane = pitch * u64::from(height.next_multiple_of(MAX_BLOCK_HEIGHT));
            // Planes too start in different sets.
            let sample_stride = if desc.samples > 1 { plane + 17 * CACHE_LINE } else { plane };
            let layer_stride = narrow(sample_stride * u64::from(desc.samples))?;
            let (offset, pitch, sample_stride) = (narrow(size)?, narrow(pitch)?, narrow(sample_stride)?);
            levels.push(LevelData { offset, pitch, width, height, layers, layer_stride, sample_stride, samples });
            size += u64::from(layer_stride) * u64::from(layers);
        }
        // A bilinear filter may read the row after the last, and give it no weight.
        let size = narrow(size + u64::from(levels[0].pitch))?;
        Ok(Self {
            desc: *desc,
            memory: Memory::new(size as usize)?,
            levels,
            tiles: Mutex::default(),
            only_rendered: AtomicBool::new(true),
            lazily_cleared: Mutex::default(),
            last_use: AtomicU64::new(0),
        })
    }

    pub fn of(texture: &TextureRef) -> &Arc<Self> {
        &own::<Handle>(&**texture).0
    }

    /// For sampling from `level` on, with no limits set yet.
    pub fn data(&self, level: u32) -> TextureData {
        TextureData {
            base: self.memory.address(),
            levels: Address::of(&self.levels[level as usize..]),
            ..TextureData::default()
        }
    }

    /// Hands over each image whose clears may not have reached memory. Another thread that finds none
    /// left knows that `submit` has returned for them all.
    pub fn settle_with(self: &Arc<Self>, submit: impl Fn(Surface)) {
        lock(&self.lazily_cleared).drain().for_each(|(level, layer)| submit(Surface::new(self, level, layer)));
    }
}

/// One image of a texture.
#[derive(Clone)]
pub struct Surface {
    pub texture: Arc<Texture>,
    level: u32,
    layer: u32,
    /// `None` if it has never been a framebuffer attachment.
    pub tiles: Option<Arc<TileStates>>,
}

impl Surface {
    pub fn new(texture: &Arc<Texture>, level: u32, layer: u32) -> Self {
        Self { texture: texture.clone(), level, layer, tiles: lock(&texture.tiles).get(&(level, layer)).cloned() }
    }

    pub fn of(image: &Image) -> Self {
        Self::new(Texture::of(&image.texture), image.level, image.layer)
    }

    pub fn attachment(image: &Image) -> Self {
        let (texture, [width, height]) = (Texture::of(&image.texture), image.size());
        let states = || {
            if texture.memory.size() >= MIN_HUGE_TARGET {
                texture.memory.prefer_huge_pages();
            }
            Arc::new(TileStates::new(width, height, texture.only_rendered.load(Ordering::Relaxed)))
        };
        lock(&texture.tiles).entry((image.level, image.layer)).or_insert_with(states);
        Self::of(image)
    }

    pub fn note_lazy_clear(&self) {
        lock(&self.texture.lazily_cleared).insert((self.level, self.layer));
    }

    pub fn level(&self) -> &LevelData {
        &self.texture.levels[self.level as usize]
    }

    pub fn rect(&self) -> Rect {
        Rect::of_size(self.level().width, self.level().height)
    }

    pub fn pixel_bytes(&self) -> usize {
        self.texture.desc.format.info().bytes
    }

    /// Of a pixel's first sample, in the texture's memory.
    pub fn offset(&self, x: i32, y: i32) -> usize {
        let level = self.level();
        (level.offset + self.layer * level.layer_stride + y as u32 * level.pitch) as usize
            + x as usize * self.pixel_bytes()
    }

    /// The offset and the length of the bytes from a rectangle's first pixel to its last.
    pub fn span(&self, rect: Rect) -> (usize, usize) {
        let start = self.offset(rect.x0, rect.y0);
        (start, self.offset(rect.x1, rect.y1 - 1) - start)
    }

    pub fn layout(&self) -> PixelLayout {
        let level = self.level();
        let (row_stride, layer_stride) = (level.pitch as usize, level.layer_stride as usize);
        PixelLayout { format: self.texture.desc.format, row_stride, layer_stride, flipped: false }
    }

    pub fn target(&self, x: i32, y: i32) -> TargetData {
        let level = self.level();
        TargetData {
            base: self.texture.memory.address().plus(self.offset(x, y)),
            pitch: level.pitch,
            sample_stride: level.sample_stride,
        }
    }
}
