//! Conversion of a row of uncompressed pixels, planned once for a pair of formats.

use super::pixel::Pixel;
use super::{Format, FormatInfo, Numeric, planar};
use crate::Swizzle;
use crate::with_vectors;

type Kernel = fn(&RowConverter, &[u8], &mut [u8]);

pub(super) struct RowConverter {
    from: &'static FormatInfo,
    to: &'static FormatInfo,

    kernel: Kernel,
}

impl RowConverter {
    pub fn new(from_format: Format, to_format: Format) -> Self {
        let (from, to) = (from_format.info(), to_format.info());
        let shuffle = std::array::from_fn(|byte| to.component_of(byte).map_or(Swizzle::One, |c| from.swizzle[c]));
        let kernel: Kernel = if from_format == to_format {
            |_, source, target| target.copy_from_slice(source)
        } else if matches!(from_format, Format::X8D24Unorm | Format::S8D24Unorm) && to_format == Format::D32Float {
            Self::float_from_depth24
        } else if from.numeric == Numeric::SharedExponent || to.numeric == Numeric::SharedExponent {
            Self::whole_pixels
        } else if holds_unorm_bytes(from) && holds_unorm_bytes(to) {
            byte_kernel(from.bytes, to.bytes, shuffle)
        } else {
            Self::planar
        };
        Self { from, to, kernel }
    }

    /// Both rows hold the same number of pixels.
    pub fn run(&self, source: &[u8], target: &mut [u8]) {
        (self.kernel)(self, source, target);
    }

    fn whole_pixels(&self, source: &[u8], target: &mut [u8]) {
        for (source, target) in source.chunks_exact(self.from.bytes).zip(target.chunks_exact_mut(self.to.bytes)) {
            let color = self.from.unpack_color(Pixel::load(source));
            target.copy_from_slice(&self.to.pack_color(color).bytes()[..self.to.bytes]);
        }
    }

    fn float_from_depth24(&self, source: &[u8], target: &mut [u8]) {
        for (source, target) in source.as_chunks().0.iter().zip(target.as_chunks_mut().0) {
            *target = Numeric::Unorm.unpack(u32::from_le_bytes(*source) >> 8, 24).to_le_bytes();
        }
    }

    fn planar(&self, source: &[u8], target: &mut [u8]) {
        with_vectors(
            #[inline(always)]
            || planar::convert(self.from, self.to, source, target),
        );
    }
}

fn holds_unorm_bytes(info: &FormatInfo) -> bool {
    matches!(info.numeric, Numeric::Unorm | Numeric::Srgb)
        && info.channels.len() == info.bytes
        && info.channels.iter().all(|channel| channel.bits == 8)
}

fn byte_kernel(from_bytes: usize, to_bytes: usize, shuffle: [Swizzle; 4]) -> Kernel {
    use Swizzle::{One, W, X, Y, Z};
    match (from_bytes, &shuffle[..to_bytes]) {
        (3, [X, Y, Z, One]) => widest::<3, 4, false, true>,
        (3, [Z, Y, X, One]) => widest::<3, 4, true, true>,
        (4, [X, Y, Z]) => widest::<4, 3, false, false>,
        (4, [Z, Y, X]) => widest::<4, 3, true, false>,
        (4, [X, Y, Z, W]) => widest::<4, 4, false, false>,
        (4, [X, Y, Z, One]) => widest::<4, 4, false, true>,
        (4, [Z, Y, X, W]) => widest::<4, 4, true, false>,
        (4, [Z, Y, X, One]) => widest::<4, 4, true, true>,
        _ => RowConverter::planar,
    }
}

fn widest<const FROM: usize, const TO: usize, const SWAP: bool, const OPAQUE: bool>(
    _: &RowConverter,
    source: &[u8],
    target: &mut [u8],
) {
    with_vectors(
        #[inline(always)]
        || reorder::<FROM, TO, SWAP, OPAQUE>(source, target),
    );
}

#[inline(always)]
fn reorder<const FROM: usize, const TO: usize, const SWAP: bool, const OPAQUE: bool>(source: &[u8], target: &mut [u8]) {
    for (source, target) in source.as_chunks::<FROM>().0.iter().zip(target.as_chunks_mut::<TO>().0) {
        let mut bytes = [0; 4];
        bytes[..FROM].copy_from_slice(source);
        let mut word = u32::from_le_bytes(bytes);
        if SWAP {
            word = word.swap_bytes().rotate_right(8);
        }
        if OPAQUE {
            word |= 0xff00_0000;
        }
        target.copy_from_slice(&word.to_le_bytes()[..TO]);
    }
}
