//! Conversion of a row of uncompressed pixels, planned once for a pair of formats.

use super::pixel::Pixel;
use super::{Format, FormatInfo, Numeric};
use crate::{Aspects, Swizzle};

type Kernel = fn(&RowConverter, &[u8], &mut [u8]);

pub(super) struct RowConverter {
    from: &'static FormatInfo,
    to: &'static FormatInfo,
    /// For an 8-bit source: the byte, or the constant, that each target channel takes.
    shuffle: [Swizzle; 4],
    kernel: Kernel,
}

impl RowConverter {
    pub fn new(from_format: Format, to_format: Format) -> Self {
        let (from, to) = (from_format.info(), to_format.info());
        let shuffle = std::array::from_fn(|byte| to.component_of(byte).map_or(Swizzle::One, |c| from.swizzle[c]));
        let kernel: Kernel = if from_format == to_format {
            |_, source, target| target.copy_from_slice(source)
        } else if to_format.aspects() != Aspects::COLOR {
            match (from_format, to_format) {
                (Format::X8D24Unorm | Format::S8D24Unorm, Format::D32Float) => Self::float_from_depth24,
                (Format::D32FloatS8, Format::D32Float) => Self::without_stencil,
                _ => Self::depth_stencil,
            }
        } else if holds_unorm_bytes(from) && holds_unorm_bytes(to) {
            byte_kernel(from.bytes, to.bytes, shuffle)
        } else if holds_unorm_bytes(from) && to.numeric == Numeric::Float && to.bytes == 4 * to.channels.len() {
            any_shuffle(from.bytes, to.channels.len(), true)
        } else {
            Self::color
        };
        Self { from, to, shuffle, kernel }
    }

    /// Both rows hold the same number of pixels.
    pub fn run(&self, source: &[u8], target: &mut [u8]) {
        (self.kernel)(self, source, target);
    }

    fn pairs<'a>(&self, source: &'a [u8], target: &'a mut [u8]) -> impl Iterator<Item = (&'a [u8], &'a mut [u8])> {
        source.chunks_exact(self.from.bytes).zip(target.chunks_exact_mut(self.to.bytes))
    }

    fn color(&self, source: &[u8], target: &mut [u8]) {
        for (source, target) in self.pairs(source, target) {
            let color = self.from.unpack_color(Pixel::load(source));
            let color = match (self.from.numeric, self.to.numeric) {
                (Numeric::Sint, Numeric::Uint) => color.map(|value| (value as i32).max(0) as u32),
                (Numeric::Uint, Numeric::Sint) => color.map(|value| value.min(i32::MAX as u32)),
                _ => color,
            };
            target.copy_from_slice(&self.to.pack_color(color).bytes()[..self.to.bytes]);
        }
    }

    fn depth_stencil(&self, source: &[u8], target: &mut [u8]) {
        for (source, target) in self.pairs(source, target) {
            let (source, mut pixel) = (Pixel::load(source), Pixel::load(target));
            if let Some((from, to)) = self.from.depth.zip(self.to.depth) {
                let depth = self.from.numeric.unpack(source.get(from), from.bits);
                pixel.set(to, self.to.numeric.pack(depth, to.bits));
            }
            if let Some((from, to)) = self.from.stencil.zip(self.to.stencil) {
                pixel.set(to, source.get(from));
            }
            target.copy_from_slice(&pixel.bytes()[..self.to.bytes]);
        }
    }

    fn float_from_depth24(&self, source: &[u8], target: &mut [u8]) {
        for (source, target) in source.as_chunks().0.iter().zip(target.as_chunks_mut().0) {
            *target = ((u32::from_le_bytes(*source) >> 8) as f32 / 0xff_ffff as f32).to_le_bytes();
        }
    }

    fn without_stencil(&self, source: &[u8], target: &mut [u8]) {
        for (source, target) in source.as_chunks().0.iter().zip(target.as_chunks_mut().0) {
            *target = (u64::from_le_bytes(*source) as u32).to_le_bytes();
        }
    }

    /// Each target channel is its source byte, or its constant, as `widen` writes it.
    fn shuffle<const FROM: usize, const TO: usize, const EACH: usize>(
        &self,
        source: &[u8],
        target: &mut [u8],
        widen: impl Fn(u8) -> [u8; EACH],
    ) {
        // With no branch, so that it becomes vector code.
        let steps = self
            .shuffle
            .map(|swizzle| swizzle.pick(&[0, 8, 16, 24].map(|shift| (shift, 0xff, 0)), (0, 0, 0), (0, 0, 0xff)));
        let pixels = target.as_chunks_mut::<EACH>().0.as_chunks_mut::<TO>().0;
        for (source, target) in source.as_chunks::<FROM>().0.iter().zip(pixels) {
            let mut bytes = [0; 4];
            bytes[..FROM].copy_from_slice(source);
            let word = u32::from_le_bytes(bytes);
            *target = std::array::from_fn(|channel| {
                let (shift, mask, constant): (u32, u32, u32) = steps[channel];
                widen((word >> shift & mask | constant) as u8)
            });
        }
    }
}

fn holds_unorm_bytes(info: &FormatInfo) -> bool {
    matches!(info.numeric, Numeric::Unorm | Numeric::Srgb) && info.channels.iter().all(|channel| channel.bits == 8)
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
        _ => any_shuffle(from_bytes, to_bytes, false),
    }
}

/// From 8-bit channels, to bytes or to floats.
fn any_shuffle(from: usize, to: usize, to_floats: bool) -> Kernel {
    fn of<const FROM: usize, const TO: usize>(to_floats: bool) -> Kernel {
        if to_floats {
            |row, source, target| {
                row.shuffle::<FROM, TO, 4>(source, target, |byte| (f32::from(byte) / 255.0).to_le_bytes())
            }
        } else {
            |row, source, target| row.shuffle::<FROM, TO, 1>(source, target, |byte| [byte])
        }
    }
    fn from_size<const FROM: usize>(to: usize, to_floats: bool) -> Kernel {
        [of::<FROM, 1>, of::<FROM, 2>, of::<FROM, 3>, of::<FROM, 4>][to - 1](to_floats)
    }
    [from_size::<1>, from_size::<2>, from_size::<3>, from_size::<4>][from - 1](to, to_floats)
}

/// Runs [`reorder`] with a byte shuffle instruction where there is one.
fn widest<const FROM: usize, const TO: usize, const SWAP: bool, const OPAQUE: bool>(
    _: &RowConverter,
    source: &[u8],
    target: &mut [u8],
) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(|| reorder::<FROM, TO, SWAP, OPAQUE>(source, target)) };
    }
    reorder::<FROM, TO, SWAP, OPAQUE>(source, target);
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
