//! The codecs for one 4x4 block. Its pixels are by rows, in the format's fallback.

use super::etc::{self, Block};
use super::{Format, Numeric};

pub(super) fn decode(format: Format, block: &[u8]) -> Block {
    let word = |index: usize| u64::from_be_bytes(block.as_chunks().0[index]);
    let s3tc = |decode: fn(&[u8], &mut [u8], usize)| {
        let mut pixels = Block::default();
        decode(block, pixels.as_flattened_mut(), 16);
        pixels
    };
    match format {
        Format::Etc2Rgb8 | Format::Etc2Srgb8 => etc::color(word(0), false),
        Format::Etc2Rgb8A1 | Format::Etc2Srgb8A1 => etc::color(word(0), true),
        Format::Etc2Rgba8 | Format::Etc2Srgba8 => etc::color_with_alpha(word(1), word(0)),
        Format::EacR11Unorm => etc::red_green(&[word(0)], false),
        Format::EacR11Snorm => etc::red_green(&[word(0)], true),
        Format::EacRg11Unorm => etc::red_green(&[word(0), word(1)], false),
        Format::EacRg11Snorm => etc::red_green(&[word(0), word(1)], true),
        Format::Bc1Rgb | Format::Bc1Srgb => {
            s3tc(bcdec_rs::bc1).map(|[red, green, blue, _]| [red, green, blue, u8::MAX])
        }
        Format::Bc1Rgba | Format::Bc1Srgba => s3tc(bcdec_rs::bc1),
        Format::Bc2 | Format::Bc2Srgb => s3tc(bcdec_rs::bc2),
        Format::Bc3 | Format::Bc3Srgb => s3tc(bcdec_rs::bc3),
        Format::Bc4Unorm | Format::Bc4Snorm | Format::Bc5Unorm | Format::Bc5Snorm => {
            let mut channels = [[0; 16]; 2];
            for (half, channel) in block.chunks_exact(8).zip(&mut channels) {
                bcdec_rs::bc4(half, channel, 4, format.info().numeric == Numeric::Snorm);
            }
            std::array::from_fn(|pixel| [channels[0][pixel], channels[1][pixel], 0, 0])
        }
        _ => unreachable!("{format:?} is not compressed"),
    }
}

impl Format {
    fn encoder(self) -> Option<texpresso::Format> {
        Some(match self {
            Self::Bc1Rgb | Self::Bc1Srgb | Self::Bc1Rgba | Self::Bc1Srgba => texpresso::Format::Bc1,
            Self::Bc2 | Self::Bc2Srgb => texpresso::Format::Bc2,
            Self::Bc3 | Self::Bc3Srgb => texpresso::Format::Bc3,
            Self::Bc4Unorm | Self::Bc4Snorm => texpresso::Format::Bc4,
            Self::Bc5Unorm | Self::Bc5Snorm => texpresso::Format::Bc5,
            _ => return None,
        })
    }

    /// Whether plain pixels can be converted to it.
    pub fn can_be_encoded(self) -> bool {
        !self.info().compressed || self.encoder().is_some()
    }
}

pub(super) fn encode(format: Format, pixels: Block, block: &mut [u8]) {
    let encoder = format.encoder().expect("the format can be encoded");
    let params = texpresso::Params { algorithm: texpresso::Algorithm::RangeFit, ..texpresso::Params::default() };
    // Signed values keep their order and distances with the top bit flipped, and so do the end points.
    let flip = if format.info().numeric == Numeric::Snorm { 0x80 } else { 0 };
    encoder.compress_block_masked(pixels.map(|pixel| pixel.map(|byte| byte ^ flip)), 0xffff, params, block);
    block.chunks_exact_mut(8).flat_map(|half| &mut half[..2]).for_each(|end| *end ^= flip);
}
