//! Moves pixels between a texture and host memory, a band of tiles at a time.

use tepui_pipe::format::convert;
use tepui_pipe::{PixelLayout, Rect, Region};

use crate::abi::{Address, TILE_HEIGHT};
use crate::lazy_clear::tiles_in;
use crate::pool::Pool;
use crate::texture::{Surface, Texture};
use crate::timing::{Part, Timer};

/// Below this many pixels, waking other threads costs more than it saves.
const MIN_PARALLEL: u64 = 1 << 17;

/// A region of a texture that nothing else is using, and how its pixels lie in host memory.
pub struct Transfer<'a> {
    pool: &'static Pool,
    surfaces: Vec<Surface>,
    rect: Rect,
    layout: &'a PixelLayout,
}

fn extent(rect: Rect) -> [u32; 3] {
    [(rect.x1 - rect.x0) as u32, (rect.y1 - rect.y0) as u32, 1]
}

impl<'a> Transfer<'a> {
    pub fn new(
        pool: &'static Pool,
        texture: &std::sync::Arc<Texture>,
        region: &Region,
        layout: &'a PixelLayout,
    ) -> Self {
        let ([x, y, first], [width, height, layers]) = (region.origin, region.size);
        let rect = Rect { x0: x as i32, y0: y as i32, x1: (x + width) as i32, y1: (y + height) as i32 };
        let layers = if rect.is_empty() { 0 } else { layers };
        Self {
            pool,
            surfaces: (first..first + layers).map(|layer| Surface::new(texture, region.level, layer)).collect(),
            rect,
            layout,
        }
    }

    /// Visits each layer's part of each row of tiles, from row `origin` on.
    fn for_each_band(&self, origin: i32, visit: impl Fn(usize, Rect) + Sync) {
        let bands = ((self.rect.y1 - origin) as u32).div_ceil(TILE_HEIGHT) as usize;
        let task = |index: usize| {
            let _timer = Timer::start(Part::Copies);
            let y0 = origin + (index % bands) as i32 * TILE_HEIGHT as i32;
            visit(index / bands, Rect { y0, y1: y0 + TILE_HEIGHT as i32, ..self.rect }.intersect(self.rect));
        };
        let [width, height, _] = extent(self.rect).map(u64::from);
        if width * height * self.surfaces.len() as u64 >= MIN_PARALLEL {
            self.pool.run(bands * self.surfaces.len(), task);
        } else {
            (0..bands * self.surfaces.len()).for_each(task);
        }
    }

    /// Where part of a layer starts in host memory.
    fn host_offset(&self, layer: usize, part: Rect) -> usize {
        let info = self.layout.format.info();
        let rows = if self.layout.flipped { self.rect.y1 - part.y1 } else { part.y0 - self.rect.y0 } as usize;
        let rows = if info.compressed { rows / 4 } else { rows };
        layer * self.layout.layer_stride
            + rows * self.layout.row_stride
            + (part.x0 - self.rect.x0) as usize * info.bytes
    }

    pub fn write(&self, data: &[u8]) {
        for surface in &self.surfaces {
            let format = surface.texture.desc.format;
            if format.aspects() != self.layout.format.aspects() {
                tiles_in(self.rect).for_each(|tile| surface.settle(tile, 0));
            }
            surface.settle_for_overwrite(self.rect);
        }
        self.for_each_band(self.rect.y0, |layer, band| {
            let surface = &self.surfaces[layer];
            let (offset, len) = surface.span(band);
            // SAFETY: nothing else uses the texture, and bands do not overlap.
            let target = unsafe { surface.texture.memory.bytes_mut(offset, len) };
            convert(&data[self.host_offset(layer, band)..], self.layout, target, &surface.layout(), extent(band));
        });
    }

    pub fn read(&self, data: &mut [u8]) {
        let (start, size, pixel_bytes) = (Address::of_mut(data), data.len(), self.layout.format.info().bytes);
        self.for_each_band(self.rect.y0 / TILE_HEIGHT as i32 * TILE_HEIGHT as i32, |layer, band| {
            let surface = &self.surfaces[layer];
            let read = |part: Rect, source: &[u8], from: &PixelLayout| {
                let [width, height, _] = extent(part).map(|side| side as usize);
                let (offset, len) =
                    (self.host_offset(layer, part), (height - 1) * self.layout.row_stride + width * pixel_bytes);
                assert!(offset + len <= size, "a region lies outside its host memory");
                // SAFETY: inside `data`, where each band has its own rows.
                let target = unsafe { std::slice::from_raw_parts_mut(start.plus(offset).pointer(), len) };
                convert(source, from, target, self.layout, extent(part));
            };
            // Solid tiles are never loaded, and runs of the others are converted together.
            let mut tiles = tiles_in(band).map(|tile| (tile.intersect(band), surface.solid_value(tile))).peekable();
            while let Some((mut part, solid)) = tiles.next() {
                while let Some((next, _)) = tiles.next_if(|(_, next)| *next == solid) {
                    part.x1 = next.x1;
                }
                if let Some(value) = solid {
                    let row = value.to_le_bytes()[..surface.pixel_bytes()].repeat((part.x1 - part.x0) as usize);
                    read(part, &row, &PixelLayout { row_stride: 0, ..surface.layout() });
                } else {
                    tiles_in(part).for_each(|tile| surface.settle(tile, 0));
                    let (offset, len) = surface.span(part);
                    // SAFETY: nothing writes the texture.
                    read(part, unsafe { surface.texture.memory.bytes(offset, len) }, &surface.layout());
                }
            }
        });
    }
}
