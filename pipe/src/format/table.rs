//! Every format. A name lists the channels from the lowest bits up, and X is padding.
//! L is luminance, which reads as grey, and I is intensity, which is alpha too.

use super::Numeric::{self, Float, SharedExponent, Sint, Snorm, Srgb, Uint, Unorm};
use super::{Channel, FormatInfo};
use crate::Swizzle::{self, One, W, X, Y, Z, Zero};

const R: [Swizzle; 4] = [X, Zero, Zero, One];
const RG: [Swizzle; 4] = [X, Y, Zero, One];
const RGB: [Swizzle; 4] = [X, Y, Z, One];
const RGBA: [Swizzle; 4] = [X, Y, Z, W];
const BGR: [Swizzle; 4] = [Z, Y, X, One];
const BGRA: [Swizzle; 4] = [Z, Y, X, W];
const ABGR: [Swizzle; 4] = [W, Z, Y, X];
const ARGB: [Swizzle; 4] = [Y, Z, W, X];
const A: [Swizzle; 4] = [Zero, Zero, Zero, X];
const L: [Swizzle; 4] = [X, X, X, One];
const LA: [Swizzle; 4] = [X, X, X, Y];
const I: [Swizzle; 4] = [X, X, X, X];

const fn at(shift: u8, bits: u8) -> Channel {
    Channel { shift, bits }
}

const fn color(bytes: usize, channels: &'static [Channel], numeric: Numeric, swizzle: [Swizzle; 4]) -> FormatInfo {
    FormatInfo { bytes, compressed: false, numeric, channels, swizzle, depth: None, stencil: None }
}

const fn array(count: usize, bits: usize, numeric: Numeric, swizzle: [Swizzle; 4]) -> FormatInfo {
    const fn four(bits: u8) -> [Channel; 4] {
        [at(0, bits), at(bits, bits), at(2 * bits, bits), at(3 * bits, bits)]
    }
    const BY_WIDTH: &[[Channel; 4]] = &[four(8), four(16), four(32)];
    color(count * bits / 8, BY_WIDTH[bits / 16].split_at(count).0, numeric, swizzle)
}

const fn depth_stencil(bytes: usize, numeric: Numeric, depth: Option<Channel>, stencil: Option<Channel>) -> FormatInfo {
    FormatInfo { depth, stencil, ..color(bytes, &[], numeric, R) }
}

const fn blocks(bytes: usize, numeric: Numeric, swizzle: [Swizzle; 4]) -> FormatInfo {
    FormatInfo { compressed: true, ..color(bytes, &[], numeric, swizzle) }
}

macro_rules! formats {
    ($($name:ident = $info:expr $(=> $fallback:ident)?,)*) => {
        /// How a pixel is stored.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Format {
            $($name,)*
        }

        impl Format {
            pub const ALL: &[Format] = &[$(Format::$name,)*];

            pub fn info(self) -> &'static FormatInfo {
                static TABLE: &[FormatInfo] = &[$($info,)*];
                &TABLE[self as usize]
            }

            /// The one with the same bits and no sRGB curve, among those that can be rendered to.
            pub fn without_srgb(self) -> Format {
                let is_twin = |other: &&Format| {
                    let (other, own) = (other.info(), self.info());
                    (other.numeric, other.channels, other.swizzle) == (Unorm, own.channels, own.swizzle)
                };
                if self.info().numeric == Srgb { *Format::ALL.iter().find(is_twin).unwrap_or(&self) } else { self }
            }

            /// The format to store this one in on a device that lacks it.
            pub fn fallback(self) -> Option<Format> {
                match self {
                    $($(Format::$name => Some(Format::$fallback),)?)*
                    _ => None,
                }
            }
        }
    };
}

formats! {
    R8Unorm = array(1, 8, Unorm, R),
    Rg8Unorm = array(2, 8, Unorm, RG),
    Rgb8Unorm = array(3, 8, Unorm, RGB) => Rgbx8Unorm,
    Rgbx8Unorm = array(4, 8, Unorm, RGB),
    Rgba8Unorm = array(4, 8, Unorm, RGBA),
    R8Snorm = array(1, 8, Snorm, R),
    Rg8Snorm = array(2, 8, Snorm, RG),
    Rgb8Snorm = array(3, 8, Snorm, RGB) => Rgbx8Snorm,
    Rgbx8Snorm = array(4, 8, Snorm, RGB),
    Rgba8Snorm = array(4, 8, Snorm, RGBA),
    R8Uint = array(1, 8, Uint, R),
    Rg8Uint = array(2, 8, Uint, RG),
    Rgb8Uint = array(3, 8, Uint, RGB) => Rgbx8Uint,
    Rgbx8Uint = array(4, 8, Uint, RGB),
    Rgba8Uint = array(4, 8, Uint, RGBA),
    R8Sint = array(1, 8, Sint, R),
    Rg8Sint = array(2, 8, Sint, RG),
    Rgb8Sint = array(3, 8, Sint, RGB) => Rgbx8Sint,
    Rgbx8Sint = array(4, 8, Sint, RGB),
    Rgba8Sint = array(4, 8, Sint, RGBA),
    R16Unorm = array(1, 16, Unorm, R),
    Rg16Unorm = array(2, 16, Unorm, RG),
    Rgb16Unorm = array(3, 16, Unorm, RGB) => Rgbx16Unorm,
    Rgbx16Unorm = array(4, 16, Unorm, RGB),
    Rgba16Unorm = array(4, 16, Unorm, RGBA),
    R16Snorm = array(1, 16, Snorm, R),
    Rg16Snorm = array(2, 16, Snorm, RG),
    Rgb16Snorm = array(3, 16, Snorm, RGB) => Rgbx16Snorm,
    Rgbx16Snorm = array(4, 16, Snorm, RGB),
    Rgba16Snorm = array(4, 16, Snorm, RGBA),
    R16Uint = array(1, 16, Uint, R),
    Rg16Uint = array(2, 16, Uint, RG),
    Rgb16Uint = array(3, 16, Uint, RGB) => Rgbx16Uint,
    Rgbx16Uint = array(4, 16, Uint, RGB),
    Rgba16Uint = array(4, 16, Uint, RGBA),
    R16Sint = array(1, 16, Sint, R),
    Rg16Sint = array(2, 16, Sint, RG),
    Rgb16Sint = array(3, 16, Sint, RGB) => Rgbx16Sint,
    Rgbx16Sint = array(4, 16, Sint, RGB),
    Rgba16Sint = array(4, 16, Sint, RGBA),
    R16Float = array(1, 16, Float, R),
    Rg16Float = array(2, 16, Float, RG),
    Rgb16Float = array(3, 16, Float, RGB) => Rgbx16Float,
    Rgbx16Float = array(4, 16, Float, RGB),
    Rgba16Float = array(4, 16, Float, RGBA),
    R32Uint = array(1, 32, Uint, R),
    Rg32Uint = array(2, 32, Uint, RG),
    Rgb32Uint = array(3, 32, Uint, RGB) => Rgbx32Uint,
    Rgbx32Uint = array(4, 32, Uint, RGB),
    Rgba32Uint = array(4, 32, Uint, RGBA),
    R32Sint = array(1, 32, Sint, R),
    Rg32Sint = array(2, 32, Sint, RG),
    Rgb32Sint = array(3, 32, Sint, RGB) => Rgbx32Sint,
    Rgbx32Sint = array(4, 32, Sint, RGB),
    Rgba32Sint = array(4, 32, Sint, RGBA),
    R32Float = array(1, 32, Float, R),
    Rg32Float = array(2, 32, Float, RG),
    Rgb32Float = array(3, 32, Float, RGB) => Rgbx32Float,
    Rgbx32Float = array(4, 32, Float, RGB),
    Rgba32Float = array(4, 32, Float, RGBA),
    A8Unorm = array(1, 8, Unorm, A),
    L8Unorm = array(1, 8, Unorm, L),
    La8Unorm = array(2, 8, Unorm, LA),
    I8Unorm = array(1, 8, Unorm, I),
    A16Unorm = array(1, 16, Unorm, A),
    L16Unorm = array(1, 16, Unorm, L),
    La16Unorm = array(2, 16, Unorm, LA),
    I16Unorm = array(1, 16, Unorm, I),
    A8Snorm = array(1, 8, Snorm, A),
    L8Snorm = array(1, 8, Snorm, L),
    La8Snorm = array(2, 8, Snorm, LA),
    I8Snorm = array(1, 8, Snorm, I),
    A16Snorm = array(1, 16, Snorm, A),
    L16Snorm = array(1, 16, Snorm, L),
    La16Snorm = array(2, 16, Snorm, LA),
    I16Snorm = array(1, 16, Snorm, I),
    A16Float = array(1, 16, Float, A),
    L16Float = array(1, 16, Float, L),
    La16Float = array(2, 16, Float, LA),
    I16Float = array(1, 16, Float, I),
    A32Float = array(1, 32, Float, A),
    L32Float = array(1, 32, Float, L),
    La32Float = array(2, 32, Float, LA),
    I32Float = array(1, 32, Float, I),
    A8Uint = array(1, 8, Uint, A),
    L8Uint = array(1, 8, Uint, L),
    La8Uint = array(2, 8, Uint, LA),
    I8Uint = array(1, 8, Uint, I),
    A16Uint = array(1, 16, Uint, A),
    L16Uint = array(1, 16, Uint, L),
    La16Uint = array(2, 16, Uint, LA),
    I16Uint = array(1, 16, Uint, I),
    A32Uint = array(1, 32, Uint, A),
    L32Uint = array(1, 32, Uint, L),
    La32Uint = array(2, 32, Uint, LA),
    I32Uint = array(1, 32, Uint, I),
    A8Sint = array(1, 8, Sint, A),
    L8Sint = array(1, 8, Sint, L),
    La8Sint = array(2, 8, Sint, LA),
    I8Sint = array(1, 8, Sint, I),
    A16Sint = array(1, 16, Sint, A),
    L16Sint = array(1, 16, Sint, L),
    La16Sint = array(2, 16, Sint, LA),
    I16Sint = array(1, 16, Sint, I),
    A32Sint = array(1, 32, Sint, A),
    L32Sint = array(1, 32, Sint, L),
    La32Sint = array(2, 32, Sint, LA),
    I32Sint = array(1, 32, Sint, I),
    L8Srgb = array(1, 8, Srgb, L),
    La8Srgb = array(2, 8, Srgb, LA),
    Rgb8Srgb = array(3, 8, Srgb, RGB) => Rgbx8Srgb,
    Rgbx8Srgb = array(4, 8, Srgb, RGB),
    Rgba8Srgb = array(4, 8, Srgb, RGBA),
    Abgr8Unorm = array(4, 8, Unorm, ABGR),
    Argb8Unorm = array(4, 8, Unorm, ARGB),
    Bgr8Unorm = array(3, 8, Unorm, BGR) => Bgrx8Unorm,
    Bgra8Unorm = array(4, 8, Unorm, BGRA),
    Bgrx8Unorm = array(4, 8, Unorm, BGR),
    Bgra8Srgb = array(4, 8, Srgb, BGRA),
    Bgrx8Srgb = array(4, 8, Srgb, BGR),
    B5G6R5Unorm = color(2, &[at(0, 5), at(5, 6), at(11, 5)], Unorm, BGR),
    A4B4G4R4Unorm = color(2, &[at(0, 4), at(4, 4), at(8, 4), at(12, 4)], Unorm, ABGR),
    B4G4R4A4Unorm = color(2, &[at(0, 4), at(4, 4), at(8, 4), at(12, 4)], Unorm, BGRA),
    A1B5G5R5Unorm = color(2, &[at(0, 1), at(1, 5), at(6, 5), at(11, 5)], Unorm, ABGR),
    B5G5R5A1Unorm = color(2, &[at(0, 5), at(5, 5), at(10, 5), at(15, 1)], Unorm, BGRA),
    Rgb10A2Unorm = color(4, &[at(0, 10), at(10, 10), at(20, 10), at(30, 2)], Unorm, RGBA),
    Rgb10X2Unorm = color(4, &[at(0, 10), at(10, 10), at(20, 10), at(30, 2)], Unorm, RGB),
    Rgb10A2Uint = color(4, &[at(0, 10), at(10, 10), at(20, 10), at(30, 2)], Uint, RGBA),
    Rg11B10Float = color(4, &[at(0, 11), at(11, 11), at(22, 10)], Float, RGB),
    Rgb9E5 = color(4, &[at(0, 9), at(9, 9), at(18, 9), at(27, 5)], SharedExponent, RGB),
    D16Unorm = depth_stencil(2, Unorm, Some(at(0, 16)), None),
    X8D24Unorm = depth_stencil(4, Unorm, Some(at(8, 24)), None),
    S8D24Unorm = depth_stencil(4, Unorm, Some(at(8, 24)), Some(at(0, 8))),
    D32Unorm = depth_stencil(4, Unorm, Some(at(0, 32)), None) => X8D24Unorm,
    D32Float = depth_stencil(4, Float, Some(at(0, 32)), None),
    D32FloatS8 = depth_stencil(8, Float, Some(at(0, 32)), Some(at(32, 8))),
    S8Uint = depth_stencil(1, Uint, None, Some(at(0, 8))),
    Etc2Rgb8 = blocks(8, Unorm, RGB) => Rgbx8Unorm,
    Etc2Srgb8 = blocks(8, Srgb, RGB) => Rgbx8Srgb,
    Etc2Rgb8A1 = blocks(8, Unorm, RGBA) => Rgba8Unorm,
    Etc2Srgb8A1 = blocks(8, Srgb, RGBA) => Rgba8Srgb,
    Etc2Rgba8 = blocks(16, Unorm, RGBA) => Rgba8Unorm,
    Etc2Srgba8 = blocks(16, Srgb, RGBA) => Rgba8Srgb,
    EacR11Unorm = blocks(8, Unorm, R) => R16Unorm,
    EacR11Snorm = blocks(8, Snorm, R) => R16Snorm,
    EacRg11Unorm = blocks(16, Unorm, RG) => Rg16Unorm,
    EacRg11Snorm = blocks(16, Snorm, RG) => Rg16Snorm,
    Bc1Rgb = blocks(8, Unorm, RGB) => Rgbx8Unorm,
    Bc1Rgba = blocks(8, Unorm, RGBA) => Rgba8Unorm,
    Bc2 = blocks(16, Unorm, RGBA) => Rgba8Unorm,
    Bc3 = blocks(16, Unorm, RGBA) => Rgba8Unorm,
    Bc1Srgb = blocks(8, Srgb, RGB) => Rgbx8Srgb,
    Bc1Srgba = blocks(8, Srgb, RGBA) => Rgba8Srgb,
    Bc2Srgb = blocks(16, Srgb, RGBA) => Rgba8Srgb,
    Bc3Srgb = blocks(16, Srgb, RGBA) => Rgba8Srgb,
    Bc4Unorm = blocks(8, Unorm, R) => R8Unorm,
    Bc4Snorm = blocks(8, Snorm, R) => R8Snorm,
    Bc5Unorm = blocks(16, Unorm, RG) => Rg8Unorm,
    Bc5Snorm = blocks(16, Snorm, RG) => Rg8Snorm,
}
