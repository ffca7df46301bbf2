//! The pairs of pixel format and type that OpenGL ES has, and what each can be loaded into.

use tepui_pipe::Format;

use super::{ClientFormat, InternalFormat};
use crate::features::Features;
use crate::gl;

/// A valid pair of pixel format and type.
pub struct Transfer {
    pub format: u32,
    pub kind: u32,
    /// How such pixels lie in memory.
    pub layout: Format,
    /// The sized internal formats that they can be loaded into.
    pub targets: &'static [u32],
    /// Whether `format` may be the internal format too, which then means the first target.
    pub allows_unsized: bool,
    provider: Features,
}

const UNSIZED: bool = true;
const SIZED: bool = false;

macro_rules! transfers {
    ($($provider:ident { $($format:ident, $kind:ident, $layout:ident, $unsized:ident, [$($target:ident),*];)* })*) => {
        static TRANSFERS: &[Transfer] = &[$($(Transfer {
            format: gl::$format,
            kind: gl::$kind,
            layout: Format::$layout,
            targets: &[$(gl::$target),*],
            allows_unsized: $unsized,
            provider: Features::$provider,
        },)*)*];
    };
}

transfers! {
    VERSION_ES_CM_1_0 {
        RGBA, UNSIGNED_BYTE, Rgba8Unorm, UNSIZED, [RGBA8, RGB5_A1, RGBA4];
        RGBA, UNSIGNED_SHORT_4_4_4_4, A4B4G4R4Unorm, UNSIZED, [RGBA4];
        RGBA, UNSIGNED_SHORT_5_5_5_1, A1B5G5R5Unorm, UNSIZED, [RGB5_A1];
        RGB, UNSIGNED_BYTE, Rgb8Unorm, UNSIZED, [RGB8, RGB565];
        RGB, UNSIGNED_SHORT_5_6_5, B5G6R5Unorm, UNSIZED, [RGB565];
        LUMINANCE_ALPHA, UNSIGNED_BYTE, La8Unorm, UNSIZED, [LUMINANCE8_ALPHA8_OES, LUMINANCE4_ALPHA4_OES];
        LUMINANCE, UNSIGNED_BYTE, L8Unorm, UNSIZED, [LUMINANCE8_OES];
        ALPHA, UNSIGNED_BYTE, A8Unorm, UNSIZED, [ALPHA8_OES];
    }
    ES_VERSION_3_0 {
        RGBA, UNSIGNED_BYTE, Rgba8Unorm, UNSIZED, [RGBA8, RGB5_A1, RGBA4, SRGB8_ALPHA8];
        RGBA, BYTE, Rgba8Snorm, SIZED, [RGBA8_SNORM];
        RGBA, UNSIGNED_SHORT_4_4_4_4, A4B4G4R4Unorm, UNSIZED, [RGBA4];
        RGBA, UNSIGNED_SHORT_5_5_5_1, A1B5G5R5Unorm, UNSIZED, [RGB5_A1];
        RGBA, UNSIGNED_INT_2_10_10_10_REV, Rgb10A2Unorm, UNSIZED, [RGB10_A2, RGB5_A1];
        RGBA, HALF_FLOAT, Rgba16Float, SIZED, [RGBA16F];
        RGBA, FLOAT, Rgba32Float, UNSIZED, [RGBA32F, RGBA16F];
        RGB, UNSIGNED_BYTE, Rgb8Unorm, UNSIZED, [RGB8, RGB565, SRGB8];
        RGB, BYTE, Rgb8Snorm, SIZED, [RGB8_SNORM];
        RGB, UNSIGNED_SHORT_5_6_5, B5G6R5Unorm, UNSIZED, [RGB565];
        RGB, UNSIGNED_INT_10F_11F_11F_REV, Rg11B10Float, SIZED, [R11F_G11F_B10F];
        RGB, UNSIGNED_INT_5_9_9_9_REV, Rgb9E5, SIZED, [RGB9_E5];
        RGB, HALF_FLOAT, Rgb16Float, SIZED, [RGB16F, R11F_G11F_B10F, RGB9_E5];
        RGB, FLOAT, Rgb32Float, UNSIZED, [RGB32F, RGB16F, R11F_G11F_B10F, RGB9_E5];
        RG, UNSIGNED_BYTE, Rg8Unorm, UNSIZED, [RG8];
        RG, BYTE, Rg8Snorm, SIZED, [RG8_SNORM];
        RG, HALF_FLOAT, Rg16Float, SIZED, [RG16F];
        RG, FLOAT, Rg32Float, UNSIZED, [RG32F, RG16F];
        RED, UNSIGNED_BYTE, R8Unorm, UNSIZED, [R8];
        RED, BYTE, R8Snorm, SIZED, [R8_SNORM];
        RED, HALF_FLOAT, R16Float, SIZED, [R16F];
        RED, FLOAT, R32Float, UNSIZED, [R32F, R16F];
        RGBA_INTEGER, UNSIGNED_BYTE, Rgba8Uint, SIZED, [RGBA8UI];
        RGBA_INTEGER, BYTE, Rgba8Sint, SIZED, [RGBA8I];
        RGBA_INTEGER, UNSIGNED_SHORT, Rgba16Uint, SIZED, [RGBA16UI];
        RGBA_INTEGER, SHORT, Rgba16Sint, SIZED, [RGBA16I];
        RGBA_INTEGER, UNSIGNED_INT, Rgba32Uint, SIZED, [RGBA32UI];
        RGBA_INTEGER, INT, Rgba32Sint, SIZED, [RGBA32I];
        RGBA_INTEGER, UNSIGNED_INT_2_10_10_10_REV, Rgb10A2Uint, SIZED, [RGB10_A2UI];
        RGB_INTEGER, UNSIGNED_BYTE, Rgb8Uint, SIZED, [RGB8UI];
        RGB_INTEGER, BYTE, Rgb8Sint, SIZED, [RGB8I];
        RGB_INTEGER, UNSIGNED_SHORT, Rgb16Uint, SIZED, [RGB16UI];
        RGB_INTEGER, SHORT, Rgb16Sint, SIZED, [RGB16I];
        RGB_INTEGER, UNSIGNED_INT, Rgb32Uint, SIZED, [RGB32UI];
        RGB_INTEGER, INT, Rgb32Sint, SIZED, [RGB32I];
        RG_INTEGER, UNSIGNED_BYTE, Rg8Uint, SIZED, [RG8UI];
        RG_INTEGER, BYTE, Rg8Sint, SIZED, [RG8I];
        RG_INTEGER, UNSIGNED_SHORT, Rg16Uint, SIZED, [RG16UI];
        RG_INTEGER, SHORT, Rg16Sint, SIZED, [RG16I];
        RG_INTEGER, UNSIGNED_INT, Rg32Uint, SIZED, [RG32UI];
        RG_INTEGER, INT, Rg32Sint, SIZED, [RG32I];
        RED_INTEGER, UNSIGNED_BYTE, R8Uint, SIZED, [R8UI];
        RED_INTEGER, BYTE, R8Sint, SIZED, [R8I];
        RED_INTEGER, UNSIGNED_SHORT, R16Uint, SIZED, [R16UI];
        RED_INTEGER, SHORT, R16Sint, SIZED, [R16I];
        RED_INTEGER, UNSIGNED_INT, R32Uint, SIZED, [R32UI];
        RED_INTEGER, INT, R32Sint, SIZED, [R32I];
        DEPTH_COMPONENT, UNSIGNED_SHORT, D16Unorm, UNSIZED, [DEPTH_COMPONENT16];
        DEPTH_COMPONENT, UNSIGNED_INT, D32Unorm, UNSIZED, [DEPTH_COMPONENT24, DEPTH_COMPONENT16];
        DEPTH_COMPONENT, FLOAT, D32Float, SIZED, [DEPTH_COMPONENT32F];
        DEPTH_STENCIL, UNSIGNED_INT_24_8, S8D24Unorm, UNSIZED, [DEPTH24_STENCIL8];
        DEPTH_STENCIL, FLOAT_32_UNSIGNED_INT_24_8_REV, D32FloatS8, SIZED, [DEPTH32F_STENCIL8];
        LUMINANCE_ALPHA, UNSIGNED_BYTE, La8Unorm, UNSIZED, [LUMINANCE8_ALPHA8_OES, LUMINANCE4_ALPHA4_OES];
        LUMINANCE, UNSIGNED_BYTE, L8Unorm, UNSIZED, [LUMINANCE8_OES];
        ALPHA, UNSIGNED_BYTE, A8Unorm, UNSIZED, [ALPHA8_OES];
    }
    OES_texture_float {
        LUMINANCE_ALPHA, FLOAT, La32Float, UNSIZED, [LUMINANCE_ALPHA32F_EXT];
        LUMINANCE, FLOAT, L32Float, UNSIZED, [LUMINANCE32F_EXT];
        ALPHA, FLOAT, A32Float, UNSIZED, [ALPHA32F_EXT];
    }
    OES_texture_half_float {
        RGBA, HALF_FLOAT_OES, Rgba16Float, UNSIZED, [RGBA16F];
        RGB, HALF_FLOAT_OES, Rgb16Float, UNSIZED, [RGB16F];
        RG, HALF_FLOAT_OES, Rg16Float, UNSIZED, [RG16F];
        RED, HALF_FLOAT_OES, R16Float, UNSIZED, [R16F];
        LUMINANCE_ALPHA, HALF_FLOAT_OES, La16Float, UNSIZED, [LUMINANCE_ALPHA16F_EXT];
        LUMINANCE, HALF_FLOAT_OES, L16Float, UNSIZED, [LUMINANCE16F_EXT];
        ALPHA, HALF_FLOAT_OES, A16Float, UNSIZED, [ALPHA16F_EXT];
    }
    EXT_texture_type_2_10_10_10_REV {
        RGB, UNSIGNED_INT_2_10_10_10_REV, Rgb10X2Unorm, UNSIZED, [RGB10_EXT, RGB8, RGB565];
    }
    EXT_texture_format_BGRA8888 {
        BGRA_EXT, UNSIGNED_BYTE, Bgra8Unorm, UNSIZED, [BGRA8_EXT, BGRA_EXT];
    }
    EXT_sRGB {
        SRGB_ALPHA_EXT, UNSIGNED_BYTE, Rgba8Unorm, UNSIZED, [SRGB8_ALPHA8];
        SRGB_EXT, UNSIGNED_BYTE, Rgb8Unorm, UNSIZED, [SRGB8];
    }
    EXT_read_format_bgra {
        BGRA_EXT, UNSIGNED_SHORT_4_4_4_4_REV_EXT, B4G4R4A4Unorm, SIZED, [];
        BGRA_EXT, UNSIGNED_SHORT_1_5_5_5_REV_EXT, B5G5R5A1Unorm, SIZED, [];
    }
    EXT_texture_norm16 {
        RGBA, UNSIGNED_SHORT, Rgba16Unorm, SIZED, [RGBA16_EXT];
        RGB, UNSIGNED_SHORT, Rgb16Unorm, SIZED, [RGB16_EXT];
        RG, UNSIGNED_SHORT, Rg16Unorm, SIZED, [RG16_EXT];
        RED, UNSIGNED_SHORT, R16Unorm, SIZED, [R16_EXT];
        RGBA, SHORT, Rgba16Snorm, SIZED, [RGBA16_SNORM_EXT];
        RGB, SHORT, Rgb16Snorm, SIZED, [RGB16_SNORM_EXT];
        RG, SHORT, Rg16Snorm, SIZED, [RG16_SNORM_EXT];
        RED, SHORT, R16Snorm, SIZED, [R16_SNORM_EXT];
    }
}

impl Transfer {
    pub fn all(features: Features) -> impl Iterator<Item = &'static Self> {
        TRANSFERS.iter().filter(move |transfer| features.any_of(transfer.provider))
    }

    /// Whether such pixels can go into a sized format. S3TC takes any RGB or RGBA.
    pub fn can_load(&self, format: &InternalFormat) -> bool {
        let is_s3tc = format.provider == Features::EXT_texture_compression_s3tc;
        self.targets.contains(&format.name) || (is_s3tc && matches!(self.format, gl::RGB | gl::RGBA))
    }

    pub fn client_format(&self) -> ClientFormat {
        ClientFormat::with_layout(self.format, self.kind, self.layout)
    }
}
