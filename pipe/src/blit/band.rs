//! The parts that a transfer goes in, so that it needs little memory.

use crate::{Context, Image, PixelLayout, Rect, Region, Result, TextureRef};

/// The most pixels that go at once.
const BAND_PIXELS: u32 = 1 << 22;

/// Some rows of one layer of a region.
pub struct Band {
    pub image: Image,
    pub rect: Rect,
    /// Where it starts in host memory.
    pub start: usize,
}

impl Band {
    pub fn all(texture: &TextureRef, region: &Region, layout: &PixelLayout) -> impl Iterator<Item = Self> {
        let Region { level, origin: [x, y, first_layer], size: [width, height, layers] } = *region;
        let most = (BAND_PIXELS / width.max(1)).next_multiple_of(4);
        let layers = if width == 0 { 0 } else { layers };
        let places = (0..layers).flat_map(move |layer| (0..height).step_by(most as usize).map(move |row| (layer, row)));
        places.map(move |(layer, row)| {
            let end = height.min(row + most);
            let skipped = if layout.flipped { height - end } else { row } / layout.format.block_side();
            Self {
                image: Image { texture: texture.clone(), level, layer: first_layer + layer },
                rect: Rect { x0: x as i32, y0: (y + row) as i32, x1: (x + width) as i32, y1: (y + end) as i32 },
                start: layer as usize * layout.layer_stride + skipped as usize * layout.row_stride,
            }
        })
    }

    pub fn region(&self) -> Region {
        let Self { image, rect, .. } = self;
        Region { level: image.level, origin: [rect.x0 as u32, rect.y0 as u32, image.layer], size: extent(*rect) }
    }
}

pub fn extent(rect: Rect) -> [u32; 3] {
    [(rect.x1 - rect.x0) as u32, (rect.y1 - rect.y0) as u32, 1]
}

/// For a conversion that the device cannot do.
pub fn copy_through_host(context: &mut impl Context, from: &Band, to: &Band) -> Result<()> {
    let ([width, height, _], format) = (extent(from.rect), from.image.format());
    let layout = PixelLayout::packed(format.fallback().unwrap_or(format), width, height);
    let mut texels = vec![0; layout.layer_stride];
    context.read_texture(&from.image.texture, &from.region(), &layout, &mut texels)?;
    context.write_texture(&to.image.texture, &to.region(), &layout, &texels)
}
