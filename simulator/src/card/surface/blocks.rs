//! The formats whose elements hold several texels.

use std::cell::RefCell;

use tepui_pipe::format::Numeric;
use tepui_r600::registers::data_format::{BC1, BC2, BC3, BC4, BC5, BC6, BC7, BG_RG, GB_GR};

use super::{Channel, load};

type Texels = [[u32; 4]; 16];

pub struct Blocks {
    format: u32,
    /// Of all channels but alpha.
    numeric: Numeric,
    /// The last few blocks, as they were stored and decoded. A filter comes back to the same ones.
    recent: RefCell<Vec<(u128, Texels)>>,
}

impl Blocks {
    const RECENT: usize = 8;

    pub fn new(format: u32, numeric: Numeric) -> Option<Self> {
        matches!(format, GB_GR | BG_RG | BC1..=BC7).then(|| Self { format, numeric, recent: RefCell::default() })
    }

    /// In texels.
    pub fn size(&self) -> [u32; 2] {
        if self.format < BC1 { [2, 1] } else { [4, 4] }
    }

    pub fn bytes(&self) -> u32 {
        match self.format {
            GB_GR | BG_RG => 4,
            BC1 | BC4 => 8,
            _ => 16,
        }
    }

    /// What its texels are like.
    pub fn channel(&self) -> Channel {
        if self.format == BC6 { Channel::new(16, Numeric::Float) } else { Channel::new(8, self.numeric) }
    }

    /// Of the block that holds the texel at `x` and `y`.
    pub fn texel(&self, block: &[u8], x: u32, y: u32) -> [u32; 4] {
        let [width, height] = self.size();
        let texel = ((y % height) * width + x % width) as usize;
        let (key, mut recent) = (load(block), self.recent.borrow_mut());
        if let Some((_, texels)) = recent.iter().rfind(|(known, _)| *known == key) {
            return texels[texel];
        }
        if recent.len() == Self::RECENT {
            recent.remove(0);
        }
        let texels = self.decode(block);
        recent.push((key, texels));
        texels[texel]
    }

    fn decode(&self, block: &[u8]) -> Texels {
        let signed = self.numeric == Numeric::Snorm;
        let floats = |decode: fn(&[u8], &mut [f32], usize, bool), channels: usize| {
            let mut values = [0.0; 48];
            decode(block, &mut values, 4 * channels, signed);
            std::array::from_fn(|texel| {
                let mut color = [0.0, 0.0, 0.0, 1.0];
                color[..channels].copy_from_slice(&values[texel * channels..][..channels]);
                color.map(f32::to_bits)
            })
        };
        let mut bytes = [[u8::MAX; 4]; 16];
        match self.format {
            GB_GR | BG_RG => {
                // The two texels share their first and third channels.
                let shared = usize::from(self.format == BG_RG);
                for (texel, color) in bytes[..2].iter_mut().enumerate() {
                    color[..3].copy_from_slice(&[block[shared], block[2 * texel + 1 - shared], block[2 + shared]]);
                }
            }
            BC1 => bcdec_rs::bc1(block, bytes.as_flattened_mut(), 16),
            BC2 => bcdec_rs::bc2(block, bytes.as_flattened_mut(), 16),
            BC3 => bcdec_rs::bc3(block, bytes.as_flattened_mut(), 16),
            BC4 => return floats(bcdec_rs::bc4_float, 1),
            BC5 => return floats(bcdec_rs::bc5_float, 2),
            BC6 => return floats(bcdec_rs::bc6h_float, 3),
            _ => bcdec_rs::bc7(block, bytes.as_flattened_mut(), 16),
        }
        let channels = [self.channel(), self.channel(), self.channel(), Channel::new(8, Numeric::Unorm)];
        bytes.map(|color| std::array::from_fn(|index| channels[index].unpack(color[index].into())))
    }
}
