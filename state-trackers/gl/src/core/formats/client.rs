//! How pixels of a format and a type lie in the application's memory.

use tepui_pipe::Swizzle::{self, One, W, X, Y, Z, Zero};
use tepui_pipe::format::{Channel, FormatInfo, Numeric};
use tepui_pipe::{Aspects, Format};

use crate::error::Result;
use crate::gl::{self, Named};

/// A valid pair of pixel format and type.
#[derive(Clone, Copy)]
pub struct ClientFormat {
    pub format: u32,
    pub kind: u32,
    /// A colour or stencil index is its one colour channel, and is not normalised.
    pub info: FormatInfo,
    /// The same layout, if `pipe` has a name for it.
    pub layout: Option<Format>,
}

/// Each colour format, its integer form, and the element that each of red, green, blue and alpha reads.
const COLORS: [(u32, Option<u32>, [Swizzle; 4]); 12] = [
    (gl::RGBA, Some(gl::RGBA_INTEGER), [X, Y, Z, W]),
    (gl::RGB, Some(gl::RGB_INTEGER), [X, Y, Z, One]),
    (gl::BGRA, Some(gl::BGRA_INTEGER), [Z, Y, X, W]),
    (gl::BGR, Some(gl::BGR_INTEGER), [Z, Y, X, One]),
    (gl::ABGR_EXT, None, [W, Z, Y, X]),
    (gl::RG, Some(gl::RG_INTEGER), [X, Y, Zero, One]),
    (gl::RED, Some(gl::RED_INTEGER), [X, Zero, Zero, One]),
    (gl::GREEN, Some(gl::GREEN_INTEGER), [Zero, X, Zero, One]),
    (gl::BLUE, Some(gl::BLUE_INTEGER), [Zero, Zero, X, One]),
    (gl::ALPHA, Some(gl::ALPHA_INTEGER), [Zero, Zero, Zero, X]),
    (gl::LUMINANCE, Some(gl::LUMINANCE_INTEGER_EXT), [X, X, X, One]),
    (gl::LUMINANCE_ALPHA, Some(gl::LUMINANCE_ALPHA_INTEGER_EXT), [X, X, X, Y]),
];

/// The four channels of a type that has an element for each, and their numeric type when normalised.
fn plain_type(kind: u32) -> Option<&'static FormatInfo> {
    static UNORM32: FormatInfo = words(Numeric::Unorm);
    static SNORM32: FormatInfo = words(Numeric::Snorm);
    const fn words(numeric: Numeric) -> FormatInfo {
        const CHANNELS: &[Channel] = &from_lowest([32; 4]);
        let swizzle = Swizzle::IDENTITY;
        FormatInfo { bytes: 16, compressed: false, numeric, channels: CHANNELS, swizzle, depth: None, stencil: None }
    }
    Some(match kind {
        gl::UNSIGNED_BYTE | gl::BITMAP => Format::Rgba8Unorm.info(),
        gl::BYTE => Format::Rgba8Snorm.info(),
        gl::UNSIGNED_SHORT => Format::Rgba16Unorm.info(),
        gl::SHORT => Format::Rgba16Snorm.info(),
        gl::UNSIGNED_INT => &UNORM32,
        gl::INT => &SNORM32,
        gl::HALF_FLOAT | gl::HALF_FLOAT_OES => Format::Rgba16Float.info(),
        gl::FLOAT => Format::Rgba32Float.info(),
        _ => return None,
    })
}

const fn from_lowest<const N: usize>(widths: [u8; N]) -> [Channel; N] {
    let (mut channels, mut index, mut shift) = ([Channel { shift: 0, bits: 0 }; N], 0, 0);
    while index < N {
        channels[index] = Channel { shift, bits: widths[index] };
        (shift, index) = (shift + widths[index], index + 1);
    }
    channels
}

/// The fields of a packed type of colour, from the lowest bits up, and whether that is the format's order.
fn packed_type(kind: u32) -> Option<(&'static [Channel], bool)> {
    Some(match kind {
        gl::UNSIGNED_BYTE_3_3_2 => (const { &from_lowest([2, 3, 3]) }, false),
        gl::UNSIGNED_BYTE_2_3_3_REV => (const { &from_lowest([3, 3, 2]) }, true),
        gl::UNSIGNED_SHORT_5_6_5 => (const { &from_lowest([5, 6, 5]) }, false),
        gl::UNSIGNED_SHORT_5_6_5_REV => (const { &from_lowest([5, 6, 5]) }, true),
        gl::UNSIGNED_SHORT_4_4_4_4 => (const { &from_lowest([4; 4]) }, false),
        gl::UNSIGNED_SHORT_4_4_4_4_REV => (const { &from_lowest([4; 4]) }, true),
        gl::UNSIGNED_SHORT_5_5_5_1 => (const { &from_lowest([1, 5, 5, 5]) }, false),
        gl::UNSIGNED_SHORT_1_5_5_5_REV => (const { &from_lowest([5, 5, 5, 1]) }, true),
        gl::UNSIGNED_INT_8_8_8_8 => (const { &from_lowest([8; 4]) }, false),
        gl::UNSIGNED_INT_8_8_8_8_REV => (const { &from_lowest([8; 4]) }, true),
        gl::UNSIGNED_INT_10_10_10_2 => (const { &from_lowest([2, 10, 10, 10]) }, false),
        gl::UNSIGNED_INT_2_10_10_10_REV => (const { &from_lowest([10, 10, 10, 2]) }, true),
        _ => return None,
    })
}

/// The types that go with one format only.
const EXCLUSIVE: [(u32, u32, Format); 4] = [
    (gl::RGB, gl::UNSIGNED_INT_10F_11F_11F_REV, Format::Rg11B10Float),
    (gl::RGB, gl::UNSIGNED_INT_5_9_9_9_REV, Format::Rgb9E5),
    (gl::DEPTH_STENCIL, gl::UNSIGNED_INT_24_8, Format::S8D24Unorm),
    (gl::DEPTH_STENCIL, gl::FLOAT_32_UNSIGNED_INT_24_8_REV, Format::D32FloatS8),
];

fn unnormalized(numeric: Numeric) -> Numeric {
    match numeric {
        Numeric::Unorm => Numeric::Uint,
        Numeric::Snorm => Numeric::Sint,
        other => other,
    }
}

impl ClientFormat {
    pub(super) fn with_layout(format: u32, kind: u32, layout: Format) -> Self {
        Self { format, kind, info: *layout.info(), layout: Some(layout) }
    }

    /// Any pair of desktop OpenGL.
    pub fn new(format: u32, kind: u32) -> Result<Self> {
        let is_index = matches!(format, gl::COLOR_INDEX | gl::STENCIL_INDEX);
        let color = COLORS.iter().find(|color| color.0 == format || color.1 == Some(format));
        if color.is_none() && !is_index && !matches!(format, gl::DEPTH_COMPONENT | gl::DEPTH_STENCIL) {
            bad_enum!(format, "a pixel format");
        }
        let mismatch = || error!(INVALID_OPERATION, "{} does not go with {}", Named(format), Named(kind));
        if let Some(&(only, _, layout)) = EXCLUSIVE.iter().find(|pair| pair.1 == kind) {
            return if format == only { Ok(Self::with_layout(format, kind, layout)) } else { Err(mismatch()) };
        }
        let is_integer = color.is_some_and(|color| color.0 != format);
        let mut swizzle = color.map_or([X, Zero, Zero, One], |color| color.2);
        let count = Swizzle::IDENTITY.iter().filter(|element| swizzle.contains(element)).count();
        let mut info = if let Some((channels, is_in_order)) = packed_type(kind) {
            if channels.len() != count || matches!(format, gl::BGR | gl::BGR_INTEGER) {
                return Err(mismatch());
            }
            if !is_in_order {
                let reversed: Vec<_> = Swizzle::IDENTITY[..count].iter().rev().copied().collect();
                swizzle = swizzle.map(|element| element.pick(&reversed, Zero, One));
            }
            let bytes = channels.iter().map(|channel| usize::from(channel.bits)).sum::<usize>() / 8;
            FormatInfo { bytes, channels, swizzle, ..*Format::Rgba8Unorm.info() }
        } else {
            let suits = |four: &&FormatInfo| {
                format != gl::DEPTH_STENCIL
                    && (is_index || kind != gl::BITMAP)
                    && !(is_integer && four.numeric == Numeric::Float)
            };
            let Some(four) = plain_type(kind).filter(suits) else { bad_enum!(kind, "a type for this pixel format") };
            FormatInfo { bytes: four.bytes / 4 * count, channels: &four.channels[..count], swizzle, ..*four }
        };
        if is_integer || is_index {
            info.numeric = unnormalized(info.numeric);
        } else if format == gl::DEPTH_COMPONENT {
            (info.depth, info.channels) = (Some(info.channels[0]), &[]);
        }
        let layout = match (format, kind) {
            (gl::STENCIL_INDEX, gl::UNSIGNED_BYTE) => Some(Format::S8Uint),
            _ if is_index => None,
            _ => Format::ALL.iter().copied().find(|layout| *layout.info() == info),
        };
        Ok(Self { format, kind, info, layout })
    }

    pub fn aspects(&self) -> Aspects {
        match self.format {
            gl::DEPTH_COMPONENT => Aspects::DEPTH,
            gl::STENCIL_INDEX => Aspects::STENCIL,
            gl::DEPTH_STENCIL => Aspects::DEPTH | Aspects::STENCIL,
            _ => Aspects::COLOR,
        }
    }

    pub fn is_index(&self) -> bool {
        matches!(self.format, gl::COLOR_INDEX | gl::STENCIL_INDEX)
    }

    /// Whether it is a colour of integers.
    pub fn is_integer(&self) -> bool {
        !self.is_index() && matches!(self.info.numeric, Numeric::Uint | Numeric::Sint)
    }

    pub fn is_luminance(&self) -> bool {
        self.info.swizzle[..3] == [X; 3]
    }

    /// Of one pixel.
    pub fn bits(&self) -> usize {
        if self.kind == gl::BITMAP { 1 } else { 8 * self.info.bytes }
    }

    /// The bytes of one element of the type: what an offset into a pixel buffer is a multiple of.
    pub fn element_bytes(&self) -> usize {
        plain_type(self.kind).map_or(self.info.bytes.min(4), |four| four.bytes / 4)
    }
}
