//! Conversion between any two formats, a channel at a time, in loops that become vector code.

use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};

use super::pixel::ones;
use super::{Channel, FormatInfo, Numeric};
use crate::Swizzle;

/// In pixels.
const RUN: usize = 64;

/// One word or one channel of each pixel.
type Plane = [u32; RUN];

/// Calls `$function` with the size of a pixel as a constant.
macro_rules! by_size {
    ($function:ident, $bytes:expr, $($argument:expr),*) => {
        by_size!(@ $function, $bytes, ($($argument),*), 1 2 3 4 6 8 12 16)
    };
    (@ $function:ident, $bytes:expr, $arguments:tt, $($size:literal)*) => {
        match $bytes {
            $($size => $function::<$size> $arguments,)*
            other => unreachable!("no pixel has {other} bytes"),
        }
    };
}

/// Neither format has a shared exponent.
#[inline(always)]
pub(super) fn convert(from: &FormatInfo, to: &FormatInfo, source: &[u8], target: &mut [u8]) {
    let (mut given, mut made) = ([[0; RUN]; 4], [[0; RUN]; 4]);
    for (source, target) in source.chunks(RUN * from.bytes).zip(target.chunks_mut(RUN * to.bytes)) {
        by_size!(load, from.bytes, source, &mut given);
        if to.channels.is_empty() {
            by_size!(load, to.bytes, target, &mut made);
        }
        let depth = from.depth.zip(to.depth).map(|(from, to)| (Ok(from), to));
        let colors = to.channels.iter().enumerate().map(|(index, &channel)| {
            let swizzle = to.component_of(index).map_or(Swizzle::One, |component| from.swizzle[component]);
            (from.channels.get(swizzle as usize).copied().ok_or(swizzle), channel)
        });
        for (origin, channel) in colors.chain(depth) {
            let plane = match origin {
                Ok(origin) => recode(extract(&given, origin), (from.numeric, origin.bits), (to.numeric, channel.bits)),
                Err(Swizzle::One) => [to.numeric.pack(to.numeric.one(), channel.bits); RUN],
                Err(_) => [0; RUN],
            };
            insert(&mut made, channel, &plane);
        }
        if let Some((from, to)) = from.stencil.zip(to.stencil) {
            insert(&mut made, to, &extract(&given, from));
        }
        by_size!(store, to.bytes, &made, target);
    }
}

#[inline(always)]
fn load<const BYTES: usize>(source: &[u8], words: &mut [Plane; 4]) {
    for (index, pixel) in (0..RUN).zip(source.as_chunks::<BYTES>().0) {
        for (plane, bytes) in words.iter_mut().zip(pixel.chunks(4)) {
            let mut word = [0; 4];
            word[..bytes.len()].copy_from_slice(bytes);
            plane[index] = u32::from_le_bytes(word);
        }
    }
}

#[inline(always)]
fn store<const BYTES: usize>(words: &[Plane; 4], target: &mut [u8]) {
    for (index, pixel) in (0..RUN).zip(target.as_chunks_mut::<BYTES>().0) {
        for (plane, bytes) in words.iter().zip(pixel.chunks_mut(4)) {
            bytes.copy_from_slice(&plane[index].to_le_bytes()[..bytes.len()]);
        }
    }
}

#[inline(always)]
fn extract(words: &[Plane; 4], channel: Channel) -> Plane {
    let mut plane = words[usize::from(channel.shift / 32)];
    each(&mut plane, |word| word >> (channel.shift % 32) & ones(channel.bits));
    plane
}

#[inline(always)]
fn insert(words: &mut [Plane; 4], channel: Channel, plane: &Plane) {
    let (shift, mask) = (channel.shift % 32, ones(channel.bits) << (channel.shift % 32));
    for (word, value) in words[usize::from(channel.shift / 32)].iter_mut().zip(plane) {
        *word = *word & !mask | value << shift & mask;
    }
}

#[inline(always)]
fn each(plane: &mut Plane, change: impl Fn(u32) -> u32) {
    for value in plane {
        *value = change(*value);
    }
}

/// Applies one of [`Numeric`]'s codecs, having chosen its case outside the loop.
macro_rules! apply {
    ($plane:expr, $codec:ident, $numeric:expr, $bits:expr) => {
        match ($numeric, $bits) {
            (Numeric::Float, 32) => {}
            (Numeric::Unorm | Numeric::Srgb, bits @ ..32) => each($plane, |value| Numeric::Unorm.$codec(value, bits)),
            (Numeric::Snorm, bits @ ..32) => each($plane, |value| Numeric::Snorm.$codec(value, bits)),
            (Numeric::Uint, bits) => each($plane, |value| Numeric::Uint.$codec(value, bits)),
            (Numeric::Sint, bits) => each($plane, |value| Numeric::Sint.$codec(value, bits)),
            (numeric, bits) => each($plane, |value| numeric.$codec(value, bits)),
        }
    };
}

#[inline(always)]
fn recode(mut plane: Plane, from: (Numeric, u8), to: (Numeric, u8)) -> Plane {
    const HALF: (Numeric, u8) = (Numeric::Float, 16);
    // The two least numbers of a signed fraction both mean -1, and become the same.
    if from == to && from.0 != Numeric::Snorm {
        return plane;
    }
    let mut halves = [0u16; RUN];
    if from == HALF {
        halves.iter_mut().zip(plane).for_each(|(half, word)| *half = word as u16);
        halves.reinterpret_cast::<f16>().convert_to_f32_slice(bytemuck::cast_slice_mut(&mut plane));
    } else {
        apply!(&mut plane, unpack, from.0, from.1);
    }
    match (from.0, to.0) {
        (Numeric::Sint, Numeric::Uint) => each(&mut plane, |value| (value as i32).max(0) as u32),
        (Numeric::Uint, Numeric::Sint) => each(&mut plane, |value| value.min(i32::MAX as u32)),
        _ => {}
    }
    if to == HALF {
        halves.reinterpret_cast_mut::<f16>().convert_from_f32_slice(bytemuck::cast_slice(&plane));
        plane.iter_mut().zip(halves).for_each(|(word, half)| *word = half.into());
    } else {
        apply!(&mut plane, pack, to.0, to.1);
    }
    plane
}
